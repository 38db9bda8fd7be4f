"""Instances of what is given about a declared function: its chords and its tangents."""

from collections.abc import Iterator
from itertools import permutations, product

from quod.prove.order.forms import by_word
from quod.prove.order.solver.function_lemmas import Lemma, declared_behaviours
from quod.prove.order.solver.product_lemmas import inner
from quod.prove.scope import Scope
from quod.tree.build import ZERO, add, logic, mul, relation, sub, zeros
from quod.tree.node import Node
from quod.tree.walk import subtrees

_MOST_CALLS = 4
_SHAPES = (("convex", "ge"), ("concave", "le"), ("strictly convex", "gt"), ("strictly concave", "lt"))


def declared_lemmas(known: list[Node], scope: Scope) -> Iterator[Lemma]:
    calls = [leaf for leaf in known if leaf.op == "call" and len(leaf.args) == 1]
    yield from _tangents(calls, known, scope)
    for left, middle, right in permutations(calls[:_MOST_CALLS], 3):
        if left.name == middle.name == right.name:
            yield from _chord(left, middle, right, scope)


def _chord(left: Node, middle: Node, right: Node, scope: Scope) -> Iterator[Lemma]:
    """Where (x − a) run = (b − a) step, the point x divides the chord from a to b as step does run."""
    a, x, b = (call.args[0] for call in (left, middle, right))
    step, run = scope.simplify(sub(x, a)), scope.simplify(sub(b, a))
    if a.shape:
        word = next(iter(by_word(run)), ())
        weights = by_word(step).get(word, ZERO), by_word(run).get(word, ZERO)
        if scope.simplify(sub(mul(weights[1], step), mul(weights[0], run))) != zeros(a.shape):
            return
        step, run = weights
    excess = sub(add(mul(sub(run, step), left), mul(step, right)), mul(run, middle))
    for name, op in _SHAPES[: 2 if a.shape else None]:
        if name in declared_behaviours(left.name, scope):
            inside = "le" if op in ("ge", "le") else "lt"
            between = logic("and", relation(inside, 0, step), relation(inside, step, run))
            yield f"the chords of a {name} function", logic("implies", between, relation(op, excess, 0))


def _tangents(calls: list[Node], known: list[Node], scope: Scope) -> Iterator[Lemma]:
    """A convex function lies above its tangent at each point where the claim takes its gradient."""
    slopes = dict.fromkeys(
        part
        for leaf in known
        for part in subtrees(leaf)
        if part.op == "at"
        and part.args[2].op in ("gradient", "derivative")
        and part.free <= scope.symbols.keys()
    )
    for slope, there in product(slopes, calls):
        variable, point, derivative = slope.args
        if derivative.args == (variable, there.with_args(variable)):
            rise = sub(there, add(there.with_args(point), inner(slope, sub(there.args[0], point))))
            for name, op in _SHAPES[:2]:
                if name in declared_behaviours(there.name, scope):
                    yield f"the tangents of a {name} function", relation(op, rise, 0)
