"""Relations in a row, with lists, dots and rounded numbers on their sides."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from quod.errors import ReadError
from quod.read import arrays, ellipses, ranges, sets
from quod.read.ellipses import DOTS
from quod.read.parser import Parser
from quod.read.token import NAME, NUMBER
from quod.tree import build
from quod.tree.node import Node
from quod.tree.walk import conjuncts, substitute

RELATIONS = ranges.COMPARISONS | {
    r"\succ": "succ", r"\succeq": "succeq", r"\prec": "succ", r"\preceq": "succeq", r"\approx": "approx",
    r"\equiv": "eq",
}  # fmt: skip
_RISING, _FALLING = ("<", r"\le"), (">", r"\ge")


def all_of(parts: Iterable[Node]) -> Node:
    return build.logic("and", *(piece for part in parts for piece in conjuncts(part)))


def _rounded(parser: Parser, exact: Node, start: int, first: int) -> Node:
    """The tokens from `start` to here are the rounded number."""
    sign, start = (
        (-1 if parser.tokens[start].text == "-" else 1),
        start + (parser.tokens[start].text in ("+", "-")),
    )
    digits, *rest = parser.texts((start, parser.at))
    match rest:
        case []:
            shift: int | None = 0
        case [r"\%"]:
            shift = -2
        case [r"\times" | r"\cdot", "10", "^", "{", *power, "}"] if (
            "".join(power).removeprefix("-").isdigit()
        ):
            shift = int("".join(power)) if len(power[-1]) < 4 else None
        case _:
            shift = None
    if shift is None or parser.tokens[start].kind != NUMBER:
        raise parser.error(r"after `\approx` quod reads a rounded number, such as `0.863`", first)
    value = sign * Fraction(digits) * Fraction(10) ** shift
    return build.approx(exact, build.number(value), len(digits.partition(".")[2]) - shift)


def compared(parser: Parser, sign: str, left: Node, right: Node, first: int) -> Node:
    if sign == r"\approx":
        raise parser.error(r"`\approx` compares one number with its rounded value", first)
    sides = (right, left) if sign.startswith(r"\prec") else (left, right)
    return arrays.compare(parser, RELATIONS[sign], *sides, first)


def comma(parser: Parser) -> bool:
    before, after = parser.look(parser.at - 1), parser.ahead()
    if parser.token.text == "," and before.kind == after.kind == NUMBER and after.start == before.end + 1:
        raise parser.error("write a number without a comma, and its decimals after a point")
    return parser.accept(",")


def read_list(parser: Parser) -> list[Node]:
    subjects = [parser.expression()]
    while comma(parser):
        subjects.append(DOTS if parser.accept(r"\dots") else parser.expression())
    return subjects


def of_each(
    parser: Parser, subjects: list[Node], statement: Callable[[Node], Node], first: int
) -> list[Node]:
    if DOTS not in subjects:
        return [statement(subject) for subject in subjects]
    run = ellipses.run_at(parser, subjects, first)
    each = build.over("forall", run.index, run.low, run.high, statement(run.body))
    return [
        *map(statement, subjects[: run.start]),
        each,
        *of_each(parser, subjects[run.stop :], statement, first),
    ]


def _shares_bounds(parser: Parser, sign: str, left: list[Node]) -> bool:
    """In `0 < a, b < 1` both names lie between both bounds."""
    signs = _RISING if sign in _RISING else _FALLING if sign in _FALLING else ()
    end = parser.find(RELATIONS) if signs else None
    if end is None or parser.tokens[end].text not in signs or any(part.free for part in left):
        return False
    if parser.find((",",), (parser.at, end)) is None:
        return False
    kinds = {
        parser.tokens[place].kind
        for place in parser.outer((parser.at, end))
        if parser.tokens[place].text not in (",", "_", "{", r"\dots")
    }
    return kinds == {NAME} and not parser.prefer(parser.at, "two separate bounds")


def _ordered_run(parser: Parser, sign: str, shown: list[Node], first: int) -> tuple[Node, Node]:
    """After `a_1 \\le \\dots`: that neighbours are so ordered, and the last member."""
    parser.expect(sign)
    run = ellipses.run_at(parser, [*shown, DOTS, last := parser.expression()], first)
    following = substitute(run.body, {run.index.name: build.add(run.index, 1)})
    step = compared(parser, sign, run.body, following, first)
    return build.over("forall", run.index, run.low, build.sub(run.high, 1), step), last


def chain(parser: Parser, subjects: list[Node], first: int) -> Node:
    links: list[Node] = []
    while parser.token.text in RELATIONS:
        sign, start = parser.take().text, parser.at
        try:
            if parser.accept(r"\dots"):
                # The links shown before the dots are part of the run.
                shown = [
                    link.args[0]
                    for link in links
                    if link.op == RELATIONS[sign] and link.args[0].op == subjects[0].op
                ]
                link, last = _ordered_run(parser, sign, [*shown, *subjects], first)
                links, rights = [*links[: len(links) - len(shown)], link], [last]
            elif sign == "=" and parser.accept(r"\pm"):
                size = parser.term()
                if parser.token.text in RELATIONS:
                    raise parser.unexpected()
                signed = sets.of_values([build.neg(size), size])
                return all_of([*links, *of_each(parser, subjects, signed.entries, first)])
            else:
                rights = (
                    read_list(parser) if _shares_bounds(parser, sign, subjects) else [parser.expression()]
                )
                links += (
                    link.located(parser.span(first))
                    for link in _links(parser, subjects, sign, rights, start, first)
                )
        except ReadError as error:
            error.span = error.span or parser.span(first)
            raise
        # What follows a rounded value speaks of the exact one.
        if sign != r"\approx":
            subjects, first = rights, start
    return build.logic("chain", *links)


def _links(
    parser: Parser, lefts: list[Node], sign: str, rights: list[Node], start: int, first: int
) -> list[Node]:
    if len(rights) > 1:
        return of_each(parser, rights, lambda right: compared(parser, sign, lefts[0], right, first), first)
    if sign == r"\approx":
        return of_each(parser, lefts, lambda left: _rounded(parser, left, start, first), first)
    return of_each(parser, lefts, lambda left: compared(parser, sign, left, rights[0], first), first)
