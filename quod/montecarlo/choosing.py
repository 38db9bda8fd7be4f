"""Settings that satisfy the givens: the user's values, and the refuter's choice of the rest."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo.conversions import to_exact, to_numpy
from quod.montecarlo.finite import FiniteLaw
from quod.montecarlo.numeric import SPECTRA, completed, evaluate, python_name, shape_at
from quod.montecarlo.population import Population, laws_of, statement_of
from quod.montecarlo.samplers import OwnSampler
from quod.refute.evaluate import Value
from quod.refute.finding import HOLDS
from quod.refute.points.draws import Style
from quod.refute.points.plan import Plan, linked, plan_for
from quod.refute.trial import Trials
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.plain import plain, plain_name
from quod.tree.walk import has_moments

# Unequal sizes and uneven numbers, since at n = 2 or σ = 1 many wrong formulas are right.
_STYLES = (
    Style(("fine",), (3, 4, 5, 7), 0.0),
    Style(("small",), (3, 4, 5), 0.3),
    Style(("fine", "small"), (2, 3, 4, 6), 0.3),
    Style(("plain", "small"), (2, 3), 0.0),
)
_ATTEMPTS, _WORK = 60, 6_000_000
_BUILT_IN = ("distributed", "independent", "independent_members", "identical_members", "function_property")


class Chooser:
    """For unfolded givens, and the symbols that a claim names."""

    def __init__(self, givens: Givens, names: frozenset[str], sampler: OwnSampler | None, seed: int) -> None:
        symbols, facts = linked(givens, names | set(sampler.takes(givens).values() if sampler else ()))
        self.givens = Givens({symbol.node.name: symbol for symbol in symbols}, facts)
        self._declared, self._sampler, self._seed = givens, sampler, seed
        self._random = frozenset(symbol.node.name for symbol in symbols if symbol.random)
        self._derived = frozenset(fact.args[0].name for fact in facts if fact.op in SPECTRA)
        # Symbols with no named law and no sampler get a small table of outcomes from the refuter.
        self._tabled = frozenset() if sampler else self._random - self._derived - laws_of(self.givens).keys()
        self._drawn = self._random - self._tabled
        for fact in facts if not sampler else ():
            if fact.free & self._drawn and has_moments(fact):
                raise QuodError(f"no way is known to draw from named distributions so that {plain(fact)}")

    @property
    def description(self) -> str:
        if self._sampler:
            return "from the sampler"
        return ", ".join(plain_name(name.removesuffix("_")) for name in sorted(self._random - self._derived))

    @property
    def shortcuts(self) -> str:
        independence = any(fact.op == "independent" for fact in self.givens.facts)
        if self._sampler or len(self._drawn - self._derived) + bool(self._tabled) < 2 or independence:
            return ""
        return "Symbols with named distributions are drawn independently, though the givens do not say so."

    def populations(self, at: Mapping[str, Any]) -> Iterator[Population]:
        """Different ones, as long as they last; but at least one, or an error."""
        fixed = self._checked(at)
        plan = self._plan(fixed)
        if all(symbol.node.name in fixed for symbol in plan.symbols):
            yield self._population(fixed, {})
            return
        trials = Trials(plan, lambda _: HOLDS, Random(self._seed), fixed=to_exact(fixed))
        seen, work, obstacle = set(), _WORK, ""
        for style in itertools.islice(itertools.cycle(_STYLES), _ATTEMPTS):
            trial = trials.fresh(style, work)
            obstacle = trial.finding.note or obstacle
            if trial.point and (key := str(trial.preset)) not in seen:
                try:
                    population = self._population(fixed, trial.point.values)
                except QuodError as error:
                    if self._sampler:  # its faults are no matter of luck
                        raise
                    obstacle = str(error)
                else:
                    seen.add(key)
                    yield population
            if (work := work - trial.work) <= 0:
                break
        if not seen:
            raise QuodError(f"no setting was found that satisfies the givens: {obstacle or 'they clash'}")

    def _checked(self, at: Mapping[str, Any]) -> dict[str, Any]:
        fixed = {name: x if callable(x) else x[()] for name, x in completed(self._declared, at).items()}
        for name, value in fixed.items():
            symbol, called = self._declared.symbols[name], python_name(name)
            if symbol.random or name in self._derived:
                raise QuodError(
                    f"{called} is {'random' if symbol.random else 'computed'}, and cannot be fixed"
                )
            if symbol.parameters is not None:
                if not callable(value):
                    raise QuodError(f"{called} is a function")
            elif np.shape(value) != shape_at(name, self._declared, fixed) or not np.isfinite(value).all():
                kind = "a finite array of its declared shape" if symbol.node.shape else "one finite number"
                raise QuodError(f"{called} must be {kind}")
            elif symbol.integer and np.any(value % 1):
                raise QuodError(f"{called} must be whole")
        self._verify(fixed, fixed, self._declared)
        if self._sampler:
            told = {*fixed, *self._derived, *self._sampler.takes(self._declared).values()}
            told |= {size for name in told for size in self._declared.symbols[name].node.free}
            if untold := sorted(self._sampler.must_know - told):
                names = ", ".join(map(python_name, untold))
                raise QuodError(f"give {names} a value in `at`, or make it a parameter of the sampler")
        return {name: value for name, value in fixed.items() if name in self.givens.symbols}

    def _verify(self, values: Mapping[str, Any], about: Mapping[str, Any], givens: Givens) -> None:
        """Of the facts about these symbols, those that the values settle."""
        for fact in givens.facts:
            settled = fact.free <= values.keys() and not fact.free.isdisjoint(about)
            testable = statement_of(fact).op not in (*_BUILT_IN, *SPECTRA) and not has_moments(fact)
            if settled and testable and not np.all(evaluate(fact, givens, values)):
                raise QuodError(f"the setting breaks the given {plain(fact)}")

    def _plan(self, fixed: Mapping[str, Any]) -> Plan:
        facts = []
        for fact in self.givens.facts:
            if fact.op == "independent":
                tabled = [part for part in fact.args if part.free.isdisjoint(self._drawn)]
                facts += [fact.with_args(*tabled)] if len(tabled) > 1 else []
            elif fact.free.isdisjoint(self._drawn) and not fact.free <= fixed.keys():
                facts.append(_without_identity(fact))
        # A spectrum is left out, and so need not be rational, unless a fact constrains it.
        constrained = {name for fact in facts if fact.op not in SPECTRA for name in fact.free}
        unneeded = (
            self._drawn | (self._derived - constrained) | {name for name in fixed if callable(fixed[name])}
        )
        if stuck := [fact for fact in facts if fact.op not in _BUILT_IN + SPECTRA and fact.free & unneeded]:
            raise QuodError(f"give every symbol of {plain(stuck[0])} a value in `at`")
        symbols = sorted(self.givens.symbols.items(), key=lambda item: item[0] not in fixed)
        own = Givens(
            {name: symbol for name, symbol in symbols if name not in unneeded},
            tuple(fact for fact in facts if fact.free.isdisjoint(unneeded)),
        )
        sizes = plan_for(self.givens, frozenset(self.givens.symbols)).sizes
        return replace(plan_for(own, frozenset(own.symbols)), sizes=sizes, smooth=True)

    def _population(self, fixed: Mapping[str, Any], chosen: Mapping[str, Value]) -> Population:
        symbols = self.givens.symbols
        values = {
            name: fixed[name] if name in fixed else to_numpy(chosen[name], symbol.node)
            for name, symbol in symbols.items()
            if name not in self._random | self._derived
        }
        if self._tabled:
            law = FiniteLaw({symbols[name].node: chosen[name] for name in sorted(self._tabled)})
            population = Population(self.givens, values, law.draw, law)
        else:
            source = self._sampler.source(self._declared, values) if self._sampler else None
            population = Population(self.givens, values, source)
        if self._drawn:
            draws = population.draw(self._drawn, np.random.default_rng(0), 256)
            self._verify(values | draws, draws, self.givens)
        return population


def _without_identity(fact: Node) -> Node:
    """`c I ⪰ 0` as `c ≥ 0`, since a large matrix is slow in exact arithmetic."""
    if fact.op == "property" and fact.name == "positive semidefinite":
        *numbers, last = fact.args[0].args if fact.args[0].op == "mul" else fact.args
        if last.op == "identity" and not any(number.shape for number in numbers):
            return build.relation("ge", build.mul(*numbers), 0)
    return fact
