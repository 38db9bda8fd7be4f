"""One normal form for numbers, matrices, sums and derivatives, and its views for other procedures."""

from fractions import Fraction

from quod.prove.algebra.derivatives import differential
from quod.prove.algebra.factoring import cleared, factored
from quod.prove.algebra.indices import multiple_sums, single_sum
from quod.prove.algebra.normal import algebra_of
from quod.prove.algebra.polynomial import Undefined, of_factors, to_node
from quod.prove.algebra.spectrum import decomposed
from quod.prove.scope import Scope
from quod.tree.build import ONE
from quod.tree.node import Node

__all__ = ["differential", "factors", "fraction", "spectral", "summand", "symmetric_terms"]


def fraction(node: Node, scope: Scope) -> tuple[Node, Node]:
    """A numerator with no negative powers, and a denominator that is a product of powers."""
    algebra = algebra_of(scope)
    try:
        numerator, denominator = cleared(algebra, algebra.of(node))
    except Undefined:
        return node, ONE
    return to_node(numerator, node.shape), to_node(of_factors(denominator))


def factors(node: Node, scope: Scope) -> tuple[Fraction, list[tuple[Node, Fraction]]]:
    """Of a number: a coefficient, and irreducible bases with their exponents."""
    algebra = algebra_of(scope)
    try:
        coefficient, parts = factored(algebra, algebra.of(node))
    except Undefined:
        return Fraction(1), [(node, Fraction(1))]
    return Fraction(coefficient), [(to_node(base), Fraction(exponent)) for base, exponent in parts]


def summand(node: Node, size: Node, scope: Scope) -> tuple[Scope, Node, Node] | None:
    """A number as one sum from 1 to `size`: the inner scope, the index and the term."""
    algebra = algebra_of(scope)
    try:
        return single_sum(algebra, algebra.of(node), size)
    except Undefined:
        return None


def symmetric_terms(node: Node, scope: Scope) -> list[tuple[Scope, Node]] | None:
    """A number as a total of multiple sums over entries, which treat like indices alike: each one's term."""
    algebra = algebra_of(scope)
    try:
        sums = multiple_sums(algebra, algebra.of(node))
    except Undefined:
        return None
    return None if sums is None else [(inner, inner.simplify(term.body)) for inner, term in sums]


def spectral(node: Node, scope: Scope) -> tuple[Scope, Node] | None:
    """The node, with a symmetric matrix in it written as U diag(γ) Uᵀ, and the scope that knows U and γ."""
    try:
        inner = decomposed(node, scope, undeclared=True)
    except Undefined:
        return None
    return (inner, inner.simplify(node)) if inner else None
