"""Each rule of calculus proves a claim, and leaves a false neighbour of it unproved."""

import pytest
from support.near_misses import assert_rule
from support.proving import proof

N = r"n \in \mathbb{N}"
AB = r"a, b > 0"
F = r"f : \mathbb{R} \to \mathbb{R}; g : \mathbb{R} \to \mathbb{R}; a, b, c \in \mathbb{R}"

# fmt: off
CASES = [
    ("power rule", r"t \in \mathbb{R}", r"\int_0^t x^2 \, dx = «t^3¦|t|^3» / 3"),
    ("by parts", r"a «> 0|\ne 0»", r"\int_0^\infty x e^{-a x} \, dx = 1 / a^2"),
    ("Gaussian integral", r"a > 0; t \in \mathbb{R}", r"\int_{-\infty}^\infty e^{-a x^2 + t x} \, dx = \sqrt{\pi / a} \, e^{t^2 / («4|2» a)}"),
    ("Gamma integral", r"a «> 0|\in (-1, 0)»", r"\int_0^\infty x^{a - 1} e^{-x} \, dx = \Gamma(a)"),
    ("Beta integral", AB, r"\int_0^1 x^{a - 1} (1 - x)^{b - 1} \, dx = \Gamma(a) \Gamma(b) / \Gamma(a + b« | + 1»)"),
    ("fundamental theorem", "", r"\int_{«1|-1»}^2 e^{1 / x} / x^2 \, dx = e^{«1|-1»} - e^{1/2}"),
    ("fundamental theorem", r"a «> 0|\ge 0»", r"\int_0^\infty e^{-a x} \cos x \, dx = a / (a^2 + 1)"),
    ("fundamental theorem", "", r"\int_0^\infty \frac{1}{(x + 1)(x + 2)} \, dx = «\log 2|-\log 2»"),
    ("fundamental theorem", F, r"\int_a^b f(x) f'(x) \, dx = (f(b)^2 «-|+» f(a)^2) / 2"),
    ("substitution", "", r"\int_0^\infty \frac{1}{x} e^{-(\log x)^2} \, dx = \sqrt{«\pi|2 \pi»}"),
    ("splitting the range", "", r"\int_0^{2 \pi} |\sin x| \, dx = «4|0»"),
    ("splitting the range", r"t \in «[0, 1]|[0, 2]»", r"\int_0^1 |x - t| \, dx = t^2 - t + 1/2"),
    ("splitting the range", F, r"\int_a^b f(x) \, dx + \int_b^c «f|g»(x) \, dx = \int_a^c f(x) \, dx"),
    ("monotonicity of integrals", F + r"; a «\le|\ge» b", r"\int_a^b f(x)^2 \, dx \ge \int_a^b (2 f(x) - 1) \, dx"),
    ("power rule", r"t «\ge 0|\in \mathbb{R}»", r"\int_0^t \sqrt{x}^2 \, dx = t^2 / 2"),
    ("Tonelli", r"X \text{ random in } \mathbb{R}; X \ge «0|-1»", r"\int_0^\infty \Pr(X > t) \, dt = \mathbb{E}[X]"),
    ("sums of powers", N, r"\sum_{k=1}^n k^2 = n (n + 1) (2 n «+|-» 1) / 6"),
    ("geometric series", r"r \in «(-1, 1)|[-1, 1)»", r"\sum_{k=0}^\infty k r^k = r / (1 - r)^2"),
    ("exponential series", r"t \in \mathbb{R}", r"\sum_{k=«0|1»}^\infty t^k / k! = e^t"),
    ("binomial theorem", N + r"; t \in \mathbb{R}", r"\sum_{k=«0|1»}^n \binom{n}{k} t^k = (1 + t)^n"),
    ("negative binomial", N + r"; r \in (0, «1|2»)", r"(1 - r)^n \sum_{k=0}^\infty \binom{k + n - 1}{k} r^k = 1"),
    ("Vandermonde", N, r"\sum_{k=0}^n \binom{n}{k}^«2|3» = \binom{2 n}{n}"),
    ("logarithm and the arctangent", r"r \in «[-1, 1)|[-2, 1)»", r"\sum_{k=1}^\infty r^k / k = -\log(1 - r)"),
    ("sine and the cosine", r"t \in \mathbb{R}", r"\sum_{k=0}^\infty (-1)^k t^{2 k} / (2 k)! = \«cos|cosh» t"),
    ("zeta", "", r"\sum_{k=«1|2»}^\infty 1 / k^2 = \pi^2 / 6"),
    ("telescoping", "", r"\sum_{k=1}^\infty \frac{1}{k (k + 2)} = «3/4|1/2»"),
    ("rising factorials", N + r"; a > 0", r"\prod_{k=«0|1»}^{n - 1} (a + k) = \Gamma(a + n) / \Gamma(a)"),
    ("integral test", N, r"\sum_{k=1}^n 1 / k \le «1 + |» \log n"),
    ("induction", N, r"\sum_{k=1}^n k \cdot k! = (n + 1)! «- 1|»"),
    ("induction", N + r"; P \in \mathbb{R}^{d \times d}; P^«2|3» = P", r"P^n = P"),
    ("asymptotic", r"a \in \mathbb{R}", r"\lim_{x \to \infty} (1 + a / x)^x = e^{«a|-a»}"),
    ("asymptotic", "", r"\lim_{x \to 0«^+|»} |x| / x = 1"),
    ("asymptotic", r"r \in «(-1, 1)|[-1, 1)»", r"\lim_{k \to \infty} r^k = 0"),
    ("asymptotic", r"t \in \mathbb{R}", r"\lim_{s \to \infty} \log(1 + e^{s t}) / s = «\max(t, 0)|t»"),
    ("differentiation", "", r"\lim_{y \to 0} \frac{d}{dy} «\sin y¦|y|» = 1"),
    ("asymptotic", "", r"\lim_{x \to 0«^+|»} 1 / x = \infty"),
    ("asymptotic", "", r"\lim_{k \to \infty} \frac{k!}{\sqrt{«2|» \pi k} (k / e)^k} = 1"),
]
# fmt: on


