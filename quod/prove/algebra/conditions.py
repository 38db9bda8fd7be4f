"""Indicators and cases."""

from fractions import Fraction

from quod.prove.algebra.core import Algebra
from quod.prove.algebra.factoring import cancelled
from quod.prove.algebra.polynomial import (
    Poly,
    constant,
    constant_value,
    minus,
    of_word,
    scaled,
    terms,
    to_node,
)
from quod.prove.domains import is_total
from quod.tree import build
from quod.tree.node import ORDERS, Node
from quod.tree.walk import has_moments, negation


def simplified_proposition(algebra: Algebra, proposition: Node) -> Node:
    if proposition.op in ("forall", "behaves"):
        return proposition
    parts = (
        simplified_proposition(algebra, a) if a.is_proposition else algebra.simplified(a)
        for a in proposition.args
    )
    return proposition.with_args(*parts)


def indicator(algebra: Algebra, node: Node) -> Poly:
    """In terms of the atoms 1[p = 0] and 1[p > 0]."""
    event = node.args[0]
    if algebra.scope.evident(event):
        return constant(1)
    if algebra.scope.evident(negation(event)):
        return {}
    if event.op in ("not", "ne", "le", "ge"):
        return minus(constant(1), algebra.of(build.indicator(negation(event))))
    if event.op in ("and", "chain"):
        return algebra.of(build.mul(*map(build.indicator, event.args)))
    if event.op == "or":
        return algebra.of(build.sub(1, build.mul(*(build.indicator(negation(part)) for part in event.args))))
    if event.op not in ORDERS | {"eq"} or event.args[0].shape:
        return algebra.atom(build.indicator(simplified_proposition(algebra, event)))
    gap = cancelled(algebra, scaled(algebra.of(build.sub(*event.args)), -1 if event.op == "lt" else 1))
    if (value := constant_value(gap)) is not None:
        return constant(int(value == 0 if event.op == "eq" else value > 0))
    leading = terms(gap)[0][1]
    gap = scaled(gap, 1 / (Fraction(leading) if event.op == "eq" else abs(Fraction(leading))))
    left, right = {m: c for m, c in gap.items() if c > 0}, {m: -c for m, c in gap.items() if c < 0}
    canonical = build.relation("eq" if event.op == "eq" else "gt", to_node(left), to_node(right))
    if canonical != event:
        return algebra.of(build.indicator(canonical))
    return algebra.atom(node)


def cases(algebra: Algebra, node: Node) -> Poly:
    """Cases on indices become indicators; others stay whole, less the branches that cannot apply."""
    scope = algebra.scope
    branches: list[tuple[Node, Node]] = []
    for condition, value in zip(node.args[::2], node.args[1::2], strict=True):
        if scope.evident(negation(condition)):
            continue
        certain = scope.evident(condition)
        branches.append((build.TRUE if certain else condition, value))
        if certain:
            break
        if not (scope.is_random(condition) and has_moments(node)):
            scope = scope.assuming(negation(condition))
    if not branches:
        return algebra.atom(node) if not node.shape else of_word((node,))
    if len(branches) == 1:
        return algebra.of(branches[0][1])
    if len(branches) == 2 and _compares_indices(algebra, branches[0][0]):
        (condition, first), (_, second) = branches
        if is_total(first, algebra.scope) and is_total(second, algebra.scope):
            return algebra.of(
                build.add(second, build.mul(build.indicator(condition), build.sub(first, second)))
            )
    # A value is simplified only where it is known to be defined.
    kept = build.cases(
        *((c, algebra.simplified(v) if is_total(v, algebra.scope) else v) for c, v in branches)
    )
    return of_word((kept,)) if node.shape else algebra.atom(kept)


def _compares_indices(algebra: Algebra, condition: Node) -> bool:
    return condition.op in ORDERS | {"eq", "ne"} and all(
        not side.shape and algebra.scope.evident(Node("integer", (side,))) for side in condition.args
    )
