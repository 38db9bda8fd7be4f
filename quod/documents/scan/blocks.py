"""What a scanner finds in a document, in reading order."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from quod.documents.scan.tokens import Token, spell, tokenize

DISPLAYS = re.compile(
    r"(equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray"
    r"|aligned|split|gathered)\*?"
)
BULLET = "• "
_COMMENT = re.compile(r"(?:%+|<!--+)\s*(given|quod)\s*:\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Heading:
    level: int
    title: str


@dataclass(frozen=True)
class Begin:
    name: str


@dataclass(frozen=True)
class End:
    name: str


@dataclass(frozen=True)
class Prose:
    text: str


@dataclass(frozen=True)
class Math:
    """`opening` is the delimiter that starts the formula."""

    opening: Token
    tokens: list[Token]
    display: bool


@dataclass(frozen=True)
class Given:
    comment: Token
    text: str


@dataclass(frozen=True)
class Directive:
    word: str


@dataclass(frozen=True)
class Problem:
    """Something that could not be scanned, and so was not checked."""

    token: Token
    message: str


Block = Heading | Begin | End | Prose | Math | Given | Directive | Problem


def read_comment(comment: Token, end: int, expand: Callable[[Iterable[Token]], list[Token]]) -> list[Block]:
    """The given or directive in a comment whose words stop at offset `end`, if it holds one."""
    source = comment.source
    match = _COMMENT.match(source.text, comment.start, end)
    if match is None:
        return []
    words = tokenize(source, match.end(), end)
    if match[1].lower() == "given":
        return [Given(comment, spell(expand(words)).strip("$ "))]
    word = spell(words).lower()
    if word in ("assume", "skip"):
        return [Directive(word)]
    return [Problem(comment, f"'quod: {word}' is not a directive; there are 'quod: assume' and 'quod: skip'")]
