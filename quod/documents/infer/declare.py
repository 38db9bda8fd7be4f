"""Write a reading out as the givens that its step lacks."""

from collections.abc import Iterator
from itertools import combinations

from quod.documents.infer.charity import Charity, traits_with
from quod.documents.infer.reading import Reading
from quod.documents.infer.shapes import ENTRYWISE, NUMBER, ROW_VECTOR, SCALAR
from quod.documents.infer.symbols import FUNCTION, Key
from quod.documents.terms.term import Row, show, walk
from quod.documents.terms.vocabulary import MATRIX_PROPERTIES

_RANGES = {
    "sign": r"\in \{-1, 1\}", "binary": r"\in \{0, 1\}", "chance": r"\in (0, 1)", "signed": r"\in (-1, 1)",
    "positive": "> 0",
}  # fmt: skip
_FOR_ALL = r" \text{ for all } "


def declarations(reading: Reading, charities: frozenset[Charity], laws: dict[str, Row]) -> list[str]:
    lines = [rf"{size} \in \mathbb{{N}}" for size in reading.sizes if Key(size, 0) not in reading.declared]
    lines += [rf"{size} \ge 2" for size in reading.sizes if Charity.USUAL in charities]
    lines += _indices(reading, charities)
    # `x`, `x_i` and `x_{ij}` with as many axes in all are one array, declared with the fewest indices.
    arrays: dict[tuple[str, int], Key] = {}
    for key in sorted(reading.symbols.uses, key=lambda key: (key in reading.ties, key.indices)):
        arrays.setdefault((key.stem, len(reading.layout.axes(key))), key)
    keys = [key for key in arrays.values() if key not in reading.declared and not reading.counts(key)]
    chosen = reading.random(laws)
    random = [key for key in keys if key in chosen and key not in reading.ties]
    for key in keys:
        if key.indices == FUNCTION:
            lines.append(_function(reading, key))
        elif key in reading.ties:
            lines.append(f"{_subject(reading, key)} {reading.ties[key]}")
        elif key not in random:
            lines += _fixed(reading, key, traits_with(charities, key, reading, is_random=False))
        elif not laws:
            lines += _random(reading, key, traits_with(charities, key, reading, is_random=True))
    lines += [_drawn(reading, key, laws[reading.symbols.uses[key][0].text]) for key in random if laws]
    if Charity.MOMENTS in charities and not laws:
        lines += (line for key in random for line in _moments(reading, key, key is random[0]))
    if Charity.USUAL in charities:
        lines += [_subject(reading, key) + r" \text{ iid}" for key in random if key.indices == 1 and not laws]
        groups = [[key] for key in random if key.indices == 1 and laws] + [random] * (len(random) > 1)
        lines += [
            ", ".join(_subject(reading, key) for key in group) + r" \text{ independent}" for group in groups
        ]
    return lines


def _indices(reading: Reading, charities: frozenset[Charity]) -> Iterator[str]:
    ranges = {index: reading.size(reading.layout.range_of(index)) for index in reading.indices}
    for index, size in ranges.items():
        if Key(index, 0) not in reading.declared:
            yield rf"{index} \in \{{1, \dots, {size}\}}"
    for pair in combinations(ranges, 2):
        if ranges[pair[0]] == ranges[pair[1]] and Charity.USUAL in charities:
            is_said = any(any(reading.notes.definitions(index)) for index in pair)
            yield (" = " if Charity.SAME_INDEX in charities and is_said else r" \ne ").join(pair)


def _sizes(reading: Reading, key: Key) -> tuple[list[str], list[str]]:
    """Of the whole array, and of one member if it is a family."""
    sizes = [reading.size(axis) for axis in reading.layout.axes(key)]
    return sizes, sizes[1:] if key.indices == 1 else sizes


def _subject(reading: Reading, key: Key) -> str:
    if key.indices != 1:
        return key.stem
    return rf"{key.stem}_1, \dots, {key.stem}_{{{_sizes(reading, key)[0][0]}}}"


def _space(sizes: list[str], kind: int = NUMBER) -> str:
    sizes = ["1", *sizes] if kind == ROW_VECTOR else sizes
    power = sizes[0] if len("".join(sizes)) == 1 else "{" + r" \times ".join(sizes) + "}"
    return rf"\mathbb{{R}}^{power}" if sizes else r"\mathbb{R}"


