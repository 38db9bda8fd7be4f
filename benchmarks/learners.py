"""quod's learners against the plain routes to the same answers. Run: python benchmarks/learners.py"""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from quod.simulations.experiments.data.preparation import Preparation
from quod.simulations.experiments.data.sources import titanic_and_spam
from quod.simulations.experiments.grid_trials import KS
from quod.simulations.experiments.kernel_smoother import BANDWIDTHS
from quod.simulations.learners import grid_world, noisy_sine
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.ensemble import fit_forest
from quod.simulations.learners.neighbours import knn_classify
from quod.simulations.learners.smoothing import leave_one_out

REPEATS = 3
Race = tuple[str, Callable[[], Array], Callable[[], Array], float]  # name, ours, theirs, agreement required


def library_knn(x: Array, y: Array, queries: Array) -> Array:
    return np.array([KNeighborsClassifier(min(k, len(y))).fit(x, y).predict(queries) for k in KS])


def refitted_smoother(x: Array, y: Array) -> Array:
    """One fit for each point left out, with all the bandwidths at once."""
    fits, scales = [], -0.5 / np.array(BANDWIDTHS)[:, None] ** 2
    for i in range(len(x)):
        logs = scales * (np.delete(x, i) - x[i]) ** 2
        weights = np.exp(logs - logs.max(axis=1, keepdims=True))
        fits.append(weights @ np.delete(y, i) / weights.sum(axis=1))
    return np.array(fits).T


def own_forest(x: Array, y: Array) -> Array:
    return fit_forest(x, y, np.random.default_rng(0), 200, 5, 10, 3).predict(x)


def library_forest(x: Array, y: Array) -> Array:
    forest = RandomForestClassifier(
        200, criterion="entropy", max_depth=5, min_samples_leaf=10, max_features=3
    )
    return np.asarray(forest.fit(x, y).predict(x))


def races() -> Iterator[Race]:
    rng = np.random.default_rng(0)
    for m, count in ((100, 10_000), (3000, 10_000), (30_000, 30_000)):
        problem = (*grid_world.sample(rng, m), rng.random((count, 2)))
        name = f"k-NN at 7 values of k, {m} points, {count} queries"
        yield name, partial(knn_classify, *problem, KS), partial(library_knn, *problem), 1
    for n in (100, 2000):
        sample = noisy_sine.sample(rng, n)
        name = f"leave-one-out at 9 bandwidths, {n} points"
        yield name, partial(leave_one_out, *sample, BANDWIDTHS), partial(refitted_smoother, *sample), 1
    for data in titanic_and_spam([]):
        rows = (Preparation(data.training).matrix(data.training), data.training.targets)
        name = f"forest of 200 trees, {data.training.source}"
        yield name, partial(own_forest, *rows), partial(library_forest, *rows), 0.95


def best_time(work: Callable[[], Array]) -> tuple[float, Array]:
    times = []
    for _ in range(REPEATS):
        started = time.process_time()
        answer = work()
        times.append(time.process_time() - started)
    return min(times), np.asarray(answer, dtype=float)


def main() -> None:
    print(f"{'CPU time, one thread':52}{'quod':>10}{'plain':>11}{'ratio':>8}")
    with threadpool_limits(1):
        for name, ours, theirs, required in races():
            (our_time, our_answer), (their_time, their_answer) = best_time(ours), best_time(theirs)
            if np.isclose(our_answer, their_answer).mean() < required:
                raise SystemExit(f"{name}: the answers differ")
            print(f"{name:52}{our_time * 1e3:7.1f} ms{their_time * 1e3:8.1f} ms{their_time / our_time:7.1f}x")


if __name__ == "__main__":
    main()
