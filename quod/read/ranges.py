"""What stands under a large operator, or after "for all": indices, their ends and conditions."""

from collections.abc import Callable
from dataclasses import dataclass, field

from quod.errors import ReadError
from quod.read import sets
from quod.read.indices import sizes_indexed
from quod.read.parser import Parser, Stretch
from quod.read.token import NAME, NUMBER
from quod.tree import build
from quod.tree.build import ONE, ZERO
from quod.tree.node import Node
from quod.tree.walk import conjuncts, unfold

COMPARISONS = {"=": "eq", r"\ne": "ne", "<": "lt", r"\le": "le", ">": "gt", r"\ge": "ge"}
_BREAKS = (":", r"\mid", "\\\\", ";", "and", "with")


@dataclass
class Index:
    name: str  # as written
    node: Node
    low: Node | None = None
    high: Node | None = None
    values: sets.Set | None = None  # when they are listed and not consecutive


@dataclass
class Header:
    indices: list[Index] = field(default_factory=list)
    conditions: list[Node] = field(default_factory=list)
    compared: list[Node] = field(default_factory=list)  # other indices, whose range a new one may share
    stated: Stretch | None = None  # the statement that a "for all" is about

    @property
    def variables(self) -> dict[str, Node]:
        return {index.name: index.node for index in self.indices}


def simple_name(parser: Parser, stretch: Stretch) -> str | None:
    """A letter, perhaps with primes."""
    texts = parser.texts(stretch)
    if texts and parser.tokens[stretch[0]].kind == NAME and all(text == "'" for text in texts[1:]):
        return "".join(texts)
    return None


def _names(parser: Parser, stretch: Stretch) -> list[str] | None:
    """`i`, `i, j` or `ij`."""
    starts = [place for place in range(*stretch) if parser.tokens[place].text not in ("'", ",")]
    stops = [*starts[1:], stretch[1]]
    names = [
        simple_name(parser, (start, stop - (parser.tokens[stop - 1].text == ",")))
        for start, stop in zip(starts, stops, strict=False)
    ]
    return [name for name in names if name] if names and all(names) else None


def _share_ends(parser: Parser, before: Stretch, after: Stretch) -> bool:
    """`1 \\le i, j \\le n`."""
    left, right = (parser.split(stretch, ("<", r"\le")) for stretch in (before, after))
    starts_low = parser.look(before[0]).kind == NUMBER
    names = _names(parser, (left[1][0], right[0][1])) if len(left) == len(right) == 2 and starts_low else None
    return names is not None and len(set(names)) == len(names)


def clauses(parser: Parser, stretch: Stretch) -> list[Stretch]:
    """A comma parts clauses, but not in `i, j = 1` or in `i = 1, \\dots, n`."""
    found: list[Stretch] = []
    for section in parser.split(stretch, _BREAKS):
        start, related = section[0], False
        parts = parser.split(section)
        for number, part in enumerate(parts):
            related = related or parser.find((*COMPARISONS, r"\in"), part) is not None
            later = parts[number + 1 :]
            continues = later and (
                parser.find((*COMPARISONS, r"\in"), later[0]) is None
                or _share_ends(parser, (start, part[1]), later[0])
            )
            if not later or (related and not continues):
                found.append((start, part[1]))
                start, related = part[1] + 1, False
    return found


def _end(parser: Parser, end: Node, step: int, strict: bool) -> Node:
    """The first whole number from a bound, going up or down by `step`."""
    if not parser.is_whole(end):
        end = build.apply("floor" if (step > 0) == strict else "ceil", end)
    if not strict or "inf" in (end.name, *(arg.name for arg in end.args)):
        return end
    return (
        build.number(end.value + step)
        if end.op == "number"
        else build.add(end, 1)
        if step > 0
        else build.sub(end, 1)
    )


def _add(parser: Parser, header: Header, names: list[str]) -> list[Index]:
    known = {index.name: index for index in header.indices}
    for name in names:
        if name not in known:
            known[name] = Index(name, parser.variable(name))
            header.indices.append(known[name])
    return [known[name] for name in names]


