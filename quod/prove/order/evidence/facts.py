"""The facts of a scope, arranged for quick look-up: as written, and in normal form."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from quod.prove.order.evidence.nesting import NORMALISING_INSTANCES
from quod.prove.order.forms import COMPARISONS, Form, combined, gap_of, linear, negation
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.node import OPTIMA, Node
from quod.tree.walk import conjuncts, has_moments, subtrees

PICKS = ("entry", "row", "column", "member")


class Inequality(NamedTuple):
    form: Form  # is not negative
    strict: bool


class Facts:
    def __init__(self, facts: Iterable[Node] = (), earlier: "Facts | None" = None) -> None:
        self.inequalities: dict[Node, tuple[Inequality, ...]] = dict(earlier.inequalities) if earlier else {}
        self.nonzero: tuple[Form, ...] = earlier.nonzero if earlier else ()
        self.others: tuple[Node, ...] = earlier.others if earlier else ()
        self.quantified: bool = bool(earlier and earlier.quantified)
        for fact in facts:
            self._add(fact)

    def _add(self, fact: Node) -> None:
        if fact.op == "not" and (plain := negation(fact.args[0])) != fact:
            for part in conjuncts(plain):
                self._add(part)
        elif fact.op not in COMPARISONS or fact.args[0].shape:
            self.others += (fact,)
            self.quantified |= fact.op == "forall"
            for consequence in _of_finite_set(fact):
                self._add(consequence)
        elif fact.op == "ne":
            self.nonzero += (linear(gap_of(fact)),)
        else:
            form = linear(gap_of(fact))
            for signed in (form, combined({}, form, -1)) if fact.op == "eq" else (form,):
                inequality = Inequality(signed, fact.op in ("lt", "gt"))
                for atom in signed.keys() - {build.ONE}:
                    self.inequalities[atom] = (*self.inequalities.get(atom, ()), inequality)


def finite_set(fact: Node) -> tuple[Node, list[Node]] | None:
    """The subject and the values of a fact `x = a or x = b or ...`."""
    if fact.op != "or" or any(part.op != "eq" or part.args[0] != fact.args[0].args[0] for part in fact.args):
        return None
    return fact.args[0].args[0], [part.args[1] for part in fact.args]


def _of_finite_set(fact: Node) -> Iterator[Node]:
    found = finite_set(fact)
    if found and all(value.op == "number" for value in found[1]):
        subject, values = found[0], [value.value for value in found[1]]
        yield build.relation("ge", subject, min(values))
        yield build.relation("le", subject, max(values))
        if all(values):
            yield build.relation("ne", subject, 0)
        if all(value.denominator == 1 for value in values):
            yield Node("integer", (subject,))


def _is_plain(node: Node) -> bool:
    """Whether the normal form would have the same atoms."""
    if node.shape:
        return node.op in ("symbol", "zeros", "identity")
    return all(
        atom.op in ("symbol", "number") or (atom.op == "entry" and all(a.op == "symbol" for a in atom.args))
        for atom in linear(node)
    )


def normal_fact(fact: Node, scope: Scope) -> Node:
    """The same statement about normal forms. Citing what that took is left to the proof that needs it."""
    if fact.op not in COMPARISONS | {"property", "succ", "succeq", "integer"} or all(
        map(_is_plain, fact.args)
    ):
        return fact
    if any(part.op in OPTIMA for part in subtrees(fact)):
        return fact
    with scope.uncited():
        return fact.with_args(*map(scope.simplify, fact.args))


def _own(scope: Scope) -> tuple[Node, ...]:
    return scope.facts[len(scope.parent.facts) :] if scope.parent else scope.facts


def facts_of(scope: Scope) -> Facts:
    """While the facts are being normalised, the algebra's questions are answered from them as written."""
    # Its parent's come first, since normalising those may itself ask about this scope.
    stages: list[Facts] = scope.remember("facts", list, [])
    earlier = facts_of(scope.parent) if scope.parent and not stages else None
    if not stages:
        stages.append(Facts(_own(scope), earlier))
        normal = [normal_fact(fact, scope) for fact in _own(scope) if not _states_moment(fact)]
        stages.append(Facts((fact for fact in normal if fact not in scope.facts), stages[0]))
    return stages[-1]


def _states_moment(fact: Node) -> bool:
    return fact.op == "eq" and has_moments(fact)


@lru_cache(maxsize=8192)
def _picks(node: Node) -> tuple[Node, ...]:
    return tuple(part for part in subtrees(node) if part.op in PICKS)


def facts_about(node: Node, scope: Scope) -> Facts:
    """With the instances of each `forall` at the node's indices."""
    general = facts_of(scope)
    picks = _picks(node) if general.quantified else ()
    if not picks:
        return general

    def arrange() -> Facts:
        instances = [fact for fact in scope.facts_for(*picks) if fact not in scope.facts]
        scope.spend(2 * len(instances))
        normalised = (normal_fact(fact, scope) for fact in instances if not _states_moment(fact))
        normal: list[Node] = NORMALISING_INSTANCES.enter(lambda: list(normalised), [])
        return Facts(dict.fromkeys(instances + normal), general)

    indices = frozenset(index for pick in picks for index in pick.args[1:])
    return scope.remember(("facts at", indices), arrange, general)


def speaks_of_entries(array: Node, scope: Scope) -> bool:
    """Whether some fact could bound every entry of a symbol."""
    return any(
        fact.args[0] == array
        if fact.op in ("eigenvalues", "singular_values")
        else fact.op == "forall"
        and any(p.op == "entry" and array.name in p.args[0].free for p in _picks(fact))
        for fact in scope.facts
    )
