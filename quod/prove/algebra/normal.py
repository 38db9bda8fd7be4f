"""The normal form: which procedure takes each operator."""

from quod.prove.algebra import (
    blocks,
    conditions,
    derivatives,
    determinants,
    inverses,
    powers,
    products,
    relations,
    sums,
    traces,
    words,
)
from quod.prove.algebra.core import Algebra, Handler, Lexicon, bound
from quod.prove.algebra.functions import function
from quod.prove.algebra.polynomial import Poly, Undefined, constant, of_word, plus, scaled, unit_vector
from quod.prove.algebra.spellings import meaning, squared_norm
from quod.prove.domains import vanishing_log
from quod.prove.scope import Scope, is_infinite
from quod.tree import build
from quod.tree.node import BOUND_FROM, DERIVATIVES, MOMENTS, Node
from quod.tree.walk import instance


def algebra_of(scope: Scope) -> Algebra:
    if not isinstance(scope.attempt.lexicon, Lexicon):
        scope.attempt.lexicon = Lexicon(_HANDLERS, _other, relations.learn)
    return Algebra.of_scope(scope, scope.attempt.lexicon)


def simplify(node: Node, scope: Scope) -> Node:
    try:
        algebra = algebra_of(scope)
        return (
            conditions.simplified_proposition(algebra, node)
            if node.is_proposition
            else algebra.simplified(node)
        )
    except Undefined:
        return node


def _leaf(algebra: Algebra, node: Node) -> Poly:
    return words.of_letters(algebra, (node,)) if node.shape else algebra.atom(node)


def _is_diagonal(algebra: Algebra, node: Node) -> bool:
    return any(node in ancestor.diagonal for ancestor in algebra.lineage())


def _symbol(algebra: Algebra, node: Node) -> Poly:
    if node.shape and _is_diagonal(algebra, node):
        return algebra.of(build.diag(build.diag(node)))
    return _leaf(algebra, node)


def _entry(algebra: Algebra, node: Node) -> Poly:
    array, *places = node.args
    if _is_diagonal(algebra, array):
        place = algebra.simplified(places[0])
        delta = algebra.of(build.indicator(build.relation("eq", *places)))
        return algebra.times(delta, algebra.atom(build.entry(array, place, place)))
    return _other(algebra, node)


def _constant(algebra: Algebra, node: Node) -> Poly:
    if node == build.INFINITY:
        raise Undefined
    return algebra.of(build.apply("exp", 1)) if node == build.E else algebra.atom(node)


def _ones(algebra: Algebra, node: Node) -> Poly:
    rows, columns = node.shape
    if columns != build.ONE:
        return algebra.of(build.mul(build.ones(rows), build.transpose(build.ones(columns))))
    return of_word((node,))


def _mul(algebra: Algebra, node: Node) -> Poly:
    if found := vanishing_log(algebra.scope, node):
        return powers.product_with_vanishing_log(algebra, node, *found)
    return words.multiply(algebra, *map(algebra.of, node.args))


def _divide(algebra: Algebra, node: Node) -> Poly:
    return algebra.times(algebra.of(node.args[0]), algebra.of(build.power(node.args[1], -1)))


def _power(algebra: Algebra, node: Node) -> Poly:
    base, exponent = node.args
    if exponent.op == "number" and (square := squared_norm(base)):
        return algebra.of(build.power(square, exponent.value / 2))
    return powers.power(algebra, node)


def _column(algebra: Algebra, node: Node) -> Poly:
    if node.args[0].op == "identity":
        return of_word((unit_vector(node.shape[0], algebra.simplified(node.args[1])),))
    return _other(algebra, node)


def _derivative(algebra: Algebra, node: Node) -> Poly:
    if derivatives.is_abstract(node):
        slot, body = bound(node.args[0], node.args[2])
        return _leaf(algebra, node.with_args(slot, algebra.simplified(node.args[1]), body))
    found = derivatives.worked_out(node, algebra.scope)
    return _leaf(algebra, node) if found is None else algebra.of(found)


def _other(algebra: Algebra, node: Node) -> Poly:
    if defined := meaning(node):
        return algebra.of(defined)
    if (found := algebra.eliminated(node)) is not None:
        return found
    return _leaf(algebra, node if node.op in MOMENTS else _canonical(algebra, node))


def _canonical(algebra: Algebra, node: Node) -> Node:
    """With its parts simplified where they are known to be defined, and its bound variable renamed."""
    split = BOUND_FROM.get(node.op)
    if split is None:
        return node.with_args(*map(algebra.simplified, node.args))
    variable, inside = node.args[0], node.args[split:]
    outside = [arg if is_infinite(arg) else algebra.simplified(arg) for arg in node.args[1:split]]
    if node.op in ("sum", "product", "max_over", "min_over") and inside[0].op != "only":
        inner, variable = algebra.index(*outside)
        inside = (inner.simplified(instance(node, variable)),)
    variable, *body = bound(variable, *inside)
    return node.with_args(variable, *outside, *body)


_HANDLERS: dict[str, Handler] = {
    "symbol": _symbol,
    "constant": _constant,
    "identity": lambda algebra, node: constant(1),
    "zeros": lambda algebra, node: {},
    "ones": _ones,
    "add": lambda algebra, node: plus(*map(algebra.of, node.args)),
    "neg": lambda algebra, node: scaled(algebra.of(node.args[0]), -1),
    "mul": _mul,
    "divide": _divide,
    "power": _power,
    "apply": lambda algebra, node: _other(algebra, node) if node.shape else function(algebra, node),
    "indicator": conditions.indicator,
    "cases": conditions.cases,
    "transpose": lambda algebra, node: words.transposed(algebra, algebra.of(node.args[0])),
    "trace": lambda algebra, node: traces.trace(
        algebra, algebra.of(node.args[0]), build.dimensions(node.args[0])[0]
    ),
    "inverse": inverses.inverse,
    "matrix_power": inverses.matrix_power,
    "det": determinants.det,
    "rank": determinants.rank,
    "entry": _entry,
    "column": _column,
    "member": lambda algebra, node: _leaf(
        algebra, node.with_args(node.args[0], algebra.simplified(node.args[1]))
    ),
    "block": blocks.block,
    "sum": sums.total,
    "product": products.product,
    "tabulate": sums.tabulate,
    "max_over": products.extreme,
    "min_over": products.extreme,
    **dict.fromkeys(DERIVATIVES | {"at"}, _derivative),
}
