"""Runs an experiment."""

from collections.abc import Iterator
from pathlib import Path

from quod.running.outcomes import Skipped
from quod.running.steps import Steps
from quod.simulations import experiments
from quod.simulations.experiments.outcome import Outcome


def run(
    steps: Steps, name: str, seed: int, data: tuple[Path, ...], changes: tuple[str, ...]
) -> Iterator[Outcome | Skipped]:
    try:
        settings = experiments.parse_settings(name, changes)
        yield experiments.run(name, seed=seed, data=data, progress=steps.announce, **settings)
    except experiments.MissingExtraError as error:
        yield Skipped(name, str(error))
