"""Moving some numbers until terms vanish. A ball that comes back is certain to contain an exact solution."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from random import Random
from typing import TypeAlias

from flint import fmpq

from quod.refute.analysis.pieces import is_continuous
from quod.refute.analysis.roots import value_at, zero_between
from quod.refute.exact import matrices, terms
from quod.refute.exact.expansion import Expansion, as_fraction, coefficients_in, polynomial
from quod.refute.exact.meter import NoValue
from quod.refute.exact.reals import ONE, ZERO, Real, is_exactly, is_real, sign
from quod.refute.exact.terms import Scalar, Term, Variable, unknowns_of
from quod.refute.points.demands import Atom
from quod.refute.points.draws import Domain, Draws, Key, NoPoint
from quod.tree import build

Values: TypeAlias = dict[Variable, Real]
_Form: TypeAlias = dict[tuple[int, ...], Scalar]
_STEPS = sorted({ZERO, *(side * fmpq(2) ** k for side in (1, -1) for k in range(-5, 8))})


def gaps_of(atom: Atom) -> list[Scalar]:
    """What is zero if the atom is an equation, or a matrix property that amounts to some."""
    node, scope = atom
    if node.op == "property":
        rows = scope.matrix(node.args[0]).rows
        pairs = [(i, j) for i in range(len(rows)) for j in range(i)] if len(rows) == len(rows[0]) else []
        if node.name == "diagonal":
            return [x for i, j in pairs for x in (rows[i][j], rows[j][i])]
        symmetric = node.name == "symmetric" or node.name.startswith("positive")
        return [rows[i][j] - rows[j][i] for i, j in pairs if symmetric]
    sides = node.args
    if any(side.op == "norm" and side.name in ("2", "F") for side in sides):
        sides = tuple(build.power(side, 2) for side in sides)  # verification sees to the sign
    left, right = (scope.matrix(side).entries for side in sides)
    return [a - b for a, b in zip(left, right, strict=True)]


def _vanish(gaps: list[Scalar], values: Values) -> bool:
    with suppress(NoValue):
        return all(is_exactly(gap, ZERO) for gap in map(terms.substitution(values), gaps))
    return False


def _rescaled(gaps: list[Scalar], start: Values) -> Values:
    """Each equation in turn, by one factor on its unknowns, which keeps their signs and their structure."""
    values = dict(start)
    for gap in gaps:
        own = {x: values[x] for x in terms.in_order(unknowns_of(gap))}
        with suppress(NoValue):
            if not _vanish([gap], own):
                t = Variable()
                scaled = terms.substitute(gap, {x: t * value for x, value in own.items()})
                line = coefficients_in(scaled, t, 1)
                if line and (factor := terms.divide(-line[0], line[1])) > 0:
                    values.update({x: factor * value for x, value in own.items()})
    return values


def _linear(forms: list[_Form], unknowns: list[Variable], start: Values) -> Values | None:
    """The solution that keeps the last unknowns as they are."""
    rows = [[form.get((k,), ZERO) for k in range(len(unknowns))] for form in forms]
    at = [start[x] for x in unknowns]
    targets = [-form.get((), ZERO) - matrices.dot(row, at) for form, row in zip(forms, rows, strict=True)]
    found = matrices.solve(rows, targets) if forms else ([ZERO] * len(at), 0)
    return found and start | {x: start[x] + step for x, step in zip(unknowns, found[0], strict=True)}


def _jointly_linear(gaps: list[Scalar], unknowns: list[Variable]) -> list[Variable]:
    expansion = Expansion(unknowns)
    products = [factors for gap in gaps for _, factors in expansion.monomials(gap)]
    barred = {x for f in products for atom, k in f if k != 1 or atom.op != "variable" for x in atom.unknowns}
    chosen = []
    for x in unknowns:
        if x not in barred:
            chosen.append(x)
            barred.update(atom for f in products if any(atom is x for atom, _ in f) for atom, _ in f)  # type: ignore[misc]
    return chosen


def _by_linear_part(gaps: list[Scalar], unknowns: list[Variable], start: Values) -> Values | None:
    chosen = _jointly_linear(gaps, unknowns)
    fix = terms.substitution({x: start[x] for x in unknowns if x not in chosen})
    forms = [polynomial(fix(gap), chosen, 1) for gap in gaps]
    return _linear([form for form in forms if form], chosen, start) if chosen and None not in forms else None


def _roots(gap: Scalar, t: Variable) -> Iterator[Real]:
    if quadratic := coefficients_in(gap, t, 2):
        c, b, a = quadratic
        if is_exactly(a, ZERO):
            yield terms.divide(-c, b)
        else:
            reach = terms.square_root(b * b - 4 * a * c)
            yield from (terms.divide(side * reach - b, 2 * a) for side in (1, -1))
    elif is_continuous(gap, t):
        signs = {}
        for step in _STEPS:
            with suppress(NoValue):
                signs[step] = sign(value_at(gap, t, step))
        yield from (step for step, direction in signs.items() if direction == 0)
        for low, high in pairwise(signs):
            if {signs[low], signs[high]} == {-1, 1}:
                with suppress(NoValue):
                    root = zero_between(gap, t, low, high)
                    value_at(gap, t, root)  # finite, so the change of sign is not a pole
                    yield root


def _along_a_line(gaps: list[Scalar], unknowns: list[Variable], start: Values) -> Iterator[Values]:
    """One equation of any kind, on a line within the solutions of the linear ones."""
    forms = [polynomial(gap, unknowns, 1) for gap in gaps]
    linear = [form for form in forms if form]
    hard = [gap for gap, form in zip(gaps, forms, strict=True) if form is None]
    base = _linear(linear, unknowns, start) if len(hard) == 1 else None
    if base is None:
        return
    homogeneous = [{key: c for key, c in form.items() if key} for form in linear]
    for towards in (base, dict.fromkeys(base, ZERO) | {unknowns[-1]: ONE}):
        direction, t = _linear(homogeneous, unknowns, towards) or {}, Variable()
        with suppress(NoValue):
            for root in _roots(
                terms.substitute(hard[0], {x: base[x] + t * direction[x] for x in unknowns}), t
            ):
                yield base | {x: base[x] + root * direction[x] for x in unknowns}


def _candidates(gaps: list[Scalar], start: Values, draws: Draws, key: Key) -> Iterator[Values]:
    if _vanish(gaps, start):
        yield start
    if _vanish(gaps, scaled := _rescaled(gaps, start)):
        yield scaled
    gaps = [as_fraction(gap)[0] for gap in gaps]
    unknowns = terms.in_order(frozenset().union(*map(unknowns_of, gaps)))[::-1]
    if shuffle := draws.pick((*key, "pivots"), range(8)):
        Random(shuffle).shuffle(unknowns)
    for guess in (start, scaled, start | dict.fromkeys(unknowns, ZERO)) if unknowns else ():
        with suppress(NoValue):
            if found := _by_linear_part(gaps, unknowns, guess):
                yield found
        yield from _along_a_line(gaps, unknowns, guess) if guess is start else ()


def _may_lie_in(value: Real, domain: Domain) -> bool:
    return is_real(value) and value in domain


def solve(
    gaps: list[Scalar], start: Values, domains: Mapping[Variable, Domain], draws: Draws, key: Key
) -> Values:
    """Values within their domains at which every gap is zero, unless it is undefined there."""
    if any(not isinstance(gap, Term) and not is_exactly(gap, ZERO) for gap in gaps):
        raise NoPoint
    for values in _candidates([gap for gap in gaps if isinstance(gap, Term)], start, draws, key):
        if all(_may_lie_in(value, domains[x]) for x, value in values.items()):
            return values
    raise NoPoint
