"""Which names of a step are symbols of their own, and which are entries or members of one."""

from collections import defaultdict
from typing import NamedTuple

from quod.documents.infer.notes import Notes
from quod.documents.infer.opaque import bound_letters, is_built_in
from quod.documents.terms import vocabulary as known
from quod.documents.terms.patterns import is_index_letter, spelling
from quod.documents.terms.term import (
    TRANSPOSE,
    Kind,
    Row,
    Term,
    every_row,
    free_names,
    rewrite,
    show,
    split,
    walk,
)

FUNCTION = -1


class Key(NamedTuple):
    """A name with its label, and how many indices it is written with."""

    stem: str
    indices: int


def normalised(rows: list[Row]) -> list[Row]:
    """Bold is kept only where one side has a letter in both faces; `a_{ij}` is an entry of `A`."""
    names = [term for row in rows for term in walk(row) if term.kind is Kind.NAME and not term.call]
    capitals = {term.text for term in names if term.text.isupper() and not term.sub}
    twins: set[tuple[str, int]] = set()
    for side in (side for row in rows for side in split(row, "=")):
        faces = {(t.text, len(t.sub), t.bold) for t in walk(side) if t.kind is Kind.NAME and not t.call}
        twins |= {(text, size) for text, size, bold in faces if bold and (text, size, False) in faces}

    def change(term: Term) -> Term:
        if term.kind is not Kind.NAME or term.call:
            return term
        if term.bold and (term.text, len(term.sub)) in twins:
            return term.but(text=rf"\mathbf{{{term.text}}}")
        is_entry = len(_pieces(term.sub)) == 2 and term.text.upper() in capitals and len(term.text) == 1
        return term.but(text=term.text.upper()) if is_entry and not term.bold else term

    return [rewrite(row, lambda terms: tuple(map(change, terms))) for row in rows]


def _pieces(sub: Row) -> list[Row]:
    if any(term.kind is Kind.SIGN for term in sub):
        return split(sub, ",")
    return [(term,) for term in sub]


