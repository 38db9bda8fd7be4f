"""Evaluates a formula in floating point, for many values of its symbols at once.

Inside, a number is an array of the batch's shape, and a vector or matrix has two more axes.
"""

import functools
import keyword
import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import special

from quod.errors import QuodError
from quod.tables.functions import FUNCTIONS
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.walk import unfold

Values = dict[str, Any]
_MOST_TERMS = 1_000_000


def python_name(name: str) -> str:
    r"""The keyword for a symbol: `hat_w` for `\hat{w}`, `w_star` for `w^*`, `lambda_` for `\lambda`."""
    name = name.replace("*", " star ").replace(r"\ast", " star ").replace("'", " prime ")
    words = [word for word in re.findall(r"[^\W_]+", name) if not re.fullmatch("text|math[a-z]+", word)]
    joined = "_".join(words)
    return joined + "_" if keyword.iskeyword(joined) else joined


def evaluate(node: Node, givens: Givens, values: Mapping[str, Any]) -> Any:
    """The value of a formula or a proposition, with `values` keyed by LaTeX name or by `python_name`.

    Leading axes of the values form a batch. Sizes, eigenvalues and singular values follow from the arrays.
    The givens' constraints are not checked, so that a formula can be drawn up to the edge of its domain.
    """
    node = unfold(node)
    with np.errstate(all="ignore"):
        value = _value(node, _bind(givens, values, node))
    return np.asarray(_outward(node, value))[()]


def _inward(node: Node, value: Any) -> Any:
    array = np.asarray(value)
    array = array if array.dtype.kind == "f" else array.astype(float)
    return array[..., None] if build.is_vector(node) else array


def _outward(node: Node, value: Any) -> Any:
    return value[..., 0] if build.is_vector(node) else value


def _bind(givens: Givens, values: Mapping[str, Any], wanted: Node) -> Values:
    names = {python_name(name): name for name in givens.symbols} | {name: name for name in givens.symbols}
    bound: Values = {}
    for key, value in values.items():
        if key not in names:
            raise QuodError(
                f"no symbol is called {key}; there are {', '.join(map(python_name, givens.symbols))}"
            )
        symbol = givens.symbols[names[key]]
        bound[names[key]] = value if symbol.parameters is not None else _inward(symbol.node, value)
    for name in list(bound):
        if givens.symbols[name].parameters is None:
            _bind_sizes(givens.symbols[name].node, bound)
    for fact in givens.unfolded().facts:
        if fact.op in ("eigenvalues", "singular_values"):
            family, matrix = fact.args
            if family.name in wanted.free - bound.keys() and matrix.free <= bound.keys():
                bound[family.name] = _spectrum(fact.op, _value(matrix, bound))[..., None]
    return bound


def _bind_sizes(symbol: Node, bound: Values) -> None:
    lengths = bound[symbol.name].shape[-2:] if symbol.shape else ()
    if len(lengths) < len(symbol.shape):
        raise QuodError(f"{python_name(symbol.name)} must be {build.describe_shape(symbol)}")
    for size, length in zip(symbol.shape, lengths, strict=True):
        if size.op == "symbol":
            bound.setdefault(size.name, np.float64(length))
        if size.free <= bound.keys() and _count(size, bound) != length:
            expected = f"{size} = {_count(size, bound)}" if size.free else size
            raise QuodError(f"{python_name(symbol.name)} has length {length} where it needs {expected}")


def _spectrum(kind: str, matrix: Any) -> Any:
    return np.linalg.eigvalsh(matrix)[..., ::-1] if kind == "eigenvalues" else np.linalg.svdvals(matrix)


def _count(node: Node, values: Values) -> int:
    value = np.asarray(_value(node, values))
    if value.ndim or not math.isfinite(value) or value != int(value):
        raise QuodError(f"a size or an index must be one finite whole number, but {node} is {value}")
    return int(value)


def _spread(number: Any) -> Any:
    return np.asarray(number)[..., None, None]


def _matrix(node: Node, values: Values) -> Any:
    value = _value(node, values)
    return value if node.shape else _spread(value)


def _operands(node: Node, values: Values) -> list[Any]:
    """The arguments, ready to be combined entry by entry."""
    return [(_matrix if node.shape else _value)(arg, values) for arg in node.args]


def _symbol(node: Node, values: Values) -> Any:
    if node.name not in values:
        raise QuodError(f"the formula needs a value for {python_name(node.name)}")
    return values[node.name]


def _call(node: Node, values: Values) -> Any:
    arguments = (_outward(arg, _value(arg, values)) for arg in node.args)
    return _inward(node, _symbol(node, values)(*arguments))


def _multiply(node: Node, values: Values) -> Any:
    numbers, matrix, shape = [], None, build.ONE.shape
    for factor in node.args:
        value = _value(factor, values)
        if not factor.shape:
            numbers.append(value)
            continue
        matrix = value if matrix is None else matrix @ value
        shape = build.shape_of((shape or factor.shape)[0], factor.shape[1])
        if not shape:
            numbers.append(matrix[..., 0, 0])
            matrix = None
    scale = functools.reduce(_times, numbers) if numbers else 1.0
    return scale if matrix is None else _spread(scale) * matrix


def _times(first: Any, second: Any) -> Any:
    product = first * second
    if np.isnan(product).any():  # 0 log 0 = 0
        return np.where(np.isnan(first) | np.isnan(second) | ~np.isnan(product), product, 0.0)
    return product


