"""A proof counts only if its givens can be met."""

import json
from pathlib import Path

import pytest
from support.refuting import givens_of

from quod import refute
from quod.read import read_claim, read_givens

RANDOM = r"X \text{ random in } \mathbb{R}"


def test_the_givens_of_every_labelled_claim_have_a_witness():
    data = Path(__file__).parents[1] / "data"
    files = [data / "headline.jsonl", data / "claims.jsonl", *data.glob("fresh/refute-*.jsonl")]
    records = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    assert [
        record["id"] for record in records if not refute.witness(read_givens(record["given"])).found
    ] == []


@pytest.mark.parametrize(
    "given",
    [
        r"x > 0; x^3 + x = 1",
        r"0 < a; a < b; b < c; c < 0.001",
        r"n \ge 25; k \in \{1, \dots, n\}; n = 7 k",
        r"A \in \mathbb{R}^{784 \times 784}; A \succ 0",
        r"z \sim \mathcal{N}(0, 4 I_{784})",
        rf"{RANDOM}; X \ge 0; \mathbb{{E}}[X] = 1; \operatorname{{Var}}(X) = 7",
    ],
)
def test_awkward_givens_have_a_witness(given):
    assert refute.witness(givens_of(given)).found


@pytest.mark.parametrize(
    ("given", "clash"),
    [
        ("x > 1; x < 0", "x"),
        (r"n \in \mathbb{N}; 2 n = 3", "2 n = 3"),
        (r"x \in \mathbb{R}; x^2 = -1", "x² = -1"),
        (r"X \in \mathbb{R}^{500 \times 600}; X \text{ full column rank}", ""),
        (r"A \in \mathbb{R}^{n \times n}; A \succ 0; \operatorname{tr}(A) = 0", "A"),
        (rf"{RANDOM}; \mathbb{{E}}[X] = 2; \mathbb{{E}}[X^2] = 1", "E[X"),
        (r"X \sim \mathcal{N}(0, 1); X \ge 0", "X ≥ 0"),
    ],
)
def test_givens_that_clash_have_none(given, clash):
    found = refute.witness(givens_of(given))
    assert not found.found and clash in found.clash


def test_provisos_have_to_hold_at_the_same_point():
    givens = givens_of(r"x \in \mathbb{R}; x^2 = x")
    nonzero, not_one = (read_claim(text, givens) for text in (r"x \ne 0", r"x \ne 1"))
    assert refute.witness(givens, [nonzero]).found and refute.witness(givens, [not_one]).found
    assert not refute.witness(givens, [nonzero, not_one]).found
