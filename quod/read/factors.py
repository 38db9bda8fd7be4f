"""One factor: a number, a name, a built-in form or a bracket, with its scripts."""

import re
from collections.abc import Callable
from fractions import Fraction

from quod.errors import LimitError
from quod.read import binders, derivatives, enclosures, names
from quod.read.built_ins import built_in_letter, constant_array, indicator, kronecker, operator
from quod.read.limits import MAX_DIGITS
from quod.read.names import Written
from quod.read.parser import Parser
from quod.read.scripts import with_postfixes, with_scripts
from quod.read.token import NAME, NUMBER, OPEN, WORD
from quod.tree import build
from quod.tree.node import Node

_SCIENTIFIC = re.compile(r"[eE][-+]?[0-9]")


def _number(parser: Parser) -> Node:
    token = parser.token
    if token.text == "1" and (event := indicator(parser)):
        return event
    if len(token.text) > MAX_DIGITS:
        raise LimitError(f"a number may have at most {MAX_DIGITS:,} digits", parser.span(parser.at))
    if parser.ahead().text in ("e", "E") and _SCIENTIFIC.match(parser.text, token.end):
        raise parser.error(r"write a power of ten as `\times 10^{-3}`, or put a space after `e`")
    if token.text in ("0", "1") and parser.ahead().text == "_":
        return constant_array(parser, names.written(parser), token.text)
    parser.take()
    value = Fraction(token.text) if "." in token.text else Fraction(int(token.text))
    return Node("number", value=value / 100 if parser.accept(r"\%") else value)


def _fraction(parser: Parser) -> Node:
    first = parser.at
    parser.take()
    top, bottom = parser.group(), parser.group()
    if derivatives.is_derivative(parser, top, bottom):
        return derivatives.fraction(parser, top, bottom, first)
    return build.divide(parser.value(top), parser.value(bottom))


def _root(parser: Parser) -> Node:
    parser.take()
    degree = parser.value(parser.group()) if parser.token.text == "[" else build.TWO
    return build.root(parser.value(parser.group()), degree)


def _binomial(parser: Parser) -> Node:
    parser.take()
    return build.apply("binomial", parser.value(parser.group()), parser.value(parser.group()))


def _infinity(parser: Parser) -> Node:
    parser.take()
    return build.INFINITY


FORMS: dict[str, Callable[[Parser], Node]] = {
    r"\frac": _fraction, r"\sqrt": _root, r"\binom": _binomial, r"\infty": _infinity,
    r"\sum": binders.sum_or_product, r"\prod": binders.sum_or_product, r"\int": binders.integral,
    r"\nabla": derivatives.nabla, r"\partial": derivatives.nabla,
}  # fmt: skip


def _call(parser: Parser, key: str, rest: Written) -> Node:
    first = rest.first
    arguments = names.arguments(parser)
    if rest.above and (order := names.sample_index(parser, rest)) and "".join(parser.texts(order)).isdigit():
        rest.primes, rest.above = int(parser.value(order).value), None
    if rest.primes:
        if len(arguments) > 1:
            raise parser.error(
                r"a prime needs a function of one argument: write `\frac{\partial}{\partial x}`", first
            )
        value = derivatives.primed(
            parser, rest.primes, arguments[0], lambda x: names.applied(parser, key, [x], first)
        )
        rest.primes = 0
    else:
        value = names.applied(parser, key, arguments, first)
    if rest.above and parser.texts(rest.above) == ["-", "1"] and not value.shape:
        raise parser.error("quod does not know the inverse of this function", first)
    return value


def _name(parser: Parser) -> Node:
    token = parser.token
    if (len(token.text) > 1 or token.text in "EPpIVNU") and (value := operator(parser)):
        return value
    name = names.written(parser)
    found = names.lookup(parser, name)
    key, rest = found or ("", name)
    if not key or (rest.below and not key.endswith("_") and not names.is_array(parser, key)):
        value = kronecker(parser, name) or names.listed_member(parser, name)
        if value:
            name.below = None
            return with_scripts(parser, value, name)
        if value := None if key else built_in_letter(parser, name):
            return value
        raise names.undeclared(parser, name)
    if key.endswith("_") and (rest.below or names.sample_index(parser, rest)):
        value = names.member(parser, key, rest)
    elif parser.token.text in ("(", "[") and names.parameters_of(parser, key):
        value = _call(parser, key, rest)
    else:
        value = names.plain_value(parser, key, name.first)
        _refuse_call(parser, value, name)
    return with_scripts(parser, value, rest)


def _refuse_call(parser: Parser, value: Node, name: Written) -> None:
    """`J(w)` where `J := ...` has no parameters is a product to quod, but hardly to its author."""
    opener = parser.token
    one_name_follows = opener.text == "(" and opener.partner == parser.at + 2 and not name.above
    if value.op == "named" and one_name_follows and parser.resolve(parser.ahead()) in value.free:
        parser.choose(name.first, f"define it with its parameter, as in `{value.name}(x) := ...`", 1)
        parser.group()


def read_factor(parser: Parser) -> Node:
    first, token = parser.at, parser.token
    if token.kind == NAME or (token.kind == WORD and token.is_name):
        value = _name(parser)
    elif token.kind == NUMBER:
        value = _number(parser)
    elif token.kind == OPEN:
        value = enclosures.enclosed(parser)
    elif token.text in FORMS:
        value = FORMS[token.text](parser)
    else:
        raise parser.unexpected("a number, a symbol or a bracket")
    return with_postfixes(parser, value, first)
