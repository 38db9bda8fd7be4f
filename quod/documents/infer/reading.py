"""The rows of a step with their symbols typed."""

from quod.documents.infer.domains import traits_by_use
from quod.documents.infer.draft import Draft
from quod.documents.infer.fitting import fitted
from quod.documents.infer.notes import Notes
from quod.documents.infer.shapes import MATRIX, NUMBER, STRAIN, Size
from quod.documents.infer.sizes import name_sizes, tie_rows
from quod.documents.infer.symbols import FUNCTION, Key
from quod.documents.terms import vocabulary as known
from quod.documents.terms.parse import parse
from quod.documents.terms.patterns import substitute
from quod.documents.terms.term import Row, Term, name, number, rewrite, show, sign, walk
from quod.errors import ReadError
from quod.read import read_expression
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.latex import latex

# Where one of these stands, authors differ on what is a row and what a column.
_LOOSE = (r"\begin", r"\mathcal", r"\text", r"\dots", r"\cdot", r"\nabla", ",", ";")


class Reading:
    """`declared` has the symbols of the author's own givens, and `equated` the sizes that had to be one."""

    def __init__(
        self, draft: Draft, notes: Notes, givens: Givens, as_columns: bool, are_numbers: bool
    ) -> None:
        self.symbols = symbols = draft.symbols
        self.notes = notes
        found = {key: _sizes_given(key, givens) for key in symbols.uses}
        self.declared = {key: sizes for key, sizes in found.items() if sizes is not None}
        kinds = {key: max(0, len(sizes) - key.indices) for key, sizes in self.declared.items()}
        kinds = dict.fromkeys(symbols.uses, NUMBER) | kinds if are_numbers else kinds
        self.layout = layout = fitted(draft.rows, symbols, notes, kinds)
        for key, sizes in self.declared.items():
            for axis, size in zip(layout.axes(key), sizes, strict=False):
                layout.join(axis, size)
        self.ties = tie_rows(layout, symbols, as_columns)
        self._names = name_sizes(layout, symbols, notes)
        self.equated = {old: (name(str(layout.find(new))),) for old, new in layout.equated.items()}
        self.rows = [
            substitute(rewrite(row, lambda terms: tuple(map(self._with_range, terms))), self.equated)
            for row in draft.rows
        ]
        self.sizes = sorted(
            {size for size in self._names.values() if not size.isdecimal() and " " not in size}
        )
        self.indices = self._free_indices(draft.rows)
        self.traits = traits_by_use(draft.rows, symbols)
        for key, traits in self.traits.items():
            letter = symbols.uses[key][0].text
            traits |= {"positive"} if letter in draft.opaque.positive else set()
            traits |= notes.traits(letter) - ({"binary", "sign"} if "positive" in traits else set())

    def size(self, size: Size) -> str:
        root = self.layout.find(size)
        return self._names.get(root) or (root if isinstance(root, str) else "3")

    def counts(self, key: Key) -> bool:
        """Whether it is a size or an index."""
        return key.indices == 0 and key.stem in (*self.sizes, *self.indices, *self.equated)

    @property
    def is_evident(self) -> bool:
        """Whether type faces or the prose show every array, so that a misfit is the author's."""
        arrays = [key for key, kind in self.layout.kinds.items() if kind != NUMBER]
        if not arrays or len(self.rows) > 1 or self.layout.is_forced:
            return False
        terms = walk(self.rows[0])
        return not any(
            term.text.startswith(_LOOSE) or (term.bold and show(term.sup) == "2") for term in terms
        ) and all(
            self.symbols.uses[key][0].bold or self.notes.sizes(key.stem, bool(key.indices)) for key in arrays
        )

    @property
    def is_strained(self) -> bool:
        return (self.layout.cost >= STRAIN or self.layout.is_forced) and not self.is_evident

    def random(self, laws: dict[str, Row]) -> set[Key]:
        """What has one of the laws or, with none, what stands nowhere but under an expectation."""
        if laws:
            return {key for key, uses in self.symbols.uses.items() if uses[0].text in laws}
        inside: set[Key | None] = set()
        outside: set[Key | None] = set()

        def visit(row: Row, found: set[Key | None]) -> None:
            for term in row:
                found.add(self.symbols.key(term))
                for inner in (*term.parts, term.sup, term.call):  # the `X` of `\mu_X` is only a label
                    visit(inner, inside if term.text in known.MOMENTS and inner is term.call else found)

        for row in self.rows:
            visit(row, outside)
        found = {
            key
            for key, traits in self.traits.items()
            if key in inside - outside and key.indices != FUNCTION and not self.counts(key)
            if "random" in traits or not ("fixed" in traits or self.layout.kinds[key] == MATRIX)
        }
        return {key for key in found if not key.stem.startswith((r"\mu", r"\sigma"))} or found

    def _free_indices(self, rows: list[Row]) -> list[str]:
        scripted = [use for uses in self.symbols.uses.values() for use in uses]
        scripted += [term for row in rows for term in walk(row) if term.is_bracket]
        picks = [*self.layout.compared, *(index for term in scripted for index in self.symbols.picks(term))]
        letters = {part.text for index in picks for part in index if Key(part.text, 0) in self.symbols.uses}
        return sorted(letters - {*self.sizes, *self.equated})

    def _with_range(self, term: Term) -> Term:
        if not term.bound or term.text not in known.RANGES or term.sup:
            return term
        sub = term.sub if term.sub[1:] else (*term.sub, sign("="), number(1))
        is_open = show(sub[1:2]) in ("=", r"\ne")
        return term.but(sub=sub, sup=parse(self.size(self.layout.range_of(term.bound)))) if is_open else term


def _sizes_given(key: Key, givens: Givens) -> list[str] | None:
    """The lengths of all of a symbol's axes, if a given declares it."""
    if not givens.symbols or key.indices == FUNCTION:
        return None
    try:
        node = read_expression(key.stem + ("", "_1", "_{1,1}")[key.indices], givens)
    except ReadError:
        return None
    if not node.free:
        return None
    whole = node.args[0] if key.indices and node.op in ("entry", "row") else node
    sizes = [latex(size) for size in whole.shape if size != build.ONE]
    return [""] * (key.indices * (whole is node)) + sizes
