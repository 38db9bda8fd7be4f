"""Evaluates a formula in floating point, for many values of its symbols at once."""

import keyword
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo.empirical import Sample
from quod.montecarlo.operators import (
    SAMPLE,
    MissingValueError,
    Values,
    inward,
    outward,
    value_of,
    whole_number,
)
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.plain import plain
from quod.tree.walk import unfold

SPECTRA = ("eigenvalues", "singular_values")


def python_name(name: str) -> str:
    r"""The keyword for a symbol: `hat_w` for `\hat{w}`, `w_star` for `w^*`, `lambda_` for `\lambda`."""
    name = name.replace("*", " star ").replace(r"\ast", " star ").replace("'", " prime ")
    words = [word for word in re.findall(r"[^\W_]+", name) if not re.fullmatch("text|math[a-z]+", word)]
    joined = "_".join(words)
    return joined + "_" if keyword.iskeyword(joined) else joined


def symbol_called(key: str, givens: Givens) -> str:
    """The name of the symbol that a user calls by its LaTeX or by its `python_name`."""
    if key in givens.symbols:
        return key
    wanted = python_name(key)
    found = [name for name in givens.symbols if python_name(name) == wanted]
    if len(found) > 1:
        raise QuodError(f"{key} could mean {' or '.join(found)}; write one of those")
    if not found:
        known = ", ".join(map(python_name, givens.symbols)) or "none"
        raise QuodError(f"no symbol is called {key}; the givens declare {known}")
    return found[0]


def evaluate(node: Node, givens: Givens, values: Mapping[str, Any], sample: Sample | None = None) -> Any:
    """The value of a formula or a proposition, with `values` keyed by LaTeX name or by `python_name`.

    Leading axes of the values form a batch. Sizes, eigenvalues and singular values follow from the arrays.
    The givens' constraints are not checked, so that a formula can be drawn up to the edge of its domain.
    With a sample, the batch has its shape, and moments are those of its draws.
    """
    node = unfold(node)
    with np.errstate(all="ignore"):
        try:
            value = value_of(node, _bind(givens, values, node) | {SAMPLE: sample})
        except MissingValueError as missing:
            raise QuodError(f"the formula needs a value for {python_name(str(missing))}") from None
        except np.linalg.LinAlgError:
            raise QuodError("the formula inverts a singular matrix") from None
    return np.asarray(outward(node, value))[()]


def completed(givens: Givens, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values by LaTeX name, with their shapes checked, and with the sizes that they imply."""
    bound = _bind(givens, values, build.ZERO)
    symbols = givens.symbols
    return {
        name: bound[name] if symbol.parameters is not None else outward(symbol.node, bound[name])
        for name, symbol in symbols.items()
        if name in bound
    }


def shape_at(name: str, givens: Givens, values: Mapping[str, Any]) -> tuple[int, ...]:
    """The shape of the NumPy array that stands for a symbol."""
    symbol = givens.symbols[name]
    of_matrices = len(symbol.member_shape) == 2 and symbol.node.shape == symbol.member_shape
    sizes = ((symbol.count,) if symbol.count and of_matrices else ()) + symbol.node.shape
    lengths = tuple(int(evaluate(size, givens, values)) for size in sizes)
    return lengths[:-1] if sizes and not sizes[-1].free and lengths[-1] == 1 else lengths


def _bind(givens: Givens, values: Mapping[str, Any], wanted: Node) -> Values:
    bound: Values = {}
    named = {symbol_called(key, givens): value for key, value in values.items()}
    for name, value in named.items():
        symbol = givens.symbols[name]
        try:
            bound[name] = value if symbol.parameters is not None else inward(symbol.node, value)
        except (TypeError, ValueError):
            raise QuodError(f"{python_name(name)} must be made of real numbers, not {value!r:.60}") from None
    for name in named:
        if givens.symbols[name].parameters is None:
            _bind_sizes(givens.symbols[name].node, bound)
    for fact in givens.facts:
        if fact.op in SPECTRA:
            family, matrix = map(unfold, fact.args)
            if family.name in wanted.free and family.name not in bound and matrix.free <= bound.keys():
                spectrum = _spectrum(fact.op, value_of(matrix, bound))
                # A long matrix has as many singular values as asked for; the extra ones are zero.
                extra = whole_number(family.shape[0], bound) - spectrum.shape[-1]
                bound[family.name] = np.pad(spectrum, [(0, 0)] * (spectrum.ndim - 1) + [(0, extra)])[
                    ..., None
                ]
    return bound


def _bind_sizes(symbol: Node, bound: Values) -> None:
    lengths = bound[symbol.name].shape[-2:] if symbol.shape else ()
    if len(lengths) < len(symbol.shape):
        raise QuodError(f"{python_name(symbol.name)} must be {build.describe_shape(symbol)}")
    for size, length in zip(symbol.shape, lengths, strict=True):
        if size.op == "symbol":
            bound.setdefault(size.name, np.float64(length))
        if size.free <= bound.keys() and whole_number(size, bound) != length:
            expected = f"{plain(size)} = {whole_number(size, bound)}" if size.free else plain(size)
            raise QuodError(f"{python_name(symbol.name)} has length {length} where it needs {expected}")


def _spectrum(kind: str, matrix: Any) -> Any:
    return np.linalg.eigvalsh(matrix)[..., ::-1] if kind == "eigenvalues" else np.linalg.svdvals(matrix)
