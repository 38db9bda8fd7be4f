"""Give each sum, integral, optimum and derivative its variable and its body."""

from quod.documents.terms import vocabulary as known
from quod.documents.terms.term import (
    DERIVATIVE,
    HESSIAN,
    TRANSPOSE,
    Kind,
    Row,
    Term,
    bracketed,
    fraction,
    free_names,
    number,
    rewrite,
    show,
    sign,
    split,
    walk,
)

_ENDS = frozenset({"+", "-", r"\pm"})
_STOPS = frozenset({",", ";", r"\mid", "&", r"\\", "=", "<", ">", r"\le", r"\ge", r"\ne"})
_DIFFERENTIALS = frozenset({r"\partial", "d", r"\delta"})


def with_binders(row: Row) -> Row:
    """A body reaches to the next `+` or `-`, or as far as its index does. A leading optimum takes all."""

    def fold(terms: Row) -> Row:
        rest: Row = ()
        for at in reversed(range(len(terms))):
            whole = at == 0 and terms[0].text in known.OPTIMA
            rest = _bound(terms[at], rest, whole) or (terms[at], *rest)
        return rest

    return rewrite(row, fold)


def derivative(variable: Row, body: Row) -> Term:
    """By a name; by its square, as for a variance; or by its transpose."""
    if len(variable) == 1 and variable[0].is_bracket and not variable[0].sup:
        variable = variable[0].parts[0]
    power = show(variable[0].sup) if len(variable) == 1 else ""
    if power not in ("2", TRANSPOSE.text):
        return Term(Kind.BINDER, DERIVATIVE, (variable,), call=body)
    base = variable[0].but(sup=())
    plain = Term(Kind.BINDER, DERIVATIVE, ((base,),), call=body)
    return (
        fraction((plain,), (number(2), base)) if power == "2" else bracketed((plain,)).but(sup=(TRANSPOSE,))
    )


def _bound(term: Term, rest: Row, whole: bool) -> Row | None:
    """The term joined with its body, followed by what is left of `rest`."""
    if term.text == r"\frac":
        return _leibniz(term, rest, whole)
    if term.kind is not Kind.OPERATOR or term.call or not rest:
        return None
    if term.text in known.INTEGRALS:
        return _integral(term, rest)
    end = _reach(rest, whole)
    if term.text in known.RANGES:
        return _range(term, rest, end)
    if term.text in known.MOMENTS and end:
        return (term.but(call=rest[:end]), *rest[end:])
    if term.text == r"\nabla" or (term.text == r"\partial" and term.sub):
        return _nabla(term, rest, end)
    if (term.text in known.OPTIMA or term.text == r"\lim") and term.sub and term.sub[0].kind is Kind.NAME:
        return (term.but(kind=Kind.BINDER, parts=(term.sub[:1],), call=rest[:end]), *rest[end:])
    return None


def _reach(rest: Row, whole: bool, start: int = 1) -> int:
    ends = _STOPS if whole else _STOPS | _ENDS
    for at in range(start, len(rest)):
        if (
            rest[at].kind is Kind.SIGN
            and rest[at].text in ends
            and rest[at - 1].text not in (r"\cdot", r"\times")
        ):
            return at
    return len(rest)


def _range(term: Term, rest: Row, end: int) -> Row | None:
    written = term.sub or _likely_index(rest[:end])
    letters = next(
        (at for at, part in enumerate(written) if part.kind is not Kind.NAME and part.text != ","), None
    )
    indices = [part for part in written[:letters] if part.kind is Kind.NAME]
    if not indices:
        return None
    stop = _reach(rest, whole=True)
    at = end
    while at < stop:
        following = _reach(rest, False, at + 1)
        if any(index.text in free_names(rest[at:following]) for index in indices):
            end = following
        at = following
    body = rest[:end]
    for index in reversed(indices):
        sub = (index, *(written[letters:] if letters else ()))
        body = (Term(Kind.BINDER, term.text, ((index,),), sub, term.sup, call=body),)
    return (*body, *rest[end:])


def _likely_index(body: Row) -> Row:
    free = free_names(body)
    found = [part for term in walk(body) if term.kind is Kind.NAME for part in term.sub if part.text in free]
    return tuple(sorted(found, key=lambda part: part.text not in "ijk")[:1])


def _integral(term: Term, rest: Row) -> Row | None:
    marks = [at for at in range(len(rest) - 1) if rest[at].text == "d" and rest[at + 1].kind is Kind.NAME]
    if not marks:
        return None
    at = marks[0]
    if measure := rest[at + 1].call:  # `dF(x)` weighs as a density does
        weighed = (*rest[:at], rest[at + 1], rest[at], measure[0], *rest[at + 2 :])
        return _integral(term, weighed) if len(measure) == 1 and not measure[0].call else None
    end = at + 2 if at else _reach(rest, False, 2)
    body = rest[:at] or rest[2:end] or (number(1),)
    folded = (
        Term(Kind.BINDER, r"\int", (rest[at + 1 : at + 2],), term.sub, term.sup, call=body),
        *rest[end:],
    )
    return _integral(term.but(text=r"\int"), folded) if term.text == r"\iint" else folded


def _nabla(term: Term, rest: Row, end: int) -> Row:
    first = rest[0]
    outside: Row = ()
    if first.kind is Kind.NAME and (not term.sub or (first.call and first.sup == (TRANSPOSE,))):
        is_function = bool(first.call) or end == 1 or first.text.isupper()
        if is_function:
            end, outside, first = 1, first.sup, first.but(sup=())
    body = (first, *rest[1:end])
    variable = term.sub or (first.call if len(first.call) == 1 and first.kind is Kind.NAME else ())
    second = show(term.sup) == "2"
    result = Term(Kind.BINDER, HESSIAN, (variable,), call=body) if second else derivative(variable, body)
    return (bracketed((result,)).but(sup=outside) if outside else result, *rest[end:])


def _leibniz(term: Term, rest: Row, whole: bool) -> Row | None:
    above, below = term.parts
    if not (above and len(below) > 1 and above[0].text in _DIFFERENTIALS and below[0].text == above[0].text):
        return None
    mark = sign(r"\partial")
    variables = split(tuple(mark if part.text == above[0].text else part for part in below), mark.text)[1:]
    if not all(variables):
        return None
    end = 0 if above[1:] else _reach(rest, whole)
    body = above[1:] or rest[:end]
    if show(above[0].sup) == "2" and len(variables) == 1:
        last = variables[0][-1]
        variables = [(*variables[0][:-1], last.but(sup=()))] * 2
    unpowered = {show((variable[0].but(sup=()),)) for variable in variables}
    if len(variables) == 2 and len(unpowered) == 1 and any(part[0].sup == (TRANSPOSE,) for part in variables):
        body = (Term(Kind.BINDER, HESSIAN, ((variables[0][0].but(sup=()),),), call=body),)
    else:
        for variable in reversed(variables):
            body = (derivative(variable, body),)
    return (*((bracketed(body).but(sup=term.sup),) if term.sup else body), *rest[end:])
