"""A seeded slice of `python -m soundness`."""

from collections import Counter

import pytest
from soundness.cases import case, check, run, run_theorem

from quod.prove.kernel import Proof


def unsound(numbers):
    outcomes = [run(number) for number in numbers]
    tally = Counter(outcome.kind for outcome in outcomes)
    assert tally["refuted and not proved"] > len(outcomes) / 3 and tally["unread"] < len(outcomes) / 20
    return [outcome.report for outcome in outcomes if outcome.kind == "unsound"]


def test_the_prover_proves_nothing_that_the_evaluator_refutes():
    assert unsound(range(30)) == []


@pytest.mark.slow
def test_the_same_on_a_longer_slice():
    assert unsound(range(30, 400)) == []


@pytest.mark.parametrize("count", [40, pytest.param(300, marks=pytest.mark.slow)])
def test_the_evaluator_refutes_no_theorem(count):
    outcomes = [run_theorem(number) for number in range(count)]
    assert [outcome.report for outcome in outcomes if outcome.kind == "unsound"] == []
    assert sum(outcome.kind == "tested" for outcome in outcomes) > count / 2


def test_a_prover_that_accepts_everything_is_caught():
    outcomes = [check(*case(number), prover=lambda *_: Proof(("trust",), ())) for number in range(12)]
    assert sum(outcome.kind == "unsound" for outcome in outcomes) >= 4
