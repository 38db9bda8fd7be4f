"""A formula with numbers for all its arrays, for authors who are loose with transposes."""

from quod.documents.terms import vocabulary as known
from quod.documents.terms.term import TRANSPOSE, Row, Term, number, rewrite, sign, walk

_UNITS = ("I", r"\mathbf{1}")


def as_numbers(row: Row) -> Row:
    def flat(term: Term) -> Term:
        if term.text in _UNITS and not term.call and len(term.sub) < 2:
            return number(1)
        if term.text in (r"\odot", r"\circ"):
            return sign(r"\cdot")
        if TRANSPOSE in term.sup:
            return term.but(bold=False, sup=(sign("-"), number(1)) if term.sup[1:] else ())
        return term.but(bold=False)

    return rewrite(row, lambda terms: tuple(map(flat, terms)))


def shows_sizes(row: Row) -> bool:
    """Whether a size or an entry may take part, as in `tr(I) = d`, so that numbers need not obey it."""
    arrays = {term.text.lower() for term in walk(row) if not term.sub}
    return any(
        term.text in (*_UNITS, known.TRACE, known.NORMAL, "N", r"\det", "|", r"\pi", r"\dots")
        or term.text.startswith(r"\begin")
        or (term.sub and (term.is_bracket or term.text.lower() in arrays))
        or (term.is_derivative and not term.parts[0])
        for term in walk(row)
    )
