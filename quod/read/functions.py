"""Built-in functions, and how far an argument without brackets reaches."""

from collections.abc import Callable
from functools import partial, reduce

from quod.errors import ShapeError
from quod.read import arrays, derivatives, ellipses
from quod.read.parser import PLAIN_BRACKETS, Parser
from quod.read.token import NAME, NUMBER
from quod.tables.functions import FUNCTIONS
from quod.tree import build
from quod.tree.build import ONE, ZERO, apply
from quod.tree.node import Node

_OPERATORS = (r"\sum", r"\prod", r"\int", r"\nabla", r"\mathbb{E}", r"\mathbb{P}")
_INVERSES = {
    "sin": "arcsin",
    "cos": "arccos",
    "tan": "arctan",
    "sinh": "arsinh",
    "cosh": "arcosh",
    "tanh": "artanh",
}


def _reciprocal(name: str) -> Callable[[Node], Node]:
    return lambda x: build.divide(ONE, apply(name, x))


def _abbreviation(name: str, meaning: Callable[[Node], Node]) -> Callable[[Node], Node]:
    return lambda x: build.named(rf"\operatorname{{{name}}}", meaning(x), [x])


_UNARY: dict[str, Callable[[Node], Node]] = {
    name: partial(apply, name) for name, function in FUNCTIONS.items() if function.arity == 1
} | {
    "tr": build.trace, "det": build.det, "rank": build.rank, "diag": build.diag, "sqrt": build.root,
} | {
    name: _abbreviation(name, meaning)
    for name, meaning in {
        "sec": _reciprocal("cos"), "csc": _reciprocal("sin"), "coth": _reciprocal("tanh"),
        "cot": lambda x: build.divide(apply("cos", x), apply("sin", x)),
        "relu": lambda x: apply("max", ZERO, x),
        "sigmoid": lambda x: build.divide(ONE, build.add(ONE, apply("exp", build.neg(x)))),
        "softplus": lambda x: apply("log", build.add(ONE, apply("exp", x))),
        "logit": lambda x: apply("log", build.divide(x, build.sub(ONE, x))),
        "artanh": lambda x: build.divide(apply("log", build.divide(build.add(ONE, x), build.sub(ONE, x))), 2),
        "arsinh": lambda x: apply("log", build.add(x, build.root(build.add(build.power(x, 2), ONE)))),
        "arcosh": lambda x: apply("log", build.add(x, build.root(build.sub(build.power(x, 2), ONE)))),
        "erfc": lambda x: build.sub(ONE, apply("erf", x)),
    }.items()
}  # fmt: skip
LETTERS = {r"\Gamma": "gamma", r"\Phi": "Phi", r"\psi": "digamma"}


def _operator_ahead(parser: Parser, distance: int = 0) -> bool:
    token = parser.ahead(distance)
    return bool(token.built_in) or token.text in _OPERATORS


def _ends_argument(parser: Parser, name: str, opener: str) -> bool:
    """Whether the operator that comes next, if any, plainly starts a new factor: `\\sin x \\cos x`."""
    if not _operator_ahead(parser):
        return False
    following = parser.token.built_in or parser.token.text
    if name == "log":
        return following == "log" or not (opener == r"\frac" or following in ("exp", r"\prod", "det"))
    if name in ("tr", "det"):
        return following not in ("diag", "cov", r"\nabla")
    return name in FUNCTIONS or following in (r"\mathbb{E}", r"\mathbb{P}", "var", "cov", "pr")


def bare_argument(parser: Parser, name: str, first: int, greedy: bool = False) -> Node:
    """`\\log x`, `\\log 2\\pi`, `\\log \\det A`. Whether `\\log p \\, q` includes `q` is a fork."""
    if parser.accept("-"):
        return build.neg(parser.deeper(lambda: bare_argument(parser, name, first, greedy=True)))
    coefficient = parser.token.kind == NUMBER and parser.ahead().kind == NAME and not parser.ahead().spaced
    opener, factors = parser.token.text, [parser.factor()]
    while parser.starts_factor() and not _ends_argument(parser, name, opener):
        if (_operator_ahead(parser) or not greedy) and not (coefficient and len(factors) == 1):
            likely = not (parser.token.spaced or parser.token.text in (*PLAIN_BRACKETS, r"\frac"))
            if parser.choose(first, "put the argument in brackets") == likely:
                break
            greedy = True
        factors.append(parser.factor())
    argument = arrays.product_of(factors)
    if (
        parser.token.text == "/"
        and not _operator_ahead(parser, 1)
        and parser.choose(first, "put the argument in brackets")
    ):
        parser.take()
        return build.divide(argument, parser.factor())
    return argument


def is_bracketed(parser: Parser) -> bool:
    token = parser.token
    if token.text == "{":
        inner = parser.ahead()
        if inner.text in PLAIN_BRACKETS and inner.partner == token.partner - 1:
            return True
    return token.text in PLAIN_BRACKETS


