"""Runs the searches with their operation counters, and projects points on random directions."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from quod.catalogue import Run, at_most, below, between, simulates
from quod.derivations import neighbour_search as results
from quod.exhibits import Figure, Panel, Series
from quod.simulations.learners import search, search_costs
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.search import Counts

SIZES = (1000, 4000, 16_000)
Search = Callable[[Array, Array, Counts], object]


def _count(method: Search, points: Array) -> Counts:
    counts = Counts()
    method(points, np.zeros(points.shape[1]), counts)
    return counts


def _exhaustive(k: int, rng: np.random.Generator) -> Search:
    return lambda points, query, counts: search.exhaustive_search(points, query, k, rng, counts)


def _heap(k: int) -> Search:
    return lambda points, query, counts: search.heap_search(points, query, k, counts)


def _mean_operations(method: Search, rng: np.random.Generator, n: int, d: int, repeats: int = 10) -> float:
    return float(np.mean([_count(method, rng.random((n, d))).operations for _ in range(repeats)]))


@simulates(results.exhaustive_search_cost)
def exhaustive_search_cost(run: Run) -> None:
    """Search random points by quickselect, counting each subtraction and each comparison with a pivot."""

    def comparisons(k: int, rng: np.random.Generator, size: int) -> list[int]:
        return [_count(_exhaustive(k, rng), rng.random((1000, 1))).comparisons for _ in range(size)]

    bound = run.formula("comparisons", n=1000)
    for label, k, target in (("k = 1", 1, at_most(bound)), ("k = 500", 500, below(2 * bound))):
        run.mean(f"comparisons, n = 1000, {label}", partial(comparisons, k), target, tolerance=0.1, start=500)
    rng, dimensions = run.rng(), (50, 100, 200)
    method = _exhaustive(5, rng)
    run.equal("subtractions, n = 1000, d = 7", _count(method, rng.random((1000, 7))).coordinates, 1000 * 7)
    run.growth("exponent of n", SIZES, [_mean_operations(method, rng, n, 10) for n in SIZES], 1)
    run.growth("exponent of d", dimensions, [_mean_operations(method, rng, 500, d) for d in dimensions], 1)


@simulates(results.heap_search_cost)
def heap_search_cost(run: Run) -> None:
    """Search with a max-heap that counts its comparisons and replacements, on points in random order and
    farthest first."""

    def replacements(n: int, k: int, rng: np.random.Generator, size: int) -> list[int]:
        return [_count(_heap(k), rng.random((n, 1))).replacements for _ in range(size)]

    def worst(n: int, k: int) -> Counts:
        return _count(_heap(k), np.arange(n, 0.0, -1)[:, None])

    for n, k in ((1000, 10), (100, 20)):
        claimed = run.formula("replacements", n=n, k=k)
        run.mean(
            f"replacements, n = {n}, k = {k}",
            partial(replacements, n, k),
            claimed,
            start=1000,
            tolerance=0.03,
        )
    run.growth("farthest first: exponent of n", SIZES, [worst(n, 16).operations for n in SIZES], 1)
    ks = 2 ** np.arange(2, 10)
    per_point = np.array([worst(4000, k).comparisons for k in ks.tolist()]) / 4000
    run.growth("farthest first: exponent of log k", np.log2(ks), per_point, 1, slack=0.15)
    layers = [
        Series(ks, per_point, "counted", "points"),
        Series(ks, 1 + 2 * np.log2(ks), "1 + 2 log₂ k", "dashed"),
    ]
    run.show(
        Figure(
            "The heap's worst case",
            [Panel(layers, "k", "comparisons per point", x_log=True)],
            "4000 points, farthest first.",
        )
    )


@simulates(results.monomial_lift_cost)
def monomial_lift_cost(run: Run) -> None:
    """Lift a point whose coordinates are different primes, and count the different values. Then count the
    operations of a search among lifted points."""
    primes = np.array([[2, 3, 5, 7, 11, 13, 17, 19, 23, 29]])
    for d, p in ((2, 3), (10, 3), (4, 6)):
        distinct = len(np.unique(search.lift(primes[:, :d], p)))
        run.equal(f"monomials, d = {d}, p = {p}", distinct, run.formula("monomials", d=d, p=p))
    rng, dimensions = run.rng(), (40, 80, 160)
    operations = [_count(_heap(5), search.lift(rng.random((20, d)), 2)).operations for d in dimensions]
    run.growth("p = 2: exponent of d", dimensions, operations, 2)
    operations = [_count(_heap(5), search.lift(rng.random((n, 3)), 2)).operations for n in SIZES]
    run.growth("p = 2: exponent of n", SIZES, operations, 1)


def _grid_search(rng: np.random.Generator, d: int, reach: int) -> Counts:
    """On a unit grid with one point in each cell, as far as `reach` cells from the query's."""
    corners = np.array(list(product(range(-reach, reach + 1), repeat=d)))
    return _count(
        lambda points, query, counts: search.Grid(points, 1).search(query, counts),
        corners + rng.random(corners.shape),
    )


@simulates(results.grid_search_cost)
def grid_search_cost(run: Run) -> None:
    """Search a grid that holds one point in each cell, counting the cells visited and the coordinates
    handled."""
    rng, dimensions = run.rng(), np.arange(1, 7)
    counts, cells = (
        [_grid_search(rng, int(d), 2) for d in dimensions],
        [run.formula("cells", d=d) for d in dimensions],
    )
    for d, count, claimed in zip(dimensions, counts, cells, strict=True):
        run.equal(f"cells visited, d = {d}", count.cells, claimed)
    run.growth("exponent of d × cells", dimensions * cells, [count.coordinates for count in counts], 1)
    reaches = np.array([3, 10, 30])
    run.growth(
        "exponent of n",
        (2 * reaches + 1) ** 2,
        [_grid_search(rng, 2, reach).operations for reach in reaches],
        0,
    )


