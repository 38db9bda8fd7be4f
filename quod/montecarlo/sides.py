"""One side of a claim, as a statistic of fresh draws."""

from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo.conversions import closed_form
from quod.montecarlo.empirical import Sample
from quod.montecarlo.numeric import evaluate
from quod.montecarlo.population import Draws, Population
from quod.tree import build
from quod.tree.node import MOMENTS, Node
from quod.tree.plain import plain
from quod.tree.walk import has_moments

_LINEAR = frozenset({"add", "neg", "sum", "trace", "transpose", "entry", "row", "column", "diagonal"})
_PROBE = 16
_FEWEST_HITS, _RAREST_CONDITION = 50, 5e-4
_ROUNDING = 1e-12


def _is_linear(node: Node) -> bool:
    """Whether the node is linear in plain means, so that a single draw estimates it without bias."""
    random = [arg for arg in node.args if has_moments(arg)]
    if node.op in MOMENTS:
        return node.op in ("expectation", "probability") and len(node.args) == 1 and not random
    linear = node.op in _LINEAR or (node.op == "mul" and len(random) == 1)
    linear = linear or (node.op == "divide" and not has_moments(node.args[1]))
    return not random or (linear and all(map(_is_linear, random)))


class Side:
    def __init__(self, node: Node, population: Population) -> None:
        if node.op == "expectation" and node.args[0].op == "indicator":
            node = build.probability(node.args[0].args[0], *node.args[1:])
        self.node, self._population = node, population
        self.is_linear = _is_linear(node)
        plain_parts = not any(map(has_moments, node.args)) and all(
            arg.is_proposition for arg in node.args[1:]
        )
        self.is_single = (
            node.op in ("probability", "expectation", "median") and plain_parts and not node.shape
        )
        self.is_probability = self.is_single and node.op == "probability"
        self.sample = Sample()
        self.shape: tuple[int, ...] = ()  # known after `probe`
        self.rounding = 0.0  # likewise: an error that no number of draws averages away
        self._usual: dict[str, Any] = {}

    def fixed(self) -> Any:
        """The value of a closed form."""
        value = np.asarray(closed_form(self.node, self._population.givens, self._population.values), float)
        if not np.isfinite(value).all():
            raise QuodError(f"{plain(self.node)} is infinite or undefined at this setting")
        return value

    def probe(self, rng: np.random.Generator) -> float:
        """How many numbers one draw takes to compute."""
        draws, sample = self._draws(rng, _PROBE), Sample(watching=False, probing=True)
        self.shape = self._statistic(self.node, draws, (2, _PROBE // 2), sample).shape[1:]
        self.rounding = _ROUNDING * sample.magnitude
        return (sample.work + 8 * sum(map(np.size, draws.values()))) / _PROBE

    def estimates(self, rng: np.random.Generator, count: int, batch: int) -> list[Any]:
        """One from each batch; and unless a batch is a single draw, one from each of its two halves."""
        draws = self._draws(rng, count * batch)
        whole = self._statistic(self.node, draws, (count, batch), self.sample)
        if batch == 1:
            return [whole]
        halves = self._statistic(self.node, draws, (2 * count, batch // 2), Sample(watching=False))
        return [whole, halves[::2], halves[1::2]]

    def hit_rate(self, rng: np.random.Generator, size: int) -> float:
        """How often the condition holds."""
        hits = drawn = 0
        while hits < _FEWEST_HITS:
            if drawn >= _FEWEST_HITS / _RAREST_CONDITION:
                condition = plain(self.node.args[1])
                raise QuodError(
                    f"{condition} is too rare to condition on: it held in {hits} of {drawn:,} draws"
                )
            hits, drawn = hits + len(self._admitted(rng, size)), drawn + size
        return hits / drawn

    def outcomes(self, rng: np.random.Generator, size: int, hit_rate: float, chunk: int) -> Any:
        """Draws of what a median, a mean or a probability is taken of, given the condition."""
        found = [self._admitted(rng, size)]
        missing = size - len(found[0])
        while missing > 0:
            found.append(self._admitted(rng, min(chunk, int(1.1 * missing / hit_rate) + _PROBE)))
            missing -= len(found[-1])
        return np.concatenate(found)[:size]

    def _admitted(self, rng: np.random.Generator, size: int) -> Any:
        draws = self._draws(rng, size)
        quantity, *condition = (
            draws[arg.name]  # a sampler's truth values stay so, and get an exact interval
            if arg.op == "symbol" and arg.name in draws
            else self._statistic(arg, draws, (size, 1), self.sample)
            for arg in self.node.args
        )
        return quantity[condition[0]] if condition else quantity

    def _draws(self, rng: np.random.Generator, size: int) -> Draws:
        draws = self._population.draw(self.node.free, rng, size)
        for name, values in draws.items():
            symbol = self._population.givens.symbols[name]
            if symbol.integer and name in self.node.free:
                self.sample.count_branch(
                    symbol.node, values == self._usual.setdefault(name, np.median(values).round())
                )
        return draws

    def _statistic(self, node: Node, draws: Draws, shape: tuple[int, int], sample: Sample) -> Any:
        sample.shape = shape
        batched = {name: values.reshape(shape + values.shape[1:]) for name, values in draws.items()}
        value = evaluate(node, self._population.givens, self._population.values | batched, sample)
        axes = len(node.shape) - build.is_vector(node)
        return np.broadcast_to(value, (shape[0], 1, *value.shape[value.ndim - axes :]))[:, 0]
