"""The shape of a variable that nothing declares: one under an optimum, or a parameter of a definition."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import TypeVar

from quod.errors import LimitError, ReadError, ShapeError
from quod.read.parser import Parser
from quod.read.sizes import holds_unknown
from quod.read.token import NAME
from quod.tree.build import ONE
from quod.tree.node import Node, Shape

T = TypeVar("T")


def shapes(parser: Parser) -> list[Shape]:
    """Simplest first."""
    sizes = parser.declared_sizes()
    return [(), *((size, ONE) for size in sizes), *product(sizes, sizes)]


def _is_used_as_array(parser: Parser, place: int) -> bool:
    before, after = parser.look(place - 1), parser.texts((place + 1, place + 4))
    key = parser.resolve(before) if before.kind == NAME else None
    symbol = parser.givens.symbols.get(key or "")
    return (
        parser.tokens[place].bold
        or after in (["^", "{", "T"], ["^", "{", r"\top"])
        or after[:1] in ([r"\succ"], [r"\succeq"])
        or (before.text == r"\|" and after[:1] == [r"\|"])
        or bool(symbol and symbol.node.shape and ONE not in symbol.node.shape)
    )


def likely_shapes(parser: Parser, name: str, first: int) -> list[Shape]:
    """A number would fit `\\|A u\\|` too, but nobody means one."""
    found = shapes(parser)
    uses = (place for place in range(first, parser.stop) if parser.tokens[place].text == name)
    if not found[1:] or not any(_is_used_as_array(parser, place) for place in uses):
        return found
    is_capital = name.removeprefix(r"\mathbf{").removeprefix(r"\boldsymbol{").lstrip("\\")[0].isupper()
    return sorted(found[1:], key=lambda shape: (ONE in shape) == is_capital)


def fitting(
    parser: Parser, candidates: Iterable[T], read: Callable[[T], Node]
) -> Iterator[tuple[T, Node, int]]:
    """Each candidate that can be read, its tree and the place after it. With none, the first one's error."""
    start, fits = parser.at, False
    failure: ReadError | None = None
    for candidate in candidates:
        parser.seek(start)
        unknowns = dict(parser.sizes.open)
        try:
            found = read(candidate)
        except ReadError as error:
            unsettled = isinstance(error, ShapeError) and holds_unknown(*error.sizes or ())
            if isinstance(error, LimitError) or (unsettled and not fits):
                raise
            parser.sizes.open = unknowns
            failure = failure or error
        else:
            parser.sizes.open = unknowns if fits else parser.sizes.open
            fits = True
            yield candidate, found, parser.at
    if failure and not fits:
        raise failure
