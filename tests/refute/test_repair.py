"""A repair is the small change that was meant, and is offered only once it is proved."""

import json
from pathlib import Path

import pytest
from support.refuting import givens_of

from quod.engine import repair
from quod.engine.decide import decide_text
from quod.engine.repair.edits import LAST_RESORT, LIKELY, UNLIKELY, edits
from quod.read import read_claim, read_givens
from quod.tree.walk import subtrees

SQUARE = r"A, B \in \mathbb{R}^{n \times n}; x \in \mathbb{R}^n"


def fix_for(claim, given=""):
    givens = givens_of(given)
    return repair.suggest(read_claim(claim, givens), givens)


@pytest.mark.parametrize(
    ("claim", "given", "description"),
    [
        (r"\nabla_A \operatorname{tr}(A B) = B", SQUARE, "transpose B"),
        (r"(A B)^\top = A^\top B^\top", SQUARE, "change the order of the factors in Aᵀ Bᵀ"),
        (r"\nabla_x (x^\top A x) = 2 A x", SQUARE, "holds if A is symmetric"),
        (r"\frac{d}{dt} \cos(t) = \sin(t)", r"t \in \mathbb{R}", "change the sign of sin(t)"),
        (r"\frac{d}{dt} t^5 = t^4", r"t \in \mathbb{R}", "multiply the right side by 5"),
        (r"\sum_{k=1}^n (2 k - 1) = (n + 1)^2", r"n \in \mathbb{N}", "drop 1 from n + 1"),
        (r"\log t < t - 1", "t > 0", "allow equality"),
        (
            r"\operatorname{Var}(X + Y) = 2",
            r"X, Y \sim \mathcal{N}(0, 1)",
            "holds if X and Y are independent",
        ),
        (r"\log 2 \approx 0.301", "", "the value rounds to other digits"),
    ],
)
def test_the_repair_is_the_natural_one_and_quod_proves_it(claim, given, description):
    fix = fix_for(claim, given)
    assert fix.description == description
    texts = [*filter(None, given.split("; ")), *([fix.given.latex] if fix.given else [])]
    assert decide_text(fix.claim.latex, texts).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "description"),
    [
        (r"\nabla_w \|X w - y\|_2^2 = 2 X (X w - y)", "add a transpose"),
        (r"\|X w\|_2^2 = w^T X X^T w", "change the order of two factors"),
        (r"(X w)^\top y = w^\top X^\top y^\top", "drop a transpose"),
    ],
)
def test_shapes_that_do_not_fit_are_mended_in_the_text(claim, description):
    given = r"X \in \mathbb{R}^{n \times d}; w \in \mathbb{R}^d; y \in \mathbb{R}^n"
    assert decide_text(claim, given.split("; ")).verdict == "refuted"
    fix = repair.suggest_for_text(claim, givens_of(given))
    assert (
        fix.description == description and decide_text(fix.claim.latex, given.split("; ")).verdict == "proved"
    )


def test_nothing_is_offered_without_a_proof(monkeypatch):
    monkeypatch.setattr(repair, "prove", lambda *_: None)
    assert fix_for(r"\nabla_A \operatorname{tr}(A B) = B", SQUARE) is None


def test_a_bound_is_not_mended_by_making_it_say_nothing():
    assert (
        fix_for(r"\left(1 - \frac{1}{n}\right)^n \ge \frac{1}{4}", r"n \in \mathbb{N}").description
        == "holds if n ≥ 2"
    )


@pytest.mark.slow
def test_most_false_labelled_claims_get_a_repair():
    lines = (Path(__file__).parents[1] / "data" / "claims.jsonl").read_text().splitlines()
    false = [record for record in map(json.loads, lines) if not record["true"]]
    assert sum(bool(fix_for(record["claim"], "; ".join(record["given"]))) for record in false) >= 0.6 * len(
        false
    )


def test_no_edit_replaces_a_family_inside_its_member():
    givens = read_givens((r"A_1, \dots, A_n, B \in \mathbb{R}^{d \times d}",))
    claim = read_claim(r"\sum_{i=1}^n A_i B = B", givens)
    changed = [edit.claim for edit in edits(claim, givens, LIKELY + UNLIKELY + LAST_RESORT)]
    assert {part.args[0].name for new in changed for part in subtrees(new) if part.op == "member"} == {"A_"}
