"""Admissible points as plain data, for simulations and for testing code against a formula."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import cycle
from math import prod
from random import Random
from typing import Any, NamedTuple

from quod.errors import QuodError
from quod.refute.chance.sources import finite_only, outcomes, sources_of
from quod.refute.evaluate import Instance
from quod.refute.exact import terms
from quod.refute.exact.matrices import entries_of, entrywise
from quod.refute.exact.meter import metered
from quod.refute.finding import HOLDS, Finding, Status
from quod.refute.points.construct import Point
from quod.refute.points.draws import PLAIN, VARIED, Style
from quod.refute.points.plan import plan_for
from quod.refute.show import statements
from quod.refute.shrink import shrink
from quod.refute.trial import Trial, Trials
from quod.refute.values import as_python, from_python, value
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.verdicts import Formula

_TAME = Style(("plain", "fine"), (2, 3, 3, 4, 5), 0.0)
_WORK = 2_000_000
_PATIENCE = 200
_MOST_OUTCOMES = 100_000


class Outcome(NamedTuple):
    probability: float
    values: dict[str, Any]


class Sample:
    """Every value is as `as_python` gives it: a vector is a list of rows of one entry, even of length 1."""

    def __init__(self, point: Point) -> None:
        self._point = point

    @property
    def values(self) -> dict[str, Any]:
        """Of the symbols that are neither random nor functions."""
        fixed = (symbol.node for symbol in self._point.plan.symbols if not symbol.random)
        scope = self._point.scope
        return {node.name: value(node, scope) for node in fixed if not isinstance(scope[node.name], Instance)}

    def value(self, node: Node) -> Any:
        return value(node, self._point.scope)

    def law(self, names: Iterable[str]) -> list[Outcome] | None:
        """The joint law of random symbols, if it has few enough outcomes to list."""
        quantities = {name: self._point.values[name] for name in names}
        sources = finite_only(sources_of(*(x for each in quantities.values() for x in entries_of(each))))
        if (
            sources is None
            or any(source.parents for source in sources)
            or prod(len(source.weights) for source in sources) > _MOST_OUTCOMES
        ):
            return None
        listed = []
        with metered(1000 * _WORK):
            for outcome, weight in outcomes(sources):
                at = terms.substitution(outcome)
                values = {name: as_python(entrywise(at, each)) for name, each in quantities.items()}
                listed.append(Outcome(float(as_python(weight)), values))
        return listed

    def statements(self) -> tuple[Formula, ...]:
        """The point as a counterexample shows it."""
        with metered(_WORK):
            return statements(self._point)


def _trials(
    givens: Givens, about: Node, seed: int, fixed: Mapping[str, Any], test: Callable[[Point], Finding]
) -> Trials:
    values = {name: from_python(x) for name, x in fixed.items()}
    for name, x in list(values.items()):
        shape = givens.symbols[name].node.shape
        sizes = zip(shape, (x.height, x.width), strict=True) if shape else ()
        values |= {size.name: from_python(count) for size, count in sizes if size.op == "symbol"}
    plan = plan_for(givens.unfolded(), about.free | values.keys(), about)
    return Trials(plan, test, Random(seed), fixed=values)


def _admitted(trials: Trials) -> Iterator[Trial]:
    while True:
        for style, _ in zip(cycle((_TAME, _TAME, PLAIN, VARIED)), range(_PATIENCE)):
            if (trial := trials.fresh(style, _WORK)).point:
                break
        else:
            raise QuodError(f"no point found that satisfies the givens: {trial.finding.note}")
        yield trial


def admissible(
    givens: Givens, about: Node, seed: int = 0, fixed: Mapping[str, Any] | None = None
) -> Iterator[Sample]:
    """Endless points of moderate size for the symbols of `about`, which is unfolded."""
    trials = _trials(givens, about, seed, fixed or {}, lambda _: HOLDS)
    return (Sample(trial.point) for trial in _admitted(trials) if trial.point)


def smallest_failure(
    givens: Givens,
    about: Node,
    fails: Callable[[Sample], bool],
    count: int,
    seed: int = 0,
    fixed: Mapping[str, Any] | None = None,
) -> Sample | None:
    """The first of `count` admissible points that fails, after shrinking."""
    trials = _trials(
        givens, about, seed, fixed or {}, lambda at: Finding(Status.FAILS) if fails(Sample(at)) else HOLDS
    )
    for _, trial in zip(range(count), _admitted(trials), strict=False):
        if trial.refutes and (point := shrink(trial, trials, _WORK // 10).point):
            return Sample(point)
    return None
