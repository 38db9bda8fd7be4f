r"""Evaluation bars: `[F(x)]_a^b` and `F(x) \big|_{x=a}`."""

from quod.documents.terms.patterns import substitute
from quod.documents.terms.term import Kind, Row, Term, bracketed, free_names, name, rewrite, sign, split, walk


def evaluated(row: Row, other: Row) -> Row:
    """The variable is the one named under the bar, else that of an integral on either side, else `x`."""
    integrated = [term.bound for term in walk(row + other) if term.text == r"\int" and term.bound]

    def value(body: Row, ends: Term) -> Term | None:
        *named, low = split(ends.sub, "=")
        candidates = [part[0].text for part in named if len(part) == 1] or [*integrated, *"xtuyz"]
        variable = next((letter for letter in candidates if letter in free_names(body)), None)
        if variable is None or not low or not (named or ends.sup):
            return None
        if not ends.sup:
            return bracketed((bracketed(body), sign(r"\mid").but(sub=ends.sub)))
        return bracketed((_at(body, variable, split(ends.sup, "=")[-1]), sign("-"), _at(body, variable, low)))

    def change(terms: Row) -> Row:
        done: Row = ()
        for term in terms:
            start, found = len(done), None
            if term.text == "[" and term.kind is Kind.GROUP and term.sub:
                found = value(term.parts[0], term)
            elif term.text == r"\mid" and term.sub and term.sup:
                start -= len(split(done, "+", "-")[-1])
                found = value(done[start:], term)
            done = (*done[:start], found) if found else (*done, term)
        return done

    return rewrite(row, change)


def _at(body: Row, variable: str, point: Row) -> Term:
    if any(term.text == r"\infty" for term in point):
        letter = (name(variable),)
        return Term(Kind.BINDER, r"\lim", (letter,), (*letter, sign(r"\to"), *point), call=body)
    return bracketed(substitute(body, {variable: point}))
