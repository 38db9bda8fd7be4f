"""k-NN on the 3 × 3 grid: learning curves, and four ways to choose k."""

import numpy as np
from scipy.special import bdtrc

from quod.exhibits import Figure, Table
from quod.simulations.experiments import grid_trials as grid
from quod.simulations.experiments.outcome import Context, Finding, Observations
from quod.simulations.experiments.settings import Trials
from quod.simulations.learners import grid_world
from quod.simulations.learners.drawing import decision_panel

RULES = {"train": "training", "holdout": "20% hold-out", "cv5": "five-fold", "test": "test"}
FEATURED_K = 4


def _dense_limit(k: int) -> float:
    """The error when all k neighbours lie in the query's own cell."""
    eta = grid_world.POSTERIOR
    says_one = bdtrc(k // 2, k, eta)
    return float(np.mean(says_one * (1 - eta) + (1 - says_one) * eta))


def _held_out_choice(family: grid.Family, sample: grid.Sample) -> int:
    (x, y), kept = sample, len(sample[1]) * 4 // 5
    return int(family.errors((x[:kept], y[:kept]), (x[kept:], y[kept:])).argmin())


def run(
    context: Context,
    *,
    sizes: grid.Sizes = grid.SIZES,
    ks: grid.Ks = grid.KS,
    trials: Trials = 5,
    test_points: grid.TestPoints = 10_000,
) -> Observations:
    study, family = grid.Trials(context, sizes, trials, test_points), grid.nearest_neighbours(ks)
    errors, validated, tuned = study.measure(family)
    samples = study.training_sets()
    choices = {
        "train": [int(family.errors(sample, sample).argmin()) for sample in samples],
        "holdout": [_held_out_choice(family, sample) for sample in samples],
        "cv5": validated[0],
        "test": errors[0].argmin(axis=1),
    }
    chosen = {rule: np.take(ks, indexes) for rule, indexes in choices.items()}
    earned = {rule: errors[0, np.arange(len(sizes)), indexes] for rule, indexes in choices.items()}
    means = {f"k = {k}": curve for k, curve in zip(ks, errors.mean(axis=0).T, strict=True)}
    featured = f"k = {min(ks, key=lambda k: abs(k - FEATURED_K))}"
    limits = [_dense_limit(k) for k in ks]
    bayes = decision_panel(
        "the Bayes classifier",
        lambda x: grid_world.posterior(x) > 0.5,
        grid.SQUARE,
        samples[len(samples) // 2],
    )
    return Observations(
        [study.description],
        [
            Figure(
                "The problem, and test error against the amount of data",
                [
                    bayes,
                    study.curves(featured, {featured: means[featured]}),
                    study.curves("every k", means),
                    study.curves("k by five-fold validation", {"tuned k-NN": tuned}),
                ],
                f"Errors are means over {trials} trials.",
            ),
            Table(
                "Mean test error",
                ["m", *means, "five-fold"],
                [*zip(sizes, *means.values(), tuned, strict=True), ("dense limit", *limits, None)],
                "A fixed k stops short of the Bayes risk, however much data there is.",
                ".3f",
            ),
            Table(
                "Four ways to choose k, in the first trial",
                ["m", "chosen by", "k", "test error", "excess"],
                [
                    [m, name, chosen[rule][i], earned[rule][i], earned[rule][i] - earned["test"][i]]
                    for i, m in enumerate(sizes)
                    for rule, name in RULES.items()
                ],
                "The excess is over the k that is best on the test set, which no honest rule can see.",
                ".4f",
            ),
            Figure(
                "Decision surfaces of the five-fold learner",
                [family.panel(sample) for sample in samples],
                columns=3,
            ),
        ],
        [
            Finding(
                "Training error always chooses the smallest k.",
                not any(choices["train"]),
                f"k = {', '.join(map(str, chosen['train']))}",
            ),
            Finding(
                "With the most data, cross-validation chooses a better k than training error.",
                earned["cv5"][-1] < earned["train"][-1],
                f"k = {chosen['cv5'][-1]} errs {earned['cv5'][-1]:.3f}, k = {chosen['train'][-1]} errs "
                f"{earned['train'][-1]:.3f}",
            ),
            *study.approaches(tuned, grid.BAYES_RISK, "the Bayes risk"),
        ],
        {
            "m": sizes,
            "bayes_risk": grid.BAYES_RISK,
            "mean_test_error_by_k": dict(zip(ks, means.values(), strict=True)),
            "mean_test_error_cv5": tuned,
            "dense_limit": dict(zip(ks, limits, strict=True)),
            "first_trial": {rule: {"k": chosen[rule], "test_error": earned[rule]} for rule in RULES},
        },
        [
            "k is capped at the number of training points. A tied vote gives 0, and a tied score the "
            "smallest k."
        ],
    )
