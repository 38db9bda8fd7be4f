"""Checks or annotates a document."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from quod.documents.check import check_document
from quod.documents.sources import Place
from quod.running.jobs.engine import LimitedEngine
from quod.running.jobs.typesetting import for_report
from quod.running.outcomes import ClaimOutcome, Excerpt
from quod.running.settings import Settings
from quod.running.steps import Steps
from quod.verdicts import Decision, Verdict

if TYPE_CHECKING:
    from quod.documents.insertion import Annotation


def check(steps: Steps, path: Path, settings: Settings) -> Iterator[ClaimOutcome]:
    engine = LimitedEngine(steps, settings)
    for step in check_document(path, macros=settings.macros, seed=settings.seed, decide=engine.decide):
        decision = engine.with_fix(step.decision, step.claim or step.text, step.givens)
        outcome = ClaimOutcome(
            decision,
            steps.lap(),
            Excerpt(step.source, step.span, step.text),
            step.place,
            premises=step.premises,
            reading=step.reading,
            section=step.section,
        )
        yield for_report(outcome, step.claim, step.givens, steps, settings)


def places(steps: Steps, path: Path, settings: Settings) -> Iterator[Place]:
    """Where the steps are, found without deciding any."""
    undecided = Decision(Verdict.TESTED)
    for step in check_document(path, macros=settings.macros, decide=lambda *_: undecided):
        yield step.place


def annotate(steps: Steps, path: Path, settings: Settings) -> Iterator["Annotation"]:
    from quod.documents.annotate import annotate

    yield annotate(
        path, macros=settings.macros, seed=settings.seed, decide=LimitedEngine(steps, settings).decide
    )
