"""An experiment in a terminal."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from quod.exhibits import Table, TreeDrawing
from quod.present.terminal import Terminal, printable

if TYPE_CHECKING:
    from quod.simulations.experiments.outcome import Outcome

_WIDTH = 100


def in_brief(outcome: "Outcome", terminal: Terminal) -> str:
    headline = f"{'':8} {terminal.paint(f'{outcome.verdict:12}')} {outcome.experiment.id} (experiment)"
    return "\n".join([headline, *(_findings(outcome, terminal) if terminal.verbose or not outcome else [])])


def in_full(outcome: "Outcome", terminal: Terminal) -> str:
    blocks = [terminal.paint(outcome.experiment.title, "heading")]
    blocks += map(_paragraph, [outcome.experiment.summary, *outcome.data, *outcome.notes])
    for exhibit in outcome.exhibits:
        title = terminal.paint(printable(exhibit.title), "heading")
        if isinstance(exhibit, Table):
            blocks.append(f"{title}\n{terminal.table(exhibit)}\n{_paragraph(exhibit.caption)}".rstrip())
        elif isinstance(exhibit, TreeDrawing):
            blocks.append("\n".join([title, *map(printable, exhibit.root.outline().split("\n"))]))
    blocks.append("\n".join([terminal.paint("Findings", "heading"), *_findings(outcome, terminal)]))
    return "\n\n".join(blocks)


def _findings(outcome: "Outcome", terminal: Terminal) -> Iterator[str]:
    for finding in outcome.findings:
        text = _paragraph(f"{finding.statement} ({finding.evidence})", indent=" " * 9).lstrip()
        yield f"  {terminal.paint('holds' if finding.holds else 'fails')}  {text}"


def _paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(printable(text), _WIDTH, initial_indent=indent, subsequent_indent=indent)
