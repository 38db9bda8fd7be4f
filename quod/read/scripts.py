"""What follows a factor: powers, transposes, indices, primes and factorials."""

from quod.read import indices, names
from quod.read.names import Written
from quod.read.parser import Parser, Stretch
from quod.read.token import NAME
from quod.tree import build
from quod.tree.build import ONE, ZERO
from quod.tree.node import Node

_MOST_POSTFIXES = 4


def _transposes(parser: Parser, base: Node, text: str) -> bool:
    if text == r"\top" or (text == "T" and base.shape):
        return True
    if text == "T" and parser.knows("T") and base.op == "mul" and any(factor.shape for factor in base.args):
        return not parser.choose(parser.at - 3, r"write `^\top` for a transpose")
    if text == "T":
        return (
            not parser.knows("T")
            or names.is_array(parser, "T")
            or names.parameters_of(parser, "T") is not None
        )
    return text == "t" and bool(base.shape) and not parser.knows("t")


def _superscripted(parser: Parser, base: Node, stretch: Stretch, first: int) -> Node:
    texts = parser.texts(stretch)
    if base.is_proposition:
        if texts not in (["c"], ["C"]):
            raise parser.error("the only superscript of an event is `c`, for its complement", first)
        return build.logic("not", base)
    if (
        texts == ["T"]
        and base.op in ("symbol", "number", "constant")
        and not base.shape
        and not parser.knows("T")
    ):
        parser.choose(first, r"declare `T`, or write `^\top`", 1)
    if len(texts) == 1 and (_transposes(parser, base, texts[0]) or (texts == ["'"] and base.shape)):
        is_row = base.op == "transpose" and base.args[0].op == "row" and not base.span
        return base.args[0] if is_row else build.transpose(base)
    if base.shape and texts[:-1] in (["-"], ["-", "1"]) and _transposes(parser, base, texts[-1]):
        return build.transpose(build.inverse(base))
    if texts == ["+"] and not base.shape:
        return build.apply("max", base, ZERO)
    exponent = parser.value(stretch)
    if base == build.E and exponent.shape and ONE in exponent.shape:
        return build.apply("exp", exponent)
    if base.shape and parser.look(stretch[0]).text == "(" and parser.after(stretch[0]) == stretch[1]:
        raise parser.error("a superscript in brackets picks from a family: declare one", first)
    if build.is_vector(base) and exponent == build.TWO:
        if not parser.choose(first, r"write `\|v\|^2` or `v \odot v`"):
            return build.power(build.norm(base), exponent)
        return build.hadamard(base, base)
    return build.power(base, exponent)


def _subscripted(parser: Parser, base: Node, stretch: Stretch, first: int) -> Node:
    if parser.texts(stretch) == ["+"] and not base.is_proposition:
        return build.apply("max", base, ZERO)
    return indices.subscripted(parser, base, stretch, first)


def _primed(parser: Parser, base: Node, first: int) -> Node:
    if not base.shape:
        raise parser.error(
            r"a prime follows a function or an array: write `\frac{d}{dx}`, or declare this name", first
        )
    return build.transpose(base)


def _is_count(parser: Parser, stretch: Stretch) -> bool:
    """Whether an exponent is a whole number with a name in it, as the steps of a Markov chain are."""
    if parser.look(stretch[0]).kind != NAME:
        return False
    return parser.is_whole(parser.value(stretch))


def _scripted(parser: Parser, base: Node, below: Stretch | None, above: Stretch | None, first: int) -> Node:
    """`A^{-1}_{ij}` is an entry of the inverse, and `A_{ij}^2` the square of an entry."""
    if (
        below
        and above
        and base.shape
        and ONE not in base.shape
        and parser.texts(below)[-1:] not in ([":"], [r"\cdot"])
    ):
        texts = parser.texts(above)
        of_matrix = (
            len(texts) == 1 and _transposes(parser, base, texts[0]) and len("".join(parser.texts(below))) > 1
        )
        if texts == ["-", "1"] and base.shape[0] == base.shape[1]:
            of_matrix = above < below or not parser.choose(first, r"write `(A^{-1})_{ij}` or `1 / A_{ij}`")
        elif above < below and base.shape[0] == base.shape[1] and not of_matrix and _is_count(parser, above):
            of_matrix = not parser.choose(first, r"write `(P^k)_{ij}` or `(P_{ij})^k`")
        if of_matrix and parser.look(below[0]).text not in (":", r"\cdot"):
            base, above = _superscripted(parser, base, above, first), None
    if below:
        base = _subscripted(parser, base, below, first)
    return _superscripted(parser, base, above, first) if above else base


def with_scripts(parser: Parser, value: Node, rest: Written) -> Node:
    if not rest.primes:
        return _scripted(parser, value, rest.below, rest.above, rest.first)
    value = _scripted(parser, value, rest.below, None, rest.first)
    if not value.shape:
        raise names.undeclared(parser, rest)
    for _ in range(rest.primes):
        value = build.transpose(value)
    return _scripted(parser, value, None, rest.above, rest.first)


def with_postfixes(parser: Parser, value: Node, first: int) -> Node:
    for _ in range(0 if value.is_proposition else _MOST_POSTFIXES):
        if parser.token.text in ("^", "_"):
            _refuse_tower(parser, value, first)
            value = _scripted(parser, value, *parser.scripts(), first)
        elif parser.accept("!"):
            if parser.token.text == "!":
                raise parser.error("quod does not know the double factorial", first)
            value = build.apply("factorial", value)
        elif parser.accept("'"):
            value = _primed(parser, value, first)
        else:
            break
    return value


def _refuse_tower(parser: Parser, value: Node, first: int) -> None:
    before = parser.look(parser.at - 1)
    twice = before.text == "}" and parser.look(before.partner - 1).text == parser.token.text == "^"
    if twice and value.op not in ("transpose", "inverse") and parser.ahead(2).text not in ("T", r"\top"):
        raise parser.error("two superscripts in a row need braces, as in `2^{2^n}`", first)
