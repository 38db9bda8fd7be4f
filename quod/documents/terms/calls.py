"""Decide which brackets hold a function's arguments, and which letters stand for an operator."""

import re
from collections.abc import Container
from itertools import pairwise, zip_longest

from quod.documents.terms import vocabulary as known
from quod.documents.terms.term import (
    TRANSPOSE,
    Kind,
    Row,
    Term,
    bracketed,
    every_row,
    rewrite,
    show,
    split,
    walk,
)

SEPARATORS = (",", ";", r"\mid", r"\parallel")
EVENTS = frozenset({"=", "<", ">", r"\le", r"\ge", r"\ne", r"\in"})
# Letters that usually name a function, unless the formula also uses them without arguments.
_FUNCTION_LETTERS = frozenset({*"fghlpqFGHJLPQ", "ell", "phi", "varphi", "psi", "Phi", "sigma", "Gamma"})
_MOMENTS = {
    r"\mathbb{E}": known.EXPECTATION,
    r"\mathbb{V}": known.VARIANCE,
    r"\mathcal{E}": known.EXPECTATION,
}
_INDICATORS = frozenset({"I", "1", r"\mathbb{I}", r"\mathbf{1}", known.INDICATOR})


def with_calls(row: Row, functions: Container[str], values: Container[str], primes: bool) -> Row:
    """`functions` and `values` are names known to be one or the other; `primes` says `A'` transposes."""

    def fold(terms: Row) -> Row:
        folded: list[Term] = []
        for written in terms:
            term = _operator(
                written.but(text=r"\mathbb{E}") if has_means and written.text == "E" else written
            )
            joined = _joined(folded[-1], term, functions, values, primes) if folded else None
            folded[len(folded) - bool(joined) :] = [joined or term]
        scripted = (
            _iterate(term, following, has_transposes) for term, following in zip_longest(folded, folded[1:])
        )
        return tuple(_transposed(term) if primes else _primed(term) for term in scripted)

    # Beside `E[...]`, the `E` of `EX` is an expectation too.
    has_means = any(a.text == "E" and b.text == "[" for terms in every_row([row]) for a, b in pairwise(terms))
    has_transposes = any(TRANSPOSE in term.sup for term in walk(row))
    return rewrite(row, fold)


def names_without_brackets(row: Row) -> set[str]:
    """The names, with their subscripts, that stand somewhere with no bracket after them."""
    rows = [row, *(inner for term in walk(row) for inner in (*term.parts, term.sup))]
    return {
        head(term)
        for terms in rows
        for at, term in enumerate(terms)
        if term.kind is Kind.NAME
        and not (at + 1 < len(terms) and terms[at + 1].is_bracket)
        and not (at and terms[at - 1].text in (r"\partial", r"\nabla", "d"))
    }


def head(term: Term) -> str:
    return term.text + "_" * bool(term.sub)


def _operator(term: Term) -> Term:
    if term.kind is Kind.NAME and term.text in _MOMENTS:
        return term.but(kind=Kind.OPERATOR, text=_MOMENTS[term.text])
    if term.text == r"\mathbb{P}":
        return term.but(text="P")
    if term.text == r"\mathbb{I}":
        return term.but(text="I")
    if term.text == known.INDICATOR:
        return term.but(kind=Kind.NUMBER, text=r"\mathbf{1}")
    if term.text == r"\langle" and len(split(term.parts[0], ",")) == 1:
        return Term(Kind.OPERATOR, known.EXPECTATION, sup=term.sup, call=term.parts[0])
    return term


