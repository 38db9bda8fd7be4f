"""The sets that follow `\\in`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

from quod.read import arrays
from quod.read.parser import Parser, Stretch
from quod.tree import build
from quod.tree.build import INFINITY, ONE, TRUE, ZERO
from quod.tree.node import Node, Shape
from quod.tree.walk import conjuncts, unfold

_NUMBER_SETS = {
    spelling.replace("X", letter): letter
    for letter in "RNZS"
    for spelling in (r"\mathbb{X}", r"\mathbf{X}", "X")
}
_SIGNS = {
    ("_", "+"): "ge", ("^", "+"): "gt", ("_", "++"): "gt", ("_", ">0"): "gt", ("_", r"\ge0"): "ge",
    ("_", "-"): "le", ("^", "-"): "lt", ("_", "<0"): "lt", ("_", r"\le0"): "le", ("^", ">0"): "gt",
    ("^", r"\ge0"): "ge", ("^", "++"): "gt", ("_", "0"): "ge",
}  # fmt: skip


@dataclass(frozen=True)
class Set:
    shape: Shape = ()
    integer: bool = False
    entries: Callable[[Node], Node] = lambda _: TRUE  # what each entry satisfies, wholeness apart
    whole: Callable[[Node], Node] = lambda _: TRUE  # what the array itself satisfies
    ends: tuple[Node, Node] | None = None  # of a run of consecutive integers
    members: tuple[Node, ...] = ()  # of a set that is listed

    def conditions(self, parser: Parser, value: Node) -> Node:
        """What a symbol that is declared in this set satisfies."""
        bounded = self.entries(ZERO) != TRUE
        entries = arrays.each_entry(parser, self.entries, value) if bounded else TRUE
        return build.logic("and", *conjuncts(entries), *conjuncts(self.whole(value)))

    def contains(self, parser: Parser, value: Node) -> Node:
        build.relation("eq", value, build.zeros(self.shape))
        if self.members or not self.integer:
            return self.conditions(parser, value)
        whole = arrays.each_entry(parser, lambda entry: Node("integer", (entry,)), value)
        return build.logic("and", whole, *conjuncts(self.conditions(parser, value)))


def _between(low: Node, high: Node, above: str = "ge", below: str = "le") -> Callable[[Node], Node]:
    bounds = [
        (op, end) for op, end in ((above, low), (below, high)) if end not in (INFINITY, build.neg(INFINITY))
    ]
    return lambda x: build.logic("and", *(build.relation(op, x, end) for op, end in bounds))


def integers(low: Node, high: Node) -> Set:
    return Set(integer=True, entries=_between(low, high), ends=(low, high))


def is_literal_integer(node: Node) -> bool:
    return (value := unfold(node)).op == "number" and value.value.denominator == 1


def listed(parser: Parser, stretch: Stretch) -> Set:
    """`0, 1`, or `1, \\dots, n`, or `0, 1, 2, \\dots`."""
    parts = parser.split(stretch)
    dots = [place for place, part in enumerate(parts) if parser.texts(part) == [r"\dots"]]
    if dots:
        shown = [parser.value(part) for part in parts[: dots[0]]]
        steps = [unfold(b).value - unfold(a).value for a, b in pairwise(shown)]
        if not shown or any(step != 1 for step in steps) or len(parts) > dots[0] + 2:
            raise parser.error(r"expected a run of whole numbers, such as `1, \dots, n`", stretch[0])
        high = INFINITY if dots[0] == len(parts) - 1 else parser.value(parts[-1])
        if not parser.is_whole(shown[0]):
            raise parser.error("dots count in whole numbers", stretch[0])
        return integers(shown[0], high)
    members: list[Node] = []
    for start, stop in parts:
        both = parser.look(start).text == r"\pm"
        value = parser.value((start + both, stop))
        members += [build.neg(value), value] if both else [value]
    return of_values(members)


def of_values(members: list[Node]) -> Set:
    whole = all(map(is_literal_integer, members))
    values = [unfold(member).value for member in members]
    consecutive = whole and all(b - a == 1 for a, b in pairwise(values))
    return Set(
        integer=whole,
        entries=lambda x: build.logic("or", *(build.relation("eq", x, member) for member in members)),
        ends=(members[0], members[-1]) if consecutive else None,
        members=tuple(members),
    )


def _interval(parser: Parser) -> Set:
    opener, first = parser.token, parser.at
    ends = parser.values(parser.group(any_closer=True))
    closer = parser.tokens[opener.partner].text
    if len(ends) == 1 and (opener.text, closer) == ("[", "]"):
        return integers(ONE, ends[0])
    if len(ends) != 2 or closer not in (")", "]"):
        raise parser.error("an interval has two ends, as in `(0, 1]`", first)
    return Set(
        entries=_between(
            ends[0], ends[1], "gt" if opener.text == "(" else "ge", "lt" if closer == ")" else "le"
        )
    )


def size_stretches(parser: Parser, stretch: Stretch) -> list[Stretch]:
    return parser.split(stretch, (r"\times", "*"))


def is_sign(parser: Parser, mark: str, stretch: Stretch) -> str | None:
    return _SIGNS.get((mark, "".join(parser.texts(stretch))))


def _signed(parser: Parser, letter: str, op: str | None, first: int) -> Set:
    if letter == "S":
        name = {None: "symmetric", "ge": "positive semidefinite", "gt": "positive definite"}.get(op)
        if name is None:
            raise parser.error("quod does not know this set", first)
        return Set(whole=lambda matrix: build.has_property(name, matrix))
    if letter == "R":
        return Set(entries=lambda x: build.relation(op, x, ZERO)) if op else Set()
    if letter == "N" or op in ("gt", "ge"):
        plus = "+" in parser.texts((first, parser.at))
        return integers(ZERO if op == "ge" and not (plus and letter == "N") else ONE, INFINITY)
    return Set(integer=True, entries=lambda x: build.relation(op, x, ZERO) if op else TRUE)


def _simplex(parser: Parser) -> Set:
    """`\\Delta_K` has K entries, and so has `\\Delta^{K-1}`. Authors differ on `\\Delta^K`."""
    first = parser.at
    parser.take()
    below, above = parser.scripts()
    start, stop = below or above or (first, first)
    less_one = parser.texts((stop - 2, stop)) == ["-", "1"]
    if (below and above) or not (below or less_one):
        raise parser.error(r"write the simplex of K probabilities as `\Delta_K` or `\Delta^{K-1}`", first)
    size = unfold(parser.value((start, stop - 2 * less_one)))

    def sums_to_one(p: Node) -> Node:
        index = parser.fresh("i", (), p)
        return build.relation("eq", build.over("sum", index, ONE, size, build.entry(p, index)), ONE)

    return Set(build.shape_of(size), entries=lambda x: build.relation("ge", x, ZERO), whole=sums_to_one)


def read_set(parser: Parser) -> Set:
    first, letter = parser.at, _NUMBER_SETS.get(parser.token.text, "")
    if parser.token.text == r"\Delta" and parser.ahead().text in ("^", "_"):
        return _simplex(parser)
    if letter:
        parser.take()
        found = Set()
    elif parser.token.text == r"\{":
        found = listed(parser, parser.group())
    elif parser.token.text in ("(", "["):
        found = _interval(parser)
    else:
        raise parser.unexpected(r"a set such as `\mathbb{R}^d`, `(0, 1)` or `\{0, 1\}`")
    below, above = parser.scripts()
    op = is_sign(parser, "_", below) if below else None
    if (below and not op) or (op and not letter):
        raise parser.error("quod does not know this set", first)
    if letter and above and (sign := is_sign(parser, "^", above)):
        op, above = op or sign, None
    if letter:
        found = _signed(parser, letter, op, first)
    sizes = [unfold(parser.value(part)) for part in size_stretches(parser, above)] if above else []
    if letter == "S":
        if len(sizes) != 1 or (not op and sizes[0].op == "add"):
            raise parser.error(
                r"`\mathbb{S}^n` is the symmetric matrices: for a sphere, give the norm", first
            )
        sizes *= 2
    if len(sizes) > 2 or any(size.shape for size in sizes):
        raise parser.error("an array has one size or two, each a number", first)
    if any(size.op == "number" and (size.value < 1 or size.value.denominator > 1) for size in sizes):
        raise parser.error("a size is a whole number from 1 up", first)
    if sizes:
        found = replace(found, shape=build.shape_of(*sizes), ends=None, members=())
    return _without(parser, found) if parser.accept(r"\setminus") else found


def _without(parser: Parser, larger: Set) -> Set:
    removed = parser.values(parser.group())

    def whole(x: Node) -> Node:
        differs = (build.relation("ne", *arrays.with_zeros([x, value])) for value in removed)
        return build.logic("and", *conjuncts(larger.whole(x)), *differs)

    return replace(larger, whole=whole, ends=None, members=())
