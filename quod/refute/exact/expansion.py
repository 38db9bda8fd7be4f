"""Terms multiplied out: coefficients times powers of atoms. Equal to the term where that is defined."""

from collections.abc import Hashable, Iterable
from typing import TypeAlias

from flint import fmpq

from quod.refute.exact import terms
from quod.refute.exact.meter import Unknown, metered, spend
from quod.refute.exact.reals import ONE, ZERO, Real, is_exactly, is_real, is_whole, sign
from quod.refute.exact.terms import CONDITIONS, Scalar, Term, Variable, apply, unknowns_of

Monomial: TypeAlias = tuple[tuple[int, int, int], ...]  # atom's number, exponent's numerator and denominator
Sum: TypeAlias = dict[Monomial, Scalar]
Factors: TypeAlias = list[tuple[Term, Real]]  # atoms and their exponents
_STEPS = (*CONDITIONS, "sign", "floor", "ceil")


class Expansion:
    """Expands in the given unknowns, all else being coefficients; with None, in irrational constants too."""

    def __init__(self, unknowns: Iterable[Variable] | None) -> None:
        self._unknowns = None if unknowns is None else frozenset(unknowns)
        self._atoms: list[Term] = []
        self._numbers: dict[Hashable, int] = {}
        self._done: dict[Term, Sum] = {}
        self._kept: list[Scalar] = []  # coefficients that a key names by address

    def monomials(self, term: Scalar) -> list[tuple[Scalar, Factors]]:
        return [(coefficient, self._factors(monomial)) for monomial, coefficient in self._sum(term).items()]

    def simplified(self, term: Scalar) -> Scalar:
        return self._term(self._sum(term))

    def _factors(self, monomial: Monomial) -> Factors:
        return [(self._atoms[atom], fmpq(p, q)) for atom, p, q in monomial]

    def _term(self, expanded: Sum) -> Scalar:
        return terms.total(value * joined(self._factors(monomial)) for monomial, value in expanded.items())

    def _key(self, expanded: Sum) -> Hashable:
        self._kept.extend(expanded.values())
        return frozenset(
            (monomial, (int(value.p), int(value.q)) if type(value) is fmpq else id(value))
            for monomial, value in expanded.items()
        )

    def _atom(self, key: Hashable, term: Scalar, exponent: Real = ONE) -> Sum:
        if not isinstance(term, Term):
            return _constant(terms.power(term, exponent))
        if key not in self._numbers:
            self._numbers[key] = len(self._atoms)
            self._atoms.append(term)
        return {((self._numbers[key], int(exponent.p), int(exponent.q)),): ONE}

    def _applied(self, op: str, *args: Sum, exponent: Real = ONE) -> Sum:
        key = (op, *map(self._key, args))
        known = self._numbers.get(key)
        term = apply(op, *map(self._term, args)) if known is None else self._atoms[known]
        return self._atom(key, term, exponent)

    def _sum(self, term: Scalar) -> Sum:
        if not isinstance(term, Term) or (self._unknowns is not None and not self._unknowns & term.unknowns):
            return _constant(term)
        if term not in self._done:
            self._done[term] = self._expanded(term)
        return self._done[term]

    def _expanded(self, term: Term) -> Sum:
        if term.op in ("variable", "deferred", "table", "undefined"):
            return self._atom(term, term)
        if term.op == "select":
            condition, then, otherwise = term.args
            return self._atom(term, terms.select(self.simplified(condition), lambda: then, lambda: otherwise))
        args = [self._sum(arg) for arg in term.args]
        match term.op:
            case "add":
                return _added(args)
            case "mul":
                result = args[0]
                for arg in args[1:]:
                    result = self._multiplied(result, arg)
                return result
            case "power":
                return self._power(*args)
            case "exp":
                return self._exp(args[0])
            case "log" if self._is_positive(args[0]):
                return self._log(args[0])
            case "abs" if self._is_positive(args[0]):
                return args[0]
            case op if op in _STEPS and not term.unknowns:
                with metered(20_000):
                    step = apply(op, terms.substitute(self._term(args[0]), {}))
                if type(step) is fmpq:
                    return _constant(step)
        return self._applied(term.op, *args)

    def _multiplied(self, first: Sum, second: Sum) -> Sum:
        spend(6 * len(first) * len(second))
        parts = []
        for left, a in first.items():
            for right, b in second.items():
                exponents = {atom: fmpq(p, q) for atom, p, q in left}
                for atom, p, q in right:
                    exponents[atom] = exponents.get(atom, ZERO) + fmpq(p, q)
                parts.append(self._reduced(a * b, exponents))
        return _added(parts)

    def _reduced(self, coefficient: Scalar, exponents: dict[int, Real]) -> Sum:
        for number, exponent in exponents.items():
            atom = self._atoms[number]
            if atom.op in CONDITIONS and exponent > 0:
                exponents[number] = ONE
            elif atom.op == "group" and not unknowns_of(atom) and is_real(atom.args[0]):
                coefficient = coefficient * atom.args[0] ** int(exponent.floor())
                exponents[number] = exponent - exponent.floor()
            elif isinstance(atom, Variable) and exponent >= 2 and (square := atom.square()) is not None:
                rest = self._reduced(coefficient, exponents | {number: exponent - 2})
                return self._multiplied(rest, self._sum(square))
        return {tuple((atom, int(k.p), int(k.q)) for atom, k in sorted(exponents.items()) if k): coefficient}

    def _is_positive(self, expanded: Sum) -> bool:
        """Whether it is a single product of positive factors."""
        if len(expanded) != 1:
            return False
        ((monomial, coefficient),) = expanded.items()
        return (
            is_real(coefficient)
            and sign(coefficient) == 1
            and all(_is_positive_atom(atom) for atom, _ in self._factors(monomial))
        )

    def _power(self, base: Sum, exponent: Sum) -> Sum:
        k = exponent.get((), ZERO)
        if set(exponent) - {()} or type(k) is not fmpq:
            if self._is_positive(base):
                return self._exp(self._multiplied(exponent, self._log(base)))
            return self._applied("power", base, exponent)
        if not base:
            return _constant(terms.power(ZERO, k))
        if len(base) == 1 and (is_whole(k) or self._is_positive(base)):
            ((monomial, coefficient),) = base.items()
            raised = self._reduced(ONE, {atom: fmpq(p, q) * k for atom, p, q in monomial})
            if self._unknowns is None and type(coefficient) is fmpq and not is_whole(k):
                for prime, times in _primes(coefficient):
                    raised = self._multiplied(raised, self._prime(prime, times * k))
                return raised
            return self._multiplied(raised, _constant(terms.power(coefficient, k)))
        if not is_whole(k) or not 0 <= k <= 64:
            return self._atom(("group", self._key(base)), Term("group", (self._term(base),)), k)
        result = _constant(ONE)
        for _ in range(int(k.p)):
            result = self._multiplied(result, base)
        return result

    def _prime(self, prime: Real, exponent: Real) -> Sum:
        return self._atom(("prime", int(prime.p)), Term("group", (prime,)), exponent)

    def _exp(self, argument: Sum) -> Sum:
        result = _constant(ONE)
        for monomial, value in argument.items():
            factors = self._factors(monomial)
            if type(value) is not fmpq or not (monomial or self._unknowns is None):
                factor = self._applied("exp", {monomial: value})
            elif len(factors) == 1 and factors[0][0].op == "log" and factors[0][1] == 1:
                factor = self._power(self._sum(factors[0][0].args[0]), _constant(value))
            else:
                factor = self._applied("exp", {monomial: ONE}, exponent=value)
            result = self._multiplied(result, factor)
        return result

    def _log(self, positive: Sum) -> Sum:
        ((monomial, coefficient),) = positive.items()
        if self._unknowns is None and type(coefficient) is fmpq:
            logs = [(self._applied("log", {(): prime}), times) for prime, times in _primes(coefficient)]
        else:
            logs = [(_constant(apply("log", coefficient)), ONE)]
        for atom, p, q in monomial:
            term = self._atoms[atom]
            if term.op == "exp":
                logs.append((self._sum(term.args[0]), fmpq(p, q)))
            else:
                inner: Sum = self._sum(term.args[0]) if term.op == "group" else {((atom, 1, 1),): ONE}
                logs.append((self._applied("log", inner), fmpq(p, q)))
        return _added([self._multiplied(log, _constant(times)) for log, times in logs])


