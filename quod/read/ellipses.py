"""`a_1 + \\dots + a_n`: finding the general term that gives the terms on both sides of the dots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import factorial, prod

from quod.read.parser import Parser, Stretch
from quod.tree import build
from quod.tree.build import INFINITY, ONE
from quod.tree.node import Node
from quod.tree.walk import substitute, subtrees, transform

DOTS = Node("dots")
UNCLEAR = r"quod cannot tell what these dots stand for: write `\sum`, `\prod` or `\text{ for all }`"
_MOST_SHOWN = 6  # the last index that an author writes out before the dots
_Ends = set[tuple[Node, Node]]


@dataclass(frozen=True)
class Run:
    start: int  # the place of its first item
    stop: int
    index: Node
    low: Node
    high: Node
    body: Node

    def over(self, op: str) -> Node:
        return build.over(op, self.index, self.low, self.high, self.body)


def _fold(node: Node) -> Node:
    """What an author does to a term when the index is small: `p^1` is written `p`."""
    numbers = [arg.value for arg in node.args if arg.op == "number"]
    others = [arg for arg in node.args if arg.op != "number"]
    match node.op, numbers:
        case "neg", [value]:
            return build.number(-value)
        case "add", _:
            return build.add(*others, *[sum(numbers, Fraction(0))] * bool(sum(numbers)))
        case "mul", _:
            return build.mul(*[prod(numbers, start=Fraction(1))] * (prod(numbers) != 1), *others)
        case "divide", [top, bottom] if bottom:
            return build.number(top / bottom)
        case "power", [base, exponent] if (
            base and exponent in range(_MOST_SHOWN + 1) and abs(base.numerator) + base.denominator < 1000
        ):
            return build.number(base ** int(exponent))
        case "apply", [value] if node.name == "factorial" and value in range(2 * _MOST_SHOWN + 2):
            return build.number(factorial(int(value)))
        case "divide" | "power" | "matrix_power", _ if node.args[1] == ONE:
            return node.args[0]
        case "power" | "matrix_power", _ if node.args[1] == build.ZERO:
            return build.identity(build.dimensions(node)[0])
    return node


def _shown(items: Sequence[Node], index: Node, body: Node, last: int) -> int:
    """How many of the items, from their end, are the body at `last`, `last - 1` and so on."""
    count = 0
    for item in reversed(items):
        term = substitute(body, {index.name: build.number(last - count)})
        if last < count or transform(term, _fold) != transform(item, _fold):
            break
        count += 1
    return count


def _common(first: Node, last: Node, index: Node, ends: _Ends) -> Node | None:
    """Both terms, with the index where they differ."""
    if first == last:
        return first
    if first.op == "number":
        ends.add((first, last))
        return index
    if (first.op, first.name, first.shape, len(first.args)) != (
        last.op,
        last.name,
        last.shape,
        len(last.args),
    ):
        return None
    args = [_common(a, b, index, ends) for a, b in zip(first.args, last.args, strict=True)]
    return first.with_args(*filter(None, args)) if args and all(args) else None


def _counts_by_one(high: Node) -> bool:
    """`n` or `n - 1` ends a count; `2n` or `2^n` ends some other sequence."""
    parts = high.args if high.op == "add" else (high,)
    return all((part.args[0] if part.op == "neg" else part).op in ("symbol", "number") for part in parts)


def _guesses(
    parser: Parser, before: Node, after: Node | None, index: Node
) -> Iterator[tuple[Node, int, Node, int]]:
    """A general term, its index just before the dots and at the end, and how many terms must bear it out."""
    if after is None:
        for part in subtrees(before):
            if part.op == "number" and part.value in range(2, _MOST_SHOWN + 1):
                body = transform(before, lambda node, part=part: index if node == part else node)  # type: ignore[misc]
                yield body, int(part.value), INFINITY, 3
        return
    ends: _Ends = set()
    if (common := _common(before, after, index, ends)) and len(ends) == 1:
        low, high = ends.pop()
        if (
            _counts_by_one(high)
            and low.value.denominator == 1
            and (high.op != "number" or high.value > low.value)
        ):
            yield common, int(low.value), high, 1
    for part in subtrees(after):
        if part.op == "symbol" and parser.is_whole(part):
            body = transform(after, lambda node, part=part: index if node == part else node)  # type: ignore[misc]
            yield from ((body, last, part, 2) for last in range(1, _MOST_SHOWN + 1))


def _resembles(first: Node, second: Node, index: Node) -> bool:
    ends: _Ends = set()
    unsigned = (node.args[0] if node.op == "neg" else node for node in (first, second))
    return bool(_common(next(unsigned), next(unsigned), index, ends)) and len(ends) == 1


def run_at(parser: Parser, items: Sequence[Node], first: int) -> Run:
    """The run round the first dots among the items."""
    place, index = items.index(DOTS), parser.fresh("i", (), *items)
    after = items[place + 1] if place + 1 < len(items) else None
    for body, last, high, needed in _guesses(parser, items[place - 1], after, index) if place else ():
        count = _shown(items[:place], index, body, last)
        start, low = place - count, last - count + 1
        # An earlier term of the same form shows another step or alternating signs, as does a late start.
        stray = start and (
            low > 1
            or _resembles(items[start - 1], items[start], index)
            or _resembles(items[start - 1], after or body, index)
        )
        if count >= needed and not stray:
            return Run(start, place + 2, index, build.number(low), high, body)
    raise parser.error(UNCLEAR, first)


def filled(parser: Parser, op: str, items: list[Node], first: int) -> list[Node]:
    """The items, with each run of them replaced by a `sum`, a `product` or a `forall`."""
    while DOTS in items:
        run = run_at(parser, items, first)
        items = [*items[: run.start], run.over(op), *items[run.stop :]]
    return items


def listed_run(parser: Parser, stretch: Stretch) -> Run | None:
    """`a_1, \\dots, a_n`; None for a list without dots."""
    if parser.find((r"\dots",), stretch) is None:
        return None
    parts = parser.split(stretch)
    if not any(parser.texts(part) == [r"\dots"] for part in parts):
        return None
    items = [DOTS if parser.texts(part) == [r"\dots"] else parser.value(part) for part in parts]
    run = run_at(parser, items, stretch[0])
    if run.start or run.stop != len(items):
        raise parser.error(UNCLEAR, stretch[0])
    return run


def listed_vector(parser: Parser, stretch: Stretch) -> Node | None:
    if not (run := listed_run(parser, stretch)):
        return None
    body = run.body
    if run.low != ONE or body.shape:
        raise parser.error("a list with dots needs numbers, counted from 1", stretch[0])
    if body.op == "entry" and body.args[1:] == (run.index,) and body.args[0].shape == (run.high, ONE):
        return body.args[0]
    return build.tabulate(run.index, run.high, body)
