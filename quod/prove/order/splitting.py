"""Case splits: on the pieces of a function, on a finite set, and on where an extreme is reached."""

from collections.abc import Callable, Iterator

from quod.prove.domains import is_total
from quod.prove.order.effort import attempted, cited
from quod.prove.order.evidence.facts import finite_set
from quod.prove.order.forms import is_call, negation
from quod.prove.order.formulas import is_transcendental, leaves, parts
from quod.prove.order.solver.solving import solved
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import relation
from quod.tree.node import OPTIMA, Node
from quod.tree.walk import instance, subtrees


def _alternatives(part: Node, scope: Scope) -> Iterator[list[Node]]:
    """Conditions of which one always holds, and each of which fixes the part's branch."""
    if part.op in ("indicator", "cases"):
        for condition in part.args[::2]:
            while condition.op in ("and", "chain", "or", "not"):
                condition = condition.args[0]
            if condition.op != "true":
                yield [condition, negation(condition)]
    elif is_call(part, "abs", "max", "min") and not part.shape:
        first, second = (*part.args, build.ZERO)[:2]
        yield [relation("ge", first, second), relation("lt", first, second)]
    elif is_transcendental(part) and (part.op == "power" or part.name == "log") and not part.shape:
        if scope.evident(relation("ge", part.args[0], 0)):
            yield [relation(op, part.args[0], 0) for op in ("gt", "eq")]
    elif is_call(part, "sign") and not part.shape:
        yield [relation(op, part.args[0], 0) for op in ("gt", "lt", "eq")]


def exhaustive_cases(node: Node, scope: Scope) -> list[Node] | None:
    """The innermost open question in the node."""
    names = leaves(node)
    for fact in scope.facts_for(node):
        found = finite_set(fact)
        about = found and (found[0] in names or scope.simplify(found[0]) in names)
        if about and not any(map(scope.evident, fact.args)):
            return list(fact.args)
    # Inside a sum or an array, a question is open to a split only if it needs no bound index.
    outer = [
        part for part in subtrees(node) if part.free <= scope.symbols.keys() and not scope.is_random(part)
    ]
    bound = {part.args[0].name for part in subtrees(node) if part.op in OPTIMA}
    for part in (*reversed(parts(node)), *(part for part in reversed(outer) if not part.free & bound)):
        for cases in _alternatives(part, scope):
            if is_total(cases[0], scope) and not any(map(scope.evident, cases)):
                return cases
    return None


def in_case(case: Node, shown: Callable[[Scope], bool], scope: Scope) -> bool:
    if scope.is_random(case):  # it would change the moments
        return False
    impossible = scope.evident(negation(case)) or solved(negation(case), scope)
    return impossible or attempted(scope, lambda: shown(scope.assuming(case)))


def in_every_case(cases: list[Node], shown: Callable[[Scope], bool], scope: Scope) -> bool:
    return all(in_case(case, shown, scope) for case in cases) and cited(scope, "case analysis")


def with_witness(extreme: Node, scope: Scope) -> tuple[Scope, Node, Node]:
    """A scope with an index at which the extreme over a finite range is reached, that index, and its term."""

    def make() -> tuple[Scope, Node, Node]:
        inner, index = scope.fresh(integer=True)
        body = instance(extreme, index)
        condition, value = body.args if body.op == "only" else (build.TRUE, body)
        inside = relation("ge", index, extreme.args[1]), relation("le", index, extreme.args[2]), condition
        reached = relation("le", extreme, value), relation("ge", extreme, value)
        return inner.assuming(*inside).assuming(*reached), index, value

    return scope.remember(("witness", extreme), make, (scope, extreme.args[1], extreme))
