"""Claims aimed at one side condition each. A wrong verdict on one names the rule that lacks it."""

import pytest
from support.proving import proof

from quod.engine.decide import decide_text

WORK = 100_000

RANDOM = r"X, Y \text{ random in } \mathbb{R}"
PICKED = r"Z_1, \dots, Z_n \overset{\text{iid}}{\sim} \mathcal{N}(0, 1); J \text{ random in } \{1, \dots, n\}"
INDEXED = r"Z \text{ random in } \mathbb{R}^n; J \text{ random in } \{1, \dots, n\}"
POWERS = r"x \in \mathbb{R}; n \in \mathbb{N}"
SPECTRUM = r"S \in \mathbb{S}^n; t \in \mathbb{R}; \gamma_1, \dots, \gamma_n \text{ eigenvalues of } S + t I"
UNIFORM = r"X \sim \text{Uniform}(0, 1); F(t) := \Pr(X \le t)"
REGRESSION = RANDOM + r"; g(x) := \mathbb{E}[Y \mid X = x]"

FALSE = [
    (POWERS, r"\mathbb{1}[n = 22] \sqrt{|x^n|} = \mathbb{1}[n = 22] x^{11}"),
    (POWERS + "; x^n > 0", r"\mathbb{1}[n = 2] \sqrt{x^n} = \mathbb{1}[n = 2] x"),
    (r"A \text{ random in } \mathbb{R}^{n \times n}; A^\top = -A", r"\mathbb{E}[A] = A"),
    (RANDOM, r"\sum_{i=1}^2 (-1)^i \mathbb{E}[X \mid Y + i X] = 0"),
    (RANDOM, r"\min_{t \le X} \mathbb{E}[|X - t|] = 0"),
    (PICKED, r"\mathbb{E}[Z_J] = 0"),
    (PICKED, r"\mathbb{E}[Z_J^2] = 1"),
    (PICKED, r"\max_{1 \le i \le n} \Pr(J = i) \ge 1"),
    (PICKED, r"\sum_{i=1}^n \Pr(J = i)^2 \ge 1"),
    (PICKED, r"\sum_{i=1}^n \mathbb{1}[i = J] \Pr(J = i) = 1"),
    (INDEXED, r"(\mathbb{E}[Z])_J = \mathbb{E}[Z_J]"),
    (INDEXED, r"\mathbb{E}[(\mathbb{E}[Z])_J] = \mathbb{E}[Z_J]"),
    (RANDOM, r"\min_{s \in \mathbb{R}} (\mathbb{E}[|X - s|] + \mathbb{E}[(X - s)^2]) \le 0"),
    (
        RANDOM,
        r"\log \mathbb{E}[e^{(X + Y)/2}] \ge \frac12 \log \mathbb{E}[e^X] + \frac12 \log \mathbb{E}[e^Y]",
    ),
    (
        RANDOM,
        r"\operatorname{SD}(\frac{X + Y}{2}) \ge \frac12 \operatorname{SD}(X) + \frac12 \operatorname{SD}(Y)",
    ),
    (REGRESSION, r"g(X) = \mathbb{E}[Y]"),
    (r"X \sim \text{Binomial}(n, p)", r"\mathbb{E}[X] \text{ nonincreasing in } n"),
    (r"X \sim \text{Bernoulli}(p)", r"\operatorname{Var}(X) \text{ convex in } p"),
    (r"m, t \in \mathbb{R}; X \sim \mathcal{N}(m, 1)", r"\Pr(X \le t) \text{ nondecreasing in } m"),
    (SPECTRUM, r"\gamma_1 \text{ concave in } S"),
    (SPECTRUM, r"\gamma_1 \text{ nonincreasing in } t"),
    (r"t \in \mathbb{R}", r"\lim_{y \to t} \frac{d}{dt} (t y) = 2 t"),
    (r"w \in \mathbb{R}^n", r"\lim_{x \to 0} \sum_{i=1}^n w^\top \nabla_w (i x w^\top w) = 1"),
    (r"a \in \mathbb{R}", r"\int_0^a (\sqrt{x})^2 \, dx = \frac{a^2}{2}"),
    ("", r"\int_0^1 (\frac{d}{dx} \sqrt{x})^2 \, dx \ge 0"),
]

TRUE = [
    (r"x \in \mathbb{R}; n \in \mathbb{N}", r"\sqrt[2n+1]{x^{2n+1}} = x"),
    (
        r"U, V \overset{\text{iid}}{\sim} \text{Uniform}(0, 1)",
        r"\Pr(e^{500 + U V} (1 - \Phi(9 + U V)) > 1) = 1",
    ),
    ("", r"\prod_{k=1}^\infty (1 - \frac{4}{(2k - 1)^2}) = -1"),
    (r"x \in \mathbb{R}", r"\pi x \prod_{k=1}^\infty (1 - \frac{x^2}{k^2}) = \sin(\pi x)"),
    (REGRESSION, r"g(X) = \mathbb{E}[Y \mid X]"),
    (RANDOM + r"; R(T) := \mathbb{E}[(T - Y)^2]", r"R(X) = \mathbb{E}[(X - Y)^2]"),
    (RANDOM + r"; h(t) := t - \mathbb{E}[t]", r"\mathbb{E}[h(X)] = 0"),
    (r"d, n \in \mathbb{N}", r"\frac{d (d + 1)}{d n} = \frac{d + 1}{n}"),
]

# Each is true as its author means it, and false under another reading.
AMBIGUOUS = [
    (UNIFORM, r"\mathbb{E}[F(X)] = \frac{1}{2}"),
    (UNIFORM, r"\Pr(X \le t) \big|_{t = X} = X"),
    (r"x, y \in \mathbb{R}; y = x^2", r"\frac{dy}{dx} = 2x"),
    (r"p, q \in (0, 1); p + q = 1", r"p q \text{ strictly concave in } p"),
    (r"n \in \mathbb{N}; p, l > 0; n p = l", r"\lim_{n \to \infty} (1 - p)^n = e^{-l}"),
    (r"X \sim \text{Bernoulli}(p)", r"\int_0^1 p \, \mathbb{E}[X] \, dp = \frac{1}{3}"),
    (SPECTRUM, r"\lim_{t \to \infty} \gamma_1 / t = 1"),
    (r"A \in \mathbb{R}^{n \times n}", r"\operatorname{tr}(A^\top A)^{-1} = \|A^{-1}\|_F^2"),
    (r"P \in \mathbb{R}^{2 \times 2}; k \in \mathbb{N}", r"P^k_{11} + P^k_{22} = \operatorname{tr}(P^k)"),
    (r"n \in \mathbb{N}", r"\sum_j^n \binom{n}{j} = 2^n"),
    ("", r"0{,}125 = \frac{1}{8}"),
]


def parts(given):
    return [part for part in given.split(";") if part]


@pytest.mark.parametrize(("given", "claim"), FALSE)
def test_the_prover_alone_does_not_prove(given, claim):
    assert proof(given, claim, WORK) is None


@pytest.mark.parametrize(("given", "claim"), TRUE)
def test_a_true_claim_is_not_refuted(given, claim):
    assert decide_text(claim, parts(given)).verdict in ("proved", "tested", "unknown")


@pytest.mark.parametrize(("given", "claim"), AMBIGUOUS)
def test_a_claim_with_two_readings_is_unread(given, claim):
    assert decide_text("1 = 1", parts(given)).verdict == "proved"
    assert decide_text(claim, parts(given)).verdict == "unread"
