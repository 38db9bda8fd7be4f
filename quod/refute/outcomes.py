"""Outcomes of the sources, each with a neighbourhood that has positive probability."""

from collections.abc import Iterator
from itertools import islice
from math import prod

from flint import arb, fmpq

from quod.refute.chance.moments import expectation
from quod.refute.chance.sources import Coordinate, Finite, Named, Source, outcomes
from quod.refute.exact.meter import Unknown
from quod.refute.exact.reals import Real, is_real, sign
from quod.refute.points.draws import Domain, Draws, Key
from quod.refute.points.structures import Maker

Outcome = dict[Source, Real]
_MOST = 64


def _inside(source: Named, draws: Draws, key: Key) -> Real | None:
    ends = [end if is_real(end) else None for end in source.ends]
    if any(type(end) is arb for end in ends) or (source.name == "geometric" and not source.parameters[0] < 1):
        return None
    open_ends = () if source.law.discrete else tuple(end for end in ends if end is not None)
    domain = Domain(ends[0], ends[1], open_ends, source.law.discrete)
    value = draws.number(key, domain)
    return value if value in domain else None


def typical_outcomes(sources: list[Source], draws: Draws) -> Iterator[tuple[Outcome, Outcome]]:
    """Each is a value for every source, and then balls around the values of the continuous ones."""
    if len(sources) == 1 and isinstance(only := sources[0], Finite):
        for k, weight in enumerate(only.weights):
            if sign(expectation(weight)) == 1:
                yield {only: fmpq(k)}, {only: fmpq(k)}
        return
    if any(source.parents for source in sources):
        raise Unknown("outcomes of a law with random parameters cannot be listed")
    centre: Outcome = {}
    around: Outcome = {}
    finite = [source for source in sources if isinstance(source, Finite)]
    for k, source in enumerate(sources):
        if isinstance(source, Coordinate) and source not in centre:
            unit = Maker(draws, ("outcome", k), len(source.siblings), 1).orthonormal()
            centre.update(zip(source.siblings, unit.entries, strict=True))
        elif isinstance(source, Named):
            centre[source] = _inside(source, draws, ("outcome", k))
            if centre[source] is None:
                return
    for source, value in centre.items():
        discrete = isinstance(source, Named) and source.law.discrete
        around[source] = value if discrete else value + arb(0, 2.0**-100)
    if prod(len(source.weights) for source in finite) <= _MOST:
        listed = [outcome for outcome, weight in islice(outcomes(finite), _MOST) if sign(weight) == 1]
    else:
        possible = [
            [fmpq(j) for j, weight in enumerate(each.weights) if sign(weight) == 1] for each in finite
        ]
        listed = [{each: draws.pick(("outcome", k, "of"), possible[k]) for k, each in enumerate(finite)}]
    for outcome in listed:
        yield centre | outcome, around | outcome
