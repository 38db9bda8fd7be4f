"""Changes to the text of a claim whose shapes do not fit, and which therefore has no tree."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

_TRANSPOSE = r"\^\s*(?:T|\\top|\\intercal|\{\s*(?:T|\\top|\\intercal|\\math[a-z]+\s*\{T\})\s*\})(?![a-z])"
_STYLED = r"\\(?:math[a-z]+|boldsymbol|bm|hat|bar|tilde)\s*\{\\?[A-Za-z]+\}"
_NAME = rf"(?:{_STYLED}|\\[A-Za-z]+|[A-Za-z])" + r"(?:_(?:\{[^{}]*\}|\w))?"
_FACTOR = re.compile(rf"({_NAME}|\))(\s*{_TRANSPOSE})?")
_MOST = 150


def _rewordings(text: str) -> Iterator[tuple[str, str]]:
    factors = list(_FACTOR.finditer(text))[::-1]
    toggled = [(factor, factor[1] if factor[2] else factor[1] + r"^\top ") for factor in factors]
    for factor, other in toggled:
        yield (
            text[: factor.start()] + other + text[factor.end() :],
            "drop a transpose" if factor[2] else "add a transpose",
        )
    for (second, second_toggled), (first, first_toggled) in pairwise(toggled):
        if not text[first.end() : second.start()].strip():
            before, after = text[: first.start()], text[second.end() :]
            yield f"{before}{second[0]} {first[0]} {after}", "change the order of two factors"
            yield f"{before}{first_toggled} {second_toggled} {after}", "move a transpose"


def rewordings(text: str) -> Iterator[tuple[str, str]]:
    """Each with what was done. Most cannot be read, and the reader sifts those out."""
    return islice(_rewordings(text), _MOST)
