"""Reads `.jsonl` files: one `{"id", "given", "claim"}` object a line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quod.documents.sources import Place, read_source
from quod.errors import QuodError
from quod.escapes import swallowed_command
from quod.running.protocol import Failure

MAX_BYTES = 100_000_000
_ONE_DOCUMENT = re.compile(r"\s*(\[\s*\{|\{\s*\n)")
_DOUBLE_BACKSLASHES = r"in JSON a backslash is written twice, as in \\frac"


@dataclass(frozen=True)
class Claim:
    text: str
    given: tuple[str, ...] = ()
    id: Any = None
    place: Place | None = None


def read_claims(path: Path) -> Iterator[Claim | Failure]:
    """Each line's claim, or what is wrong with that line. A claim without an id takes its line number."""
    text = read_source(path, MAX_BYTES).text
    if _ONE_DOCUMENT.match(text):
        raise QuodError(f"{path}: write each claim as one JSON object on one line, with no array around them")
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            yield _claim(json.loads(line, parse_constant=str), Place(str(path), number, 1))
        except json.JSONDecodeError as error:
            yield Failure(str(path), f"{path}:{number}:{error.colno}: not JSON: {_cause(error)}")
        except RecursionError:
            yield Failure(str(path), f"{path}:{number}: the JSON is nested too deeply")
        except (QuodError, ValueError) as error:
            yield Failure(str(path), f"{path}:{number}: {error}")


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if "escape" in error.msg:
        return _DOUBLE_BACKSLASHES
    if rest.startswith("```"):
        return "remove the Markdown fence"
    if rest.startswith(("#", "//", "%")):
        return "it has no comments"
    if rest.startswith(("'", "“")):
        return 'its strings are in straight double quotes: "..."'
    if re.fullmatch(r",\s*([\]}].*)?", before[-1:] + rest if before.endswith(",") else rest):
        return "remove the trailing comma"
    return error.msg


def holds_claims(path: Path) -> bool:
    """Whether a `.jsonl` file found in a folder is meant for quod, and is not some other data."""
    with path.open("rb") as file:
        opening = file.read(100_000)
    return b'"claim"' in opening and b'"given"' in opening


def _claim(row: object, place: Place) -> Claim:
    if not isinstance(row, dict) or not isinstance(row.get("claim"), str):
        raise QuodError('expected an object such as {"id": "a", "given": ["x > 0"], "claim": "|x| = x"}')
    if "givens" in row and "given" not in row:
        raise QuodError('the key is "given", not "givens"')
    given = row.get("given") or []
    given = [given] if isinstance(given, str) else given
    if not isinstance(given, list) or not all(isinstance(text, str) for text in given):
        raise QuodError('"given" must be a list of strings')
    if any(swallowed_command(text) for text in (row["claim"], *given)):
        raise QuodError(f"a TeX command became a control character; {_DOUBLE_BACKSLASHES}")
    name = row.get("id")
    return Claim(row["claim"], tuple(given), str(place.line) if name is None else name, place)
