"""Write the givens that a step lacks."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import combinations

from quod.documents.infer.dependence import with_dependence
from quod.documents.infer.domains import traits_by_use
from quod.documents.infer.fitting import fitted
from quod.documents.infer.notes import Notes
from quod.documents.infer.opaque import Opaque
from quod.documents.infer.shapes import ENTRYWISE, MATRIX, NUMBER, ROW_VECTOR, SCALAR, Size
from quod.documents.infer.sizes import name_sizes, tie_rows
from quod.documents.infer.symbols import FUNCTION, Key, Symbols, normalised
from quod.documents.infer.values import Values
from quod.documents.terms import vocabulary as known
from quod.documents.terms.parse import parse
from quod.documents.terms.patterns import substitute
from quod.documents.terms.term import Kind, Row, Term, name, number, rewrite, show, sign, walk
from quod.errors import ReadError
from quod.read import read_expression
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.latex import latex


class Charity(Enum):
    """What an author may have taken for granted."""

    USUAL = auto()  # numbers in (0, 1), covariances positive definite, indices distinct, independence
    SIMPLEX = auto()
    BINARY = auto()
    SIGNS = auto()
    COLUMNS = auto()
    ORTHOGONAL = auto()
    IDEMPOTENT = auto()
    CENTRED = auto()
    SAME_INDEX = auto()


_COVARIANCES = frozenset({"Sigma", "Lambda", "Omega", "Psi", *"SKCHQPRV"})
_CUSTOMS = {
    Charity.SIMPLEX: ("simplex", {"pi", "gamma", "alpha", "theta", "phi", "mu", "lambda", *"pqytrwIzP"}),
    Charity.BINARY: ("binary", set("ytz")),
    Charity.SIGNS: ("sign", set("yts")),
    Charity.ORTHOGONAL: ("orthogonal", set("UVQPR")),
    Charity.IDEMPOTENT: ("idempotent", set("HP")),
}
_RANGES = {
    "sign": r"\in \{-1, 1\}", "binary": r"\in \{0, 1\}", "chance": r"\in (0, 1)", "signed": r"\in (-1, 1)",
    "positive": "> 0",
}  # fmt: skip


class Draft:
    """The rows of a step with their unknowns hidden, before any symbol has a type."""

    def __init__(self, rows: Sequence[Row], notes: Notes, coarse: bool) -> None:
        values = Values(list(rows))
        listed = [values.row(row) for row in rows]
        rows = rows if coarse else with_dependence(listed)
        self.opaque = Opaque(list(rows), coarse, set(values.indices.values()))
        self.rows = normalised([self.opaque.row(row) for row in rows])
        self.symbols = Symbols(self.rows, notes)
        self.is_lossy = values.is_lossy or (coarse and values.sums_densities) or self.opaque.is_lossy


class Reading:
    """The rows of a step with their symbols typed. `declared` holds the author's own givens."""

    def __init__(self, draft: Draft, notes: Notes, declared: Givens, as_columns: bool) -> None:
        rows, positive = draft.rows, draft.opaque.positive
        self.symbols = symbols = draft.symbols
        self._notes = notes
        self._declared = {
            key: sizes for key in symbols.uses if (sizes := _sizes_given(key, declared)) is not None
        }
        kinds = {key: max(0, len(sizes) - key.indices) for key, sizes in self._declared.items()}
        self.layout = layout = fitted(rows, symbols, notes, kinds)
        for key, sizes in self._declared.items():
            for axis, size in zip(layout.axes(key), sizes, strict=False):
                layout.join(axis, size)
        self.ties = tie_rows(layout, symbols, as_columns)
        self._names = name_sizes(layout, symbols, notes)
        self._equated = {old: (name(str(layout.find(new))),) for old, new in layout.equated.items()}
        self.rows = [substitute(rewrite(row, self._with_ranges), self._equated) for row in rows]
        self._traits = traits_by_use(rows, symbols)
        for key, uses in symbols.uses.items():
            said = notes.traits(uses[0].text) - (
                {"binary", "sign"} if "positive" in self._traits[key] else set()
            )
            self._traits[key] |= said | ({"positive"} if uses[0].text in positive else set())
        picked = (index for uses in symbols.uses.values() for use in uses for index in symbols.picks(use))
        brackets = (
            index for row in rows for term in walk(row) if term.is_bracket for index in symbols.picks(term)
        )
        self._sizes = sorted(
            {size for size in self._names.values() if not size.isdecimal() and " " not in size}
        )
        self._indices = sorted(
            {
                part.text
                for index in (*picked, *brackets, *layout.compared)
                for part in index
                if Key(part.text, 0) in symbols.uses
            }
            - {*self._sizes, *self._equated}
        )
        self._random_by_use = self._random(rows)

    def _with_ranges(self, row: Row) -> Row:
        return tuple(
            term.but(
                sub=(*term.sub, sign("="), number(1)), sup=parse(self._size(self.layout.range_of(term.bound)))
            )
            if term.bound and term.text in known.RANGES and len(term.sub) == 1 and not term.sup
            else term.but(sup=parse(self._size(self.layout.range_of(term.bound))))
            if term.bound
            and term.text in known.RANGES
            and show(term.sub[1:2]) in ("=", r"\ne")
            and not term.sup
            else term
            for term in row
        )

    @property
    def is_evident(self) -> bool:
        """Whether type faces or the prose show every array, and nothing leaves its layout to the author."""
        arrays = [key for key, kind in self.layout.kinds.items() if kind != NUMBER]
        is_plain = not any(
            term.is_derivative or term.text.startswith(r"\begin") or term.text in (r"\dots", ",", ";", r"\cdot")
            or term.text.startswith((r"\mathcal", r"\text"))
            for row in self.rows
            for term in walk(row)
        )  # fmt: skip
        return (
            is_plain
            and len(self.rows) == 1
            and bool(arrays)
            and not self.layout.is_forced
            and all(
                self.symbols.uses[key][0].bold or self._notes.sizes(key.stem, bool(key.indices))
                for key in arrays
            )
        )

    @property
    def notes_on_sizes(self) -> list[str]:
        return [f"{old} = {show(new)}" for old, new in self._equated.items()]

    def _random(self, rows: list[Row]) -> set[Key]:
        """What the prose calls random, and what stands nowhere but under an expectation."""
        inside: set[Key | None] = set()
        outside: set[Key | None] = set()

        def visit(row: Row, found: set[Key | None]) -> None:
            for term in row:
                found.add(self.symbols.key(term))
                for inner in term.rows:
                    visit(inner, inside if term.text in known.MOMENTS and inner is term.call else found)

        for row in rows:
            visit(row, outside)
        return {
            key
            for key in self.symbols.uses
            if key in inside - outside
            and key.indices != FUNCTION
            and key.stem not in (*self._sizes, *self._indices)
            and (
                "random" in self._traits[key]
                or not ("fixed" in self._traits[key] or self.layout.kinds[key] == MATRIX)
            )
        }

    def givens(self, charities: frozenset[Charity], laws: dict[str, Row]) -> list[str]:
        uses = self.symbols.uses
        self.random = {key for key in uses if uses[key][0].text in laws} if laws else self._random_by_use
        lines = [rf"{size} \in \mathbb{{N}}" for size in self._sizes if Key(size, 0) not in self._declared]
        if Charity.USUAL in charities:
            lines += [rf"{size} \ge 2" for size in self._sizes]
        lines += self._index_givens(charities)
        objects: dict[tuple[str, int], Key] = {}
        for key in sorted(self.symbols.uses, key=lambda key: (key in self.ties, key.indices)):
            if key.indices != 0 or key.stem not in (*self._sizes, *self._indices, *self._equated):
                objects.setdefault((key.stem, len(self.layout.axes(key))), key)
        keys = [key for key in objects.values() if key not in self._declared]
        drawn = [key for key in keys if laws and key in self.random]
        for key in keys:
            if key.indices == FUNCTION:
                lines.append(self._function(key))
            elif key in self.ties:
                lines.append(f"{self._subject(key)} {self.ties[key]}")
            elif key not in drawn:
                lines += self._object(key, self._with_charity(key, charities))
        for key in drawn:
            law = laws[self.symbols.uses[key][0].text]
            index = next((part.text for term in walk(law) for part in term.sub if part.text in "ijn"), "")
            if key.indices and index:
                count = self._size(self.layout.axes(key)[0])
                lines.append(
                    rf"{key.stem}_{index} \sim {show(law)} \text{{ for }} {index} = 1, \dots, {count}"
                )
            else:
                lines.append(rf"{self._subject(key)} \sim {show(law)}")
        random = [key for key in keys if key in self.random and key not in self.ties]
        if Charity.USUAL in charities and (len(random) > 1 or any(key.indices for key in random)):
            lines += [rf"{self._subject(key)} \text{{ independent}}" for key in random if key.indices == 1]
            lines += [rf"{', '.join(map(self._subject, random))} \text{{ independent}}"] * (len(random) > 1)
        return lines

    def _index_givens(self, charities: frozenset[Charity]) -> Iterator[str]:
        ranges = {index: self._size(self.layout.range_of(index)) for index in self._indices}
        for index, size in ranges.items():
            if Key(index, 0) not in self._declared:
                yield rf"{index} \in \{{1, \dots, {size}\}}"
        for first, second in combinations(ranges, 2):
            if ranges[first] == ranges[second] and charities & {Charity.SAME_INDEX, Charity.USUAL}:
                is_said = any(self._notes.definitions(first)) or any(self._notes.definitions(second))
                yield (
                    f"{first} = {second}"
                    if Charity.SAME_INDEX in charities and is_said
                    else rf"{first} \ne {second}"
                )

    def _with_charity(self, key: Key, charities: frozenset[Charity]) -> set[str]:
        use = self.symbols.uses[key][0]
        letter = known.letter_of(use.text) if r"\mathcal" not in use.text else ""
        traits = set(self._traits[key])
        is_matrix = self.layout.kinds[key] == MATRIX or key.indices == 2
        if letter == "sigma" and self.layout.kinds[key] == NUMBER:
            traits.add("positive")
        if letter == "Sigma" or "covariance" in traits:
            traits.add("positive definite" if is_matrix else "positive")
        if Charity.USUAL in charities and is_matrix:
            is_described = bool(self._notes.hints(use.text))
            said = self._notes.mentioned & {"symmetric", "positive definite", "positive semidefinite"}
            is_inverted = any(show(other.sup) == "- 1" for other in self.symbols.uses[key])
            if said or (not is_described and (letter in _COVARIANCES or is_inverted)):
                traits.add("positive definite")
        if Charity.USUAL in charities and self.layout.kinds[key] == NUMBER and key not in self.random:
            traits |= {"chance"} if "integer" not in traits else set()
        for charity, (trait, customary) in _CUSTOMS.items():
            if trait in ("orthogonal", "idempotent") and (
                self._notes.hints(use.text) or len(self.symbols.uses[key]) < 2
            ):
                continue
            if (
                charity in charities
                and not (trait in _RANGES and "positive" in traits)
                and (letter in customary or (trait == "simplex" and not letter))
            ):
                traits.add(trait)
        if (
            Charity.CENTRED in charities
            and key in self.random
            and letter in ("epsilon", "varepsilon", *"euzZnv")
        ):
            traits.add("centred")
        return traits

    def _object(self, key: Key, traits: set[str]) -> Iterator[str]:
        sizes = [self._size(axis) for axis in self.layout.axes(key)]
        own = sizes[1:] if key.indices == 1 else sizes
        subject = self._subject(key)
        space = _space(["1", *own] if self.layout.kinds[key] == ROW_VECTOR else own)
        bounds = next((text for trait, text in _RANGES.items() if trait in traits), "")
        if key in self.random:
            yield rf"{subject} \text{{ random in }} {space}"
            if "centred" in traits:
                yield (
                    rf"\mathbb{{E}}[{key.stem}{'_i' * key.indices}] = 0"
                    + r" \text{ for all } i" * key.indices
                )
            if bounds and not sizes:
                yield f"{subject} {bounds}"
            return
        if not own:
            is_whole = "integer" in traits and not traits & {"binary", "sign"}
            yield subject + " " + (r"\in \mathbb{N}" if is_whole else bounds or r"\in \mathbb{R}")
        else:
            yield rf"{subject} \in {space}"
        entry = key.stem + ("_a", "_{ab}")[len(sizes) > 1]
        has_entries = any(
            other.stem == key.stem and other.indices == len(sizes) for other in self.symbols.uses
        )
        if own and bounds and has_entries:
            yield rf"{entry} {bounds} \text{{ for all }} {'a, b'[: 3 * len(sizes) - 2]}"
        if "simplex" in traits and 0 < len(sizes) < 3 and has_entries:
            rest = r" \text{ for all } a" * (len(sizes) == 2)
            yield rf"\sum_{{{entry.rstrip('}')[-1]}=1}}^{{{sizes[-1]}}} {entry} = 1{rest}"
        member, each = (key.stem + "_a", r" \text{ for all } a") if key.indices == 1 else (key.stem, "")
        if len(own) == 1 and "unit" in traits:
            yield rf"{member}^\top {member} = 1{each}"
        if len(own) == 2:
            yield from (fact + each for fact in _properties(member, traits, own[0] == own[1]))

    def _function(self, key: Key) -> str:
        shapes = self.layout.arguments.get(key.stem, [SCALAR])
        spaces = [_space([self._size(size) for size in shape if size != 1]) for shape in shapes]
        is_vector = self.layout.kinds[key] not in (NUMBER, ENTRYWISE)
        value = _space([self._size(self.layout.axes(key)[0])] if is_vector else [])
        return f"{key.stem} : " + r" \times ".join(spaces) + rf" \to {value}"

    def _subject(self, key: Key) -> str:
        if key.indices != 1:
            return key.stem
        return rf"{key.stem}_1, \dots, {key.stem}_{{{self._size(self.layout.axes(key)[0])}}}"

    def _size(self, size: Size) -> str:
        root = self.layout.find(size)
        return self._names.get(root) or (root if isinstance(root, str) else "3")


def _properties(matrix: str, traits: set[str], is_square: bool) -> Iterator[str]:
    if is_square:
        yield from (rf"{matrix} \text{{ {trait}}}" for trait in known.MATRIX_PROPERTIES if trait in traits)
        if "idempotent" in traits:
            yield from (rf"{matrix} \text{{ symmetric}}", f"{matrix} {matrix} = {matrix}")
    elif "orthogonal" in traits:
        yield rf"{matrix}^\top {matrix} = I"


def _space(sizes: list[str]) -> str:
    return r"\mathbb{R}" + ("^{" + r" \times ".join(sizes) + "}") * bool(sizes)


def _sizes_given(key: Key, declared: Givens) -> list[str] | None:
    """The lengths of all of a symbol's axes, if a given declares it."""
    if not declared.symbols or key.indices == FUNCTION:
        return None
    try:
        node = read_expression(key.stem + ("", "_1", "_{1,1}")[key.indices], declared)
    except ReadError:
        return None
    if not node.free:
        return None
    whole = node.args[0] if key.indices and node.op in ("entry", "row") else node
    sizes = [latex(size) for size in whole.shape if size != build.ONE]
    return [""] * (key.indices * (whole is node)) + sizes
