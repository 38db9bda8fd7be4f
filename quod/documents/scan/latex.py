"""Scan a LaTeX file, with the files that it inputs."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from quod.documents.project import Project
from quod.documents.scan.blocks import (
    BULLET,
    DISPLAYS,
    Begin,
    Block,
    End,
    Heading,
    Math,
    Problem,
    Prose,
    read_comment,
)
from quod.documents.scan.expansion import expand_all, expanded
from quod.documents.scan.macros import Macros
from quod.documents.scan.tokens import PARAGRAPH, Stream, Token, spell, tokenize
from quod.documents.sources import read_source
from quod.errors import LimitError, QuodError

MAX_INPUTS = 1000
MAX_INPUT_DEPTH = 30

_HEADINGS = {r"\part": 0, r"\chapter": 1, r"\section": 2, r"\subsection": 3, r"\subsubsection": 4}
# Classes for exercises, which are seldom at hand, head each with one of these.
_HEADINGS |= dict.fromkeys((r"\ex", r"\exercise", r"\Exercise", r"\problem", r"\Problem", r"\Question"), 3)
_INPUTS = {r"\input", r"\include", r"\subfile"}
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_CLOSING = {r"\[": r"\]", r"\(": r"\)", r"\begin{math}": r"\end{math}"}
_NOT_PROSE = {r"\label", r"\cite", r"\citep", r"\citet", r"\vspace", r"\hspace", r"\index", r"\color"}
_REFERENCES = {r"\ref", r"\eqref", r"\cref", r"\Cref", r"\autoref"}
_BREAKS = {r"\item", r"\question", r"\paragraph", r"\par"}


class LatexScanner:
    def __init__(self, project: Project, macros: Macros) -> None:
        self._project = project
        self._macros = macros
        self._open: list[Path] = []
        self._packages: set[Path] = set()
        self._inputs = 0

    def load_macros(self, path: Path, stop: Path | None = None) -> bool:
        """Read only the definitions of a file and its inputs. True if the file `stop` was reached."""
        if path.resolve() == stop:
            return True
        stream = Stream(tokenize(read_source(path)))
        self._open.append(path.resolve())
        reached = False
        for token in stream:
            if token.text in _INPUTS or token.text in _PACKAGES:
                files, _ = self._files(token, stream)
                if reached := any(self.load_macros(file, stop) for file in files):
                    break
            elif token.text[0] == "\\":
                self._macros.define(token, stream)
        self._open.pop()
        return reached

    def scan(self, path: Path) -> Iterator[Block]:
        stream = Stream(tokenize(read_source(path)))
        tokens = expanded(stream, self._macros)
        self._open.append(path.resolve())
        words: list[str] = []
        for token in tokens:
            if token.text == r"\end{document}":
                break
            found = self._blocks(token, stream, tokens) if token.text[0] in "\\$%" else None
            if found is None:
                words.append(_as_prose(token, stream))
            elif found:
                yield Prose("".join(words))
                words.clear()
                yield from found
        yield Prose("".join(words))
        self._open.pop()

    def _blocks(self, token: Token, stream: Stream, tokens: Iterator[Token]) -> list[Block] | None:
        """What the token opens, or None if it is prose."""
        text = token.text
        if token.is_comment:
            return self._comment(token)
        if text == "$":
            following = next(stream, None)
            display = following is not None and following.text == "$"
            stream.push([following] if following and not display else [])
            found = self._math(token, tokens, "$", display)
            if display and not isinstance(found[-1], Problem):
                stream.take("$")
            return found
        if text in _CLOSING:
            return self._math(token, tokens, _CLOSING[text], text == r"\[")
        if text.startswith(r"\begin{"):
            name = text[7:-1]
            if not DISPLAYS.fullmatch(name):
                return [] if name == "document" else [Begin(name)]
            if name.startswith(("alignat", "IEEE")):
                stream.argument()
            return self._math(token, tokens, rf"\end{{{name}}}", display=True)
        if text.startswith(r"\end{"):
            return [End(text[5:-1])]
        if text in _HEADINGS and stream.peek() in ("{", "*"):
            stream.take("*")
            stream.optional()
            title = "".join(part.text for part in stream.argument() if part.text[0] not in "\\{}$%")
            return [Heading(_HEADINGS[text], " ".join(title.split()))]
        if text in _INPUTS or text in _PACKAGES:
            return self._include(token, stream)
        return None

    def _comment(self, token: Token) -> list[Block]:
        return read_comment(token, token.end, partial(expand_all, macros=self._macros))

    def _math(self, opening: Token, tokens: Iterator[Token], closing: str, display: bool) -> list[Block]:
        comments: list[Block] = []
        body: list[Token] = []
        depth = 0
        for token in tokens:
            if token.text == closing and (depth <= 0 or closing != "$"):
                return [*comments, Math(opening, body, display)]
            if token.text == PARAGRAPH and not opening.text.startswith(r"\begin"):
                break
            depth += (token.text == "{") - (token.text == "}")
            if token.is_comment:
                comments += self._comment(token)
            else:
                body.append(token)
        return [*comments, Problem(opening, f"the formula opened by {opening.text} is never closed")]

    def _include(self, token: Token, stream: Stream) -> list[Block]:
        files, blocks = self._files(token, stream)
        for file in files:
            if token.text in _PACKAGES:
                self.load_macros(file)
            else:
                blocks += self.scan(file)
        return blocks

    def _files(self, token: Token, stream: Stream) -> tuple[list[Path], list[Block]]:
        """The project's files that an input or package command names, and why any was left out."""
        stream.optional()
        braced = stream.peek() == "{"
        name = spell(stream.argument() if braced else _bare_name(stream))
        package = token.text in _PACKAGES
        files: list[Path] = []
        problems: list[Block] = []
        for part in name.split(",") if package else [name]:
            try:
                file = self._project.find(part.strip(), _PACKAGES.get(token.text, ".tex"), token.source.path)
            except QuodError as error:
                problems.append(Problem(token, str(error)))
                continue
            if file is None:
                if braced and not package:
                    problems.append(
                        Problem(token, f"{name} is not a TeX file of the project, so it was not read")
                    )
            elif not package or file.resolve() not in self._packages:
                self._admit(file, token)
                self._packages.add(file.resolve())
                files.append(file)
        return files, problems

    def _admit(self, file: Path, token: Token) -> None:
        if file.resolve() in self._open:
            cycle = [*self._open[self._open.index(file.resolve()) :], file]
            names = " -> ".join(path.name for path in cycle)
            raise QuodError(f"{token.place}: the files input each other in a cycle: {names}")
        self._inputs += 1
        if self._inputs > MAX_INPUTS or len(self._open) > MAX_INPUT_DEPTH:
            raise LimitError(
                f"{token.place}: more than the limit of {MAX_INPUTS:,} inputs, {MAX_INPUT_DEPTH} deep"
            )


def _bare_name(stream: Stream) -> list[Token]:
    name = stream.argument()
    for token in stream:
        if token.is_blank or token.text[0] == "\\":
            stream.push([token])
            break
        name.append(token)
    return name


def _as_prose(token: Token, stream: Stream) -> str:
    text = token.text
    if text in _NOT_PROSE or text in _REFERENCES:
        stream.take("*")
        while stream.optional() is not None:
            pass
        stream.argument()
        return "" if text in _NOT_PROSE else "(ref)"
    if text in _BREAKS:
        return PARAGRAPH + BULLET * (text == r"\item")
    if text in (r"\\", r"\newline"):
        return "\n"
    if text[0] == "\\" or text == "~":
        return " "
    return "" if text in "{}" else text
