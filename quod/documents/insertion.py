"""Insert lines into a file, keeping every other byte."""

import difflib
import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from quod.errors import QuodError

# For each cell (None outside a notebook) and line, the lines to put before it.
Lines = Mapping[tuple[int | None, int], list[str]]
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_JSON = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}:]')
_CHARACTER = re.compile(r"\\u....|\\.|.")


@dataclass(frozen=True)
class Annotation:
    path: Path
    before: str
    after: str
    count: int

    @property
    def diff(self) -> str:
        old, new = (
            [line.rstrip("\r\n") for line in _LINE.findall(text)] for text in (self.before, self.after)
        )
        lines = difflib.unified_diff(old, new, str(self.path), str(self.path), lineterm="")
        return "".join(line + "\n" for line in lines)

    def write(self) -> None:
        target = self.path.resolve()
        try:
            if target.read_bytes() != self.before.encode():
                raise QuodError(f"{self.path}: the file changed while quod read it, so nothing was written")
            with tempfile.TemporaryDirectory(prefix=".quod-", dir=target.parent) as folder:
                draft = Path(folder, target.name)
                draft.write_bytes(self.after.encode())
                shutil.copymode(target, draft)
                draft.replace(target)
        except OSError as error:
            raise QuodError(f"{self.path}: {error.strerror}") from error


def with_lines(path: Path, lines: Lines) -> Annotation:
    before = path.read_bytes().decode()
    insertions = _in_notebook(before, lines) if path.suffix.lower() == ".ipynb" else _in_text(before, lines)
    pieces, start = [], 0
    for offset, text in insertions:
        pieces += [before[start:offset], text]
        start = offset
    return Annotation(path, before, "".join(pieces) + before[start:], sum(map(len, lines.values())))


def _in_text(text: str, lines: Lines) -> Iterator[tuple[int, str]]:
    ending = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\n"
    for number, line in enumerate(_LINE.finditer(text, text.startswith("\ufeff")), 1):
        yield line.start(), "".join(new + ending for new in lines.get((None, number), ()))


def _in_notebook(text: str, lines: Lines) -> Iterator[tuple[int, str]]:
    pending, number, last_cell = dict(lines), 1, 0
    for cell, string, is_listed in _source_strings(text):
        number, last_cell = number if cell == last_cell else 1, cell
        for character in _CHARACTER.finditer(text, string.start() + 1, string.end() - 1):
            new = [json.dumps(line + "\n") for line in pending.pop((cell, number), ())]
            if is_listed and character.start() == string.start() + 1:
                head = text[max(0, string.start() - 80) : string.start()]
                space = head[len(head.rstrip()) :]
                yield string.start(), "".join(f"{line},{space}" for line in new)
            else:
                yield character.start(), "".join(line[1:-1] for line in new)
            number += character[0] == r"\n"


def _source_strings(text: str) -> Iterator[tuple[int, re.Match[str], bool]]:
    """Each string of a cell's source as it is written, with the cell's number and whether it is in a list."""
    keys: list[str] = []  # of each open bracket, the key last read in it
    cell = 0
    for token, following in pairwise(_JSON.finditer(text)):
        if token[0] in "[{":
            cell += keys == ['"cells"', ""]
            keys.append("")
        elif token[0] in "]}":
            keys.pop()
        elif following[0] == ":":
            keys[-1] = token[0]
        elif token[0] != ":" and keys[:3] == ['"cells"', "", '"source"']:
            yield cell, token, len(keys) > 3
