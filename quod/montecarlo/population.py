"""Draws the random symbols of some givens, at one setting of the others."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo.finite import FiniteLaw
from quod.montecarlo.numeric import SPECTRA, evaluate, python_name
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.plain import plain
from quod.tree.walk import instance, variable_of

Draws = dict[str, Any]
"""By symbol, with a draw along the first axis."""
Source = Callable[[np.random.Generator, int], Draws]


def statement_of(fact: Node) -> Node:
    """A fact without its `for all`s."""
    return statement_of(fact.args[3]) if fact.op == "forall" else fact


def laws_of(givens: Givens) -> dict[str, Node]:
    """The fact that gives each symbol its named distribution."""
    laws: dict[str, Node] = {}
    for fact in givens.facts:
        if statement_of(fact).op == "distributed":
            name = variable_of(statement_of(fact).args[0]).name
            if laws.setdefault(name, fact) != fact:
                raise QuodError(f"{python_name(name)} is given more than one distribution")
    return laws


class Population:
    """`source` supplies some symbols. The rest follow their laws, independently but for random parameters."""

    def __init__(
        self, givens: Givens, values: Mapping[str, Any], source: Source | None, law: FiniteLaw | None = None
    ) -> None:
        self.givens, self.values, self._source = givens, dict(values), source
        self.law = law  # if the source is one that quod chose
        self._laws = laws_of(givens)
        self._spectra = {f.args[0].name: f.args[1] for f in givens.facts if f.op in SPECTRA}

    def draw(self, names: frozenset[str], rng: np.random.Generator, size: int) -> Draws:
        """Of the random symbols among these, and of any that they depend on."""
        draws = self._source(rng, size) if self._source else {}

        def ensure(wanted: frozenset[str], waiting: frozenset[str]) -> None:
            for name, symbol in self.givens.symbols.items():
                if name not in wanted or not symbol.random or name in draws:
                    continue
                if name in self._spectra:
                    ensure(self._spectra[name].free, waiting)
                elif name in waiting or name not in self._laws:
                    raise QuodError(f"nothing says how to draw {python_name(name)}")
                else:
                    ensure(statement_of(self._laws[name]).args[1].free, waiting | {name})
                    draws[name] = self._symbol(name, self.values | draws, rng, size)

        ensure(names, frozenset())
        return draws

    def _symbol(self, name: str, known: Draws, rng: np.random.Generator, size: int) -> Any:
        fact, symbol = self._laws[name], self.givens.symbols[name]
        target, law = statement_of(fact).args
        if fact.op == "distributed" and target == symbol.node:
            return self._sample(law, known, rng, size)
        if fact.op != "forall" or fact.args[1:3] != (build.ONE, symbol.count) or fact.args[3].op == "forall":
            raise QuodError(f"only a whole symbol or family can be drawn, not {plain(target)}")
        count = int(evaluate(fact.args[2], self.givens, self.values))
        if fact.args[0].name in law.free or self.givens.random_names(law):
            members = np.stack([self._sample(own, known, rng, size) for own in _members(fact, count)])
        else:
            members = self._sample(law, known, rng, count * size)
            members = members.reshape(count, size, *members.shape[1:])
        return np.moveaxis(members, 0, 1)  # each member's draws stay together in memory

    def _sample(self, law: Node, known: Draws, rng: np.random.Generator, size: int) -> Any:
        parameters = [evaluate(parameter, self.givens, known) for parameter in law.args]
        if law.name == "normal" and law.shape and parameters[1].ndim == 2:
            return parameters[0] + _centred_normal(parameters[1], rng, size)
        if any(
            np.ndim(value) > len(like.shape) - build.is_vector(like) > 0
            for value, like in zip(parameters, law.args, strict=True)
        ):
            raise QuodError(f"{plain(law)} cannot be drawn with a random array as its parameter")
        try:
            return DISTRIBUTIONS[law.name].sample(rng, size, *parameters)
        except (TypeError, ValueError):
            raise QuodError(f"{plain(law)} cannot be drawn with these parameters") from None


def _centred_normal(covariance: Any, rng: np.random.Generator, size: int) -> Any:
    variances = np.diagonal(covariance)
    if np.count_nonzero(covariance) == np.count_nonzero(variances):  # spares a factorisation and a product
        return rng.standard_normal((size, len(variances))) * np.sqrt(variances)
    return DISTRIBUTIONS["normal"].sample(rng, size, np.zeros(len(variances)), covariance)


def _members(fact: Node, count: int) -> Iterator[Node]:
    return (instance(fact, build.number(place + 1)).args[1] for place in range(count))
