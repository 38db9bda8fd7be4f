"""Expectations, variances, probabilities, indicators, and the laws of distributions."""

from collections.abc import Sequence

from quod.errors import ShapeError
from quod.read import arrays, ellipses, functions
from quod.read.parser import Parser, Stretch
from quod.read.propositions import holds_statement
from quod.read.token import WORD
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree import build
from quod.tree.build import ONE, PI, TRUE, TWO, ZERO, apply
from quod.tree.node import Node
from quod.tree.walk import conjuncts

_LAWS = {spelling: law.name for law in DISTRIBUTIONS.values() for spelling in law.spellings}
_LAW_LETTERS = {
    r"\mathcal{N}": "n",
    "N": "n",
    r"\mathcal{U}": "u",
    "U": "u",
    r"\Gamma": "gamma",
    "exp": "exp",
}


def _condition(parser: Parser, stretch: Stretch) -> Node:
    if parser.find((r"\dots",), stretch):
        listed = None if holds_statement(parser, stretch) else ellipses.listed_vector(parser, stretch)
        return listed or parser.within(
            stretch, parser.proposition if holds_statement(parser, stretch) else parser.expression
        )
    parts = [
        parser.within(part, parser.proposition if holds_statement(parser, part) else parser.expression)
        for part in parser.split(stretch)
    ]
    if all(part.is_proposition for part in parts):
        return build.logic("and", *(piece for part in parts for piece in conjuncts(part)))
    return parts[0] if len(parts) == 1 else Node("tuple", tuple(parts))


def _conditioned(parser: Parser) -> tuple[Stretch, list[Node]]:
    """What stands before the bar in the brackets that come next, and the condition after it, if any."""
    first, stretch = parser.at, parser.group()
    if parser.tokens[first].text == "{" and parser.look(stretch[0]).partner == stretch[1] - 1:
        stretch = (stretch[0] + 1, stretch[1] - 1)
    subject, *conditions = parser.split(stretch, (r"\mid",))
    if len(conditions) > 1:
        raise parser.error("expected one bar, before the condition", first)
    return subject, [_condition(parser, condition) for condition in conditions]


def _drop_subscript(parser: Parser, below: Stretch | None, quantity: Node, first: int) -> None:
    """`E_X[...]` is the whole expectation only when `X` is all that is random in it."""
    if below is None:
        return
    named = {parser.resolve(token) or parser.resolve(token, "_") for token in parser.tokens[slice(*below)]}
    symbols = [parser.givens.symbols.get(name or "") for name in named]
    if all(symbol and not symbol.random and not symbol.integer for symbol in symbols):
        return  # a parameter of the law
    if {r"\sim", "_"}.intersection(parser.texts(below)) or not parser.givens.random_names(quantity) <= named:
        parser.choose(first, "leave the subscript out, and condition with a bar on what stays fixed", 1)


def moment(parser: Parser, kind: str) -> Node:
    first = parser.at
    parser.take()
    below, above = parser.scripts()
    if functions.is_bracketed(parser) and not (kind == "e" and functions.power_may_be_inside(parser, first)):
        subject, condition = _conditioned(parser)
        quantities = parser.values(subject)
    else:
        quantities, condition = [functions.bare_argument(parser, kind, first)], []
    if len(quantities) not in {"cov": (1, 2), "corr": (2,)}.get(kind, (1,)) or (
        kind == "median" and condition
    ):
        raise parser.error("this operator has the wrong number of arguments", first)
    _drop_subscript(parser, below, Node("tuple", tuple(quantities)), first)
    value = _moment(kind, quantities, condition)
    return build.power(value, parser.value(above)) if above else value


def _moment(kind: str, quantities: Sequence[Node], condition: Sequence[Node]) -> Node:
    first, last = quantities[0], quantities[-1]
    if kind == "e":
        return build.expectation(first, *condition)
    if kind == "median":
        return build.median(first)
    if kind == "sd":
        return build.root(build.variance(first, *condition))
    if kind == "corr":
        spread = build.root(build.mul(build.variance(first, *condition), build.variance(last, *condition)))
        return build.divide(build.covariance(first, last, *condition), spread)
    return (
        build.variance(first, *condition)
        if len(quantities) == 1
        else build.covariance(first, last, *condition)
    )