def _bounds(traits: set[str]) -> str:
    return next((text for trait, text in _RANGES.items() if trait in traits), "")


def _member(key: Key) -> tuple[str, str]:
    """How to speak of any one member of a family, and the quantifier for it."""
    return (key.stem + "_a", _FOR_ALL + "a") if key.indices == 1 else (key.stem, "")


def _random(reading: Reading, key: Key, traits: set[str]) -> Iterator[str]:
    (sizes, own), subject = _sizes(reading, key), _subject(reading, key)
    yield rf"{subject} \text{{ random in }} {_space(own, reading.layout.kinds[key])}"
    if "centred" in traits:
        yield r"\mathbb{{E}}[{}] = 0{}".format(*_member(key))
    if _bounds(traits) and not sizes:
        yield f"{subject} {_bounds(traits)}"


def _moments(reading: Reading, key: Key, is_first: bool) -> Iterator[str]:
    member, each = _member(key)
    for label in ("_" + key.stem, *[""] * is_first):
        if Key(r"\mu" + label, 0) in reading.symbols.uses:
            yield rf"\mathbb{{E}}[{member}] = \mu{label}{each}"
        if Key(r"\sigma" + label, 0) in reading.symbols.uses and not _sizes(reading, key)[1]:
            yield rf"\operatorname{{Var}}({member}) = \sigma{label}^2{each}"


def _drawn(reading: Reading, key: Key, law: Row) -> str:
    index = next((part.text for term in walk(law) for part in term.sub if part.text in "ijn"), "")
    if key.indices != 1 or not index:
        return rf"{_subject(reading, key)} \sim {show(law)}"
    count = _sizes(reading, key)[0][0]
    return rf"{key.stem}_{index} \sim {show(law)} \text{{ for }} {index} = 1, \dots, {count}"


def _fixed(reading: Reading, key: Key, traits: set[str]) -> Iterator[str]:
    (sizes, own), subject, bounds = _sizes(reading, key), _subject(reading, key), _bounds(traits)
    if not own and "integer" in traits and not traits & {"binary", "sign"}:
        yield rf"{subject} \in \mathbb{{N}}"
    elif not own and bounds:
        yield f"{subject} {bounds}"
    else:
        yield rf"{subject} \in {_space(own, reading.layout.kinds[key])}"
    if sizes and Key(key.stem, len(sizes)) in reading.symbols.uses:
        entry, last, each = ("_a", "a", "a") if len(sizes) == 1 else ("_{ab}", "b", "a, b")
        if own and bounds:
            yield f"{key.stem}{entry} {bounds}{_FOR_ALL}{each}"
        if "simplex" in traits:
            yield rf"\sum_{{{last}=1}}^{{{sizes[-1]}}} {key.stem}{entry} = 1" + (_FOR_ALL + "a") * (
                last == "b"
            )
    member, each = _member(key)
    if len(own) == 1 and "unit" in traits:
        yield rf"{member}^\top {member} = 1{each}"
    if len(own) == 2:
        yield from (fact + each for fact in _properties(member, traits, own[0] == own[1]))


def _properties(matrix: str, traits: set[str], is_square: bool) -> Iterator[str]:
    if is_square:
        yield from (rf"{matrix} \text{{ {trait}}}" for trait in MATRIX_PROPERTIES if trait in traits)
        if "idempotent" in traits:
            yield from (rf"{matrix} \text{{ symmetric}}", f"{matrix} {matrix} = {matrix}")
    elif "orthogonal" in traits:
        yield rf"{matrix}^\top {matrix} = I"


def _function(reading: Reading, key: Key) -> str:
    shapes = reading.layout.arguments.get(key.stem, [SCALAR])
    spaces = [_space([reading.size(size) for size in shape if size != 1]) for shape in shapes]
    value = [] if reading.layout.kinds[key] in (NUMBER, ENTRYWISE) else _sizes(reading, key)[0]
    return f"{key.stem} : " + r" \times ".join(spaces) + rf" \to {_space(value)}"