def _is_positive_atom(atom: Term) -> bool:
    if atom.op == "group":
        return is_real(atom.args[0]) and sign(atom.args[0]) == 1
    return atom.op in ("exp", "pi") or (isinstance(atom, Variable) and atom.positive)


def _primes(rational: Real) -> list[tuple[Real, Real]]:
    if rational.height_bits() > 64:
        raise Unknown("a number is too long to factor")
    parts = ((rational.p, 1), (rational.q, -1))
    return [(fmpq(prime), fmpq(side * times)) for part, side in parts for prime, times in part.factor()]


def _constant(value: Scalar) -> Sum:
    return {} if is_exactly(value, ZERO) else {(): value}


def _added(sums: list[Sum]) -> Sum:
    gathered: dict[Monomial, list[Scalar]] = {}
    for expanded in sums:
        spend(len(expanded))
        for monomial, value in expanded.items():
            gathered.setdefault(monomial, []).append(value)
    totals = ((monomial, v[0] if len(v) == 1 else terms.total(v)) for monomial, v in gathered.items())
    return {monomial: value for monomial, value in totals if not is_exactly(value, ZERO)}


def joined(factors: Factors) -> Scalar:
    """The product of the factors. A "group" is an atom that only brackets a sum, or a prime."""
    exponent = terms.total(k * atom.args[0] for atom, k in factors if atom.op == "exp")
    powers = [terms.power(base_of(atom), k) for atom, k in factors if atom.op != "exp"]
    return terms.product(powers if is_exactly(exponent, ZERO) else [*powers, apply("exp", exponent)])


