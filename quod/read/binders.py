"""Sums, products, integrals and limits."""

from collections.abc import Callable, Container

from quod.read import names, ranges
from quod.read.parser import Parser, Stretch
from quod.read.token import NAME, WORD
from quod.tree import build
from quod.tree.build import INFINITY
from quod.tree.node import Node

_LARGE = (r"\sum", r"\prod", "max", "min", "lim")
_JOINS = ("/", r"\cdot", r"\times", "*")
_ENDS_INTEGRAND = {*ranges.COMPARISONS, ",", r"\approx", "&", "\\\\", r"\implies", r"\iff"}
_SIDES = {r"\to": "", r"\downarrow": "+", r"\uparrow": "-"}


def next_large_operator(parser: Parser) -> tuple[str, list[str]] | None:
    """The large operator that comes next, past a sign of multiplication, and the tokens under it."""
    place = parser.at + (parser.token.text in _JOINS)
    if parser.look(place).text not in _LARGE or parser.look(place + 1).text != "_":
        return None
    return parser.look(place).text, parser.texts((place + 3, parser.after(place + 2) - 1))


def reach(parser: Parser, variables: Container[str], splits: Callable[[], bool] = lambda: False) -> Node:
    """The body of a large operator. A later one that binds the same name is not part of it."""

    def ends() -> bool:
        later = next_large_operator(parser)
        if (
            later
            and later[1]
            and (
                later[1][0] in variables or later[1][1:3] in [[r"\le", n] for n in later[1] if n in variables]
            )
        ):
            return True
        return splits()

    return parser.term(ends)


def _rest_uses(parser: Parser, variables: Container[str], stop: int) -> bool:
    return any(token.text in variables for token in parser.tokens[parser.at : stop])


def _term_end(parser: Parser, start: int) -> int:
    found = parser.find({"+", "-", *_ENDS_INTEGRAND}, (start, parser.stop))
    return parser.stop if found is None else found


def _uses_freely(parser: Parser, variables: Container[str]) -> bool:
    """Whether the term after the `+` or `-` that comes next uses one of the indices, and binds none."""
    stop = _term_end(parser, parser.at + 1)
    return _rest_uses(parser, variables, stop) and not any(
        t in _LARGE for t in parser.texts((parser.at, stop))
    )


def sum_or_product(parser: Parser) -> Node:
    first = parser.at
    op = "sum" if parser.take().text == r"\sum" else "product"
    below, above = parser.scripts()
    header = ranges.read_header(parser, below, above) if below else _implied_header(parser, above, first)
    variables = header.variables

    def splits() -> bool:
        if op == "sum" or _rest_uses(parser, variables, _term_end(parser, parser.at)):
            return False
        if (later := next_large_operator(parser)) and later[0] == r"\prod":
            return not parser.choose(first, "put brackets round each product")
        return bool(parser.prefer(first, "a factor outside the product"))

    def body() -> Node:
        terms = [reach(parser, variables, splits)]
        while (
            op == "sum"
            and parser.choices
            and parser.token.text in ("+", "-")
            and _uses_freely(parser, variables)
        ):
            if parser.prefer(first, "a sum that runs past a sign") != free_outside:
                break
            sign = parser.take().text
            terms.append(parser.term() if sign == "+" else build.neg(parser.term()))
        return build.add(*terms)

    free_outside = any(map(parser.knows, variables))
    return ranges.over(parser, op, header, ranges.with_body(parser, header, body), first)


def _implied_header(parser: Parser, above: Stretch | None, first: int) -> ranges.Header:
    """A bare `\\sum` runs over the one subscript in its body that means nothing yet."""
    found: dict[str, None] = {}
    for place in range(parser.at, _term_end(parser, parser.at)):
        if parser.tokens[place].text == "_" or parser.texts((place, place + 3)) == ["^", "{", "("]:
            inside = parser.tokens[place + 2 : parser.after(place + 1)]
            found |= {token.text: None for token in inside if parser.is_new(token)}
    if len(found) != 1:
        raise parser.error(r"give this operator an index, as in `\sum_{i=1}^n`", first)
    (name,) = found
    return ranges.Header([ranges.Index(name, parser.variable(name), high=above and parser.value(above))])


