"""Scripts that bind a variable: `F|_{x = a}`, `[F]_{x = a}^{b}` and the vector `(a_i)_{i=1}^n`."""

from collections.abc import Callable

from quod.read import arrays, binders
from quod.read.chains import RELATIONS
from quod.read.parser import Parser, Stretch
from quod.read.token import OPEN, Token
from quod.tree import build
from quod.tree.node import Node
from quod.tree.walk import subtrees, unfold

_ENDS_SIDE = {*RELATIONS, ",", "&", "\\\\", r"\implies", r"\iff", "and", "or"}


def binding_script(parser: Parser, place: int) -> Stretch | None:
    """The name before the `=`, if the scripts that start at this place bind one."""
    if parser.look(place).text == "^":
        place = parser.after(place + 1)
    if parser.look(place).text != "_" or parser.look(place + 1).partner < 0:
        return None
    equals = parser.find(("=",), (place + 2, parser.look(place + 1).partner))
    return None if equals is None else (place + 2, equals)


def bar_ahead(parser: Parser) -> int | None:
    """The place of the evaluation bar that ends the term which starts here."""
    for place in parser.outer():
        text = parser.tokens[place].text
        if text == r"\mid" and (name := binding_script(parser, place + 1)):
            if parser.texts(name)[:1] in ([token.text] for token in _earlier_terms(parser)):
                parser.choose(place, "put brackets round what is evaluated", 1)
            return place
        if text in ("+", "-", r"\mid", *_ENDS_SIDE):
            break
    return None


def _earlier_terms(parser: Parser) -> list[Token]:
    """The tokens of this side's terms before this one, back to an earlier bar."""
    start = parser.at
    while start and (before := parser.tokens[start - 1]).kind != OPEN and before.text not in _ENDS_SIDE:
        if before.partner > 0 and parser.texts((before.partner - 2, before.partner)) == [r"\mid", "_"]:
            break
        start = before.partner if before.partner >= 0 else start - 1
    return parser.tokens[start : parser.at]


def evaluated(
    parser: Parser, scripts: int, read_body: Callable[[], Node], round_brackets: bool = False
) -> Node:
    """The body under the scripts that start at a place. Reading goes on after them."""
    start, stretch = parser.at, binding_script(parser, scripts) or (scripts, scripts)
    name = parser.within(stretch, lambda: binders.bound_name(parser))
    parser.seek(scripts)
    below, above = parser.scripts()
    end, low = parser.at, parser.value((stretch[1] + 1, below[1] if below else scripts))
    high = parser.value(parser.split(above, ("=",))[-1]) if above else None
    declared = parser.givens.symbols.get(name)
    variable = parser.variable(name, declared.node.shape if declared and low == build.ZERO else low.shape)
    is_vector = round_brackets and low == build.ONE and high is not None and parser.is_whole(high)
    parser.seek(start)
    with parser.binding({name: variable}):
        if is_vector:
            parser.ranges[variable.name] = None
        body = read_body()
    parser.seek(end)
    if high is None:
        return build.at(variable, arrays.with_zeros([variable, low])[1], body)
    if is_vector and (
        name in ("i", "j", "k", "l", "m", "n") or not parser.choose(start, "for a difference, write `[...]`")
    ):
        if body.shape and not build.is_vector(body):
            raise parser.error("a list holds numbers or vectors", start)
        return build.tabulate(variable, unfold(high), body)
    return build.sub(_at_end(variable, high, body), _at_end(variable, low, body))


def _at_end(variable: Node, end: Node, body: Node) -> Node:
    is_infinite = build.INFINITY in (end, *end.args)
    return build.limit(variable, end, body) if is_infinite else build.at(variable, end, body)


def between_ends(parser: Parser, body: Node, first: int) -> Node:
    """`[F]_a^b`, where `F` has a single variable that the ends do not."""
    below, above = parser.scripts()
    low, high = (parser.value(stretch) for stretch in (below, above) if stretch)
    names = sorted(
        name
        for name in body.free - low.free - high.free
        if name in parser.givens.symbols or name in parser.bound
    )
    if not names:
        raise parser.error("name the variable, as in `[F]_{x = a}^{b}`", first)
    names.sort(key=lambda name: name not in ("x", "t"))
    place = parser.choose(first, "name the variable, as in `[F]_{x = a}^{b}`", len(names)) if names[1:] else 0
    variable = build.symbol(names[place])
    if parser.bound.get(variable.name, variable) != variable or not any(
        part == variable for part in subtrees(body)
    ):
        raise parser.error("name the variable, as in `[F]_{x = a}^{b}`", first)
    return build.sub(_at_end(variable, high, body), _at_end(variable, low, body))
