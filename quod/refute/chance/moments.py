"""Expectations of terms in independent sources: by listing outcomes, by moments, or by integrating one out."""

from collections.abc import Callable
from contextlib import suppress
from math import prod
from typing import Any

from flint import fmpq

from quod.refute.analysis.integrals import integrate_up
from quod.refute.analysis.pieces import KINKS, factors_of, pieces, switch_of
from quod.refute.analysis.roots import value_at, zero_between
from quod.refute.analysis.series import long_sum
from quod.refute.chance import sources as chance
from quod.refute.chance.simulation import simulate
from quod.refute.chance.sources import Coordinate, Finite, Named, Source, finite_only, outcomes, sources_of
from quod.refute.exact import terms
from quod.refute.exact.expansion import Expansion, Factors, coefficients_in, joined, polynomial
from quod.refute.exact.matrices import entries_of
from quod.refute.exact.meter import Undefined, Unknown, attempt, meter, spend
from quod.refute.exact.reals import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Real,
    finite,
    is_exactly,
    is_real,
    is_whole,
    sign,
)
from quod.refute.exact.terms import Scalar, Variable, divide, substitute

_FEW_OUTCOMES = 40
_Kept = frozenset[Source]


def expectation(term: Scalar, bounded: bool = False, kept: _Kept = frozenset()) -> Scalar:
    """Over every source but the kept ones. `bounded` says that the term is a condition."""
    if not sources_of(term):
        return term
    try:
        if kept or finite_only(sources_of(term)) or meter().left < 300_000:
            return _mean(term, kept)
        with attempt(meter().left // 2):
            return _mean(term, kept)
    except Undefined as error:
        raise Unknown(f"a random quantity is sometimes undefined: {error}") from error
    return simulate(term, bounded)


def _live(term: Scalar, kept: _Kept) -> list[Source]:
    return [source for source in sources_of(term) if source not in kept]


def _listing(term: Scalar, sources: list[Finite], kept: _Kept) -> Scalar:
    return terms.total(
        [weight * _mean(substitute(term, outcome), kept) for outcome, weight in outcomes(sources)]
    )


def _mean(term: Scalar, kept: _Kept) -> Scalar:
    live = _live(term, kept)
    if not live:
        return term
    finite_sources = finite_only(live)
    if finite_sources and (
        len(live) == 1 or prod(len(each.weights) for each in finite_sources) <= _FEW_OUTCOMES
    ):
        return _listing(term, finite_sources, kept)
    live += [x for source in live if isinstance(source, Coordinate) for x in source.siblings]
    parts = []
    alone: dict[Source, list[Scalar]] = {}
    known: dict[Any, Scalar] = {}
    for coefficient, factors in Expansion(live).monomials(term):
        groups = _independent_groups(factors, kept)
        if len(groups) == 1 and len(sources := _live(joined(factors), kept)) == 1 and not _is_power(factors):
            alone.setdefault(sources[0], []).append(
                coefficient * joined(factors)
            )  # one integral for them all
            continue
        for group in groups:
            if tuple(group) not in known:
                known[tuple(group)] = _of_group(group, kept)
        parts.append(terms.product([coefficient, *(known[tuple(group)] for group in groups)]))
    return terms.total(
        parts + [_integrating(terms.total(sums), source, kept) for source, sums in alone.items()]
    )


def _independent_groups(factors: Factors, kept: _Kept) -> list[Factors]:
    groups: list[tuple[set[Source], Factors]] = []
    for factor in factors:
        roots = set(map(chance.root_of, _live(factor[0], kept)))
        linked = [group for group in groups if group[0] & roots]
        groups = [group for group in groups if not group[0] & roots]
        groups.append((roots.union(*(g[0] for g in linked)), [*(f for g in linked for f in g[1]), factor]))
    return [group for _, group in groups]


def _is_power(factors: Factors) -> bool:
    return all(isinstance(atom, Named | Coordinate) and is_whole(k) and 0 <= k < 200 for atom, k in factors)


def _of_group(factors: Factors, kept: _Kept) -> Scalar:
    first = factors[0][0]
    if _is_power(factors) and isinstance(first, Named):
        return first.law.moment(int(factors[0][1].p), *first.parameters)
    if _is_power(factors) and isinstance(first, Coordinate):
        return chance.sphere_moment(len(first.siblings), [int(k.p) for _, k in factors])
    term = joined(factors)
    live = _live(term, kept)
    if not live:
        return term
    if merged := _merged(term, kept):
        return _mean(substitute(term, merged), kept)
    return _integrating(term, min(live, key=lambda source: not isinstance(source, Finite)), kept)


def _integrating(term: Scalar, source: Source, kept: _Kept) -> Scalar:
    if isinstance(source, Finite):
        return _listing(term, [source], kept)
    if isinstance(source, Coordinate):
        if any(other is not source and other in source.siblings for other in sources_of(term)):
            raise Unknown("an expectation over several coordinates of a sphere")
        return _mean(substitute(term, {source: chance.marginal(source)}), kept)
    assert isinstance(source, Named)
    weighted = term * source.density
    # A plain unknown stands in, so that what stays bound inside the result is no longer a source.
    x = Variable(source.positive)
    weighted = substitute(weighted, {source: x})
    if source.law.discrete:
        rest = long_sum(weighted, x, source.ends[0], INFINITY)
    else:
        rest = integrate_up(weighted, x, *source.ends)
    return _mean(rest, kept)


def _rotation(line: Scalar, kept: _Kept) -> tuple[dict[Any, Scalar], dict[Any, Scalar]] | None:
    """Exchanges two normal sources in a linear form for their combination and an independent remainder.

    Gives the old sources in terms of the new, and the combination in terms of the old.
    """
    live = _live(line, kept)
    form = polynomial(line, list(live), 1) or {}
    normals = [(live[key[0]], c) for key, c in form.items() if key and type(c) is fmpq]
    pair = [(x, c, x.parameters[0]) for x, c in normals if isinstance(x, Named) and x.name == "normal"][:2]
    if len(pair) < 2 or any(type(variance) is not fmpq for *_, variance in pair):
        return None
    (x, a, u), (y, b, v) = pair
    variance = a * a * u + b * b * v
    s, r = Named("normal", variance), Named("normal", u * v * variance)
    return {x: divide(a * u * s + b * r, variance), y: divide(b * v * s - a * r, variance)}, {
        s: a * x + b * y
    }


def _merged(term: Scalar, kept: _Kept) -> dict[Any, Scalar] | None:
    """Fewer sources under the term's only non-linear function of a sum: normal ones, or finite ones."""
    live = frozenset(_live(term, kept))
    parts = list(terms.subterms(term, live))
    inner = [part for part in parts if part.op not in ("add", "mul", "variable", "table", "exp")]
    inner = [part for part in inner if len(_live(part, kept)) > 1]
    if not inner:
        return None
    lines = [switch_of(part) if part.op in KINKS else part.args[0] for part in inner]
    rotation = _rotation(lines[0], kept)
    if rotation:
        # Only if every other sum moves along, so that the exchanges come to an end.
        remainder = sources_of(*rotation[0].values())[-1]
        moved = [Expansion([remainder]).simplified(substitute(line, rotation[0])) for line in lines]
        return rotation[0] if remainder not in sources_of(*moved) else None
    return _convolved(term, lines[0], kept)


def _convolved(term: Scalar, line: Scalar, kept: _Kept) -> dict[Any, Scalar] | None:
    live = finite_only(_live(line, kept))
    if not live or len(live) < 3 or line.op != "add":
        return None
    summands = [(part, _live(part, kept)) for part in line.args]
    if any(len(sources) > 1 or len(terms.unknowns_of(part)) > 1 for part, sources in summands):
        return None
    law = {ZERO: ONE}
    for source in [None, *live]:
        share = terms.total(part for part, sources in summands if sources == ([source] if source else []))
        steps = [
            (substitute(share, outcome), weight) for outcome, weight in outcomes([source] if source else [])
        ]
        if any(type(step) is not fmpq for step, _ in steps):
            return None
        before, law = law, {}
        for step, weight in steps:
            for value, mass in before.items():
                law[value + step] = terms.total((law.get(value + step, ZERO), mass * weight))
            spend(3 * len(before))
    change = {line: Finite(list(law.values())).taking(list(law))}
    return change if set(live).isdisjoint(sources_of(substitute(term, change))) else None


def conditional_mean(event: Scalar, known: list[Scalar], bounded: bool) -> Callable[[Scalar], Scalar]:
    """The mean given that an event happens, and given the values of some random quantities."""
    sources = sources_of(*known)
    if not sources:
        chance_of_event = expectation(event, bounded=True)
        return lambda term: divide(expectation(term * event, bounded), chance_of_event)
    if finite_sources := finite_only(sources):
        return _given_cells(event, _cells(known, finite_sources))
    forward: list[dict[Any, Scalar]] = []
    backward: list[dict[Any, Scalar]] = []
    kept: _Kept = frozenset()
    for quantity in known:
        while rotation := _rotation(_through(quantity, forward), kept):
            forward.append(rotation[0])
            backward.insert(0, rotation[1])
        kept |= _revealed(Expansion(sources_of(line := _through(quantity, forward))).simplified(line), kept)

    def mean(term: Scalar) -> Scalar:
        parts = [expectation(_through(part, forward), kept=kept) for part in (term * event, event)]
        return _through(divide(*parts), backward)

    return mean


def _through(term: Scalar, changes: list[dict[Any, Scalar]]) -> Scalar:
    for change in changes:
        term = substitute(term, change)
    return term


def _revealed(quantity: Scalar, kept: _Kept) -> _Kept:
    """The one source, besides the kept ones, whose value is exactly what the quantity tells."""
    live = _live(quantity, kept)
    if len(live) == 1 and not isinstance(live[0], Coordinate):
        line = coefficients_in(quantity, live[0], 1)
        if line and is_real(line[1]) and sign(line[1]):
            return frozenset(live)
    if live:
        raise Unknown("conditioning on this random quantity cannot be evaluated")
    return frozenset()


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


def median(term: Scalar) -> Real:
    """Only where there is just one."""
    sources = sources_of(term)
    if not sources:
        return term
    if all(
        isinstance(source, Finite) or (isinstance(source, Named) and source.law.discrete)
        for source in sources
    ):
        return _discrete_median(term, sources)
    t = Variable()
    excess = HALF - expectation(terms.greater(term, t))
    for reach in (fmpq(4**k) for k in range(12)):
        if [sign(value_at(excess, t, end)) for end in (-reach, reach)] == [-1, 1]:
            return zero_between(excess, t, -reach, reach, fmpq(1, 2**60))
    raise Unknown("a median could not be bracketed")


def _discrete_median(term: Scalar, sources: list[Source]) -> Real:
    if finite_sources := finite_only(sources):
        values = [finite(substitute(term, outcome)) for outcome, _ in outcomes(finite_sources)]
    else:
        values = [finite(substitute(term, dict.fromkeys(sources, fmpq(k)))) for k in range(1, 40)]
    for value in values:
        if all(expectation(terms.greater(*pair)) < HALF for pair in ((term, value), (value, term))):
            return value
    raise Unknown("there may be more than one median")


def independent(values: list[Any]) -> Scalar:
    """True where no two share a source. Others may be independent too, so nothing is said of them."""
    roots = [root for value in values for root in set(map(chance.root_of, sources_of(*entries_of(value))))]
    if len(roots) != len(set(roots)):
        raise Unknown("independence could not be verified")
    return ONE


def always(condition: Scalar) -> bool:
    """Whether a condition is certain to hold, with probability one."""
    if not sources_of(condition):
        return is_exactly(condition, ONE)
    return all(map(_surely, factors_of(condition)))


def _surely(condition: Scalar) -> bool:
    sources = sources_of(condition)
    if (finite_sources := finite_only(sources)) is not None:
        return all(is_exactly(substitute(condition, outcome), ONE) for outcome, _ in outcomes(finite_sources))
    if len(sources) == 1 and isinstance(source := sources[0], Named) and source.law.discrete:
        stretches = list(pieces(condition, source, source.ends[0], INFINITY))
        ends = [terms.apply("floor", stretch.low) for stretch in stretches]
        return all(
            is_exactly(x, ONE)
            for x in [*(s.term for s in stretches), *(substitute(condition, {source: e}) for e in ends)]
        )
    with suppress(Undefined):
        return is_exactly(_mean(ONE - condition, frozenset()), ZERO)
    return False
