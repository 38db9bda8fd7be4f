"""Your own results, written as the catalogue's are. Try `quod check` and `quod report` on this file."""

from functools import partial

import sympy

import quod
from quod.catalogue import Result, Statement, Step, simulates

shrunken_mean = Result(
    "shrunken-mean",
    "The error of a shrunken mean",
    topic="Shrinkage",
    about=r"Multiplying the sample mean by $c < 1$ trades a little bias for less variance.",
    given=[
        r"\mu, c \in \mathbb{R}",
        r"\sigma > 0",
        r"X_1, \dots, X_n \overset{\text{iid}}{\sim} \mathcal{N}(\mu, \sigma^2)",
        r"\bar{X} := \frac{1}{n} \sum_{i=1}^n X_i",
    ],
    statements=[
        Statement(
            r"\mathbb{E}[(c \bar{X} - \mu)^2] = \frac{c^2 \sigma^2}{n} + (1 - c)^2 \mu^2",
            steps=[
                Step(
                    r"\mathbb{E}[(c \bar{X} - \mu)^2] = \operatorname{Var}(c \bar{X}) + (c \mu - \mu)^2",
                    "Squared error is variance plus squared bias.",
                ),
                Step(r"= \frac{c^2 \sigma^2}{n} + (1 - c)^2 \mu^2", "The draws are independent."),
            ],
        )
    ],
)


def squared_errors(rng, size, n, c, mu, sigma):
    return (c * rng.normal(mu, sigma, (size, n)).mean(axis=1) - mu) ** 2


@simulates(shrunken_mean)
def shrink_fresh_samples(run):
    """Draw five observations again and again, and measure the error of their shrunken mean."""
    for c in (0.5, 0.8, 1.0):
        setting = {"n": 5, "c": c, "mu": 1.0, "sigma": 2.0}
        run.mean(f"c = {c}", partial(squared_errors, **setting), run.formula(**setting))


# SymPy objects serve as well as LaTeX, and a symbol's assumptions are its givens.
c, mu, v = sympy.Symbol("c"), sympy.Symbol("mu"), sympy.Symbol("v", positive=True)
error, least = c**2 * v + (1 - c) ** 2 * mu**2, v * mu**2 / (v + mu**2)

best_shrinkage = Result(
    "best-shrinkage",
    "The most that shrinking can gain",
    topic="Shrinkage",
    kind="inequality",
    about=r"Write $v$ for the variance of the sample mean in [[shrunken-mean]].",
    statements=[
        Statement(
            quod.Ge(error, least),
            steps=[
                Step(
                    quod.Eq(error, least + (c * (v + mu**2) - mu**2) ** 2 / (v + mu**2)),
                    "Complete the square.",
                ),
                Step(quod.Ge(least + (c * (v + mu**2) - mu**2) ** 2 / (v + mu**2), least), "Drop it."),
            ],
        )
    ],
)
