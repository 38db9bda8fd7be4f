r"""Sums and integrals over the values of a variable, as in `\sum_x x p(x)`, as sums over a list of them."""

from quod.documents.infer.densities import is_density, marginalised
from quod.documents.infer.opaque import is_built_in
from quod.documents.terms import vocabulary as known
from quod.documents.terms.patterns import is_index_letter
from quod.documents.terms.term import Kind, Row, Term, bracketed, name, rewrite, show, walk

_INDICES = "abcuvrsgh"


def with_weights(row: Row, whole: Row) -> Row:
    r"""`E_q[f]` as `\int q(z) f dz`, where the step has such an integral or sum."""
    weights = [
        (total, density)
        for total in walk(whole)
        if total.bound and total.text in (r"\sum", r"\int")
        for density in total.call
        if is_density(density) and density.call[0].text == total.bound
    ]

    def weighted(term: Term) -> Term:
        for total, density in weights if term.text == known.EXPECTATION and term.call else ():
            named = [part for part in walk(term.sub) if part.text == density.text]
            if named and show(named[0].call) in ("", show(density.call)):
                return bracketed((total.but(call=(density, bracketed(term.call))),)).but(sup=term.sup)
        return term

    return rewrite(row, lambda terms: tuple(map(weighted, terms))) if weights else row


class Values:
    """`is_lossy` is set where the step may rest on which values there are."""

    def __init__(self, rows: list[Row]) -> None:
        taken = {term.text for row in rows for term in walk(row)}
        self._spare = iter([letter for letter in _INDICES if letter not in taken])
        self.indices: dict[str, str] = {}
        self.is_lossy = self.sums_densities = False

    def row(self, row: Row) -> Row:
        return rewrite(row, lambda terms: tuple(map(self._term, terms)))

    def _term(self, term: Term) -> Term:
        if not term.bound or term.text not in (*known.RANGES, r"\int"):
            return term
        is_abstract = any(t.kind is Kind.NAME and t.call and not is_built_in(t) for t in walk(term.call))
        has_set = any(part.text == r"\in" for part in term.sub)
        if term.text == r"\int":
            self.is_lossy |= is_abstract == bool(term.sup)
            if not is_abstract:
                return term
            # All that is known of such an integral is that it is linear, as a sum is.
            term = term.but(text=r"\sum", sub=term.parts[0], sup=())
        self.sums_densities |= not term.sup and any(map(is_density, walk(term.call)))
        if term.text == r"\sum" and (summed := marginalised(term)) is not None:
            return bracketed(summed)
        if term.sup or (len(term.sub) > 1 and not has_set):
            return term
        if any(
            part.text == term.bound for inner in walk(term.call) for part in inner.sub
        ) and is_index_letter(term.bound):
            return term
        self.is_lossy |= not is_abstract and not has_set
        if term.bound not in self.indices:
            self.indices[term.bound] = next(self._spare, term.bound)
        index = name(self.indices[term.bound])

        def member(inner: Term) -> Term:
            if inner.kind is not Kind.NAME or inner.text != term.bound or inner.call:
                return inner
            return inner.but(text=inner.text.rstrip("'"), sub=(index, *inner.sub))

        body = rewrite(term.call, lambda terms: tuple(map(member, terms)))
        return term.but(parts=((index,),), sub=(index, *term.sub[1:]), call=body)
