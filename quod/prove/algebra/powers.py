"""Powers, roots, exponentials, logarithms and absolute values, each rule under the signs that it needs."""

from fractions import Fraction

from flint import fmpz

from quod.prove.algebra.core import Algebra, rational_power
from quod.prove.algebra.factoring import base_power, cancelled, expanded, factored, upward
from quod.prove.algebra.polynomial import (
    Poly,
    Rational,
    Undefined,
    atoms,
    constant,
    constant_value,
    of_factors,
    plus,
    scaled,
    terms,
    tidy,
    to_node,
)
from quod.prove.domains import vanishing_log
from quod.tree import build
from quod.tree.node import Node

Powers = list[tuple[Poly, Rational]]


def whole_power(algebra: Algebra, base: Poly, exponent: int) -> Poly:
    if exponent >= 0:
        return algebra.raised(base, exponent)
    coefficient, parts = upward(algebra, factored(algebra, base))
    inverted = [(part, multiplicity * exponent) for part, multiplicity in parts]
    return expanded(algebra, (rational_power(coefficient, exponent), inverted))


def _primes(value: Rational) -> Powers:
    # A factor too large to split stays whole, which is sound.
    found: Powers = []
    for whole, sign in ((abs(value.numerator), 1), (value.denominator, -1)):
        parts = fmpz(whole).factor() if whole.bit_length() < 100 else fmpz(whole).factor_smooth(12)
        found += [(constant(int(prime)), sign * int(count)) for prime, count in parts]
    return found


def _magnitudes(algebra: Algebra, poly: Poly, nonnegative: bool) -> Powers | None:
    """Bases that are not negative, whose powers multiply to |poly|; None for zero."""
    coefficient, parts = factored(algebra, poly)
    if not coefficient:
        return None
    found, doubtful, strict = _primes(coefficient), [], True
    sign = 1 if coefficient > 0 else -1
    for base, exponent in parts:
        if exponent.denominator != 1 or algebra.evidently("ge", base):
            found.append((base, exponent))
        elif algebra.evidently("le", base):
            found.append((scaled(base, -1), exponent))
            sign = -sign if exponent % 2 else sign
        elif exponent % 2:
            doubtful.append((base, exponent))
            continue
        else:
            found.append((_abs_atom(algebra, base), exponent))
        strict = strict and nonnegative and (exponent < 0 or algebra.evidently("ne", base))
    if nonnegative and strict and len(doubtful) == 1:
        # The sign of the whole settles that of the one factor left.
        return [*found, (scaled(doubtful[0][0], sign), doubtful[0][1])]
    return found + [(_abs_atom(algebra, base), exponent) for base, exponent in doubtful]


def _abs_atom(algebra: Algebra, base: Poly) -> Poly:
    node = to_node(base)
    if node.op == "power" and node.args[1].op != "number":
        return algebra.of(build.power(build.apply("abs", node.args[0]), node.args[1]))
    return algebra.atom(build.apply("abs", node))


def _product(algebra: Algebra, powers: Powers, exponent: Rational) -> Poly:
    return algebra.times(constant(1), *(_plain_power(algebra, base, k * exponent) for base, k in powers))


def _plain_power(algebra: Algebra, base: Poly, exponent: Rational) -> Poly:
    """A base is irreducible unless a given equation has replaced its absolute value."""
    coefficient, parts = factored(algebra, base)
    value = constant_value(base)
    if (abs(coefficient) == 1 and len(parts) == 1 and parts[0][1] == 1) or (
        value and _primes(value) == [(base, 1)]
    ):
        return base_power(algebra, base, exponent)
    return rational_exponent(algebra, base, exponent)


def absolute(algebra: Algebra, poly: Poly) -> Poly:
    if (value := constant_value(poly)) is not None:
        return constant(max(value, -value))
    powers = _magnitudes(algebra, poly, nonnegative=False)
    return {} if powers is None else _product(algebra, powers, 1)


def rational_exponent(algebra: Algebra, base: Poly, exponent: Rational) -> Poly:
    if exponent.denominator == 1:
        return whole_power(algebra, base, int(exponent))
    if (constant_value(base) or 0) < 0:
        raise Undefined
    algebra.scope.cite("laws of powers")
    powers = _magnitudes(algebra, base, nonnegative=True)
    if powers is None and exponent < 0:
        raise Undefined
    return {} if powers is None else _product(algebra, powers, exponent)


def logarithm(algebra: Algebra, poly: Poly) -> Poly:
    powers = _magnitudes(algebra, poly, nonnegative=True)
    if powers is None or (constant_value(poly) or 0) < 0:
        raise Undefined
    logs = []
    for base, exponent in powers:
        node = to_node(base)
        if node.op == "apply" and node.name == "exp":
            logs.append(scaled(algebra.of(node.args[0]), exponent))
        elif node.op == "power" and node.args[1].op != "number" and algebra.evidently("gt", node.args[0]):
            logs.append(
                scaled(algebra.of(build.mul(node.args[1], build.apply("log", node.args[0]))), exponent)
            )
        else:
            logs.append(scaled(algebra.atom(build.apply("log", node)), exponent))
    if powers != [(poly, 1)]:
        algebra.scope.cite("laws of logarithms")
    return plus(*logs)


