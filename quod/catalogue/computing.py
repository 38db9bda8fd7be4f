"""Settles a claim about a finite table by running the exact computation that it names."""

from numbers import Rational

from quod.catalogue.parts import Computed
from quod.verdicts import Counterexample, Decision, Verdict


def _exact(value: object) -> bool:
    if isinstance(value, tuple | list | frozenset | set):
        return all(map(_exact, value))
    return value is None or isinstance(value, Rational | str)


def decide_computed(claim: Computed) -> Decision:
    try:
        found = claim.compute()
    except Exception as error:  # the author's code: its failure costs this step alone
        return Decision(Verdict.UNKNOWN, reason=f"the computation raised {type(error).__name__}: {error}")
    if not (_exact(found) and _exact(claim.equals)):
        reason = f"{found!r} and {claim.equals!r} are not both exact: use integers, fractions or strings"
        return Decision(Verdict.UNKNOWN, reason=reason)
    if found != claim.equals:
        note = f"the computation gives {found}, not {claim.equals}"
        return Decision(Verdict.REFUTED, counterexample=Counterexample((), note=note))
    return Decision(Verdict.PROVED, rules=("exact computation",))
