"""The nine experiments. Importing this package loads no NumPy; running an experiment does."""

from quod.simulations.experiments.extra import MissingExtraError
from quod.simulations.experiments.index import EXPERIMENTS
from quod.simulations.experiments.outcome import Experiment, Finding, Outcome
from quod.simulations.experiments.runner import defaults, parse_settings, run

__all__ = [
    "EXPERIMENTS",
    "Experiment",
    "Finding",
    "MissingExtraError",
    "Outcome",
    "defaults",
    "parse_settings",
    "run",
]
