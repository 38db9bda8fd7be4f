"""Exchanging several sources for fewer, where a sum of them has a known law."""

from typing import Any

from flint import fmpq

from quod.refute.analysis.pieces import KINKS, switch_of
from quod.refute.chance.sources import Finite, Kept, Named, finite_only, live_in, outcomes, sources_of
from quod.refute.exact import terms
from quod.refute.exact.expansion import Expansion, polynomial
from quod.refute.exact.matrices import Matrix, rank
from quod.refute.exact.meter import spend
from quod.refute.exact.reals import HALF, ONE, ZERO, Real
from quod.refute.exact.terms import Scalar, divide, substitute

Change = dict[Any, Scalar]
_Form = dict[tuple[int, ...], Scalar]


def rotation(line: Scalar, kept: Kept) -> tuple[Change, Change] | None:
    """Exchanges two normal or gamma sources in a line for their combination and an independent remainder.

    Gives the old sources in terms of the new, and the new in terms of the old.
    """
    live = live_in(line, kept)
    form = polynomial(line, list(live), 1) or {}
    slopes = [(live[key[0]], c) for key, c in form.items() if key and type(c) is fmpq]
    named = [(x, c) for x, c in slopes if isinstance(x, Named) and all(type(p) is fmpq for p in x.parameters)]
    pair = [(x, c, x.parameters[0]) for x, c in named if x.name == "normal"][:2]
    if len(pair) < 2:
        return _split([(x, c) for x, c in named if x.name == "gamma"][:2])
    (x, a, u), (y, b, v) = pair
    variance = a * a * u + b * b * v
    s, r = Named("normal", variance), Named("normal", u * v * variance)
    return {x: divide(a * u * s + b * r, variance), y: divide(b * v * s - a * r, variance)}, {
        s: a * x + b * y,
        r: b * v * x - a * u * y,
    }


def _split(pair: list[tuple[Named, Real]]) -> tuple[Change, Change] | None:
    """Two gamma variables on one scale are their sum times a beta share and its complement."""
    if len(pair) < 2 or len({c / x.parameters[1] for x, c in pair}) > 1:
        return None
    (x, _), (y, _) = pair
    (j, r), (k, s) = x.parameters, y.parameters
    both, share = Named("gamma", j + k, ONE), Named("beta", j, k)
    return {x: divide(both * share, r), y: divide(both * (ONE - share), s)}, {
        both: r * x + s * y,
        share: divide(r * x, r * x + s * y),
    }


def merged(term: Scalar, kept: Kept) -> Change | None:
    """Fewer sources under the term's only non-linear function of a sum."""
    parts = terms.subterms(term, frozenset(live_in(term, kept)))
    inner = [part for part in parts if part.op not in ("add", "mul", "variable", "table", "exp")]
    inner.sort(key=lambda part: len(live_in(part, kept)) < 2)
    lines = [switch_of(part) if part.op in KINKS else part.args[0] for part in inner]
    if lines and (turn := rotation(lines[0], kept)):
        # Only if every other sum moves along, so that the exchanges come to an end.
        remainder = sources_of(*turn[0].values())[-1]
        moved = [Expansion(sources_of(x)).simplified(x) for x in map(terms.substitution(turn[0]), lines)]
        if remainder not in sources_of(*moved):
            return turn[0]
    for line in (arg for part in inner for arg in part.args if len(live_in(arg, kept)) > 1):
        single = _convolved(line, kept) or _of_one_family(line, kept)
        if single and set(live_in(line, kept)).isdisjoint(sources_of(substitute(term, {line: single}))):
            return {line: single}
    return None


def _convolved(line: Scalar, kept: Kept) -> Scalar | None:
    live = finite_only(live_in(line, kept))
    if not live or len(live) < 3 or line.op != "add":
        return None
    summands = [(part, live_in(part, kept)) for part in line.args]
    if any(len(sources) > 1 or len(terms.unknowns_of(part)) > 1 for part, sources in summands):
        return None
    law = {ZERO: ONE}
    for source in [None, *live]:
        own = [source] if source else []
        share = terms.total(part for part, sources in summands if sources == own)
        steps = [(substitute(share, outcome), weight) for outcome, weight in outcomes(own)]
        if any(type(step) is not fmpq for step, _ in steps):
            return None
        before, law = law, {}
        for step, weight in steps:
            for value, mass in before.items():
                law[value + step] = terms.total((law.get(value + step, ZERO), mass * weight))
            spend(3 * len(before))
    return Finite(list(law.values())).taking(list(law)) if len(law) > 1 else None


def _of_one_family(line: Scalar, kept: Kept) -> Scalar | None:
    """Sums of Poisson counts, and of squared normal variables."""
    live = live_in(line, kept)
    named = [x for x in live if isinstance(x, Named) and all(type(p) is fmpq for p in x.parameters)]
    if len(named) < len(live) or len({x.name for x in named}) > 1:
        return None
    form = polynomial(line, list(live), 2 if named[0].name == "normal" else 1)
    if not form or any(key and type(c) is not fmpq for key, c in form.items()):
        return None
    shift, slopes = form.get((), ZERO), [form.get((k,), ZERO) for k in range(len(named))]
    first = terms.total(x.parameters[0] for x in named)
    if named[0].name == "poisson" and len(set(slopes)) == 1 and slopes[0]:
        return shift + slopes[0] * Named("poisson", first)
    square = _chi_squared(form, named) if named[0].name == "normal" and not any(slopes) else None
    return square and shift + square


def _chi_squared(form: _Form, normals: list[Named]) -> Scalar | None:
    """Cochran: the form's matrix times the covariance is a multiple of a projection."""

    def entry(i: int, j: int) -> Scalar:
        return form.get((min(i, j), max(i, j)), ZERO) * (ONE if i == j else HALF) * normals[j].parameters[0]

    matrix = Matrix.tabulate(len(normals), len(normals), entry)
    freedom = rank(matrix)
    scale = terms.total(matrix.diagonal) / max(freedom, 1)
    if not scale or (matrix @ matrix).rows != matrix.scaled(scale).rows:
        return None
    return scale * Named("gamma", fmpq(freedom, 2), HALF)
