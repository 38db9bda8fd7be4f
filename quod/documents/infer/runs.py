r"""Runs with dots over unknown functions, as in `p(x_1) \cdots p(x_n)`, as sums and products.

`quod.read` fills dots in by itself, but by then each `p(x_i)` has become a symbol of its own.
"""

from quod.documents.terms.term import (
    Kind,
    Row,
    Term,
    bracketed,
    name,
    number,
    rewrite,
    show,
    sign,
    split,
    walk,
)

_DOTS = (sign(r"\dots"),)
_MAX_FACTORS = 4


def with_runs(row: Row) -> Row:
    return rewrite(row, _filled) if _DOTS[0] in walk(row) and any(term.call for term in walk(row)) else row


def _filled(row: Row) -> Row:
    if _DOTS[0] not in row or len(split(row, ",", "&", r"\\")) > 1:
        return row
    row = tuple(term for term in row if term.text != r"\cdot")
    at = row.index(_DOTS[0])
    before, after = row[:at], row[at + 1 :]
    is_sum = bool(after) and after[0].text in ("+", "-")
    if is_sum:
        lasts = [after[: 1 + len(split(after[1:], "+", "-")[0])]]
        before = before[:-1] if before and before[-1].text in ("+", "-") else before
        before = before if before[:1] == (sign("-"),) else (sign("+"), *before)
    else:
        lasts = [after[:width] for width in range(min(len(after), _MAX_FACTORS), 0, -1)]
    for last in lasts:
        for end in dict.fromkeys(
            part.text for term in walk(last) for part in term.sub if part.kind is Kind.NAME
        ):
            for written in range(1, 4):
                first = tuple(term for place in range(written) for term in _at(last, end, number(place + 1)))
                if show(before[-len(first) :]) == show(first):
                    index = name(next((letter for letter in "ijkl" if name(letter) not in walk(row)), "s"))
                    body = (bracketed(_at(last, end, index)),)
                    ends = ((index, sign("="), number(1)), (name(end),))
                    run = Term(Kind.BINDER, r"\sum" if is_sum else r"\prod", ((index,),), *ends, call=body)
                    return (*before[: -len(first)], *[sign("+")] * is_sum, run, *_filled(after[len(last) :]))
    return row


def _at(row: Row, letter: str, index: Term) -> Row:
    def indexed(term: Term) -> Term:
        return term.but(sub=tuple(index if part.text == letter else part for part in term.sub))

    return rewrite(row, lambda terms: tuple(map(indexed, terms)))
