"""The format in which results are written, both the catalogue's and a user's own."""

from typing import TYPE_CHECKING, Any

from quod.catalogue.parts import Computed, Example, Mistake, Statement, Step, Topic
from quod.catalogue.result import Result
from quod.catalogue.simulation import simulates
from quod.montecarlo.targets import above, at_least, at_most, below, between

if TYPE_CHECKING:
    from quod.catalogue.run import Run

__all__ = [
    "Computed",
    "Example",
    "Mistake",
    "Result",
    "Run",
    "Statement",
    "Step",
    "Topic",
    "above",
    "at_least",
    "at_most",
    "below",
    "between",
    "simulates",
]


def __getattr__(name: str) -> Any:
    if name != "Run":  # which alone needs NumPy
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from quod.catalogue.run import Run

    return Run
