"""The strategies for inequalities, in the order in which they are tried."""

from quod.prove.order import analysis, reductions, termwise
from quod.prove.order.inequalities import Inequality
from quod.prove.scope import Scope
from quod.tree.node import Node

DEPTH = 4
_STRATEGIES = (
    reductions.by_witness,
    reductions.by_factorwise_comparison,
    reductions.by_convex_combination,
    reductions.by_spectrum,
    termwise.by_jensen,
    termwise.by_terms,
    reductions.by_completing_the_square,
    reductions.by_inverse_function,
    analysis.by_subdivision,
    reductions.by_cases,
    reductions.by_logarithms,
    analysis.by_calculus,
    analysis.by_pieces,
)


def at_least_zero(gap: Node, strict: bool, scope: Scope, depth: int = DEPTH) -> bool:
    return Inequality(gap, strict, scope, depth, _STRATEGIES).shown()
