"""Varying one symbol holds the others fixed, though an author may mean those tied to it to follow."""

from functools import lru_cache

from quod.read.capture import refuse_random_points
from quod.read.errors import AmbiguityError
from quod.tree.givens import Givens
from quod.tree.node import BOUND_FROM, DERIVATIVES, MOMENTS, Node
from quod.tree.walk import subtrees, variable_of


def _refusal(variable: Node, place: str, names: frozenset[str], advice: str, body: Node) -> AmbiguityError:
    message = f"quod cannot vary `{variable.name}` inside {place} `{min(names).rstrip('_')}`: {advice}"
    return AmbiguityError(message, body.span)


def refuse_varied_law(givens: Givens, variable: Node, body: Node, binder: str = "") -> None:
    """In `\\arg\\min_m E[(X - m)^2]` the body names the variable, and so it is not the law that varies."""
    named = variable.name in body.free
    if variable.name not in givens.symbols or (named and binder not in ("limit", "integral")):
        return
    averaged = {name for part in subtrees(body) if part.op in MOMENTS for name in part.free}
    random = {name for name, symbol in givens.symbols.items() if symbol.random and name in averaged}
    # A limit in a size does vary the arrays of that size.
    tied = {name for name in random if variable.name not in givens.symbols[name].node.free}
    for fact in givens.facts:
        if named and binder == "integral" and all(part.op != "law" for part in subtrees(fact)):
            continue
        if variable.name in fact.free and (names := fact.free & tied):
            raise _refusal(variable, "the law of", names, "write out the probability or the moment", body)


def _refuse_varied_spectrum(givens: Givens, variable: Node, body: Node) -> None:
    for fact in givens.facts:
        if fact.op in ("eigenvalues", "singular_values") and fact.args[0].name in body.free:
            values, matrix = fact.args
            if any(part == variable for part in subtrees(matrix)):
                raise _refusal(variable, "the spectrum", frozenset({values.name}), "write it out", body)


@lru_cache(maxsize=4096)
def _numbers_in(node: Node) -> frozenset[str]:
    """The free numbers, but not those that are only the size of an array or the end of a range."""
    if node.op == "symbol":
        return frozenset() if node.shape else node.free
    return node.free & frozenset().union(*map(_numbers_in, node.args[BOUND_FROM.get(node.op, 0) :]))


def _refuse_varied_equation(givens: Givens, variable: Node, body: Node) -> None:
    """Given `p = \\lambda / n`, nobody means `p` to stay put as `n` grows."""
    for fact in givens.facts:
        related = _numbers_in(fact) if fact.op == "eq" and variable.name in fact.free else frozenset()
        if variable.name in related and (names := (related - {variable.name}) & _numbers_in(body)):
            raise _refusal(variable, "the equation for", names, "define that with `:=`", body)


def without_hidden_ties(givens: Givens, node: Node) -> Node:
    refuse_random_points(givens, node)
    for part in subtrees(node):
        if part.op in BOUND_FROM and part.op != "forall":
            refuse_varied_law(givens, part.args[0], part.args[-1], part.op)
            _refuse_varied_spectrum(givens, part.args[0], part.args[-1])
        # A derivative comes before constraints, but `dy/dx` is hardly meant to be zero.
        constant = part.op in DERIVATIVES and variable_of(part.args[0]).name not in part.args[1].free
        if constant or part.op in ("limit", "behaves"):
            _refuse_varied_equation(givens, variable_of(part.args[0]), part.args[-1])
    return node
