"""Common denominators, and irreducible factors by FLINT."""

from fractions import Fraction
from math import ceil, lcm

from flint import fmpq, fmpq_mpoly_ctx

from quod.prove.algebra.core import Algebra
from quod.prove.algebra.polynomial import (
    Factors,
    Poly,
    Rational,
    accumulate,
    atoms,
    constant,
    merged,
    of_atom,
    scaled,
    terms,
    tidy,
    to_node,
)
from quod.prove.scope import OutOfWork
from quod.tree import build
from quod.tree.node import Node

Factored = tuple[Rational, list[tuple[Poly, Rational]]]  # a coefficient, and bases with their exponents
_HIGHEST_DEGREE = 500


def cleared(algebra: Algebra, poly: Poly) -> tuple[Poly, Factors]:
    """A numerator with no negative powers, and its denominator."""
    denominator: Factors = ()
    while True:
        lowest: dict[Node, Rational] = {}
        for factors, _ in poly:
            for atom, exponent in factors:
                if exponent < lowest.get(atom, 0):
                    lowest[atom] = exponent
        if not lowest:
            return poly, denominator
        # A sum under a root is cleared by a whole power, so that terms without the root stay without it.
        powers = ((atom, ceil(-low) if atom.op == "add" else -low) for atom, low in lowest.items())
        multiplier = tuple(sorted(powers, key=lambda pair: pair[0].key))
        total: Poly = {}
        for (factors, word), coefficient in poly.items():
            algebra.scope.spend(2)
            accumulate(total, algebra.settled(merged(factors, multiplier), word), coefficient)
        poly, denominator = total, merged(denominator, multiplier)


def vanishes(algebra: Algebra, poly: Poly) -> bool:
    return not cleared(algebra, poly)[0]


def base_poly(algebra: Algebra, atom: Node) -> Poly:
    return algebra.of(atom) if atom.op in ("add", "neg", "number") else of_atom(atom)


def factored(algebra: Algebra, poly: Poly) -> Factored:
    """A number as a product of powers of atoms and of irreducible sums."""
    if not poly:
        return 0, []
    numerator, denominator = (poly, ()) if len(poly) == 1 else cleared(algebra, poly)
    if not numerator:
        return 0, []
    if len(numerator) == 1:
        (((factors, _), coefficient),) = numerator.items()
        found = [(base_poly(algebra, atom), exponent) for atom, exponent in factors]
    else:
        coefficient, found = _irreducible(algebra, numerator)
    exponents: dict[Node, tuple[Poly, Rational]] = {}
    for base, exponent in [*found, *((base_poly(algebra, atom), -power) for atom, power in denominator)]:
        if exponent.denominator == 1 and terms(base)[0][1] < 0:
            base, coefficient = scaled(base, -1), -coefficient if exponent % 2 else coefficient
        node = to_node(base)
        exponents[node] = base, tidy(exponents.get(node, (base, 0))[1] + exponent)
    return coefficient, [pair for pair in exponents.values() if pair[1]]


def upward(algebra: Algebra, product: Factored) -> Factored:
    """With each sum that is known to be negative turned round: 1 - p, and not p - 1."""
    coefficient, parts = product[0], []
    for base, exponent in product[1]:
        if len(base) > 1 and exponent.denominator == 1 and algebra.evidently("le", base):
            base, coefficient = scaled(base, -1), -coefficient if exponent % 2 else coefficient
        parts.append((base, exponent))
    return coefficient, parts


def _irreducible(algebra: Algebra, poly: Poly) -> Factored:
    variables = sorted(atoms(poly), key=lambda atom: atom.key)
    # A variable stands for the root of its atom that makes every exponent whole.
    roots = dict.fromkeys(variables, 1)
    for factors, _ in poly:
        for atom, exponent in factors:
            roots[atom] = lcm(roots[atom], exponent.denominator)
    table = {}
    for (factors, _), value in poly.items():
        powers = dict(factors)
        degrees = tuple(int(powers.get(atom, 0) * roots[atom]) for atom in variables)
        if max(degrees) > _HIGHEST_DEGREE:
            raise OutOfWork
        table[degrees] = fmpq(value.numerator, value.denominator)
    algebra.scope.spend(10 + len(poly) * len(variables))
    content, parts = fmpq_mpoly_ctx.get(("x", len(variables)), "lex").from_dict(table).factor()
    found: list[tuple[Poly, Rational]] = []
    for part, multiplicity in parts:
        base: Poly = {}
        for degrees, value in part.to_dict().items():
            pairs = zip(variables, degrees, strict=True)
            base[tuple((a, tidy(Fraction(int(d), roots[a]))) for a, d in pairs if d), ()] = _rational(value)
        if len(base) == 1:
            ((atom, exponent),), _ = next(iter(base))
            found.append((base_poly(algebra, atom), tidy(exponent * int(multiplicity))))
        else:
            found.append((base, int(multiplicity)))
    return _rational(content), found


def _rational(value: fmpq) -> Rational:
    return tidy(Fraction(int(value.p), int(value.q)))


def base_power(algebra: Algebra, base: Poly, exponent: Rational) -> Poly:
    """A power of one of the bases that `factored` gives, or of its negative."""
    ((factors, _), coefficient), *others = base.items()
    if others or not factors:
        atom = to_node(base)
    elif coefficient == 1:
        atom = factors[0][0]
        if atom.op == "power" and exponent.denominator != 1 and not algebra.evidently("ge", atom.args[0]):
            # The root of xⁿ is written with one exponent, which is right only of |x|.
            size = build.apply("abs", atom.args[0])
            return algebra.of(build.power(size, build.mul(exponent, atom.args[1])))
    else:
        atom = Node("neg", (factors[0][0],))
    return algebra.settled(((atom, tidy(exponent)),)) if exponent else constant(1)


def expanded(algebra: Algebra, product: Factored) -> Poly:
    coefficient, parts = product
    return algebra.times(constant(coefficient), *(base_power(algebra, *part) for part in parts))


def has_denominator(poly: Poly) -> bool:
    return any(exponent < 0 and atom.op == "add" for factors, _ in poly for atom, exponent in factors)


def cancelled(algebra: Algebra, poly: Poly) -> Poly:
    """A number in lowest terms, so that equal arguments of a function look alike."""
    return expanded(algebra, factored(algebra, poly)) if len(poly) > 1 and has_denominator(poly) else poly
