"""What a simulation found, as plain data."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from quod.exhibits import Exhibit, Table
from quod.montecarlo.targets import Target


class Agreement(StrEnum):
    AGREES = "agrees"
    DISAGREES = "disagrees"
    INCONCLUSIVE = "inconclusive"

    def __repr__(self) -> str:
        return repr(self.value)


class Method(StrEnum):
    """What stands behind a comparison's interval."""

    FINITE_SAMPLE = "finite-sample"  # valid at every sample size
    APPROXIMATE = "approximate"  # rests on the central limit theorem
    RESIDUAL = "residual"  # a computed number, give or take the tolerance
    CASES = "cases"  # the estimate counts the cases that broke a rule
    FIT = "fit"  # a fitted exponent, give or take the tolerance


@dataclass(frozen=True)
class Comparison:
    """One quantity, as claimed and as measured."""

    label: str
    target: Target
    estimate: float
    low: float
    high: float
    draws: int  # or cases, entries or sizes, by the method
    verdict: Agreement
    method: Method
    tolerance: float = 0.0  # the widest interval that can agree with a value
    note: str = ""  # why it is inconclusive, or which case failed

    def to_json(self) -> dict[str, Any]:
        def number(value: float) -> float | None:
            return value if math.isfinite(value) else None

        return {
            "label": self.label,
            "verdict": self.verdict.value,
            "claimed": [number(self.target.low), number(self.target.high)],
            "estimate": number(self.estimate),
            "interval": [number(self.low), number(self.high)],
            "draws": self.draws,
            "method": self.method.value,
            "tolerance": self.tolerance,
            "note": self.note,
        }

    def describe_interval(self) -> str:
        if self.method is Method.CASES:
            return "counted"
        if self.method in (Method.RESIDUAL, Method.FIT):
            return f"± {self.tolerance / 2:.2g}" if self.tolerance else "exact"
        mark = "≈ " if self.method is Method.APPROXIMATE else ""
        return f"{mark}[{self.low:.4g}, {self.high:.4g}]"


@dataclass(frozen=True)
class SimulationOutcome:
    comparisons: tuple[Comparison, ...] = ()
    exhibits: tuple[Exhibit, ...] = ()
    process: str = ""  # what was run
    shortcuts: str = ""
    seed: int = 0
    seconds: float = 0.0
    reason: str = ""  # why it did not finish

    @property
    def verdict(self) -> Agreement:
        verdicts = {comparison.verdict for comparison in self.comparisons}
        if Agreement.DISAGREES in verdicts:
            return Agreement.DISAGREES
        if verdicts == {Agreement.AGREES} and not self.reason:
            return Agreement.AGREES
        return Agreement.INCONCLUSIVE

    @property
    def notes(self) -> list[str]:
        own = [self.reason] if self.reason else []
        return own + [f"{row.label}: {row.note}" for row in self.comparisons if row.note]

    def table(self) -> Table:
        rows = [
            (c.label, c.target.describe(), c.estimate, c.describe_interval(), f"{c.draws:,}", c.verdict.value)
            for c in self.comparisons
        ]
        columns = ("quantity", "formula", "estimate", "interval", "draws", "verdict")
        return Table("Simulation", columns, rows, number_format=".5g")

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.value,
            "seconds": round(self.seconds, 4),
            "seed": self.seed,
            "reason": self.reason,
            "comparisons": [comparison.to_json() for comparison in self.comparisons],
        }

    def __bool__(self) -> bool:
        return self.verdict is Agreement.AGREES

    def __repr__(self) -> str:
        table = [self.table().as_text()] if self.comparisons else []
        return "\n".join([self.verdict.value, *table, *self.notes])
