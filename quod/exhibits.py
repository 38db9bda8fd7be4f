"""What a simulation or an experiment has to show: tables, figures and trees, as plain data.

The report decides how they look. Every string is plain Unicode text, never markup, since some
come from users' files. Arrays are accepted and stored as tuples, so unpickling needs no NumPy.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, Protocol

Numbers = Collection[float]
Grid = Collection[Any]  # rows of numbers
Cell = str | int | float | None


class Estimate(Protocol):
    """A measured number, with its interval."""

    @property
    def estimate(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


def _store(exhibit: object, **fields: object) -> None:
    for name, value in fields.items():
        object.__setattr__(exhibit, name, value)


def _floats(numbers: Numbers) -> tuple[float, ...]:
    return tuple(map(float, numbers))


def plain_data(value: Any) -> Any:
    """The same value with NumPy's arrays and scalars turned into lists and Python numbers."""
    if isinstance(value, dict):
        return {str(key): plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_data(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


@dataclass(frozen=True)
class Table:
    title: str
    columns: Collection[str]
    rows: Collection[Collection[Cell]]
    caption: str = ""
    number_format: str = ".4g"

    def __post_init__(self) -> None:
        rows = tuple(tuple(map(plain_data, row)) for row in self.rows)
        if any(len(row) != len(self.columns) for row in rows):
            raise ValueError(f"every row of {self.title!r} needs {len(self.columns)} cells")
        _store(self, columns=tuple(self.columns), rows=rows)

    def formatted_rows(self) -> list[list[str]]:
        return [[self._format(cell) for cell in row] for row in self.rows]

    def as_text(self) -> str:
        rows = [list(self.columns), *self.formatted_rows()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def _format(self, cell: Cell) -> str:
        if cell is None:
            return ""
        return format(cell, self.number_format) if isinstance(cell, float) else str(cell)


@dataclass(frozen=True)
class Series:
    """A curve or a set of points. Series with the same `colour` index share a colour."""

    x: Numbers
    y: Numbers
    label: str = ""
    style: Literal["line", "dashed", "points", "marked", "bars"] = "line"  # marked: line and points
    low: Numbers = ()  # with `high`, an error bar at each point
    high: Numbers = ()
    colour: int | None = None
    tags: Collection[str] = ()  # a short text beside each point

    def __post_init__(self) -> None:
        _store(self, x=_floats(self.x), y=_floats(self.y), tags=tuple(self.tags))
        _store(self, low=_floats(self.low), high=_floats(self.high))

    @classmethod
    def measured(
        cls, x: Numbers, rows: Collection[Estimate], label: str = "simulated", colour: int | None = None
    ) -> "Series":
        """The estimates as points, with their intervals as error bars."""
        estimates, low, high = zip(*((row.estimate, row.low, row.high) for row in rows), strict=True)
        return cls(x, estimates, label, "points", low, high, colour)


@dataclass(frozen=True)
class Band:
    """The shaded region between two curves."""

    x: Numbers
    low: Numbers
    high: Numbers
    label: str = ""

    def __post_init__(self) -> None:
        _store(self, x=_floats(self.x), low=_floats(self.low), high=_floats(self.high))


@dataclass(frozen=True)
class Level:
    """A reference line across the panel, where `axis` equals `value`."""

    value: float
    label: str = ""
    axis: Literal["x", "y"] = "y"

    def __post_init__(self) -> None:
        _store(self, value=float(self.value))


@dataclass(frozen=True)
class Cloud:
    """Points coloured by a value: by class if `classes` names the values 0, 1, ..., else on a colour bar."""

    x: Numbers
    y: Numbers
    values: Numbers
    label: str = ""  # of the colour bar
    classes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _store(self, x=_floats(self.x), y=_floats(self.y), values=_floats(self.values))


@dataclass(frozen=True)
class Surface:
    """A decision surface: the class 0, 1, ... of each cell, in pale versions of a Cloud's class colours."""

    classes: Grid  # the first row is the lowest
    extent: tuple[float, float, float, float]  # left, right, bottom, top

    def __post_init__(self) -> None:
        _store(self, classes=tuple(tuple(map(int, row)) for row in self.classes))


@dataclass(frozen=True)
class Image:
    """A grey picture, scaled from its darkest pixel to its lightest and drawn without axes."""

    pixels: Grid  # the first row is the highest

    def __post_init__(self) -> None:
        _store(self, pixels=tuple(map(_floats, self.pixels)))


Layer = Series | Band | Level | Cloud | Surface | Image


@dataclass(frozen=True)
class Panel:
    """One pair of axes. Layers are drawn in order; a panel with a Surface or an Image has equal scales."""

    layers: Collection[Layer]
    x_label: str = ""
    y_label: str = ""
    title: str = ""
    x_log: bool = False
    y_log: bool = False

    def __post_init__(self) -> None:
        _store(self, layers=tuple(self.layers))


@dataclass(frozen=True)
class Figure:
    title: str
    panels: Collection[Panel]
    caption: str = ""
    columns: int = 2  # panels in a row, at most

    def __post_init__(self) -> None:
        _store(self, panels=tuple(self.panels))


@dataclass(frozen=True)
class TreeNode:
    lines: tuple[str, ...]  # the question or the prediction first, then details
    children: tuple[tuple[str, "TreeNode"], ...] = ()  # each with the answer that leads to it
    colour: int | None = None  # a leaf's class, coloured as in a Cloud

    def outline(self, indent: str = "") -> str:
        """The subtree as indented text."""
        text = ", ".join(self.lines)
        for answer, child in self.children:
            text += f"\n{indent}  {answer}: {child.outline(indent + '  ')}"
        return text


@dataclass(frozen=True)
class TreeDrawing:
    title: str
    root: TreeNode
    caption: str = ""


Exhibit = Table | Figure | TreeDrawing
