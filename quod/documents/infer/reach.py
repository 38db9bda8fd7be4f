r"""How far a sum, a product or a derivative without brackets reaches, where authors differ."""

from collections.abc import Iterator

from quod.documents.terms.calls import EVENTS
from quod.documents.terms.term import Kind, Row, free_names, rewrite, split


def other_reaches(first: Row, second: Row) -> Iterator[tuple[Row, Row]]:
    """With each side, or both, read the other way."""
    for change in (_to_the_end, _without_last_factors):
        others = [rewrite(row, change) for row in (first, second)]
        yield from ((others[0], others[1]), (others[0], second), (first, others[1]))


def _to_the_end(row: Row) -> Row:
    r"""`\sum_i a_i + b` as `\sum_i (a_i + b)`."""
    for at, term in enumerate(row):
        rest = split(row[at + 1 :], *EVENTS, ",")[0]
        reaches = term.kind is Kind.BINDER and (term.text == r"\sum" or term.is_derivative)
        is_closed = len(term.call) == 1 and term.call[0].is_bracket and not term.call[0].sup
        if reaches and rest and rest[0].text in ("+", "-") and not is_closed:
            return (*row[:at], term.but(call=term.call + rest), *row[at + 1 + len(rest) :])
    return row


def _without_last_factors(row: Row) -> Row:
    r"""`\prod_i a_i \, b` as `(\prod_i a_i) b`."""
    changed: Row = ()
    for term in row:
        end = len(term.call)
        while term.text == r"\prod" and end > 1 and term.bound not in free_names(term.call[end - 1 : end]):
            end -= 1
        changed += (term.but(call=term.call[:end]), *term.call[end:])
    return changed
