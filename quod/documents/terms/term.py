"""A formula as a row of terms, each with its brackets and scripts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from enum import IntEnum, auto
from functools import cached_property
from itertools import chain
from typing import Any

CLOSING = {
    "(": ")", "[": "]", r"\{": r"\}", "{": "}", r"\langle": r"\rangle", r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil", "|": "|", r"\|": r"\|",
}  # fmt: skip

DERIVATIVE, HESSIAN = r"\nabla", r"\nabla^2"


class Kind(IntEnum):
    NAME = auto()  # `x`, `\hat{\beta}`, `\text{RSS}`
    NUMBER = auto()
    SIGN = auto()  # `+`, `=`, a comma, or a command that is not known
    OPERATOR = auto()  # `\log`, `\mathbb{E}`
    BINDER = auto()  # a sum, integral, limit, optimum or derivative, with its body in `call`
    GROUP = auto()  # `text` is the opening bracket
    COMMAND = auto()  # `\frac`, `\sqrt`, `\binom`, or the `\begin` of a matrix


@dataclass(eq=False)
class Term:
    """`call` holds the arguments of a function or a moment, separators included.

    A binder's one part is its variable, which a derivative leaves free. A term is never changed once made.
    """

    kind: Kind
    text: str
    parts: tuple["Row", ...] = ()
    sub: "Row" = ()
    sup: "Row" = ()
    primes: int = 0
    call: "Row" = ()
    bold: bool = False

    def __post_init__(self) -> None:
        self.rows = (*self.parts, self.sub, self.sup, self.call)
        self._fields = (self.kind, self.text, self.primes, self.bold, self.rows)
        self._hash = hash(self._fields)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._hash == other._hash and self._fields == other._fields

    def but(self, **changes: Any) -> "Term":
        own = vars(self)
        if all(own[field] == value for field, value in changes.items()):
            return self
        return Term(*[changes.get(field, own[field]) for field in _FIELDS])

    @cached_property
    def terms(self) -> "Row":
        """Itself and all within it."""
        return (self, *(term for row in self.rows for inner in row for term in inner.terms))

    @cached_property
    def free(self) -> frozenset[str]:
        inner = {text for row in self.rows for term in row for text in term.free} - {self.bound}
        return frozenset(inner | {self.text} if self.kind is Kind.NAME else inner)

    @cached_property
    def shown(self) -> str:
        return _show(self)

    @property
    def is_bracket(self) -> bool:
        return self.kind is Kind.GROUP and self.text in ("(", "[", r"\{")

    @property
    def is_derivative(self) -> bool:
        return self.kind is Kind.BINDER and self.text in (DERIVATIVE, HESSIAN)

    @property
    def bound(self) -> str:
        """The name that the term binds in its body, if any."""
        binds = self.kind is Kind.BINDER and not self.is_derivative
        return self.parts[0][0].text if binds and self.parts[0] else ""

    @property
    def is_bare_name(self) -> bool:
        return self.kind is Kind.NAME and not (self.sub or self.sup or self.call)

    def mapped(self, change: Callable[["Row"], "Row"]) -> "Term":
        if not any(self.rows):
            return self
        *parts, sub, sup, call = [change(row) if row else row for row in self.rows]
        return self.but(parts=tuple(parts), sub=sub, sup=sup, call=call)


Row = tuple[Term, ...]
_FIELDS = [field.name for field in fields(Term)]


def sign(text: str) -> Term:
    return Term(Kind.SIGN, text)


def name(text: str, sub: Row = ()) -> Term:
    return Term(Kind.NAME, text, sub=sub)


def number(value: int) -> Term:
    return Term(Kind.NUMBER, str(value))


def bracketed(row: Row) -> Term:
    return Term(Kind.GROUP, "(", (row,))


def fraction(above: Row, below: Row) -> Term:
    return Term(Kind.COMMAND, r"\frac", (above, below))


TRANSPOSE = sign(r"\top")


def walk(row: Row) -> Iterator[Term]:
    return chain.from_iterable([term.terms for term in row])


def every_row(rows: list[Row]) -> list[Row]:
    """These, and all within them."""
    return [*rows, *(inner for row in rows for term in walk(row) for inner in term.rows if inner)]


def free_names(row: Row) -> set[str]:
    """The letters of the names that no binder binds, subscripts among them."""
    return {text for term in row for text in term.free}


def rewrite(row: Row, change: Callable[[Row], Row]) -> Row:
    """Apply `change` to every row, the innermost first."""
    return change(tuple(term.mapped(lambda inner: rewrite(inner, change)) for term in row))


def split(row: Row, *separators: str) -> list[Row]:
    pieces, start = [], 0
    for at, term in enumerate(row):
        if term.text in separators and term.kind is Kind.SIGN:
            pieces.append(row[start:at])
            start = at + 1
    return [*pieces, row[start:]]


def show(row: Row) -> str:
    """The row as LaTeX, without bold: rows that differ only in type face or spacing are shown alike."""
    return " ".join([term.shown for term in row])


def _show(term: Term) -> str:
    if term.kind is Kind.BINDER:
        return _show_binder(term)
    parts = [show(part) for part in term.parts]
    text = term.text
    if term.kind is Kind.GROUP:
        text = (
            rf"\left{text} {parts[0]} \right{text}"
            if text.endswith("|")
            else f"{text} {parts[0]} {CLOSING[text]}"
        )
        text = f"({parts[0]})" if term.is_bracket else text
    elif text.startswith(r"\begin"):
        text = f"{text} {parts[0]} {text.replace('begin', 'end', 1)}"
    elif text == r"\sqrt" and len(parts) == 2:
        text = rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
    else:
        text += "".join(f"{{{part}}}" for part in parts)
    text += "'" * term.primes + _script("_", term.sub)
    if term.call:
        text += f"[{show(term.call)}]" if term.text == r"\mathbb{E}" else f"({show(term.call)})"
    return text + _script("^", term.sup)


def _show_binder(term: Term) -> str:
    body, variable = show(term.call), show(term.parts[0])
    if term.text == DERIVATIVE:
        return rf"(\frac{{\partial}}{{\partial {variable}}} ({body}))"
    if term.text == HESSIAN:
        return rf"(\nabla_{{{variable}}}^2 ({body}))"
    head = term.text + _script("_", term.sub) + _script("^", term.sup)
    return rf"({head} ({body}) \, d {variable})" if term.text == r"\int" else f"({head} ({body}))"


def _script(mark: str, row: Row) -> str:
    text = show(row)
    return "" if not row else mark + text if len(text) == 1 or text == r"\top" else f"{mark}{{{text}}}"
