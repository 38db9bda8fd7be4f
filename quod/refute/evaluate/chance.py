"""Moments, probabilities and independence."""

from collections.abc import Callable

from quod.refute.chance import laws, moments
from quod.refute.chance.conditioning import conditional_mean, mean_at
from quod.refute.chance.sources import Named, sources_of
from quod.refute.evaluate.logic import spectrum
from quod.refute.evaluate.scope import Scope, Value, members
from quod.refute.exact import terms
from quod.refute.exact.expansion import polynomial
from quod.refute.exact.matrices import Matrix, entrywise
from quod.refute.exact.meter import Unknown
from quod.refute.exact.terms import Scalar
from quod.tree.node import Node
from quod.tree.walk import conjuncts, variable_of


def _gaps(scope: Scope, equation: Node) -> list[Scalar]:
    return (scope.matrix(equation.args[0]) - scope.matrix(equation.args[1])).entries


def _is_null(scope: Scope, condition: Node) -> bool:
    """Whether it fixes the value of a linear form in continuous sources."""
    gaps = _gaps(scope, condition) if condition.op == "eq" else []
    sources = sources_of(*gaps)
    continuous = bool(sources) and all(isinstance(x, Named) and not x.law.discrete for x in sources)
    return continuous and all(set(polynomial(gap, list(sources), 1) or ()) - {()} for gap in gaps)


def _moment(scope: Scope, node: Node, *args: Node) -> Value:
    count = 2 if node.op == "covariance" else 1
    conditions = [part for arg in args[count:] for part in (arg.args if arg.op == "tuple" else [arg])]
    equations = [part for condition in conditions for part in conjuncts(condition) if _is_null(scope, part)]
    events = (part for condition in conditions if condition.is_proposition for part in conjuncts(condition))
    event = terms.product([scope(part) for part in events if part not in equations])
    known = [x for part in conditions if not part.is_proposition for x in scope.matrix(part).entries]
    if equations and known:
        raise Unknown("a condition mixes random quantities with fixed values of them")
    gaps = [gap for part in equations for gap in _gaps(scope, part)]
    mean = mean_at(event, gaps) if gaps else conditional_mean(event, known, bounded=node.op == "probability")
    if node.op in ("expectation", "probability"):
        return entrywise(mean, scope(args[0]))
    first, second = scope.matrix(args[0]).entries, scope.matrix(args[count - 1]).entries
    means = [mean(x) for x in first]
    others = means if args[0] == args[count - 1] else [mean(y) for y in second]
    return scope.filled(node.shape, lambda i, j: mean(first[i] * second[j]) - means[i] * others[j])


def _following(scope: Scope, _: Node, body: Node, *facts: Node) -> Value:
    values = {}
    for fact in facts:
        if fact.op == "forall":
            drawn = [_drawn(inner, fact.args[3].args[1]) for inner in scope.over(*fact.args[:3])]
            subject, value = variable_of(fact.args[3].args[0]), Matrix(drawn)
        else:
            subject = fact.args[0]
            value = (
                Matrix.column(_drawn(scope, fact.args[1]))
                if fact.op == "distributed"
                else spectrum(scope, fact)
            )
        if subject.op != "symbol" or (value.height, value.width) != scope.sizes(subject.shape):
            raise Unknown("a distribution cannot be followed as its parameter changes")
        values[subject.name] = value
    return Scope(values, scope)(body)


def _drawn(scope: Scope, law: Node) -> list[Scalar]:
    return laws.apart(laws.Wanted(law.name, [scope.matrix(parameter) for parameter in law.args]))


OPERATORS: dict[str, Callable[..., Value]] = {
    "expectation": _moment,
    "variance": _moment,
    "covariance": _moment,
    "probability": _moment,
    "median": lambda scope, _, a: moments.median(scope(a)),
    "independent": lambda scope, _, *parts: moments.independent([scope(part) for part in parts]),
    "independent_members": lambda scope, _, family: moments.independent(members(scope(family))),
    "following": _following,
}
