"""The ways in which to search one claim. An equation never holds by luck, so it has to become a given."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from quod.refute.finding import Finding, Status
from quod.refute.judge import judge
from quod.refute.points.construct import Point
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import OPTIMA, Node
from quod.tree.walk import conjuncts, subtrees

_MOST = 4


@dataclass(frozen=True)
class Angle:
    """Wherever the premises hold and the conclusion fails, the claim fails."""

    conclusion: Node
    premises: tuple[Node, ...] = ()
    tied: bool = False  # the last premise says that the conclusion's sides are equal, and so that it fails

    def test(self, point: Point) -> Finding:
        if self.tied:
            return Finding(Status.FAILS, tuple(map(point.scope, self.conclusion.args)))
        found = judge(self.conclusion, point.scope, point)
        if found.status is not Status.FAILS or not self.premises:
            return found
        note = "; ".join(filter(None, ("{} holds, but {} does not", found.note)))
        mentions = (build.logic("and", *self.premises), self.conclusion, *found.mentions)
        return replace(found, note=note, mentions=mentions)


def _can_be_given(premise: Node) -> bool:
    """A plan takes in only the facts that mention one of its symbols."""
    return all(part.free for part in conjuncts(premise)) and all(p.op != "behaves" for p in subtrees(premise))


def _angles(claim: Node, givens: Givens, premises: tuple[Node, ...]) -> Iterator[Angle]:
    steady = not givens.random_names(claim)
    if claim.op in ("implies", "iff") and not givens.random_names(claim.args[0]):
        for premise, conclusion in [claim.args, claim.args[::-1]][: 1 + (claim.op == "iff" and steady)]:
            if _can_be_given(premise):
                yield Angle(conclusion, (*premises, premise))
                yield from _angles(conclusion, givens, (*premises, premise))
    elif claim.op in ("and", "chain"):
        for part in claim.args:
            yield from _angles(part, givens, premises)
    elif (
        claim.op in ("ne", "lt", "gt")
        and steady
        and claim.free
        and all(part.op not in OPTIMA for part in subtrees(claim))
    ):
        yield Angle(claim, (*premises, Node("eq", claim.args)), tied=True)


def angles(claim: Node, givens: Givens) -> list[Angle]:
    """The first is the claim as it stands."""
    return [Angle(claim), *(_angles(claim, givens, ()) if claim.free else ())][:_MOST]
