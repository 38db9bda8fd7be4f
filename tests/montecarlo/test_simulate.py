import tracemalloc

import numpy as np
import pytest

import quod
from quod.exhibits import Figure
from quod.montecarlo.claims import simulate_step
from quod.read import read_claim, read_givens

NORMAL = [r"Z \sim \mathcal{N}(0, 1)"]
MEAN = r"\bar{X} := \frac{1}{n} \sum_{i=1}^n X_i"
SAMPLE = [
    r"\mu \in \mathbb{R}",
    r"\sigma > 0",
    r"X_1, \dots, X_n \overset{\text{iid}}{\sim} \mathcal{N}(\mu, \sigma^2)",
    MEAN,
]
ANY_SAMPLE = [
    r"X_1, \dots, X_n \text{ random in } \mathbb{R}",
    r"X_1, \dots, X_n \text{ iid}",
    r"\sigma > 0",
    r"\operatorname{Var}(X_i) = \sigma^2 \text{ for all } i",
    MEAN,
]
OF_THE_MEAN = r"\operatorname{Var}(\bar{X}) = \sigma^2 / n"
VECTOR = [
    r"S \in \mathbb{R}^{2 \times 2}",
    r"S \succ 0",
    r"A \in \mathbb{R}^{2 \times 2}",
    r"z \sim \mathcal{N}(0, S)",
]
WAIT = [r"\lambda > 0", r"T \sim \text{Exponential}(\lambda)"]
MIXTURE = [r"p \in (0, 1)", r"K \sim \text{Bernoulli}(p)", r"X \sim \mathcal{N}(2 K, 1)"]
CLASSES = [r"p_1, \dots, p_K > 0", r"\sum_{k=1}^K p_k = 1", r"Y \sim \text{Categorical}(p_1, \dots, p_K)"]
CONVEX = [r"X \text{ random in } \mathbb{R}", r"f : \mathbb{R} \to \mathbb{R}", r"f \text{ convex}"]
WITHIN = r"\mathbb{E}[\operatorname{Var}(X \mid K)]"

# A left side, its true ending, a false one, and the givens.
PAIRS = {
    "variance": (r"\operatorname{Var}(\bar{X})", r"= \sigma^2 / n", r"= \sigma^2 / (n - 1)", SAMPLE),
    "any law": (r"\operatorname{Var}(\bar{X})", r"= \sigma^2 / n", r"= \sigma / n", ANY_SAMPLE),
    "matrix": (r"\operatorname{Cov}(A z)", r"= A S A^\top", r"= A^\top S A", VECTOR),
    "matrix order": (r"\mathbb{E}[z z^\top]", r"\succeq S / 2", r"\succeq 2 S", VECTOR),
    "median": (r"\operatorname{median}(T)", r"= \ln(2) / \lambda", r"= 0.73 / \lambda", WAIT),
    "conditional mean": (r"\mathbb{E}[T \mid T > 1]", r"= 1 + 1 / \lambda", r"= 1 / \lambda", WAIT),
    "conditional chance": (r"\Pr(T > 2 \mid T > 1)", r"= e^{-\lambda}", r"= e^{-2 \lambda}", WAIT),
    "derivative": (
        r"\mathbb{E}[(\frac{d}{d\lambda} (\ln \lambda - \lambda T))^2]",
        r"= \lambda^{-2}",
        r"= \lambda^2",
        WAIT,
    ),
    "integral": (
        r"\Pr(T \le 1)",
        r"= \int_0^1 \lambda e^{-\lambda u} du",
        r"= \int_0^1 e^{-\lambda u} du",
        WAIT,
    ),
    "total variance": (
        rf"\operatorname{{Var}}(X) - {WITHIN}",
        r"= \operatorname{Var}(\mathbb{E}[X \mid K])",
        "= 0",
        MIXTURE,
    ),
    "random index": (r"\mathbb{E}[p_Y]", r"= \sum_{k=1}^K p_k^2", "= 1 / K", CLASSES),
    "function": (r"f(\mathbb{E}[X])", r"\le \mathbb{E}[f(X)]", r"\ge \mathbb{E}[f(X)]", CONVEX),
    "overlapping events": (r"\Pr(Z > 0) + \Pr(Z < 1)", r"= 0.5 + \Phi(1)", "= 1", NORMAL),
    "two probabilities": (r"\Pr(Z > 1)", r"= \Pr(Z < -1)", r"= \Pr(Z < -0.9)", NORMAL),
    "rounded": (r"\Pr(Z > 1)", r"\approx 0.16", r"\approx 0.15", NORMAL),
    "chain": (r"\Pr(Z > 0) = 0.5", "< 0.6", "< 0.4", NORMAL),
}


