"""An optimum that has no closed form is still feasible, and as good as any other feasible point."""

from collections.abc import Iterator

from quod.prove.defined import is_defined
from quod.prove.order.solver.function_lemmas import Lemma
from quod.prove.scope import Scope
from quod.tree.build import relation, zeros
from quod.tree.node import OPTIMA, Node
from quod.tree.walk import conjuncts, instance, substitute, subtrees

_RULE = "an optimum is as good as any feasible point"


def optimum_lemmas(goal: Node, scope: Scope) -> Iterator[Lemma]:
    for node in subtrees(goal):
        if node.op in OPTIMA and node.free <= scope.symbols.keys() and is_defined(node, scope):
            yield from _of_optimum(node, goal, scope)


def _of_optimum(node: Node, goal: Node, scope: Scope) -> Iterator[Lemma]:
    variable, domain, _ = node.args
    best = node
    if node.op.startswith("arg"):
        best = instance(node, node)
        yield from ((_RULE, fact) for fact in conjuncts(substitute(domain, {variable.name: node})))
    declared = (
        s.node
        for name, s in scope.symbols.items()
        if name in goal.free and s.parameters is None and not s.random
    )
    for point in (
        zeros(variable.shape),
        *(x for x in declared if x.shape == variable.shape and x.name[-1] != "_"),
    ):
        feasible = substitute(domain, {variable.name: point})
        if is_defined(feasible, scope) and scope.holds(feasible):
            yield _RULE, relation("le" if "min" in node.op else "ge", best, instance(node, point))
