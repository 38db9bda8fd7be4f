"""Pairs a result with the function that simulates it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from quod.catalogue.result import Result

if TYPE_CHECKING:
    from quod.catalogue.run import Run


@dataclass(frozen=True)
class Simulation:
    result: Result
    function: "Callable[[Run], None]"
    shortcuts: str

    @property
    def process(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())


def simulates(result: Result, shortcuts: str = "") -> "Callable[[Callable[[Run], None]], Simulation]":
    """Mark a function as the result's simulation. Its docstring tells the reader what is run."""
    return lambda function: Simulation(result, function, shortcuts)