@pytest.mark.parametrize("name", PAIRS)
def test_a_true_claim_agrees_and_its_near_miss_does_not(name):
    left, true, false, given = PAIRS[name]
    assert quod.simulate(f"{left} {true}", given, tolerance=0.1).verdict == "agrees"
    assert quod.simulate(f"{left} {false}", given, tolerance=0.04).verdict == "disagrees"


@pytest.mark.parametrize(
    "claim",
    [
        r"\mathbb{E}[e^{6Z}] = e^{18}",
        r"\operatorname{Var}(e^{3Z}) = e^{18} - e^9",
        r"\mathbb{E}[1 / Z] = 3",
        r"\Pr(Z > 6) = 1 - \Phi(6)",
        r"\Pr(Z > 6) = 0",
        r"\mathbb{E}[Z + 10^9 \cdot \mathbb{1}[Z > 6]] = 10^9 (1 - \Phi(6))",
        r"\mathbb{E}[Z + 10^9 \max(Z - 6, 0)] = 0",
        r"\mathbb{E}[Z + 10^9 B] = 1",
        r"\operatorname{Var}(10^9 B) = 10^9 - 1",
        r"\mathbb{E}[((Z + 0.1) - Z - 0.1)^2] = 0",
        r"\mathbb{E}[\log Z] = 0",
    ],
)
def test_heavy_tails_rare_events_and_zero_variance_give_no_verdict(claim):
    outcome = quod.simulate(claim, [*NORMAL, r"B \sim \text{Bernoulli}(10^{-9})"], draws=200_000)
    assert outcome.verdict == "inconclusive"
    assert outcome.notes and not outcome


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_class_with_a_large_value_raises_no_alarm(seed):
    outcome = quod.simulate(
        r"\mathbb{E}[1 / p_Y] = K", CLASSES, at={"p": [0.6, 0.3999, 0.0001]}, seed=seed, draws=400_000
    )
    assert outcome.verdict == "inconclusive"


def test_a_sweep_keeps_the_other_symbols_and_draws_a_figure():
    outcome = quod.simulate(OF_THE_MEAN, SAMPLE, at={"n": 4}, sweep={r"\sigma": [1, 2, 3]}, tolerance=0.1)
    assert [(row.label, row.target.value) for row in outcome.comparisons] == [
        ("σ = 1", 0.25),
        ("σ = 2", 1),
        ("σ = 3", 2.25),
    ]
    ((panel,),) = (exhibit.panels for exhibit in outcome.exhibits if isinstance(exhibit, Figure))
    formula, measured = panel.layers
    assert formula.y == pytest.approx(np.square(formula.x) / 4)
    assert measured.y == pytest.approx([0.25, 1, 2.25], rel=0.05)
    assert outcome.plot().axes[0].get_xlabel() == "σ"
    assert "n = 4" in outcome.explain()


@pytest.mark.parametrize("seed", range(6))
def test_a_chosen_law_meets_the_givens_about_fixed_values(seed):
    assert quod.simulate(OF_THE_MEAN, ANY_SAMPLE, at={"sigma": 1.4, "n": 6}, seed=seed, tolerance=0.1)


def test_a_users_sampler_with_a_formula():
    def largest(rng, size, n):
        return rng.random((size, n)).max(axis=1)

    outcome = quod.simulate(r"\frac{n}{n + 1}", r"n \in \mathbb{N}", sampler=largest, bounds=(0, 1))
    assert outcome and {row.method for row in outcome.comparisons} == {"finite-sample"}
    assert quod.simulate(r"\frac{n - 1}{n}", r"n \in \mathbb{N}", sampler=largest).verdict == "disagrees"
    darts = quod.simulate(np.pi / 4, sampler=lambda rng, size: np.hypot(*rng.random((2, size))) < 1)
    assert darts and darts.comparisons[0].method == "finite-sample"


def test_a_users_sampler_for_the_random_symbols():
    def pair(rng, size, rho):
        return dict(zip("XY", rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], size).T, strict=True))

    given, options = (
        [r"X, Y \text{ random in } \mathbb{R}", r"\rho \in (-1, 1)"],
        {"sampler": pair, "tolerance": 0.1},
    )
    assert quod.simulate(r"\operatorname{Cov}(X, Y) = \rho", given, **options)
    assert quod.simulate(r"\operatorname{Cov}(X, Y) = \rho^2", given, **options).verdict == "disagrees"


