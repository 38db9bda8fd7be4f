"""A verdict as Markdown with mathematics, which notebooks typeset."""

import re
from collections.abc import Iterable

from quod.present.notes import Note, Part, claim_notes, listed
from quod.running.outcomes import ClaimOutcome
from quod.verdicts import Formula


def claim_markdown(outcome: ClaimOutcome, verbose: bool = False) -> str:
    return "\n\n".join(_step(link, verbose) for link in outcome.links())


def givens_markdown(given: Iterable[Formula]) -> str:
    return _note(Note("given", listed(given, "; ") or ("nothing",)))


def _step(outcome: ClaimOutcome, verbose: bool) -> str:
    decision = outcome.decision
    claim = rf"$\displaystyle {decision.claim.latex}$" if decision.claim else _escaped(outcome.excerpt.text)
    notes = (f"- {_note(note)}" for note in claim_notes(outcome) if note.essential or verbose)
    return "\n".join([f"**{decision.verdict.value}** &emsp; {claim}", "", *notes]).rstrip()


def _note(note: Note) -> str:
    return f"*{note.label}:* {''.join(map(_part, note.parts))}"


def _part(part: Part) -> str:
    return f"${part.latex}$" if isinstance(part, Formula) else _escaped(str(part))


def _escaped(text: str) -> str:
    """Entities stop Markdown and HTML; a span around `$` and `\\` stops MathJax."""

    def entity(match: re.Match[str]) -> str:
        code = f"&#{ord(match[0])};"
        return f"<span>{code}</span>" if match[0] in "$\\" else code

    return re.sub(r"[\\`*_\[\]<>&$#|~!\n]", entity, text)