def _joined(
    first: Term, second: Term, functions: Container[str], values: Container[str], primes: bool
) -> Term | None:
    if first.call:
        return None
    if first.text == r"\arg" and second.text in (r"\min", r"\max"):
        return second.but(text=first.text + second.text, sub=second.sub or first.sub)
    if not second.is_bracket:
        return first.but(call=(second,)) if first.text in known.MOMENTS and second.kind is Kind.NAME else None
    inside = second.parts[0]
    if not inside:
        return None
    if first.text in (*"pqP", "E", *known.MOMENTS):  # Markdown's tables make authors escape the bar
        inside = tuple(term.but(text=r"\mid") if term.text == r"\parallel" else term for term in inside)
    if first.text in _INDICATORS and any(term.text in EVENTS for term in inside):
        return Term(Kind.OPERATOR, known.INDICATOR, sup=second.sup, call=inside)
    if first.kind is Kind.NAME and _is_moment(first, second, functions, values):
        first = first.but(kind=Kind.OPERATOR, text=known.EXPECTATION if first.text == "E" else known.VARIANCE)
    if first.text in known.MOMENTS or (
        first.kind is Kind.NAME and _is_call(first, inside, functions, values, primes)
    ):
        call = first.but(call=inside, sup=first.sup or second.sup)
        if first.text == known.EXPECTATION and second.text == "(" and len(split(inside, "+", "-")) > 1:
            return first.but(call=(second,) if second.sup else inside)  # `E(X - \mu)^2`
        if second.sub or second.primes or (first.sup and second.sup):
            return second.but(parts=((first.but(call=inside),),))
        return call
    return None


def _is_moment(first: Term, second: Term, functions: Container[str], values: Container[str]) -> bool:
    if first.text not in ("E", "V") or first.text in functions or head(first) in values:
        return False
    if re.fullmatch(r"(\\text\{)?(in|out|train|test|val|cv|aug|emp)\}?", show(first.sub).replace(" ", "")):
        return False  # an error, as in `E_{out}(g)`
    return (
        first.text == "E"
        or second.text == "["
        or any(t.kind is Kind.NAME and known.letter_of(t.text).isupper() for t in walk(second.parts[0]))
    )


def _is_call(
    first: Term, inside: Row, functions: Container[str], values: Container[str], primes: bool
) -> bool:
    if any(term.text in (*SEPARATORS, *EVENTS) and not term.sub for term in inside):
        return True
    if first.text in ("O", r"\mathcal{O}", "o") and head(first) not in values:
        return True
    if first.sup and show(first.sup) != "2":
        return False
    letter = known.letter_of(first.text)
    if first.primes and not primes:
        return head(first) not in values or letter in _FUNCTION_LETTERS
    if head(first) in values:
        return len(inside) == 1 and (
            head(first) in functions or (inside[0].kind is Kind.NAME and not inside[0].sup)
        )
    if head(first) in functions or first.text.startswith((r"\text", r"\mathcal")):
        return True
    if len(inside) == 1 and inside[0].kind in (Kind.NAME, Kind.NUMBER) and not inside[0].sup:
        return True
    return letter in _FUNCTION_LETTERS and not first.sup and not (first.bold and letter in "GHLPQ")


def _iterate(term: Term, following: Term | None, has_transposes: bool) -> Term:
    """A vector has no powers: its `t` or `k + 1` counts steps, unless a lone `t` transposes."""
    is_vector = (
        term.kind is Kind.NAME and term.bold and known.letter_of(term.text).islower() and not term.call
    )
    if not is_vector or not term.sup or TRANSPOSE in term.sup or show(term.sup) in ("2", "- 1"):
        return term
    if show(term.sup) == "t" and not has_transposes and following and following.kind is not Kind.SIGN:
        return term.but(sup=(TRANSPOSE,))
    return term.but(sub=term.sup + term.sub, sup=())


def _primed(term: Term) -> Term:
    """`y'` is another letter than `y`."""
    is_letter = term.kind is Kind.NAME and term.primes and not term.call
    return term.but(text=term.text + "'" * term.primes, primes=0) if is_letter else term


def _transposed(term: Term) -> Term:
    if term.primes != 1 or term.call:
        return term
    term = term.but(primes=0)
    return (bracketed((term,)) if term.sup else term).but(sup=(TRANSPOSE,))
