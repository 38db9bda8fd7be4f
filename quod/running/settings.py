"""The choices that a check depends on."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path

from quod.errors import QuodError

TIMEOUT = 10.0
_LONGEST_TIMEOUT = 10**6


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    timeout: float = TIMEOUT
    """Seconds of processor time for one step."""
    macros: tuple[Path, ...] = ()
    fixes: bool = True
    """Whether to look for a repair of each step that fails."""
    typeset: bool = False
    """Whether to gather what only a report shows."""

    def __post_init__(self) -> None:
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise QuodError(f"the seed must be a whole number, 0 or more, not {self.seed!r}")
        if not isinstance(self.timeout, Real) or math.isnan(self.timeout) or self.timeout <= 0:
            raise QuodError(f"the timeout must be a positive number of seconds, not {self.timeout!r}")
        for path in self.macros:
            if not path.is_file():
                raise QuodError(f"{path}: no such file of macros")
        # Plain numbers, so that a worker need not import NumPy to unpickle them.
        object.__setattr__(self, "seed", int(self.seed))
        object.__setattr__(self, "timeout", min(max(float(self.timeout), 0.001), _LONGEST_TIMEOUT))
