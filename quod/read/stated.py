"""Givens, printed from their trees, so that a page shows what was checked."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from quod.tables.distributions import DISTRIBUTIONS
from quod.tree import build
from quod.tree.givens import Givens, Symbol
from quod.tree.latex import Latex, latex
from quod.tree.node import ORDERS, Node, Shape
from quod.tree.plain import plain, plain_name
from quod.tree.printer import script
from quod.tree.walk import conjuncts, subtrees
from quod.verdicts import Formula

_INTRODUCING = ("distributed", "eigenvalues", "singular_values")


def _said(*pieces: str | Node) -> Formula:
    """A string is LaTeX that this module wrote."""
    return Formula(
        " ".join(plain(piece) if isinstance(piece, Node) else plain_name(piece) for piece in pieces),
        " ".join(latex(piece) if isinstance(piece, Node) else piece for piece in pieces),
    )


def _for_each(fact: Node) -> Node:
    return fact.args[3] if fact.op == "forall" else fact


def _subject(symbol: Symbol, as_members: bool = False) -> str:
    count = symbol.count or (symbol.node.shape[0] if as_members else None)
    return Latex().family(symbol.node.name, count) if count else latex(symbol.node)


def _space(shape: Shape, letter: str = "R") -> str:
    return rf"\mathbb{{{letter}}}" + (script("^", Latex().size(build.zeros(shape))) if shape else "")


def _kind(symbol: Symbol, natural: bool) -> tuple[str, str]:
    letter = "N" if natural else "Z" if symbol.integer else "R"
    values = _space(symbol.member_shape if symbol.count else symbol.node.shape, letter)
    if symbol.parameters is not None:
        return ":", r" \times ".join(map(_space, symbol.parameters)) + r" \to " + values
    return r"\text{ random in }" if symbol.random else r"\in", values


def _is_introduced(symbol: Symbol, facts: Sequence[Node]) -> bool:
    """Whether a fact says all that the declaration would."""
    is_real = not (symbol.integer or symbol.random or symbol.node.shape)
    return any(
        (fact.op in _INTRODUCING and symbol.node in (fact.args[0], *fact.args[0].args[:1]))
        or (is_real and fact.op in ORDERS and symbol.node in fact.args)
        for fact in map(_for_each, facts)
    )


def _between(first: Node, second: Node) -> Node | None:
    if first.op in ("ge", "gt"):
        first = Node(first.op.replace("g", "l"), first.args[::-1])
    rising = first.op in ("le", "lt") and second.op in ("le", "lt")
    return Node("chain", (first, second)) if rising and first.args[1] == second.args[0] else None


def _chained(fact: Node) -> Node:
    if fact.op == "forall":
        return fact.with_args(*fact.args[:3], _chained(fact.args[3]))
    return (fact.op == "and" and len(fact.args) == 2 and _between(*fact.args)) or fact


def _facts(facts: list[Node], givens: Givens) -> Iterator[Formula]:
    """Two bounds on one thing make a chain, and independence with one law makes `iid`."""
    identical = {fact.args[0].name for fact in facts if fact.op == "identical_members"}
    while facts:
        fact = facts.pop(0)
        body = _for_each(fact)
        if body.op in ("distributed", "independent_members") and (family := identical & body.args[0].free):
            symbol = givens.symbols[min(family)]
            facts = [other for other in facts if other.args != (symbol.node,) or "members" not in other.op]
            yield _said(_subject(symbol, as_members=True), r"\text{ iid }", *body.args[1:])
        elif facts and (joined := _between(fact, facts[0])):
            del facts[0]
            yield _said(joined)
        else:
            yield _said(_chained(fact))


def _sizes(symbols: Collection[Symbol]) -> frozenset[str]:
    parts = [part for symbol in symbols for part in (*symbol.node.shape, symbol.count) if part]
    parts += [size for symbol in symbols for shape in symbol.parameters or () for size in shape]
    return frozenset().union(*(part.free for part in parts))


def _bearing_on(givens: Givens, about: Node) -> Givens:
    """The givens of the names in `about`, and of those that a fact or a definition ties to them."""
    names: set[str] = set()
    facts: set[Node] = set()
    pending, sizes = [about], _sizes(givens.symbols.values())  # a size ties nothing
    while pending:
        node = pending.pop()
        defined = {part.name for part in subtrees(node) if part.op == "named"} & givens.definitions.keys()
        for name in defined - names:
            definition = givens.definitions[name]
            names |= definition.body.free - {parameter.name for parameter in definition.parameters}
        names |= node.free | defined
        found = {fact for fact in givens.facts if (fact.free - sizes or fact.free) & names} - facts
        facts, pending = facts | found, [*pending, *found]
    return replace(
        givens,
        symbols={name: symbol for name, symbol in givens.symbols.items() if name in names},
        facts=tuple(fact for fact in givens.facts if fact in facts),
        definitions={name: meaning for name, meaning in givens.definitions.items() if name in names},
    )


def stated(givens: Givens, about: Node | None = None, since: Givens | None = None) -> list[Formula]:
    """Declarations, definitions and facts: those that bear on `about`, and that `since` lacks.

    Left unsaid are that sizes are whole numbers, and a law's domain.
    """
    before, after = since or Givens(), _bearing_on(givens, about) if about else givens
    symbols = [symbol for name, symbol in after.symbols.items() if before.symbols.get(name) != symbol]
    facts = [fact for fact in after.facts if fact not in before.facts]
    sizes = _sizes(symbols)
    from_one = {Node("ge", (symbol.node, build.ONE)): symbol for symbol in symbols if symbol.integer}
    naturals = [symbol for fact, symbol in from_one.items() if fact in facts]
    laws = [body.args[1] for body in map(_for_each, facts) if body.op == "distributed"]
    domains = {part for law in laws for part in conjuncts(DISTRIBUTIONS[law.name].domain(*law.args))}
    # A domain that stands before its law was stated by the author.
    first_law = next((place for place, fact in enumerate(facts) if _for_each(fact).op == "distributed"), 0)
    facts = [
        f for place, f in enumerate(facts) if f not in from_one and (f not in domains or place < first_law)
    ]
    declared = [s for s in symbols if s.node.name not in sizes and not _is_introduced(s, facts)]
    lines = [
        _said(", ".join(map(_subject, alike)), *words)
        for words, alike in groupby(declared, lambda symbol: _kind(symbol, symbol in naturals))
    ]
    for name, definition in after.definitions.items():
        if name not in before.definitions:
            lines.append(
                _said(build.named(name, definition.body, definition.parameters), ":=", definition.body)
            )
    return [*lines, *_facts(facts, givens)]