@pytest.mark.parametrize(("rule", "given", "claim"), CASES, ids=[case[0] for case in CASES])
def test_rule_proves_its_claim_and_not_the_near_miss(rule, given, claim):
    assert_rule(rule, given, claim)


@pytest.mark.parametrize(
    "value",
    [
        r"\int_{-1}^1 1 / x \, dx",
        r"\int_{-\infty}^\infty x / (1 + x^2) \, dx",
        r"\int_0^\infty \cos x \, dx",
        r"\int_{-1}^1 \sqrt{x}^2 \, dx",
        r"\int_0^1 (\frac{d}{dx} \sqrt{x})^2 \, dx",
        r"\sum_{k=1}^\infty 1 / k",
        r"\sum_{k=0}^\infty (-1)^k",
        r"\lim_{x \to \infty} \sin x",
        r"\lim_{x \to 0^-} \sqrt{x}",
    ],
)
def test_nothing_is_proved_of_what_has_no_value(value):
    assert not proof("", rf"0 \cdot \left({value}\right) = 0")


@pytest.mark.parametrize(
    "value",
    [r"\int_0^1 e^{x^2} \, dx", r"\sum_{k=1}^\infty 1 / k^3", r"\int_0^\infty e^{-x} / \sqrt{x + x^3} \, dx"],
)
def test_convergence_needs_no_closed_form(value):
    assert proof("", rf"0 \cdot \left({value}\right) = 0")


def test_the_normal_tail_is_below_the_mills_ratio():
    bound = r"\frac{s}{t \sqrt{2 \pi}} e^{-t^2 / (2 s^2)}"
    assert proof("s, t > 0", rf"1 - \Phi(t / s) \le {bound}", 400_000)
    assert not proof("s, t > 0", rf"1 - \Phi(t / s) \le \frac{{1}}{{2}} {bound}", 400_000)


def test_the_limit_of_a_ridge_estimate():
    given = r"X \in \mathbb{R}^{n \times d}; X \text{ full row rank}"
    limit = r"\lim_{s \to 0^+} (X^T X + s I)^{-1}"
    assert proof(given, limit + r" X^T = X^T (X X^T)^{-1}")
    assert not proof(given, limit + r" X^T X = I")
