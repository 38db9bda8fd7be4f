"""`a_1 + \\dots + a_n`: the general term is what the terms on both sides of the dots have in common."""

from collections.abc import Sequence

from quod.read.parser import Parser, Stretch
from quod.tree import build
from quod.tree.build import ONE
from quod.tree.node import Node
from quod.tree.walk import substitute

DOTS = Node("dots")
_UNCLEAR = r"quod cannot tell what these dots stand for: write `\sum` or `\prod`"


def _general(first: Node, last: Node, index: Node, ends: set[tuple[Node, Node]]) -> Node | None:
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
    args = [_general(a, b, index, ends) for a, b in zip(first.args, last.args, strict=True)]
    return first.with_args(*filter(None, args)) if args and all(args) else None


def _counts_by_one(high: Node) -> bool:
    """`n` or `n - 1` ends a count; `2n` or `2^n` ends some other sequence."""
    parts = high.args if high.op == "add" else (high,)
    return all((part.args[0] if part.op == "neg" else part).op in ("symbol", "number") for part in parts)


def _pattern(first: Node, last: Node, index: Node) -> tuple[Node, Node, Node] | None:
    ends: set[tuple[Node, Node]] = set()
    body = _general(first, last, index, ends)
    return (*ends.pop(), body) if body and len(ends) == 1 else None


def _run(parser: Parser, items: Sequence[Node], place: int, first: int) -> tuple[int, Node, Node, Node, Node]:
    """Where the run round the dots at `place` begins, its index, its ends and its general term."""
    index = parser.fresh("i", (), *items)
    pattern = _pattern(items[place - 1], items[place + 1], index) if 0 < place < len(items) - 1 else None
    if not pattern or not _counts_by_one(pattern[1]) or pattern[0].value.denominator > 1:
        raise parser.error(_UNCLEAR, first)
    (low, high, body), start = pattern, place - 1
    if high.op == "number" and high.value <= low.value:
        raise parser.error(_UNCLEAR, first)
    while start and items[start - 1] == substitute(body, {index.name: build.number(low.value - 1)}):
        start, low = start - 1, build.number(low.value - 1)
    # An earlier term of the same form shows a step other than 1, and a sign that alternates shows no form.
    if start:
        before, general = items[start - 1], items[place + 1]
        unsigned = [node.args[0] if node.op == "neg" else node for node in (before, general)]
        if _pattern(*unsigned, index) or (start == place - 1 and low.value > 2):
            raise parser.error(_UNCLEAR, first)
    return start, index, low, high, body


def filled(parser: Parser, op: str, items: list[Node], first: int) -> list[Node]:
    """The terms or factors, with each run of them replaced by a `sum` or a `product`."""
    while DOTS in items:
        place = items.index(DOTS)
        start, index, low, high, body = _run(parser, items, place, first)
        items = [*items[:start], build.over(op, index, low, high, body), *items[place + 2 :]]
    return items


def listed_run(parser: Parser, stretch: Stretch) -> tuple[Node, Node, Node, Node] | None:
    """The index, ends and general term of `a_1, \\dots, a_n`; None for a list without dots."""
    parts = parser.split(stretch)
    dots = [parser.texts(part) == [r"\dots"] for part in parts]
    if not any(dots):
        return None
    items = [DOTS if gap else parser.value(part) for part, gap in zip(parts, dots, strict=True)]
    start, *run = _run(parser, items, dots.index(True), stretch[0])
    if start or dots.index(True) != len(items) - 2:
        raise parser.error(_UNCLEAR, stretch[0])
    return run[0], run[1], run[2], run[3]


def listed_vector(parser: Parser, stretch: Stretch) -> Node | None:
    if not (run := listed_run(parser, stretch)):
        return None
    index, low, high, body = run
    if low != ONE or body.shape:
        raise parser.error("a list with dots needs numbers, counted from 1", stretch[0])
    if body.op == "entry" and body.args[1:] == (index,) and body.args[0].shape == (high, ONE):
        return body.args[0]
    return build.tabulate(index, high, body)
