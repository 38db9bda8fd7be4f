"""TeX's tokens, each remembering where the author wrote it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from quod.documents.sources import Place, Source

_VERBATIM = r"verbatim\*?|Verbatim|lstlisting|minted|comment|alltt|tikzpicture|filecontents\*?|pycode"
_TOKEN = re.compile(
    rf"""(?P<code>\\begin\{{(?P<name>{_VERBATIM})\}}(?s:.*?)(?:\\end\{{(?P=name)\}}|\Z)
        | \\(?:verb\*?|lstinline)(?P<mark>[^a-zA-Z\s{{\[])[^\n]{{0,500}}?(?P=mark)
        | \\(?:url|href|lstinline)\{{[^}}\n]{{0,500}}\}})
    | \\[a-zA-Z@]+ | \\. | %[^\n]* | (?P<space>\s+) | .""",
    re.VERBOSE | re.DOTALL,
)
PARAGRAPH = "\n\n"


class Token(NamedTuple):
    """A command, a character, a comment or a space. One made by a macro stands at the macro's name."""

    text: str
    source: Source
    start: int
    end: int

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    @property
    def is_comment(self) -> bool:
        return self.text[0] == "%"

    @property
    def is_blank(self) -> bool:
        return self.text.isspace() or self.is_comment

    def spelled(self, text: str) -> "Token":
        return Token(text, self.source, self.start, self.end)


def tokenize(source: Source, start: int = 0, end: int | None = None) -> Iterator[Token]:
    for match in _TOKEN.finditer(source.text, start, len(source.text) if end is None else end):
        text = match[0]
        if match["space"]:
            text = PARAGRAPH if text.count("\n") > 1 else " "
        elif match["code"]:
            text = " "
        yield Token(text, source, *match.span())


def spell(tokens: Iterable[Token]) -> str:
    """The tokens as one line of TeX, without comments."""
    pieces = [" "]
    for token in tokens:
        text = " " if token.is_blank else token.text
        if text[0].isalpha() and pieces[-1][0] == "\\" and pieces[-1][-1].isalpha():
            pieces.append(" ")
        if text != " " or pieces[-1] != " ":
            pieces.append(text)
    return "".join(pieces).strip()


class Stream:
    """Tokens read one at a time, with TeX's ways of taking arguments."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._rest = iter(tokens)
        self._pushed: list[Token] = []

    def __iter__(self) -> "Stream":
        return self

    def __next__(self) -> Token:
        return self._pushed.pop() if self._pushed else next(self._rest)

    @property
    def has_pushed(self) -> bool:
        return bool(self._pushed)

    def push(self, tokens: list[Token]) -> None:
        self._pushed.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token that is not a space, or "" at the end."""
        passed = []
        for token in self:
            passed.append(token)
            if token.text != " ":
                break
        self.push(passed)
        return passed[-1].text.strip(" ") if passed else ""

    def take(self, text: str) -> bool:
        if self.peek() != text:
            return False
        while next(self).text != text:
            pass
        return True

    def until(self, closing: str) -> list[Token]:
        """Everything before the next `closing` outside braces, which is consumed."""
        taken, depth = [], 0
        for token in self:
            if depth <= 0 and token.text == closing:
                break
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        return taken

    def argument(self) -> list[Token]:
        for token in self:
            if not token.is_blank:
                return self.until("}") if token.text == "{" else [token]
        return []

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.take("[") else None
