"""One tree, bagging and a random forest on the Titanic and spam data."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from quod.errors import QuodError
from quod.exhibits import Table, TreeDrawing
from quod.simulations.experiments.data.columns import Rows
from quod.simulations.experiments.data.files import predictions_csv
from quod.simulations.experiments.data.preparation import Preparation
from quod.simulations.experiments.data.sources import DataSet, titanic_and_spam
from quod.simulations.experiments.outcome import Context, Finding, Observations
from quod.simulations.experiments.settings import Between, Depth, Folds, Trials
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.drawing import draw_tree
from quod.simulations.learners.ensemble import Ensemble, fit_bagging, fit_forest
from quod.simulations.learners.scores import error_rate
from quod.simulations.learners.tree import LEAF, Trees, fit_tree

COMMON = 10  # a category seen more often than this gets an indicator
DRAWN_DEPTH = 3
ROOTS_LISTED = 4


@dataclass(frozen=True)
class Task:
    name: str
    classes: tuple[str, str]
    required_accuracy: float
    data: DataSet


@dataclass(frozen=True)
class Model:
    name: str
    parameters: str
    fit: Callable[[Array, Array], Ensemble]


@dataclass(frozen=True)
class Assessment:
    model: Model
    fitted: Ensemble  # to all the training rows
    training: float
    folds: list[float]

    @property
    def validation(self) -> float:
        return float(np.mean(self.folds))


def run(
    context: Context,
    *,
    depth: Depth = 3,
    trees: Trials = 200,
    ensemble_depth: Depth = 5,
    min_leaf: Trials = 10,
    features_per_split: Annotated[int, Between(0, 10_000)] = 0,
    folds: Folds = 3,
) -> Observations:
    """`features_per_split=0` stands for the square root of the number of features, rounded up."""
    titanic, spam = titanic_and_spam(context.files)
    tasks = [Task("Titanic", ("died", "survived"), 0.73, titanic), Task("Spam", ("ham", "spam"), 0.76, spam)]
    for task in tasks:
        _require_both_classes(task, folds)
    result = Observations([task.data.description for task in tasks], [], [], {})
    result.notes.append(
        f"Rows without a label are dropped. Each category seen more than {COMMON} times gets an indicator, "
        "and gaps are filled with the mode; both are learnt afresh from the training rows of every fold. "
        f"The {folds} folds are shuffled and stratified. Trees split by information gain."
    )
    for task in tasks:
        rng = np.random.default_rng(context.seed)
        offered = features_per_split or math.ceil(
            math.sqrt(len(Preparation(task.data.training, COMMON).names))
        )
        models = _models(rng, depth, trees, ensemble_depth, min_leaf, offered)
        _study(task, [_assess(context, task, model, folds) for model in models], context.seed, result)
    return result


def _require_both_classes(task: Task, folds: int) -> None:
    rows = task.data.training
    for label, name in enumerate(task.classes):
        if (count := np.count_nonzero(rows.targets == label)) < folds:
            raise QuodError(
                f"{rows.source}: {folds} folds need {folds} rows labelled {name}, but there are {count}"
            )


def _models(
    rng: np.random.Generator, depth: int, trees: int, ensemble_depth: int, min_leaf: int, offered: int
) -> list[Model]:
    shape = f"{trees} trees of depth {ensemble_depth}, leaves of at least {min_leaf} rows"
    return [
        Model("tree", f"depth {depth}", lambda x, y: Ensemble([fit_tree(x, y, depth)])),
        Model("bagging", shape, lambda x, y: fit_bagging(x, y, rng, trees, ensemble_depth, min_leaf)),
        Model(
            "forest",
            f"{shape}, {offered} features per split",
            lambda x, y: fit_forest(x, y, rng, trees, ensemble_depth, min_leaf, offered),
        ),
    ]


def _fit_and_score(model: Model, training: Rows, validation: Rows) -> tuple[Ensemble, float]:
    preparation = Preparation(training, COMMON)
    if not preparation.names:
        raise QuodError(f"{training.source}: the training rows have no feature with values to learn from")
    fitted = model.fit(preparation.matrix(training), training.targets)
    return fitted, 1 - float(error_rate(fitted.predict(preparation.matrix(validation)), validation.targets))


def _assess(context: Context, task: Task, model: Model, folds: int) -> Assessment:
    context.progress(f"{task.name}: {model.name}")
    rows = task.data.training
    splits = StratifiedKFold(folds, shuffle=True, random_state=context.seed).split(rows.lines, rows.targets)
    scores = [_fit_and_score(model, rows.take(kept), rows.take(held))[1] for kept, held in splits]
    return Assessment(model, *_fit_and_score(model, rows, rows), scores)


def _library_tree(x: Array, y: Array, seed: int) -> Trees:
    tree = (
        DecisionTreeClassifier(criterion="entropy", max_depth=DRAWN_DEPTH, random_state=seed).fit(x, y).tree_
    )
    order = [0]  # breadth first, which puts siblings side by side
    for node in order:
        if tree.feature[node] >= 0:
            order += [tree.children_left[node], tree.children_right[node]]
    splits = tree.feature[order] >= 0
    return Trees(
        count=1,
        feature=np.where(splits, tree.feature[order], LEAF),
        threshold=np.where(splits, tree.threshold[order], np.inf),
        left=np.where(splits, 2 * np.cumsum(splits) - 1, np.arange(len(order))),
        size=tree.n_node_samples[order],
        mean=tree.value[order, 0, 1],
    )


def _roots(ensemble: Ensemble, names: list[str]) -> list[tuple[str, int, float, int]]:
    """Features by how many roots test them, each with its commonest threshold and that one's count."""
    splits = ensemble.root_splits()
    return [
        (names[feature], count, *Counter(t for f, t in splits if f == feature).most_common(1)[0])
        for feature, count in Counter(feature for feature, _ in splits).most_common()
    ]


