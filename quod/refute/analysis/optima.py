"""The least value of a term and where it is reached: certain if possible, and otherwise estimated."""

from typing import Any

from flint import arb

from quod.refute.analysis.line import NONE, SEVERAL, UNCLEAR, Optimum, minimise_on_line
from quod.refute.analysis.pieces import factors_of
from quod.refute.exact import floats, matrices, terms
from quod.refute.exact.expansion import Expansion, base_of, joined, polynomial
from quod.refute.exact.matrices import Matrix
from quod.refute.exact.meter import Undefined, Unknown, attempt, meter, spend
from quod.refute.exact.reals import HALF, INFINITY, ONE, ZERO, is_exactly, is_real, sign
from quod.refute.exact.terms import Deferred, Scalar, Term, Variable, unknowns_of

_NO_METHOD = "an optimum could not be certified"


def minimise(objective: Scalar, unknowns: list[Variable], domain: Scalar) -> Optimum:
    if not unknowns_of(objective) | unknowns_of(domain) <= set(unknowns):
        return _deferred(objective, unknowns, domain)
    for method in (_quadratic, _of_exponential, _on_a_ball, _separable):
        try:
            with attempt(120_000):
                return method(objective, unknowns, domain)
        except Undefined as error:
            raise Unknown(f"an objective is undefined on part of its domain: {error}") from error
    return _estimated(objective, unknowns, domain)


def _deferred(objective: Scalar, unknowns: list[Variable], domain: Scalar) -> Optimum:
    def part(place: int | None) -> Scalar:
        def resume(objective: Scalar, domain: Scalar) -> Scalar:
            found = minimise(objective, unknowns, domain)
            return found.value if place is None else found.only_point()[place]

        return Deferred((objective, domain), unknowns, resume)

    return Optimum(part(None), tuple(map(part, range(len(unknowns)))))


def _hessian(form: dict[tuple[int, ...], Scalar], size: int) -> Matrix:
    return Matrix.tabulate(size, size, lambda i, j: form.get((min(i, j), max(i, j)), ZERO) * (1 + (i == j)))


def _quadratic(objective: Scalar, unknowns: list[Variable], domain: Scalar) -> Optimum:
    """Under linear equations, or none."""
    conditions = factors_of(domain)
    if not all(isinstance(condition, Term) and condition.op == "zero" for condition in conditions):
        raise Unknown(_NO_METHOD)
    if conditions:
        return _eliminating(conditions[0].args[0], objective, unknowns, terms.product(conditions[1:]))
    form, size = polynomial(objective, unknowns, 2), len(unknowns)
    if form is None:
        raise Unknown(_NO_METHOD)
    hessian = _hessian(form, size)
    convex = matrices.is_positive(hessian, strictly=False)
    if type(convex) is arb:
        raise Unknown(_NO_METHOD)
    solution = matrices.solve(hessian.rows, [-form.get((i,), ZERO) for i in range(size)]) if convex else None
    if solution is None:
        return Optimum(-INFINITY, flaw=NONE)
    point, rank = solution
    value = terms.substitute(objective, dict(zip(unknowns, point, strict=True)))
    return Optimum(value, tuple(point), "" if rank == size else SEVERAL)


def _eliminating(equation: Scalar, objective: Scalar, unknowns: list[Variable], domain: Scalar) -> Optimum:
    form = polynomial(equation, unknowns, 1) or {}
    place = next((key[0] for key, c in form.items() if key and sign(c)), None)
    if place is None:
        raise Unknown(_NO_METHOD)
    others = terms.total(c * unknowns[key[0]] if key else c for key, c in form.items() if key != (place,))
    solved = terms.divide(-others, form[place,])
    replace = terms.substitution({unknowns[place]: solved})
    rest = unknowns[:place] + unknowns[place + 1 :]
    if not rest and not is_exactly(replace(domain), ONE):
        raise Unknown(_NO_METHOD)
    found = minimise(replace(objective), rest, replace(domain)) if rest else Optimum(replace(objective))
    if found.flaw:
        return found
    value = terms.substitute(solved, dict(zip(rest, found.point, strict=True)))
    return Optimum(found.value, (*found.point[:place], value, *found.point[place:]))


def _of_exponential(objective: Scalar, unknowns: list[Variable], domain: Scalar) -> Optimum:
    """c exp(u), or c times a root of u, through the optimum of u."""
    monomials = Expansion(unknowns).monomials(objective)
    if len(monomials) != 1 or not monomials[0][1] or not sign(monomials[0][0]):
        raise Unknown(_NO_METHOD)
    c, factors = monomials[0]
    side = ONE * sign(c)
    if all(atom.op == "exp" for atom, _ in factors):
        found = minimise(side * joined(factors).args[0], unknowns, domain)
        inner = side * found.value
        size = terms.apply("exp", inner) if is_real(inner) else INFINITY if inner is INFINITY else ZERO
    elif len(factors) == 1 and factors[0][0].op == "group" and factors[0][1] > 0 and factors[0][1].q > 1:
        found = minimise(side * factors[0][0].args[0], unknowns, domain)
        size = terms.power(side * found.value, factors[0][1])
    else:
        raise Unknown(_NO_METHOD)
    return Optimum(c * size, found.point, found.flaw)


