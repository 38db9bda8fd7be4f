"""Subscripts: picking entries and members, and finding what an index runs over."""

from fractions import Fraction

from quod.errors import ReadError
from quod.read.parser import Parser, Stretch
from quod.read.token import NAME, NUMBER
from quod.tree import build
from quod.tree.build import ONE
from quod.tree.givens import Givens
from quod.tree.node import BOUND_FROM, Node

_WHOLE = ([":"], [r"\cdot"], ["*"], ["."])


def _parts(parser: Parser, stretch: Stretch, most: int) -> list[Node | None]:
    """The indices in a subscript; None for the `:` that takes a whole row or column."""
    parts = parser.split(stretch)
    tokens = parser.tokens[slice(*stretch)]
    if len(parts) == 1 and most > 1:
        if (
            len(tokens) == 1
            and tokens[0].kind == NUMBER
            and len(tokens[0].text) == 2
            and tokens[0].text.isdigit()
        ):
            return [build.number(int(digit)) for digit in tokens[0].text]
        starts = [place for place in parser.outer(stretch) if parser.tokens[place].text != "'"]
        simple = all(
            parser.tokens[place].kind in (NAME, NUMBER)
            or parser.tokens[place].text in ("(", ":", r"\cdot", "*")
            for place in starts
        )
        if simple and 1 < len(starts) <= most:
            parts = list(zip(starts, [*starts[1:], stretch[1]], strict=True))
    return [None if parser.texts(part) in _WHOLE else parser.value(part) for part in parts]


def is_rank(parser: Parser, stretch: Stretch) -> bool:
    """The `(1)` of the order statistic `X_{(1)}`."""
    return parser.look(stretch[0]).text == "(" and parser.after(stretch[0]) == stretch[1]


def read_indices(parser: Parser, stretch: Stretch, most: int) -> list[Node]:
    indices = [index for index in _parts(parser, stretch, most) if index is not None]
    if not 0 < len(indices) <= most:
        raise ReadError(
            f"expected at most {most} {'index' if most == 1 else 'indices'}", parser.span(*stretch)
        )
    return indices


def check_index(parser: Parser, index: Node, size: Node | None, first: int) -> None:
    value: Fraction | None = index.value if index.op == "number" else None
    if index.op == "neg" and index.args[0].op == "number":
        value = -index.args[0].value
    if value is not None:
        if value < 1 or value.denominator > 1:
            raise parser.error("an index is a whole number from 1 up: declare this name on its own", first)
        if size is not None and size.op == "number" and value > size.value:
            raise parser.error(f"this index is past the last one, {size.value}", first)
    symbol = parser.givens.symbols.get(index.name) if index.op == "symbol" else None
    if symbol and not symbol.integer and index not in parser.bound.values():
        raise parser.error(
            rf"`{index.name}` is an index here: declare it as `{index.name} \in \{{1, \dots, n\}}`", first
        )


def entry(parser: Parser, array: Node, indices: list[Node], first: int) -> Node:
    sizes = [size for size in array.shape if size != ONE] if len(indices) == 1 else array.shape
    if not array.shape:
        raise parser.error("a number has no entries", first)
    for index, size in zip(indices, sizes, strict=False):
        check_index(parser, index, size, first)
    return build.entry(array, *indices)


def subscripted(parser: Parser, array: Node, stretch: Stretch, first: int) -> Node:
    """An entry, a row or a column."""
    if is_rank(parser, stretch):
        raise parser.error("a subscript in brackets is not an index: define this name", first)
    is_matrix = bool(array.shape) and ONE not in array.shape
    match _parts(parser, stretch, 2 if is_matrix else 1):
        case [Node() as index, None] if is_matrix:
            return build.transpose(build.row(array, index))
        case [None, Node() as index] if is_matrix:
            return build.column(array, index)
        case [Node() as index] if is_matrix:
            reading = parser.choose(first, r"declare `\text{rows of}` or `\text{columns of}` the matrix", 3)
            row = build.row(array, index)
            return (row, build.transpose(row), build.column(array, index))[reading]
        case parts if all(parts) and len(parts) <= 2:
            return entry(parser, array, [part for part in parts if part], first)
    raise parser.error("these indices pick nothing", first)


def sizes_indexed(givens: Givens, index: Node, body: Node) -> list[Node]:
    """The length of everything in `body` that `index` itself picks from."""
    sizes: list[Node | None] = []
    pending, seen = [body], set()
    while pending:
        node = pending.pop()
        if node in seen or index.name not in node.free:
            continue
        seen.add(node)
        args = node.args
        if node.op in ("entry", "row"):
            sizes += [size for size, used in zip(args[0].shape, args[1:], strict=False) if used == index]
        elif node.op == "column" and args[1] == index:
            sizes.append(args[0].shape[1])
        elif node.op == "member" and args[1] == index and args[0].name in givens.symbols:
            sizes.append(givens.symbols[args[0].name].count)
        elif node.op == "named" and args[1:] == (index,) and node.name in givens.definitions:
            sizes.append(givens.definitions[node.name].count)
        rebinds = node.op in BOUND_FROM and args[0] == index
        pending += args[1 : BOUND_FROM[node.op]] if rebinds else args
    return list(dict.fromkeys(size for size in sizes if size is not None))
