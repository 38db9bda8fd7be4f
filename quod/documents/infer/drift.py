"""One symbol that its author spells in two ways within a step."""

from collections.abc import Iterator
from dataclasses import replace

from quod.documents.infer.conventions import without_accents
from quod.documents.infer.expand import Pair, identity
from quod.documents.terms.term import Kind, Row, rewrite, show, walk


def with_accents_merged(pair: Pair) -> Iterator[Pair]:
    r"""Where a step has both `\hat{w}` and `w`, they may be the same."""
    first, second = (
        {
            identity(term): identity(without_accents((term,))[0])
            for term in walk(row)
            if term.kind is Kind.NAME and not term.call
        }
        for row in (pair.first, pair.second)
    )
    twins = [
        {own, plain} for own, plain in (first | second).items() if own != plain and plain in first | second
    ]
    # Two that each side keeps apart are two.
    if any(not both <= first.keys() & second.keys() for both in twins):
        yield replace(pair, first=without_accents(pair.first), second=without_accents(pair.second))


def without_sample_index(pair: Pair) -> Pair:
    """Authors drop the `i` of `x_i` midway, where no sum runs over it."""
    names = [term for term in walk(pair.first + pair.second) if term.kind is Kind.NAME]
    drifting = {
        term for term in names if show(term.sub[:1]) == "i" and term.but(sub=term.sub[1:], sup=()) in names
    }
    if any(term.bound == "i" for term in walk(pair.first + pair.second)):
        return pair
    letters = {term.text for term in drifting}

    def dropped(terms: Row) -> Row:
        return tuple(
            t.but(sub=t.sub[1:]) if t.text in letters and show(t.sub[:1]) == "i" else t for t in terms
        )

    return Pair(rewrite(pair.first, dropped), rewrite(pair.second, dropped), pair.used)
