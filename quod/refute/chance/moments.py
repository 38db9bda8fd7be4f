"""Expectations of terms in sources: by listing outcomes, by moments, or by integrating one out."""

from contextlib import suppress
from math import prod
from typing import Any

from flint import fmpq

from quod.refute.analysis.integrals import integrate_up
from quod.refute.analysis.pieces import factors_of, pieces
from quod.refute.analysis.roots import value_at, zero_between
from quod.refute.analysis.series import long_sum
from quod.refute.chance import sources as chance
from quod.refute.chance.merging import merged
from quod.refute.chance.simulation import simulate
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
from quod.refute.chance.truncation import truncated
from quod.refute.exact import terms
from quod.refute.exact.expansion import Expansion, Factors, joined
from quod.refute.exact.matrices import entries_of
from quod.refute.exact.meter import Undefined, Unknown, attempt, meter
from quod.refute.exact.reals import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Real,
    finite,
    is_exactly,
    is_whole,
    sign,
)
from quod.refute.exact.terms import Scalar, Term, Variable, substitute

_FEW_OUTCOMES = 40


def expectation(term: Scalar, bounded: bool = False, kept: Kept = frozenset()) -> Scalar:
    """Over every source but the kept ones. `bounded` says that the term is a condition."""
    if not sources_of(term):
        return term
    try:
        if kept or finite_only(sources_of(term)) or meter().left < 300_000:
            return _mean(term, kept)
        with attempt(min(meter().left // 2, 150_000 if bounded else 300_000)):
            return _mean(term, kept)
    except Undefined as error:
        raise Unknown(f"a random quantity is sometimes undefined: {error}") from error
    return simulate(term, bounded)


def _listing(term: Scalar, sources: list[Finite], kept: Kept) -> Scalar:
    return terms.total(
        [weight * _mean(substitute(term, outcome), kept) for outcome, weight in outcomes(sources)]
    )


def _mean(term: Scalar, kept: Kept) -> Scalar:
    live = live_in(term, kept)
    if not live:
        return term
    if children := [source for source in live if not kept.issuperset(source.parents)]:
        # The tower rule: the youngest first, given all else.
        others = frozenset(chance.with_ancestors(live)) - {children[-1]}
        return _mean(_mean(term, kept | others), kept)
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
        if (
            len(groups) == 1
            and len(sources := live_in(joined(factors), kept)) == 1
            and not _is_power(factors)
        ):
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


def _independent_groups(factors: Factors, kept: Kept) -> list[Factors]:
    groups: list[tuple[set[Source], Factors]] = []
    for factor in factors:
        roots = set(map(chance.root_of, live_in(factor[0], kept)))
        linked = [group for group in groups if group[0] & roots]
        groups = [group for group in groups if not group[0] & roots]
        groups.append((roots.union(*(g[0] for g in linked)), [*(f for g in linked for f in g[1]), factor]))
    return [group for _, group in groups]


def _is_power(factors: Factors) -> bool:
    return all(isinstance(atom, Named | Coordinate) and is_whole(k) and 0 <= k < 200 for atom, k in factors)


def _of_group(factors: Factors, kept: Kept) -> Scalar:
    first = factors[0][0]
    if _is_power(factors) and isinstance(first, Named):
        return first.law.moment(int(factors[0][1].p), *first.parameters)
    if _is_power(factors) and isinstance(first, Coordinate):
        return chance.sphere_moment(len(first.siblings), [int(k.p) for _, k in factors])
    term = joined(factors)
    live = live_in(term, kept)
    if not live:
        return term
    if change := merged(term, kept):
        return _mean(substitute(term, change), kept)
    counts = [source for source in live if isinstance(source, Named) and source.law.discrete]
    if len(counts) == len(sources_of(term)) == len(live) > 1:
        return truncated(term, counts, expectation)
    order = factors[0][1]
    extreme = len(factors) == 1 and first.op in ("max", "min") and is_whole(order) and order > 0
    if extreme and len(live) > 1 and not finite_only(live) and _are_apart(first, kept):
        return _by_tails(first, order, kept)
    return _integrating(term, min(live, key=lambda source: not isinstance(source, Finite)), kept)


def _are_apart(extreme: Term, kept: Kept) -> bool:
    """Whether no two of the quantities under a maximum or minimum share a source."""
    sides = [set(map(chance.root_of, live_in(arg, kept))) for arg in extreme.args]
    nested = (arg for arg in extreme.args if isinstance(arg, Term) and arg.op == extreme.op)
    return sides[0].isdisjoint(sides[1]) and all(_are_apart(arg, kept) for arg in nested)


def _by_tails(quantity: Scalar, order: Real, kept: Kept) -> Scalar:
    """A moment from the distribution function, which for an extreme of independent ones is a product."""
    t = Variable(positive=True)
    above, below = (_mean(terms.greater(*pair), kept) for pair in ((quantity, t), (-t, quantity)))
    slope = order * terms.power(t, order - 1)
    return integrate_up(slope * (above + terms.power(-ONE, order) * below), t, ZERO, INFINITY)


def _integrating(term: Scalar, source: Source, kept: Kept) -> Scalar:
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
    """True where no two share a source, or where a small joint table factorises."""
    sources = [chance.with_ancestors(sources_of(*entries_of(value))) for value in values]
    roots = [root for own in sources for root in set(map(chance.root_of, own))]
    if len(roots) == len(set(roots)):
        return ONE
    shared = finite_only(list(dict.fromkeys(roots)))
    if not shared or any(each.parents for each in shared) or prod(len(each.weights) for each in shared) > 256:
        raise Unknown("independence could not be verified")
    joint: dict[tuple[Any, ...], Real] = {}
    margins: list[dict[Any, Real]] = [{} for _ in values]
    for outcome, weight in outcomes(shared):
        cell = tuple(tuple(map(terms.substitution(outcome), entries_of(value))) for value in values)
        if any(type(x) is not fmpq for part in (*cell, [weight]) for x in part):
            raise Unknown("independence could not be verified")
        for table, key in zip((joint, *margins), (cell, *cell), strict=True):
            table[key] = table.get(key, ZERO) + weight
    factorises = all(
        mass == prod(m[key] for m, key in zip(margins, cell, strict=True)) for cell, mass in joint.items()
    )
    return ONE if factorises else ZERO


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
