"""Sums, integrals, limits, derivatives and optima."""

from collections.abc import Callable

from flint import fmpq

from quod.refute.analysis.integrals import integrate
from quod.refute.analysis.line import Optimum
from quod.refute.analysis.optima import minimise
from quod.refute.analysis.series import limit, long_sum
from quod.refute.evaluate.algebra import extreme, squared_norm, sum_of
from quod.refute.evaluate.scope import LONG_RANGE, Scope, Value
from quod.refute.exact import matrices, terms
from quod.refute.exact.matrices import Matrix, as_matrix, entrywise
from quod.refute.exact.meter import Undefined, Unknown
from quod.refute.exact.reals import INFINITY, ONE, ZERO, is_exactly, is_whole, whole
from quod.refute.exact.slopes import differentiation
from quod.refute.exact.terms import Scalar, Variable, apply, greater
from quod.tree import build
from quod.tree.node import Node
from quod.tree.walk import variable_of

_SIGNED_FACTORS = 20  # of an infinite product; the rest are taken through their logarithms


def _neumann(scope: Scope, index: Node, body: Node) -> tuple[Node, Node, Matrix] | None:
    """For c^k B A^k C: the body with a new symbol after the power, the symbol, and its value (I - cA)^-1."""
    factors = body.args if body.op == "mul" else (body,)
    varying = [factor for factor in factors if index.name in factor.free]
    powers = [factor for factor in varying if factor.op == "matrix_power"]
    if len(powers) != 1 or any(
        f.op[-5:] != "power" or f.args[1] != index or index.name in f.args[0].free for f in varying
    ):
        return None
    ratio = scope.matrix(build.mul(*(factor.args[0] for factor in varying)))
    if not is_exactly(greater(ONE, squared_norm(matrices.matrix_power(ratio, fmpq(64)))), ONE):
        raise Unknown("a series of matrices may not converge")
    tail = build.symbol("rest of the series", powers[0].shape)
    closed = build.mul(*(part for f in factors for part in ((f, tail) if f is powers[0] else (f,))))
    return closed, tail, matrices.inverse(Matrix.identity(ratio.height) - ratio)


def _sum(scope: Scope, node: Node, index: Node, low: Node, high: Node, body: Node) -> Value:
    first, last = scope(low), scope(high)
    if is_whole(first) and is_whole(last) and last - first < LONG_RANGE:
        values = [inner(body) for inner in scope.over(index, low, high)]
        return sum_of(values) if values else scope.filled(node.shape, lambda i, j: ZERO)
    if last is INFINITY and (closed := _neumann(scope, index, body)) is not None:
        return scope.binding(index, first).binding(closed[1], closed[2])(closed[0])
    k = Variable()
    return entrywise(lambda term: long_sum(term, k, first, last), scope.binding(index, k)(body))


def _product(scope: Scope, _: Node, index: Node, low: Node, high: Node, body: Node) -> Scalar:
    if scope(high) is not INFINITY:
        return terms.product([inner(body) for inner in scope.over(index, low, high)])
    k, first = Variable(), whole(scope(low))
    factor = scope.binding(index, k)(body)
    if not terms.unknowns_of(factor) <= {k}:
        raise Unknown("an infinite product inside another operator")
    head = terms.product([terms.substitute(factor, {k: fmpq(first + j)}) for j in range(_SIGNED_FACTORS)])
    try:
        logarithm = long_sum(apply("log", factor), k, fmpq(first + _SIGNED_FACTORS), INFINITY)
    except Undefined as error:
        raise Unknown("the factors of an infinite product are not all positive") from error
    return ZERO if logarithm is -INFINITY else head * apply("exp", logarithm)


def _extreme_over(scope: Scope, node: Node, index: Node, low: Node, high: Node, body: Node) -> Scalar:
    scopes = scope.over(index, low, high)
    if body.op == "only":
        condition, body = body.args
        scopes = [inner for inner in scopes if whole(inner(condition))]
    return extreme(node.op[:3], [inner(body) for inner in scopes])


