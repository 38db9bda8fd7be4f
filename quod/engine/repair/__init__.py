"""Saying what would fix a false step. Evaluation sifts many small changes; only a proved one is offered."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from quod import refute
from quod.engine.decide import formula
from quod.engine.repair.conditions import conditions, in_words
from quod.engine.repair.edits import LAST_RESORT, LIKELY, UNLIKELY, Edit, edits
from quod.engine.repair.shapes import rewordings
from quod.errors import ReadError
from quod.prove.kernel import prove
from quod.read import read_claim
from quod.refute.sieve import Sieve
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.plain import plain
from quod.tree.walk import unfold
from quod.verdicts import Fix

_MOST_PROOFS = 6
_PROOF_WORK = 50_000


@dataclass(frozen=True)
class _Candidate:
    claim: Node
    wording: Edit | str
    given: Node | None = None

    @property
    def fix(self) -> Fix:
        description = self.wording if isinstance(self.wording, str) else self.wording.description
        return Fix(description, formula(self.claim), formula(self.given) if self.given else None)


def _literal(value: Fraction) -> Node:
    size = (
        build.divide(abs(value.numerator), value.denominator)
        if value.denominator > 1
        else build.number(abs(value))
    )
    return build.neg(size) if value < 0 else size


def _recomputed(claim: Node, sieve: Sieve) -> Iterator[_Candidate]:
    """A wrong number, or a right side that is off by a constant factor."""
    if claim.op not in ("eq", "approx"):
        return
    left, right = claim.args
    exact = None if left.free else refute.value(left)
    if claim.op == "approx" and isinstance(exact, Fraction | float):
        rounded = build.number(round(Fraction(exact), int(claim.value)))
        yield _Candidate(claim.with_args(left, rounded), "the value rounds to other digits")
    elif isinstance(exact, Fraction) and max(abs(exact.numerator), exact.denominator) < 10**20:
        value = (
            build.number(exact)
            if right.op == "number" and 10**20 % exact.denominator == 0
            else _literal(exact)
        )
        yield _Candidate(claim.with_args(left, value), f"the value is {plain(value)}")
    elif claim.op == "eq" and (ratio := sieve.ratio(left, right)):
        factor = _literal(ratio)
        yield _Candidate(
            claim.with_args(left, build.mul(factor, right)), f"multiply the right side by {plain(factor)}"
        )


def _edited(found: Iterator[Edit]) -> Iterator[_Candidate]:
    return (_Candidate(edit.claim, edit) for edit in found)


def _candidates(claim: Node, givens: Givens, sieve: Sieve) -> Iterator[_Candidate]:
    yield from _edited(edits(claim, givens, LIKELY))
    yield from _recomputed(claim, sieve)
    missing = (_Candidate(claim, f"holds if {in_words(fact)}", fact) for fact in conditions(claim, givens))
    # An inequality more often lacks a condition, and an equation a symbol.
    yield from missing if claim.op != "eq" else ()
    yield from _edited(edits(claim, givens, UNLIKELY))
    yield from missing
    yield from _edited(edits(claim, givens, LAST_RESORT))


def _says_nothing(claim: Node) -> bool:
    return len(claim.args) == 2 and unfold(claim.args[0]) == unfold(claim.args[1])


def _is_proved(candidate: _Candidate, givens: Givens, seed: int) -> bool:
    within = givens.assuming(candidate.given) if candidate.given else givens
    proof = prove(candidate.claim, within, _PROOF_WORK)
    return proof is not None and refute.witness(within, proof.provisos, seed).found


def suggest(claim: Node, givens: Givens, seed: int = 0) -> Fix | None:
    sieve = Sieve(claim, givens, seed)
    proofs = _MOST_PROOFS
    seen = {claim}
    for candidate in _candidates(claim, givens, sieve):
        if not proofs or sieve.exhausted:
            break
        key = candidate.given or candidate.claim
        if key in seen or _says_nothing(candidate.claim):
            continue
        seen.add(key)
        if not (sieve.rescued_by(candidate.given) if candidate.given else sieve.passes(candidate.claim)):
            continue
        proofs -= 1
        if _is_proved(candidate, givens, seed):
            return candidate.fix
    return None


def suggest_for_text(text: str, givens: Givens, seed: int = 0) -> Fix | None:
    """For a claim that is refuted because its shapes do not fit."""
    proofs = _MOST_PROOFS
    for reworded, description in rewordings(text):
        try:
            candidate = _Candidate(read_claim(reworded, givens), description)
        except ReadError:
            continue
        if not proofs:
            break
        if (
            not _says_nothing(candidate.claim)
            and not refute.search(candidate.claim, givens, seed, "quick").counterexample
        ):
            proofs -= 1
            if _is_proved(candidate, givens, seed):
                return candidate.fix
    return None
