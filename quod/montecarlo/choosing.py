"""Settings that satisfy the givens: the user's values, and the refuter's choice of the rest."""

import inspect
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo.conversions import as_argument, shaped, to_exact, to_numpy
from quod.montecarlo.numeric import SPECTRA, completed, evaluate, python_name, symbol_called
from quod.montecarlo.population import Draws, Population, Source, laws_of, statement_of
from quod.montecarlo.sides import has_moment
from quod.refute.chance.sources import finite_only, sources_of
from quod.refute.evaluate import Scope, Value
from quod.refute.exact import floats
from quod.refute.exact.matrices import Matrix, entries_of
from quod.refute.exact.meter import NoValue, OutOfWork, meter, metered
from quod.refute.exact.reals import to_float
from quod.refute.finding import HOLDS
from quod.refute.points.construct import Point, place
from quod.refute.points.draws import Draws as Choices
from quod.refute.points.draws import NoPoint, Style
from quod.refute.points.plan import Plan, linked, plan_for
from quod.refute.show import counterexample
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.plain import plain, plain_name

# Unequal sizes and uneven numbers, since at n = 2 or σ = 1 many wrong formulas are right.
_STYLES = (
    Style(("fine",), (3, 4, 5, 7), 0.0),
    Style(("small",), (3, 4, 5), 0.3),
    Style(("fine", "small"), (2, 3, 4, 6), 0.3),
    Style(("plain", "small"), (2, 3), 0.0),
)
_ATTEMPTS, _WORK = 60, 6_000_000
_BUILT_IN = ("distributed", "independent", "independent_members", "identical_members", "function_property")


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
                expected = (size, *_shape(name, givens, values))
                if array.shape != expected or array.dtype.kind not in "biuf":
                    found = f"shape {array.shape}" if array.dtype.kind in "biuf" else "no real numbers"
                    raise QuodError(f"the sampler returned {found} where {size} draws have shape {expected}")
            return arrays

        return draw


def _shape(name: str, givens: Givens, values: Mapping[str, Any]) -> tuple[int, ...]:
    symbol = givens.symbols[name]
    of_matrices = len(symbol.member_shape) == 2 and symbol.node.shape == symbol.member_shape
    sizes = ((symbol.count,) if symbol.count and of_matrices else ()) + symbol.node.shape
    lengths = tuple(int(evaluate(size, givens, values)) for size in sizes)
    return lengths[:-1] if sizes and not sizes[-1].free and lengths[-1] == 1 else lengths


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
            if fact.free & self._drawn and has_moment(fact):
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
            yield self._population(fixed, None)
            return
        seen, work, obstacle = set(), _WORK, QuodError("no setting was found that satisfies the givens")
        exact = {name: to_exact(value) for name, value in fixed.items() if not callable(value)}
        for attempt, style in zip(range(_ATTEMPTS), itertools.cycle(_STYLES)):
            point = Point(plan, Choices(Random(f"{self._seed} {attempt}"), style), Scope(exact))
            try:
                with metered(work) as budget:
                    _complete(point, fixed)
                    population = self._population(fixed, point)
            except NoPoint as failure:
                clash = [plain(part) for part in failure.args if isinstance(part, Node)]
                obstacle = QuodError(f"no setting was found at which {clash[0]}") if clash else obstacle
            except (NoValue, OutOfWork) as error:
                cause = str(error) or "it takes too much work"
                obstacle = QuodError(f"no setting could be chosen ({cause}); give the arrays in `at`")
            except QuodError as error:
                obstacle = error
            else:
                if (key := repr(population.values) + population.tables) not in seen:
                    seen.add(key)
                    yield population
            if (work := budget.left) <= 0:
                break
        if not seen:
            raise obstacle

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
            elif np.shape(value) != _shape(name, self._declared, fixed) or not np.isfinite(value).all():
                raise QuodError(
                    f"{called} must be {'an array of its declared shape' if symbol.node.shape else 'one number'}, and finite"
                )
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
            testable = statement_of(fact).op not in (*_BUILT_IN, *SPECTRA) and not has_moment(fact)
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
        unneeded = self._drawn | (self._derived - constrained)
        symbols = sorted(self.givens.symbols.items(), key=lambda item: item[0] not in fixed)
        own = Givens(
            {name: symbol for name, symbol in symbols if name not in unneeded},
            tuple(fact for fact in facts if fact.free.isdisjoint(unneeded)),
        )
        sizes = plan_for(self.givens, frozenset(self.givens.symbols)).sizes
        return replace(plan_for(own, frozenset(own.symbols)), sizes=sizes, smooth=True)

    def _population(self, fixed: Mapping[str, Any], point: Point | None) -> Population:
        values, source, tables = dict(fixed), None, ""
        symbols = self.givens.symbols
        if point:
            chosen = point.values.keys() - self._random - self._derived
            values |= {name: to_numpy(point.values[name], symbols[name].node) for name in chosen}
        if point and self._tabled:
            source = partial(
                _draw_tables, {symbols[name].node: point.values[name] for name in sorted(self._tabled)}
            )
            only = replace(point.plan, symbols=tuple(s for s in point.plan.symbols if s.random))
            tables = "; ".join(map(str, counterexample(replace(point, plan=only), HOLDS, False).point))
        values = {name: values[name] for name in symbols if name in values}
        if self._sampler:
            source = self._sampler.source(self._declared, values)
        population = Population(self.givens, values, source, tables)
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


def _complete(point: Point, fixed: Mapping[str, Any]) -> None:
    """Each fact falls to the last of its symbols that is not fixed."""
    stages = point.draws.pick(("order",), point.plan.orders)
    known = set(fixed)
    waiting = [fact for stage in stages for fact in stage.facts if not fact.free <= known]
    for stage in (stage for stage in stages if not stage.names <= fixed.keys()):
        known |= stage.names
        due = tuple(fact for fact in waiting if fact.free <= known)
        waiting = [fact for fact in waiting if fact not in due]
        point.scope = place(replace(stage, facts=due), point)
        point.values.update(point.scope.values)
    if waiting or meter().estimated or meter().simulated:
        raise NoPoint(*waiting)


def _draw_tables(values: Mapping[Node, Value], rng: np.random.Generator, size: int) -> Draws:
    sources = finite_only(sources_of(*(entry for value in values.values() for entry in entries_of(value))))
    if sources is None:
        raise QuodError("no finite distribution was found that satisfies the givens")
    outcomes = {
        each: rng.choice(len(each.weights), size, p=list(map(to_float, each.weights))) for each in sources
    }

    def drawn(value: Value) -> Any:
        if isinstance(value, tuple | list | Matrix):
            return np.stack([drawn(part) for part in (value.rows if isinstance(value, Matrix) else value)])
        return np.broadcast_to(floats.evaluate(value, outcomes), size)

    with metered(_WORK):
        return {like.name: shaped(np.moveaxis(drawn(value), -1, 0), like) for like, value in values.items()}
