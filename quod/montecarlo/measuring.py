"""Measures one relation at one setting, by the tightest method that is valid for its sides."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo import sequential
from quod.montecarlo.outcome import Comparison
from quod.montecarlo.population import Population
from quod.montecarlo.sequential import Options, Settings
from quod.montecarlo.sides import Side
from quod.montecarlo.targets import Target, above, as_target, at_least, at_most, below, between
from quod.tree import build
from quod.tree.node import Node
from quod.tree.plain import plain
from quod.tree.walk import has_moments

_TARGETS: dict[str, Callable[[float], Target]] = {
    "eq": as_target, "le": at_most, "lt": below, "ge": at_least, "gt": above,
    "succeq": at_least, "succ": above,
}  # fmt: skip
_MIRRORED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt"}
_DEFINITE = {"positive definite": "succ", "positive semidefinite": "succeq"}
EASY = 0.25  # a difficulty that leaves room for the error of the pilot
_STRICT = ("lt", "gt", "succ")
_HEAVY_SHARE = 0.25  # of the pilot's variance, in one draw
_PILOT, _BATCHES = 2_000, 32
_MOST_DRAWS, _MOST_KEPT, _CONFIRMING = 20_000_000, 4_000_000, 1_000_000
_NUMBERS_AT_ONCE = 1 << 21
_WIDTH_IN_ERRORS = 12  # about what an interval spans, in standard errors


def oriented(relation: Node) -> Node:
    """The same claim as a relation that can be measured, with a random side on the left."""
    if relation.op == "property" and relation.name in _DEFINITE:
        return Node(_DEFINITE[relation.name], (relation.args[0], build.zeros(relation.args[0].shape)))
    if relation.op not in (*_TARGETS, "approx"):
        raise QuodError(f"only equations and inequalities can be simulated, not {plain(relation)}")
    left, right = relation.args
    if relation.op.startswith("succ") or has_moments(left) or not has_moments(right):
        return relation
    return Node(_MIRRORED.get(relation.op, relation.op), (right, left))


def is_difference(relation: Node) -> bool:
    """Whether the difference of the sides is measured, and not the left side against a closed form."""
    return has_moments(relation.args[1]) or relation.op.startswith("succ")


def target_of(relation: Node, right: float) -> Target:
    if relation.op == "approx":
        half_digit = 0.5 * 10.0 ** -int(relation.value)
        return between(right - half_digit, right + half_digit)
    return _TARGETS[relation.op](right)


class _Bias:
    """A statistic of a batch is biased. If that shrinks at least like 1/√size, it is less than 2.5 times what
    halving the batch adds, which is measured."""

    def __init__(self) -> None:
        self._count = 0
        self._sum = self._squares = np.zeros(1)

    def add(self, additions: Any) -> None:
        self._count += len(additions)
        self._sum = self._sum + additions.sum(axis=0)
        self._squares = self._squares + (additions**2).sum(axis=0)

    def bound(self, errors: float) -> Any:
        """With this many standard errors of that measurement to spare."""
        return 2.5 * (np.abs(self._sum) + errors * np.sqrt(self._squares)) / max(self._count, 1)


class Measurement:
    """Made with a pilot run, which sizes the chunks and the tolerance and takes no part in the result.

    Against a closed form the left side is measured. Otherwise the difference is, each side on its own draws.
    """

    def __init__(self, relation: Node, population: Population, rng: np.random.Generator) -> None:
        self._relation, self._rng = relation, rng
        left, right = relation.args
        self._spectral = relation.op.startswith("succ")
        self.is_difference = is_difference(relation)
        self._sides = [Side(node, population) for node in ((left, right) if self.is_difference else (left,))]
        self._method = self._choose_method()
        self._is_median = self._method == "single" and left.op == "median"
        self.work = max(1.0, sum(side.probe(rng) for side in self._sides))  # for each draw
        self._hit_rate, self._batch = 1.0, 1
        self._bias = _Bias()
        if self._method == "single" and len(self._sides[0].node.args) > 1:
            self._hit_rate = self._sides[0].hit_rate(rng, max(_PILOT, self._chunk))
        elif self._method == "batches":
            self._batch = min(max(int(4 * _NUMBERS_AT_ONCE / self.work) // 2 * 2, 128), 4096)
            self.work *= 2  # for the halves
        self._rounding = sum(side.rounding for side in self._sides)
        with np.errstate(all="ignore"):
            self._assess(*self._pilot(), population)

    def _assess(self, pilot: Any, typical: Any, population: Population) -> None:
        relation, right = self._relation, self._relation.args[1]
        self.claimed = np.zeros(pilot.shape[1]) if self.is_difference else Side(right, population).fixed()
        self._count = len(pilot) * self._batch
        spread = float(pilot.std(axis=0).max()) * math.sqrt(self._batch)  # of one draw
        self._spread = spread if spread > 1e3 * self._rounding or self._sides[0].is_probability else 0.0
        size = float(np.abs(typical if self.is_difference else self.claimed).max())
        noise = 4 / math.sqrt(self._count) if self.is_difference else 1e-9
        self.scale = size if size > noise * self._spread else self._spread
        centre = np.median(pilot, axis=0) if self._is_median else pilot.mean(axis=0)
        gaps = (centre - self.claimed.ravel()) * (-1 if relation.op in ("ge", "gt", "succ", "succeq") else 1)
        self._excess = float(np.max(np.abs(gaps) if relation.op in ("eq", "approx") else gaps))
        self._tail = float(np.max((pilot - centre) ** 2 / (pilot.var(axis=0) * len(pilot) + 1e-300)))
        self._doubtful = bool(self._caveats()[1]) or (self._batch == 1 and self._tail > _HEAVY_SHARE)

    def _choose_method(self) -> str:
        if not self.is_difference and self._sides[0].is_single:
            return "single"
        return "mean" if all(side.is_linear for side in self._sides) and not self._spectral else "batches"

    @property
    def _chunk(self) -> int:
        return min(max(int(_NUMBERS_AT_ONCE / self.work), 16), 16_384)

    def difficulty(self, tolerance: float, draws: int) -> float:
        """Roughly what share of these draws a verdict would take."""
        width = max(0.0 if self._relation.op in _STRICT else tolerance * self.scale, 2 * self._clear_gap)
        width -= 2 * float(np.max(self._pilot_bias))
        if not (self._spread > 0 and width > 0 and math.isfinite(self._spread + width)):
            return math.inf
        share = (_WIDTH_IN_ERRORS * self._spread / width) ** 2 / self._hit_rate / draws
        return max(share, 1 + self._tail) if self._doubtful else share

    @property
    def _clear_gap(self) -> float:
        """How far the pilot is from the claim, on either side, beyond its own noise."""
        return max(abs(self._excess) - 4 * self._spread / math.sqrt(self._count), 0.0)

    @property
    def looks_false(self) -> bool:
        return self._excess > 0 and self._clear_gap > 0

    def affordable(self, work: float) -> int:
        return int(min(max(work / self.work, 2 * _PILOT), _MOST_DRAWS))

    def _pilot(self) -> tuple[Any, Any]:
        """Some draws, and the rough value of the left side."""
        count = max(12, _PILOT // self._batch)
        pilot = self._gather(self._draw, count).astype(float)
        if self._batch > 1 and np.isnan(pilot).any():  # a condition may be too rare for such batches
            self._batch *= 8
            pilot = self._gather(self._draw, count)
        self._pilot_bias, self._bias = self._bias.bound(errors=0), _Bias()
        if not self.is_difference:
            return pilot, None
        typical = self._gather(lambda rng, size: self._sides[0].estimates(rng, size, self._batch)[0], count)
        return pilot, typical.mean(axis=0)

    def _gather(self, sampler: Callable[[np.random.Generator, int], Any], count: int) -> Any:
        step = max(1, self._chunk // self._batch)
        return np.concatenate([sampler(self._rng, min(step, count - done)) for done in range(0, count, step)])

    def _draw(self, rng: np.random.Generator, size: int) -> Any:
        """Independent estimates, a row each, with a column for each entry."""
        if self._method == "single":
            return self._sides[0].outcomes(rng, size, self._hit_rate, self._chunk)[:, None]
        estimates = [side.estimates(rng, size, self._batch) for side in self._sides]
        whole, *halves = (
            np.subtract(*pair) if pair[1:] else pair[0] for pair in zip(*estimates, strict=True)
        )
        whole, *halves = map(self._entries, (whole, *halves))
        if halves:
            self._bias.add((halves[0] + halves[1]) / 2 - whole)
        return whole

    def _entries(self, estimates: Any) -> Any:
        if not self._spectral:
            return estimates.reshape(len(estimates), -1)
        matrices = estimates if estimates.ndim == 3 else estimates[:, None, None]
        usable = np.isfinite(matrices).all(axis=(1, 2))
        least = np.linalg.eigvalsh(np.nan_to_num(matrices + np.matrix_transpose(matrices)) / 2)[:, 0]
        return np.where(usable, least, np.nan)[:, None]

    def _caveats(self) -> tuple[Any, str]:
        doubt = next(filter(None, (side.sample.doubt() for side in self._sides)), "")
        return self._bias.bound(errors=6) + self._rounding, doubt

    def run(self, label: str, draws: int, widest: float, options: Options) -> list[Comparison]:
        """A comparison for each entry. If draws are too few for its scale, that may grow up to `widest`."""
        settings = Settings(**options)
        claimed = self.claimed.ravel()
        self._batch = min(self._batch, max(2, draws // _BATCHES // 2 * 2))
        scale = self.scale if math.isfinite(self.scale) else 0.0
        shortfall = math.sqrt(self.difficulty(settings.tolerance, draws) / EASY)
        scale = max(scale, min(widest, scale * shortfall if math.isfinite(shortfall) else widest))
        settings = replace(
            settings,
            absolute=settings.tolerance * scale if settings.absolute is None else settings.absolute,
            level=settings.level / len(claimed),
            start=max(_BATCHES, _PILOT // self._batch),
            # A short run can miss a rare, large value altogether, and then shows no sign of it.
            confirm=min(int(draws * self._hit_rate) // 4, _CONFIRMING) // self._batch,
            budget=max(2, int(draws * self._hit_rate) // self._batch),
            chunk=max(1, self._chunk // self._batch),
        )
        if self._method == "mean" and all(side.is_probability for side in self._sides):
            settings = replace(settings, bounds=(-1, 1))
        shape = () if self._spectral else self._sides[0].shape
        places = [", ".join(str(k + 1) for k in place) for place in np.ndindex(shape)]
        labels = [f"{label}, entry {place}" if len(places) > 1 else label for place in places]
        targets = {name: target_of(self._relation, x) for name, x in zip(labels, claimed, strict=True)}
        if self._is_median:
            settings = replace(settings, budget=min(settings.budget, _MOST_KEPT))
            return [
                sequential.compare_quantile(
                    label, targets[label], 0.5, self._draw, self._rng, settings, self._rounding
                )
            ]
        rows = sequential.compare_means(targets, self._draw, self._rng, settings, self._caveats)
        return [replace(row, draws=row.draws * self._batch) for row in rows]
