"""Proves and simulates results: the catalogue's, or those of a user's module."""

from collections.abc import Iterator
from pathlib import Path

from quod.catalogue import Result, registry
from quod.catalogue.checking import check_result
from quod.montecarlo.outcome import SimulationOutcome
from quod.running.jobs.engine import LimitedEngine
from quod.running.outcomes import ResultOutcome
from quod.running.settings import Settings
from quod.running.steps import Steps
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.verdicts import Decision

# A simulation has its own budget of draws; this is the backstop, in units of the step's time limit.
_SIMULATION_TIMEOUTS = 12
_SIMULATION_SECONDS = 120


def check_catalogued(steps: Steps, name: str, settings: Settings) -> Iterator[ResultOutcome]:
    result = next(result for result in registry.results() if result.id == name)
    yield _check(steps, result, settings, source=b"")


def check_module(steps: Steps, path: Path, settings: Settings, only: str) -> Iterator[ResultOutcome]:
    for result in registry.load(path):
        if only in ("", result.id):
            yield _check(steps, result, settings, path.read_bytes())


def contents(steps: Steps, path: Path) -> Iterator[tuple[str, int, bool]]:
    """The id and line of each result in a module, and whether it has a simulation."""
    for result in registry.load(path):
        yield result.id, result.place.line, registry.simulation_of(result) is not None


def _check(steps: Steps, result: Result, settings: Settings, source: bytes) -> ResultOutcome:
    engine = LimitedEngine(steps, settings)

    def decide(claim: Node, givens: Givens, seed: int) -> Decision:
        decision = engine.decide(claim, givens, seed)
        # The catalogue's false claims are its common mistakes, which come with their own correction.
        return engine.with_fix(decision, claim, givens) if source else decision

    def simulate() -> SimulationOutcome | None:
        from quod.catalogue.simulating import simulate_result

        return simulate_result(result, settings.seed)

    checked = check_result(result, settings.seed, decide=decide)
    simulation = steps.run(
        simulate,
        max(_SIMULATION_SECONDS, _SIMULATION_TIMEOUTS * settings.timeout),
        lambda reason: SimulationOutcome(seed=settings.seed, reason=reason),
        about=("simulate", result.id, source),
    )
    return ResultOutcome(checked, steps.lap(), simulation, is_own=bool(source))
