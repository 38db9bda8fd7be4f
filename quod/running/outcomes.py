"""What jobs yield, and what it means for a run as a whole."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from quod.documents.sources import Place
from quod.errors import Span
from quod.running.protocol import Failure
from quod.verdicts import Decision, Formula, Verdict

if TYPE_CHECKING:
    from quod.catalogue.outcome import CheckedResult
    from quod.documents.steps import Premise
    from quod.montecarlo.outcome import SimulationOutcome
    from quod.simulations.experiments.outcome import Outcome as ExperimentOutcome

FAILED = frozenset({"refuted", "disagrees"})
SETTLED = frozenset({"proved", "assumed", "agrees"})
"""All that a strict run accepts."""
UNCHECKED = frozenset({"unknown", "unread", "assumed"})
_ORDER = (
    *("proved", "tested", "likely", "assumed", "unknown", "unread", "suspect", "refuted"),
    *("agrees", "inconclusive", "disagrees", "skipped"),
)


@dataclass(frozen=True)
class Excerpt:
    """The author's own text, with the part to underline."""

    text: str
    span: Span
    step: str = ""  # a document's whole step, of which the text is one line

    @property
    def formula(self) -> str:
        return " ".join((self.step or self.text).split())


@dataclass(frozen=True)
class ClaimOutcome:
    """A step of a document, a line of a claim file, or a claim passed from Python."""

    decision: Decision
    seconds: float
    excerpt: Excerpt
    place: Place | None = None
    id: Any = None
    given: tuple[Formula, ...] = ()  # gathered for a report only
    premises: "tuple[Premise, ...]" = ()
    reading: tuple[Formula | str, ...] = ()
    section: str = ""
    simulation: "SimulationOutcome | None" = None

    @property
    def verdict(self) -> Verdict:
        return self.decision.verdict

    @property
    def name(self) -> str:
        """The id that its author gave it. One that is only its line number says nothing new."""
        return "" if self.id is None or (self.place and self.id == str(self.place.line)) else str(self.id)

    @property
    def fails(self) -> bool:
        return self.verdict in (Verdict.REFUTED, Verdict.SUSPECT)

    def links(self) -> list["ClaimOutcome"]:
        """Itself; but a chain that is not proved throughout is shown one relation at a time."""
        return [self] if self.verdict == Verdict.PROVED else self.relations() or [self]

    def relations(self) -> list["ClaimOutcome"]:
        """Those of a chain."""
        return [
            replace(self, decision=step, excerpt=replace(self.excerpt, span=step.span or self.excerpt.span))
            for step in self.decision.steps
        ]


@dataclass(frozen=True)
class ResultOutcome:
    """A result of the catalogue, or of a user's module."""

    result: "CheckedResult"
    seconds: float
    simulation: "SimulationOutcome | None" = None
    is_own: bool = False  # whether the user wrote it

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict


@dataclass(frozen=True)
class Skipped:
    """An experiment that needs packages which are not installed."""

    id: str
    reason: str


Outcome: TypeAlias = "ClaimOutcome | ResultOutcome | ExperimentOutcome | Skipped | Failure"


class Tally:
    """Counts verdicts, and turns them into an exit status."""

    def __init__(self, outcomes: Iterable[Outcome] = ()) -> None:
        self.claims: Counter[str] = Counter()
        self.simulations: Counter[str] = Counter()
        self.experiments: Counter[str] = Counter()
        self.errors = 0
        for outcome in outcomes:
            self.add(outcome)

    def add(self, outcome: Outcome) -> None:
        if isinstance(outcome, Failure):
            self.errors += 1
        elif isinstance(outcome, Skipped):
            self.experiments["skipped"] += 1
        elif isinstance(outcome, ClaimOutcome | ResultOutcome):
            self.claims[outcome.verdict.value] += 1
            if outcome.simulation is not None:
                self.simulations[outcome.simulation.verdict.value] += 1
        else:
            self.experiments[outcome.verdict] += 1

    @property
    def verdicts(self) -> set[str]:
        return {*self.claims, *self.simulations, *self.experiments}

    @property
    def is_empty(self) -> bool:
        return self.verdicts <= UNCHECKED | {"skipped"}

    def exit_status(self, strict: bool = False, allow_empty: bool = False) -> int:
        if self.errors:
            return 2
        if self.verdicts & FAILED or (strict and self.verdicts - SETTLED):
            return 1
        return 2 if self.is_empty and not allow_empty else 0

    def __str__(self) -> str:
        def listed(counts: Counter[str]) -> str:
            return ", ".join(
                f"{counts[name]} {_counted(name, counts[name])}" for name in _ORDER if counts[name]
            )

        parts = [
            listed(self.claims),
            self.simulations and f"simulations: {listed(self.simulations)}",
            self.experiments and f"experiments: {listed(self.experiments)}",
            self.errors and f"{self.errors} error{'s' * (self.errors > 1)}",
        ]
        return "; ".join(str(part) for part in parts if part)


def _counted(verdict: str, count: int) -> str:
    return verdict.removesuffix("s") if count > 1 else verdict
