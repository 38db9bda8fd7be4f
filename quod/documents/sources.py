"""The text of a document, and places in it."""

import json
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from quod.errors import LimitError, QuodError

SUFFIXES = (".tex", ".md", ".ipynb")
MAX_CHARACTERS = 5_000_000
# A notebook also stores its outputs, which are never read.
MAX_NOTEBOOK_BYTES = 200_000_000


@dataclass(frozen=True)
class Place:
    """Lines, columns and cells count from 1. In a notebook, the line is within its cell."""

    file: str
    line: int
    column: int
    cell: int | None = None

    def __str__(self) -> str:
        cell = "" if self.cell is None else f"cell {self.cell}:"
        return f"{self.file}:{cell}{self.line}:{self.column}"


@dataclass(frozen=True, eq=False)
class Source:
    """A file, or one Markdown cell of a notebook. Every line ends in a plain newline."""

    path: Path
    text: str
    cell: int | None = None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(str(self.path), line, offset - self._line_starts[line - 1] + 1, self.cell)

    def line(self, number: int) -> str:
        return self.text[self._line_starts[number - 1] : self._line_starts[number] - 1]


def read_source(path: Path, limit: int = MAX_CHARACTERS) -> Source:
    try:
        if path.stat().st_size > limit:
            raise LimitError(f"{path}: the file is larger than the limit of {limit // 10**6} MB")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise QuodError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise QuodError(f"{path}:{line}: the file's encoding is not UTF-8; save it as UTF-8") from error
    if "\0" in text:
        raise QuodError(f"{path}: the file is binary, or its encoding is not UTF-8; save it as UTF-8")
    return Source(path, text)


def markdown_cells(path: Path) -> list[Source]:
    try:
        cells = json.loads(read_source(path, MAX_NOTEBOOK_BYTES).text)["cells"]
        texts = {
            number: "".join(cell["source"]).replace("\r\n", "\n")
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "markdown"
        }
    except json.JSONDecodeError as error:
        raise QuodError(f"{path}:{error.lineno}:{error.colno}: not a notebook: {error.msg}") from error
    except (KeyError, TypeError, RecursionError) as error:
        raise QuodError(f"{path}: not a notebook: it has no list of cells with types and sources") from error
    if sum(map(len, texts.values())) > MAX_CHARACTERS:
        raise LimitError(f"{path}: the text is larger than the limit of {MAX_CHARACTERS // 10**6} MB")
    return [Source(path, text, number) for number, text in texts.items()]
