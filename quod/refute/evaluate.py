"""The value of a tree at a point: a number, a matrix, or for a proposition 1 or 0."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

from flint import fmpq

from quod.refute.analysis.integrals import integrate
from quod.refute.analysis.optima import Optimum, minimise
from quod.refute.analysis.series import limit, long_sum
from quod.refute.chance import laws, moments
from quod.refute.exact import matrices, reals, terms
from quod.refute.exact.matrices import Matrix, as_matrix, entrywise
from quod.refute.exact.meter import Singular, Undefined, Unknown, spend
from quod.refute.exact.reals import HALF, INFINITY, ONE, ZERO, is_exactly, is_whole, whole
from quod.refute.exact.slopes import differentiation
from quod.refute.exact.terms import Scalar, Term, Variable, apply, greater
from quod.tree import build
from quod.tree.node import Node, Shape
from quod.tree.walk import variable_of

Value: TypeAlias = Any  # a scalar, a matrix, a tuple of matrices (a family) or an `Instance`
LONG_RANGE = 20_000


@dataclass(frozen=True)
class Instance:
    """A concrete function that stands for a declared one: `body + offset`."""

    parameters: tuple[Node, ...]
    body: Node
    offset: Value


class Scope:
    """Values by name. A subtree is evaluated once, in the outermost scope that binds all of its symbols."""

    def __init__(self, values: Mapping[str, Value], parent: "Scope | None" = None) -> None:
        self.values = values
        self._parent = parent
        self._done: dict[Node, Value] = {}

    def binding(self, symbol: Node, value: Value) -> "Scope":
        return Scope({symbol.name: value}, self)

    def afresh(self) -> "Scope":
        """The same values, with nothing evaluated yet."""
        return Scope(self.values, self._parent and self._parent.afresh())

    def __getitem__(self, name: str) -> Value:
        if name in self.values:
            return self.values[name]
        if self._parent is None:
            raise Unknown(f"{name} has no value")
        return self._parent[name]

    def __call__(self, node: Node) -> Value:
        scope = self
        while scope._parent is not None and node.free.isdisjoint(scope.values):
            scope = scope._parent
        result = scope._done.get(node)
        if result is None:
            spend(5)
            if node.op not in _OPERATORS:
                raise Unknown(f"`{node.name or node.op}` cannot be evaluated in this position")
            result = _OPERATORS[node.op](scope, node, *node.args)
            if node.shape and not isinstance(result, Matrix | tuple):
                result = Matrix([[result]])
            elif not node.shape and isinstance(result, Matrix):
                result = result.rows[0][0]
            scope._done[node] = result
        return result

    def matrix(self, node: Node) -> Matrix:
        return as_matrix(self(node))

    def sizes(self, shape: Shape) -> tuple[int, int]:
        return (whole(self(shape[0])), whole(self(shape[1]))) if shape else (1, 1)

    def filled(self, shape: Shape, entry: Callable[[int, int], Scalar]) -> Value:
        return Matrix.tabulate(*self.sizes(shape), entry) if shape else entry(0, 0)

    def indices(self, low: Node, high: Node) -> range:
        span = range(whole(self(low)), whole(self(high)) + 1)
        if span.stop - span.start > 10 * LONG_RANGE:
            raise Unknown(f"a range of more than {10 * LONG_RANGE:,} terms")
        return span

    def over(self, index: Node, low: Node, high: Node) -> list["Scope"]:
        span = self.indices(low, high)
        spend(2 * len(span))
        return [self.binding(index, fmpq(k)) for k in span]

    def optimum(self, node: Node) -> Optimum:
        """Of the objective, negated if it is to be maximised."""
        symbol, domain, body = node.args
        unknown = self.filled(symbol.shape, lambda i, j: Variable())
        inner = self.binding(symbol, unknown)
        objective = inner(body) if node.op in ("minimum", "argmin") else -inner(body)
        return minimise(objective, as_matrix(unknown).entries, inner(domain))


def _sum_of(values: list[Value]) -> Value:
    return entrywise(lambda *parts: terms.total(parts), *values)


def _constant(_: Scope, node: Node) -> Scalar:
    return {"pi": lambda: apply("pi"), "e": lambda: apply("exp", ONE), "inf": lambda: INFINITY}[node.name]()


def _mul(scope: Scope, _: Node, *factors: Node) -> Value:
    numbers, array = [], None
    shape: Shape = ()
    for factor in factors:
        try:
            value = scope(factor)
        except Undefined as error:
            if any(other.op == "indicator" and is_exactly(scope(other), ZERO) for other in factors):
                raise Singular("an indicator guards an undefined factor") from error
            raise
        if not factor.shape:
            numbers.append(value)
        elif array is None:
            array, shape = value, factor.shape
        else:
            array, shape = array @ value, build.shape_of(shape[0], factor.shape[1])
            if not shape:
                numbers.append(array.rows[0][0])
                array = None
    if array is None:
        return terms.product(numbers)
    return array.scaled(terms.product(numbers)) if numbers else array


def _power(scope: Scope, _: Node, base: Node, exponent: Node) -> Scalar:
    k = scope(exponent)
    if base.op == "norm" and base.name in ("2", "F") and is_whole(k):
        return terms.power(_squared_norm(scope.matrix(base.args[0])), k * HALF)
    if base.op == "power" and base.args[1] == build.HALF and is_whole(k) and reals.is_real(scope(base)):
        return terms.power(scope(base.args[0]), k * HALF)
    return terms.power(scope(base), k)


def _squared_norm(matrix: Matrix) -> Scalar:
    return terms.total(terms.power(entry, 2) for entry in matrix.entries)


def _extreme(name: str, values: list[Scalar]) -> Scalar:
    if not values:
        raise Singular("a maximum or minimum over an empty range")
    return reduce(lambda a, b: apply(name, a, b), values)


def _norm(scope: Scope, node: Node, array: Node) -> Scalar:
    matrix = scope.matrix(array)
    if node.name == "spectral":
        return matrices.singular_values(matrix, 1)[0]
    if node.name in ("2", "F") and len(matrix.entries) > 1:
        return terms.square_root(_squared_norm(matrix))
    sizes = [apply("abs", entry) for entry in matrix.entries]
    return _extreme("max", sizes) if node.name == "inf" else terms.total(sizes)


def _apply(scope: Scope, node: Node, *args: Node) -> Value:
    if node.name in ("max", "min"):
        return entrywise(lambda *parts: _extreme(node.name, list(parts)), *map(scope, args))
    return entrywise(lambda *parts: apply(node.name, *parts), *map(scope, args))


def _call(scope: Scope, node: Node, *args: Node) -> Value:
    function = scope[node.name]
    bound = {parameter.name: scope(arg) for parameter, arg in zip(function.parameters, args, strict=True)}
    return _sum_of([Scope(bound, scope)(function.body), function.offset])


def _cases(scope: Scope, node: Node, *args: Node) -> Value:
    def branch(i: int, j: int, start: int = 0) -> Scalar:
        if start == len(args):
            return terms.undefined()
        return terms.select(
            scope(args[start]),
            lambda: scope.matrix(args[start + 1]).rows[i][j],
            lambda: branch(i, j, start + 2),
        )

    return scope.filled(node.shape, branch)


def _pick(items: list[Any], index: Scalar) -> Any:
    if isinstance(index, Term) and not isinstance(items[0], list | Matrix):
        return Term("table", (index - ONE, *items))
    if not 1 <= whole(index) <= len(items):
        raise Unknown("an index is out of range")
    return items[whole(index) - 1]


def _entry(scope: Scope, _: Node, array: Node, *indices: Node) -> Scalar:
    matrix = scope.matrix(array)
    if len(indices) == 2:
        return _pick(_pick(matrix.rows, scope(indices[0])), scope(indices[1]))
    index = scope(indices[0])
    return _pick(matrix.entries, index) if isinstance(index, Term) else _pick(matrix.rows, index)[0]


def _diag(scope: Scope, _: Node, vector: Node) -> Matrix:
    entries = scope.matrix(vector).entries
    return Matrix.tabulate(len(entries), len(entries), lambda i, j: entries[i] if i == j else ZERO)


def _block(scope: Scope, node: Node, *_: Node) -> Matrix:
    bands = [[scope.matrix(part) for part in parts] for parts in build.blocks_of(node)]
    return Matrix(
        [[x for part in band for x in part.rows[i]] for band in bands for i in range(band[0].height)]
    )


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
    if not is_exactly(greater(ONE, _squared_norm(matrices.matrix_power(ratio, fmpq(64)))), ONE):
        raise Unknown("a series of matrices may not converge")
    tail = build.symbol("rest of the series", powers[0].shape)
    closed = build.mul(*(part for f in factors for part in ((f, tail) if f is powers[0] else (f,))))
    return closed, tail, matrices.inverse(Matrix.identity(ratio.height) - ratio)


def _sum(scope: Scope, node: Node, index: Node, low: Node, high: Node, body: Node) -> Value:
    first, last = scope(low), scope(high)
    if is_whole(first) and is_whole(last) and last - first < LONG_RANGE:
        values = [inner(body) for inner in scope.over(index, low, high)]
        return _sum_of(values) if values else scope.filled(node.shape, lambda i, j: ZERO)
    if last is INFINITY and (closed := _neumann(scope, index, body)) is not None:
        return scope.binding(index, first).binding(closed[1], closed[2])(closed[0])
    k = Variable()
    return entrywise(lambda term: long_sum(term, k, first, last), scope.binding(index, k)(body))


def _product(scope: Scope, _: Node, index: Node, low: Node, high: Node, body: Node) -> Scalar:
    if scope(high) is INFINITY:
        k = Variable()
        return apply("exp", long_sum(apply("log", scope.binding(index, k)(body)), k, scope(low), INFINITY))
    return terms.product([inner(body) for inner in scope.over(index, low, high)])


def _extreme_over(scope: Scope, node: Node, index: Node, low: Node, high: Node, body: Node) -> Scalar:
    scopes = scope.over(index, low, high)
    if body.op == "only":
        condition, body = body.args
        scopes = [inner for inner in scopes if whole(inner(condition))]
    return _extreme(node.op[:3], [inner(body) for inner in scopes])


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
        return _sum_of([scope(target), step])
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


def _optimum(scope: Scope, node: Node, *_: Node) -> Value:
    optimum = scope.optimum(node)
    if not node.op.startswith("arg"):
        return optimum.value if node.op == "minimum" else -optimum.value
    point, width = optimum.only_point(), scope.sizes(node.shape)[1]
    return scope.filled(node.shape, lambda i, j: point[i * width + j])


def _moment(scope: Scope, node: Node, *args: Node) -> Value:
    count = 2 if node.op == "covariance" else 1
    conditions = [part for arg in args[count:] for part in (arg.args if arg.op == "tuple" else [arg])]
    event = terms.product([scope(part) for part in conditions if part.is_proposition])
    known = [x for part in conditions if not part.is_proposition for x in scope.matrix(part).entries]
    mean = moments.conditional_mean(event, known, bounded=node.op == "probability")
    if node.op in ("expectation", "probability"):
        return entrywise(mean, scope(args[0]))
    first, second = scope.matrix(args[0]).entries, scope.matrix(args[count - 1]).entries
    means = [mean(x) for x in first]
    others = means if args[0] == args[count - 1] else [mean(y) for y in second]
    return scope.filled(node.shape, lambda i, j: mean(first[i] * second[j]) - means[i] * others[j])


def _all(conditions: list[Callable[[], Scalar]]) -> Scalar:
    """From the left, so that one condition can guard the next."""
    values = []
    for condition in conditions:
        values.append(condition())
        if is_exactly(values[-1], ZERO):
            return ZERO
    return terms.product(values)


def _and(scope: Scope, _: Node, *parts: Node) -> Scalar:
    return _all([lambda part=part: scope(part) for part in parts])  # type: ignore[misc]


def _or(scope: Scope, _: Node, *parts: Node) -> Scalar:
    return ONE - _all([lambda part=part: ONE - scope(part) for part in parts])  # type: ignore[misc]


def _iff(scope: Scope, _: Node, first: Node, second: Node) -> Scalar:
    a, b = scope(first), scope(second)
    return a * b + (ONE - a) * (ONE - b)


def _approx(scope: Scope, node: Node, exact: Node, rounded: Node) -> Scalar:
    return ONE - greater(apply("abs", scope(exact) - scope(rounded)), HALF * fmpq(10) ** -int(node.value))


def _matrix_order(scope: Scope, node: Node, left: Node, right: Node) -> Scalar:
    name = "positive definite" if node.op == "succ" else "positive semidefinite"
    return matrices.has_property(name, scope.matrix(left) - scope.matrix(right))


def members(family: Value) -> list[Value]:
    return list(family) if isinstance(family, tuple) else list(map(Matrix.column, as_matrix(family).rows))


def spectrum(scope: Scope, fact: Node) -> Matrix:
    """The eigenvalues or singular values that the fact speaks of."""
    family, matrix = fact.args[0], scope.matrix(fact.args[1])
    count = scope.sizes(family.shape)[0]
    values = (
        matrices.eigenvalues(matrix) if fact.op == "eigenvalues" else matrices.singular_values(matrix, count)
    )
    if len(values) != count:
        raise Unknown("the number of eigenvalues is not the size of the matrix")
    return Matrix.column(values)


def _following(scope: Scope, _: Node, body: Node, *facts: Node) -> Value:
    values = {}
    for fact in facts:
        if fact.op == "forall":
            drawn = [_drawn(inner, fact.args[3].args[1]) for inner in scope.over(*fact.args[:3])]
            subject, value = variable_of(fact.args[3].args[0]), Matrix(drawn)
        else:
            subject = fact.args[0]
            value = (
                Matrix.column(_drawn(scope, fact.args[1]))
                if fact.op == "distributed"
                else spectrum(scope, fact)
            )
        if subject.op != "symbol" or (value.height, value.width) != scope.sizes(subject.shape):
            raise Unknown("a distribution cannot be followed as its parameter changes")
        values[subject.name] = value
    return Scope(values, scope)(body)


def _drawn(scope: Scope, law: Node) -> list[Scalar]:
    return laws.apart(laws.Wanted(law.name, [scope.matrix(parameter) for parameter in law.args]))


_OPERATORS: dict[str, Callable[..., Value]] = {
    "number": lambda _, node: fmpq(node.value.numerator, node.value.denominator),
    "symbol": lambda scope, node: scope[node.name],
    "constant": _constant,
    "identity": lambda scope, node: Matrix.identity(scope.sizes(node.shape)[0]),
    "ones": lambda scope, node: scope.filled(node.shape, lambda i, j: ONE),
    "zeros": lambda scope, node: scope.filled(node.shape, lambda i, j: ZERO),
    "add": lambda scope, _, *parts: _sum_of([scope(part) for part in parts]),
    "neg": lambda scope, _, a: entrywise(lambda x: -x, scope(a)),
    "mul": _mul,
    "divide": lambda scope, _, a, b: entrywise(terms.divide, scope(a), scope(b)),
    "power": _power,
    "apply": _apply,
    "call": _call,
    "indicator": lambda scope, _, event: scope(event),
    "cases": _cases,
    "transpose": lambda scope, _, a: scope.matrix(a).transposed,
    "inverse": lambda scope, _, a: matrices.inverse(scope.matrix(a)),
    "matrix_power": lambda scope, _, a, k: matrices.matrix_power(scope.matrix(a), scope(k)),
    "trace": lambda scope, _, a: terms.total(scope.matrix(a).diagonal),
    "det": lambda scope, _, a: matrices.determinant(scope.matrix(a)),
    "rank": lambda scope, _, a: fmpq(matrices.rank(scope.matrix(a))),
    "hadamard": lambda scope, _, a, b: entrywise(lambda x, y: x * y, scope(a), scope(b)),
    "diag": _diag,
    "diagonal": lambda scope, _, a: Matrix.column(scope.matrix(a).diagonal),
    "norm": _norm,
    "entry": _entry,
    "row": lambda scope, _, a, i: Matrix.column(_pick(scope.matrix(a).rows, scope(i))),
    "column": lambda scope, _, a, j: Matrix.column(_pick(scope.matrix(a).transposed.rows, scope(j))),
    "member": lambda scope, _, family, i: _pick(list(scope(family)), scope(i)),
    "block": _block,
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
    "following": _following,
    "at": lambda scope, _, x, point, body: scope.binding(x, scope(point))(body),
    **dict.fromkeys(("derivative", "gradient", "hessian", "jacobian"), _derivative),
    **dict.fromkeys(("minimum", "maximum", "argmin", "argmax"), _optimum),
    **dict.fromkeys(("expectation", "variance", "covariance", "probability"), _moment),
    "median": lambda scope, _, a: moments.median(scope(a)),
    "independent": lambda scope, _, *parts: moments.independent([scope(part) for part in parts]),
    "independent_members": lambda scope, _, family: moments.independent(members(scope(family))),
    "eq": lambda scope, _, a, b: matrices.same(scope(a), scope(b)),
    "ne": lambda scope, _, a, b: ONE - matrices.same(scope(a), scope(b)),
    "lt": lambda scope, _, a, b: greater(scope(b), scope(a)),
    "gt": lambda scope, _, a, b: greater(scope(a), scope(b)),
    "le": lambda scope, _, a, b: ONE - greater(scope(a), scope(b)),
    "ge": lambda scope, _, a, b: ONE - greater(scope(b), scope(a)),
    **dict.fromkeys(("succ", "succeq"), _matrix_order),
    "approx": _approx,
    "true": lambda scope, _: ONE,
    "integer": lambda scope, _, a: matrices.same(entrywise(lambda x: apply("floor", x), scope(a)), scope(a)),
    **dict.fromkeys(("and", "chain"), _and),
    "or": _or,
    "not": lambda scope, _, a: ONE - scope(a),
    "implies": lambda scope, _, a, b: ONE - _all([lambda: scope(a), lambda: ONE - scope(b)]),
    "iff": _iff,
    "property": lambda scope, node, a: matrices.has_property(node.name, scope.matrix(a)),
    **dict.fromkeys(
        ("eigenvalues", "singular_values"),
        lambda scope, node, family, _: matrices.same(scope.matrix(family), spectrum(scope, node)),
    ),
}
