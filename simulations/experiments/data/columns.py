"""Tables of typed columns, and the layouts that say how cells are read into them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from quod.simulations.learners.arrays import Array

LARGEST = 1e30  # number in a file: scikit-learn's trees work in single precision
MOST_NAMED = 8  # lines named in a note
YES_OR_NO = {"1": 1.0, "yes": 1.0, "y": 1.0, "true": 1.0, "0": 0.0, "no": 0.0, "n": 0.0, "false": 0.0}


@dataclass(frozen=True)
class Column:
    name: str
    categorical: bool = False
    # If given, the only values allowed, by their lower-case spellings.
    spellings: Mapping[str, float | str] = field(default_factory=dict)
    optional: bool = False  # whether the file may lack the column
    gaps: bool = True  # whether a cell may be blank


@dataclass(frozen=True)
class Layout:
    name: str
    target: Column
    features: tuple[Column, ...]
    file_names: tuple[str, str]  # the usual ones, for training and for testing


@dataclass(frozen=True)
class Rows:
    """Examples by column. A missing number is NaN, and a missing category is the empty string."""

    source: str
    features: dict[str, Array]
    targets: Array
    lines: Array  # where each row stands in its source
    notes: tuple[str, ...] = ()  # whatever was skipped or ignored in reading
    unit: str = "line"  # what `lines` counts

    def __len__(self) -> int:
        return len(self.targets)

    @property
    def labelled(self) -> Array:
        return np.asarray(~np.isnan(self.targets))

    def where(self, mask: Array) -> str:
        return listed(self.lines[mask], self.unit)

    def take(self, rows: Array | slice) -> "Rows":
        features = {name: column[rows] for name, column in self.features.items()}
        return replace(self, features=features, targets=self.targets[rows], lines=self.lines[rows])


def missing(column: Array) -> Array:
    return np.asarray(np.isnan(column) if column.dtype.kind == "f" else column == "")


def listed(numbers: Collection[int], noun: str = "line") -> str:
    """Such as `line 4`, or `lines 4, 9 and 120 more`."""
    named = ", ".join(map(str, list(numbers)[:MOST_NAMED]))
    rest = f" and {len(numbers) - MOST_NAMED} more" if len(numbers) > MOST_NAMED else ""
    return f"{noun}{'s' * (len(numbers) > 1)} {named}{rest}"
