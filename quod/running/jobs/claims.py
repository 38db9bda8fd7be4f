"""Checks a claim that comes with its givens."""

from collections.abc import Iterator
from dataclasses import replace

from quod.engine.decide import decide_unread
from quod.errors import ReadError
from quod.read import read_claim, read_givens
from quod.running.claim_files import Claim
from quod.running.jobs.engine import LimitedEngine, unknown
from quod.running.jobs.typesetting import for_report
from quod.running.outcomes import ClaimOutcome, Excerpt
from quod.running.settings import Settings
from quod.running.steps import Steps
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.verdicts import Decision, Verdict


def check(steps: Steps, claim: Claim, settings: Settings) -> Iterator[ClaimOutcome]:
    read = steps.run(
        lambda: _read(claim, settings.seed),
        settings.timeout,
        lambda reason: _about(claim.text, unknown(reason)),
        about=("read", claim.text, claim.given),
    )
    if isinstance(read, ClaimOutcome):
        decision = read.decision
        if read.fails:
            decision = LimitedEngine(steps, settings).with_fix(decision, claim.text, read_givens(claim.given))
        outcome = replace(read, decision=decision, seconds=steps.lap())
    else:
        outcome = _decided(steps, *read, settings, claim.text)
    yield replace(outcome, place=claim.place, id=claim.id)


def check_tree(steps: Steps, claim: Node, givens: Givens, settings: Settings) -> Iterator[ClaimOutcome]:
    yield _decided(steps, claim, givens, settings, text="")


def _decided(steps: Steps, claim: Node, givens: Givens, settings: Settings, text: str) -> ClaimOutcome:
    engine = LimitedEngine(steps, settings)
    decision = engine.with_fix(engine.decide(claim, givens, settings.seed), claim, givens)
    outcome = replace(_about(text, decision), seconds=steps.lap())
    return for_report(outcome, claim, givens, steps, settings)


def _about(text: str, decision: Decision) -> ClaimOutcome:
    return ClaimOutcome(decision, 0, Excerpt(text, decision.span or (0, len(text))))


def _read(claim: Claim, seed: int) -> tuple[Node, Givens] | ClaimOutcome:
    try:
        givens = read_givens(claim.given)
    except ReadError as error:
        decision = Decision(Verdict.UNREAD, reason=error.message, span=error.span)
        return _about(error.given or claim.text, decision)
    try:
        return read_claim(claim.text, givens), givens
    except ReadError as error:
        return _about(claim.text, decide_unread(error, givens, seed))
