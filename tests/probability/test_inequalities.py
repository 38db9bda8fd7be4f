"""Each inequality between moments proves a claim, and leaves a false neighbour of it unproved."""

import pytest
from support.near_misses import assert_rule
from support.proving import proof

XY = r"X \text{ random in } \mathbb{R}; Y \text{ random in } \mathbb{R}; t > 0"
FAMILY = r"X_1, \dots, X_n \text{ random in } \mathbb{R}; t > 0"
BINOMIAL = r"n \in \mathbb{N}; p \in (0, 1); X \sim \text{Binomial}(n, p); t > 0"

# fmt: off
CASES = [
    ("monotonicity of expectation", XY, r"\Pr(X > t \text{ or } Y > t) «\le|\ge» \Pr(X > t) + \Pr(Y > t)"),
    ("monotonicity of expectation", r"M \text{ random in } \mathbb{R}^{d \times d}; M \text{ symmetric}; M \succeq «I|0»", r"\mathbb{E}[M] \succeq I"),
    ("monotonicity of expectation", XY + r"; 0 \le X \le «1|2»", r"\operatorname{Var}(X) \le 1/4"),
    ("Cauchy", XY, r"\operatorname{Cov}(X, Y)^2 «\le|<» \operatorname{Var}(X) \operatorname{Var}(Y)"),
    ("Cauchy", XY + r"; X \ge «0|-1»", r"\mathbb{E}[X]^2 \le \Pr(X > 0) \mathbb{E}[X^2]"),
    ("tower", XY, r"\operatorname{Var}(\mathbb{E}[X \mid Y]) «\le|\ge» \operatorname{Var}(X)"),
    ("Jensen", XY + r"; f : \mathbb{R} \to \mathbb{R}; f \text{ «convex|concave»}", r"f(\mathbb{E}[X]) \le \mathbb{E}[f(X)]"),
    ("Jensen", XY + r"; X «> 0|\in \mathbb{R}»", r"\mathbb{E}[X]^3 \le \mathbb{E}[X^3]"),
    ("Stein", r"f : \mathbb{R} \to \mathbb{R}; X \sim «\mathcal{N}(0, 1)|\text{Laplace}(0, 1)»", r"\mathbb{E}[X f(X)] = \mathbb{E}[f'(X)]"),
    ("Markov", XY + r"; X «\ge 0|\ge -1»", r"\Pr(X \ge t) \le \mathbb{E}[X] / t"),
    ("Chebyshev", XY, r"\Pr(|X - \mathbb{E}[X]| \ge t) \le \operatorname{Var}(X) / «t^2|(2 t^2)»"),
    ("Cantelli", XY + r"; \operatorname{Var}(X) = 1", r"\Pr(«X - \mathbb{E}[X]¦|X - \mathbb{E}[X]|» \ge t) \le 1 / (1 + t^2)"),
    ("Chernoff", XY + r"; s «> 0|< 0»", r"\Pr(X \ge t) \le e^{-s t} \mathbb{E}[e^{s X}]"),
    ("Hoeffding", FAMILY + r"; 0 \le X_i \le 1 \text{ for all } i; «X_1, \dots, X_n \text{ independent}|n > 1»; S := \sum_{i=1}^n X_i", r"\Pr(S - \mathbb{E}[S] \ge t) \le e^{-2 t^2 / n}"),
    ("multiplicative Chernoff", r"m > 0; X \sim \text{Poisson}(m); t «> m|> 0»", r"\Pr(X \ge t) \le e^{t - m} (m / t)^t"),
    ("Hoeffding", XY + r"; |X| \le 1; \mathbb{E}[X] = 0", r"\mathbb{E}[e^{t X}] \le e^{t^2 / «2|3»}"),
    ("union bound", FAMILY, r"\Pr(\max_{1 \le i \le n} X_i > t) «\le|\ge» \sum_{i=1}^n \Pr(X_i > t)"),
]
# fmt: on


@pytest.mark.parametrize(("rule", "given", "claim"), CASES, ids=[case[0] for case in CASES])
def test_rule_proves_its_claim_and_not_the_near_miss(rule, given, claim):
    assert_rule(rule, given, claim)


def test_a_bound_given_an_event_may_use_the_event():
    assert proof(XY, r"\mathbb{E}[X \mid X > t] \ge t")
    assert not proof(XY, r"\mathbb{E}[X \mid Y > t] \ge t")


def test_means_under_different_conditions_are_not_joined():
    assert not proof(XY, r"\sum_{i=1}^2 (-1)^i \mathbb{E}[X \mid Y + i X] = 0")
