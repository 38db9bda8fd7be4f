"""Outcomes as a compiler would print them."""

import os
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from quod.present.notes import Note, claim_notes, decision_notes
from quod.running.outcomes import ClaimOutcome, Excerpt, ResultOutcome
from quod.verdicts import Verdict

if TYPE_CHECKING:
    from quod.exhibits import Table
    from quod.montecarlo.outcome import SimulationOutcome

NEEDS_ATTENTION = frozenset({Verdict.REFUTED, Verdict.SUSPECT, Verdict.UNREAD, Verdict.UNKNOWN})
_COLOURS = {
    **dict.fromkeys(("proved", "agrees", "holds", "fix"), "1;32"),
    **dict.fromkeys(("tested", "likely"), "36"),
    **dict.fromkeys(("refuted", "disagrees", "fails", "error"), "1;31"),
    **dict.fromkeys(("unknown", "unread", "inconclusive", "skipped"), "33"),
    "suspect": "1;35",
    "assumed": "2",
    "heading": "1",
}
_EXCERPT_WIDTH = 140
_HEADLINE_WIDTH = 200


@dataclass(frozen=True)
class Terminal:
    colour: bool = False
    verbose: bool = False

    def paint(self, text: str, role: str = "") -> str:
        code = _COLOURS.get(role or text.strip())
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour and code else text

    def claim(self, outcome: ClaimOutcome) -> str:
        lines = [line for link in outcome.links() for line in self._step(link)]
        if (simulation := outcome.simulation) is not None:
            lines += self.notes([Note("simulation", (simulation.verdict.value,), essential=not simulation)])
        return "\n".join(lines)

    def _step(self, outcome: ClaimOutcome) -> Iterator[str]:
        decision, place, excerpt = outcome.decision, outcome.place, outcome.excerpt
        # A claim file's excerpt is the claim alone, so a column would not point into the file.
        where = "" if not place else f"{place}: " if outcome.id is None else f"{place.file}:{place.line}: "
        name = outcome.name and f" [{outcome.name}]"
        notes = list(claim_notes(outcome))
        if decision.reason and not decision.claim and decision.verdict in NEEDS_ATTENTION:
            headline, notes = decision.reason, [note for note in notes if note.label != "reason"]
        else:
            headline = _clipped(str(decision.claim or excerpt.formula))
        verdict = self.paint(decision.verdict.value)
        yield f"{self.paint(printable(where), 'heading')}{verdict}{printable(name)}: {printable(headline)}"
        # Only in a document is the excerpt a line of the file; elsewhere the headline may say it all.
        line = str(place.line) if place and outcome.id is None else ""
        gutter = max(len(line), 5) if place else 1
        if decision.verdict in NEEDS_ATTENTION and excerpt.text and (line or not decision.claim):
            yield from self._excerpt(excerpt, line.rjust(gutter), decision.verdict)
        yield from self.notes(notes, gutter)

    def _excerpt(self, excerpt: Excerpt, gutter: str, verdict: Verdict) -> Iterator[str]:
        text, (start, end) = printable(excerpt.text), excerpt.span
        if len(text) > _EXCERPT_WIDTH:
            first = max(0, min(start - 30, len(text) - _EXCERPT_WIDTH))
            last = first + _EXCERPT_WIDTH
            opening = "…" if first else ""
            text = opening + text[first:last] + ("…" if last < len(text) else "")
            start, end = (min(offset, last) - first + len(opening) for offset in (start, end))
        underline = self.paint("^" * max(1, _columns(text[start:end])), verdict.value)
        yield f"{gutter} | {text.rstrip()}"
        yield f"{' ' * len(gutter)} | {' ' * _columns(text[:start])}{underline}"

    def notes(self, notes: Iterable[Note], gutter: int = 5) -> Iterator[str]:
        for note in notes:
            if note.essential or self.verbose:
                yield f"{' ' * gutter} = {self.paint(note.label)}{printable(str(note)[len(note.label) :])}"

    def result(self, outcome: ResultOutcome) -> str:
        """One line, and then each step or comparison that falls short."""
        result, simulation = outcome.result, outcome.simulation
        agreement = "" if simulation is None else simulation.verdict.value
        lines = [f"{self.paint(f'{result.verdict.value:8}')} {self.paint(f'{agreement:12}')} {result.id}"]
        for shown, decision, place in result.lines():
            is_gap = decision.verdict != Verdict.PROVED and outcome.is_own
            if decision.verdict in NEEDS_ATTENTION or is_gap or self.verbose:
                where = f"{_relative(place.file)}:{place.line}"
                lines.append(f"  {where}: {self.paint(decision.verdict.value)}: {printable(shown.text)}")
                lines += self.notes(decision_notes(decision))
        if result.reason and len(lines) == 1 and (self.verbose or result.verdict in NEEDS_ATTENTION):
            lines += self.notes([Note("reason", (result.reason,))])
        if simulation is not None and (self.verbose or not simulation):
            lines.append(textwrap.indent(self.simulation(simulation), "  "))
        return "\n".join(lines)

    def simulation(self, simulation: "SimulationOutcome") -> str:
        rows = [self.table(simulation.table())] if simulation.comparisons else []
        return "\n".join([*rows, *map(printable, simulation.notes)])

    def table(self, table: "Table") -> str:
        return self.columns([list(table.columns), *table.formatted_rows()])

    def columns(self, rows: Sequence[Sequence[str]]) -> str:
        cells = [[printable(cell) for cell in row] for row in rows]
        widths = [max(map(_columns, column)) for column in zip(*cells, strict=True)]
        padded = (
            "  ".join(
                self.paint(cell) + " " * (width - _columns(cell))
                for cell, width in zip(row, widths, strict=True)
            )
            for row in cells
        )
        return "\n".join(line.rstrip() for line in padded)


def printable(text: str) -> str:
    """With a space for each control character, so that a file cannot steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _clipped(text: str) -> str:
    return text if len(text) <= _HEADLINE_WIDTH else text[:_HEADLINE_WIDTH] + "…"


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _relative(file: str) -> str:
    return file.removeprefix(os.getcwd() + os.sep)
