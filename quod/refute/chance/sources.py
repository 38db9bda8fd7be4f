"""Independent sources of randomness. Every random quantity is a term in these unknowns.

The densities and moments are written here a second time on purpose: the prover reads `tables.distributions`,
and a slip there must not be confirmed from the same line.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from math import prod

from flint import fmpq

from quod.refute.exact import terms
from quod.refute.exact.meter import Unknown, spend
from quod.refute.exact.reals import HALF, INFINITY, ONE, TWO, ZERO, Real, is_exactly, whole
from quod.refute.exact.slopes import normal_density
from quod.refute.exact.terms import Scalar, Term, Variable, apply, divide, power, unknowns_of


class Source(Variable):
    """Sources are independent, but for the `parents` on which the parameters of a law depend."""

    __slots__ = ()

    @property
    def parents(self) -> list["Source"]:
        return []


Kept = frozenset[Source]  # sources that an expectation is conditional on


class Finite(Source):
    """Its value is the number of an outcome, from 0."""

    __slots__ = ("weights",)

    def __init__(self, weights: list[Scalar]) -> None:
        super().__init__()
        self.weights = weights

    @property
    def parents(self) -> list[Source]:
        return sources_of(*self.weights)

    def taking(self, values: list[Scalar]) -> Scalar:
        if all(type(value) is fmpq and value == values[0] for value in values):
            return values[0]
        return Term("table", (self, *values))


@dataclass(frozen=True)
class Law:
    ends: Callable[..., tuple[Real, Real]]
    density: Callable[..., Scalar]
    moment: Callable[..., Real]  # of a whole order k >= 0
    discrete: bool = False


class Named(Source):
    __slots__ = ("law", "name", "parameters")

    def __init__(self, name: str, *parameters: Real) -> None:
        self.name, self.law, self.parameters = name, LAWS[name], parameters
        super().__init__(positive=not self.law.discrete and is_exactly(self.ends[0], ZERO))

    @property
    def parents(self) -> list[Source]:
        return sources_of(*self.parameters)

    @property
    def ends(self) -> tuple[Real, Real]:
        return self.law.ends(*self.parameters)

    @property
    def density(self) -> Scalar:
        return self.law.density(self, *self.parameters)


class Coordinate(Source):
    """Of a point that is uniform on a unit sphere; the only sources that are not independent."""

    __slots__ = ("siblings",)

    def __init__(self, siblings: list["Coordinate"]) -> None:
        super().__init__()
        self.siblings = siblings
        siblings.append(self)

    def square(self) -> Scalar | None:
        return ONE - terms.total(x * x for x in self.siblings[:-1]) if self is self.siblings[-1] else None


def _rising(x: Real, k: int, step: int = 1) -> Real:
    return prod((x + step * j for j in range(k)), start=ONE)


def _odd_factorial(k: int) -> Real:
    """E[Z^k] for a standard normal Z."""
    return ZERO if k % 2 else _rising(ONE, k // 2, 2)


def _from_factorial_moments(k: int, moment: Callable[[int], Real]) -> Real:
    stirling = [1]
    for _ in range(k):
        stirling = [j * a + b for j, (a, b) in enumerate(zip([*stirling, 0], [0, *stirling], strict=True))]
    return terms.total(count * moment(j) for j, count in enumerate(stirling) if count)


def _beta_density(x: Scalar, a: Real, b: Real) -> Scalar:
    return divide(
        power(x, a - 1) * power(ONE - x, b - 1) * apply("gamma", a + b), apply("gamma", a) * apply("gamma", b)
    )


_LINE, _HALF_LINE = (-INFINITY, INFINITY), (ZERO, INFINITY)
# Normal and Laplace sources are centred: their one parameter is the variance, and the scale.
LAWS = {
    "normal": Law(
        lambda _: _LINE,
        lambda x, v: normal_density(x * power(v, -HALF)) * power(v, -HALF),
        lambda k, v: _odd_factorial(k) * power(v, k // 2),
    ),
    "laplace": Law(
        lambda _: _LINE,
        lambda x, b: divide(apply("exp", divide(-apply("abs", x), b)), 2 * b),
        lambda k, b: ZERO if k % 2 else _rising(ONE, k) * power(b, k),
    ),
    "uniform": Law(
        lambda a, b: (a, b),
        lambda _, a, b: divide(ONE, b - a),
        lambda k, a, b: divide(power(b, k + 1) - power(a, k + 1), (k + 1) * (b - a)),
    ),
    "gamma": Law(
        lambda *_: _HALF_LINE,
        lambda x, a, r: divide(power(r, a) * power(x, a - 1) * apply("exp", -r * x), apply("gamma", a)),
        lambda k, a, r: _rising(a, k) * power(r, -k),
    ),
    "beta": Law(
        lambda *_: (ZERO, ONE), _beta_density, lambda k, a, b: divide(_rising(a, k), _rising(a + b, k))
    ),
    "poisson": Law(
        lambda _: _HALF_LINE,
        lambda x, r: divide(power(r, x) * apply("exp", -r), apply("factorial", x)),
        lambda k, r: _from_factorial_moments(k, lambda j: power(r, j)),
        discrete=True,
    ),
    "geometric": Law(
        lambda _: (ONE, INFINITY),
        lambda x, p: p * power(ONE - p, x - ONE),
        lambda k, p: _from_factorial_moments(
            k, lambda j: _rising(ONE, j) * power(1 - p, j - 1) * power(p, -j) if j else ONE
        ),
        discrete=True,
    ),
}


def sphere_moment(dimension: int, orders: list[int]) -> Real:
    return prod(map(_odd_factorial, orders), start=ONE) / _rising(fmpq(dimension), sum(orders) // 2, 2)


def masses(name: str, parameters: list[Scalar]) -> tuple[int, list[Scalar]] | None:
    """Of a law with finitely many values: the first of them, and the mass of each."""
    if name == "categorical":
        return 1, parameters
    if name not in ("bernoulli", "binomial"):
        return None
    n, p = whole(parameters[0]) if name == "binomial" else 1, parameters[-1]
    spend(20 * n)
    weights, choose = [], ONE
    for k in range(n + 1):
        weights.append(terms.product((choose, power(p, k), power(ONE - p, n - k))))
        choose = choose * (n - k) / (k + 1)
    return 0, weights


def draw(name: str, parameters: list[Scalar]) -> list[Scalar]:
    """The entries of a fresh draw from any law but the normal. A vector parameter comes entry by entry."""
    if name == "uniform" and any(map(unknowns_of, parameters)):
        return [quantile(name, parameters, Named("uniform", ZERO, ONE))]
    if found := masses(name, parameters):
        return [Finite(found[1]) + fmpq(found[0])]
    match name:
        case "exponential":
            return [Named("gamma", ONE, *parameters)]
        case "chi2":
            return [Named("gamma", parameters[0] * HALF, HALF)]
        case "laplace":
            return [parameters[0] + Named("laplace", parameters[1])]
        case "uniform_ball":
            radius = Named("beta", parameters[0], ONE)
            return [radius * x for x in draw("uniform_sphere", parameters)]
        case "uniform_sphere":
            if parameters[0] == 1:
                return [Finite([HALF, HALF]).taking([-ONE, ONE])]
            siblings: list[Coordinate] = []
            return [Coordinate(siblings) for _ in range(whole(parameters[0]))]
    if name not in LAWS:
        raise Unknown(f"the {name} distribution cannot be evaluated")
    return [Named(name, *parameters)]


def quantile(name: str, parameters: list[Scalar], level: Scalar) -> Scalar:
    if found := masses(name, parameters):
        first, weights = found
        steps = (terms.greater(level, terms.total(weights[:k])) for k in range(1, len(weights)))
        return terms.total((fmpq(first), *steps))
    if name == "uniform":
        return parameters[0] + (parameters[1] - parameters[0]) * level
    if name == "exponential":
        return divide(-apply("log", ONE - level), parameters[0])
    raise Unknown(f"the {name} distribution has no quantile function here")


def marginal(x: Coordinate) -> Scalar:
    """One coordinate on its own."""
    shape = fmpq(len(x.siblings) - 1, 2)
    return TWO * Named("beta", shape, shape) - ONE


def sources_of(*values: Scalar) -> list[Source]:
    unknowns = frozenset().union(*map(unknowns_of, values))
    return [unknown for unknown in terms.in_order(unknowns) if isinstance(unknown, Source)]


def live_in(term: Scalar, kept: Kept) -> list[Source]:
    return [source for source in sources_of(term) if source not in kept]


def with_ancestors(sources: list[Source]) -> list[Source]:
    return sources_of(*sources, *(each for source in sources for each in with_ancestors(source.parents)))


def by_outcome(values: list[Scalar]) -> list[Scalar]:
    """Each value at every outcome of its sources, where those are finite."""
    sources = [finite_only(sources_of(value)) or [] for value in values]
    return [
        terms.substitute(x, outcome) if own else x
        for x, own in zip(values, sources, strict=True)
        for outcome, _ in outcomes(own)
    ]


def root_of(source: Source) -> Source:
    """The same for two sources just when they are dependent."""
    return source.siblings[0] if isinstance(source, Coordinate) else source


def finite_only(sources: list[Source]) -> list[Finite] | None:
    finite = [source for source in sources if isinstance(source, Finite)]
    return finite if len(finite) == len(sources) else None


def outcomes(sources: list[Finite]) -> Iterator[tuple[dict[Source, Real], Scalar]]:
    """Each joint outcome that can happen, with its probability."""
    possible = [
        [(fmpq(k), w) for k, w in enumerate(each.weights) if not is_exactly(w, ZERO)] for each in sources
    ]
    for outcome in product(*possible):
        spend(10)
        values: dict[Source, Real] = {
            source: value for source, (value, _) in zip(sources, outcome, strict=True)
        }
        yield values, terms.product(weight for _, weight in outcome)
