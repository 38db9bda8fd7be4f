"""Checks the exact table results with a separate ID3, in floating point, that follows every tie."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from quod.catalogue import Run, simulates
from quod.derivations import trees
from quod.derivations.exact_trees import LabelledTable
from quod.exhibits import Table, TreeDrawing, TreeNode
from quod.simulations.learners.id3 import Question, Rows, greedy_trees, questions
from quod.simulations.learners.impurity import entropy


def _nodes(tree: TreeNode) -> Iterator[TreeNode]:
    yield tree
    for _, child in tree.children:
        yield from _nodes(child)


def _questions(table: LabelledTable, rows: Rows = ()) -> dict[str, Question]:
    return {question.text.rstrip("?"): question for question in questions(table.features, rows or table.rows)}


def _compare_gain(run: Run, label: str, question: Question, name: str) -> None:
    run.equal(f"gain of {label}", question.gain, run.formula(name))


def _compare_entropy(run: Run, table: LabelledTable) -> None:
    counts = np.unique([row[-1] for row in table.rows], return_counts=True)[1]
    run.equal("entropy of the label", entropy(counts), run.formula("entropy"))


def _grow(run: Run, table: LabelledTable) -> list[TreeNode]:
    """Shows the gains at the root and the first tree, and returns the trees of every tie-break."""
    grown = greedy_trees(table.features, table.rows)
    gains = [(text, question.gain) for text, question in _questions(table).items()]
    sizes = " or ".join(map(str, sorted({len(list(_nodes(tree))) for tree in grown})))
    ties = f"Breaking ties in every way gives {len(grown)} trees, of {sizes} nodes." if len(grown) > 1 else ""
    run.show(
        Table("Every split at the root", ["question", "gain in bits"], gains, number_format=".6f"),
        TreeDrawing("The ID3 tree", grown[0], ties),
    )
    return grown


def _compare_size(run: Run, table: LabelledTable) -> None:
    sizes = [len(list(_nodes(tree))) for tree in _grow(run, table)]
    run.equal("nodes, under every tie-break", sizes, run.computed("nodes"))


@simulates(trees.abc_table)
def abc_table(run: Run) -> None:
    """Grow ID3 on the rows in floating point, and score every possible labelling of the feature patterns."""
    table, root = trees.ABC, _questions(trees.ABC)
    _compare_entropy(run, table)
    for name, question in root.items():
        _compare_gain(run, name, question, name)
    _compare_gain(run, "C where B = 1", _questions(table, root["B"].branches["1"])["C"], "second")
    patterns = sorted({row[:-1] for row in table.rows})
    scores = [
        sum(labels[patterns.index(row[:-1])] == row[-1] for row in table.rows)
        for labels in product("01", repeat=len(patterns))
    ]
    run.equal("most rows labelled correctly", max(scores), run.computed("best"))
    _grow(run, table)


@simulates(trees.credit_counts)
def credit_counts(run: Run) -> None:
    """Grow ID3 in floating point on one row for each application."""
    table, root = trees.CREDIT, _questions(trees.CREDIT)
    _compare_entropy(run, table)
    for name, question in root.items():
        _compare_gain(run, name, question, name)
    for income, rows in root["income"].branches.items():
        _compare_gain(run, f"gender at {income} income", _questions(table, rows)["gender"], income)
    _grow(run, table)


@simulates(trees.credit_age)
def credit_age(run: Run) -> None:
    """Grow ID3 on the rows in floating point, trying every threshold and every tie-break."""
    table = trees.AGES
    _compare_entropy(run, table)
    rows: Rows = table.rows
    while len({row[-1] for row in rows}) > 1:
        text, best = max(_questions(table, rows).items(), key=lambda item: item[1].gain)
        _compare_gain(run, text, best, text)
        rows = best.branches["yes"]
    _compare_size(run, table)


@simulates(trees.credit_age_edit)
def credit_age_edit(run: Run) -> None:
    """Grow ID3 on the edited rows in floating point, under every tie-break."""
    _compare_size(run, trees.EDITED)


@simulates(trees.credit_age_augment)
def credit_age_augment(run: Run) -> None:
    """Grow ID3 on all twelve rows in floating point, under every tie-break."""
    best = max(_questions(trees.AUGMENTED).values(), key=lambda question: question.gain)
    _compare_gain(run, "the best root", best, "root")
    _compare_size(run, trees.AUGMENTED)


@simulates(trees.feature_reused)
def feature_reused(run: Run) -> None:
    """Grow ID3 on the three points, under every tie-break."""
    asked = [
        sorted(node.lines[0].rstrip("?") for node in _nodes(tree) if node.children)
        for tree in _grow(run, trees.BUMP)
    ]
    claimed, _ = run.computed("path")
    run.always("the tree asks both questions", [texts == list(claimed) for texts in asked])


@simulates(trees.root_gain_not_largest)
def root_gain_not_largest(run: Run) -> None:
    """Grow ID3 on the four rows in floating point."""
    root = _questions(trees.XOR)
    for name, question in root.items():
        _compare_gain(run, f"{name} at the root", question, name)
    for value, rows in root["A"].branches.items():
        _compare_gain(run, f"B where A = {value}", _questions(trees.XOR, rows)["B"], f"child {value}")
    _grow(run, trees.XOR)
