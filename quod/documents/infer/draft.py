"""The rows of a step with their unknowns hidden, before any symbol has a type."""

from collections.abc import Sequence

from quod.documents.infer.dependence import with_dependence
from quod.documents.infer.notes import Notes
from quod.documents.infer.opaque import Opaque
from quod.documents.infer.symbols import Symbols, normalised
from quod.documents.infer.values import Values
from quod.documents.terms.term import Row


class Draft:
    """A lossy one can confirm its step, but its failure may be the draft's own fault."""

    def __init__(self, rows: Sequence[Row], notes: Notes, coarse: bool) -> None:
        values = Values(list(rows))
        listed = [values.row(row) for row in rows]
        rows = rows if coarse else with_dependence(listed)
        self.opaque = Opaque(list(rows), coarse, set(values.indices.values()))
        self.rows = normalised([self.opaque.row(row) for row in rows])
        self.symbols = Symbols(self.rows, notes)
        self.is_lossy = values.is_lossy or (coarse and values.sums_densities) or self.opaque.is_lossy