def power_may_be_inside(parser: Parser, first: int) -> bool:
    """`\\log (1 - p)^n` and `E(X - \\mu)^2` are read both ways."""
    token = parser.token
    if token.text != "(" or token.partner < 0 or parser.look(token.partner + 1).text != "^":
        return False
    if parser.find(("+", "-", r"\frac", "/"), (parser.at + 1, token.partner)) is None:
        return bool(parser.prefer(first, "a power inside the function"))
    start = parser.at
    parser.seek(parser.after(token.partner + 2))
    inside = not parser.choose(first, "add brackets to show what the power applies to")
    parser.seek(start)
    return inside


def _inverse_is_inside(parser: Parser, first: int) -> bool:
    """`\\operatorname{tr}(X^\\top X)^{-1}` is often the trace of the inverse."""
    end = parser.token.partner + 1
    inverted = end > parser.at + 3 and parser.texts((end, end + 5)) == ["^", "{", "-", "1", "}"]
    return inverted and not parser.choose(first, "add brackets to show what is inverted")


def _argument(parser: Parser, name: str, first: int) -> Node:
    if not is_bracketed(parser):
        return bare_argument(parser, name, first, greedy=name == "tr")
    if (name == "log" and power_may_be_inside(parser, first)) or (
        name == "tr" and _inverse_is_inside(parser, first)
    ):
        return parser.factor()
    start, stretch = parser.at, parser.group()
    if name == "diag":
        return ellipses.listed_vector(parser, stretch) or build.block([[x] for x in parser.values(stretch)])
    if name == "log" and parser.token.text == "!":
        parser.seek(start)
        return parser.factor()
    argument = parser.value(stretch)
    if (
        name == "log"
        and parser.token.text == "("
        and parser.prefer(first, "a second bracket inside the logarithm")
    ):
        return arrays.product_of([argument, parser.factor()])
    return argument


def _of_exponentials(parser: Parser, name: str, z: Node) -> Node:
    if not build.is_vector(z):
        raise ShapeError(f"{name} needs a vector, not {build.describe_shape(z)}")
    index = parser.fresh("k", (), z)
    total = build.over("sum", index, ONE, z.shape[0], apply("exp", build.entry(z, index)))
    meaning = build.divide(apply("exp", z), total) if name == "softmax" else apply("log", total)
    return build.named(rf"\operatorname{{{name}}}", meaning, [z])


def function(parser: Parser, name: str) -> Node:
    first = parser.at
    parser.take()
    primes = 0
    while parser.accept("'"):
        primes += 1
    below, above = parser.scripts()
    exponent = parser.value(above) if above else None
    if exponent == build.neg(ONE):
        if name not in _INVERSES:
            raise parser.error("quod does not know the inverse of this function", first)
        name, exponent = _INVERSES[name], None
    if below and name != "log":
        raise parser.error("this function takes no subscript", first)
    base = parser.value(below) if below else build.E
    argument = _argument(parser, name, first)
    if name in ("exp", "log") and argument.shape and argument.shape[0] == argument.shape[1]:
        parser.choose(first, "it may be a function of the matrix, or of each entry", 1)

    def at(x: Node) -> Node:
        if name in ("softmax", "logsumexp"):
            return _of_exponentials(parser, name, x)
        return _UNARY[name](x) if base == build.E else build.log_base(x, base)

    value = derivatives.primed(parser, primes, argument, at) if primes else at(argument)
    return build.power(value, exponent) if exponent else value


def beta(parser: Parser) -> Node:
    """After the `B` of `B(a, b)`."""
    a, b = parser.values(parser.group())
    meaning = build.divide(build.mul(apply("gamma", a), apply("gamma", b)), apply("gamma", build.add(a, b)))
    return build.named(r"\mathrm{B}", meaning, [a, b])


def extreme(parser: Parser) -> Node:
    """`\\max(a, b)`, `\\max\\{a_1, \\dots, a_n\\}` or `\\max(v)`."""
    first, name = parser.at, parser.take().built_in
    if not is_bracketed(parser):
        raise parser.error(
            rf"write `\{name}(a, b)`, or give a variable, as in `\{name}_{{x \in \mathbb{{R}}}}`", first
        )
    stretch = parser.group()
    if parser.tokens[stretch[0] - 1].text == "{":
        stretch = (stretch[0] + 1, stretch[1] - 1)
    if run := ellipses.listed_run(parser, stretch):
        return run.over(name + "_over")
    values = parser.values(stretch)
    if len(values) > 1:
        return reduce(partial(apply, name), values)
    if not build.is_vector(values[0]):
        raise parser.error(f"`{name}` needs two arguments or a vector", first)
    index = parser.fresh("i", (), *values)
    return build.over(name + "_over", index, ONE, values[0].shape[0], build.entry(values[0], index))
