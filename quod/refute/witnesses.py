"""A point at which the givens hold, which shows that a proof from them is not empty."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import cycle
from random import Random
from typing import NamedTuple

from quod.refute.finding import HOLDS
from quod.refute.points.draws import EDGES, PLAIN, SIMPLEST, STYLES, VARIED
from quod.refute.points.plan import INDEPENDENCE, Plan, plan_for, prepared, size_of_full_rank
from quod.refute.trial import Trials
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.walk import subtrees, variable_of

_WORK, _WORK_EACH = 500_000, 200_000


class Witness(NamedTuple):
    found: bool
    clash: str = ""  # the fact that failed most often


@lru_cache(maxsize=1024)
def _witness(plan: Plan, seed: int) -> Witness:
    trials = Trials(plan, lambda _: HOLDS, Random(seed))
    clashes: Counter[str] = Counter()
    work = _WORK
    for style in cycle((SIMPLEST, PLAIN, VARIED, SIMPLEST, EDGES, SIMPLEST, *STYLES)):
        trial = trials.fresh(style, _WORK_EACH)
        if trial.point:
            return Witness(True)
        clashes[trial.finding.note] += bool(trial.finding.note)
        work -= trial.work + 1000
        if work <= 0 or not plan.symbols:
            break
    return Witness(False, clashes.most_common(1)[0][0] or "they could not be met together")


def _without_the_evident(givens: Givens, facts: tuple[Node, ...]) -> tuple[Node, ...]:
    """Facts that imply these can be met, and that spare building large arrays.

    A matrix with nothing but properties can be an identity, padded with zeros; and random symbols with
    nothing but one law each can be independent draws.
    """
    random = frozenset(name for name, symbol in givens.symbols.items() if symbol.random)
    kept: list[Node] = []
    for fact in facts:
        subject = fact.args[0] if fact.op == "property" else build.TRUE
        about = (other for other in facts if subject.name in other.free)
        if subject.op == "symbol" and all(o.op == "property" and o.args[0] == subject for o in about):
            kept += [size_of_full_rank(fact)] if fact.name.startswith("full") and subject.shape else []
        elif subject.op == "identity":
            continue
        elif (
            subject.op == "mul"
            and fact.name.startswith("positive")
            and [f.op for f in subject.args if f.shape] == ["identity"]
        ):
            kept.append(build.relation("gt", build.mul(*(f for f in subject.args if not f.shape)), 0))
        else:
            kept.append(fact)
    chance = [fact for fact in kept if fact.free & random]
    drawn = [part.args for fact in chance for part in subtrees(fact) if part.op == "distributed"]
    subjects = [variable_of(part).name for part, _ in drawn]
    apart = [
        f
        for f in chance
        if f.op in INDEPENDENCE and len(set(f.args)) == len(f.args) and all(a.op == "symbol" for a in f.args)
    ]
    plain = all(
        not law.free & random and not givens.symbols[name].integer > DISTRIBUTIONS[law.name].discrete
        for name, (_, law) in zip(subjects, drawn, strict=True)
        if name in random
    )
    if (
        plain
        and random.issuperset(subjects)
        and len(set(subjects)) == len(subjects) == len(chance) - len(apart)
    ):
        return tuple(fact for fact in kept if fact not in chance)
    return tuple(kept)


def _of_facts(givens: Givens, facts: Iterable[Node], seed: int) -> Witness:
    """Facts that share no symbol are met one group at a time."""
    met: set[Node] = set()
    for fact in facts:
        if fact not in met:
            plan = plan_for(givens if fact.free else Givens(facts=(fact,)), fact.free)
            rest = _without_the_evident(givens, plan.facts)
            evident = rest != plan.facts and _of_facts(replace(givens, facts=rest), rest, seed).found
            if not evident and not (found := _witness(plan, seed)).found:
                return found
            met.update(plan.facts)
    return Witness(True)


def witness(givens: Givens, provisos: Iterable[Node] = (), seed: int = 0) -> Witness:
    givens = prepared(givens.assuming(*provisos))
    return _of_facts(givens, givens.facts, seed)


def witness_besides(givens: Givens, plan: Plan, seed: int) -> Witness:
    """For the facts that the plan leaves out."""
    return _of_facts(givens, (fact for fact in givens.facts if fact not in plan.facts), seed)
