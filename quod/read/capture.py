"""A random value put into a moment would be averaged with it: `F(X)` is not `\\Pr(X \\le X)`."""

from quod.read.errors import AmbiguityError
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import MOMENTS, Node
from quod.tree.walk import subtrees, transform


def _is_functional(givens: Givens, parameter: Node) -> bool:
    """In `R(T) := E[(T - Y)^2]` the parameter stands for a random quantity, and is meant to be averaged."""
    letters = parameter.name.replace(r"\mathbf", "").replace(r"\boldsymbol", "").replace(r"\hat", "")
    return letters.lstrip("{\\")[:1].isupper() or bool(givens.random_names(parameter))


def _averages(givens: Givens, moment: Node, parameter: Node) -> bool:
    """Whether the parameter is held fixed in a moment of other random quantities."""
    return (
        moment.op in MOMENTS
        and parameter.name in moment.free
        and any(givens.symbols[name].random for name in moment.free & givens.symbols.keys())
    )


def ready_for(givens: Givens, body: Node, parameter: Node, value: Node) -> Node:
    """The body, in a form in which the value may replace the parameter."""
    if not givens.random_names(value) or _is_functional(givens, parameter):
        return body
    fixed = build.relation("eq", value, parameter) if value.shape == parameter.shape else None

    def conditioned(part: Node) -> Node:
        if not _averages(givens, part, parameter):
            return part
        # At `x = X`, the regression function `E[Y | X = x]` is `E[Y | X]`.
        if len(part.args) > 1 and part.args[-1] == fixed:
            return part.with_args(*part.args[:-1], value)
        raise AmbiguityError(
            f"a random value for `{parameter.name}` would be averaged over in this moment: condition on it"
        )

    return transform(body, conditioned)


def refuse_random_points(givens: Givens, node: Node) -> None:
    for part in subtrees(node):
        if part.op == "at" and ready_for(givens, part.args[2], *part.args[:2]) != part.args[2]:
            raise AmbiguityError(r"for a conditional mean at a random point, write `E[Y \mid X]`", part.span)
