"""A point at which the givens hold, which shows that a proof from them is not empty."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import cycle
from random import Random
from typing import NamedTuple

from quod.refute.finding import HOLDS
from quod.refute.points.draws import EDGES, PLAIN, SIMPLEST, STYLES, VARIED
from quod.refute.points.plan import Plan, plan_for
from quod.refute.trial import Trials
from quod.tree.givens import Givens
from quod.tree.node import Node

_WORK, _WORK_EACH = 600_000, 200_000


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
        work -= trial.work + 500
        if work <= 0 or not plan.symbols:
            break
    return Witness(False, clashes.most_common(1)[0][0] or "they could not be met together")


def _of_facts(givens: Givens, facts: Iterable[Node], seed: int) -> Witness:
    """Facts that share no symbol are met one group at a time."""
    met: set[Node] = set()
    for fact in facts:
        if fact not in met:
            plan = plan_for(givens if fact.free else Givens(facts=(fact,)), fact.free)
            if not (found := _witness(plan, seed)).found:
                return found
            met.update(plan.facts)
    return Witness(True)


def witness(givens: Givens, provisos: Iterable[Node] = (), seed: int = 0) -> Witness:
    givens = givens.assuming(*provisos).unfolded()
    return _of_facts(givens, givens.facts, seed)


def witness_besides(givens: Givens, plan: Plan, seed: int) -> Witness:
    """For the facts that the plan leaves out."""
    return _of_facts(givens, (fact for fact in givens.facts if fact not in plan.facts), seed)
