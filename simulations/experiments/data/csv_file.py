"""Reads a CSV file of a known layout. Whatever is not read is either refused or noted."""

import csv
import io
import re
from pathlib import Path

import numpy as np

from quod.errors import QuodError
from quod.simulations.experiments.data.columns import LARGEST, Column, Layout, Rows, listed
from quod.simulations.experiments.data.files import read_bytes
from quod.simulations.learners.arrays import Array

DELIMITERS = ",;\t|"
HEADER_WITHIN = 20  # lines
BLANKS = {"", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]+)?")
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")

Record = tuple[int, list[str]]  # a line number and its cells


def read_csv(path: Path, layout: Layout) -> Rows:
    try:
        text = read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise QuodError(f"{path}:{line}: this is not UTF-8 text; save the file as CSV in UTF-8") from None
    lines = list(io.StringIO(text, newline=None))
    start, delimiter = _find_header(path, lines, layout)
    (_, header), *records = _records(path, lines, start, delimiter)
    columns = (layout.target, *layout.features)
    positions = _positions(f"{path}:{start + 1}", header, columns)

    empty = [line for line, cells in records if not any(cells)]
    records = [(line, cells) for line, cells in records if any(cells)]
    if not records:
        raise QuodError(f"{path}: there are no rows below the header")
    width = max(position for position, name in enumerate(header) if name) + 1
    for line, cells in records:
        if len(cells) < width or any(cells[width:]):
            raise QuodError(f"{path}:{line}: the header has {width} cells, but this row has {len(cells)}")

    present = [column for column in columns if column.name in positions]
    _check_decimal_marks(path, records, {c.name: positions[c.name] for c in present if not c.categorical})
    values = {column.name: _column(path, records, positions[column.name], column) for column in present}
    ignored = [name or "(unnamed)" for at, name in enumerate(header[:width]) if at not in positions.values()]
    absent = [column.name for column in layout.features if column not in present]
    remarks = {
        f"skipped {listed(range(1, start + 1))}, above the header": start,
        f"skipped {listed(empty)}, with nothing in any cell": empty,
        f"ignored the columns {', '.join(ignored)}": ignored,
        f"has no column for {', '.join(absent)}": absent,
    }
    targets = values.pop(layout.target.name, np.full(len(records), np.nan))
    notes = tuple(f"{path.name}: {remark}." for remark, applies in remarks.items() if applies)
    return Rows(path.name, values, targets, np.array([line for line, _ in records]), notes)


def _bare(name: str) -> str:
    """So that `Comp Price` and `comp_price` both name CompPrice."""
    return re.sub(r"[\W_]", "", name).casefold()


def _find_header(path: Path, lines: list[str], layout: Layout) -> tuple[int, str]:
    """The line, and the delimiter, that give the most of the layout's column names."""
    names = [column.name for column in layout.features]
    wanted = set(map(_bare, names))
    matches = {
        (start, delimiter): len(wanted.intersection(map(_bare, line.split(delimiter))))
        for start, line in enumerate(lines[:HEADER_WITHIN])
        for delimiter in DELIMITERS
    }
    if max(matches.values(), default=0) < 2:
        raise QuodError(
            f"{path}: found no {layout.name} header; expected a line that names the columns "
            f"{layout.target.name}, {', '.join(names)}"
        )
    return max(matches, key=matches.__getitem__)


def _records(path: Path, lines: list[str], start: int, delimiter: str) -> list[Record]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    records, line = [], start + 1
    try:
        for cells in reader:
            records.append((line, [" ".join(cell.split()) for cell in cells]))
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise QuodError(
            f"{path}:{line}: cannot split this row into cells; check its quotes ({error})"
        ) from None
    return records


def _positions(place: str, header: list[str], columns: tuple[Column, ...]) -> dict[str, int]:
    names, positions = list(map(_bare, header)), {}
    for column in columns:
        count = names.count(_bare(column.name))
        if count == 1:
            positions[column.name] = names.index(_bare(column.name))
        elif count or not column.optional:
            problem = "more than one column" if count else "no column"
            raise QuodError(f"{place}: the header has {problem} named {column.name}")
    return positions


def _check_decimal_marks(path: Path, records: list[Record], positions: dict[str, int]) -> None:
    """A comma is a decimal mark only if no number has a point, and some comma cannot mark thousands."""
    numbers = [
        (line, name, cells[at])
        for line, cells in records
        for name, at in positions.items()
        if not cells[at].isdigit() and NUMBER.fullmatch(cells[at].lower())
    ]
    commas, points = ([number for number in numbers if mark in number[2]] for mark in ",.")
    if commas and (points or all(MAYBE_THOUSANDS.fullmatch(cell) for _, _, cell in commas)):
        line, name, cell = commas[0]
        clash = f", as line {points[0][0]} has {points[0][2]!r}" if points else ""
        raise QuodError(
            f"{path}:{line}: {name} is {cell!r}, where the comma could mark decimals or thousands{clash}; "
            "use one decimal mark throughout, and no thousands marks"
        )


def _column(path: Path, records: list[Record], position: int, column: Column) -> Array:
    values: dict[str, float | str] = {}
    for line, cells in records:
        if (cell := cells[position]) not in values:
            values[cell] = _value(f"{path}:{line}", cell, column)
    return np.array(
        [values[cells[position]] for _, cells in records], object if column.categorical else float
    )


def _value(place: str, cell: str, column: Column) -> float | str:
    text = cell.casefold().replace("−", "-")
    if text in BLANKS:
        if not column.gaps:
            raise QuodError(f"{place}: {column.name} is missing; fill it in or delete the row")
        return "" if column.categorical else np.nan
    number = float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None
    if column.spellings:
        spelling = text if number is None else f"{number:.15g}"
        if spelling not in column.spellings:
            raise QuodError(
                f"{place}: {column.name} is {cell!r}; expected one of {', '.join(column.spellings)}"
            )
        return column.spellings[spelling]
    if column.categorical:
        return text
    if number is None or abs(number) > LARGEST:
        problem = "not a plain number" if number is None else f"beyond the limit of {LARGEST:g}"
        raise QuodError(f"{place}: {column.name} is {cell!r}, which is {problem}")
    return number
