"""Name the sizes that a layout leaves unknown."""

from itertools import chain, count

from quod.documents.infer.notes import Notes
from quod.documents.infer.shapes import Layout, Size
from quod.documents.infer.symbols import Key, Symbols
from quod.documents.terms.vocabulary import letter_of

_COUNTS, _DIMENSIONS = "nNmMTK", "dDnNkKpm"


def tie_rows(layout: Layout, symbols: Symbols, as_columns: bool) -> dict[Key, str]:
    """Vectors `x_i` beside a matrix `X` are its rows, or its columns. Returns the words for each family."""
    ties = {}
    for key in symbols.uses:
        stem = letter_of(key.stem).upper()
        matrix = next(
            (other for other in symbols.uses if other.stem == stem and len(layout.axes(other)) == 2), None
        )
        if key.indices == 1 and key.stem.islower() and matrix and len(own := layout.axes(key)) == 2:
            axes = layout.axes(matrix)
            height, width, members, length = map(layout.find, axes + own)
            by_columns = as_columns or (height != width and (length == height or members == width))
            for first, second in zip(own, axes[::-1] if by_columns else axes, strict=True):
                layout.join(first, second)
            ties[key] = rf"\text{{ {'columns' if by_columns else 'rows'} of }} {stem}"
    return ties


def name_sizes(layout: Layout, symbols: Symbols, notes: Notes) -> dict[Size, str]:
    """By what the prose says, else by a letter of the step that could be that size, else by a new one."""
    names: dict[Size, str] = {}
    indices = {
        index[0].text for uses in symbols.uses.values() for use in uses for index in symbols.picks(use)
    }
    axes = [
        (key, place, layout.find(axis)) for key in symbols.uses for place, axis in enumerate(layout.axes(key))
    ]
    for key, place, size in axes:
        said = notes.sizes(key.stem.partition("_")[0], bool(key.indices)) or ()
        said = tuple(name for name in said if name != "1")
        name = said[place - key.indices] if 0 <= place - key.indices < len(said) else ""
        if isinstance(size, str):
            names[size] = size
        elif name and name not in indices and (name not in symbols.free or _is_number(name, layout, symbols)):
            names.setdefault(size, name)
    taken = {use.text for uses in symbols.uses.values() for use in uses} | symbols.bound | symbols.free
    spare = chain("ndmrs", (f"n_{number}" for number in count(1)))
    others = [layout.range_of(index) for index in sorted(indices) if Key(index, 0) in symbols.uses]
    others += map(layout.range_of, layout.unbounded)
    for is_count, size in [
        *((place < key.indices, size) for key, place, size in axes),
        *((True, s) for s in others),
    ]:
        if size not in names:
            used = {*names.values(), *indices}
            letters = _COUNTS if is_count else _DIMENSIONS
            own = [name for name in letters if name not in used and _is_number(name, layout, symbols)]
            own = [name for name in own if name != "p" or name in symbols.counts or r"\pi" in symbols.free]
            names[size] = (
                size
                if isinstance(size, str)
                else own[0]
                if own
                else next(n for n in spare if n not in used | taken)
            )
    return names


def _is_number(name: str, layout: Layout, symbols: Symbols) -> bool:
    return Key(name, 0) in symbols.uses and not layout.axes(Key(name, 0))
