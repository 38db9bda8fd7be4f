"""Derivatives by five-point differences, with a step that also suits a second one taken of the result."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.tree.node import Node
from quod.tree.plain import plain
from quod.tree.walk import variable_of

_STEP = 1e-3
_STENCIL = {-2: 1 / 12, -1: -8 / 12, 1: 8 / 12, 2: -1 / 12}


def differentiate(node: Node, start: Any, body: Callable[[Any], Any], target: Callable[[Any], Any]) -> Any:
    """`body` and `target` are the node's arguments, as functions of the symbol, whose value is `start`."""
    by, of = node.args

    def slope(direction: Any, position: Any) -> Any:
        size = np.abs(position)
        step = _STEP * np.where(size > 0, np.minimum(size, np.sqrt(size)), 1)
        spread = step[..., None, None]
        move = spread * direction if np.ndim(direction) else step
        total = sum(weight * body(start + offset * move) for offset, weight in _STENCIL.items())
        return total / (spread if of.shape else step)

    if not variable_of(by).shape:
        return slope(1, start)
    shape = start.shape[-2:]
    directions = np.eye(math.prod(shape)).reshape(-1, *shape)
    if node.op == "derivative":
        return slope(next(filter(target, directions)), target(start))
    if by.op != "symbol":
        raise QuodError(f"a gradient by {plain(by)}, which is part of an array, cannot be evaluated")
    columns = [slope(direction, (start * direction).sum(axis=(-2, -1))) for direction in directions]
    slopes = np.stack(np.broadcast_arrays(*columns), axis=-1)
    if of.shape:
        return slopes[..., 0, :]
    return slopes.reshape(*slopes.shape[:-1], *(shape if node.op == "gradient" else shape[::-1]))
