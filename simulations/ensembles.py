"""Averages members that share more or less of their error, and draws bootstrap samples."""

from functools import partial

import numpy as np

from quod.catalogue import Run, simulates
from quod.derivations import ensembles as results
from quod.exhibits import Figure, Level, Panel, Series
from quod.montecarlo import sampling
from quod.simulations.learners.arrays import Array

_PAIRS = "A variance is measured as half the squared difference of two independent ensembles."


def _mean_and_variance(first: Array, second: Array) -> Array:
    return np.column_stack([first, (first - second) ** 2 / 2])


def _uncorrelated(n: int, mu: float, sigma: float, rng: np.random.Generator, size: int) -> Array:
    scale = np.sqrt(np.abs(2 * sampling.uniform(rng, 2, size)))  # its square has mean 1
    members = mu + sigma * scale * sampling.normal(rng, n, 2, size)
    return _mean_and_variance(*members.mean(axis=0))


@simulates(results.average_uncorrelated, shortcuts=_PAIRS)
def average_uncorrelated(run: Run) -> None:
    """Draw members whose errors share a random scale, so that they are uncorrelated but not independent."""
    for n, mu, sigma in ((2, 3.0, 0.5), (10, -1.0, 2.0)):
        claims = {
            f"{name}, n = {n}": run.formula(name, n=n, mu=mu, sigma=sigma) for name in ("mean", "variance")
        }
        run.means(claims, partial(_uncorrelated, n, mu, sigma))


def _correlated(n: int, rho: float, rng: np.random.Generator, size: int) -> Array:
    errors = sampling.normal(rng, n + 1, 2, size)
    members = 2 * (rho**0.5 * errors[0] + (1 - rho) ** 0.5 * errors[1:])
    return _mean_and_variance(*members.mean(axis=0))[:, 1]


@simulates(results.average_correlated, shortcuts=_PAIRS)
def average_correlated(run: Run) -> None:
    r"""Give each member a shared error and one of its own, with $\sigma = 2$, and average the members."""
    layers, sizes, every_size = [], (1, 3, 10), np.arange(1, 21)
    for colour, rho in enumerate((0.3, 0.7)):
        rows = [
            run.mean(f"ρ = {rho}, n = {n}", partial(_correlated, n, rho), run.formula(n=n, rho=rho, sigma=2))
            for n in sizes
        ]
        curve = run.formula(n=every_size, rho=rho, sigma=2)
        layers += [
            Series(every_size, curve, f"ρ = {rho}", colour=colour),
            Series.measured(sizes, rows, "", colour),
        ]
    panel = Panel(layers, "members n", "variance of the average")
    run.show(Figure("Correlation sets a floor", [panel], "Lines are the formula, and points the simulation."))


def _left_out(n: int, rng: np.random.Generator, size: int) -> Array:
    return np.asarray(rng.integers(n, size=(n, size), dtype=np.uint16).all(axis=0))


@simulates(results.out_of_bag)
def out_of_bag(run: Run) -> None:
    """Draw bootstrap samples, and see whether the first example is missing."""
    sizes, every_size = (2, 5, 25), np.arange(2, 41)
    rows = [run.mean(f"n = {n}", partial(_left_out, n), run.formula("miss", n=n)) for n in sizes]
    layers: list[Series | Level] = [
        Series(every_size, run.formula("miss", n=every_size), "formula"),
        Series.measured(sizes, rows),
        Level(run.formula("limit"), "1/e"),
    ]
    run.show(Figure("The chance of being left out", [Panel(layers, "examples n", "probability")]))
