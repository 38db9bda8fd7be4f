"""Cheap reasoning: each goal that it shows has a false neighbour that it must not."""

import math
import random
from fractions import Fraction

import pytest
from support.proving import is_evident

from quod.prove.kernel import open_scope
from quod.prove.order.evidence.bounds import bounds
from quod.prove.order.evidence.intervals import REALS
from quod.tree import build
from quod.tree.givens import Givens, Symbol

X, N = r"x \in \mathbb{R}", r"n \in \mathbb{N}"
DESIGN = r"X \in \mathbb{R}^{n \times d}"
SQUARE = r"A, B \in \mathbb{R}^{n \times n}; A \text{ positive definite}; B \text{ positive semidefinite}"

# The givens, a goal that is evident, and one that is false.
CASES = [
    (r"p \in (0, 1]", r"p (1 - p) \ge 0", "p (1 - p) > 0"),
    (X, "e^x > 0", r"e^x \ge 1"),
    (X, r"x^2 \ge 0", "x^2 > 0"),
    (X + r"; x \ne 0", "x^2 > 0", "x^3 > 0"),
    (N, "1 - 2^{-1/n} > 0", r"1 - 2^{-1/n} > \frac{1}{4}"),
    (N + r"; t \in [0, 1]", r"t^n \le 1", "t^n > 0"),
    (r"t \in [0, 1]; k \in \mathbb{Z}; k \ge 0", r"t^k \ge 0", "t^k < 1"),
    (N + r"; i, j \in \{1, \dots, n\}; i < j", r"i + 1 \le n", "i + 1 < n"),
    (r"a, b \in \mathbb{R}; a < b", r"b - a \ne 0", r"a + 1 \le b"),
    (r"s \in \{-1, 1\}", r"s \ne 0", "s > 0"),
    (r"a \ge 0; b > 0", r"\frac{a}{a + b} < 1", r"\frac{a}{a + b} > 0"),
    (r"x \in (0, \pi)", r"\sin x > 0", r"\cos x > 0"),
    (r"x \in [0, \pi]", r"\sin x \ge 0", r"\sin x > 0"),
    (r"p_1, \dots, p_n > 0", r"\sum_{i=1}^n p_i > 0", r"\sum_{i=2}^n p_i > 0"),
    (r"p_1, \dots, p_n \in [0, 1]", r"\prod_{i=1}^n p_i \le 1", r"\sum_{i=1}^n p_i \le 1"),
    (DESIGN, r"X^\top X \text{ positive semidefinite}", r"X^\top X \text{ invertible}"),
    (DESIGN + r"; \lambda > 0", r"X^\top X + \lambda I \succ 0", r"X^\top X - \lambda I \succeq 0"),
    (
        DESIGN + r"; X \text{ full column rank}",
        r"X^\top X \text{ invertible}",
        r"X X^\top \text{ invertible}",
    ),
    (SQUARE, r"\operatorname{tr}(A B) \ge 0", r"\operatorname{tr}(A B) > 0"),
    (SQUARE, r"A B + B A \text{ symmetric}", r"A B \text{ symmetric}"),
    (SQUARE + r"; v \in \mathbb{R}^n; v \ne 0", r"v^\top A v > 0", r"v^\top B v > 0"),
    (SQUARE + r"; g_1, \dots, g_n \text{ eigenvalues of } B", r"g_1 \ge 0", "g_1 > 0"),
]


@pytest.mark.parametrize(("given", "true", "false"), CASES)
def test_evident(given, true, false):
    assert is_evident(given, true)
    assert not is_evident(given, false)


def test_a_fact_that_sums_over_its_own_range_does_not_recurse():
    given = r"P \in \mathbb{R}^{n \times n}; P_{ij} \le \sum_{k=1}^n P_{ik} \text{ for all } i, j"
    assert not is_evident(given, r"P_{11} \ge 0")


VARIABLE = build.symbol("x")
FUNCTIONS = {
    "exp": math.exp, "log": math.log, "abs": abs, "sin": math.sin, "cos": math.cos, "arccos": math.acos,
    "arctan": math.atan, "tanh": math.tanh, "floor": math.floor, "sign": lambda x: (x > 0) - (x < 0),
}  # fmt: skip
OPERATORS = [
    (build.add, lambda a, b: a + b),
    (build.sub, lambda a, b: a - b),
    (build.mul, lambda a, b: a * b),
    (build.divide, lambda a, b: a / b),
    (build.power, math.pow),
    (lambda a, b: build.apply("max", a, b), max),
    (lambda a, b: build.apply("min", a, b), min),
]


def random_formula(rng, depth):
    """A tree, and the same function in plain Python."""
    if depth == 0:
        value = Fraction(rng.randint(-4, 6), 2)
        return (VARIABLE, lambda x: x) if rng.random() < 0.6 else (build.number(value), lambda _: value)
    node, function = random_formula(rng, depth - 1)
    if rng.random() < 0.35:
        name = rng.choice(list(FUNCTIONS))
        return build.apply(name, node), lambda x: FUNCTIONS[name](function(x))
    other, second = random_formula(rng, rng.randrange(depth))
    construct, operator = rng.choice(OPERATORS)
    return construct(node, other), lambda x: operator(function(x), second(x))


def test_bounds_enclose_every_value():
    rng, bounded = random.Random(0), 0
    for _ in range(600):
        low, high = sorted(rng.sample(range(-4, 5), 2))
        facts = (
            build.relation("ge", VARIABLE, Fraction(low, 2)),
            build.relation("le", VARIABLE, Fraction(high, 2)),
        )
        node, function = random_formula(rng, rng.randint(1, 3))
        found = bounds(node, open_scope(Givens({"x": Symbol(VARIABLE)}, facts)))
        bounded += found != REALS
        for step in range(2 * low, 2 * high + 1):
            try:
                value = function(Fraction(step, 4))
            except (ValueError, ZeroDivisionError, OverflowError):
                continue
            slack = 1e-9 * (1 + abs(value))
            assert found.low - slack <= value <= found.high + slack, (node, facts, step)
            if isinstance(value, Fraction):
                assert (value, True) not in ((found.low, found.low_open), (found.high, found.high_open)), node
    assert bounded > 400
