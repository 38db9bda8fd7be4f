"""One relation of a document, and what was found about it."""

from dataclasses import dataclass, replace

from quod.documents.sources import Place
from quod.documents.steps import Premise
from quod.documents.terms.term import Row, show
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.verdicts import Decision, Formula, Verdict

HOLDS = (Verdict.PROVED, Verdict.TESTED, Verdict.LIKELY)
FAILS = (Verdict.REFUTED, Verdict.SUSPECT)


@dataclass(frozen=True)
class Side:
    """`row` is empty, and `error` says why, where the text could not be taken apart."""

    text: str
    row: Row = ()
    error: str = ""

    @property
    def is_zero(self) -> bool:
        return show(self.row).removesuffix(r"^\top") == "0"


@dataclass(frozen=True)
class Relation:
    """`subject` is the side that its chain opens with."""

    left: Side
    sign: str
    right: Side
    place: Place
    subject: Row = ()

    @property
    def text(self) -> str:
        return f"{self.left.text} {self.sign} {self.right.text}"

    @property
    def has_zero(self) -> bool:
        return self.left.is_zero or self.right.is_zero

    @property
    def premise(self) -> Premise:
        return Premise(self.place, self.text)


@dataclass(frozen=True)
class Finding:
    decision: Decision
    claim: Node | None = None
    givens: Givens | None = None
    premises: tuple[Premise, ...] = ()
    reading: tuple[Formula | str, ...] = ()
    proposals: tuple[str, ...] = ()

    @property
    def holds(self) -> bool:
        return self.decision.verdict in HOLDS

    @property
    def fails(self) -> bool:
        return self.decision.verdict in FAILS

    def inferred(self, *reading: Formula | str) -> "Finding":
        """The same, where it rests on a reading that the author did not give."""
        verdict = Verdict.LIKELY if self.holds else Verdict.SUSPECT if self.fails else self.decision.verdict
        return replace(self, decision=replace(self.decision, verdict=verdict), reading=self.reading + reading)


def undecided(verdict: Verdict, reason: str = "") -> Finding:
    return Finding(Decision(verdict, reason=reason))


ASSUMED = undecided(Verdict.ASSUMED)