def _ellipsoid(condition: Scalar, unknowns: list[Variable]) -> tuple[Matrix, bool]:
    """For a condition that is x^T M x = 1, or <= 1, with M positive definite: M, and whether it is solid."""
    kind, inside = _constraint(condition)
    closed = kind == "eq" or not (isinstance(condition, Term) and condition.op == "positive")
    monomials = Expansion(unknowns).monomials(inside)
    level = terms.total(c for c, factors in monomials if not factors)
    roots = [(c, factors[0][0]) for c, factors in monomials if [k for _, k in factors] == [HALF]]
    if len(roots) == 1 and len(monomials) == 2 and sign(level * roots[0][0]) == -1:
        inside = level * (ONE - terms.power(terms.divide(roots[0][0], level), 2) * base_of(roots[0][1]))
    form = polynomial(inside, unknowns, 2) or {}
    if not closed or not sign(level) or (kind != "eq" and level < 0) or any(len(key) == 1 for key in form):
        raise Unknown(_NO_METHOD)
    shape = _hessian(form, len(unknowns)).scaled(terms.divide(-HALF, level))
    if not is_exactly(matrices.is_positive(shape, strictly=True), ONE):
        raise Unknown(_NO_METHOD)
    return shape, kind != "eq"


def _on_a_ball(objective: Scalar, unknowns: list[Variable], domain: Scalar) -> Optimum:
    """A linear objective, by Cauchy and Schwarz; a quadratic form, by its least eigenvalue."""
    conditions, form, size = factors_of(domain), polynomial(objective, unknowns, 2), len(unknowns)
    degrees = {len(key) for key in form or ()} - {0}
    if len(conditions) != 1 or size == 1 or not form or len(degrees) != 1:
        raise Unknown(_NO_METHOD)
    (shape, solid), shift = _ellipsoid(conditions[0], unknowns), form.get((), ZERO)
    if degrees == {1}:
        slopes = Matrix.column(form.get((k,), ZERO) for k in range(size))
        direction = matrices.inverse(shape) @ slopes
        length = terms.square_root(matrices.dot(slopes.entries, direction.entries))
        return Optimum(shift - length, tuple(direction.scaled(terms.divide(-ONE, length)).entries))
    if not is_exactly(matrices.same(shape, Matrix.identity(size).scaled(shape.rows[0][0])), ONE):
        raise Unknown(_NO_METHOD)
    least = terms.divide(matrices.eigenvalues(_hessian(form, size))[-1], 2 * shape.rows[0][0])
    return Optimum(
        shift + (terms.apply("min", least, ZERO) if solid else least), flaw=UNCLEAR if solid else SEVERAL
    )


def _separable(objective: Scalar, unknowns: list[Variable], domain: Scalar) -> Optimum:
    if len(unknowns) == 1:
        return minimise_on_line(objective, unknowns[0], domain)
    conditions = factors_of(domain)
    for place, condition in enumerate(conditions):
        if isinstance(condition, Term) and condition.op == "zero":
            others = terms.product(conditions[:place] + conditions[place + 1 :])
            return _eliminating(condition.args[0], objective, unknowns, others)
    parts = [c * joined(factors) for c, factors in Expansion(unknowns).monomials(objective)]
    if any(len(unknowns_of(part)) > 1 for part in parts) or any(len(unknowns_of(c)) != 1 for c in conditions):
        raise Unknown(_NO_METHOD)
    found = [
        minimise_on_line(
            terms.total(part for part in parts if x in unknowns_of(part)),
            x,
            terms.product(condition for condition in conditions if x in unknowns_of(condition)),
        )
        for x in unknowns
    ]
    value = terms.total([*(part for part in parts if not unknowns_of(part)), *(each.value for each in found)])
    flaw = next((flaw for flaw in (NONE, UNCLEAR, SEVERAL) if any(each.flaw == flaw for each in found)), "")
    return Optimum(value, () if flaw else tuple(each.point[0] for each in found), flaw)


def _estimated(objective: Scalar, unknowns: list[Variable], domain: Scalar) -> Optimum:
    floats.require_budget(_NO_METHOD)
    import numpy as np
    from scipy.optimize import minimize

    def function(term: Scalar) -> Any:
        def at(point: Any) -> float:
            spend(100)
            value = float(floats.evaluate(term, dict(zip(unknowns, point, strict=True))))
            return value if np.isfinite(value) else 1e30

        return at

    constraints = [
        {"type": kind, "fun": function(term)} for kind, term in map(_constraint, factors_of(domain))
    ]
    starts = np.random.default_rng(0).uniform(0.1, 0.9, (2, len(unknowns)))
    if constraints:
        options: dict[str, Any] = {"method": "SLSQP", "constraints": constraints, "tol": 1e-14}
    else:
        options = {"method": "Nelder-Mead", "tol": 1e-10, "options": {"maxfev": 1500}}
    runs = [run for start in starts if (run := minimize(function(objective), start, **options)).success]
    if not runs:
        raise Unknown(_NO_METHOD)
    best = min(runs, key=lambda run: run.fun)
    meter().estimated = True
    return Optimum(_rough(best.fun), tuple(map(_rough, best.x)))


def _rough(estimate: float) -> Scalar:
    return arb(float(estimate), 1e-5 * max(1.0, abs(float(estimate))))


def _constraint(condition: Scalar) -> tuple[str, Scalar]:
    """A condition as SciPy takes it: something that is zero, or not negative."""
    if isinstance(condition, Term):
        atoms = [
            part for part in terms.subterms(condition, condition.unknowns) if part.op in terms.CONDITIONS
        ]
        if len(atoms) == 1:
            wanted = is_exactly(terms.substitute(condition, {atoms[0]: ONE}), ONE)
            if atoms[0].op == "positive":
                return "ineq", atoms[0].args[0] if wanted else -atoms[0].args[0]
            return ("eq", atoms[0].args[0]) if wanted else ("ineq", ONE)
    raise Unknown(_NO_METHOD)
