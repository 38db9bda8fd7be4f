"""Random quantities with a named distribution, drawn apart or coupled."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from flint import fmpq

from quod.refute.chance import sources
from quod.refute.chance.moments import expectation, median
from quod.refute.chance.sources import Finite, Named, sources_of
from quod.refute.exact import matrices, terms
from quod.refute.exact.matrices import Matrix
from quod.refute.exact.meter import Unknown
from quod.refute.exact.reals import HALF, ONE, ZERO, Real, is_exactly, is_real, sign
from quod.refute.exact.terms import Scalar, unknowns_of

_SYMMETRIC = ("normal", "laplace", "uniform")
_CONTINUOUS = (*_SYMMETRIC, "exponential", "gamma", "beta", "chi2")


@dataclass(frozen=True)
class Wanted:
    """A law, at the values of its parameters."""

    name: str
    parameters: list[Matrix]

    @property
    def flat(self) -> list[Scalar]:
        return [entry for parameter in self.parameters for entry in parameter.entries]

    @property
    def means(self) -> list[Scalar]:
        """Of a normal law, where one number may stand for every entry."""
        mean, covariance = self.parameters
        return mean.entries * (covariance.height // len(mean.entries))

    def masses(self) -> tuple[int, list[Real]] | None:
        found = sources.masses(self.name, self.flat)
        return found if found and all(type(mass) is fmpq for mass in found[1]) else None


def factorised(covariance: Matrix) -> list[tuple[list[Scalar], Scalar]]:
    """Columns c and variances d > 0, with the covariance the sum of d c c^T."""
    rest, factors = covariance, []
    for k in range(covariance.height):
        pivot = rest.rows[k][k]
        if is_exactly(pivot, ZERO) and all(is_exactly(entry, ZERO) for entry in rest.rows[k][k:]):
            continue
        if is_real(pivot) and sign(pivot) != 1:
            raise Unknown("a covariance matrix is not positive semidefinite")
        column = [ZERO] * k + [ONE] + [terms.divide(entry, pivot) for entry in rest.rows[k][k + 1 :]]
        factors.append((column, pivot))
        if not all(is_exactly(entry, ZERO) for entry in column[k + 1 :]):
            rest = rest - (Matrix.column(column) @ Matrix([column])).scaled(pivot)
    return factors


def combined(means: list[Scalar], columns: list[list[Scalar]], noises: list[Scalar]) -> list[Scalar]:
    return [mean + matrices.dot([c[k] for c in columns], noises) for k, mean in enumerate(means)]


def _normal_noise(variance: Scalar) -> Scalar:
    return (
        terms.square_root(variance) * Named("normal", ONE)
        if unknowns_of(variance)
        else Named("normal", variance)
    )


def _normal(wanted: Wanted, shared: list[Named], side: Real) -> list[Scalar]:
    """Uses up the shared sources first, and adds its new ones to them."""
    factors = factorised(wanted.parameters[1])
    noises = [
        side * terms.square_root(terms.divide(variance, source.parameters[0])) * source
        for (_, variance), source in zip(factors, shared, strict=False)
    ]
    fresh = [_normal_noise(variance) for _, variance in factors[len(noises) :]]
    shared += [noise for noise in fresh if isinstance(noise, Named)]
    return combined(wanted.means, [column for column, _ in factors], noises + fresh)


def apart(wanted: Wanted) -> list[Scalar]:
    return _normal(wanted, [], ONE) if wanted.name == "normal" else sources.draw(wanted.name, wanted.flat)


def _on_one_scale(laws: list[tuple[int, list[Real]]], opposed: bool) -> list[Scalar]:
    """Finite laws as quantile functions of one uniform draw; if opposed, all but the first reversed."""
    ladders = []
    for k, (first, masses) in enumerate(laws):
        steps = [(fmpq(first + j), mass) for j, mass in enumerate(masses)][:: -1 if opposed and k else 1]
        ladders.append(list(zip(accumulate(mass for _, mass in steps), steps, strict=True)))
    cuts = sorted({ZERO, *(level for ladder in ladders for level, _ in ladder)})
    source = Finite([high - low for low, high in pairwise(cuts)])
    return [
        source.taking([next(value for level, (value, _) in ladder if level >= cut) for cut in cuts[1:]])
        for ladder in ladders
    ]


def _rescaled(fresh: Scalar, model: Scalar, opposed: bool) -> Scalar:
    """The fresh draw as a function of the model's source, if their laws differ in location and scale."""
    own, theirs = sources_of(fresh), sources_of(model)
    if len(own) != 1 or len(theirs) != 1 or not isinstance(x := own[0], Named):
        return fresh
    if not isinstance(y := theirs[0], Named) or x.name != y.name:
        return fresh
    a, b = x.parameters, y.parameters
    if x.name == "uniform":
        share = terms.divide(b[1] - y if opposed else y - b[0], b[1] - b[0])
        return terms.substitute(fresh, {x: a[0] + (a[1] - a[0]) * share})
    if x.name == "laplace":
        return terms.substitute(fresh, {x: terms.divide(-a[0] if opposed else a[0], b[0]) * y})
    if x.name == "gamma" and is_exactly(a[0] - b[0], ZERO):
        return terms.substitute(fresh, {x: terms.divide(b[1], a[1]) * y})
    return terms.substitute(fresh, {x: y}) if _same(a, b) else fresh


