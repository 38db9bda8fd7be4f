"""A formula typed into a Python or JSON string, whose escapes have eaten its backslashes."""

import re

from quod.errors import ReadError
from quod.read.spellings import COMMANDS

_ESCAPES = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))
# A tab that indents, and a line that opens with one or two letters, are meant.
_EATEN = re.compile(r"(?:[\a\x08\f\v\r]|(?<![\n\t])\t|\n(?=[a-z]{3}))[a-zA-Z]+")


def refuse_eaten_backslash(text: str) -> None:
    for match in _EATEN.finditer(text):
        command = "\\" + _ESCAPES[match[0][0]] + match[0][1:]
        if command in COMMANDS:
            advice = 'write a raw string, r"...", or double each backslash'
            raise ReadError(f"`{command}` has lost its backslash to an escape: {advice}", match.span())
