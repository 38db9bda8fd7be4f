"""The scopes in which moments are worked out.

What a case assumes of a random symbol holds for some outcomes only, while a moment is over all of them. And
a fact about moments must not be in view while one is evaluated, since reading that fact evaluates it again.
"""

from dataclasses import replace
from typing import Literal

from quod.prove.probability.supports import support_facts
from quod.prove.scope import Scope
from quod.tree.node import Node
from quod.tree.walk import has_moments

Moments = Literal["shown", "aside", "dropped"]  # what becomes of the facts about moments


class View(Scope):
    aside: tuple[Node, ...] = ()  # the facts about moments, with those of its ancestors


def nearest_view(scope: Scope) -> View | None:
    if isinstance(scope, View):
        return scope
    return nearest_view(scope.parent) if scope.parent else None


def unconditional(scope: Scope, moments: Moments) -> Scope:
    return scope.remember(("view", moments), lambda: _view(scope, moments), scope)


def _view(scope: Scope, moments: Moments) -> Scope:
    if isinstance(scope, View) and not scope.aside and not any(map(has_moments, scope.facts)):
        return scope
    parent = scope.parent and unconditional(scope.parent, moments)
    new = scope.facts[len(scope.parent.facts) :] if scope.parent else scope.facts
    always = [
        fact for fact in new if not scope.parent or not scope.is_random(fact) or fact in _supports(scope)
    ]
    kept = tuple(fact for fact in always if moments == "shown" or not has_moments(fact))
    held = scope.aside if isinstance(scope, View) else ()
    if parent is scope.parent and kept == new and not (held and moments == "dropped"):
        return scope
    view = View(replace(scope.givens, facts=(parent.facts if parent else ()) + kept), scope.attempt, parent)
    if moments != "dropped":
        above = nearest_view(parent) if parent else None
        hidden = (fact for fact in always if fact not in kept)
        view.aside = tuple(dict.fromkeys((*(above.aside if above else ()), *held, *hidden)))
    return view


def _supports(scope: Scope) -> tuple[Node, ...]:
    return (
        _supports(scope.parent)
        if scope.parent
        else scope.remember("supports", lambda: support_facts(scope), ())
    )
