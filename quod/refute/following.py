"""Letting a law or a spectrum follow its parameter, where a claim differentiates by that or varies it.

The body is wrapped in `following(body, fact, ...)`, which first makes the facts' subjects anew.
"""

from quod.refute.exact.meter import Unknown
from quod.refute.points.plan import INDEPENDENCE, SPECTRA
from quod.tree.givens import Givens
from quod.tree.node import DERIVATIVES, Node
from quod.tree.plain import plain_name
from quod.tree.walk import has_moments, transform, variable_of


def _statement(fact: Node) -> Node:
    return fact.args[3] if fact.op == "forall" else fact


def _laws(name: str, body: Node, givens: Givens) -> list[Node]:
    random = {key for key, symbol in givens.symbols.items() if symbol.random}
    facts = [fact for fact in givens.facts if fact.free & random and fact.op not in INDEPENDENCE]
    if not any(name in fact.free for fact in facts) or not has_moments(body):
        return []
    named = all(
        _statement(fact).op == "distributed" and not _statement(fact).args[1].free & random for fact in facts
    )
    if not named or givens.random_names(body) or any(len(fact.free & random) > 1 for fact in facts):
        raise Unknown(f"the givens do not say how the distribution changes with {name}")
    return facts


def _refuse_double_meaning(name: str, body: Node, givens: Givens) -> None:
    """A limit in the size of a sample, say, means more than the binder can change."""
    for key in body.free & givens.symbols.keys() - {name}:
        symbol = givens.symbols[key]
        sized = any(name in size.free for size in (*symbol.node.shape, *filter(None, [symbol.count])))
        tied = (fact for fact in givens.facts if name in fact.free and key in fact.free)
        if sized or any(symbol.random or fact.op in SPECTRA for fact in tied):
            raise Unknown(
                f"{plain_name(key)} depends on {plain_name(name)} through the givens, and cannot vary with it"
            )


def _wrapped(node: Node, givens: Givens) -> Node:
    declared = givens.symbols.get(node.args[0].name) if node.op == "behaves" else None
    if node.op == "limit" or (declared and declared.integer):
        _refuse_double_meaning(node.args[0].name, node.args[-1], givens)
    if node.op not in DERIVATIVES and node.op != "behaves":
        return node
    name, body = variable_of(node.args[0]).name, node.args[1]
    spectra = [fact for fact in givens.facts if fact.op in SPECTRA and name in fact.args[1].free]
    facts = [fact for fact in spectra if fact.args[0].name in body.free or node.op == "behaves"]
    facts += _laws(name, body, givens)
    return (
        node.with_args(node.args[0], Node("following", (body, *facts), shape=body.shape)) if facts else node
    )


def with_followers(claim: Node, givens: Givens) -> Node:
    """For an unfolded claim and givens."""
    return transform(claim, lambda node: _wrapped(node, givens))
