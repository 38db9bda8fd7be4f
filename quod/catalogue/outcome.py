"""A result after checking, as plain data: what the terminal, the JSON and the report print."""

from collections.abc import Iterator
from dataclasses import dataclass

from quod.catalogue.parts import Place, Topic
from quod.exhibits import Table
from quod.verdicts import Decision, Verdict, weakest


@dataclass(frozen=True)
class Shown:
    """A formula printed from its tree. For a computed or unread claim `latex` is empty and `text` is
    prose."""

    text: str
    latex: str = ""


@dataclass(frozen=True)
class CheckedStep:
    claim: Shown  # the whole relation
    reason: str
    decision: Decision
    place: Place
    continuation: Shown | None = None  # `= ...`, when the step continues the one before


@dataclass(frozen=True)
class CheckedStatement:
    name: str
    about: str
    given: tuple[Shown, ...]  # those that it adds to the result's, or all of them if `alone`
    alone: bool
    claim: Shown
    steps: tuple[CheckedStep, ...]
    conclusion: Decision  # that the steps lead to the claim; without steps, the claim's own decision
    place: Place

    @property
    def verdict(self) -> Verdict:
        return weakest(decision.verdict for _, decision, _ in self.lines())

    def lines(self) -> Iterator[tuple[Shown, Decision, Place]]:
        for step in self.steps:
            yield step.claim, step.decision, step.place
        yield self.claim, self.conclusion, self.place


@dataclass(frozen=True)
class CheckedMistake:
    says: str
    correction: str
    given: tuple[Shown, ...]
    alone: bool
    claim: Shown | None
    decision: Decision | None  # should be refuted; absent when the fault is only wording
    place: Place


@dataclass(frozen=True)
class CheckedResult:
    id: str
    title: str
    topic: Topic
    kind: str
    about: str
    tables: tuple[Table, ...]
    given: tuple[Shown, ...]
    statements: tuple[CheckedStatement, ...]
    examples: tuple[CheckedStatement, ...]
    mistakes: tuple[CheckedMistake, ...]
    remarks: str
    see: tuple[str, ...]
    place: Place
    verdict: Verdict
    reason: str  # why the verdict is short of proved
    checked: bool = True  # false for an outline, whose verdicts mean nothing

    def lines(self) -> Iterator[tuple[Shown, Decision, Place]]:
        """Every step, conclusion and example, in order."""
        for statement in (*self.statements, *self.examples):
            yield from statement.lines()

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED

    def __repr__(self) -> str:
        from quod.catalogue.display import as_text

        return as_text(self)

    def _repr_markdown_(self) -> str:
        from quod.catalogue.display import as_markdown

        return as_markdown(self)
