"""Givens about chance: random symbols, their moments and their independence."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from quod.errors import ReadError
from quod.read import arrays, sets
from quod.read.errors import UndeclaredError
from quod.read.given.declarer import Declarer
from quod.read.given.subjects import Subject, read_subjects
from quod.tree import build
from quod.tree.build import ONE
from quod.tree.node import Node

_MOMENTS = {"mean": build.expectation, "variance": build.variance, "covariance": build.variance}


def _whole(parser: Declarer, subject: Subject) -> Node:
    """A random symbol, or a whole random family."""
    if subject.last is None:
        return parser.value(subject.stretch)
    symbol = parser.givens.symbols.get(parser.family(subject))
    if symbol is None or (symbol.count or symbol.node.shape[0]) != parser.size(subject.last):
        raise ReadError("independence is of a whole declared family", parser.span(*subject.stretch))
    return symbol.node


def _random(parser: Declarer, nodes: Sequence[Node], first: int) -> tuple[Node, ...]:
    for node in nodes:
        if not parser.givens.random_names(node):
            message = r"this is said of random symbols: declare them with `\text{ random in }`"
            raise UndeclaredError(message, parser.span(0, first), node.name)
    return tuple(nodes)


def independence(parser: Declarer, subjects: list[Subject], first: int, identical: bool) -> None:
    nodes = _random(parser, [_whole(parser, subject) for subject in subjects], first)
    if len(nodes) > 1:
        parser.assume(Node("independent", nodes))
    elif not subjects[0].last:
        raise parser.error(r"independence needs two symbols or a family, such as `X_1, \dots, X_n`", first)
    for subject, node in zip(subjects, nodes, strict=True):
        if subject.last:
            parser.assume(
                Node("independent_members", (node,)), *[Node("identical_members", (node,))] * identical
            )


def independent_of(parser: Declarer, subjects: list[Subject], first: int) -> None:
    """After `\\perp` or "independent of". It says nothing of how a family's members depend on each other."""
    others = read_subjects(parser, (parser.at, parser.stop))
    sides = [_whole(parser, subject) for subject in (*subjects, *(others or ()))]
    if others:
        parser.seek(parser.stop)
    else:
        sides.append(parser.expression())
    if len(sides) > 2:
        raise parser.error(r"write `\text{ independent}` after all of the symbols", first)
    parser.assume(Node("independent", _random(parser, sides, first)))


def _has_moment(parser: Declarer, word: str, value: Node, first: int, x: Node) -> Node:
    return arrays.compare(parser, "eq", _MOMENTS[word](*_random(parser, [x], first)), value, first)


def moments(parser: Declarer, subjects: list[Subject]) -> bool:
    """ "With mean m and variance v", if it comes next."""
    found = False
    while parser.token.text in ("with", "has", "have", "and") and parser.ahead().text in _MOMENTS:
        parser.take()
        first, found, word = parser.at, True, parser.take().text
        value = parser.expression()
        for subject in subjects:
            if not parser.is_declared(subject):
                parser.defer(subject)
                parser.declare(subject, value.shape[:1] and (value.shape[0], ONE), random=True)
            parser.assume(parser.about(subject, partial(_has_moment, parser, word, value, first)))
    return found


def random_in(parser: Declarer, subjects: list[Subject]) -> None:
    """After "random"."""
    while parser.token.text in ("variable", "variables", "vector", "vectors", "matrix"):
        parser.take()
    said = parser.accept("in") or parser.accept(r"\in") or parser.token.text not in ("", "with", ",", "and")
    parser.membership(subjects, parser.read_set() if said else sets.Set(), random=True)


def _uncorrelated(parser: Declarer, subjects: list[Subject], first: int) -> None:
    def fact(x: Node, y: Node) -> Node:
        return arrays.compare(
            parser, "eq", build.covariance(*_random(parser, [x, y], first)), build.ZERO, first
        )

    if len(subjects) == 1 and subjects[0].last:
        i = parser.fresh("i")
        j, count = parser.fresh("j", (), i), parser.size(subjects[0].last)
        pair = build.only(
            build.relation("ne", i, j), fact(*(parser.member(subjects[0], index) for index in (i, j)))
        )
        parser.assume(build.over("forall", i, ONE, count, build.over("forall", j, ONE, count, pair)))
    elif len(subjects) == 1 or any(subject.last for subject in subjects):
        raise parser.error("`uncorrelated` is said of several symbols, or of one family", first)
    else:
        parser.assume(*(fact(x, y) for x, y in combinations([parser.value(s.stretch) for s in subjects], 2)))


def related(parser: Declarer, subjects: list[Subject], word: str, first: int) -> None:
    """After "independent", "iid" or "uncorrelated"."""
    if parser.accept("random"):
        random_in(parser, subjects)
    moments(parser, subjects)
    if word == "uncorrelated":
        _uncorrelated(parser, subjects, first)
    elif word == "independent" and parser.accept("of"):
        independent_of(parser, subjects, first)
    elif word == "iid" and (len(subjects) > 1 or not subjects[0].last):
        raise parser.error(
            r"`iid` needs one family, such as `X_1, \dots, X_n`, or a named distribution", first
        )
    else:
        independence(parser, subjects, first, identical=word == "iid")
