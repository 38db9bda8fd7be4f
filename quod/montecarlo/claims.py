"""Builds the Monte Carlo experiment for a claim from its givens alone, and runs it."""

import itertools
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo import deterministic, summary
from quod.montecarlo.choosing import Chooser
from quod.montecarlo.conversions import closed_form
from quod.montecarlo.measuring import EASY, Measurement, oriented, target_of
from quod.montecarlo.numeric import python_name, symbol_called
from quod.montecarlo.outcome import Agreement, Comparison, SimulationOutcome
from quod.montecarlo.population import Population
from quod.montecarlo.samplers import OwnSampler
from quod.montecarlo.sequential import Options, Settings
from quod.montecarlo.trial import Trial
from quod.tree.givens import Givens
from quod.tree.node import DERIVATIVES, Node
from quod.tree.plain import plain
from quod.tree.walk import conjuncts, has_moments, subtrees, unfold, variable_of

_SWEEP_SHARE = 0.1  # in a sweep, a value may be held to the tolerance of this share of the largest


@dataclass(frozen=True)
class Request:
    at: Mapping[str, Any] = field(default_factory=dict)
    sweep: Mapping[str, Iterable[float]] = field(default_factory=dict)
    sampler: OwnSampler | None = None
    seed: int = 0
    draws: int | None = None  # for each comparison; by default, as many as `work` pays for
    work: float = 1e9  # numbers computed for each comparison
    settings: int = 3  # how many to choose, if there is a choice
    candidates: int = 24  # from how many, at most
    options: Options = field(default_factory=Options)


@dataclass(frozen=True)
class _Prepared:
    population: Population
    measurements: list[Measurement]


def simulate_step(claim: Node, givens: Givens, seed: int = 0) -> SimulationOutcome | None:
    """A quick simulation of a document's step, or None if no experiment can be built for it."""
    try:
        return simulate_claim(claim, givens, Request(seed=seed, work=2e8, settings=2, candidates=8))
    except QuodError:
        return None


def simulate_claim(claim: Node, givens: Givens, request: Request) -> SimulationOutcome:
    started, options = time.perf_counter(), request.options
    written = list(conjuncts(claim))
    claim, givens = unfold(claim), givens.unfolded()
    _require_measurable(claim, givens)
    relations = [oriented(part) for part in conjuncts(claim)]
    chooser = Chooser(givens, claim.free, request.sampler, request.seed)
    experiment = _Experiment([part for part in relations if has_moments(part)], chooser, request)
    at = {symbol_called(key, givens): value for key, value in request.at.items()}
    swept = _swept(request.sweep, at, givens)
    if swept and swept[0] not in chooser.givens.symbols:
        raise QuodError(f"nothing in the claim depends on {python_name(swept[0])}, so it cannot be swept")
    # A false equation fails nearly everywhere, but a false bound may fail in few places.
    hunting = any(part.op not in ("eq", "approx") for part in experiment.relations)
    prepared = experiment.along(*swept, at) if swept else experiment.best(at, request.settings, hunting)

    # The level is shared out, so that it holds for the claim as a whole.
    options = options | {"level": Settings(**options).level / (len(prepared) * len(experiment.relations))}
    populations = [setting.population for setting in prepared]
    labels = summary.labels(populations, swept[0] if swept else "")
    rows: list[Comparison] = []
    curves = []
    for step, relation in enumerate(relations):
        shown = written[step] if len(written) == len(relations) else relation
        prefix = [f"step {step + 1}"] if len(relations) > 1 else []
        names = [", ".join([*prefix, label or summary.quantity(relation, shown)]) for label in labels]
        if not has_moments(relation):
            rows += map(_compare_closed_forms, itertools.repeat(relation), populations, names)
            continue
        measurements = [setting.measurements[experiment.relations.index(relation)] for setting in prepared]
        widest = _SWEEP_SHARE * max(each.scale for each in measurements) if swept else 0.0
        entries = [
            each.run(name, request.draws or each.affordable(request.work), widest, options)
            for each, name in zip(measurements, names, strict=True)
        ]
        rows += [max(found, key=_misfit) for found in entries]
        curves.append(
            summary.Curve(
                relation,
                summary.quantity(relation, shown),
                [found[0] for found in entries],
                len(entries[0]) > 1,
            )
        )
    return SimulationOutcome(
        tuple(rows),
        summary.exhibits(curves, populations, swept[0] if swept else ""),
        summary.process(curves, chooser.description),
        chooser.shortcuts,
        request.seed,
        time.perf_counter() - started,
    )


