"""Propose `given:` comments: the readings that quod inferred, where they can stand as written."""

import re
from collections.abc import Sequence
from pathlib import Path

from quod.documents.check import Checker, default_decide
from quod.documents.declared import letters
from quod.documents.insertion import Annotation, with_lines
from quod.documents.prose.passages import Display, Passage, passages
from quod.documents.relations import FAILS, HOLDS
from quod.documents.scan.blocks import Given
from quod.documents.scan.document import scan_document
from quod.documents.scan.tokens import Token
from quod.documents.scopes import Scope
from quod.documents.steps import Decide, Step
from quod.errors import ReadError
from quod.read import read_givens
from quod.verdicts import Verdict

_ROUNDS = 3
# The givens to put before each display, by the token that opens it.
Proposals = dict[Token, list[str]]


def annotate(
    path: Path, *, macros: Sequence[Path] = (), seed: int = 0, decide: Decide = default_decide
) -> Annotation:
    """Givens under which a sound step would be refuted, or no longer hold, are left out."""
    found = passages(scan_document(path, macros))
    checker = Checker(found, seed, decide)
    anchors: dict[Scope, Token] = {}
    proposals: Proposals = {}
    steps = []
    for display, step in checker.steps():
        if display and display.opening.source.path == path:
            anchor = anchors.setdefault(checker.scope, display.opening)
            proposals[anchor] = _merged(proposals.get(anchor, []), step.proposals)
            steps.append((anchor, step))
    for round_left in reversed(range(_ROUNDS)):
        if not any(proposals.values()):
            break
        again = {
            step.place: step for _, step in Checker(_with_givens(found, proposals), seed, decide).steps()
        }
        harmed = [(anchor, step) for anchor, step in steps if _is_worse(again[step.place], step)]
        if not harmed:
            break
        for anchor, step in harmed:
            kept = [
                line for line in proposals[anchor] if round_left and not letters(line) & letters(step.text)
            ]
            proposals[anchor] = _merged([], kept)
    lines: dict[tuple[int | None, int], list[str]] = {}
    for anchor, givens in proposals.items():
        number, margin = _line_before(anchor)
        form = "% given: {}" if path.suffix.lower() == ".tex" else "<!-- given: {} -->"
        lines.setdefault((anchor.source.cell, number), []).extend(
            margin + form.format(line) for line in givens
        )
    return with_lines(path, lines)


def _merged(lines: list[str], more: Sequence[str]) -> list[str]:
    """With all the new givens or, if they contradict the others, none."""
    together = list(dict.fromkeys([*lines, *more]))
    try:
        read_givens(together)
    except ReadError:
        return lines
    return together


def _with_givens(found: list[Passage], proposals: Proposals) -> list[Passage]:
    result: list[Passage] = []
    for passage in found:
        if isinstance(passage, Display):
            result += [Given(passage.opening, line) for line in proposals.get(passage.opening, ())]
        result.append(passage)
    return result


def _is_worse(after: Step, before: Step) -> bool:
    old, new = before.decision.verdict, after.decision.verdict
    return (new in FAILS and old not in FAILS) or (old in HOLDS and new not in (*HOLDS, Verdict.ASSUMED))


def _line_before(opening: Token) -> tuple[int, str]:
    """The line to put comments before, and its margin. In Markdown a comment must not split a paragraph."""
    source, number = opening.source, opening.place.line
    if source.path.suffix.lower() != ".tex":
        while number > 1 and not re.match(
            r"[\s>]*(#|```|~~~|<!--|---|===|$)|.*\$\$\s*$", source.line(number - 1)
        ):
            number -= 1
    line = source.line(number)
    return number, line[: len(line) - len(line.lstrip(" \t>"))]
