"""The search for a counterexample: points of many styles, then a descent from the closest calls."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from random import Random
from typing import Literal

from flint import fmpq

from quod.refute.angles import Angle, angles
from quod.refute.exact.meter import OutOfWork, Unknown, metered
from quod.refute.exact.reals import ONE, ZERO, Real, rational_near, to_float
from quod.refute.finding import FAR, Status
from quod.refute.following import with_followers
from quod.refute.points.draws import SIMPLEST, STYLES, Drawn
from quod.refute.points.plan import plan_for, prepared
from quod.refute.show import counterexample
from quod.refute.shrink import shrink
from quod.refute.trial import TOO_MUCH_WORK, Trial, Trials
from quod.refute.witnesses import witness_besides
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.plain import plain_name
from quod.tree.walk import subtrees, unfold
from quod.verdicts import Counterexample


@dataclass(frozen=True)
class Search:
    counterexample: Counterexample | None = None
    points: int = 0  # at which the claim held
    extent: str = ""
    reason: str = ""  # why there is neither


@dataclass(frozen=True)
class Effort:
    points: int
    work: int  # for them all, though the last may overrun it
    each: int
    descent: int
    shrinking: int = 0

    def share(self, parts: int) -> "Effort":
        return Effort(
            self.points // parts,
            self.work // parts,
            self.each // parts,
            self.descent // parts,
            self.shrinking,
        )


_EFFORTS = {
    "quick": Effort(points=8, work=5_000, each=12_000, descent=0, shrinking=40_000),
    "full": Effort(points=360, work=500_000, each=600_000, descent=250_000, shrinking=150_000),
}
_STARTS = 4


def _landmarks(nodes: tuple[Node, ...]) -> list[Real]:
    values = (part.value for node in nodes for part in subtrees(node) if part.op == "number" and part.value)
    return [
        fmpq(v.numerator, v.denominator)
        for v in dict.fromkeys(values)
        if abs(v.numerator) + v.denominator < 10**30
    ]


def _nudged(drawn: Drawn, rng: Random) -> Real:
    """Scaled about zero or about an end of its domain, or shifted."""
    x, domain = drawn.value, drawn.domain
    if drawn.kind == "size":
        return rng.choice((x + 1, x - 1, 2 * x))
    factor = rng.choice((fmpq(11, 10), fmpq(3, 2), fmpq(3), fmpq(10), fmpq(101, 100))) ** rng.choice((1, -1))
    anchor = rng.choice([end for end in (ZERO, domain.low, domain.high) if end is not None])
    step = (x - anchor) * factor if rng.random() < 0.75 and x != anchor else x - anchor + factor - ONE
    value = anchor + (rational_near(to_float(step), 3) if 1e-200 < abs(to_float(step)) < 1e200 else ZERO)
    return fmpq(value.ceil() if value > x else value.floor()) if domain.integer else value


def _descent(start: Trial, trials: Trials, work: int) -> Iterator[Trial]:
    best, rng = start, trials.rng
    while work > 0 and best.point:
        movable = [item for item in best.point.draws.taken.items() if item[1].kind != "option"]
        if not movable:
            return
        moved = rng.sample(movable, min(len(movable), rng.choice((1, 1, 2))))
        trial = trials.replay(
            best.preset | {key: _nudged(drawn, rng) for key, drawn in moved}, 4 * best.work + 2000
        )
        work -= trial.work + 100
        yield trial
        if 0 < trial.finding.margin < best.finding.margin:
            best = trial


def _tried(trials: Trials, effort: Effort) -> Iterator[Trial]:
    work, close, seen = effort.work, [], set()
    styles, stuck = cycle(STYLES), False
    for count in range(effort.points if trials.plan.symbols else 1):
        trial = trials.fresh(SIMPLEST if stuck else next(styles), effort.each)
        overworked = trial.finding.note == TOO_MUCH_WORK
        stuck = not stuck and (overworked or (trial.point is None and count % 3 == 2))
        work += effort.each // 4 * (overworked and not count)  # a first try that is too large is forgiven
        yield trial
        if (
            0 < trial.finding.margin < FAR
            and trial.work < effort.descent // 20
            and trial.finding.margin not in seen
        ):
            seen.add(trial.finding.margin)
            close.append(trial)
        work -= trial.work
        if work <= 0:
            break
    close.sort(key=lambda trial: trial.finding.margin)
    # The very closest calls tend to lie by a case of equality, so some starts are taken from farther off.
    for start in (
        close[:2] + close[len(close) // 4 :: len(close) // 3 + 1][: _STARTS - 2] if effort.descent else ()
    ):
        yield from _descent(start, trials, effort.descent // _STARTS)


def _extent(held: list[Trial]) -> str:
    points = [trial.point for trial in held if trial.point]
    plan = points[0].plan
    count = len({tuple(map(str, trial.preset.values())) for trial in held})
    parts = [f"{count:,} admissible point{'s' * (count > 1)}" if plan.symbols else "both sides evaluated"]
    for symbol in plan.symbols:
        if symbol.node.name in plan.sizes and symbol.integer and not symbol.node.shape and not symbol.random:
            values = [point.values[symbol.node.name] for point in points]
            parts.append(f"{plain_name(symbol.node.name)} from {min(values)} to {max(values)}")
    if any(trial.simulated for trial in held):
        return ", ".join([*parts, "partly by simulation"])
    return ", ".join(
        [
            *parts,
            "partly by numerical estimates"
            if any(t.estimated for t in held)
            else "in exact or interval arithmetic",
        ]
    )


def trials_of(
    claim: Node, givens: Givens, seed: int, effort: Effort, names: frozenset[str] = frozenset()
) -> Iterator[tuple[Angle, Trials, Trial]]:
    """For an unfolded claim and givens. The points also have values for the named symbols."""
    rng = Random(f"{seed} {effort.points}")
    for angle in angles(claim, givens):
        plan = plan_for(prepared(givens.assuming(*angle.premises)), claim.free | names, claim)
        trials = Trials(plan, angle.test, rng, _landmarks((claim, *plan.facts)))
        for trial in _tried(trials, effort.share(4 if angle.tied else 2 if angle.premises else 1)):
            yield angle, trials, trial


def search(
    claim: Node, givens: Givens, seed: int = 0, effort: Literal["quick", "full"] | Effort = "full"
) -> Search:
    """A counterexample satisfies every given, and is confirmed in rationals or balls."""
    claim, givens = unfold(claim), prepared(givens)
    budget = effort if isinstance(effort, Effort) else _EFFORTS[effort]
    try:
        claim = with_followers(claim, givens)
    except Unknown as error:
        return Search(reason=str(error))
    done: list[Trial] = []
    for angle, trials, trial in trials_of(claim, givens, seed, budget):
        if trial.refutes:
            return _refutation(shrink(trial, trials, budget.shrinking), givens, seed)
        done += [trial] if trial.point or not angle.premises else []
    return _summary(done)


def _summary(done: list[Trial]) -> Search:
    held = [trial for trial in done if trial.finding.status is Status.HOLDS]
    doubts = sum(trial.finding.status is Status.FAILS for trial in done)
    if doubts > max(sum(trial.estimated for trial in held) // 3, len(held) // 10):
        return Search(reason="numerical estimates of the two sides disagree, but no exact method confirms it")
    if held:
        return Search(points=len(held), extent=_extent(held))
    reasons = Counter((trial.point is not None, trial.finding.note) for trial in done if trial.finding.note)
    admissible, reason = max(reasons, key=lambda key: (key[0], reasons[key]), default=(False, "they clash"))
    if admissible or reason == TOO_MUCH_WORK:
        return Search(reason=reason)
    return Search(reason=f"no point found that satisfies the givens: {reason}")


def _refutation(failing: Trial, givens: Givens, seed: int) -> Search:
    assert failing.point is not None
    others = witness_besides(givens, failing.point.plan, seed)
    if not others.found:
        return Search(reason=f"no point found that satisfies the givens: {others.clash}")
    try:
        with metered(2_000_000):
            return Search(counterexample(failing.point, failing.finding, failing.simulated))
    except OutOfWork:
        return Search(reason="a counterexample was found, but is too large to show")
