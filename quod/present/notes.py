"""What there is to say about a verdict, in a form that each medium can set its own way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from quod.running.outcomes import ClaimOutcome
from quod.verdicts import Counterexample, Decision, Fix, Formula

_SHORT_SIDES = 50  # characters; longer values are easier to compare one above the other


@dataclass(frozen=True)
class Source:
    """TeX as an author wrote it: shown letter for letter, never typeset."""

    text: str

    def __str__(self) -> str:
        return self.text


Part = str | Formula | Source


@dataclass(frozen=True)
class Note:
    label: str
    parts: tuple[Part, ...]
    essential: bool = True  # whether the verdict would mislead without it

    def __str__(self) -> str:
        return f"{self.label}: {''.join(map(str, self.parts))}"


def claim_notes(outcome: ClaimOutcome) -> Iterator[Note]:
    """The reading comes first, since a counterexample is in its symbols."""
    if outcome.reading:
        yield Note("reading", listed(outcome.reading, "; "))
    yield from decision_notes(outcome.decision)
    if outcome.fails:
        for premise in outcome.premises:
            shown = premise.formula or Source(premise.text)
            yield Note("premise", (shown, f" (line {premise.place.line})"))
    elif lines := sorted({premise.place.line for premise in outcome.premises}):
        yield Note("premises", (f"line{'s' * (len(lines) > 1)} ", *listed(map(str, lines))), essential=False)


def decision_notes(decision: Decision) -> Iterator[Note]:
    if decision.reason:
        yield Note("reason", (decision.reason,))
    if decision.counterexample:
        yield from _counterexample_notes(decision.counterexample)
    if decision.fix:
        yield _fix_note(decision.fix)
    if decision.provisos:
        yield Note("provided", listed(decision.provisos))
    if decision.extent:
        yield Note("tried", (decision.extent,), essential=False)
    if decision.rules:
        yield Note("rules", listed(decision.rules), essential=False)


def listed(parts: Iterable[Part], separator: str = ", ") -> tuple[Part, ...]:
    return tuple(piece for part in parts for piece in (separator, part))[1:]


def _counterexample_notes(found: Counterexample) -> Iterator[Note]:
    if found.point:
        yield Note("counterexample", listed(found.point))
    if found.left and found.right:
        if len(found.left.text) + len(found.right.text) <= _SHORT_SIDES:
            yield Note("sides", ("left ", found.left, ", right ", found.right))
        else:
            yield from (Note("left side", (found.left,)), Note("right side", (found.right,)))
    if found.note:
        yield Note("fault", (found.note,))


def _fix_note(fix: Fix) -> Note:
    return Note("fix", (fix.description,) if fix.given else (f"{fix.description}: ", fix.claim))