def _differential(parser: Parser, place: int) -> int | None:
    """The place after the `dx` that starts here."""
    d = parser.look(place)
    if d.text != "d" or parser.look(place + 1).kind != NAME:
        return None
    stop = place + 2
    while parser.look(stop).text in ("_", "'"):
        stop = parser.after(stop + 1) if parser.look(stop).text == "_" else stop + 1
    following = parser.look(stop)
    if d.upright or not parser.knows("d"):
        return stop
    closes = following.text in ("", "+", "-", "d", "}", r"\int", *_ENDS_INTEGRAND) or following.upright
    return stop if closes or (d.spaced and following.text != "^") else None


def _find_differential(parser: Parser, first: int) -> Stretch:
    inner = 0
    for place in parser.outer():
        text = parser.tokens[place].text
        if text in _ENDS_INTEGRAND:
            break
        if text == r"\int":
            inner += 1
        elif stop := _differential(parser, place):
            if inner:
                inner -= 1
            elif not (parser.knows("d") and _differential(parser, stop)):
                return place, stop
    raise parser.error(r"this integral needs its variable, as in `\, dx`", first)


def bound_name(parser: Parser) -> str:
    """The name of a variable that is being bound, in the weight that it was declared in."""
    if parser.token.kind != NAME:
        raise parser.unexpected("a variable")
    name = names.written(parser)
    if (name.above and parser.look(name.above[0]).kind != WORD) or not names.is_printable(parser, name):
        raise parser.error("expected a variable", name.first)
    suffix = names.suffix(parser, name)
    return parser.resolve(name.token, suffix) or name.token.key + suffix


def integral(parser: Parser) -> Node:
    first = parser.at
    parser.take()
    below, above = parser.scripts()
    if below and above:
        low, high = parser.value(below), parser.value(above)
    elif above or (below and parser.texts(below) != [r"\mathbb{R}"]):
        raise parser.error(r"give this integral both its ends, as in `\int_0^1`", first)
    else:
        if not below:
            parser.choose(first, r"give its ends, as in `\int_{-\infty}^{\infty}`", 1)
        low, high = build.neg(INFINITY), INFINITY
    top = parser.after(parser.at + 1) - 1 if parser.token.text == r"\frac" else 0
    on_top = top - 2 > parser.at + 1 and _differential(parser, top - 2) == top
    start, stop = (top - 2, top) if on_top else _find_differential(parser, first)
    name = parser.within((start + 1, stop), lambda: bound_name(parser))
    if (
        parser.knows(name)
        and name not in parser.givens.definitions
        and names.plain_value(parser, name, first).shape
    ):
        raise parser.error("quod integrates over one number at a time", first)
    variable = parser.variable(name)
    with parser.binding({name: variable}):
        if on_top:
            numerator = parser.value((parser.at + 2, start)) if start > parser.at + 2 else build.ONE
            parser.seek(stop + 1)
            body = build.divide(numerator, parser.value(parser.group()))
        elif start == parser.at:
            parser.seek(stop)
            body = parser.term() if parser.starts_factor() and not _differential(parser, stop) else build.ONE
        else:
            body = parser.value((parser.at, start))
            parser.seek(stop)
    return build.over("integral", variable, low, high, body)


def limit(parser: Parser) -> Node:
    first = parser.at
    parser.take()
    below = parser.script("_")
    arrow = parser.find(_SIDES, below) if below else None
    if below is None or arrow is None:
        raise parser.error(r"a limit needs its variable and point, as in `\lim_{n \to \infty}`", first)
    name = parser.within((below[0], arrow), lambda: bound_name(parser))
    side, stop = _SIDES[parser.tokens[arrow].text], below[1]
    match parser.texts((arrow + 1, stop)):
        case [_, *_, "^" | "_", "{", "+" | "-" as side, "}"]:
            stop -= 4
        case [_, *_, "+" | "-" as side]:
            stop -= 1
    point, variable = parser.value((arrow + 1, stop)), parser.variable(name)
    if name in parser.givens.symbols and any(name in size.free for size in parser.declared_sizes()):
        variable = build.symbol(name)  # a limit in a size varies the arrays of that size too
    with parser.binding({name: variable}):
        body = reach(parser, (name,))
    return build.limit(variable, point, body, "" if point in (INFINITY, build.neg(INFINITY)) else side)
