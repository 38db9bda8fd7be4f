"""Relations between floating-point values, allowing for rounding.

A tie such as |mean - 0.3| = 0.2 has a probability of its own, which rounding must not decide.
"""

import functools
from typing import Any

import numpy as np

from quod.tree.node import Node
from quod.tree.walk import subtrees

_RELATIVE, _ABSOLUTE = 1e-12, 1e-13


@functools.lru_cache(maxsize=1024)
def _may_cancel(relation: Node) -> bool:
    """Without a sum, even a tiny value is accurate."""
    return any(
        part.op in ("add", "sum") or (part.op == "mul" and part.args[-1].shape) for part in subtrees(relation)
    )


def compare(relation: Node, left: Any, right: Any) -> Any:
    """Entry by entry."""
    slack = _RELATIVE * np.abs(np.nan_to_num(min(left, right, key=np.size), posinf=0, neginf=0))
    slack += _ABSOLUTE * _may_cancel(relation)
    gap = left - right if relation.op in ("gt", "ge") else right - left
    if relation.op in ("eq", "ne"):
        return np.abs(gap) <= slack
    return gap > slack if relation.op in ("lt", "gt") else gap >= -slack


def has_property(name: str, matrix: Any) -> Any:
    scale = np.abs(matrix).max(axis=(-2, -1))
    slack, size = 1e3 * _RELATIVE * scale, matrix.shape[-1]

    def equals(other: Any, found: Any = matrix) -> Any:
        return np.abs(found - other).max(axis=(-2, -1)) <= slack

    match name:
        case "symmetric":
            return equals(np.matrix_transpose(matrix))
        case "diagonal":
            return equals(matrix * np.eye(size))
        case "orthogonal":
            return equals(np.eye(size), np.matrix_transpose(matrix) @ matrix)
        case "positive definite" | "positive semidefinite":
            least = np.linalg.eigvalsh(matrix)[..., 0]
            signed = least > _RELATIVE * scale if name == "positive definite" else least >= -slack
            return signed & has_property("symmetric", matrix)
    return np.linalg.matrix_rank(matrix) == matrix.shape[-2 if name == "full row rank" else -1]
