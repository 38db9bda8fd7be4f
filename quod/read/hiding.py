"""A bound variable hides a symbol of its name, but whoever binds a law's parameter means to vary the law."""

from quod.read.errors import AmbiguityError
from quod.tree.givens import Givens
from quod.tree.node import BOUND_FROM, MOMENTS, Node
from quod.tree.walk import subtrees


def refuse_varied_law(givens: Givens, variable: Node, body: Node, is_limit: bool = False) -> None:
    """In `\\arg\\min_m E[(X - m)^2]` the body names the variable, and so it is not the law that varies."""
    if variable.name not in givens.symbols or (variable.name in body.free and not is_limit):
        return
    averaged = {name for part in subtrees(body) if part.op in MOMENTS for name in part.free}
    random = {name for name, symbol in givens.symbols.items() if symbol.random and name in averaged}
    # A limit in a size does vary the arrays of that size.
    tied = {name for name in random if variable.name not in givens.symbols[name].node.free}
    for fact in givens.facts:
        if variable.name in fact.free and (names := tied & fact.free):
            raise AmbiguityError(
                f"quod cannot vary `{variable.name}` inside the law of `{min(names).rstrip('_')}`:"
                " write out the probability or the moment",
                body.span,
            )


def without_varied_laws(givens: Givens, node: Node) -> Node:
    if any(symbol.random for symbol in givens.symbols.values()):
        for part in subtrees(node):
            if part.op in BOUND_FROM and part.op != "forall":
                refuse_varied_law(givens, part.args[0], part.args[-1], part.op == "limit")
    return node
