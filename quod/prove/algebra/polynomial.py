"""Polynomials over canonical nodes.

A monomial is a product of numeric atoms, each to a rational power, and a word of matrix letters. The empty
word is the number 1 or an identity matrix: the tree, not the polynomial, knows which.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from quod.tree import build
from quod.tree.node import Node, Shape

Rational = int | Fraction
Factors = tuple[tuple[Node, Rational], ...]  # sorted by the atoms' keys
Word = tuple[Node, ...]
Monomial = tuple[Factors, Word]
Poly = dict[Monomial, Rational]  # never changed once returned

UNIT: Monomial = ((), ())


class Undefined(Exception):
    """A division by zero or the like came to light, so the expression has no normal form."""


def tidy(value: Rational) -> Rational:
    """Whole numbers as `int`, which is many times faster than `Fraction`."""
    return value.numerator if value.denominator == 1 else value


def constant(value: Rational) -> Poly:
    return {UNIT: tidy(value)} if value else {}


def of_atom(atom: Node, exponent: Rational = 1) -> Poly:
    return {(((atom, exponent),), ()): 1}


def of_factors(factors: Iterable[tuple[Node, Rational]], coefficient: Rational = 1) -> Poly:
    return {(tuple(factors), ()): coefficient}


def of_word(word: Word) -> Poly:
    return {((), word): 1}


def constant_value(poly: Poly) -> Rational | None:
    return 0 if not poly else poly.get(UNIT) if len(poly) == 1 else None


def accumulate(total: Poly, poly: Poly, weight: Rational = 1) -> None:
    for monomial, coefficient in poly.items():
        if value := total.get(monomial, 0) + coefficient * weight:
            total[monomial] = tidy(value)
        else:
            total.pop(monomial, None)


def plus(*polys: Poly) -> Poly:
    total: Poly = {}
    for poly in polys:
        accumulate(total, poly)
    return total


def scaled(poly: Poly, weight: Rational) -> Poly:
    return {monomial: tidy(value * weight) for monomial, value in poly.items()} if weight else {}


def minus(first: Poly, second: Poly) -> Poly:
    total = dict(first)
    accumulate(total, second, -1)
    return total


def merged(first: Factors, second: Factors) -> Factors:
    if not first or not second:
        return first or second
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return tuple(sorted(((a, tidy(e)) for a, e in exponents.items() if e), key=lambda pair: pair[0].key))


def order_key(monomial: Monomial) -> tuple[object, ...]:
    factors, word = monomial
    return len(word), [letter.key for letter in word], [(atom.key, exponent) for atom, exponent in factors]


def terms(poly: Poly) -> list[tuple[Monomial, Rational]]:
    """In an order that does not depend on how the polynomial came about; the longest word first."""
    return sorted(poly.items(), key=lambda term: order_key(term[0]), reverse=True)


def atoms(poly: Poly) -> Iterator[Node]:
    return iter(dict.fromkeys(atom for factors, _ in poly for atom, _ in factors))


def by_word(poly: Poly) -> dict[Word, Poly]:
    """Each word's numeric coefficient."""
    groups: dict[Word, Poly] = {}
    for (factors, word), coefficient in terms(poly):
        groups.setdefault(word, {})[factors, ()] = coefficient
    return groups


def unit_vector(size: Node, index: Node) -> Node:
    return build.column(build.identity(size), index)


def is_unit(letter: Node) -> bool:
    return letter.op == "column" and letter.args[0].op == "identity"


def upright(letter: Node) -> Node:
    return letter.args[0] if letter.op == "transpose" else letter


def word_node(word: Word) -> Node:
    """The product of the letters, with unit vectors written as the rows and columns that they pick."""
    parts: list[Node] = []
    for letter in word:
        before = parts[-1] if parts else build.ZERO
        if is_unit(letter) and upright(before).op == "symbol" and build.dimensions(before)[0] != build.ONE:
            pick = build.row if before.op == "transpose" else build.column
            parts[-1] = pick(upright(before), letter.args[1])
        elif (
            before.op == "transpose"
            and is_unit(before.args[0])
            and upright(letter).op == "symbol"
            and not build.is_vector(letter)
        ):
            pick = build.column if letter.op == "transpose" else build.row
            parts[-1] = build.transpose(pick(upright(letter), before.args[0].args[1]))
        else:
            parts.append(letter)
    return build.mul(*parts)


def _power_node(atom: Node, exponent: Rational) -> Node:
    if exponent == 1:
        return atom
    if atom.op == "power" or (atom.op == "apply" and atom.name == "exp"):
        inner = atom.args[-1]
        if inner == build.ONE:
            return atom.with_args(build.number(exponent))
        return atom.with_args(
            *atom.args[:-1], build.mul(exponent, *(inner.args if _is_flat(inner) else [inner]))
        )
    return build.power(atom, exponent)


def _is_flat(node: Node) -> bool:
    return node.op == "mul" and not any(factor.shape for factor in node.args)


def to_node(poly: Poly, shape: Shape = ()) -> Node:
    summands = []
    for (factors, word), coefficient in terms(poly):
        parts = [_power_node(atom, exponent) for atom, exponent in factors]
        if word:
            product = word_node(word)
            parts += product.args if product.op == "mul" else [product]
        elif shape:
            parts.append(build.identity(shape[0]))
        summands.append(build.mul(*([] if coefficient == 1 and parts else [coefficient]), *parts))
    return build.add(*summands) if summands else build.zeros(shape)
