"""The prover alone, against the evaluator."""

from dataclasses import dataclass
from random import Random

from soundness.mutations import mutant, mutated
from soundness.random_claims import THEOREMS, random_claim

from quod import refute
from quod.errors import ReadError
from quod.prove.kernel import prove
from quod.refute.hunt import Effort
from quod.tree.latex import latex

# A twentieth of the usual budget: a search for a proof of a false claim mostly runs until it is spent.
PROOF_WORK = 20_000
SEARCH = Effort(points=48, work=30_000, each=30_000, descent=8_000)


@dataclass(frozen=True)
class Outcome:
    kind: str
    report: str = ""


def case(number):
    rng = Random(number)
    if number % 2:
        return mutant(rng)
    claim, givens = random_claim(rng)
    return mutated(claim, givens, rng) if rng.random() < 0.2 else (claim, givens)


def check(claim, givens, prover=prove):
    if not refute.search(claim, givens, 0, SEARCH).counterexample:
        return Outcome("not refuted")
    if (proof := prover(claim, givens, PROOF_WORK)) is None:
        return Outcome("refuted and not proved")
    found = refute.search(claim, givens.assuming(*proof.provisos), 0, "full").counterexample
    if found is None:
        return Outcome(
            "refuted only outside the provisos", f"{latex(claim)}, provided {[*map(latex, proof.provisos)]}"
        )
    facts = "; ".join(map(latex, (*givens.facts, *proof.provisos)))
    return Outcome(
        "unsound", f"{latex(claim)}\n  given {facts}\n  by {', '.join(proof.rules)}\n  fails {found}"
    )


def run_theorem(number):
    """The reverse: the evaluator finds no two values that contradict a theorem."""
    try:
        claim, givens = random_claim(Random(number), THEOREMS)
    except ReadError as error:
        return Outcome("unread", str(error))
    found = refute.search(claim, givens, 0, SEARCH)
    if found.counterexample and found.counterexample.left:
        facts = "; ".join(map(latex, givens.facts))
        return Outcome("unsound", f"{latex(claim)}\n  given {facts}\n  fails {found.counterexample}")
    return Outcome("tested" if found.points else "not evaluated")


def run(number):
    try:
        claim, givens = case(number)
    except ReadError as error:
        return Outcome("unread", str(error))
    return check(claim, givens)