def test_the_seed_alone_fixes_the_result():
    first, again, other = (
        quod.simulate(r"\mathbb{E}[T] = 1 / \lambda", WAIT, seed=seed) for seed in (1, 1, 2)
    )
    assert first.comparisons == again.comparisons != other.comparisons


@pytest.mark.parametrize(
    ("claim", "given", "options", "message"),
    [
        (OF_THE_MEAN, SAMPLE, {"at": {"sigma": -1}}, "breaks the given σ > 0"),
        (OF_THE_MEAN, SAMPLE, {"at": {"n": 2.5}}, "n must be whole"),
        (OF_THE_MEAN, SAMPLE, {"at": {"m": 2}}, "no symbol is called m"),
        (OF_THE_MEAN, SAMPLE, {"at": {"X": [1, 2]}}, "X is random"),
        (OF_THE_MEAN, SAMPLE, {"sweep": {"n": 3}}, "a list of values"),
        (r"\mathbb{E}[z] = 0", VECTOR, {"at": {"S": [[1, 2], [2, 1]]}}, "breaks the given"),
        (r"\mathbb{E}[Q] = 0", NORMAL, {}, "character 12: `Q` is not declared"),
        (r"\lambda^2 > 0", WAIT, {}, "no mean, variance"),
        (r"\mathbb{E}[Z] = 0", [*NORMAL, "q > 0"], {"sweep": {"q": [1, 2]}}, "depends on q"),
        (r"\mathbb{E}[Z] = Z", NORMAL, {}, "itself random"),
        (r"\frac{d}{d\lambda} \mathbb{E}[T] = 0", WAIT, {}, "varies a distribution"),
        (r"\mathbb{E}[Z T] = 1", [*NORMAL, *WAIT, r"\operatorname{Cov}(Z, T) = 1"], {}, "no way is known"),
        (r"\mathbb{E}[Z] = 1", [*NORMAL, "Z > 0"], {}, "breaks the given Z > 0"),
        (r"\Pr(Z > 8 \mid Z > 7) = 0", NORMAL, {}, "too rare to condition on"),
        (r"1 / \lambda", WAIT, {}, "pass the `sampler`"),
        (
            r"1 / \lambda",
            r"\lambda > 0",
            {"sampler": lambda rng, size: rng.random(size)},
            "give lambda_ a value",
        ),
        ("1", (), {"sampler": lambda rng, size: rng.random()}, r"returned shape \(\)"),
    ],
)
def test_what_cannot_be_simulated_says_why(claim, given, options, message):
    with pytest.raises(quod.QuodError, match=message):
        quod.simulate(claim, given, **options)


def test_a_documents_step_is_simulated_only_if_it_can_be():
    givens = read_givens(WAIT)
    assert simulate_step(read_claim(r"\mathbb{E}[T] = 1 / \lambda", givens), givens).verdict == "agrees"
    assert simulate_step(read_claim(r"\lambda > 0", givens), givens) is None


@pytest.mark.slow
def test_a_hundred_million_draws_take_little_memory():
    tracemalloc.start()
    outcome = quod.simulate(r"\mathbb{E}[Z^2] = 1", NORMAL, draws=10**8, tolerance=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert outcome.comparisons[0].draws == 10**8
    assert outcome.comparisons[0].estimate == pytest.approx(1, abs=1e-3)
    assert peak < 20e6


@pytest.mark.slow
@pytest.mark.parametrize("level", [0.05, 0.01])
@pytest.mark.parametrize(
    "claim",
    [
        r"\mathbb{E}[\cos(Z)] = e^{-1/2}",
        r"\Pr(Z > 1) = 1 - \Phi(1)",
        r"\mathbb{E}[e^Z] = e^{1/2}",
        r"|\mathbb{E}[Z]| = 0",
    ],
    ids=["smooth", "indicator", "skewed", "kink"],
)
def test_true_claims_are_rejected_no_more_often_than_the_level(claim, level):
    outcomes = (
        quod.simulate(claim, NORMAL, seed=seed, level=level, tolerance=0, draws=20_000)
        for seed in range(1000)
    )
    assert sum(outcome.verdict == "disagrees" for outcome in outcomes) <= 1000 * level