class Symbols:
    def __init__(self, rows: list[Row], notes: Notes) -> None:
        self.bound = bound_letters(rows)
        self.free = set().union(*map(free_names, rows))
        self._terms = [term for row in rows for term in walk(row)]
        self._listed = {
            inner.text
            for row in every_row(rows)
            if any(term.text == r"\dots" for term in row)
            for inner in walk(row)
        }
        self._pi_is_free = bool(notes.hints(r"\pi")) or any(r"1 - \pi" in show(row) for row in rows)
        self._e_is_free = any(
            term.text == "e" and (term.sub or TRANSPOSE in term.sup) for term in self._terms
        )
        self._e_is_free |= bool(notes.hints("e")) or any(notes.definitions("e"))
        self._indexed = self._indexed_letters(notes)
        self._keys: dict[Term, Key | None] = {}
        self.uses: dict[Key, list[Term]] = defaultdict(list)
        for row in rows:
            self._collect(row)
        # The letters that only count: indices, the ends of sums, and the sizes of identities.
        self.counts = {
            part.text
            for term in self._terms
            for row in ((term.sub[1:], term.sup) if term.text in known.RANGES else self._scripts(term))
            for part in row
        }

    def _scripts(self, term: Term) -> list[Row]:
        return [term.sub] if self.is_identity(term) else [] if term.kind is Kind.BINDER else self.picks(term)

    def _indexed_letters(self, notes: Notes) -> set[str]:
        names = [term for term in self._terms if term.kind is Kind.NAME and not term.call]
        arrays = {
            term.text
            for term in names
            if not term.sub
            and (
                term.bold
                or term.sup == (TRANSPOSE,)
                or term.text.isupper()
                or notes.kinds.get((term.text, 0))
                or notes.sizes(term.text, False)
            )
        }
        bare = {term.text for term in names if not term.sub}
        picks = any(
            (term.sub and term.is_bracket) or (term.text == r"\delta" and term.sub) for term in self._terms
        )
        picks |= any(term.text == known.INDICATOR or "cases" in term.text for term in self._terms)
        matrices = {term.text for term in names if term.text.isupper() and len(_pieces(term.sub)) in (0, 2)}
        has_arrays = any(term.bold or TRANSPOSE in term.sup for term in self._terms)
        depths: dict[str, set[int]] = defaultdict(set)
        for term in names:
            depths[term.text].add(len(_pieces(term.sub)) if not (term.bold and 0 in depths[term.text]) else 0)
        indexed = set()
        for term in names:
            letters = {part.text for part in term.sub if part.kind is Kind.NAME}
            by_letter = bool(letters) and all(map(is_index_letter, letters))
            is_entry = term.text in arrays or (term.text in bare and bool(arrays))
            is_entry |= term.text in matrices and any(other.text == term.text.lower() for other in names)
            if (
                letters & self.bound
                or (term.sub and term.text in self._listed)
                or (by_letter and (picks or (is_entry and not term.bold)))
                or (by_letter and has_arrays and len(depths[term.text]) > 1)
                or (by_letter and term.bold and term.text.islower() and term.text.upper() in matrices)
            ):
                indexed.add(term.text)
        return indexed

    def picks(self, term: Term) -> list[Row]:
        """The indices of a name, or none if its subscript is a label."""
        if not term.sub or (term.kind is Kind.NAME and term.text not in self._indexed):
            return []
        pieces = _pieces(term.sub)
        letters = [part.text for piece in pieces for part in piece if part.kind is Kind.NAME]
        if len(pieces) > 2 or any(show(piece) in ("0", "") for piece in pieces):
            return []
        return pieces if all(is_index_letter(letter) or letter in self.bound for letter in letters) else []

    def is_last(self, letter: str) -> bool:
        r"""Whether this index ends a list, as `n` does in `x_1 + \dots + x_n`."""
        return letter in self._listed and letter not in "ijl"

    def is_constant(self, term: Term) -> bool:
        if term.text == "e":
            is_plain = term.sup != (TRANSPOSE,) and not term.sub and not term.bold
            return is_plain and (bool(term.sup) or not self._e_is_free)
        if term.text == r"\delta":
            return len(self.picks(term)) == 2
        return term.text == r"\pi" and not term.sub and not term.bold and not self._pi_is_free

    def is_identity(self, term: Term) -> bool:
        return term.text in ("I", r"\mathbf{I}") and len(_pieces(term.sub)) != 2 and not self.picks(term)

    def key(self, term: Term) -> Key | None:
        """None for what `quod.read` knows by itself."""
        if term.kind is not Kind.NAME:
            return None
        if term not in self._keys:
            self._keys[term] = self._key(term)
        return self._keys[term]

    def _key(self, term: Term) -> Key | None:
        if self.is_constant(term) or self.is_identity(term):
            return None
        if term.call:
            return None if is_built_in(term) else Key(term.text, FUNCTION)
        picks = self.picks(term)
        return Key(spelling(term.but(sub=()) if picks else term), len(picks))

    def _collect(self, row: Row, hidden: frozenset[str] = frozenset()) -> None:
        for term in row:
            if (key := self.key(term)) and (term.sub or term.call or term.text not in hidden):
                self.uses[key].append(term)
            counts = term.text in known.RANGES or term.text in (r"\int", r"\lim")
            inside = hidden | {term.bound} if counts else hidden
            labelled = term.kind is Kind.NAME and not self.picks(term) and not self.is_identity(term)
            is_norm = term.text == r"\|" and not show(term.sub).islower()
            for inner in term.rows:
                if inner and not (inner is term.sub and (labelled or is_norm)):
                    self._collect(inner, inside)

    def atoms(self, row: Row) -> set[str]:
        """The things that a formula speaks of, whatever their indices. A matrix and its rows are one."""
        keys = (self.key(term) for term in walk(row))
        stems = {key.stem for key in keys if key and key in self.uses} - self.counts
        rows = {known.letter_of(text).upper(): text for text in sorted(self._indexed) if text.islower()}
        return {rows.get(stem, stem) for stem in stems}
