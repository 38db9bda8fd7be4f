"""What quod concludes about a claim, as plain data that every front end can print."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from quod.errors import Span


class Verdict(StrEnum):
    """Listed weakest first."""

    REFUTED = "refuted"
    SUSPECT = "suspect"
    UNREAD = "unread"
    UNKNOWN = "unknown"
    LIKELY = "likely"
    TESTED = "tested"
    PROVED = "proved"
    ASSUMED = "assumed"

    def __repr__(self) -> str:
        return repr(self.value)


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=list(Verdict).index)


@dataclass(frozen=True)
class Formula:
    """A piece of mathematics, printed by quod for a terminal and for LaTeX."""

    text: str
    latex: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Counterexample:
    point: tuple[Formula, ...]  # one statement for each symbol, such as `n = 2`
    left: Formula | None = None
    right: Formula | None = None
    note: str = ""  # what fails, where two values do not say it

    def __str__(self) -> str:
        where = f"at {', '.join(map(str, self.point))}: " if self.point else ""
        sides = f"left = {self.left}, right = {self.right}" if self.left and self.right else ""
        return where + "; ".join(part for part in (sides, self.note) if part)


@dataclass(frozen=True)
class Fix:
    """A small change after which quod proves the claim."""

    description: str
    claim: Formula
    given: Formula | None = None  # a given to add


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    claim: Formula | None = None  # None when it could not be read
    reason: str = ""  # why the verdict is `unknown` or `unread`
    span: Span | None = None  # where reading failed, or else the step's relation
    rules: tuple[str, ...] = ()
    provisos: tuple[Formula, ...] = ()
    counterexample: Counterexample | None = None
    extent: str = ""  # what the search behind `tested` tried
    fix: Fix | None = None
    steps: tuple["Decision", ...] = ()  # of a chain, one for each relation
