"""What only a report shows about a step: its givens, and a simulation of it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from quod.running.outcomes import ClaimOutcome
from quod.running.settings import Settings
from quod.running.steps import Steps
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.walk import has_moments, unfold
from quod.verdicts import Verdict

if TYPE_CHECKING:
    from quod.montecarlo.outcome import SimulationOutcome

# A suspect step is left out: its simulation could fail a run on a reading that quod only guessed.
_SIMULATED = frozenset({Verdict.PROVED, Verdict.TESTED, Verdict.LIKELY, Verdict.UNKNOWN, Verdict.REFUTED})


def for_report(
    outcome: ClaimOutcome, claim: Node | None, givens: Givens | None, steps: Steps, settings: Settings
) -> ClaimOutcome:
    if not settings.typeset or claim is None or givens is None:
        return outcome
    from quod.read.stated import stated

    def simulate() -> "SimulationOutcome | None":
        if outcome.verdict not in _SIMULATED or not has_moments(unfold(claim)):
            return None
        from quod.montecarlo.claims import simulate_step

        return simulate_step(claim, givens, settings.seed)

    return replace(
        outcome,
        given=tuple(stated(givens, claim)),
        simulation=steps.run(simulate, settings.timeout, lambda _: None, about=("simulate", claim, givens)),
    )
