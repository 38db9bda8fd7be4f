"""Means by simulation, where no exact method applies."""

from collections.abc import Sequence
from math import log, sqrt
from typing import Any

from flint import arb, fmpq

from quod.refute.chance.sources import Coordinate, Finite, Named, Source, sources_of
from quod.refute.exact import floats, terms
from quod.refute.exact.meter import Unknown, meter, spend
from quod.refute.exact.reals import Real, is_exactly, is_real, to_float
from quod.refute.exact.terms import Scalar, unknowns_of
from quod.tables.distributions import DISTRIBUTIONS

DRAWS = 100_000
# For one interval; a search has work for fewer than a hundred of them.
_ERROR_RATE = 1e-12
_AUDITED = 200
_NO_METHOD = "an expectation could not be computed"


def _parameters(source: Source) -> Sequence[Scalar]:
    return (
        source.weights
        if isinstance(source, Finite)
        else source.parameters
        if isinstance(source, Named)
        else ()
    )


def _sample(rng: Any, source: Source, drawn: dict[Any, Any]) -> None:
    if isinstance(source, Finite):
        weights = [to_float(weight) for weight in source.weights]
        drawn[source] = rng.choice(len(weights), DRAWS, p=weights) * 1.0
    elif isinstance(source, Coordinate):
        points = DISTRIBUTIONS["uniform_sphere"].sample(rng, DRAWS, len(source.siblings))
        drawn.update(zip(source.siblings, points.T, strict=True))
    elif isinstance(source, Named):
        centre = [0.0] if source.name in ("normal", "laplace") else []
        drawn[source] = DISTRIBUTIONS[source.name].sample(
            rng, DRAWS, *centre, *map(to_float, source.parameters)
        )


def _audit(condition: Scalar, drawn: dict[Any, Any], values: Any) -> None:
    """Floats can cancel or overflow unnoticed, so some of the draws are decided again in balls."""
    for k in range(_AUDITED):
        outcome = {source: fmpq(*float(column[k]).as_integer_ratio()) for source, column in drawn.items()}
        if values[k] in (0, 1) and not is_exactly(terms.substitute(condition, outcome), fmpq(int(values[k]))):
            raise Unknown(_NO_METHOD)


def simulate(term: Scalar, bounded: bool) -> Real:
    """For a condition, Hoeffding's interval, widened by the draws that rounding leaves in doubt.

    Any other mean gets a normal interval, which is only an estimate.
    """
    floats.require_budget(_NO_METHOD)
    sources = sources_of(term)
    if any(unknowns_of(value) for source in sources for value in _parameters(source)):
        raise Unknown(_NO_METHOD)
    parts = list(terms.subterms(term, unknowns_of(term)))
    numbers = [arg for part in parts for arg in part.args if is_real(arg)]
    numbers += [value for source in sources if isinstance(source, Named) for value in _parameters(source)]
    tame = all(number == 0 or 1e-3 < abs(to_float(number)) < 1e3 for number in numbers)
    if len(sources) != len(unknowns_of(term)) or len(parts) > 400 or not tame:
        raise Unknown(_NO_METHOD)
    spend(30_000 + 3000 * len(sources) + 300 * len(parts))
    import numpy as np

    rng = np.random.default_rng(len(parts))
    drawn: dict[Any, Any] = {}
    for source in sources:
        if source not in drawn:
            _sample(rng, source, drawn)
    values = floats.evaluate(term, drawn, doubt=1e-9 if bounded else 0.0)
    meter().simulated = True
    if bounded:
        _audit(term, drawn, values)
        doubtful = float(np.isnan(values).mean())
        reach = sqrt(log(2 / _ERROR_RATE) / (2 * DRAWS))
        return arb(float(np.nansum(values)) / DRAWS + doubtful / 2, reach + doubtful / 2)
    meter().estimated = True
    with np.errstate(all="ignore"):
        return arb(float(values.mean()), 5 * float(values.std()) / sqrt(DRAWS) + 1e-12)
