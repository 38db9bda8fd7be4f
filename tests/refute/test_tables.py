"""Every entry of quod/tables, against NumPy, SciPy and SymPy."""

import math
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
import sympy
from scipy import special, stats

from quod.refute import value
from quod.tables.distributions import DISTRIBUTIONS
from quod.tables.functions import FUNCTIONS
from quod.tree import build
from quod.tree.node import Node

GRID = [Fraction(k, 8) for k in (-21, -11, -5, -2, 1, 3, 7, 13, 19)]


def number(x):
    return build.number(Fraction(x))


def at(formula, *arguments):
    return value(formula(*(x if hasattr(x, "op") else number(x) for x in arguments)))


def oracle(function):
    ufunc = getattr(np, function.array, None) or getattr(special, function.array)
    if function.name == "factorial":  # SciPy's is 0 below zero
        return lambda x: special.gamma(float(x) + 1)
    return lambda *arguments: float(ufunc(*map(float, arguments)))


def arguments_of(function):
    second = [Fraction(k) for k in (0, 1, 3)]
    return [xs for xs in product(GRID, *[second] * (function.arity - 1)) if at(function.domain, *xs)]


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_function(function):
    f, points = oracle(function), arguments_of(function)
    assert len(points) >= 4
    if function.arity == 1:
        with np.errstate(all="ignore"):
            assert [x for x in GRID if math.isfinite(f(x))] == [x for (x,) in points]
    for xs in points:
        expected = pytest.approx(f(*xs), rel=1e-9, abs=1e-12)
        assert float(value(build.apply(function.name, *map(number, xs)))) == expected
        if function.sympy:
            assert float(getattr(sympy, function.sympy)(*map(sympy.Rational, xs))) == expected
        if function.meaning:
            assert float(at(function.meaning, *xs)) == expected
        if function.reflection:
            assert float(at(function.reflection, f(-xs[0]))) == expected
        assert function.low is None or f(*xs) >= float(value(function.low))
        assert function.high is None or f(*xs) <= float(value(function.high))
        if function.derivative and at(function.smooth, *xs):
            slope = (f(xs[0] + 1e-6) - f(xs[0] - 1e-6)) / 2e-6
            assert float(at(function.derivative, *xs)) == pytest.approx(slope, rel=1e-5, abs=1e-8)
    line = [xs for xs in points if xs[1:] == points[-1][1:]]
    slopes = [(f(*b) - f(*a)) / float(b[0] - a[0]) for a, b in pairwise(line)]
    bends = [b - a for a, b in pairwise(slopes)]
    shapes = {
        "": True, "increasing": min(slopes) > 0, "decreasing": max(slopes) < 0, "nondecreasing": min(slopes) >= 0,
        "convex": min(bends) > -1e-12, "concave": max(bends) < 1e-12,
        "strictly convex": min(bends) > 0, "strictly concave": max(bends) < 0,
    }  # fmt: skip
    assert shapes[function.direction] and shapes[function.curvature]


MASSES = [0.25, 0.125, 0.625]
LAWS = {
    "normal": ((0.5, 2.25), stats.norm(0.5, 1.5)),
    "bernoulli": ((0.25,), stats.bernoulli(0.25)),
    "uniform": ((-1, 2), stats.uniform(-1, 3)),
    "binomial": ((5, 0.25), stats.binom(5, 0.25)),
    "poisson": ((2.5,), stats.poisson(2.5)),
    "geometric": ((0.375,), stats.geom(0.375)),
    "exponential": ((2.5,), stats.expon(scale=0.4)),
    "laplace": ((1, 0.5), stats.laplace(1, 0.5)),
    "gamma": ((2.5, 4), stats.gamma(2.5, scale=0.25)),
    "beta": ((2.5, 1.5), stats.beta(2.5, 1.5)),
    "chi2": ((3,), stats.chi2(3)),
    "categorical": ((MASSES,), stats.rv_discrete(values=([1, 2, 3], MASSES))),
}
VECTOR_LAWS = {"uniform_ball": 3 / 5, "uniform_sphere": 1}  # the mean squared length in three dimensions


def test_every_distribution_has_an_oracle():
    assert set(DISTRIBUTIONS) == set(LAWS) | set(VECTOR_LAWS)


def column(entries):
    return build.block([[number(x)] for x in entries])


@pytest.mark.parametrize("name", LAWS)
def test_distribution(name):
    law, (numbers, reference) = DISTRIBUTIONS[name], LAWS[name]
    parameters = [column(x) if isinstance(x, list) else number(x) for x in numbers]

    def agrees(formula, expected, *arguments):
        return formula is None or float(at(formula, *arguments, *parameters)) == pytest.approx(
            expected, rel=1e-6
        )

    assert at(law.domain, *parameters)
    assert tuple(float(value(end)) for end in law.ends(*parameters)) == tuple(reference.support())
    assert law.discrete == hasattr(getattr(reference, "dist", reference), "pmf")
    for x in reference.ppf([0.1, 0.5, 0.9]):
        assert at(law.support, x, *parameters)
        assert agrees(law.density, reference.pmf(x) if law.discrete else reference.pdf(x), x)
        assert agrees(law.cdf, reference.cdf(x), x)
    assert agrees(law.mean, reference.mean()) and agrees(law.variance, reference.var())
    assert all(agrees(law.moment, reference.moment(k), k) for k in (1, 3))
    assert at(law.mgf_exists, 0.125, *parameters)
    assert agrees(law.mgf, reference.expect(lambda x: np.exp(np.minimum(x / 8, 50))), 0.125)
    draws = law.sample(
        np.random.default_rng(0), 20_000, *(np.array(x) if isinstance(x, list) else x for x in numbers)
    )
    for x in reference.ppf([0.2, 0.7]):
        assert np.mean(draws <= x) == pytest.approx(reference.cdf(x), abs=0.015)


@pytest.mark.parametrize("name", VECTOR_LAWS)
def test_distribution_of_a_vector(name):
    law = DISTRIBUTIONS[name]
    draws = law.sample(np.random.default_rng(0), 20_000, 3)
    assert np.cov(draws.T) == pytest.approx(np.eye(3) * VECTOR_LAWS[name] / 3, abs=0.01)
    assert at(law.support, column([Fraction(k, 7) for k in (2, 3, 6)]), 3) and not at(
        law.support, column([1, 1, 0]), 3
    )


@pytest.mark.parametrize("name", LAWS)
def test_the_evaluator_has_the_same_laws(name):
    """It keeps densities and moments of its own, so that a slip in the table is not confirmed from the table."""
    numbers, reference = LAWS[name]
    x = build.symbol("X")
    law = Node("law", tuple(column(p) if isinstance(p, list) else number(p) for p in numbers), name)
    cut = float(reference.ppf(0.6))

    def drawn(moment):
        return float(value(Node("following", (moment, Node("distributed", (x, law))))))

    assert drawn(build.expectation(build.power(x, 3))) == pytest.approx(reference.moment(3), rel=1e-6)
    assert drawn(build.probability(build.relation("le", x, number(cut)))) == pytest.approx(
        reference.cdf(cut), rel=1e-6
    )
