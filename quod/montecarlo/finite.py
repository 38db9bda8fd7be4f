"""The finite joint law that the refuter builds for symbols with no named distribution."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo.conversions import shaped
from quod.refute.chance.sources import finite_only, sources_of
from quod.refute.evaluate import Value
from quod.refute.exact import floats
from quod.refute.exact.matrices import Matrix, entries_of
from quod.refute.exact.meter import metered
from quod.refute.exact.reals import to_float
from quod.tree.node import Node

_WORK = 10_000_000
_RAREST = 0.005


class FiniteLaw:
    """Each symbol is a term in some independent sources, whose outcomes are numbered."""

    def __init__(self, values: Mapping[Node, Value]) -> None:
        self._values = values
        sources = finite_only(
            sources_of(*(entry for value in values.values() for entry in entries_of(value)))
        )
        if sources is None or any(source.parents for source in sources):
            raise QuodError("no finite distribution was found that satisfies the givens")
        self._weights = {source: np.array(list(map(to_float, source.weights))) for source in sources}
        if any(((weights > 0) & (weights < _RAREST)).any() for weights in self._weights.values()):
            raise QuodError("the distributions found have outcomes too rare to sample")
        self.names = [symbol.name for symbol in values]
        self.size = math.prod(map(len, self._weights.values()))

    def draw(self, rng: np.random.Generator, size: int) -> dict[str, Any]:
        outcomes = [
            (rng.random(size) >= np.cumsum(weights)[:-1, None]).sum(axis=0)
            for weights in self._weights.values()
        ]
        return self._at(outcomes, size)

    def listing(self) -> tuple[Any, dict[str, Any]]:
        """The chance of every joint outcome, and the symbols' values at each."""
        lengths = list(map(len, self._weights.values()))
        outcomes = list(np.indices(lengths).reshape(len(lengths), self.size))
        chances = (
            weights[outcome] for weights, outcome in zip(self._weights.values(), outcomes, strict=True)
        )
        return math.prod(chances, start=np.ones(self.size)), self._at(outcomes, self.size)

    def _at(self, outcomes: list[Any], size: int) -> dict[str, Any]:
        known = dict(zip(self._weights, outcomes, strict=True))

        def array(value: Value) -> Any:
            if isinstance(value, tuple | list | Matrix):
                return np.stack(list(map(array, value.rows if isinstance(value, Matrix) else value)))
            return np.broadcast_to(floats.evaluate(value, known), size)

        with metered(_WORK):
            return {like.name: shaped(np.moveaxis(array(x), -1, 0), like) for like, x in self._values.items()}
