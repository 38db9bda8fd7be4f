"""What a measured quantity is claimed to be: a value, a bound or a range."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    low: float
    high: float
    strict: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "low", float(self.low))
        object.__setattr__(self, "high", float(self.high))
        if not self.low <= self.high or not (math.isfinite(self.low) or math.isfinite(self.high)):
            raise ValueError(f"nothing can be compared with the range from {self.low} to {self.high}")

    @property
    def value(self) -> float:
        """The claimed value, the bound, or the middle of the range."""
        ends = [end for end in (self.low, self.high) if math.isfinite(end)]
        return sum(ends) / len(ends)

    def holds_throughout(self, low: float, high: float) -> bool:
        if self.strict:
            return self.low < low and high < self.high
        return self.low <= low and high <= self.high

    def fails_throughout(self, low: float, high: float) -> bool:
        if self.strict:
            return high <= self.low or self.high <= low
        return high < self.low or self.high < low

    def describe(self, digits: int = 5) -> str:
        low, high = f"{self.low:.{digits}g}", f"{self.high:.{digits}g}"
        if self.low == self.high:
            return low
        if math.isinf(self.low):
            return f"{'<' if self.strict else '≤'} {high}"
        if math.isinf(self.high):
            return f"{'>' if self.strict else '≥'} {low}"
        return f"{low} to {high}"


def as_target(claimed: float | Target) -> Target:
    return claimed if isinstance(claimed, Target) else Target(claimed, claimed)


def at_most(bound: float) -> Target:
    return Target(-math.inf, bound)


def at_least(bound: float) -> Target:
    return Target(bound, math.inf)


def below(bound: float) -> Target:
    return Target(-math.inf, bound, strict=True)


def above(bound: float) -> Target:
    return Target(bound, math.inf, strict=True)


def between(low: float, high: float) -> Target:
    return Target(low, high)
