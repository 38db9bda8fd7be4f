"""The author's macros: reading their definitions and expanding them. Nothing is ever executed."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from quod.documents.scan.tokens import Stream, Token, spell, tokenize
from quod.documents.sources import Source
from quod.errors import LimitError

MAX_EXPANSION = 100_000
MAX_TOTAL_EXPANSION = 5_000_000

_COMMANDS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"}
_DEFS = {r"\def", r"\gdef", r"\edef", r"\xdef"}
_DOCUMENT_COMMANDS = {rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare")}
# Authors restyle these, but their meaning stays.
_STRUCTURAL = re.compile(
    r"\\(begin|end|item|input|include|label|tag|left|right|frac|sqrt|sum|prod|int|text|\[|\]|\(|\)|\\"
    r"|chapter|(sub)*section|paragraph|(eq)?ref|hat|bar|tilde|vec|bm|boldsymbol|math(bf|bb|cal|rm)|top|underbrace|nabla|partial)"
)
# A body that programs TeX cannot be followed by substitution.
_PROGRAM = re.compile(r"\\(if(?!f$).*|If.*|.*@.*|csname|expandafter|futurelet|loop)")


@dataclass(frozen=True)
class Macro:
    """`delimiters` has one entry per parameter: the token that ends it, or "" for a plain argument."""

    body: tuple[str, ...]
    delimiters: tuple[str, ...] = ()
    default: tuple[str, ...] | None = None
    opening: str = ""
    starred: bool = False


def _texts(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens if not token.is_comment)


def macro(body: str, parameters: int = 0) -> Macro:
    return Macro(_texts(list(tokenize(Source(Path(), body)))), ("",) * parameters)


@dataclass
class Macros:
    table: dict[str, Macro] = field(default_factory=dict)
    # What `\let` saved of a command that is not a macro: `\let\oldsum\sum`.
    aliases: dict[str, str] = field(default_factory=dict)
    _run: int = 0
    _total: int = 0
    _outermost: str = ""

    def define(self, token: Token, stream: Stream) -> bool:
        """Read the definition that `token` opens, if it opens one."""
        command = token.text
        if command in _COMMANDS:
            stream.take("*")
            name = spell(stream.argument())
            defined = self._with_parameters(stream)
            if command != r"\providecommand" or name not in self.table:
                self._store(name, defined)
        elif command in _DEFS:
            self._define_plain(stream)
        elif command in _DOCUMENT_COMMANDS:
            name, signature, body = spell(stream.argument()), spell(stream.argument()), stream.argument()
            if re.fullmatch(r"[m ]*", signature):
                self._store(name, Macro(_texts(body), ("",) * signature.count("m")))
        elif command == r"\DeclareMathOperator":
            stream.take("*")
            name = spell(stream.argument())
            words = re.sub(r"\\[a-zA-Z]+|\\.|[{}\s]", "", shown := spell(stream.argument()))
            plain = len(words) > 1 and words.isalpha()
            self._store(name, macro(rf"\operatorname{{{words}}}" if plain else shown))
        elif command == r"\DeclarePairedDelimiter":
            name, left, right = (spell(stream.argument()) for _ in range(3))
            self._store(name, Macro(macro(f"{left} #1 {right}").body, ("",), starred=True))
        elif command == r"\let":
            self._define_alias(stream)
        elif command in (r"\newenvironment", r"\renewenvironment"):
            stream.take("*")
            name, opening, closing = (
                spell(stream.argument()),
                self._with_parameters(stream),
                stream.argument(),
            )
            if re.search(r"\\\[|\$\$|\\begin\{(equation|align|eqnarray|gather)", "".join(opening.body)):
                self._store(rf"\begin{{{name}}}", opening)
                self._store(rf"\end{{{name}}}", Macro(_texts(closing)))
        else:
            return False
        return True

    def expand(self, token: Token, stream: Stream) -> bool:
        """Put the expansion of `token` back on the stream, if it is a macro."""
        found = self.table.get(token.text)
        if found is None:
            return False
        arguments = self._arguments(found, token, stream)
        expansion: list[Token] = []
        body = iter(found.body)
        for text in body:
            number = next(body, "#") if text == "#" else ""
            if number in arguments:
                expansion += arguments[number]
            else:
                expansion.append(token.spelled(text))
            if len(expansion) > MAX_EXPANSION:
                break
        self._charge(token, len(expansion) + 1)
        stream.push(expansion)
        return True

    def rest(self) -> None:
        """Note that every expansion so far has come to its end."""
        self._run = 0

    def _charge(self, token: Token, size: int) -> None:
        if not self._run:
            self._outermost = token.text
        self._run += size
        self._total += size
        if self._run > MAX_EXPANSION:
            raise LimitError(
                f"{token.place}: the macro {self._outermost} is recursive, "
                f"or expands past the limit of {MAX_EXPANSION:,} tokens"
            )
        if self._total > MAX_TOTAL_EXPANSION:
            raise LimitError(f"{token.place}: macros expand past the limit of {MAX_TOTAL_EXPANSION:,} tokens")

    @staticmethod
    def _arguments(found: Macro, token: Token, stream: Stream) -> dict[str, list[Token]]:
        if found.starred:
            stream.take("*")
            stream.optional()
        if found.opening:
            stream.take(found.opening)
        arguments: list[list[Token]] = []
        for delimiter in found.delimiters:
            if found.default is not None and not arguments:
                given = stream.optional()
                arguments.append([token.spelled(text) for text in found.default] if given is None else given)
            else:
                arguments.append(stream.until(delimiter) if delimiter else stream.argument())
        return {str(number): argument for number, argument in enumerate(arguments, 1)}

    @staticmethod
    def _with_parameters(stream: Stream) -> Macro:
        count = spell(stream.optional() or [])
        default = stream.optional()
        delimiters = ("",) * (int(count) if re.fullmatch("[0-9]", count) else 0)
        return Macro(_texts(stream.argument()), delimiters, None if default is None else _texts(default))

    def _define_plain(self, stream: Stream) -> None:
        name = spell(stream.argument())
        pattern = [text for text in _texts(stream.until("{")) if not text.isspace()]
        body = _texts(stream.until("}"))
        marks = [at for at, text in enumerate(pattern) if text == "#"]
        following = ["".join(pattern[at + 2 : at + 3]) for at in marks[:9]]
        delimiters = tuple("" if text == "#" else text for text in following)
        self._store(
            name, Macro(body, delimiters, opening=pattern[0] if pattern and pattern[0] != "#" else "")
        )

    def _define_alias(self, stream: Stream) -> None:
        name = spell(stream.argument())
        stream.take("=")
        target = spell(stream.argument())
        if target in self.table:
            self._store(name, self.table[target])
        elif not _STRUCTURAL.fullmatch(name):
            self.table.pop(name, None)
            if target and target != r"\relax":
                self.aliases[name] = target

    def _store(self, name: str, defined: Macro) -> None:
        followable = not any(_PROGRAM.fullmatch(text) for text in defined.body)
        if name.startswith("\\") and followable and not _STRUCTURAL.fullmatch(name):
            self.table[name] = defined
            self.aliases.pop(name, None)
