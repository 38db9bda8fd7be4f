"""From text to terms. It accepts what authors really type, and refuses only brackets that do not close."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from quod.documents.terms import vocabulary as known
from quod.documents.terms.term import CLOSING, TRANSPOSE, Kind, Row, Term, bracketed, name, sign, split
from quod.errors import LimitError, ReadError

MAX_NESTING = 60
MAX_LENGTH = 20_000

_TOKEN = re.compile(
    rf"\\(?:begin|end)\{{\w+\*?\}}|\\text\{{[^{{}}\\$]*\}}|\\[a-zA-Z]+|\\.|{known.BARE_WORD.pattern}|\S"
)
_MATH_IN_TEXT = re.compile(r"\\text\{([^{}$]*)\$([^$]*)\$[ ,.]*\}")
_SMALL = {"^": "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿⁱᵀ", "_": "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙₜ"}
_IGNORED = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?|quad|displaystyle|[,;:! ])")
_OPENING = frozenset(CLOSING) - {"|", r"\|"}
_CLOSING = frozenset(CLOSING[bracket] for bracket in _OPENING)
_STAR = (sign("*"),)


@lru_cache(maxsize=8192)
def parse(text: str) -> Row:
    if len(text) > MAX_LENGTH:
        raise LimitError(f"the formula is longer than the limit of {MAX_LENGTH:,} characters")
    text = _MATH_IN_TEXT.sub(r"\\text{\1} \2 ", text)
    for mark, small in _SMALL.items():
        text = re.sub(f"[{small}]+", rf"{mark}{{\g<0>}}", text)
    text = unicodedata.normalize("NFKC", text.replace("ℝ", r"\mathbb{R}").replace("ℓ", r"\ell ")).replace(
        "−", "-"
    )
    return _Parser(list(_with_double_bars(map(known.canonical, _TOKEN.findall(text))))).whole()


def _with_double_bars(tokens: Iterable[str]) -> Iterator[str]:
    """Two bars in a row make a norm's, except in `|a||b|` or where a size tells them apart."""
    is_open, last = False, ""
    for token, alike in groupby(tokens):
        count = len(list(alike))
        if token == "|" and count == 2 and not is_open:
            yield r"\|"
        elif not _IGNORED.fullmatch(token):
            yield from [token] * count
            if token == "|" and count % 2:
                is_open = not is_open and not (last[-1:].isalnum() or last in _CLOSING)
            last = token


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens[::-1]
        self._depth = 0

    def whole(self) -> Row:
        row = self._row()
        if self._tokens:
            raise ReadError(f"{self._tokens[-1]} closes no bracket")
        return row

    def _peek(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _row(self) -> Row:
        terms: list[Term] = []
        while (token := self._peek()) and token not in _CLOSING and not token.startswith(r"\end{"):
            if token in ("_", "^", "'"):
                self._tokens.pop()
                base = terms.pop() if terms else sign("")
                terms.append(_scripted(base, token, () if token == "'" else self._argument()))
            elif terms and terms[-1].kind is Kind.NUMBER and _extends_number(terms[-1], token):
                terms[-1] = terms[-1].but(text=terms[-1].text + self._tokens.pop())
            elif token == ".":
                self._tokens.pop()
                terms += self._after_full_stop()
            elif token == "{":
                inside = self._argument()
                applied = bool(terms) and terms[-1].kind is Kind.OPERATOR and terms[-1].text != r"\partial"
                # Braces are invisible, but an author means them as brackets after `\exp` or before a power.
                grouped = len(inside) > 1 and (applied or self._peek() in ("^", "'"))
                terms += [bracketed(inside)] if grouped else inside
            else:
                terms += self._terms()
        row = _with_bars(terms)
        for infix, command in ((r"\over", r"\frac"), (r"\choose", r"\binom")):
            if len(halves := split(row, infix)) == 2:
                return (Term(Kind.COMMAND, command, tuple(halves)),)
        return row

    def _after_full_stop(self) -> Row:
        """It opens a decimal, multiplies, or only ends a sentence."""
        following = self._peek()
        if following.isdecimal():
            return (Term(Kind.NUMBER, "0."),)
        if following == "*":
            self._tokens.pop()
            return (sign(r"\odot"),)
        return (sign(r"\cdot"),) if following.isalpha() or following in _OPENING | known.LETTERS else ()

    def _argument(self) -> Row:
        if self._peek() == "{":
            self._tokens.pop()
            return self._enclosed("{")
        if self._peek().isalpha():
            self._tokens += reversed(self._tokens.pop())
        if not self._peek() or self._peek() in _CLOSING:
            raise ReadError("an argument is missing")
        return self._terms()

    def _enclosed(self, opening: str) -> Row:
        self._descend()
        row = self._row()
        self._depth -= 1
        if not self._tokens or (opening == "{") != (self._tokens.pop() == "}"):
            raise ReadError(f"{opening} is never closed")
        return row

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise LimitError(f"the formula is nested deeper than the limit of {MAX_NESTING}")

    def _terms(self) -> Row:
        token = self._tokens.pop()
        if token in _OPENING or token.startswith(r"\begin{"):
            opening = self._peek()
            row = self._enclosed(token) if token != r"\begin{array}" else self._array(opening)
            if token in _OPENING:
                return (_group(token, row),)
            return (Term(Kind.COMMAND, token.replace("array", "matrix"), (row,)),)
        if token[0] != "\\":
            return (_plain(token),)
        self._descend()
        terms = self._command(token)
        self._depth -= 1
        return terms

    def _array(self, opening: str) -> Row:
        if opening == "{":
            self._argument()
        return self._enclosed(r"\begin{array}")

    def _command(self, token: str) -> Row:
        if token in known.PAIRS:
            return (Term(Kind.COMMAND, known.PAIRS[token], (self._argument(), self._argument())),)
        if token == r"\sqrt":
            degree = self._terms()[0].parts if self._peek() == "[" else ()
            return (Term(Kind.COMMAND, token, (self._argument(), *degree)),)
        if token.startswith(r"\text{"):
            return (_word(token[6:-1]),)
        if (
            token in known.UPRIGHT
            or token in known.BOLD
            or token in known.ALPHABETS
            or token in known.ACCENTS
        ):
            return self._styled(token)
        if token in known.LETTERS:
            return (name(token),)
        if token[1:].lower() in known.WORDS or token == r"\Pr":
            return (_word(token[1:]),)
        if letter := known.bold_letter(token):
            return (name(letter).but(bold=True),)
        return (Term(Kind.OPERATOR if token in known.OPERATORS else Kind.SIGN, token),)

    def _styled(self, style: str) -> Row:
        if self._peek() == "*":
            self._tokens.pop()
        ahead = "".join(self._tokens[:-25:-1])
        word = re.match(r"\{([A-Za-z]{2,})\}", ahead)
        row = self._row() if style in known.SWITCHES else self._argument()
        if word and (style in known.UPRIGHT or word[1].lower() in known.WORDS or style in known.ACCENTS):
            row = (_word(word[1]),)
        if style in known.BOLD:
            return tuple(_bold(term) for term in row)
        if style in known.UPRIGHT or not row:
            return row
        if style in known.ACCENTS and (len(row) > 1 or row[0].kind is not Kind.NAME):
            return (Term(Kind.COMMAND, style, (row,)),)
        command = known.ACCENTS.get(style) or known.ALPHABETS[style]
        return (row[0].but(kind=Kind.NAME, text=f"{command}{{{row[0].text}}}"), *row[1:])


def _plain(token: str) -> Term:
    if token.isalpha():
        return _word(token)
    return Term(Kind.NUMBER, token) if token.isdecimal() else sign(token)


def _word(text: str) -> Term:
    letters = "".join(text.split())
    if letters.lower() in known.WORDS:
        return Term(Kind.OPERATOR, known.WORDS[letters.lower()])
    words = text.lower().strip(" ,.").split() or [""]
    if words[-1] in known.CASE_WORDS or (words[0] in known.CASE_WORDS and len(words) > 1):
        return sign(rf"\text{{ {words[-1] if words[-1] in known.CASE_WORDS else ' '.join(words)} }}")
    if letters.isdecimal():
        return Term(Kind.NUMBER, letters)
    return name("P" if letters == "Pr" else letters if len(letters) == 1 else rf"\text{{{text.strip()}}}")


def _bold(term: Term) -> Term:
    if term.kind is Kind.NUMBER and term.text == "1":
        return term.but(text=r"\mathbf{1}")
    parts = tuple(tuple(map(_bold, part)) for part in term.parts)
    return term.but(bold=term.kind is Kind.NAME, parts=parts)


def _extends_number(last: Term, token: str) -> bool:
    return (
        not (last.sub or last.sup)
        and last.text[0].isdecimal()
        and (token.isdecimal() or (token == "." and "." not in last.text))
    )


def _group(opening: str, row: Row) -> Term:
    if len(row) == 1 and row[0].text == r"\begin{matrix}":
        return row[0].but(text=r"\begin{pmatrix}")
    return Term(Kind.GROUP, opening, (row,))


def _scripted(base: Term, mark: str, script: Row) -> Term:
    if mark == "'" or script == (sign(r"\prime"),):
        return base.but(primes=base.primes + 1)
    if mark == "_":
        return base.but(sub=base.sub + script)
    if base.kind is Kind.NAME:
        if script[:1] == _STAR and not base.sup:
            base, script = base.but(text=base.text + "^*"), script[1:]
        elif len(script) == 1 and script[0].text in ("(", "["):
            # `x^{(i)}` numbers an observation, and comes before the entry's own index.
            return base.but(sub=script[0].parts[0] + base.sub, sup=base.sup or script[0].sup)
        elif len(script) == 1 and script[0].text.startswith((r"\text{", r"\mathcal{")):
            return base.but(sub=base.sub + script)
    if base.kind is not Kind.OPERATOR and [term.text for term in script] in (["T"], ["-", "T"]):
        script = (*script[:-1], TRANSPOSE)
    return bracketed((base,)).but(sup=script) if base.sup and script else base.but(sup=base.sup or script)


def _with_bars(terms: list[Term]) -> Row:
    r"""Pair up `|` and `\|`. One left over separates: the `|` of a condition, or the `\|` of a divergence."""
    for bar, separator in ((r"\|", r"\parallel"), ("|", r"\mid")):
        places = [at for at, term in enumerate(terms) if term.text == bar and term.kind is Kind.SIGN]
        if len(places) % 2:
            lone = next((at for at in places[::2] if at and terms[at - 1].kind is not Kind.SIGN), places[-1])
            terms[lone] = terms[lone].but(text=separator)
            places.remove(lone)
        for start, end in zip(places[-2::-2], places[::-2], strict=True):
            inside = _with_bars(terms[start + 1 : end])
            terms[start : end + 1] = [terms[end].but(kind=Kind.GROUP, parts=(inside,))]
    return tuple(terms)