def exponential(algebra: Algebra, poly: Poly) -> Poly:
    """A product with one atom for each term: exp(m), or b^m for the term m log b."""
    result = constant(1)
    for (factors, _), coefficient in terms(cancelled(algebra, poly)):
        logs = [atom for atom, power in factors if power == 1 and atom.op == "apply" and atom.name == "log"]
        if len(logs) != 1:
            atom = build.apply("exp", to_node(of_factors(factors)))
        elif len(factors) > 1:
            atom = build.power(logs[0].args[0], to_node(of_factors(f for f in factors if f[0] != logs[0])))
        else:
            result = algebra.times(
                result, rational_exponent(algebra, algebra.of(logs[0].args[0]), coefficient)
            )
            continue
        result = algebra.times(result, _plain_power(algebra, algebra.atom(atom), coefficient))
    algebra.scope.cite("laws of exponents")
    return result


def power(algebra: Algebra, node: Node) -> Poly:
    base, exponent = node.args
    exponents = cancelled(algebra, algebra.of(exponent))
    value = constant_value(exponents)
    if value is None:
        return _symbolic_power(algebra, base, exponents)
    if (
        value < 0
        and value.denominator == 1
        and base.op in ("mul", "power")
        and not any(a.shape for a in base.args)
    ):
        # The factors are at hand: multiplying them out, only to find them again, is slow.
        if base.op == "mul" and not vanishing_log(algebra.scope, base):
            return algebra.times(*(algebra.of(build.power(factor, value)) for factor in base.args))
        if base.op == "power" and base.args[1].op == "number" and base.args[1].value in range(1, 1000):
            return algebra.of(build.power(base.args[0], base.args[1].value * value))
    return rational_exponent(algebra, algebra.of(base), value)


def _symbolic_power(algebra: Algebra, base_node: Node, exponent: Poly) -> Poly:
    base = cancelled(algebra, algebra.of(base_node))
    if not base and algebra.evidently("gt", exponent):
        return {}
    if base and (algebra.evidently("gt", base_node) or algebra.evidently("gt", base)):
        algebra.scope.cite("laws of powers")
        with algebra.scope.uncited():
            return exponential(algebra, algebra.times(exponent, logarithm(algebra, base)))
    parts = [{monomial: coefficient} for monomial, coefficient in terms(exponent)]
    whole = all(algebra.is_integer(of_factors(f)) and c.denominator == 1 for (f, _), c in exponent.items())
    natural = all(c > 0 and algebra.evidently("ge", of_factors(f)) for (f, _), c in exponent.items())
    powers: Powers | None = None
    if natural and (algebra.evidently("ge", base_node) or algebra.evidently("ge", base)):
        powers = _magnitudes(algebra, base, nonnegative=True)
    elif base and whole and (natural or algebra.evidently("ne", base_node)):
        coefficient, powers = factored(algebra, base)
        powers = (
            coefficient
            and [*powers, *_primes(coefficient), *([(constant(-1), 1)] if coefficient < 0 else [])]
        ) or None
    if powers is None:
        return algebra.atom(build.power(to_node(base), to_node(exponent)))
    algebra.scope.cite("laws of powers")
    return algebra.times(
        constant(1), *(_term_power(algebra, b, k, part) for b, k in powers for part in parts)
    )


def _term_power(algebra: Algebra, base: Poly, multiplicity: Rational, term: Poly) -> Poly:
    """(base^multiplicity)^term, where the caller has seen that exponents may be multiplied."""
    (((factors, _), coefficient),) = term.items()
    weight = tidy(Fraction(coefficient * multiplicity))
    node, monomial = to_node(base), to_node(of_factors(factors))
    if not factors:
        return rational_exponent(algebra, base, weight)
    if algebra.evidently("gt", base):
        return algebra.of(build.power(node, build.mul(weight, monomial)))
    nested = node.op == "power" and node in atoms(base)
    whole = nested and all(algebra.is_integer(algebra.of(k)) for k in (node.args[1], monomial))
    if whole or (nested and algebra.evidently("ge", node.args[0])):
        inner = algebra.of(build.power(node.args[0], build.mul(node.args[1], monomial)))
        return rational_exponent(algebra, inner, weight)
    return _plain_power(algebra, algebra.atom(build.power(node, monomial)), weight)


def product_with_vanishing_log(algebra: Algebra, product: Node, factor: Node, nonzero: Node) -> Poly:
    """Each logarithm that may be of zero stays inside an atom `b log b`, so every atom is defined."""
    position = product.args.index(factor)
    weight = algebra.of(build.mul(*product.args[:position], *product.args[position + 1 :]))
    if not weight or nonzero == build.FALSE:
        return {}
    if algebra.evidently("ne", weight):
        return algebra.times(weight, algebra.of(factor))
    parts = []
    for (factors, _), coefficient in algebra.within(algebra.scope.assuming(nonzero)).of(factor).items():
        doubtful = [a for a, _ in factors if a.name == "log" and not algebra.evidently("gt", a.args[0])]
        rest = of_factors((f for f in factors if f[0] not in doubtful), coefficient)
        if any(exponent < 0 and not algebra.evidently("ne", atom) for atom, exponent in factors):
            return algebra.atom(product)
        if not doubtful:
            parts.append(algebra.times(weight, rest))
            continue
        base = doubtful[0].args[0]
        scale, bases = factored(algebra, algebra.times(weight, algebra.of(build.power(base, -1))))
        divides = all(k > 0 or algebra.evidently("ne", b) for b, k in bases)
        if (
            len(doubtful) > 1
            or dict(factors)[doubtful[0]] != 1
            or not divides
            or not algebra.evidently("ge", base)
        ):
            return algebra.atom(product)
        parts.append(
            algebra.times(expanded(algebra, (scale, bases)), rest, algebra.atom(build.mul(base, doubtful[0])))
        )
    return plus(*parts)
