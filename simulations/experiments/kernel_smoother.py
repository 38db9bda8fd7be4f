"""Training error against leave-one-out error as ways to choose a Gaussian smoother's bandwidth."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from quod.exhibits import Figure, Panel, Series, Table
from quod.simulations.experiments.outcome import Context, Finding, Observations
from quod.simulations.experiments.settings import Between, Trials
from quod.simulations.learners import noisy_sine
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.scores import mean_squared_error
from quod.simulations.learners.smoothing import gaussian_smoother, leave_one_out

BANDWIDTHS = (0.001, 0.005, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1.0)
ERRORS = ("training", "leave-one-out", "test")
Sample = tuple[Array, Array]


def errors(training: Sample, test: Sample, bandwidths: Sequence[float]) -> Array:
    """The three ERRORS at each bandwidth."""
    x, y = training
    return np.array(
        [
            mean_squared_error(gaussian_smoother(x, y, x, bandwidths), y),
            mean_squared_error(leave_one_out(x, y, bandwidths), y),
            mean_squared_error(gaussian_smoother(x, y, test[0], bandwidths), test[1]),
        ]
    )


def _figure(sample: Sample, scores: Array, bandwidths: Sequence[float]) -> Figure:
    order = np.argsort(sample[0])
    x, y = sample[0][order], sample[1][order]
    winner = bandwidths[scores[1].argmin()]
    named = (bandwidths[0], bandwidths[len(bandwidths) // 2], winner, bandwidths[-1])
    tags = [f"{h:g}" if h in named else "" for h in bandwidths]
    points, truth = Series(x, y, "sample", "points"), Series(x, np.sin(x), "sin x", "dashed")
    fit = Series(x, gaussian_smoother(x, y, x, [winner])[0], f"h = {winner:g}")
    against = [
        Panel([Series(score, scores[2], style="marked", tags=tags)], f"{name} error", "test error")
        for name, score in zip(ERRORS[:2], scores, strict=False)
    ]
    return Figure(
        "One sample",
        [Panel([points, truth], "x", "y"), Panel([points, truth, fit], "x", "y"), *against],
        "Above, the sample and the fit that leave-one-out error prefers. Below, each point is a bandwidth: "
        "test error follows leave-one-out error, but not training error.",
    )


def run(
    context: Context,
    *,
    points: Annotated[int, Between(2, 20_000)] = 100,
    noise_variance: Annotated[float, Between(0, 1e6)] = noisy_sine.NOISE_VARIANCE,
    bandwidths: Annotated[tuple[float, ...], Between(1e-9, 1e6)] = BANDWIDTHS,
    samples: Trials = 200,
) -> Observations:
    rng = np.random.default_rng(context.seed)
    first = noisy_sine.sample(rng, points, noise_variance)
    rows = []
    for index in range(samples):
        if index % 50 == 0:
            context.progress(f"sample {index + 1} of {samples}")
        training = noisy_sine.sample(rng, points, noise_variance) if index else first
        rows.append(errors(training, noisy_sine.sample(rng, points, noise_variance), bandwidths))
    scores = np.array(rows)
    means, picks = scores.mean(axis=0), scores[:, :2].argmin(axis=2)
    by_training, by_leaving_out = np.take_along_axis(scores[:, 2], picks, axis=1).T
    counts = [np.bincount(pick, minlength=len(bandwidths)) for pick in picks.T]
    best = means[2].min()
    return Observations(
        [
            f"Simulated: x uniform on (−5, 5), y = sin x plus Gaussian noise of variance {noise_variance:g} "
            f"(standard deviation {np.sqrt(noise_variance):.3g}); {points} training and {points} test points."
        ],
        [
            _figure(first, scores[0], bandwidths),
            Table(
                "Mean squared error on that sample",
                ["h", *ERRORS],
                [[f"{h:g}", *row] for h, row in zip(bandwidths, scores[0].T, strict=True)],
                number_format=".4f",
            ),
            Table(
                f"Means over {samples} samples, and how often each bandwidth is chosen",
                ["h", *ERRORS, "chosen by training", "by leave-one-out"],
                list(zip([f"{h:g}" for h in bandwidths], *means, *counts, strict=True)),
                number_format=".4f",
            ),
        ],
        [
            Finding(
                "Training error chooses the smallest bandwidth in at least 95% of samples.",
                counts[0][0] >= 0.95 * samples,
                f"h = {bandwidths[0]:g} in {counts[0][0]} of {samples}",
            ),
            Finding(
                "Leave-one-out error chooses a better bandwidth than training error.",
                by_leaving_out.mean() < by_training.mean(),
                f"mean test error {by_leaving_out.mean():.4f} against {by_training.mean():.4f}",
            ),
            Finding(
                "Its choice comes within 10% of the best bandwidth's test error.",
                by_leaving_out.mean() < 1.1 * best,
                f"{by_leaving_out.mean():.4f} against {best:.4f}",
            ),
        ],
        {
            "h": bandwidths,
            "one_sample": dict(zip(("train", "loo", "test"), scores[0], strict=True)),
            "mean": dict(zip(("train", "loo", "test"), means, strict=True)),
            "train_picks": counts[0],
            "loo_picks": counts[1],
            "chosen_test_5_95": np.quantile(by_leaving_out, [0.05, 0.95]),
        },
        [
            "The smoother is Nadaraya and Watson's, with weights exp(−(x − xᵢ)²/2h²). The largest log-weight "
            "is subtracted first; otherwise a small bandwidth gives 0/0 between the points."
        ],
    )
