"""The only place where a proof is issued."""

from dataclasses import dataclass

from quod.prove.defined import provisos_of
from quod.prove.probability.supports import support_facts
from quod.prove.procedures import PROCEDURES
from quod.prove.scope import Attempt, OutOfWork, Scope
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.walk import unfold

WORK = 250_000


@dataclass(frozen=True)
class Proof:
    rules: tuple[str, ...]
    provisos: tuple[Node, ...]  # it holds wherever these do, besides the givens


def open_scope(givens: Givens, work: int = WORK) -> Scope:
    scope = Scope(givens.unfolded(), Attempt(PROCEDURES, work))
    return scope.assuming(*support_facts(scope))


def prove(claim: Node, givens: Givens, work: int = WORK) -> Proof | None:
    """A proof that the claim is defined and true wherever the givens and the proof's provisos hold."""
    proof = _attempt(unfold(claim), givens, work)
    # Lemmas come second, since as rewrite rules they can also lead away from a proof.
    if (
        not proof
        and givens.lemmas
        and (proof := _attempt(unfold(claim), givens.assuming(*givens.lemmas), work))
    ):
        return Proof(("earlier steps", *proof.rules), proof.provisos)
    return proof


def _attempt(claim: Node, givens: Givens, work: int) -> Proof | None:
    try:
        scope = open_scope(givens, work)
        provisos = provisos_of(claim, scope)
        scope.attempt.rules.clear()
        if provisos is None or not scope.assuming(*provisos).holds(claim):
            return None
        if scope.assuming(*provisos).evident(claim):
            scope.cite("the givens" if claim in scope.facts else "signs and bounds")
    except (OutOfWork, RecursionError):
        return None
    return Proof(tuple(dict.fromkeys(scope.attempt.rules)) or ("signs and bounds",), provisos)
