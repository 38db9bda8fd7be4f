"""Checks a claim that comes with its givens."""

from collections.abc import Iterator
from dataclasses import dataclass

from quod.engine.decide import decide_unread
from quod.errors import ReadError
from quod.read import read_claim, read_givens
from quod.running.claim_files import Claim
from quod.running.jobs.engine import LimitedEngine, unknown
from quod.running.outcomes import ClaimOutcome, Excerpt
from quod.running.settings import Settings
from quod.running.steps import Steps
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.verdicts import Decision, Verdict


@dataclass(frozen=True)
class _Unread:
    decision: Decision
    text: str


def check(steps: Steps, claim: Claim, settings: Settings) -> Iterator[ClaimOutcome]:
    read = steps.run(
        lambda: _read(claim, settings.seed),
        settings.timeout,
        lambda reason: _Unread(unknown(reason), claim.text),
        about=("read", claim.text, claim.given),
    )
    if isinstance(read, _Unread):
        decision, text = read.decision, read.text
    else:
        engine = LimitedEngine(steps, settings)
        decision, text = engine.with_fix(engine.decide(*read, settings.seed), *read), claim.text
    excerpt = Excerpt(text, decision.span or (0, len(text)))
    yield ClaimOutcome(decision, steps.lap(), excerpt, claim.place, claim.id)


def _read(claim: Claim, seed: int) -> tuple[Node, Givens] | _Unread:
    try:
        givens = read_givens(claim.given)
    except ReadError as error:
        decision = Decision(Verdict.UNREAD, reason=error.message, span=error.span)
        return _Unread(decision, claim.text)
    try:
        return read_claim(claim.text, givens), givens
    except ReadError as error:
        return _Unread(decide_unread(error, givens, seed), claim.text)
