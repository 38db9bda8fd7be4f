"""Each operator of the tree in NumPy.

A number is an array of the batch's shape, and a vector or matrix has two more axes.
"""

import functools
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import special

from quod.errors import QuodError
from quod.montecarlo.differences import differentiate
from quod.montecarlo.empirical import Sample
from quod.montecarlo.relations import compare, has_property
from quod.tables.functions import FUNCTIONS
from quod.tree import build
from quod.tree.node import BOUND_FROM, DERIVATIVES, MOMENTS, ORDERS, Node
from quod.tree.plain import plain
from quod.tree.walk import variable_of

Values = dict[str | Node, Any]
"""The symbols by name, any subtrees that are known already, and the sample, if any, under SAMPLE."""
SAMPLE = " sample"
_MOST_TERMS = 1_000_000


class MissingValueError(Exception):
    """Holds the name of a symbol that has no value."""


def inward(node: Node, value: Any) -> Any:
    array = np.asarray(value)
    array = array if array.dtype.kind == "f" else array.astype(float)
    return array[..., None] if build.is_vector(node) else array


def outward(node: Node, value: Any) -> Any:
    return value[..., 0] if build.is_vector(node) else value


def whole_number(node: Node, values: Values) -> int:
    value = np.asarray(value_of(node, values))
    if value.ndim or not math.isfinite(value) or value != int(value):
        raise QuodError(f"a size or an index must be one finite whole number, but {plain(node)} is not")
    return int(value)


def _spread(number: Any) -> Any:
    return np.asarray(number)[..., None, None]


def _matrix(node: Node, values: Values) -> Any:
    value = value_of(node, values)
    return value if node.shape else _spread(value)


def _operands(node: Node, values: Values) -> list[Any]:
    """The arguments, ready to be combined entry by entry."""
    return [(_matrix if node.shape else value_of)(arg, values) for arg in node.args]


def _symbol(node: Node, values: Values) -> Any:
    if node.name not in values:
        raise MissingValueError(node.name)
    return values[node.name]


def _call(node: Node, values: Values) -> Any:
    arguments = (outward(arg, value_of(arg, values)) for arg in node.args)
    return inward(node, _symbol(node, values)(*arguments))


def _multiply(node: Node, values: Values) -> Any:
    numbers, matrix, shape = [], None, build.ONE.shape
    for factor in node.args:
        value = value_of(factor, values)
        if not factor.shape:
            numbers.append(value)
            continue
        matrix = value if matrix is None else _product(matrix, value)
        shape = build.shape_of((shape or factor.shape)[0], factor.shape[1])
        if not shape:
            numbers.append(matrix[..., 0, 0])
            matrix = None
    scale = functools.reduce(_times, numbers) if numbers else 1.0
    return scale if matrix is None else _spread(scale) * matrix


def _product(left: Any, right: Any) -> Any:
    """Where one factor is fixed, a single large product is much faster than many small ones."""
    if left.ndim == 2 < right.ndim and right.shape[-1] == 1:
        return np.tensordot(right[..., 0], left, (-1, -1))[..., None]
    if right.ndim == 2 < left.ndim:
        return np.tensordot(left, right, 1)
    return left @ right


def _times(first: Any, second: Any) -> Any:
    product = first * second
    if np.isnan(product).any():  # 0 log 0 = 0
        return np.where(np.isnan(first) | np.isnan(second) | ~np.isnan(product), product, 0.0)
    return product


def _apply(node: Node, values: Values) -> Any:
    function = FUNCTIONS[node.name]
    ufunc = getattr(np, function.array, None) or getattr(special, function.array)
    operands = _operands(node, values)
    if function.name in ("max", "min") and (sample := values.get(SAMPLE)):
        sample.note_branch(node, operands[0] < operands[1])
    return ufunc(*operands) if function.arity == 1 else functools.reduce(ufunc, operands)


def _branch(condition: Node, values: Values) -> Any:
    holds = np.asarray(value_of(condition, values))
    if sample := values.get(SAMPLE):
        sample.note_branch(condition, holds)
    return holds


def _cases(node: Node, values: Values) -> Any:
    conditions, choices = [], []
    for condition, choice in zip(node.args[::2], node.args[1::2], strict=True):
        holds = _branch(condition, values)
        if holds.any():
            conditions.append(_spread(holds) if node.shape else holds)
            choices.append(value_of(choice, values))
        if holds.all():
            break
    return np.select(conditions, choices, math.nan) if conditions else np.float64(math.nan)