def _require_measurable(claim: Node, givens: Givens) -> None:
    if not has_moments(claim):
        raise QuodError("the claim has no mean, variance, probability or median to simulate")
    if loose := givens.random_names(claim):
        raise QuodError(f"the claim is itself random, through {', '.join(map(python_name, sorted(loose)))}")
    shaping = {name for fact in givens.facts if fact.free & _random(givens) for name in fact.free}
    for part in subtrees(claim):
        if (
            part.op in (*DERIVATIVES, "at")
            and has_moments(part)
            and variable_of(part.args[0]).name in shaping
        ):
            raise QuodError(f"{plain(part)} varies a distribution, which one sample cannot follow")


def _random(givens: Givens) -> set[str]:
    return {name for name, symbol in givens.symbols.items() if symbol.random}


def _swept(
    sweep: Mapping[str, Iterable[float]], at: Mapping[str, Any], givens: Givens
) -> tuple[str, list[float]] | None:
    if not sweep:
        return None
    (key, values), *others = sweep.items()
    name = symbol_called(key, givens)
    grid = np.asarray(list(values) if np.iterable(values) else [])
    if (
        others
        or givens.symbols[name].node.shape
        or grid.ndim != 1
        or not grid.size
        or grid.dtype.kind in "SU"
    ):
        raise QuodError('a sweep gives one number a list of values, as in sweep={"n": [2, 5, 10]}')
    if name in at:
        raise QuodError(f"{key} is in both `at` and `sweep`")
    return name, np.unique(grid.astype(float)).tolist()


class _Experiment:
    """Finds the settings at which to measure some relations."""

    def __init__(self, relations: list[Node], chooser: Chooser, request: Request) -> None:
        self.relations, self._chooser, self._request = relations, chooser, request
        self._streams = itertools.count()

    def _prepare(self, population: Population) -> _Prepared:
        trial = Trial(self._request.seed)
        return _Prepared(
            population,
            [Measurement(part, population, trial.rng(str(next(self._streams)))) for part in self.relations],
        )

    def _cost(self, setting: _Prepared) -> float:
        """The share of its budget that the hardest relation would take."""
        request, tolerance = self._request, Settings(**self._request.options).tolerance
        return max(
            each.difficulty(tolerance, request.draws or each.affordable(request.work))
            for each in setting.measurements
        )

    def _candidates(self, at: Mapping[str, Any]) -> Iterator[_Prepared]:
        failures: list[QuodError] = []
        offered = 0
        for population in itertools.islice(self._chooser.populations(at), self._request.candidates):
            offered += 1
            try:
                yield self._prepare(population)
            except QuodError as error:
                failures.append(error)
        if len(failures) == offered:
            raise failures[0]

    def best(self, at: Mapping[str, Any], count: int, hunting: bool = False) -> list[_Prepared]:
        """The first settings that sampling can resolve; failing any, the nearest to that.

        When hunting, it looks on for one at which the claim seems false.
        """
        easy: list[_Prepared] = []
        hard = []
        for setting in self._candidates(at):
            if self._cost(setting) > EASY:
                hard.append(setting)
            elif any(each.looks_false for each in setting.measurements):
                easy, hunting = [setting, *easy], False
            else:
                easy.append(setting)
            if len(easy) >= count and not hunting:
                break
        return easy[:count] or [min(hard, key=self._cost)]

    def along(self, name: str, values: list[float], at: Mapping[str, Any]) -> list[_Prepared]:
        """A setting for each value. The other symbols stay as they are, where the givens let them."""
        (middle,) = self.best({**at, name: values[len(values) // 2]}, 1)
        symbols = self._chooser.givens.symbols
        steady = {
            other: value
            for other, value in middle.population.values.items()
            if other != name and name not in symbols[other].node.free
        }
        prepared = []
        for value in values:
            try:
                prepared += self.best({**steady, **at, name: value}, 1)
            except QuodError:
                prepared += self.best({**at, name: value}, 1)
        return prepared


def _compare_closed_forms(relation: Node, population: Population, label: str) -> Comparison:
    left, right = (closed_form(side, population.givens, population.values) for side in relation.args)
    if relation.op == "eq":
        return deterministic.compare_values(label, left, right, 1e-6)
    if relation.op.startswith("succ"):
        left, right = np.linalg.eigvalsh(np.atleast_2d(left - right))[0], 0.0
    return deterministic.compare_bound(label, float(left), target_of(relation, float(right)))


def _misfit(row: Comparison) -> tuple[int, float]:
    order = (Agreement.AGREES, Agreement.INCONCLUSIVE, Agreement.DISAGREES)
    return order.index(row.verdict), abs(row.estimate - row.target.value)
