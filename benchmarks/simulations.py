"""The headline simulations against plain vectorised NumPy.

Each side's cost is the processor time that it needs for one standard error: seconds per draw times the
variance of a draw. The lasso's simulation runs an optimiser and samples nothing, so it has no row.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from quod.montecarlo.sequential import Sampler
from quod.simulations import bayes_risk, neighbours, regularisation
from quod.simulations.learners.arrays import Array
from quod.simulations.linear_model import CUBIC, LINE, LINE_RESPONSES, RUNNING_EXAMPLE, Model

SECONDS, REPEATS = 0.15, 5
STRIPS = np.array([0, 0.1, 0.9, 1])
Generator = np.random.Generator


@dataclass(frozen=True)
class Race:
    result: str
    setting: str
    ours: Sampler
    plain: Sampler
    our_chunk: int = 16_384  # as the simulation asks for them
    plain_chunks: tuple[int, ...] = (4096, 65_536)  # the plain side runs at the better of these


def plain_refits(model: Model, penalty: float, rng: Generator, size: int) -> Array:
    x = model.x
    solver = np.linalg.solve(x.T @ x + penalty * np.eye(x.shape[1]), x.T)
    return np.asarray((x @ model.weights + model.noise * rng.standard_normal((size, len(x)))) @ solver.T)


def plain_squared_errors(model: Model, penalty: float, rng: Generator, size: int) -> Array:
    return np.asarray(((plain_refits(model, penalty, rng, size) - model.weights) ** 2).sum(axis=1))


def plain_variances(model: Model, penalty: float, rng: Generator, size: int) -> Array:
    fits = plain_refits(model, penalty, rng, size)
    return np.asarray(((fits - fits.mean(axis=0)) ** 2).sum(axis=1))


def plain_posterior(noise: float, penalty: float, rng: Generator, size: int) -> Array:
    weights = rng.normal(0, noise / penalty**0.5, (size, 2))
    likelihoods = np.exp(-((weights @ LINE.T - LINE_RESPONSES) ** 2).sum(axis=1) / (2 * noise**2))
    return np.asarray(weights[rng.random(size) < likelihoods, 0])


def plain_nearest(points: int, dimensions: int, rng: Generator, size: int) -> Array:
    """Both sides draw by the same method: rejection in few dimensions, a projected Gaussian in many."""
    if dimensions > 4:
        gaussians = rng.standard_normal((size * points, dimensions + 2))
        norms = np.linalg.norm(gaussians[:, :dimensions], axis=1) / np.linalg.norm(gaussians, axis=1)
    else:
        norms = np.linalg.norm(rng.uniform(-1, 1, (size * points, dimensions)), axis=1)
        norms = norms[norms <= 1]
    return np.asarray(norms[: len(norms) // points * points].reshape(-1, points).min(axis=1))


def within(radius: float, distances: Sampler) -> Sampler:
    return lambda rng, size: np.asarray(distances(rng, size)) <= radius


def plain_neighbour_errors(rng: Generator, size: int) -> Array:
    posterior, errors = bayes_risk.strips(STRIPS), []
    for _ in range(size):
        x, queries = rng.random((bayes_risk.TRAINING, 2)), bayes_risk.interior_queries(4, 1, rng)
        labels, truth = (rng.random(len(part)) < posterior(part) for part in (x, queries))
        neighbour = ((x**2).sum(axis=1) - 2 * queries @ x.T).argmin(axis=1)
        errors.append((labels[neighbour] != truth).mean())
    return np.array(errors)


def own_neighbour_errors(rng: Generator, size: int) -> Array:
    return np.asarray(bayes_risk.neighbour_errors(bayes_risk.strips(STRIPS), 4, 1, rng, size).mean(axis=1))


def own_posterior(rng: Generator, size: int) -> Array:
    return regularisation.posterior_draws(2, 1, rng, size)[:, 0]


def races() -> Iterator[Race]:
    for model in (RUNNING_EXAMPLE, CUBIC):
        ours, plain = partial(model.squared_errors, 1), partial(plain_squared_errors, model, 1)
        yield Race("bias-variance", model.name, ours, plain)
    for model in (RUNNING_EXAMPLE, CUBIC):
        ours, plain = partial(model.variances, 1), partial(plain_variances, model, 1)
        yield Race("ridge-variance", model.name, ours, plain, our_chunk=64)
    yield Race("map-ridge", "posterior mean", own_posterior, partial(plain_posterior, 2, 1))
    for n, p, radius in ((5, 1, 0.1), (10, 3, 0.5), (20, 10, 0.7)):
        ours, plain = (
            within(radius, partial(draw, n, p)) for draw in (neighbours.nearest_distances, plain_nearest)
        )
        yield Race("nearest-distance-cdf", f"n = {n}, p = {p}", ours, plain, plain_chunks=(512, 8192))
    for n, p in ((10, 1), (100, 2), (100, 100)):
        # Both sides draw from one law, so the ratio for its median is the ratio for its mean.
        ours, plain = (partial(draw, n, p) for draw in (neighbours.nearest_distances, plain_nearest))
        chunks = (8, 128) if p > 4 else (256, 4096)
        yield Race(
            "nearest-distance-median", f"n = {n}, p = {p}", ours, plain, 500 if p > 4 else 4096, chunks
        )
    yield Race("one-nn-bayes-risk", "four strips", own_neighbour_errors, plain_neighbour_errors, 20, (20,))


def measure(sampler: Sampler, rng: Generator, chunk: int) -> tuple[float, float, float]:
    """The cost, the estimate, and the variance of that estimate."""
    draws, rates = [], []
    for _ in range(REPEATS):
        started, count = time.process_time(), 0
        while (spent := time.process_time() - started) < SECONDS:
            draws.append(np.asarray(sampler(rng, chunk)))
            count += len(draws[-1])
        rates.append(spent / count)
    values = np.concatenate(draws).astype(float)
    return min(rates) * values.var(), values.mean(), values.var() / len(values)


def geometric_mean(ratios: list[float]) -> float:
    return float(np.exp(np.mean(np.log(ratios))))


def main() -> None:
    print(f"{'CPU time to equal standard error':45}{'plain / quod':>14}")
    by_result: dict[str, list[float]] = {}
    with threadpool_limits(1):
        for race in races():
            cost, estimate, variance = measure(race.ours, Generator(np.random.SFC64(0)), race.our_chunk)
            runs = (measure(race.plain, np.random.default_rng(0), chunk) for chunk in race.plain_chunks)
            plain_cost, plain_estimate, plain_variance = min(runs)
            if abs(estimate - plain_estimate) > 6 * (variance + plain_variance) ** 0.5:
                raise SystemExit(f"{race.result}, {race.setting}: {estimate} differs from {plain_estimate}")
            by_result.setdefault(race.result, []).append(plain_cost / cost)
            print(f"{race.result:26}{race.setting:19}{plain_cost / cost:13.1f}x")
    overall = geometric_mean([geometric_mean(ratios) for ratios in by_result.values()])
    print(f"{'geometric mean over the results':45}{overall:13.1f}x")


if __name__ == "__main__":
    main()
