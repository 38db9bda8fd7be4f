"""A stream of tokens with definitions taken out and macros expanded."""

from collections.abc import Iterable, Iterator

from quod.documents.scan.macros import Macros
from quod.documents.scan.packages import expand_derivative
from quod.documents.scan.tokens import Stream, Token, spell

_CONDITIONAL = r"\if"


def expanded(stream: Stream, macros: Macros) -> Iterator[Token]:
    r"""`\begin{name}` and `\end{name}` each come as one token."""
    while True:
        if not stream.has_pushed:
            macros.rest()
        token = next(stream, None)
        if token is None:
            return
        if token.text[0] != "\\":
            yield token
            continue
        if token.text in (r"\begin", r"\end"):
            token = token.spelled(f"{token.text}{{{spell(stream.argument())}}}")
        if token.text == r"\iffalse":
            _skip_branch(stream)
        elif token.text in macros.aliases:
            yield token.spelled(macros.aliases[token.text])
        elif not (
            macros.define(token, stream) or macros.expand(token, stream) or expand_derivative(token, stream)
        ):
            yield token


def expand_all(tokens: Iterable[Token], macros: Macros) -> list[Token]:
    return list(expanded(Stream(tokens), macros))


def _skip_branch(stream: Stream) -> None:
    depth = 1
    for token in stream:
        opens = token.text.startswith(_CONDITIONAL) and token.text not in (r"\iff", r"\ifthenelse")
        depth += opens - (token.text == r"\fi")
        if depth == 0 or (depth == 1 and token.text == r"\else"):
            return