def _integral(scope: Scope, _: Node, variable: Node, low: Node, high: Node, body: Node) -> Value:
    x = Variable()
    return entrywise(
        lambda term: integrate(term, x, scope(low), scope(high)), scope.binding(variable, x)(body)
    )


def _limit(scope: Scope, node: Node, variable: Node, point: Node, body: Node) -> Value:
    if body.op in ("sum", "product", "integral") and point == build.INFINITY and body.args[2] == variable:
        whole_range = body.with_args(*body.args[:2], point, body.args[3])
        if variable.name not in whole_range.free:
            return scope(whole_range)
    x = Variable()
    return entrywise(lambda term: limit(term, x, scope(point), node.name), scope.binding(variable, x)(body))


def _moved(scope: Scope, target: Node, step: Value) -> Value:
    """The value of the target's symbol, after adding `step` to the part of it that the target is."""
    if target.op == "symbol":
        return sum_of([scope(target), step])
    array, *indices = target.args
    place = [whole(scope(index)) - 1 for index in indices]
    if target.op == "member":
        return tuple(part + step if k == place[0] else part for k, part in enumerate(scope(array)))
    steps = as_matrix(step).entries

    def spread(i: int, j: int) -> Scalar:
        if target.op == "entry":
            return step if [i, j][: len(place)] == place else ZERO
        along, across = (j, i) if target.op == "row" else (i, j)
        return steps[along] if across == place[0] else ZERO

    return _moved(scope, array, scope.filled(array.shape, spread))


def _derivative(scope: Scope, node: Node, target: Node, body: Node) -> Value:
    scope(target), scope(body)  # both must be defined
    if variable_of(target).op != "symbol":
        raise Unknown("a derivative by something that is not a symbol")
    step = scope.filled(target.shape, lambda i, j: Variable())
    steps = as_matrix(step).entries
    moved = scope.binding(variable_of(target), _moved(scope, target, step))(body)
    slopes = {unknown: differentiation(unknown) for unknown in steps}
    if node.op == "derivative":
        result = entrywise(slopes[step], moved)
    elif node.op == "gradient":
        result = entrywise(lambda unknown: slopes[unknown](moved), step)
    else:
        parts = as_matrix(moved).entries if node.op == "jacobian" else [slopes[x](moved) for x in steps]
        result = Matrix.tabulate(len(parts), len(steps), lambda i, j: slopes[steps[j]](parts[i]))
    return entrywise(terms.substitution(dict.fromkeys(steps, ZERO)), result)


def optimum_of(scope: Scope, node: Node) -> Optimum:
    """Of the objective, negated if it is to be maximised."""
    symbol, domain, body = node.args
    unknown = scope.filled(symbol.shape, lambda i, j: Variable())
    inner = scope.binding(symbol, unknown)
    objective = inner(body) if node.op in ("minimum", "argmin") else -inner(body)
    return minimise(objective, as_matrix(unknown).entries, inner(domain))


def _optimum(scope: Scope, node: Node, *_: Node) -> Value:
    optimum = optimum_of(scope, node)
    if not node.op.startswith("arg"):
        return optimum.value if node.op == "minimum" else -optimum.value
    point, width = optimum.only_point(), scope.sizes(node.shape)[1]
    return scope.filled(node.shape, lambda i, j: point[i * width + j])


OPERATORS: dict[str, Callable[..., Value]] = {
    "sum": _sum,
    "product": _product,
    **dict.fromkeys(("max_over", "min_over"), _extreme_over),
    "integral": _integral,
    "forall": lambda scope, _, i, low, high, body: terms.product(
        [at(body) for at in scope.over(i, low, high)]
    ),
    "tabulate": lambda scope, _, i, low, high, body: Matrix(
        [at.matrix(body).entries for at in scope.over(i, low, high)]
    ),
    "limit": _limit,
    "at": lambda scope, _, x, point, body: scope.binding(x, scope(point))(body),
    **dict.fromkeys(("derivative", "gradient", "hessian", "jacobian"), _derivative),
    **dict.fromkeys(("minimum", "maximum", "argmin", "argmax"), _optimum),
}
