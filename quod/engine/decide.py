"""From a claim to its verdict."""

from collections.abc import Iterable
from dataclasses import replace

from quod import refute
from quod.errors import ReadError, ShapeError
from quod.prove.kernel import prove
from quod.read import read_claim, read_givens
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.latex import latex
from quod.tree.node import Node
from quod.tree.plain import plain
from quod.verdicts import Counterexample, Decision, Formula, Verdict, weakest


def formula(node: Node) -> Formula:
    return Formula(plain(node), latex(node))


def decide_text(claim: str, given: Iterable[str] = (), seed: int = 0) -> Decision:
    """Read a claim and its givens, and decide it. What cannot be read is `unread`, never an exception."""
    try:
        givens = read_givens(tuple(given))
    except ReadError as error:
        return Decision(Verdict.UNREAD, reason=error.message)
    try:
        return decide(read_claim(claim, givens), givens, seed)
    except ReadError as error:
        return decide_unread(error, givens, seed)


def decide_unread(error: ReadError, givens: Givens, seed: int = 0) -> Decision:
    """Shapes that do not fit refute a claim, if the givens let the two sizes differ."""
    if isinstance(error, ShapeError) and error.sizes:
        found = refute.search(build.relation("eq", *error.sizes), givens, seed, "quick").counterexample
        if found:
            return Decision(
                Verdict.REFUTED,
                span=error.span,
                counterexample=Counterexample(found.point, note=error.message),
            )
    return Decision(Verdict.UNREAD, reason=error.message, span=error.span)


def decide(claim: Node, givens: Givens, seed: int = 0) -> Decision:
    """A chain has a step for each relation, and takes the verdict of its weakest."""
    if claim.op != "chain":
        return replace(_decide_step(claim, givens, seed), claim=formula(claim), span=claim.span)
    return join_chain(claim, tuple(decide(step, givens, seed) for step in claim.args))


def join_chain(claim: Node, steps: tuple[Decision, ...]) -> Decision:
    verdict = weakest(step.verdict for step in steps)
    return replace(
        next(step for step in steps if step.verdict == verdict),
        claim=formula(claim),
        rules=tuple(dict.fromkeys(rule for step in steps for rule in step.rules)),
        provisos=tuple(dict.fromkeys(proviso for step in steps for proviso in step.provisos)),
        steps=steps,
    )


def _decide_step(claim: Node, givens: Givens, seed: int) -> Decision:
    search = refute.search(claim, givens, seed, "quick")
    if search.counterexample:
        return Decision(Verdict.REFUTED, counterexample=search.counterexample)
    if proof := prove(claim, givens):
        # Any point will do, and whether a claim is proved should not depend on the seed.
        witness = refute.witness(givens, proof.provisos, 0)
        if not witness.found:
            return Decision(
                Verdict.UNKNOWN, reason=f"no point found that satisfies the givens: {witness.clash}"
            )
        return Decision(Verdict.PROVED, rules=proof.rules, provisos=tuple(map(formula, proof.provisos)))
    search = refute.search(claim, givens, seed, "full")
    if search.counterexample:
        return Decision(Verdict.REFUTED, counterexample=search.counterexample)
    if search.points:
        return Decision(Verdict.TESTED, extent=search.extent)
    return Decision(Verdict.UNKNOWN, reason=search.reason)
