"""A verdict as Markdown with mathematics, which notebooks typeset."""

import re

from quod.present.notes import Part, decision_notes
from quod.running.outcomes import ClaimOutcome
from quod.verdicts import Formula


def claim_markdown(outcome: ClaimOutcome) -> str:
    return "\n\n".join(map(_step, outcome.links()))


def _step(outcome: ClaimOutcome) -> str:
    decision = outcome.decision
    claim = rf"$\displaystyle {decision.claim.latex}$" if decision.claim else _escaped(outcome.excerpt.text)
    notes = (f"- *{note.label}:* {''.join(map(_part, note.parts))}" for note in decision_notes(decision))
    return "\n".join([f"**{decision.verdict.value}** &emsp; {claim}", "", *notes])


def _part(part: Part) -> str:
    return f"${part.latex}$" if isinstance(part, Formula) else _escaped(str(part))


def _escaped(text: str) -> str:
    """Entities stop Markdown and HTML; a span around `$` and `\\` stops MathJax."""

    def entity(match: re.Match[str]) -> str:
        code = f"&#{ord(match[0])};"
        return f"<span>{code}</span>" if match[0] in "$\\" else code

    return re.sub(r"[\\`*_\[\]<>&$#|~!\n]", entity, text)