def _inversions(d: int, ratio: float, angle: float, rng: np.random.Generator, size: int) -> Array:
    plane = np.linalg.qr(rng.normal(size=(d, 2)))[0]
    far, near = np.abs(
        rng.normal(size=(size, d)) @ (plane @ [[1, ratio * np.cos(angle)], [0, ratio * np.sin(angle)]])
    ).T
    return np.asarray(far <= near)


@simulates(
    results.projection_inversion,
    shortcuts="Gaussian directions are not normalised, since their length cancels.",
)
def projection_inversion(run: Run) -> None:
    """Place two points in a random plane, project them on random directions, and see which looks nearer."""
    for d, ratio, degrees in ((2, 0.5, 90), (10, 0.9, 40), (5, 0.1, 90)):
        sampler = partial(_inversions, d, ratio, np.radians(degrees))
        run.mean(
            f"d = {d}, ρ = {ratio}, at {degrees}°",
            sampler,
            at_most(run.formula("bound", rho=ratio)),
            tolerance=0.04,
        )
    run.mean(
        "d = 3, ρ = 0.5, perpendicular", partial(_inversions, 3, 0.5, np.pi / 2), run.formula("perpendicular")
    )

    def within_arc(rng: np.random.Generator, size: int) -> Array:
        along, across = rng.normal(size=(2, size))
        return np.asarray(np.abs(along) <= 0.5 * np.hypot(along, across))

    run.mean("|cos θ| ≤ 0.5", within_arc, run.formula("bound", rho=0.5))


@simulates(results.at_least_m_events)
def at_least_m_events(run: Run) -> None:
    """Simulate ten dependent events, and compare how often at least $m$ occur with the bound from their
    chances."""
    n = 10
    chances = np.linspace(0.05, 0.3, n)

    def mostly_together(rng: np.random.Generator, size: int) -> Array:
        luck = np.where(rng.random((size, n)) < 0.7, rng.random((size, 1)), rng.random((size, n)))
        return np.asarray((luck < chances).sum(axis=1)[:, None] >= [2, 5, 8])

    def three_or_none(rng: np.random.Generator, size: int) -> Array:
        start, happening = rng.integers(n, size=(size, 1)), rng.random((size, 1)) < 0.5
        return np.asarray((happening & ((np.arange(n) - start) % n < 3)).sum(axis=1) >= 3)

    run.means(
        {f"a shared cause, m = {m}": at_most(run.formula("bound", p=chances, m=m)) for m in (2, 5, 8)},
        mostly_together,
    )
    run.mean(
        "three at once or none, which attains it",
        three_or_none,
        run.formula("bound", p=np.full(n, 0.15), m=3),
    )


def _misses(points: Array, candidates: Array, rng: np.random.Generator, size: int) -> Array:
    return search.candidates_needed(points, rng.normal(size=(size, points.shape[1])))[:, None] > candidates


@simulates(
    results.projection_failure,
    shortcuts="The search misses when more than $K$ points project at least as near as the nearest, so "
    "those are counted.",
)
def projection_failure(run: Run) -> None:
    """Fix 1000 Gaussian points, query at the origin, and project on many random directions."""
    panels, candidates = [], np.array([10, 30, 100, 300, 500])
    for d in (2, 10):
        points = run.rng(f"points in {d} dimensions").normal(size=(1000, d))
        radii = np.sort(np.linalg.norm(points, axis=1))
        bounds = np.array([run.formula("bound", r=radii, K=K) for K in candidates])
        targets = {f"d = {d}, K = {K}": at_most(bound) for K, bound in zip(candidates, bounds, strict=True)}
        rows = run.means(targets, partial(_misses, points, candidates), chunk=500, budget=200_000)
        layers = [Series(candidates, np.minimum(bounds, 1), "bound, or 1"), Series.measured(candidates, rows)]
        panels.append(Panel(layers, "points examined K", "chance of a miss", f"d = {d}", x_log=True))
    run.show(Figure("Misses and their bound", panels))


@simulates(results.search_cost_curves)
def search_cost_curves(run: Run) -> None:
    """Run each search on Gaussian points with the query at the origin, and fit the growth of its counts."""
    rng, sizes, dimensions = run.rng(), (250, 1000, 4000), (1, 2, 3, 4, 5, 6, 8, 10)
    by_size = [search_costs.measure(rng, n, 2, 1, 60) for n in sizes]
    by_dimension = [search_costs.measure(rng, 1000, d, 1, 20) for d in dimensions]
    counts = dict(zip(search_costs.METHODS, search_costs.mean_operations(by_size), strict=True))
    run.growth("exhaustive: exponent of n", sizes, counts["quickselect"], 1)
    run.growth("grid: exponent of n", sizes, counts["grid"], 0)
    for d, exponent in ((2, between(0.5, 0.55)), (10, 0.91)):
        needed = [search_costs.candidates_for_success(rng, n, d, 300) for n in sizes]
        run.growth(f"projection, d = {d}: exponent of n", sizes, needed, exponent)
    grid = search_costs.mean_operations(by_dimension)[search_costs.METHODS.index("grid")]
    run.always("the grid's cost doubles or more with each dimension, up to 5", grid[1:5] > 2 * grid[:4])
    run.show(search_costs.cost_figure(by_size, by_dimension))