def _apply(node: Node, values: Values) -> Any:
    function = FUNCTIONS[node.name]
    ufunc = getattr(np, function.array, None) or getattr(special, function.array)
    operands = _operands(node, values)
    return ufunc(*operands) if function.arity == 1 else functools.reduce(ufunc, operands)


def _cases(node: Node, values: Values) -> Any:
    conditions, choices = [], []
    for condition, choice in zip(node.args[::2], node.args[1::2], strict=True):
        holds = np.asarray(_value(condition, values))
        if holds.any():
            conditions.append(_spread(holds) if node.shape else holds)
            choices.append(_value(choice, values))
        if holds.all():
            break
    return np.select(conditions, choices, math.nan) if conditions else np.float64(math.nan)


def _terms(node: Node, values: Values) -> list[Any]:
    index, low, high, body = node.args
    indices = range(_count(low, values), _count(high, values) + 1)
    if len(indices) > _MOST_TERMS:
        raise QuodError(f"a range of more than {_MOST_TERMS:,} terms is too long to evaluate")
    scopes = ({**values, index.name: np.float64(position)} for position in indices)
    if body.op == "only":
        return [_value(body.args[1], scope) for scope in scopes if _value(body.args[0], scope)]
    return [_value(body, scope) for scope in scopes]


def _fold(join: Callable[[Any, Any], Any], empty: float) -> Callable[[Node, Values], Any]:
    def fold(node: Node, values: Values) -> Any:
        terms = _terms(node, values)
        return functools.reduce(join, terms) if terms else np.full(_sizes(node, values), empty)

    return fold


def _tabulate(node: Node, values: Values) -> Any:
    body = node.args[3]
    rows = [term[..., 0] if body.shape else np.asarray(term)[..., None] for term in _terms(node, values)]
    return np.stack(np.broadcast_arrays(*rows), axis=-2)


def _sizes(node: Node, values: Values) -> tuple[int, ...]:
    return tuple(_count(size, values) for size in node.shape)


def _pick(node: Node, values: Values) -> Any:
    array = _value(node.args[0], values)
    places = [_count(index, values) - 1 for index in node.args[1:]]
    lengths = array.shape[-1:] if node.op == "column" else array.shape[-2:]
    if not all(0 <= place < length for place, length in zip(places, lengths, strict=False)):
        raise QuodError(f"an index of {node.args[0]} is out of range")
    if node.op == "entry":
        return array[..., places[0], places[1] if len(places) > 1 else 0]
    return (array[..., places[0], :] if node.op == "row" else array[..., places[0]])[..., None]


def _block(node: Node, values: Values) -> Any:
    rows = [[_matrix(part, values) for part in row] for row in build.blocks_of(node)]
    batch = np.broadcast_shapes(*(part.shape[:-2] for row in rows for part in row))
    return np.block([[np.broadcast_to(part, batch + part.shape[-2:]) for part in row] for row in rows])


def _norm(node: Node, values: Values) -> Any:
    order: Any = {"1": 1, "inf": math.inf, "spectral": 2}.get(node.name, "fro")
    return np.linalg.norm(_value(node.args[0], values), order, axis=(-2, -1))


def _equal(node: Node, values: Values) -> Any:
    left, right = (_matrix(arg, values) for arg in node.args)
    return np.all(left == right, axis=(-2, -1))


def _direct(function: Callable[..., Any]) -> Callable[[Node, Values], Any]:
    return lambda node, values: function(*(_value(arg, values) for arg in node.args))


def _joined(join: Callable[[Any, Any], Any]) -> Callable[[Node, Values], Any]:
    return lambda node, values: functools.reduce(join, _operands(node, values))


_RULES: dict[str, Callable[[Node, Values], Any]] = {
    "number": lambda node, _: np.float64(node.value),
    "constant": lambda node, _: np.float64(getattr(math, node.name)),
    "symbol": _symbol,
    "identity": lambda node, values: np.eye(*_sizes(node, values)[:1]),
    "ones": lambda node, values: np.ones(_sizes(node, values)),
    "zeros": lambda node, values: np.zeros(_sizes(node, values)),
    "add": _joined(operator.add),
    "neg": _direct(operator.neg),
    "mul": _multiply,
    "divide": _joined(np.divide),
    "power": _direct(np.power),
    "apply": _apply,
    "call": _call,
    "indicator": _direct(lambda event: np.asarray(event, float)),
    "cases": _cases,
    "transpose": _direct(np.matrix_transpose),
    "inverse": _direct(np.linalg.inv),
    "matrix_power": lambda node, at: np.linalg.matrix_power(
        _value(node.args[0], at), _count(node.args[1], at)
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
    "at": lambda node, at: _value(node.args[2], {**at, node.args[0].name: _value(node.args[1], at)}),
    "eq": _equal,
    "ne": lambda node, values: ~_equal(node, values),
    **{order: _direct(getattr(operator, order)) for order in ("lt", "le", "gt", "ge")},
    "true": lambda _, __: np.True_,
    "integer": _direct(lambda number: number == np.round(number)),
    "not": _direct(np.logical_not),
    **dict.fromkeys(("and", "chain"), _joined(np.logical_and)),
    "or": _joined(np.logical_or),
    "implies": _direct(lambda premise, consequence: np.logical_or(np.logical_not(premise), consequence)),
    "iff": _direct(np.equal),
}


def _value(node: Node, values: Values) -> Any:
    if node.op not in _RULES:
        raise QuodError(
            f"only closed forms can be evaluated, and this formula holds the operator `{node.op}`"
        )
    return _RULES[node.op](node, values)