def _same(first: list[Scalar] | tuple[Scalar, ...], second: list[Scalar] | tuple[Scalar, ...]) -> bool:
    return len(first) == len(second) and all(
        is_exactly(a - b, ZERO) for a, b in zip(first, second, strict=True)
    )


def _following(wanted: Wanted, upper: Scalar) -> list[Scalar] | None:
    """A draw from the upper half of the law where a fair coin shows 1, and else from the lower."""
    if wanted.masses() or wanted.name in ("uniform", "exponential"):
        return [sources.quantile(wanted.name, wanted.flat, HALF * (upper + Named("uniform", ZERO, ONE)))]
    if wanted.name in _SYMMETRIC and len(wanted.flat) == 2:
        centre = wanted.flat[0]
        return [centre + (2 * upper - ONE) * terms.apply("abs", apart(wanted)[0] - centre)]
    return None


def coupled(group: list[Wanted], opposed: bool, flipped: bool) -> list[list[Scalar]]:
    """A draw from each law, as dependent on the others as can be arranged exactly.

    With `flipped`, normal draws agree in size and have independent signs: uncorrelated, and not independent.
    """
    if len(group) == 1:
        return [apart(group[0])]
    if any(unknowns_of(value) for wanted in group for value in wanted.flat):
        raise Unknown("laws with random parameters cannot be coupled")
    finite = {k: found for k, wanted in enumerate(group) if (found := wanted.masses())}
    drawn = {k: [x] for k, x in zip(finite, _on_one_scale(list(finite.values()), opposed), strict=True)}
    shared: list[Named] = []
    for k, wanted in enumerate(group):
        twin = next((j for j in range(k) if group[j].name == wanted.name), None)
        if wanted.name == "normal":
            side = Finite([HALF, HALF]).taking([-ONE, ONE]) if flipped else -ONE if opposed else ONE
            drawn[k] = _normal(wanted, shared, side)
        elif k in drawn or twin is None:
            drawn[k] = drawn.get(k) or apart(wanted)
        elif _same(wanted.flat, group[twin].flat) and not opposed:
            drawn[k] = drawn[twin]
        else:
            drawn[k] = [_rescaled(x, drawn[twin][0], opposed) for x in apart(wanted)]
    lead = next(
        (k for k, wanted in enumerate(group) if wanted.name in _CONTINUOUS and len(drawn[k]) == 1), None
    )
    if lead is not None and (others := [k for k, each in enumerate(group) if each.name != group[lead].name]):
        (x,) = drawn[lead]
        coin = terms.greater(x, expectation(x) if group[lead].name in _SYMMETRIC else median(x))
        drawn |= {k: _following(group[k], ONE - coin if opposed else coin) or drawn[k] for k in others}
    return [drawn[k] for k in range(len(group))]
