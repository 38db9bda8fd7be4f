"""Reads the spam data from a MATLAB file."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat
from scipy.sparse import issparse

from quod.errors import QuodError
from quod.simulations.experiments.data.columns import LARGEST, Rows
from quod.simulations.experiments.data.files import read_bytes
from quod.simulations.learners.arrays import Array

WORDS = (
    "pain private bank money drug spam prescription creative height featured differ width other energy "
    "business message volumes revision path meter memo planning pleased record out ; $ # ! ( [ &"
)


def read_spam(path: Path) -> tuple[Rows, Rows | None]:
    """The training rows, and the test rows if there are any."""
    content = read_bytes(path)
    try:
        variables = {name.casefold(): value for name, value in loadmat(io.BytesIO(content)).items()}
    except Exception as error:  # SciPy raises half a dozen kinds on a damaged file
        raise QuodError(
            f"{path}: cannot read this as a MATLAB file of version 7 or earlier ({error})"
        ) from None
    x, labels = (_matrix(path, variables, name) for name in ("training_data", "training_labels"))
    if 1 not in labels.shape or labels.size != len(x):
        raise QuodError(
            f"{path}: training_labels is {labels.shape[0]} × {labels.shape[1]}, "
            f"but training_data has {len(x)} rows and needs one label for each"
        )
    labels = labels.ravel()
    for row in np.flatnonzero(~np.isin(labels, (0, 1)) & ~np.isnan(labels)):
        raise QuodError(
            f"{path}: row {row + 1} of training_labels is {labels[row]:g}; expected 1 (spam) or 0"
        )
    training = _rows(f"{path.name} (training_data)", x, labels)
    if "test_data" not in variables or not variables["test_data"].size:
        return training, None
    test = _matrix(path, variables, "test_data")
    if test.shape[1] != x.shape[1]:
        raise QuodError(f"{path}: test_data has {test.shape[1]} columns, but training_data has {x.shape[1]}")
    return training, _rows(f"{path.name} (test_data)", test, np.full(len(test), np.nan))


def _matrix(path: Path, variables: dict[str, Any], name: str) -> Array:
    if name not in variables:
        held = ", ".join(other for other in variables if not other.startswith("__")) or "nothing"
        raise QuodError(f"{path}: there is no variable {name}; the file holds {held}")
    value = variables[name].toarray() if issparse(variables[name]) else variables[name]
    if value.dtype.kind not in "biuf" or value.ndim != 2 or not value.size:
        raise QuodError(f"{path}: {name} is not a matrix of real numbers")
    matrix = np.asarray(value, dtype=float)
    for row, column in np.argwhere(np.abs(matrix) > LARGEST):
        raise QuodError(
            f"{path}: row {row + 1}, column {column + 1} of {name} is beyond the limit of {LARGEST:g}"
        )
    return matrix


def _rows(source: str, x: Array, labels: Array) -> Rows:
    words = WORDS.split()
    names = words if x.shape[1] == len(words) else [f"feature {i + 1}" for i in range(x.shape[1])]
    return Rows(source, dict(zip(names, x.T, strict=True)), labels, np.arange(len(x)) + 1, unit="row")
