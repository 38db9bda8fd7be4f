"""Every result checks, every listed mistake is refuted, and a headline proof survives no false edit."""

from dataclasses import replace

import pytest
from support.catalogue import HEADLINE, RESULTS, cases, edited

from quod.catalogue import reading
from quod.catalogue.result import MEASURED
from quod.tree import build
from quod.tree.latex import latex
from quod.tree.node import ORDERS, Node

# Results with a step that is beyond the prover.
WITH_GAPS = {"projection-inversion", "contradiction-probability"}


@pytest.mark.parametrize("result", cases())
def test_result_checks(result):
    checked = result.check()
    gaps = [shown.text for shown, decision, _ in checked.lines() if decision.verdict != "proved"]
    assert checked.verdict == ("tested" if gaps or result.kind in MEASURED else "proved"), checked
    assert not gaps or result.id in WITH_GAPS, gaps
    for mistake in checked.mistakes:
        assert mistake.decision is None or mistake.decision.verdict == "refuted", mistake.says


def falsified(claim):
    """A claim that cannot hold together with this one."""
    if claim.op == "eq":
        left, right = claim.args
        return claim.with_args(left, build.add(right, build.ones(*build.dimensions(right))))
    if claim.op in ORDERS:
        return Node({"lt": "gt", "le": "gt", "gt": "lt", "ge": "lt"}[claim.op], claim.args)
    if claim.op in ("chain", "and", "implies"):
        return claim.with_args(*claim.args[:-1], falsified(claim.args[-1]))
    if claim.op == "behaves":
        return Node("behaves", (claim.args[0], build.neg(claim.args[1])), claim.name)
    return Node("not", (claim,))


def proofs():
    return [
        pytest.param(RESULTS[id], part, id=f"{id}:{part.name}")
        for id in HEADLINE
        for part in RESULTS[id].statements
        if part.steps
    ]


def alone(result, part, **changes):
    return replace(result, statements=[replace(part, **changes)], examples=(), mistakes=())


@pytest.mark.parametrize(("result", "part"), proofs())
def test_any_false_step_fails_the_result(result, part):
    _, lines = reading.read_lines(result, part)
    steps = [replace(step, claim=latex(line.claim)) for step, line in zip(part.steps, lines, strict=False)]
    for place, step in enumerate(steps):
        false = replace(step, claim=latex(falsified(lines[place].claim)))
        checked = alone(result, part, steps=[*steps[:place], false, *steps[place + 1 :]]).check()
        assert checked.verdict == "refuted", false.claim
        assert checked.statements[0].steps[place].decision.verdict == "refuted"


@pytest.mark.parametrize(("result", "part"), proofs())
def test_a_false_statement_fails_the_result(result, part):
    claim, _ = reading.read_statement(result, part.name)
    assert alone(result, part, claim=latex(falsified(claim))).check().verdict == "refuted"


@pytest.mark.parametrize(("result", "part"), proofs())
def test_a_true_statement_that_the_steps_do_not_reach_fails_the_result(result, part):
    checked = alone(result, part, claim=r"\pi^2 < 10").check()
    assert checked.verdict == "unknown"
    assert "do not lead" in checked.reason


def test_a_proof_with_a_link_missing_fails_the_result():
    result = RESULTS["bias-variance"]
    steps = list(result.part().steps)
    _, lines = reading.read_lines(result, result.part())
    steps[2:4] = [replace(steps[3], claim=latex(lines[3].claim))]
    assert edited(result, "", steps=steps).check().verdict == "unknown"
