"""Givens about moments, solved for the canonical expectations in them by elimination."""

from collections.abc import Iterator

from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import as_power, evident, factors
from quod.prove.probability.model import PICKS
from quod.prove.probability.views import nearest_view, unconditional
from quod.prove.scope import Scope
from quod.tree.build import ONE, add, divide, entry, mul, neg, over, sub, symbol, transpose, zeros
from quod.tree.node import BOUND_FROM, DERIVATIVES, MOMENTS, Node
from quod.tree.walk import has_moments, subtrees


def _core(fact: Node) -> Node:
    return _core(fact.args[-1]) if fact.op in ("forall", "implies") else fact


def _states_moment(fact: Node) -> bool:
    core = _core(fact)
    if core.op in ("and", "chain"):
        return any(map(_states_moment, core.args))
    return core.op == "eq" and has_moments(core)


def _equations(scope: Scope) -> tuple[Node, ...]:
    view = nearest_view(scope)
    if view is None:
        return ()
    stated = (_by_entries(fact, view) for fact in view.aside if _states_moment(fact))
    return view.remember("stated moments", lambda: tuple(stated), ())


def _by_entries(fact: Node, scope: Scope) -> Node:
    """Canonical conditional moments are numbers, so an equation of arrays of them is read by entries."""
    if fact.op != "eq" or not fact.args[0].shape or not any(map(scope.is_random, moments_in(fact))):
        return fact
    ranges = [
        (symbol(name), size) for name, size in zip(("#row", "#column"), fact.args[0].shape, strict=True)
    ]
    places = [ONE if size == ONE else index for index, size in ranges]
    fact = fact.with_args(*(entry(side, *places) for side in fact.args))
    for index, size in ranges:
        fact = fact if size == ONE else over("forall", index, ONE, size, fact)
    return fact


def stated_conditions(scope: Scope) -> list[Node]:
    """The random quantities given which the givens state a moment."""
    moments = (part for fact in _equations(scope) for part in subtrees(fact) if part.op in MOMENTS)
    found = (part.args[-1] for part in moments if scope.is_random(part))
    return [given for given in dict.fromkeys(found) if given.free <= scope.symbols.keys()]


def speaks_of_members(name: str, scope: Scope) -> bool:
    """Whether the givens state moments of this family member by member."""
    return any(fact.op == "forall" and name in fact.free for fact in _equations(scope))


def stated_value(moment: Node, scope: Scope) -> Node | None:
    equations = _equations(scope)
    if not equations:
        return None
    places = (index for part in subtrees(moment) if part.op in PICKS for index in part.args[1:])
    indices = tuple(
        index
        for index in dict.fromkeys(places)
        if index.free <= scope.symbols.keys() and not scope.is_random(index)
    )
    instances = tuple(
        part
        for fact in equations
        for part in scope.instances(fact, indices)
        if part.op == "eq" and has_moments(part)
    )
    # Equations that hold whatever the indices are need solving only once.
    home = (nearest_view(scope) or scope) if set(instances) <= set(equations) else scope
    value = home.remember(("solved", instances), lambda: _solve(instances, home), dict[Node, Node]()).get(
        moment
    )
    if value:
        scope.cite("the given moments")
    return value


def _solve(equations: tuple[Node, ...], scope: Scope) -> dict[Node, Node]:
    bare = unconditional(scope, "dropped")
    differences = [bare.simplify(sub(*equation.args)) for equation in equations]
    solved: dict[Node, Node] = {}
    for difference in sorted(differences, key=lambda node: len(set(_unknowns(node)))):
        difference = bare.simplify(replaced(difference, solved)) if solved else difference
        for unknown in sorted(set(_unknowns(difference)), key=_rank, reverse=True):
            value = _solved_for(unknown, difference, bare)
            if value and (bare.is_random(unknown) or not bare.is_random(value)):
                if unknown.op == "transpose":
                    unknown, value = unknown.args[0], transpose(value)
                solved = {other: replaced(known, {unknown: value}) for other, known in solved.items()}
                solved[unknown] = value
                break
    return solved


def _rank(moment: Node) -> tuple[int, str]:
    return len(moment.key), moment.key


def moments_in(node: Node) -> Iterator[Node]:
    """The outermost moments that stand under no binder."""
    if node.op in MOMENTS:
        yield node
    elif node.op not in BOUND_FROM and node.op not in DERIVATIVES:
        for arg in node.args:
            yield from moments_in(arg)


def _unknowns(node: Node) -> Iterator[Node]:
    if node.op in MOMENTS or (node.op in ("entry", "transpose") and node.args[0].op in MOMENTS):
        yield node
    elif node.op not in BOUND_FROM:
        for arg in node.args:
            yield from _unknowns(arg)


def _solved_for(unknown: Node, difference: Node, scope: Scope) -> Node | None:
    slopes, rest = [], []
    for term in difference.args if difference.op == "add" else (difference,):
        parts = list(term.args if term.op == "mul" else (term,))
        if unknown not in subtrees(term):
            rest.append(term)
            continue
        if unknown not in parts:
            return None
        parts.remove(unknown)
        if (unknown.shape or term.shape) and (not unknown.shape or any(part.shape for part in parts)):
            return None
        slopes.append(mul(*parts))
    slope = scope.simplify(add(*slopes))
    # A denominator of a given is not zero.
    divisors = all(as_power(part)[1].value < 0 or evident(scope, "ne", part) for part in factors(slope))
    if unknown in subtrees(slope) or not divisors:
        return None
    return scope.simplify(divide(neg(add(*rest)), slope)) if rest else zeros(unknown.shape)
