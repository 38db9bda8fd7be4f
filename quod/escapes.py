"""TeX commands that a string's escapes have swallowed."""

import re

from quod.errors import Span

NEEDS_RAW_STRING = 'a TeX command became a control character; write a raw string, as in r"\\frac"'
# JSON and Python read the `\f` of `\frac`, or the `\t` of `\top`, as a control character.
_SWALLOWED_COMMAND = re.compile(
    r"[\a\b\f\v]|\t(?:op|imes|ext|heta|ilde|au|an|frac|o\b)|\r(?:ight|ho|angle|[Vv]ert|ceil|floor)"
    r"|\n(?:abla|eq?\b(?!\s*[\^_])|u\b|ot)"
)


def swallowed_command(text: str) -> Span | None:
    """Where a TeX command has lost its backslash to a string's escapes."""
    match = _SWALLOWED_COMMAND.search(text)
    return match.span() if match else None
