"""The median of a continuous variable whose density is positive on an interval, where it is unique."""

from quod.prove.calculus.solving import isolate
from quod.prove.calculus.terms import between, factors, partition, shown
from quod.prove.probability.laws import law_of
from quod.prove.scope import Scope
from quod.tables.distributions import DISTRIBUTIONS
from quod.tables.functions import FUNCTIONS
from quod.tree.build import HALF
from quod.tree.node import Node


def median(quantity: Node, scope: Scope) -> Node | None:
    """Of a simplified number."""
    law = law_of(quantity, scope)
    if law is None:
        return _of_monotone_image(quantity, scope)
    if law.discrete or law.cdf is None:
        return None
    scope.cite("the median solves F(t) = 1/2")
    mean = DISTRIBUTIONS[law.named.name].mean if law.named else None
    if law.named and mean and scope.simplify(law.cdf(centre := mean(*law.named.args))) == HALF:
        return centre
    inner, t = scope.fresh()
    return isolate(law.cdf(t), t, HALF, between(inner, t, law.low, law.high))


def _of_monotone_image(quantity: Node, scope: Scope) -> Node | None:
    parts = factors(quantity) if quantity.op == "mul" else list(quantity.args)
    varying = partition(parts, scope.is_random)[1]
    if len(varying) != 1 or varying[0] == quantity or varying[0].shape:
        return None
    match quantity.op:
        case "add" | "mul":
            monotone = True
        case "power":
            monotone = shown(scope, "gt", quantity.args[0])
        case "apply":
            monotone = FUNCTIONS[quantity.name].direction in ("increasing", "decreasing")
        case _:
            monotone = False
    inner = median(varying[0], scope) if monotone else None
    return inner and quantity.with_args(*(inner if part == varying[0] else part for part in parts))
