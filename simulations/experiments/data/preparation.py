"""Turns columns into a matrix of numbers, with everything learnt from the training rows alone."""

from collections.abc import Collection

import numpy as np

from quod.simulations.experiments.data.columns import Rows, missing
from quod.simulations.learners.arrays import Array


class Preparation:
    """Fills gaps with the mode, gives common categories indicators, and standardises chosen columns."""

    def __init__(self, training: Rows, seen_more_than: int = 0, standardise: Collection[str] = ()) -> None:
        self.modes: dict[str, float | str] = {}
        self.categories: dict[str, list[str]] = {}
        self.scales: dict[str, tuple[float, float]] = {}
        self.names: list[str] = []  # of the matrix's columns
        for name, column in training.features.items():
            known = column[~missing(column)]
            if not len(known):
                continue
            values, counts = np.unique(known, return_counts=True)
            self.modes[name] = values[counts.argmax()]
            if column.dtype.kind == "f":
                self.names.append(name)
                self.scales[name] = (known.mean(), known.std() or 1.0) if name in standardise else (0.0, 1.0)
            else:
                self.categories[name] = list(values[counts > seen_more_than])
                self.names += [f"{name} = {category}" for category in self.categories[name]]

    def matrix(self, rows: Rows) -> Array:
        columns = []
        for name, mode in self.modes.items():
            filled = np.where(missing(rows.features[name]), mode, rows.features[name])
            if name in self.categories:
                columns += [filled == category for category in self.categories[name]]
            else:
                centre, spread = self.scales[name]
                columns.append((filled - centre) / spread)
        return np.array(columns, dtype=float).T.copy()
