import json
import random
from pathlib import Path

import pytest

from quod.derivations import trees
from quod.derivations.exact_trees import LabelledTable
from quod.simulations.learners.id3 import greedy_trees

KEY = json.loads((Path(__file__).parents[1] / "data" / "key.json").read_text())


def asked(tree):
    below = [
        question for _, child in sorted(tree.children, key=lambda pair: pair[0]) for question in asked(child)
    ]
    return [tree.lines[0].rstrip("?"), *below] if tree.children else []


def test_exact_and_floating_id3_grow_the_same_trees():
    rng = random.Random(0)
    for _ in range(60):
        rows = tuple(
            (rng.choice("ab"), rng.randrange(5), rng.choice("xyz"), rng.choice("01")) for _ in range(9)
        )
        table = LabelledTable(("A", "B", "C"), rows)
        assert asked(greedy_trees(table.features, rows)[0]) == list(table.questions())


def test_every_tie_is_followed():
    assert {tree.lines[0] for tree in greedy_trees(trees.ABC.features, trees.ABC.rows)} == {"B?", "C?"}


@pytest.mark.parametrize(("table", "id"), [(trees.ABC, "abc-table"), (trees.CREDIT, "credit-counts")])
def test_claims_carry_the_reference_values(table, id):
    assert table.entropy_claim().endswith(str(KEY[id]["entropy"]))
    for feature, gain in KEY[id]["gain"].items():
        assert table.gain_claim(feature).endswith(str(gain))
