"""Outcomes as the objects that `--json` prints."""

import json
import math
from typing import Any

from quod.running.outcomes import ClaimOutcome, ResultOutcome
from quod.verdicts import Decision, Formula

Record = dict[str, Any]


def json_line(record: Record) -> str:
    """Strict JSON, which has no NaN or infinity: they become null."""
    return json.dumps(_finite(record))


def claim_record(outcome: ClaimOutcome) -> Record:
    place = outcome.place
    where = {"file": place.file, "line": place.line} if place else {}
    if place and outcome.id is None:
        where |= _present(column=place.column, cell=place.cell)
    context = _present(
        reading=[line if isinstance(line, str) else line.latex for line in outcome.reading],
        premises=[{"line": premise.place.line, "text": premise.text} for premise in outcome.premises],
        simulation=None if outcome.simulation is None else outcome.simulation.to_json(),
    )
    identity = {} if outcome.id is None else {"id": outcome.id}
    return (
        identity
        | where
        | _decision_record(outcome.decision)
        | context
        | {"seconds": round(outcome.seconds, 4)}
    )


def result_record(outcome: ResultOutcome) -> Record:
    result, simulation = outcome.result, outcome.simulation
    steps = [
        _decision_record(decision) | {"claim": shown.latex or shown.text, "line": place.line}
        for shown, decision, place in result.lines()
    ]
    mistakes = [
        {"says": mistake.says} | (_decision_record(mistake.decision) if mistake.decision else {})
        for mistake in result.mistakes
    ]
    return {
        "id": result.id,
        "verdict": result.verdict.value,
        "title": result.title,
        "topic": result.topic.name,
        "kind": result.kind,
        **({"file": result.place.file, "line": result.place.line} if outcome.is_own else {}),
        **_present(reason=result.reason, steps=steps, mistakes=mistakes),
        "simulation": None if simulation is None else simulation.to_json(),
        "seconds": round(outcome.seconds, 4),
    }


def _decision_record(decision: Decision) -> Record:
    found, fix = decision.counterexample, decision.fix
    return {"verdict": decision.verdict.value} | _present(
        claim=_latex(decision.claim),
        reason=decision.reason,
        span=list(decision.span) if decision.span and not decision.claim else None,
        rules=list(decision.rules),
        provisos=[proviso.latex for proviso in decision.provisos],
        extent=decision.extent,
        counterexample=found
        and _present(
            point=[value.latex for value in found.point],
            left=_latex(found.left),
            right=_latex(found.right),
            text=str(found),
        ),
        fix=fix and _present(description=fix.description, claim=fix.claim.latex, given=_latex(fix.given)),
        steps=[_decision_record(step) for step in decision.steps],
    )


def _latex(formula: Formula | None) -> str | None:
    return formula.latex if formula else None


def _present(**fields: object) -> Record:
    return {name: value for name, value in fields.items() if value}


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