def probability(parser: Parser) -> Node:
    first = parser.at
    parser.take()
    below = parser.script("_")
    subject, condition = _conditioned(parser)
    event = parser.within(subject, parser.proposition)
    _drop_subscript(parser, below, event, first)
    return build.probability(event, *condition)


def law_ahead(parser: Parser, distance: int = 0) -> str | None:
    token = parser.ahead(distance)
    if token.text == r"\chi":
        return "chi2"
    return _LAWS.get(token.text.lower() if token.kind == WORD else _LAW_LETTERS.get(token.text, ""))


def read_law(parser: Parser) -> Node:
    first, name = parser.at, law_ahead(parser)
    if name is None:
        raise parser.unexpected(r"a distribution such as `\mathcal{N}(0, 1)` or `\text{Bernoulli}(p)`")
    is_chi = parser.take().text == r"\chi"
    below, above = parser.scripts()
    if is_chi and (above is None or parser.texts(above) != ["2"]):
        raise parser.error(r"expected `\chi^2_k`", first)
    stretch = below if below and is_chi else parser.group()
    if name == "uniform" and parser.look(stretch[0]).partner == stretch[1] - 1:
        stretch = (stretch[0] + 1, stretch[1] - 1)
    if name == "uniform" and parser.look(stretch[0] - 1).text == r"\{":
        raise parser.error(r"for a uniform choice among values, use `\text{Categorical}`", first)
    return _law(parser, name, stretch, first)


def _law(parser: Parser, name: str, stretch: Stretch, first: int) -> Node:
    vector = ellipses.listed_vector(parser, stretch)
    parameters = [vector] if vector else parser.values(stretch)
    if name == "categorical" and len(parameters) > 1:
        parameters = [build.block([[parameter] for parameter in parameters])]
    law = DISTRIBUTIONS[name]
    if len(parameters) != law.arity:
        raise parser.error(
            f"the {name.replace('_', ' ')} distribution takes {law.arity} parameter{'s' * (law.arity > 1)}",
            first,
        )
    if name == "normal":
        mean, variance = parameters
        if mean == ZERO and variance.shape:
            parameters[0] = mean = build.zeros((variance.shape[0], ONE))
        if mean.shape and not variance.shape:
            raise ShapeError("the covariance of a vector is a matrix, such as `\\sigma^2 I`")
        build.mul(build.transpose(mean), build.relation("succeq", variance, variance).args[0], mean)
        if bool(mean.shape) != bool(variance.shape):
            raise ShapeError("the mean of a vector is a vector")
    elif name != "categorical" and any(parameter.shape for parameter in parameters):
        raise ShapeError(f"the parameters of the {name} distribution are numbers")
    return Node("law", tuple(parameters), name, shape=law.shape(*parameters))


def is_density(parser: Parser) -> bool:
    """`\\mathcal{N}(x \\mid \\mu, \\sigma^2)`."""
    opener = parser.ahead()
    if opener.text != "(" or opener.partner < 0 or not law_ahead(parser):
        return False
    return parser.find((r"\mid", ";"), (parser.at + 2, opener.partner)) is not None


def density(parser: Parser) -> Node:
    first, name = parser.at, law_ahead(parser) or ""
    parser.take()
    point, *rest = parser.split(parser.group(), (r"\mid", ";"))
    x, law = parser.value(point), _law(parser, name, (rest[0][0], rest[-1][1]), first)
    x, _ = arrays.with_zeros([x, law])
    build.relation("eq", x, law)
    distribution = DISTRIBUTIONS[name]
    if name == "normal" and x.shape:
        offset, covariance = build.sub(x, law.args[0]), law.args[1]
        form = build.mul(build.transpose(offset), build.inverse(covariance), offset)
        scale = build.mul(build.power(build.mul(TWO, PI), x.shape[0]), build.det(covariance))
        return build.divide(apply("exp", build.neg(build.divide(form, TWO))), build.root(scale))
    if distribution.density is None or x.shape:
        raise parser.error("quod does not know this density", first)
    value, support = distribution.density(x, *law.args), distribution.support(x, *law.args)
    # A document means the formula, wherever its variable lies.
    return value if support == TRUE or parser.choices else build.cases((support, value), (TRUE, ZERO))
