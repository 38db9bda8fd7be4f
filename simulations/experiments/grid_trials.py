"""What the two experiments on the 3 × 3 grid share: their trials, their tuning and their pictures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from sklearn.model_selection import KFold

from quod.exhibits import Level, Panel, Series
from quod.simulations.experiments.outcome import Context, Finding
from quod.simulations.experiments.settings import Between
from quod.simulations.learners import grid_world
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.drawing import decision_panel
from quod.simulations.learners.neighbours import knn_classify
from quod.simulations.learners.scores import error_rate

Sizes = Annotated[tuple[int, ...], Between(5, 100_000)]
Ks = Annotated[tuple[int, ...], Between(1, 1000)]
TestPoints = Annotated[int, Between(100, 100_000)]
SIZES = (10, 30, 100, 300, 1000, 3000)
KS = (1, 2, 4, 8, 16, 32, 64)
FOLDS = 5
SQUARE = (0.0, 1.0, 0.0, 1.0)
BAYES_RISK = float(np.minimum(grid_world.POSTERIOR, 1 - grid_world.POSTERIOR).mean())
Sample = tuple[Array, Array]


@dataclass(frozen=True)
class Family:
    """Learners that differ in one parameter. `predict(x, y, queries, values)` gives a row for each value."""

    parameter: str
    values: Sequence[int]  # ascending, so that a tied score goes to the smallest
    predict: Callable[[Array, Array, Array, Sequence[int]], Array]

    def errors(self, training: Sample, test: Sample) -> Array:
        return error_rate(self.predict(*training, test[0], self.values), test[1])

    def cross_validate(self, training: Sample) -> int:
        """The index of the value with the least mean error over the folds."""
        x, y = training
        folds = [self.errors((x[kept], y[kept]), (x[held], y[held])) for kept, held in KFold(FOLDS).split(x)]
        return int(np.mean(folds, axis=0).round(12).argmin())

    def panel(self, training: Sample) -> Panel:
        """The decision surface of the learner that cross-validation chooses."""
        value = self.values[self.cross_validate(training)]
        title = f"m = {len(training[1])}, {self.parameter} = {value}"
        return decision_panel(title, lambda x: self.predict(*training, x, [value])[0], SQUARE, training)


def nearest_neighbours(ks: Sequence[int]) -> Family:
    return Family("k", ks, knn_classify)


class Trials:
    """One test set, and for each trial a sample whose first m points are the training set of size m."""

    def __init__(self, context: Context, sizes: Sequence[int], trials: int, test_points: int) -> None:
        self.context, self.sizes, self.count = context, sizes, trials
        self.test = grid_world.sample(np.random.default_rng([context.seed, 0]), test_points)

    @property
    def description(self) -> str:
        return (
            "Simulated: points uniform on the unit square, with a chance of label 1 that is constant on each "
            f"cell of a 3 × 3 grid. One test set of {len(self.test[1])} points serves all {self.count} "
            "trials."
        )

    def training_sets(self, trial: int = 0) -> list[Sample]:
        x, y = grid_world.sample(np.random.default_rng([self.context.seed, trial + 1]), self.sizes[-1])
        return [(x[:m], y[:m]) for m in self.sizes]

    def measure(self, family: Family) -> tuple[Array, Array, Array]:
        """Test errors by trial, size and value; the folds' choices; and their mean error by size."""
        errors, choices = [], []
        for trial in range(self.count):
            self.context.progress(f"tuning {family.parameter}, trial {trial + 1} of {self.count}")
            samples = self.training_sets(trial)
            errors.append([family.errors(sample, self.test) for sample in samples])
            choices.append([family.cross_validate(sample) for sample in samples])
        tuned = np.take_along_axis(np.array(errors), np.array(choices)[..., None], axis=2).mean(axis=(0, 2))
        return np.array(errors), np.array(choices), tuned

    def curves(self, title: str, errors: dict[str, Array], *levels: Level) -> Panel:
        series = [Series(self.sizes, values, label, "marked") for label, values in errors.items()]
        layers: list[Series | Level] = [*series, Level(BAYES_RISK, "Bayes risk"), *levels]
        return Panel(layers, "training points m", "test error", title, x_log=True)

    def approaches(self, tuned: Array, floor: float, name: str) -> list[Finding]:
        margin = 5 * np.sqrt(floor * (1 - floor) / len(self.test[1]))
        return [
            Finding(
                f"With the most data, the tuned learner's error comes within 0.03 of {name}.",
                tuned[-1] < floor + 0.03,
                f"{tuned[0]:.3f} at m = {self.sizes[0]} and {tuned[-1]:.3f} at m = {self.sizes[-1]}, against "
                f"{floor:.4g}",
            ),
            Finding(
                f"It never beats {name} by more than five standard errors of the test set.",
                tuned.min() > floor - margin,
                f"least error {tuned.min():.3f}, against {floor - margin:.3f}",
            ),
        ]
