"""Draws random chords of convex functions, and measures curvature by finite differences."""

import numpy as np
from scipy import special

from quod.catalogue import Run, simulates
from quod.derivations import convexity as results
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.chords import CASES, ROUNDING, random_chords, sag, second_difference


def _bowls(points: Array) -> Array:
    """Four convex functions of a point in space, along a new last axis."""
    values = [
        (points**2).sum(axis=-1) / 4,
        np.abs(points - 1).sum(axis=-1),
        2 * special.logsumexp(points, axis=-1),
        np.maximum(points @ [3, -2, 1], 0),
    ]
    return np.stack(values, axis=-1)


def _combinations(run: Run, sign: int) -> None:
    rng = run.rng()
    t, points = random_chords(rng, 3)
    u, v, z = sign * _bowls(points)
    weights = rng.exponential(size=z.shape)
    between, chord = (weights * z).sum(axis=1), run.formula("chord", a=weights, u=u, v=v, t=t)
    run.always("the combination keeps to its side of the chord", sign * (chord - between) >= -ROUNDING)
    u, v, z = points @ rng.normal(size=(3, 4))
    run.equal(
        "linear functions meet it", (weights * z).sum(axis=1), run.formula("chord", a=weights, u=u, v=v, t=t)
    )


@simulates(results.convex_combination)
def convex_combination(run: Run) -> None:
    """Combine a square, a 1-norm, a log-sum-exp and a hinge with random weights, and draw random chords."""
    _combinations(run, 1)


@simulates(results.concave_combination)
def concave_combination(run: Run) -> None:
    """Combine the negatives of a square, a 1-norm, a log-sum-exp and a hinge with random weights, and draw
    random chords."""
    _combinations(run, -1)


@simulates(results.softplus_convex)
def softplus_convex(run: Run) -> None:
    """Draw random chords, and measure the curvature by finite differences."""

    def softplus(x: Array) -> Array:
        return np.asarray(np.logaddexp(0, x))

    t, points = random_chords(run.rng(), 1)
    run.always("the graph is below the chord", sag(t, softplus(points[..., 0])) >= -ROUNDING)
    x = np.linspace(-6, 6, 121)
    run.equal("second derivative", second_difference(softplus, x), run.formula("curvature", x=x), 1e-5)


@simulates(results.max_convex)
def max_convex(run: Run) -> None:
    """Take the largest of a square, a 1-norm, a log-sum-exp and a hinge, and draw random chords."""
    t, points = random_chords(run.rng(), 3)
    u, v, z = _bowls(points)
    room = run.formula("chord", u=u, v=v, t=t) - z.max(axis=1)
    run.equal("least room below the chord, met where one flat piece is on top", room.min(), 0, 1e-9)


@simulates(results.logistic_concave)
def logistic_concave(run: Run) -> None:
    """On 30 random examples with three features, sum the logarithms of the labels' probabilities. Draw random
    chords, and find the Hessian by finite differences."""
    rng = run.rng()
    x, y = rng.normal(size=(30, 3)), rng.integers(2, size=30)

    def likelihood(w: Array) -> Array:
        return np.asarray(special.log_expit(w @ x.T * (2 * y - 1)).sum(axis=-1))

    t, points = random_chords(rng, 3)
    run.always("the graph is above the chord", sag(t, likelihood(points)) <= ROUNDING)
    w, axes = rng.normal(size=(CASES // 100, 1, 1, 3)), np.eye(3)
    along_sums, along_gaps = (second_difference(likelihood, w, axes[:, None] + s * axes) for s in (1, -1))
    hessians = (along_sums - along_gaps) / 4
    run.equal("entries of the Hessian", hessians, run.formula("hessian", x=x, w=w[:, 0, 0]), 1e-4)
    run.always("its eigenvalues are negative", np.linalg.eigvalsh(hessians) < 0)
