"""Runs a result's simulation."""

import dataclasses
import time

from quod.catalogue.loading import describe_failure
from quod.catalogue.registry import simulation_of
from quod.catalogue.result import Result
from quod.catalogue.run import Run
from quod.montecarlo.outcome import SimulationOutcome


def simulate_result(result: Result, seed: int = 0) -> SimulationOutcome | None:
    """Compare the result's own formulas with its simulation, if it has one."""
    simulation = simulation_of(result)
    if simulation is None:
        return None
    run, started, reason = Run(result, seed), time.perf_counter(), ""
    try:
        simulation.function(run)
    except Exception as error:  # the author's code: its failure costs this simulation alone
        reason = describe_failure(error, simulation.function.__code__.co_filename)
    outcome = run.outcome()
    return dataclasses.replace(
        outcome,
        process=simulation.process,
        shortcuts=simulation.shortcuts,
        seconds=time.perf_counter() - started,
        reason=reason or ("" if outcome.comparisons else "the simulation compared nothing"),
    )