def _clause(parser: Parser, header: Header, stretch: Stretch) -> None:
    sign = parser.find((*COMPARISONS, r"\in"), stretch)
    names = _names(parser, (stretch[0], stretch[1] if sign is None else sign))
    text = "" if sign is None else parser.tokens[sign].text
    own = header.variables
    if names and sign is None:
        _add(parser, header, names)
    elif parser.texts(stretch)[1:] in (["even"], ["odd"]) and parser.look(stretch[0]).text not in own:
        _add(parser, header, parser.texts(stretch)[:1])
        _clause(parser, header, stretch)
    elif (
        names
        and sign is not None
        and text in ("=", r"\in")
        and not (names[0] in own and (text == "=" or header.indices[0].low))
    ):
        rest = (sign + 1, stretch[1])
        if text == "=" and parser.find((",",), rest) is None:
            low = parser.value(rest)
            for index in _add(parser, header, names):
                index.low = low
            return
        values = (
            parser.within(rest, lambda: sets.read_set(parser)) if text != "=" else sets.listed(parser, rest)
        )
        if not values.ends and not values.members:
            raise ReadError(
                r"an index runs over whole numbers, as in `\{1, \dots, n\}`", parser.span(*stretch)
            )
        for index in _add(parser, header, names):
            index.low, index.high = values.ends or (None, None)
            index.values = None if values.ends else values
    elif not _chain(parser, header, stretch):
        with parser.binding(own):
            facts = conjuncts(parser.within(stretch, parser.proposition))
            header.conditions += (
                fact for fact in facts if fact.op != "integer" or fact.args[0] not in own.values()
            )


def _brought_in(parser: Parser, header: Header, names: list[str]) -> list[str]:
    """Which of the names in `i \\ne j` the clause binds."""
    new = [name for name in names if not parser.knows(name)]
    free = [name for name in names if name not in parser.bound]
    if header.stated is None:
        return new or free[:1] or names[:1]
    # A declared index stays fixed in `x_j \ge x_i for all i \ne j`, but not in `A_{ij} = 0 for all i \ne j`.
    sizes, stated = {size.name for size in parser.declared_sizes()}, parser.texts(header.stated)
    is_equation = parser.find(("=",), header.stated) is not None
    indices = [
        name
        for name in free
        if name in new or (name not in sizes and name in stated and _is_index(parser, name))
    ]
    return (indices if is_equation or free[:1] != new else new) or names[:1]


def _is_index(parser: Parser, name: str) -> bool:
    return name in ("i", "j", "k", "l") and declared_range(parser, build.symbol(name)) is not None


def _chain(parser: Parser, header: Header, stretch: Stretch) -> bool:
    """`j \\ne i`, `i < j`, `1 \\le i < j \\le n`: whether the clause brought in an index."""
    sides = parser.split(stretch, COMPARISONS)
    ops = [COMPARISONS[parser.tokens[stop].text] for _, stop in sides[:-1]]
    if len(sides) > 2:
        listed = [_names(parser, side) for side in sides[1:-1]]
        if not all(listed) or (
            header.indices and all(n in header.variables for ns in listed for n in ns or ())
        ):
            return False
        if set(ops) <= {"gt", "ge"}:
            sides, listed, ops = sides[::-1], listed[::-1], [{"gt": "lt", "ge": "le"}[op] for op in ops[::-1]]
        if ops[0] not in ("lt", "le") or ops[-1] not in ("lt", "le"):
            return False
        low, high = parser.value(sides[0]), parser.value(sides[-1])
        groups = [_add(parser, header, names or []) for names in listed]
        for index in (index for group in groups for index in group):
            index.low = _end(parser, low, 1, ops[0] == "lt")
            index.high = _end(parser, high, -1, ops[-1] == "lt")
        for op, lower, upper in zip(ops[1:-1], groups, groups[1:], strict=False):
            header.conditions += [build.relation(op, a.node, b.node) for a in lower for b in upper]
        return True
    if len(sides) != 2 or header.indices:
        return False
    names = [name for side in sides if (name := simple_name(parser, side))]
    if not (new := _brought_in(parser, header, names)):
        return False
    indices = _add(parser, header, new)
    with parser.binding(header.variables):
        left, right = parser.value(sides[0]), parser.value(sides[1])
    op, index = ops[0], indices[0]
    if len(indices) == 1 and op != "ne":
        op, other = (
            (op, right) if left == index.node else ({"l": "g", "g": "l"}.get(op[0], "e") + op[1], left)
        )
        if other.op == "number" and op in ("ge", "gt"):
            index.low, index.high = _end(parser, other, 1, op == "gt"), None
            header.compared.append(build.INFINITY)
            return True
    header.conditions.append(build.relation(ops[0], left, right))
    header.compared += [side for side in (left, right) if side.op == "symbol" and side != index.node]
    return True