def _with(values: Values, name: str, value: Any) -> Values:
    kept = {key: known for key, known in values.items() if not isinstance(key, Node) or name not in key.free}
    return kept | {name: value}


@functools.lru_cache(maxsize=1024)
def _steady_parts(body: Node, index: str) -> tuple[Node, ...]:
    """The largest parts of a body that every term needs, and that are the same in each."""
    if index not in body.free:
        return (body,) if body.args else ()
    if body.op in BOUND_FROM or body.op in DERIVATIVES or body.op in ("cases", "only"):
        return ()
    return tuple(part for arg in body.args for part in _steady_parts(arg, index))


def _terms(node: Node, values: Values) -> Iterator[Any]:
    index, low, high, body = node.args
    indices = range(whole_number(low, values), whole_number(high, values) + 1)
    if indices.stop - indices.start > _MOST_TERMS:
        raise QuodError(f"a range of more than {_MOST_TERMS:,} terms is too long to evaluate")
    scope = _with(values, index.name, None)
    if indices:
        scope |= {part: value_of(part, scope) for part in _steady_parts(body, index.name)}
    for position in indices:
        scope[index.name] = np.float64(position)
        if body.op != "only":
            yield value_of(body, scope)
        elif value_of(body.args[0], scope):
            yield value_of(body.args[1], scope)


def _fold(join: Callable[[Any, Any], Any], empty: float) -> Callable[[Node, Values], Any]:
    def fold(node: Node, values: Values) -> Any:
        terms = _terms(node, values)
        first = next(terms, None)
        return np.full(_sizes(node, values), empty) if first is None else functools.reduce(join, terms, first)

    return fold


def _tabulate(node: Node, values: Values) -> Any:
    body = node.args[3]
    rows = [term[..., 0] if body.shape else np.asarray(term)[..., None] for term in _terms(node, values)]
    return np.stack(np.broadcast_arrays(*rows), axis=-2)


def _sizes(node: Node, values: Values) -> tuple[int, ...]:
    return tuple(whole_number(size, values) for size in node.shape)


def _pick(node: Node, values: Values) -> Any:
    array = value_of(node.args[0], values)
    if node.op == "entry" and len(node.args) == 2 and np.ndim(drawn := value_of(node.args[1], values)):
        return np.select(
            [drawn == k + 1 for k in range(array.shape[-2])],
            list(np.moveaxis(array[..., 0], -1, 0)),
            math.nan,
        )
    places = [whole_number(index, values) - 1 for index in node.args[1:]]
    lengths = array.shape[-1:] if node.op == "column" else array.shape[-2:]
    if not all(0 <= place < length for place, length in zip(places, lengths, strict=False)):
        raise QuodError(f"an index of {plain(node.args[0])} is out of range")
    if node.op == "entry":
        return array[..., places[0], places[1] if len(places) > 1 else 0]
    return (array[..., places[0], :] if node.op == "row" else array[..., places[0]])[..., None]


def _block(node: Node, values: Values) -> Any:
    rows = [[_matrix(part, values) for part in row] for row in build.blocks_of(node)]
    batch = np.broadcast_shapes(*(part.shape[:-2] for row in rows for part in row))
    return np.block([[np.broadcast_to(part, batch + part.shape[-2:]) for part in row] for row in rows])


def _norm(node: Node, values: Values) -> Any:
    order: Any = {"1": 1, "inf": math.inf, "spectral": 2}.get(node.name, "fro")
    return np.linalg.norm(value_of(node.args[0], values), order, axis=(-2, -1))


def _equal(node: Node, values: Values) -> Any:
    left, right = (_matrix(arg, values) for arg in node.args)
    return np.all(compare(node, left, right), axis=(-2, -1))


def _derivative(node: Node, values: Values) -> Any:
    target, body = node.args
    if node.op == "hessian":
        return _derivative(build.jacobian(target, build.gradient(target, body)), values)
    variable = variable_of(target)

    def varying(part: Node) -> Callable[[Any], Any]:
        return lambda point: value_of(part, _with(values, variable.name, point))

    return differentiate(node, _symbol(variable, values), varying(body), varying(target))


