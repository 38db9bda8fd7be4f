"""Least squares and three tuned rivals on the diabetes data, with few training rows and with many."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.model_selection import KFold

from quod.errors import QuodError
from quod.exhibits import Figure, Panel, Series, Table
from quod.simulations.experiments.diabetes_maps import maps
from quod.simulations.experiments.outcome import Context, Finding, Observations
from quod.simulations.experiments.settings import Between, Folds
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.linear import fit_principal_components, fit_ridge
from quod.simulations.learners.neighbours import knn_regress
from quod.simulations.learners.scores import c_index, mean_squared_error

Size = Annotated[int, Between(25, 440)]


@dataclass(frozen=True)
class Method:
    name: str
    parameter: str
    grid: Sequence[Any]
    predict: Callable[[Array, Array, Array, Any], Array]  # from x, y, the queries and the parameter


@dataclass(frozen=True)
class Tuned:
    grid: Sequence[float]
    cv_train_mse: Array
    cv_val_mse: Array
    chosen: float
    test_mse: float
    c_index: float


def _tune(method: Method, x: Array, y: Array, rows: int, folds: int) -> Tuned:
    errors = []
    for kept, held in KFold(folds).split(x[:rows]):
        fits = np.array([method.predict(x[kept], y[kept], x[:rows], value) for value in method.grid])
        errors.append([mean_squared_error(fits[:, part], y[part]) for part in (kept, held)])
    training, validation = np.mean(errors, axis=0)
    chosen = method.grid[validation.argmin()]
    predictions = method.predict(x[:rows], y[:rows], x[rows:], chosen)
    test = float(mean_squared_error(predictions, y[rows:]))
    return Tuned(method.grid, training, validation, chosen, test, c_index(predictions, y[rows:]))


def _curves(title: str, positions: Array, label: str, tuned: Tuned) -> Panel:
    curves = {"training": tuned.cv_train_mse, "validation": tuned.cv_val_mse}
    return Panel(
        [Series(positions, mse, name, "marked") for name, mse in curves.items()],
        label,
        "mean squared error",
        title,
    )


def _findings(few: int, many: int, scarce: dict[str, Tuned], ample: dict[str, Tuned]) -> list[Finding]:
    def saving(results: dict[str, Tuned], key: str) -> float:
        return 1 - results[key].test_mse / results["ols"].test_mse

    def evidence(results: dict[str, Tuned]) -> str:
        return f"test error changes by {-saving(results, 'ridge'):+.1%} and {-saving(results, 'pcr'):+.1%}"

    return [
        Finding(
            f"With {few} rows, ridge and principal-component regression both beat least squares.",
            min(saving(scarce, "ridge"), saving(scarce, "pcr")) > 0,
            evidence(scarce),
        ),
        Finding(
            f"With {many} rows, each helps less, or not at all.",
            all(saving(ample, key) < saving(scarce, key) for key in ("ridge", "pcr")),
            evidence(ample),
        ),
    ]


def run(
    context: Context,
    *,
    few: Size = 100,
    many: Size = 300,
    folds: Folds = 10,
    strengths: Annotated[tuple[float, ...], Between(1e-12, 1e12)] = (1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1.0),
    ks: Annotated[tuple[int, ...], Between(1, 440)] = (1, 2, 3, 5, 10, 20, 30, 50, 100),
) -> Observations:
    if not folds <= few < many:
        raise QuodError(f"the settings need folds ≤ few < many, not {folds}, {few} and {many}")
    data = load_diabetes()
    x, y = data.data, data.target
    linear = {
        "ols": Method("least squares", "", (0.0,), lambda x, y, new, _: fit_ridge(x, y).predict(new)),
        "ridge": Method(
            "ridge", "λ", strengths, lambda x, y, new, penalty: fit_ridge(x, y, penalty).predict(new)
        ),
        "pcr": Method(
            "principal components",
            "k",
            tuple(range(1, x.shape[1] + 1)),
            lambda x, y, new, k: fit_principal_components(x, y, k).predict(new),
        ),
    }
    methods = linear | {"knn": Method("k-NN", "k", ks, lambda x, y, new, k: knn_regress(x, y, new, [k])[0])}
    pictures = maps(context, x, y, data.feature_names)
    context.progress("tuning the regressions")
    results = {
        rows: {key: _tune(method, x, y, rows, folds) for key, method in offered.items()}
        for rows, offered in ((few, linear), (many, methods))
    }
    ridge, pcr = results[few]["ridge"], results[few]["pcr"]
    return Observations(
        [
            f"scikit-learn's diabetes data, from Efron and others: {len(x)} patients, {x.shape[1]} features "
            "as it scales them."
        ],
        [
            *pictures.exhibits,
            Figure(
                f"Tuning on {few} rows",
                [
                    _curves("ridge", np.log10(ridge.grid), "log₁₀ λ", ridge),
                    _curves("principal components", np.array(pcr.grid), "components k", pcr),
                ],
                f"Means over {folds} folds.",
            ),
            Table(
                "Test scores",
                ["training rows", "model", "chosen", "mean squared error", "C-index"],
                [
                    [
                        rows,
                        methods[key].name,
                        methods[key].parameter and f"{methods[key].parameter} = {tuned.chosen:g}",
                        f"{tuned.test_mse:.4f}",
                        tuned.c_index,
                    ]
                    for rows, scores in results.items()
                    for key, tuned in scores.items()
                ],
                "The C-index is the chance of ordering two patients correctly, given that neither their "
                "targets nor their predictions tie.",
                ".6f",
            ),
        ],
        [*pictures.findings, *_findings(few, many, results[few], results[many])],
        pictures.numbers
        | {
            f"n_train_{rows}": {key: vars(tuned) for key, tuned in scores.items()}
            for rows, scores in results.items()
        },
        [
            f"The first rows train and the rest test. Each parameter is chosen by {folds} contiguous folds, "
            "and the model is then refitted. Intercepts are not penalised, and principal components are "
            "refitted in every fold."
        ],
    )