def read_header(
    parser: Parser, below: Stretch, above: Stretch | None = None, stated: Stretch | None = None
) -> Header:
    header = Header(stated=stated)
    for clause in clauses(parser, below):
        _clause(parser, header, clause)
    if not header.indices:
        raise ReadError("expected an index, as in `i = 1`", parser.span(*below))
    if above:
        high = parser.value(above)
        for index in header.indices:
            index.high = high
    return header


def declared_range(parser: Parser, index: Node) -> tuple[Node, Node] | None:
    """Of an index that is bound further out, or declared as `j \\in \\{1, \\dots, d\\}`."""
    if index in parser.bound.values():
        return parser.ranges.get(index.name)
    symbol = parser.givens.symbols.get(index.name)
    ends = {
        fact.op: fact.args[1]
        for fact in parser.givens.facts
        if fact.op in ("ge", "le") and fact.args[0] == index
    }
    return (ends["ge"], ends["le"]) if symbol and symbol.integer and len(ends) == 2 else None


def _ends(parser: Parser, header: Header, index: Index, body: Node, first: int) -> tuple[Node, Node]:
    if index.high is not None:
        shared = [ends for other in header.compared if (ends := declared_range(parser, other))]
        if not (index.low or shared or header.conditions or sizes_indexed(parser.givens, index.node, body)):
            parser.choose(first, f"say where `{index.name}` starts", 1)
        return index.low or (shared[0][0] if shared else ONE), index.high
    used = build.logic("and", body, *header.conditions)
    sizes = sizes_indexed(parser.givens, index.node, used)
    shared = [ends for other in (*header.compared, index.node) if (ends := declared_range(parser, other))]
    if len(sizes) == 1:
        return index.low or ONE, sizes[0]
    if sizes:
        return index.low or ONE, sizes[parser.choose(first, f"give the range of `{index.name}`", len(sizes))]
    if build.INFINITY in header.compared and index.low:
        return index.low, build.INFINITY
    if shared and (index.low or shared[0][0] in (ZERO, ONE)):
        return index.low or shared[0][0], shared[0][1]
    raise parser.error(
        rf"nothing shows the range of `{index.name}`: write it, as in `{index.name} = 1, \dots, n`", first
    )


def require_integers(parser: Parser, header: Header, body: Node, stretch: Stretch) -> None:
    """Only the author knows whether "for all 0 < t < 1" is of integers, unless `t` counts something."""
    if parser.find(("=", r"\in"), stretch) is not None:
        return
    for index in header.indices:
        symbol = parser.givens.symbols.get(index.name)
        counts = index.name == "n" or (
            index.name in "ijkl" and (not index.low or (index.high and index.high.free))
        )
        if not (symbol.integer if symbol else counts) and not sizes_indexed(parser.givens, index.node, body):
            message = f"quod reads `for all` over whole numbers only: for every real, declare `{index.name}`"
            raise ReadError(message, parser.span(*stretch))


def with_body(parser: Parser, header: Header, read: Callable[[], Node]) -> Node:
    with parser.binding(header.variables):
        for index in header.indices:
            parser.ranges[index.node.name] = (index.low, index.high) if index.low and index.high else None
        return read()


def over(parser: Parser, op: str, header: Header, body: Node, first: int) -> Node:
    """The body under each of the header's indices, the first outermost."""
    conditions = list(header.conditions)
    ends = []
    for index in header.indices:
        if index.values and index.values.integer:
            values = sorted(index.values.members, key=lambda member: unfold(member).value)
            ends.append((values[0], values[-1]))
            conditions.append(index.values.entries(index.node))
        elif index.values:
            raise parser.error("an index runs over whole numbers", first)
        else:
            ends.append(_ends(parser, header, index, body, first))
    if conditions:
        if op in ("max_over", "min_over") and len(ends) > 1:
            raise parser.error("an extreme with a condition takes one index", first)
        body = build.only(build.logic("and", *conditions), body)
    for index, (low, high) in reversed(list(zip(header.indices, ends, strict=True))):
        body = build.over(op, index.node, low, high, body)
    return body