def base_of(atom: Term) -> Scalar:
    return atom.args[0] if atom.op == "group" else atom


def polynomial(term: Scalar, unknowns: list[Variable], degree: int) -> dict[tuple[int, ...], Scalar] | None:
    """The coefficients, each under the sorted positions of its unknowns; None if it is no such polynomial."""
    places: dict[Term, int] = {unknown: place for place, unknown in enumerate(unknowns)}
    coefficients = {}
    for coefficient, factors in Expansion(unknowns).monomials(term):
        if any(atom not in places or not is_whole(k) or k < 0 for atom, k in factors):
            return None
        if sum(k for _, k in factors) > degree:
            return None
        coefficients[tuple(sorted(places[atom] for atom, k in factors for _ in range(int(k.p))))] = (
            coefficient
        )
    return coefficients


def coefficients_in(term: Scalar, unknown: Variable, degree: int) -> list[Scalar] | None:
    """Of a polynomial in one unknown, the constant first."""
    found = polynomial(term, [unknown], degree)
    return None if found is None else [found.get((0,) * k, ZERO) for k in range(degree + 1)]


def as_fraction(term: Scalar) -> tuple[Scalar, Scalar]:
    if not isinstance(term, Term) or term.op not in ("add", "mul", "power"):
        return term, ONE
    if term.op == "power":
        inverted = is_whole(term.args[1]) and term.args[1] < 0
        return (ONE, terms.power(term.args[0], -term.args[1])) if inverted else (term, ONE)
    top, bottom = as_fraction(term.args[0])
    for a, b in map(as_fraction, term.args[1:]):
        top, bottom = top * a if term.op == "mul" else top * b + a * bottom, bottom * b
    return top, bottom
