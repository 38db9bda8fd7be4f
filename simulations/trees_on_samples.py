"""Draws samples of rows, and grows trees on them."""

from functools import partial

import numpy as np

from quod.catalogue import Run, at_most, between, simulates
from quod.derivations import trees_on_samples as results
from quod.exhibits import Figure, Panel, Series
from quod.simulations.learners import noisy_sine
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.tree import Grower, Rules, squared_loss

POINTS = 100
QUERIES = 100
DEPTHS = range(1, 13)


def _clash(rows: Array) -> Array:
    """A row is an integer whose last bit is its label, so contradictory rows sort next to each other."""
    ordered = np.sort(rows, axis=1)
    return np.asarray((ordered[:, 1:] ^ ordered[:, :-1] == 1).any(axis=1))


def _draw_clashes(n: int, patterns: int, rng: np.random.Generator, size: int) -> Array:
    return _clash(rng.integers(2 * patterns, size=(size, n), dtype=np.int16))


@simulates(results.contradiction_probability)
def contradiction_probability(run: Run) -> None:
    """Draw samples of rows and look for a contradiction. For four rows of three features, also list every
    sample."""
    for n, patterns in ((4, 8), (7, 16), (12, 32)):
        label = f"n = {n}, N = {patterns}"
        run.mean(label, partial(_draw_clashes, n, patterns), run.formula("exact", n=n, N=patterns))
    run.mean(
        "n = 7, N = 16, against the shortcut",
        partial(_draw_clashes, 7, 16),
        at_most(run.formula("shortcut", n=7, N=16)),
    )
    samples = np.indices((16,) * 4).reshape(4, -1).T
    distinct = (np.diff(np.sort(samples)) > 0).all(axis=1)
    run.equal("n = 4, N = 8, every sample", _clash(samples).mean(), run.formula("example"))
    run.equal("those without duplicates", _clash(samples[distinct]).mean(), run.formula("distinct"))


def _bias_and_variance(depths: tuple[int, ...], rng: np.random.Generator, size: int) -> Array:
    """Each draw fits two trees: their errors' product estimates squared bias, and their gap the variance."""
    x, y = noisy_sine.sample(rng, 2 * size * POINTS)
    trees = Grower(x[:, None], y, Rules(max(depths), loss=squared_loss)).grow(
        np.arange(len(y)).reshape(-1, POINTS)
    )
    queries = noisy_sine.REACH * ((2 * np.arange(QUERIES) + 1) / QUERIES - 1)
    columns = []
    for depth in depths:
        first, second = np.split(trees.means(queries[:, None], depth) - np.sin(queries), 2)
        columns += [(first * second).mean(axis=1), ((first - second) ** 2).mean(axis=1) / 2]
    return np.column_stack(columns)


@simulates(
    results.depth_bias_variance,
    shortcuts="One deep tree is cut back to give the shallower ones. Errors are averaged over 100 evenly "
    "spaced queries.",
)
def depth_bias_variance(run: Run) -> None:
    """Fit regression trees to pairs of fresh samples. The product of the two fits' errors estimates the
    squared bias, and half their squared difference the variance."""
    claims = {
        1: (between(0.33, 0.38), between(0.055, 0.085)),
        4: (between(0.004, 0.012), between(0.055, 0.07)),
        12: (at_most(0.003), between(0.09, 0.115)),
    }
    targets = {
        f"{name}, depth {depth}": target
        for depth, pair in claims.items()
        for name, target in zip(("squared bias", "variance"), pair, strict=True)
    }
    run.means(targets, partial(_bias_and_variance, tuple(claims)), start=500, chunk=250, budget=8000)
    means = _bias_and_variance(tuple(DEPTHS), run.rng("figure"), 250).mean(axis=0)
    curves = {"squared bias": means[::2], "variance": means[1::2], "their sum": means[::2] + means[1::2]}
    series = [Series(DEPTHS, curve, name, "marked") for name, curve in curves.items()]
    run.show(
        Figure(
            "Bias and variance by depth", [Panel(series, "depth", "mean over x")], "From 250 pairs of fits."
        )
    )
