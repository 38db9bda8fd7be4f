"""Choose which symbols are numbers, vectors and matrices: by type face, by the prose, and by what fits."""

from collections.abc import Iterator
from itertools import combinations

from quod.documents.infer.notes import Notes
from quod.documents.infer.shapes import ENTRYWISE, MATRIX, MISFIT, NUMBER, ROW_VECTOR, VECTOR, Layout
from quod.documents.infer.symbols import FUNCTION, Key, Symbols
from quod.documents.terms import vocabulary as known
from quod.documents.terms.patterns import is_index_letter
from quod.documents.terms.term import TRANSPOSE, Kind, Row, Term, split, walk

_ARRAY_SIGNS = frozenset({known.TRACE, r"\det", r"\|", r"\odot", r"\succ", r"\succeq", r"\langle", "I"})
_MAX_WORK = 6000  # terms looked at
Costs = dict[int, float]


def _prior(key: Key, use: Term, notes: Notes, has_arrays: bool) -> Costs:
    if key.indices == FUNCTION:
        return (
            {NUMBER: float(use.bold), ENTRYWISE: 1, VECTOR: 2 - 2 * use.bold} if has_arrays else {NUMBER: 0}
        )
    if key.indices == 2:
        return {NUMBER: 0}
    letter = known.letter_of(use.text)
    is_capital = _is_capital(use)
    costs: Costs
    if use.bold:
        costs = {MATRIX: 0, VECTOR: 1} if is_capital else {VECTOR: 0, MATRIX: 3}
        costs |= {ROW_VECTOR: 4, NUMBER: 6}
    elif not has_arrays:
        costs = {NUMBER: 0}
    elif is_capital and letter not in "NTL" and not key.indices:
        costs = {MATRIX: 0, VECTOR: 1, NUMBER: 1.2}
    else:
        costs = {NUMBER: 0, VECTOR: 1, MATRIX: 1.1 if is_capital else 3, ROW_VECTOR: 3.5}
    is_member = bool(key.indices) or any(
        part.kind is Kind.NAME and is_index_letter(part.text) for part in use.sub
    )
    sizes = notes.sizes(use.text, is_member)
    said = notes.kinds.get(key) if sizes is None else ROW_VECTOR if sizes[:1] == ("1",) else len(sizes)
    if said is not None and not (use.bold and costs.get(said, 0) >= 3 and said != ROW_VECTOR):
        costs = {kind: cost + (1.4 if sizes is None else 3) for kind, cost in costs.items()} | {said: 0}
    return costs


def _where_vectors_stand(row: Row) -> Iterator[Term]:
    """The names that end a transposed factor, a norm, or a factor that follows a transpose or a capital."""
    for before, term in zip((None, *row), row, strict=False):
        follows = before is not None and (TRANSPOSE in before.sup or _is_capital(before))
        if follows or TRANSPOSE in term.sup or term.text == r"\|":
            yield from _last_factors(term)
        for inner in term.rows:
            yield from _where_vectors_stand(inner)


def _last_factors(term: Term) -> Iterator[Term]:
    if term.kind is not Kind.GROUP:
        yield term
    for factors in split(term.parts[0], "+", "-") if term.kind is Kind.GROUP and term.text != "|" else ():
        yield from _last_factors(factors[-1]) if factors else ()


def _is_capital(term: Term) -> bool:
    is_letter = term.kind is Kind.NAME and not term.text.startswith((r"\mathcal", r"\text"))
    return is_letter and known.letter_of(term.text)[:1].isupper()


def fitted(rows: list[Row], symbols: Symbols, notes: Notes, fixed: dict[Key, int]) -> Layout:
    """The cheapest layout that changing one or two symbols at a time reaches."""
    terms = [term for row in rows for term in walk(row)]
    has_arrays = any(
        term.bold
        or term.text in _ARRAY_SIGNS
        or TRANSPOSE in term.sup
        or (term.is_bracket and len(term.sub) == 2)
        for term in terms
    ) or any(notes.kinds.get(key) or notes.sizes(key.stem, bool(key.indices)) for key in symbols.uses)
    priors = {
        key: {fixed[key]: 0.0}
        if key in fixed
        else {NUMBER: 0.0}
        if key.stem in symbols.counts and key.indices == 0 and not uses[0].bold
        else _prior(key, max(uses, key=lambda use: use.bold), notes, has_arrays)
        for key, uses in symbols.uses.items()
    }  # fmt: skip
    tried: dict[tuple[int, ...], tuple[float, Layout]] = {}

    def scored(kinds: dict[Key, int]) -> tuple[float, Layout]:
        if (signature := tuple(kinds.values())) not in tried:
            layout = Layout(rows, symbols, kinds)
            tried[signature] = (layout.cost + sum(priors[key][kind] for key, kind in kinds.items()), layout)
        return tried[signature]

    plain = {key: min(costs, key=costs.__getitem__) for key, costs in priors.items()}
    placed = {symbols.key(term) for row in rows for term in _where_vectors_stand(row)}
    vectors = {
        key: VECTOR for key in plain if key in placed and plain[key] == NUMBER and VECTOR in priors[key]
    }
    cost, best = min(scored(plain), scored(plain | vectors), key=lambda found: found[0])
    width = 1
    while best.cost >= (1, 1.5, MISFIT)[min(width, 3) - 1] and width < 4:
        changes = [(key, kind) for key, costs in priors.items() for kind in costs if kind != best.kinds[key]]
        if width > 1:
            changes = [(key, kind) for key, kind in changes if priors[key][kind] < 1.5]
        before = cost
        for chosen in combinations(changes, width):
            if len(tried) * len(terms) >= _MAX_WORK:
                break
            other = scored({**best.kinds, **dict(chosen)})
            if other[0] < cost:
                cost, best = other
        width = 1 if cost < before else width + 1
    best.is_forced = any(priors[key][kind] >= 3 for key, kind in best.kinds.items())
    return best