def _moment(node: Node, values: Values) -> Any:
    sample: Sample | None = values.get(SAMPLE)
    if sample is None:
        raise QuodError(f"{plain(node)} is no closed form, so it cannot be evaluated")
    count = 2 if node.op == "covariance" else 1
    conditions = [part for arg in node.args[count:] for part in (arg.args if arg.op == "tuple" else [arg])]
    value = sample.moment(
        node,
        [_matrix(arg, values) for arg in dict.fromkeys(node.args[:count])],
        [value_of(part, values) for part in conditions if part.is_proposition],
        [_matrix(part, values) for part in conditions if not part.is_proposition],
    )
    return value if node.shape else value[..., 0, 0]


def _direct(function: Callable[..., Any]) -> Callable[[Node, Values], Any]:
    return lambda node, values: function(*(value_of(arg, values) for arg in node.args))


def _joined(join: Callable[[Any, Any], Any]) -> Callable[[Node, Values], Any]:
    return lambda node, values: functools.reduce(join, _operands(node, values))


_RULES: dict[str, Callable[[Node, Values], Any]] = {
    "number": lambda node, _: np.float64(node.value),
    "constant": lambda node, _: np.float64(getattr(math, node.name)),
    "symbol": _symbol,
    "identity": lambda node, values: np.eye(_sizes(node, values)[0]),
    "ones": lambda node, values: np.ones(_sizes(node, values)),
    "zeros": lambda node, values: np.zeros(_sizes(node, values)),
    "add": _joined(operator.add),
    "neg": _direct(operator.neg),
    "mul": _multiply,
    "divide": _joined(np.divide),
    "power": _direct(np.power),
    "apply": _apply,
    "call": _call,
    "indicator": lambda node, values: _branch(node.args[0], values).astype(float),
    "cases": _cases,
    "transpose": _direct(np.matrix_transpose),
    "inverse": _direct(np.linalg.inv),
    "matrix_power": lambda node, at: np.linalg.matrix_power(
        value_of(node.args[0], at), whole_number(node.args[1], at)
    ),
    "trace": _direct(np.linalg.trace),
    "det": _direct(np.linalg.det),
    "rank": _direct(np.linalg.matrix_rank),
    "hadamard": _joined(operator.mul),
    "diag": _direct(lambda vector: vector * np.eye(vector.shape[-2])),
    "diagonal": _direct(lambda matrix: np.linalg.diagonal(matrix)[..., None]),
    "norm": _norm,
    **dict.fromkeys(("entry", "row", "column"), _pick),
    "block": _block,
    "sum": _fold(operator.add, 0.0),
    "product": _fold(operator.mul, 1.0),
    "max_over": _fold(np.maximum, math.nan),
    "min_over": _fold(np.minimum, math.nan),
    "forall": _fold(np.logical_and, True),
    "tabulate": _tabulate,
    "at": lambda node, at: value_of(node.args[2], _with(at, node.args[0].name, value_of(node.args[1], at))),
    **dict.fromkeys(DERIVATIVES, _derivative),
    **dict.fromkeys(MOMENTS, _moment),
    "eq": _equal,
    "ne": lambda node, values: ~_equal(node, values),
    **dict.fromkeys(ORDERS, lambda node, values: compare(node, *_operands(node, values))),
    "property": lambda node, values: has_property(node.name, _matrix(node.args[0], values)),
    "succ": lambda node, values: has_property("positive definite", _matrix(build.sub(*node.args), values)),
    "succeq": lambda node, at: has_property("positive semidefinite", _matrix(build.sub(*node.args), at)),
    "true": lambda _, __: np.True_,
    "integer": _direct(lambda number: number == np.round(number)),
    "not": _direct(np.logical_not),
    **dict.fromkeys(("and", "chain"), _joined(np.logical_and)),
    "or": _joined(np.logical_or),
    "implies": _direct(lambda premise, consequence: np.logical_or(np.logical_not(premise), consequence)),
    "iff": _direct(np.equal),
}


def value_of(node: Node, values: Values) -> Any:
    if node in values:
        return values[node]
    if node.op not in _RULES:
        raise QuodError(f"{plain(node)} is no closed form, so it cannot be evaluated")
    value = _RULES[node.op](node, values)
    if sample := values.get(SAMPLE):
        sample.note_work(node, value)
    return value
