"""Scan Markdown: a file, or a cell of a notebook."""

import re
from collections.abc import Iterator
from functools import partial

from quod.documents.scan.blocks import BULLET, DISPLAYS, Block, Heading, Math, Problem, Prose, read_comment
from quod.documents.scan.expansion import expand_all
from quod.documents.scan.macros import Macros
from quod.documents.scan.tokens import Token, tokenize
from quod.documents.sources import Source

_MARK = re.compile(
    rf"""(?P<front>\A---\n(?s:.{{0,20000}}?)\n---$)
    | ^[ \t>]*(?P<fence>```+|~~~+)(?P<info>[^`\n]*)$
    | ^[ ]{{0,3}}(?P<hashes>\#{{1,6}})[ \t]+(?P<title>.*)$
    | ^(?P<underlined>\w.*)\n(?P<rule>===+|---+)[ \t]*$
    | (?P<comment><!--) | <(?P<element>pre|code|script|style)\b
    | (?P<code>`+)
    | (?P<definition>\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b.*)
    | (?P<opening>\$\$|\$`?|\\\\?[\[(]|\\begin\{{(?P<environment>{DISPLAYS.pattern})\}})
    | \\[$`]""",
    re.VERBOSE | re.MULTILINE,
)
_INLINE_END = re.compile(r"(?:[^$\\\n]|\\.|\n(?![ \t]*\n)){1,3000}?\$(?!\d)", re.DOTALL)
_PROSE_FENCES = re.compile(
    r"\{(admonition|note|tip|hint|important|warning|margin|sidebar|dropdown|toggle|prf:\w+|exercise|solution)\}"
)
_MARKUP = re.compile(r"\]\([^()\s]*\)|</?\w[^<>\n]*>|\\(?:eq)?ref\{[^{}]*\}|[*_\[\]]")
_BULLET = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]", re.MULTILINE)
_QUOTE = re.compile(r"[ \t]*(?:>[ \t]*)+")


class MarkdownScanner:
    def __init__(self, source: Source, macros: Macros) -> None:
        self._source = source
        self._text = source.text
        self._expand = partial(expand_all, macros=macros)
        self._absent: set[str] = set()
        # The closing fences of notes, which hold prose and not code.
        self._note_ends: set[int] = set()
        # Some sites write all mathematics between double dollars, in running text too.
        self._doubles_only = not re.search(r"(?<![$\\])\$(?!\$)", source.text)

    def scan(self) -> Iterator[Block]:
        at = 0
        while mark := _MARK.search(self._text, at):
            yield _prose(self._text[at : mark.start()])
            blocks, at = self._read(mark)
            yield from blocks
        yield _prose(self._text[at:] + "\n")

    def _read(self, mark: re.Match[str]) -> tuple[list[Block], int]:
        """What starts at the mark, and where it ends."""
        after = mark.end()
        if mark["fence"]:
            return self._fenced(mark)
        if mark["hashes"]:
            return [Heading(len(mark["hashes"]), mark["title"].strip("# "))], after
        if mark["underlined"] and "$" not in mark["underlined"]:
            return [Heading(1 if mark["rule"][0] == "=" else 2, mark["underlined"])], after
        if mark["underlined"]:
            return [Prose(mark[0][0])], mark.start() + 1
        if mark["comment"]:
            end = self._find("-->", after)
            if end < 0:
                return [], after
            return read_comment(self._token(mark.start(), end + 3), end, self._expand), end + 3
        if mark["element"]:
            return [], max(after, self._find(f"</{mark['element']}>", after))
        if mark["code"]:
            end = self._text.find(mark["code"], after, after + 500)
            closed = end >= 0 and "\n\n" not in self._text[after:end]
            return [], end + len(mark["code"]) if closed else after
        if mark["definition"]:
            self._expand(tokenize(self._source, mark.start(), after))
        return self._delimited(mark) if mark["opening"] else ([], after)

    def _fenced(self, mark: re.Match[str]) -> tuple[list[Block], int]:
        if mark.end() in self._note_ends:
            return [Prose("\n\n")], mark.end()
        info = mark["info"].strip()
        closing = re.compile(rf"^[ \t>]*{mark['fence']}+[ \t]*$", re.MULTILINE).search(self._text, mark.end())
        end, after = closing.span() if closing else (len(self._text),) * 2
        if info in ("math", "{math}"):
            options = re.compile(r"(?:\s*^[ \t]*:\w+:.*)*", re.MULTILINE).match(self._text, mark.end(), end)
            start = options.end() if options else mark.end()
            return [self._math(self._token(*mark.span("fence")), start, end, display=True)], after
        if _PROSE_FENCES.match(info):
            self._note_ends.add(after)
            return [Prose("\n\n")], mark.end()
        return [Prose("\n\n")], after

    def _delimited(self, mark: re.Match[str]) -> tuple[list[Block], int]:
        sign, start = mark["opening"], mark.end()
        opening = self._token(mark.start(), start)
        if sign in ("$", "$`"):
            match = _INLINE_END.match(self._text, start)
            if match is None:
                return [], start
            return [self._math(opening, start, match.end() - len(sign), display=False)], match.end()
        environment = mark["environment"]
        closing = rf"\end{{{environment}}}" if environment else sign.replace("[", "]").replace("(", ")")
        end = self._find(closing, start)
        if end < 0:
            problem = Problem(opening, f"the formula opened by {sign} is never closed")
            return [problem] if environment or sign == "$$" else [], start
        after = end + len(closing)
        if environment:
            return [self._math(opening, mark.start(), after, display=True)], after
        inline = sign.endswith("(") or (sign == "$$" and self._in_running_text(mark.start(), after))
        return [self._math(opening, start, end, display=not inline)], after

    def _in_running_text(self, start: int, end: int) -> bool:
        before = self._text[max(0, start - 200) : start].rpartition("\n")[2]
        after = self._text[end : end + 200].partition("\n")[0]
        worded = [bool(re.search(r"[^\W\d]", text)) for text in (before, after)]
        return self._doubles_only and any(worded) and not before.rstrip().endswith(":")

    def _math(self, opening: Token, start: int, end: int, display: bool) -> Math:
        tokens = [token for token in tokenize(self._source, start, end) if not token.is_comment]
        if _QUOTE.match(self._source.line(opening.place.line)):
            tokens = [token for token in tokens if not self._is_quote_mark(token)]
        # Markdown's own escapes, which some renderers need inside formulas.
        tokens = [token.spelled(token.text[1]) if token.text in (r"\*", r"\_") else token for token in tokens]
        return Math(opening, self._expand(tokens), display)

    def _is_quote_mark(self, token: Token) -> bool:
        if token.text != ">":
            return False
        place = token.place
        quote = _QUOTE.match(self._source.line(place.line))
        return quote is not None and place.column <= quote.end()

    def _find(self, closing: str, start: int) -> int:
        """Remembers a failed search, so that many unclosed marks cost no more than one."""
        found = -1 if closing in self._absent else self._text.find(closing, start)
        if found < 0:
            self._absent.add(closing)
        return found

    def _token(self, start: int, end: int) -> Token:
        return Token(self._text[start:end], self._source, start, end)


def _prose(text: str) -> Prose:
    return Prose(_MARKUP.sub("", _BULLET.sub("\n\n" + BULLET, text)))