def _study(task: Task, assessments: list[Assessment], seed: int, result: Observations) -> None:
    """Adds one data set's exhibits, findings, numbers and predictions to `result`."""
    rows, key = task.data.training, task.name.lower()
    preparation = Preparation(rows, COMMON)
    x, names = preparation.matrix(rows), preparation.names
    library = _library_tree(x, rows.targets, seed)
    winner = max(assessments, key=lambda assessment: assessment.validation)
    majority = max(rows.targets.mean(), 1 - rows.targets.mean())
    roots = {a.model.name: _roots(a.fitted, names) for a in assessments}
    agreement = 1 - error_rate(fit_tree(x, rows.targets, DRAWN_DEPTH).votes(x)[0], library.votes(x)[0])

    result.notes.extend(task.data.notes)
    result.exhibits.extend(
        [
            TreeDrawing(
                f"{task.name}: scikit-learn's tree of depth {DRAWN_DEPTH}",
                draw_tree(library, names, task.classes, [name not in rows.features for name in names]),
            ),
            Table(
                f"{task.name}: accuracy",
                ["model", "training", *(f"fold {i + 1}" for i in range(len(winner.folds))), "mean of folds"],
                [[a.model.name, a.training, *a.folds, a.validation] for a in assessments],
                f"Always guessing the larger class scores {majority:.3f}. "
                f"The winner: {winner.model.name}, with {winner.model.parameters}.",
                ".3f",
            ),
            Table(
                f"{task.name}: the commonest splits at the root",
                ["model", "feature", "trees", "commonest threshold", "trees with it"],
                [[model, *root] for model in ("bagging", "forest") for root in roots[model][:ROOTS_LISTED]],
            ),
        ]
    )
    result.findings.extend(_findings(task, assessments, float(agreement), roots))
    result.numbers[key] = {"rows": len(rows), "majority": majority, "winner": winner.model.name} | {
        a.model.name: _numbers(a, roots[a.model.name]) for a in assessments
    }
    if task.data.test:
        labels = winner.fitted.predict(preparation.matrix(task.data.test)).astype(int)
        result.files[f"predictions_{key}.csv"] = predictions_csv(task.classes[1], labels.tolist())
    else:
        result.notes.append(f"{task.name} has no test rows, so there are no predictions for it.")


def _numbers(assessment: Assessment, roots: list[tuple[str, int, float, int]]) -> dict[str, Any]:
    return {
        "parameters": assessment.model.parameters,
        "train": assessment.training,
        "cv": assessment.folds,
        "cv_mean": assessment.validation,
        "roots": [
            {"feature": name, "trees": count, "threshold": threshold} for name, count, threshold, _ in roots
        ],
    }


def _findings(
    task: Task, assessments: list[Assessment], agreement: float, roots: dict[str, list[Any]]
) -> list[Finding]:
    return [
        Finding(
            f"{task.name}: every model's cross-validated accuracy exceeds {task.required_accuracy:.0%}.",
            all(a.validation > task.required_accuracy for a in assessments),
            ", ".join(f"{a.model.name} {a.validation:.1%}" for a in assessments),
        ),
        Finding(
            f"{task.name}: at depth {DRAWN_DEPTH}, quod's tree and scikit-learn's label at least 99% of rows "
            "alike.",
            agreement >= 0.99,
            f"{agreement:.1%} alike",
        ),
        Finding(
            f"{task.name}: the forest's roots test more different features than bagging's.",
            len(roots["forest"]) > len(roots["bagging"]),
            f"{len(roots['forest'])} against {len(roots['bagging'])}",
        ),
    ]
