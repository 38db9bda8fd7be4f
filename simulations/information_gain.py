"""Splits random tables of counts, and guesses labels in two ways."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from quod.catalogue import Run, simulates
from quod.derivations import information_gain as results
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.chords import CASES, ROUNDING
from quod.simulations.learners.impurity import entropy, gain, gini


def _error(counts: ArrayLike) -> Array:
    return np.asarray(1 - np.max(counts, axis=-1) / np.sum(counts, axis=-1))


IMPURITIES = {"error": _error, "Gini": gini, "entropy": entropy}


@simulates(results.split_gain_positive)
def split_gain_positive(run: Run) -> None:
    """Draw random counts of positives and negatives for two children, and compute each split's gain."""
    tables = run.rng().integers(1, 30, (CASES, 2, 2))
    gains, sizes = gain(tables), tables.sum(axis=2)
    differ = tables[:, 0, 0] * tables[:, 1, 1] != tables[:, 0, 1] * tables[:, 1, 0]
    (a, b), t = (tables[:, :, 0] / sizes).T, sizes[:, 0] / sizes.sum(axis=1)
    run.equal("gain from counts, against G", gains, run.formula("different", link=0, t=t, a=a, b=b))
    run.always("different rates gain", gains[differ] > run.formula("different"))
    run.equal("gain with equal rates", gains[~differ], run.formula("equal"))
    run.equal("equal children, rates 0.2 and 0.8", gain([[2, 8], [8, 2]]), run.formula("halves"))


def _wrong_guesses(shares: list[float], rng: np.random.Generator, size: int) -> Array:
    labels, guesses = rng.choice(len(shares), (2, size), p=shares)
    return np.column_stack([labels != np.argmax(shares), labels != guesses])


@simulates(results.impurity_rankings)
def impurity_rankings(run: Run) -> None:
    """Draw labels from each node. Guess the majority class, or guess in proportion, and count the errors."""
    for link, (node, shares) in enumerate({"p": [0.6, 0, 0.4], "q": [0.62, 0.19, 0.19]}.items()):
        claims = {
            f"{node}: guessing the majority": run.formula("error", link=link),
            f"{node}: guessing in proportion": run.formula("gini", link=link),
        }
        run.means(claims, partial(_wrong_guesses, shares))


@simulates(results.independent_zero_gain)
def independent_zero_gain(run: Run) -> None:
    """Build tables of counts for four children and three classes as products of their margins."""
    rng = run.rng()
    tables = rng.integers(1, 20, (CASES, 4, 1)) * rng.integers(1, 20, (CASES, 1, 3))
    for name, impurity in IMPURITIES.items():
        run.equal(f"gain in {name}", gain(tables, impurity), run.formula(), tolerance=ROUNDING)


@simulates(results.concave_gain_nonnegative)
def concave_gain_nonnegative(run: Run) -> None:
    """Draw tables of counts for two children and three classes, some cells empty, and compute each gain."""
    tables = run.rng().integers(8, size=(CASES, 2, 3))
    tables = tables[tables.sum(axis=2).min(axis=1) > 0]
    for name, impurity in IMPURITIES.items():
        run.equal(f"least gain in {name}", gain(tables, impurity).min(), run.formula(), tolerance=ROUNDING)
