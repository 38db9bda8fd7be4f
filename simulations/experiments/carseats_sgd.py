"""Stochastic gradient descent for a linear model of car-seat sales."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from quod.errors import LimitError, QuodError
from quod.exhibits import Figure, Panel, Series, Table
from quod.simulations.experiments.data.columns import Rows
from quod.simulations.experiments.data.files import predictions_csv
from quod.simulations.experiments.data.layouts import CARSEATS, CARSEATS_NUMBERS
from quod.simulations.experiments.data.preparation import Preparation
from quod.simulations.experiments.data.sources import DataSet, carseats
from quod.simulations.experiments.outcome import Context, Finding, Observations
from quod.simulations.experiments.settings import Between, Trials
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.linear import Linear, Penalty, fit_ridge, sgd
from quod.simulations.learners.scores import mean_squared_error

Rate = Annotated[float, Between(1e-9, 10)]
FEWEST_ROWS = 5
MOST_STEPS = 10_000_000
MOST_PLOTTED = 20_000


@dataclass(frozen=True)
class Descent:
    title: str
    model: Linear
    losses: Array  # by epoch and row


def _descend(
    context: Context, x: Array, y: Array, epochs: int, rate: float, penalty: Penalty, strength: float
) -> Descent:
    title = f"η = {rate:g}" + (f", {penalty} λ = {strength:g}" if strength else "")
    context.progress(title)
    with np.errstate(over="ignore", invalid="ignore"):
        model, losses = sgd(x, y, rate, epochs, penalty, strength)
    if not np.all(losses < 1e100):
        raise QuodError(f"with {title} the loss grows without bound; choose a smaller rate")
    return Descent(title, model, losses.reshape(epochs, -1))


def _panel(descent: Descent) -> Panel:
    epochs, rows = descent.losses.shape
    steps = np.arange(0, epochs * rows, -(-epochs * rows // MOST_PLOTTED))
    layers = [
        Series(steps + 1, descent.losses.ravel()[steps], "one example"),
        Series((np.arange(epochs) + 0.5) * rows, descent.losses.mean(axis=1), "mean over the epoch"),
    ]
    return Panel(layers, "step", "loss", descent.title)


def _split(data: DataSet) -> tuple[Rows, Rows, list[str]]:
    if len(data.training) < FEWEST_ROWS:
        raise QuodError(f"{data.training.source}: at least {FEWEST_ROWS} rows need a value for Sales")
    if data.test is None:
        cut = len(data.training) * 4 // 5
        note = f"The first {cut} rows train, and the last {len(data.training) - cut} test."
        return data.training.take(slice(cut)), data.training.take(slice(cut, None)), [note]
    blank = ~data.test.labelled
    note = f"{data.test.source}: predicted {data.test.where(blank)} without scoring, for lack of Sales."
    return data.training, data.test, [note] if blank.any() else []


def run(
    context: Context,
    *,
    epochs: Trials = 50,
    fast_rate: Rate = 0.01,
    rate: Rate = 0.001,
    strength: Annotated[float, Between(1e-9, 1e6)] = 0.1,
) -> Observations:
    data = carseats(context.files)
    training, test, notes = _split(data)
    if epochs * len(training) > MOST_STEPS:
        raise LimitError(
            f"{epochs} epochs of {len(training)} rows pass the limit of {MOST_STEPS} steps; set fewer epochs"
        )
    preparation = Preparation(training, standardise=CARSEATS_NUMBERS)
    x, y, test_x = preparation.matrix(training), training.targets, preparation.matrix(test)
    runs = {
        "fast": _descend(context, x, y, epochs, fast_rate, "ridge", 0.0),
        "plain": _descend(context, x, y, epochs, rate, "ridge", 0.0),
        "ridge": _descend(context, x, y, epochs, rate, "ridge", strength),
        "lasso": _descend(context, x, y, epochs, rate, "lasso", strength),
    }
    models = {key: descent.model for key, descent in runs.items()} | {"exact": fit_ridge(x, y)}
    titles = [descent.title for descent in runs.values()] + ["exact least squares"]
    fit = {key: float(mean_squared_error(model.predict(x), y)) for key, model in models.items()}
    scored = test.labelled
    errors = {
        key: float(mean_squared_error(model.predict(test_x[scored]), test.targets[scored]))
        if scored.any()
        else None
        for key, model in models.items()
    }
    norms = {key: float(np.linalg.norm(model.weights)) for key, model in models.items()}
    return Observations(
        [data.description],
        [
            Figure(
                "The loss at each step",
                [_panel(descent) for descent in runs.values()],
                "Each is one example's squared residual plus the penalty, before the update.",
            ),
            Table(
                "Mean squared error, without the penalty",
                ["run", "training", "test", "‖w‖"],
                list(zip(titles, fit.values(), errors.values(), norms.values(), strict=True)),
                number_format=".6f",
            ),
        ],
        [
            Finding(
                "At the smaller rate, training error comes within 5% of exact least squares.",
                fit["plain"] <= 1.05 * fit["exact"],
                f"{fit['plain']:.4f} against {fit['exact']:.4f}",
            ),
            Finding(
                "The larger rate ends further from it.",
                fit["fast"] > fit["plain"],
                f"{fit['fast']:.4f} against {fit['plain']:.4f}",
            ),
            Finding(
                "Both penalties shrink the weights.",
                max(norms["ridge"], norms["lasso"]) < norms["plain"],
                f"‖w‖ is {norms['ridge']:.3f} and {norms['lasso']:.3f}, against {norms['plain']:.3f}",
            ),
        ],
        {
            "test_mse": errors,
            "train_mse": fit,
            "steps": runs["plain"].losses.size,
            "first_step_loss": runs["plain"].losses[0, 0],
        },
        [
            *data.notes,
            *notes,
            "Urban and US become 0 or 1, and ShelveLoc an indicator for each value. The seven numeric "
            "columns lose their training mean and are divided by their standard deviation, not by their "
            f"variance. Descent starts at zero and makes {epochs} passes in the rows' order; the intercept "
            "is not penalised.",
        ],
        {"predictions_carseats.csv": predictions_csv(CARSEATS.target.name, models["plain"].predict(test_x))}
        if data.test
        else {},
    )
