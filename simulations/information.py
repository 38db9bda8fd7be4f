"""Draws from bags, coins and random tables, and measures surprise by its definition."""

from functools import partial

import numpy as np
from scipy import special

from quod.catalogue import Run, above, simulates
from quod.derivations import information as results
from quod.exhibits import Figure, Panel, Series
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.chords import CASES, ROUNDING, second_difference
from quod.simulations.learners.impurity import entropy, gain


def coin_entropy(p: Array) -> Array:
    return entropy(np.stack([p, 1 - p], axis=-1))


@simulates(results.surprise)
def surprise(run: Run) -> None:
    """Draw from an all-black bag. Then toss fair coins, and see how often $k$ of them are all heads: that
    outcome should carry $k$ bits."""
    black = run.rng().choice(np.ones(10, bool), 100_000)
    run.equal("surprise of black, from its frequency", 0 - np.log2(black.mean()), run.formula("certain"))

    def all_heads(rng: np.random.Generator, size: int) -> Array:
        return np.logical_and.accumulate(rng.random((size, 3)) < 0.5, axis=1)[:, 1:]

    bits = {k: run.formula("additive", p=0.5, q=0.5 ** (k - 1)) for k in (2, 3)}
    run.means({f"{k} heads, against 2 to the minus surprise": 2.0 ** -bits[k] for k in bits}, all_heads)
    rarer = run.formula("additive", p=10.0 ** -np.arange(1, 300), q=1)
    run.always("each tenfold rarer outcome adds over 3 bits", np.diff(rarer) > 3)


@simulates(results.bag_entropy)
def bag_entropy(run: Run) -> None:
    """List the eleven bags, and average the surprise of a draw over the ten balls of each."""
    bags = np.arange(10) < np.arange(11)[:, None]
    alike = (bags[:, :, None] == bags[:, None, :]).mean(axis=2)
    bits = 0 - np.log2(alike).mean(axis=1)
    run.equal("least entropy", bits.min(), run.formula("least"))
    run.equal("greatest entropy", bits.max(), run.formula("greatest"))
    run.equal("black balls in the most uncertain bag", bits.argmax(), 5)
    bars = Series(range(11), bits, style="bars")
    run.show(Figure("The eleven bags", [Panel([bars], "black balls", "entropy in bits")]))


@simulates(results.entropy_concave)
def entropy_concave(run: Run) -> None:
    """Draw random chords of the graph, and measure its curvature by finite differences."""
    a, b, t = run.rng().uniform(0.001, 0.999, (3, CASES))
    apart = np.abs(a - b) > 1e-4
    lift = coin_entropy(t * a + (1 - t) * b) - t * coin_entropy(a) - (1 - t) * coin_entropy(b)
    run.always("the graph is strictly above the chord", lift[apart] > 0)
    p = np.linspace(0.05, 0.95, 91)
    run.equal("second derivative", second_difference(coin_entropy, p), run.formula("curvature", p=p), 1e-5)
    p, ends = np.linspace(0, 1, 201), np.array([0.1, 0.7])
    layers = [Series(p, coin_entropy(p), "h(p)"), Series(ends, coin_entropy(ends), "a chord", "marked")]
    run.show(Figure("Binary entropy", [Panel(layers, "p", "bits")]))


@simulates(results.zero_log_zero)
def zero_log_zero(run: Run) -> None:
    """Evaluate the term at $p = 10^{-k}$."""
    p = 10.0 ** -np.arange(1, 301)
    terms = p * np.log2(1 / p)
    run.always("it falls with each k, up to 300", np.diff(terms) < 0)
    run.equal("its value for k from 15 to 300", terms[14:], run.formula(), tolerance=1e-12)


def _log_ratios(p: Array, q: Array, rng: np.random.Generator, size: int) -> Array:
    outcomes = rng.choice(len(p), size, p=p)
    return np.asarray(np.log(p[outcomes] / q[outcomes]))


@simulates(results.kl_nonnegative)
def kl_nonnegative(run: Run) -> None:
    """Draw pairs of distributions on five outcomes, some with empty cells, and take their divergence from
    SciPy. For one pair, also average the log-ratio over sampled outcomes."""
    rng = run.rng()
    p, q = rng.dirichlet(np.ones(5), (2, CASES))
    sparse = p * ((rng.random(p.shape) < 0.5) | (p == p.max(axis=1, keepdims=True)))
    sparse /= sparse.sum(axis=1, keepdims=True)

    def divergence(truth: Array, belief: Array) -> Array:
        return np.asarray(special.rel_entr(truth, belief).sum(axis=1))

    run.always("different laws are above the bound", divergence(p, q) > run.formula("strict"))
    run.always("so are laws with empty cells", divergence(sparse, q) >= run.formula("zeros"))
    run.equal("equal laws attain it", divergence(sparse, sparse), run.formula("gibbs"))
    run.always("ruling out a possible outcome is infinite", np.isinf(divergence(p, sparse)) == ~sparse.all(1))
    truth, belief = np.array([0.5, 0.3, 0.2]), np.array([0.2, 0.3, 0.5])
    sampler = partial(_log_ratios, truth, belief)
    run.mean("mean log-ratio, against D", sampler, run.formula("gibbs", link=0, p=truth, q=belief))


@simulates(results.kl_asymmetric)
def kl_asymmetric(run: Run) -> None:
    """Toss each coin, and average the logarithm of the ratio of the two coins' chances of the outcome."""
    fair, biased = np.array([0.5, 0.5]), np.array([0.25, 0.75])

    def bits(rng: np.random.Generator, size: int) -> Array:
        forward, reverse = _log_ratios(fair, biased, rng, size), _log_ratios(biased, fair, rng, size)
        return np.asarray(np.column_stack([forward, reverse, forward - reverse]) / np.log(2))

    claims = {
        "tossing the fair coin": run.formula("forward"),
        "tossing the biased coin": run.formula("reverse"),
        "their difference": above(0),
    }
    run.means(claims, bits, bounds=(-2, 2), tolerance=0.03)


@simulates(results.mutual_information_nonnegative)
def mutual_information_nonnegative(run: Run) -> None:
    r"""Draw random $3 \times 4$ joint tables, and find the entropy of $Y$ before and after learning $X$."""
    tables = run.rng().dirichlet(np.ones(12), CASES).reshape(-1, 3, 4)
    nats, least = gain(tables) * np.log(2), run.formula("divergence")
    run.equal(
        "the fall in entropy, against the divergence", nats, run.formula("divergence", link=1, P=tables)
    )
    run.always("it is never below the bound", nats >= least - ROUNDING)
    independent = tables.sum(axis=2, keepdims=True) * tables.sum(axis=1, keepdims=True)
    run.equal("independent tables attain it", gain(independent), least)
