"""The strategies for inequalities, in the order in which they are tried."""

from quod.prove.order.aggregates import ranges_of
from quod.prove.order.formulas import leaves
from quod.prove.order.strategies import analysis, chords, jensen, reductions, termwise
from quod.prove.order.strategies.inequalities import Inequality
from quod.prove.scope import Scope
from quod.tree.node import Node

DEPTH = 4
_EXTREMES = ("max_over", "min_over", "norm")
_STRATEGIES = (
    reductions.by_witness,
    reductions.by_factorwise_comparison,
    reductions.by_convex_combination,
    chords.by_chords,
    termwise.by_triangle,
    termwise.by_terms,
    reductions.by_raising,
    jensen.by_jensen,
    reductions.by_spectrum,
    reductions.by_completing_the_square,
    reductions.by_schur_complement,
    reductions.by_exponentiating,
    analysis.by_subdivision,
    reductions.by_cases,
    reductions.by_logarithms_of_products,
    analysis.by_calculus,
    reductions.by_logarithms,
    analysis.by_pieces,
    termwise.by_symmetry,
)


def at_least_zero(gap: Node, strict: bool, scope: Scope, depth: int = DEPTH) -> bool:
    # Among sums there are many ways to go wrong and no sample to warn of them, so short proofs come first.
    shallow = range(1, depth) if any(ranges_of(leaf) or leaf.op in _EXTREMES for leaf in leaves(gap)) else ()
    return any(Inequality(gap, strict, scope, limit, _STRATEGIES).shown() for limit in (*shallow, depth))
