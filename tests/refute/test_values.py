"""The evaluator against values from mpmath and from textbooks."""

from fractions import Fraction

import mpmath as mp
import pytest
from support.refuting import value_of


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (r"0.1 + 0.2", Fraction(3, 10)),
        (r"0^0 + 0 \cdot \log(0) + \binom{3}{5} + \operatorname{sign}(0)", Fraction(1)),
        (r"\sqrt{\frac{9}{4}} + \sqrt[3]{-8}", Fraction(-1, 2)),
        (r"\sum_{k=1}^{10^{12}} k", Fraction(10**12 * (10**12 + 1), 2)),
        (r"\sum_{k=3}^{2} k", Fraction(0)),
        (r"\int_0^2 |t - 1| \, dt", Fraction(1)),
        (r"\min_{t \in \mathbb{R}} ((t - 3)^2 + 2 |t|)", Fraction(5)),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}^{-1}", [[-2, 1], [Fraction(3, 2), Fraction(-1, 2)]]),
        (r"\begin{pmatrix} 5 & 4 \\ 4 & 5 \end{pmatrix}^{1/2}", [[2, 1], [1, 2]]),
    ],
)
def test_rational_values_are_exact(expression, expected):
    found = value_of(expression)
    assert found == expected and not isinstance(found, float)


@pytest.mark.parametrize(
    ("expression", "oracle"),
    [
        (r"\int_0^\infty \frac{t^2}{e^t + 1} \, dt", lambda: 1.5 * mp.zeta(3)),
        (r"\int_0^1 \frac{\log(t)}{\sqrt{t}} \, dt", lambda: -4),
        (r"\int_{-1}^2 t^3 e^{-t^2 + t} \, dt", lambda: mp.quad(lambda t: t**3 * mp.exp(t - t * t), [-1, 2])),
        (r"\int_1^0 e^{\sin(t)} \, dt", lambda: mp.quad(lambda t: mp.exp(mp.sin(t)), [1, 0])),
        (r"\sum_{k=1}^\infty \frac{1}{k^3}", lambda: mp.zeta(3)),
        (r"\sum_{k=1}^\infty \frac{(-1)^k}{k}", lambda: -mp.log(2)),
        (r"\sum_{k=1}^{10^{12}} \frac{1}{k}", lambda: mp.harmonic(10**12)),
        (r"\lim_{t \to \infty} \left(1 + \frac{2}{t}\right)^t", lambda: mp.exp(2)),
        (r"\lim_{t \to 0} \frac{\tan(t) - t}{t^3}", lambda: 1 / 3),
        (r"\arg\min_{t > 0} t \log(t)", lambda: mp.exp(-1)),
        (r"\max_{t \in \mathbb{R}} t e^{-t^2}", lambda: mp.sqrt(0.5 / mp.e)),
        (r"\log((10^9)!)", lambda: mp.loggamma(10**9 + 1)),
    ],
)
def test_irrational_values_match_mpmath(expression, oracle):
    assert float(value_of(expression)) == pytest.approx(float(oracle()), rel=1e-9)


@pytest.mark.parametrize(
    "expression",
    [
        r"\frac{1}{0}",
        r"\sqrt{-1}",
        r"\log(0)",
        r"\lim_{t \to 0} \frac{|t|}{t}",
        r"\arg\min_{t \in \mathbb{R}} (t^2 - 1)^2",
    ],
)
def test_what_is_undefined_has_no_value(expression):
    assert value_of(expression) is None


def test_a_pole_inside_the_range_makes_an_integral_diverge():
    assert value_of(r"\int_{-1}^1 \frac{1}{t^2} \, dt") == float("inf")
