"""Means given an event, or given the values of random quantities."""

from collections.abc import Callable
from typing import Any

from flint import fmpq

from quod.refute.chance.merging import Change, rotation
from quod.refute.chance.moments import expectation
from quod.refute.chance.sources import (
    Coordinate,
    Finite,
    Kept,
    Named,
    Source,
    finite_only,
    live_in,
    outcomes,
    sources_of,
)
from quod.refute.exact import terms
from quod.refute.exact.expansion import Expansion, coefficients_in
from quod.refute.exact.meter import Singular, Unknown
from quod.refute.exact.reals import (
    ZERO,
    is_exactly,
    is_real,
    sign,
)
from quod.refute.exact.terms import Scalar, divide, substitute

_NO_METHOD = "conditioning on this random quantity cannot be evaluated"


def conditional_mean(event: Scalar, known: list[Scalar], bounded: bool) -> Callable[[Scalar], Scalar]:
    """The mean given that an event happens, and given the values of some random quantities."""
    sources = sources_of(*known)
    if not sources:
        chance_of_event = expectation(event, bounded=True)
        return lambda term: divide(expectation(term * event, bounded), chance_of_event)
    if finite_sources := finite_only(sources):
        return _given_cells(event, _cells(known, finite_sources))
    forward, backward, revealed = _separated(known)
    given = _given_sources(event, forward, frozenset(revealed))
    return lambda term: _through(given(term), backward)


def mean_at(event: Scalar, gaps: list[Scalar]) -> Callable[[Scalar], Scalar]:
    """The mean given that linear forms in continuous sources are zero, by the conditional density."""
    forward, _, revealed = _separated(gaps)
    if len(revealed) != len(gaps):
        raise Unknown(_NO_METHOD)
    place: Change = {}
    for source, (constant, slope) in revealed.items():
        place[source] = divide(-substitute(constant, place), slope)
        low, high = source.ends if isinstance(source, Named) else (ZERO, ZERO)
        if is_exactly(terms.greater(place[source], low) * terms.greater(high, place[source]), ZERO):
            raise Singular("a condition lies outside the support")
    given = _given_sources(event, forward, frozenset(revealed))
    return lambda term: substitute(given(term), place)


def _separated(known: list[Scalar]) -> tuple[list[Change], list[Change], dict[Source, list[Scalar]]]:
    """Changes of sources, there and back, after which each quantity is a line in one more source."""
    forward: list[Change] = []
    backward: list[Change] = []
    revealed: dict[Source, list[Scalar]] = {}
    for quantity in known:
        while turn := rotation(_changed(quantity, forward), frozenset(revealed)):
            forward.append(turn[0])
            backward.insert(0, turn[1])
        revealed |= _revealed(_changed(quantity, forward), frozenset(revealed))
    return forward, backward, revealed


def _given_sources(event: Scalar, forward: list[Change], kept: Kept) -> Callable[[Scalar], Scalar]:
    def mean(term: Scalar) -> Scalar:
        # A change of sources would not reach a law's parameters, and a child tells about its parent.
        if any(source.parents for source in (*kept, *(sources_of(term, event) if forward else ()))):
            raise Unknown(_NO_METHOD)
        return divide(*(expectation(_through(part, forward), kept=kept) for part in (term * event, event)))

    return mean


def _changed(quantity: Scalar, changes: list[Change]) -> Scalar:
    quantity = _through(quantity, changes)
    return Expansion(sources_of(quantity)).simplified(quantity)


def _through(term: Scalar, changes: list[dict[Any, Scalar]]) -> Scalar:
    for change in changes:
        term = substitute(term, change)
    return term


def _revealed(quantity: Scalar, kept: Kept) -> dict[Source, list[Scalar]]:
    """The one source, besides the kept ones, whose value is exactly what the quantity tells."""
    live = live_in(quantity, kept)
    if len(live) == 1 and not isinstance(live[0], Coordinate):
        line = coefficients_in(quantity, live[0], 1)
        if line and is_real(line[1]) and sign(line[1]):
            return {live[0]: line}
    if live:
        raise Unknown(_NO_METHOD)
    return {}


def _cells(known: list[Scalar], sources: list[Finite]) -> list[Scalar]:
    """The conditions that the known quantities take each of their values."""
    seen = {}
    for outcome, _ in outcomes(sources):
        values = tuple(map(terms.substitution(outcome), known))
        if any(type(value) is not fmpq for value in values):
            raise Unknown("conditioning on a quantity with irrational values")
        seen[values] = terms.product(map(terms.equal, known, values))
    return list(seen.values())


def _given_cells(event: Scalar, cells: list[Scalar]) -> Callable[[Scalar], Scalar]:
    chances = [(cell, expectation(cell * event)) for cell in cells]
    return lambda term: terms.total(cell * divide(expectation(term * event * cell), p) for cell, p in chances)
