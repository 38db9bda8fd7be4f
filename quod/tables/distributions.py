"""The named distributions. Each formula takes its own variable, if it has one, and then the parameters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from quod.tree.build import (
    HALF,
    INFINITY,
    ONE,
    PI,
    TRUE,
    ZERO,
    add,
    apply,
    cases,
    dimensions,
    divide,
    entry,
    has_property,
    logic,
    mul,
    neg,
    norm,
    over,
    power,
    relation,
    shape_of,
    sub,
    symbol,
)
from quod.tree.node import Node, Shape
from quod.tree.walk import unused_symbol

Formula = Callable[..., Node]
_LINE = (neg(INFINITY), INFINITY)


@dataclass(frozen=True)
class Distribution:
    """The formulas describe a number; of a random vector only `domain`, `shape` and `support` speak."""

    name: str
    spellings: tuple[str, ...]  # in lower case, without LaTeX
    arity: int
    domain: Formula  # the parameters that it takes
    sample: Callable[
        ..., Any
    ]  # (NumPy generator, number of draws, parameters as floats): a row for each draw
    ends: Callable[..., tuple[Node, Node]] = lambda *_: _LINE
    discrete: bool = False  # on the whole numbers between the ends; otherwise strictly between them
    shape: Callable[..., Shape] = lambda *_: ()
    constraint: Formula | None = None  # the support of a vector
    density: Formula | None = None  # on the support; the mass, if discrete
    cdf: Formula | None = None  # on the support and its ends; if discrete, also just below it
    mean: Formula | None = None
    variance: Formula | None = None
    moment: Formula | None = None  # E[X^k], for a whole k >= 0
    mgf: Formula | None = None
    mgf_exists: Formula = lambda *_: TRUE

    def support(self, x: Node, *parameters: Node) -> Node:
        """What a draw `x` satisfies, with probability one."""
        if self.constraint:
            return self.constraint(x, *parameters)
        return interval(x, *self.ends(*parameters), self.discrete)


def interval(x: Node, low: Node, high: Node, discrete: bool) -> Node:
    """That `x` is a whole number from one end to the other, or any number strictly between them."""
    ends = zip(("ge", "le") if discrete else ("gt", "lt"), (low, high), strict=True)
    bounds = [relation(op, x, end) for op, end in ends if end not in _LINE]
    return logic("and", *bounds, *([_whole(x)] if discrete else []))


def _exp(x: Node) -> Node:
    return apply("exp", x)


def _gamma(x: Node) -> Node:
    return apply("gamma", x)


def _whole(x: Node) -> Node:
    return Node("integer", (x,))


def _positive(*values: Node) -> Node:
    return logic("and", *(relation("gt", value, 0) for value in values))


def _chance(p: Node, lowest: str = "ge") -> Node:
    return logic("and", relation(lowest, p, 0), relation("le", p, 1))


def _count(n: Node, least: int) -> Node:
    return logic("and", _whole(n), relation("ge", n, least))


def _over_classes(op: str, p: Node, body: Formula, *others: Node) -> Node:
    index = unused_symbol(symbol("k"), p.free.union(*(other.free for other in others)))
    return over(op, index, 1, dimensions(p)[0], body(index, entry(p, index)))


def _simplex(p: Node) -> Node:
    return logic(
        "and",
        _over_classes("forall", p, lambda _, mass: relation("ge", mass, 0)),
        relation("eq", _over_classes("sum", p, lambda _, mass: mass), 1),
    )


def _gamma_density(x: Node, shape: Node, rate: Node) -> Node:
    return divide(mul(power(rate, shape), power(x, sub(shape, 1)), _exp(neg(mul(rate, x)))), _gamma(shape))


def _gamma_moment(k: Node, shape: Node, rate: Node) -> Node:
    return divide(_gamma(add(shape, k)), mul(_gamma(shape), power(rate, k)))


def _beta_function(a: Node, b: Node) -> Node:
    return divide(mul(_gamma(a), _gamma(b)), _gamma(add(a, b)))


def _laplace_cdf(x: Node, centre: Node, scale: Node) -> Node:
    z = divide(sub(x, centre), scale)
    return cases((relation("le", x, centre), mul(HALF, _exp(z))), (TRUE, sub(1, mul(HALF, _exp(neg(z))))))


def _trial_mgf(t: Node, p: Node) -> Node:
    return add(1, neg(p), mul(p, _exp(t)))


def _as_integers(counts: Any) -> Any:
    return counts.astype(int) if hasattr(counts, "astype") else int(counts)


def _sample_normal(rng: Any, size: int, mean: Any, variance: Any) -> Any:
    if getattr(variance, "ndim", 0) == 2:
        return rng.multivariate_normal(mean.ravel(), variance, size, method="eigh")
    return rng.normal(mean, variance**0.5, size)


def _sample_sphere(rng: Any, size: int, dimension: float) -> Any:
    points = rng.standard_normal((size, int(dimension)))
    return points / (points * points).sum(axis=1, keepdims=True) ** 0.5


def _sample_ball(rng: Any, size: int, dimension: float) -> Any:
    # Dropping two coordinates of a point on a sphere leaves one that is uniform in the ball.
    return _sample_sphere(rng, size, dimension + 2)[:, :-2]


# fmt: off
_ENTRIES = (
    Distribution(
        "normal", ("n", "normal", "gaussian"), 2,
        domain=lambda _, v: has_property("positive semidefinite", v) if v.shape else _positive(v),
        sample=_sample_normal, shape=lambda _, v: shape_of(dimensions(v)[0]),
        density=lambda x, m, v: divide(_exp(neg(divide(power(sub(x, m), 2), mul(2, v)))),
                                       power(mul(2, PI, v), HALF)),
        cdf=lambda x, m, v: apply("Phi", divide(sub(x, m), power(v, HALF))),
        mean=lambda m, _: m, variance=lambda _, v: v,
        mgf=lambda t, m, v: _exp(add(mul(m, t), mul(HALF, v, power(t, 2)))),
    ),
    Distribution(
        "bernoulli", ("bernoulli", "bern", "ber"), 1, domain=_chance,
        sample=lambda rng, size, p: (rng.random(size) < p) * 1.0, ends=lambda _: (ZERO, ONE), discrete=True,
        density=lambda x, p: add(mul(x, p), mul(sub(1, x), sub(1, p))),
        mean=lambda p: p, variance=lambda p: mul(p, sub(1, p)), mgf=_trial_mgf,
    ),
    Distribution(
        "uniform", ("uniform", "unif", "u"), 2, domain=lambda a, b: relation("lt", a, b),
        sample=lambda rng, size, a, b: rng.uniform(a, b, size), ends=lambda a, b: (a, b),
        density=lambda _, a, b: divide(1, sub(b, a)), cdf=lambda x, a, b: divide(sub(x, a), sub(b, a)),
        mean=lambda a, b: divide(add(a, b), 2), variance=lambda a, b: divide(power(sub(b, a), 2), 12),
        moment=lambda k, a, b: divide(sub(power(b, add(k, 1)), power(a, add(k, 1))),
                                      mul(add(k, 1), sub(b, a))),
    ),
    Distribution(
        "binomial", ("binomial", "binom", "bin"), 2,
        domain=lambda n, p: logic("and", _count(n, 0), _chance(p)),
        sample=lambda rng, size, n, p: rng.binomial(_as_integers(n), p, size) * 1.0,
        ends=lambda n, _: (ZERO, n), discrete=True,
        density=lambda x, n, p: mul(apply("binomial", n, x), power(p, x), power(sub(1, p), sub(n, x))),
        mean=lambda n, p: mul(n, p), variance=lambda n, p: mul(n, p, sub(1, p)),
        mgf=lambda t, n, p: power(_trial_mgf(t, p), n),
    ),
    Distribution(
        "poisson", ("poisson", "pois", "poi", "po"), 1, domain=_positive,
        sample=lambda rng, size, rate: rng.poisson(rate, size) * 1.0,
        ends=lambda _: (ZERO, INFINITY), discrete=True,
        density=lambda x, rate: divide(mul(power(rate, x), _exp(neg(rate))), _gamma(add(x, 1))),
        mean=lambda rate: rate, variance=lambda rate: rate,
        mgf=lambda t, rate: _exp(mul(rate, sub(_exp(t), 1))),
    ),
    Distribution(
        "geometric", ("geometric", "geom", "geo"), 1, domain=lambda p: _chance(p, "gt"),
        sample=lambda rng, size, p: rng.geometric(p, size) * 1.0,
        ends=lambda _: (ONE, INFINITY), discrete=True,
        density=lambda x, p: mul(p, power(sub(1, p), sub(x, 1))),
        cdf=lambda x, p: sub(1, power(sub(1, p), x)),
        mean=lambda p: divide(1, p), variance=lambda p: divide(sub(1, p), power(p, 2)),
        mgf=lambda t, p: divide(mul(p, _exp(t)), sub(1, mul(sub(1, p), _exp(t)))),
        mgf_exists=lambda t, p: relation("lt", mul(sub(1, p), _exp(t)), 1),
    ),
    Distribution(
        "exponential", ("exponential", "exp", "expo"), 1, domain=_positive,
        sample=lambda rng, size, rate: rng.exponential(1 / rate, size), ends=lambda _: (ZERO, INFINITY),
        density=lambda x, rate: mul(rate, _exp(neg(mul(rate, x)))),
        cdf=lambda x, rate: sub(1, _exp(neg(mul(rate, x)))),
        mean=lambda rate: divide(1, rate), variance=lambda rate: power(rate, -2),
        moment=lambda k, rate: _gamma_moment(k, ONE, rate),
        mgf=lambda t, rate: divide(rate, sub(rate, t)), mgf_exists=lambda t, rate: relation("lt", t, rate),
    ),
    Distribution(
        "laplace", ("laplace", "lap"), 2, domain=lambda _, b: _positive(b),
        sample=lambda rng, size, m, b: rng.laplace(m, b, size),
        density=lambda x, m, b: divide(_exp(neg(divide(apply("abs", sub(x, m)), b))), mul(2, b)),
        cdf=_laplace_cdf, mean=lambda m, _: m, variance=lambda _, b: mul(2, power(b, 2)),
        mgf=lambda t, m, b: divide(_exp(mul(m, t)), sub(1, power(mul(b, t), 2))),
        mgf_exists=lambda t, _, b: logic("and", relation("lt", mul(b, t), 1), relation("gt", mul(b, t), -1)),
    ),
    Distribution(
        "gamma", ("gamma", "gam", "ga"), 2, domain=_positive,
        sample=lambda rng, size, a, rate: rng.gamma(a, 1 / rate, size), ends=lambda *_: (ZERO, INFINITY),
        density=_gamma_density, mean=divide, variance=lambda a, rate: divide(a, power(rate, 2)),
        moment=_gamma_moment, mgf=lambda t, a, rate: power(divide(rate, sub(rate, t)), a),
        mgf_exists=lambda t, _, rate: relation("lt", t, rate),
    ),
    Distribution(
        "beta", ("beta",), 2, domain=_positive,
        sample=lambda rng, size, a, b: rng.beta(a, b, size), ends=lambda *_: (ZERO, ONE),
        density=lambda x, a, b: divide(mul(power(x, sub(a, 1)), power(sub(1, x), sub(b, 1))),
                                       _beta_function(a, b)),
        mean=lambda a, b: divide(a, add(a, b)),
        variance=lambda a, b: divide(mul(a, b), mul(power(add(a, b), 2), add(a, b, 1))),
        moment=lambda k, a, b: divide(_beta_function(add(a, k), b), _beta_function(a, b)),
    ),
    Distribution(
        "chi2", ("chi2", "chisquared", "chisquare"), 1, domain=_positive,
        sample=lambda rng, size, k: rng.chisquare(k, size), ends=lambda _: (ZERO, INFINITY),
        density=lambda x, k: _gamma_density(x, divide(k, 2), HALF),
        mean=lambda k: k, variance=lambda k: mul(2, k),
        moment=lambda order, k: _gamma_moment(order, divide(k, 2), HALF),
        mgf=lambda t, k: power(sub(1, mul(2, t)), neg(divide(k, 2))),
        mgf_exists=lambda t, _: relation("lt", t, HALF),
    ),
    Distribution(
        "categorical", ("categorical", "cat"), 1, domain=_simplex,
        sample=lambda rng, size, p: rng.choice(p.size, size, p=p.ravel() / p.sum()) + 1.0,
        ends=lambda p: (ONE, dimensions(p)[0]), discrete=True, density=lambda x, p: entry(p, x),
        mean=lambda p: _over_classes("sum", p, mul),
    ),
    Distribution(
        "uniform_ball", ("uniformball",), 1, domain=lambda d: _count(d, 1), sample=_sample_ball,
        shape=shape_of, constraint=lambda x, _: relation("le", norm(x), 1),
    ),
    Distribution(
        "uniform_sphere", ("uniformsphere",), 1, domain=lambda d: _count(d, 1), sample=_sample_sphere,
        shape=shape_of, constraint=lambda x, _: relation("eq", norm(x), 1),
    ),
)
# fmt: on

DISTRIBUTIONS = {distribution.name: distribution for distribution in _ENTRIES}
