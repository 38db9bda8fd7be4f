"""A user's sampler, as the source of a claim's random symbols."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo.conversions import as_argument
from quod.montecarlo.numeric import python_name, shape_at, symbol_called
from quod.montecarlo.population import Draws, Source
from quod.tree.givens import Givens


@dataclass(frozen=True)
class OwnSampler:
    """A user's `function(rng, size, ...)`. Its further parameters name symbols, and receive their values."""

    function: Callable[..., Any]
    draws: str = ""  # the symbol that a bare array stands for
    must_know: frozenset[str] = frozenset()  # symbols that it has to be told, unless they are fixed

    def takes(self, givens: Givens) -> dict[str, str]:
        """The symbol for each of its parameters. One with a default need not name any."""
        if not callable(self.function):
            raise QuodError("a sampler is a function, called as sampler(rng, size)")
        parameters = list(inspect.signature(self.function).parameters.values())
        if len(parameters) < 2:
            raise QuodError("a sampler takes a NumPy generator and a number of draws: sampler(rng, size)")
        known = set(map(python_name, givens.symbols))
        return {
            parameter.name: symbol_called(parameter.name, givens)
            for parameter in parameters[2:]
            if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
            and (parameter.default is parameter.empty or python_name(parameter.name) in known)
        }

    def source(self, givens: Givens, values: Mapping[str, Any]) -> Source:
        arguments = {
            key: as_argument(values[name], givens, givens.symbols[name].node)
            for key, name in self.takes(givens).items()
        }
        random = [name for name, symbol in givens.symbols.items() if symbol.random]

        def draw(rng: np.random.Generator, size: int) -> Draws:
            drawn = self.function(rng, size, **arguments)
            if not isinstance(drawn, Mapping):
                if not self.draws and len(random) != 1:
                    raise QuodError("with several random symbols, the sampler returns a dictionary by name")
                drawn = {self.draws or random[0]: drawn}
            arrays = {symbol_called(key, givens): np.asarray(value) for key, value in drawn.items()}
            for name, array in arrays.items():
                expected = (size, *shape_at(name, givens, values))
                if array.shape != expected or array.dtype.kind not in "biuf":
                    found = f"shape {array.shape}" if array.dtype.kind in "biuf" else "no real numbers"
                    raise QuodError(f"the sampler returned {found} where {size} draws have shape {expected}")
            return arrays

        return draw
