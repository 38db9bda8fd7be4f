"""`quod.check`. The work runs in a worker, which is kept for the next call and killed if it overruns."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, overload

from quod.api.checked import Checked
from quod.catalogue import registry
from quod.catalogue.result import Result
from quod.errors import QuodError, ReadError
from quod.escapes import NEEDS_RAW_STRING, swallowed_command
from quod.running import pool
from quod.running.claim_files import Claim
from quod.running.outcomes import ClaimOutcome, Excerpt
from quod.running.protocol import Job
from quod.running.settings import TIMEOUT, Settings
from quod.running.targets import SUFFIXES, claim_job, tree_job
from quod.verdicts import Decision, Verdict

if TYPE_CHECKING:
    from quod.catalogue.outcome import CheckedResult
    from quod.tree.givens import Givens
    from quod.tree.node import Node


@overload
def check(  # type: ignore[overload-overlap]
    claim: Result, *, seed: int = 0, timeout: float = TIMEOUT, fix: bool = True
) -> "CheckedResult": ...
@overload
def check(
    claim: object, given: object = (), *, seed: int = 0, timeout: float = TIMEOUT, fix: bool = True
) -> Checked: ...
def check(
    claim: object, given: object = (), *, seed: int = 0, timeout: float = TIMEOUT, fix: bool = True
) -> "Checked | CheckedResult":
    r"""Prove or refute a claim, for every value, size and distribution that the givens allow.

    The claim and each given are LaTeX strings or SymPy objects.
    A `Result`, or a catalogue id, is checked step by step.
    `timeout` is in seconds of processor time for each step, and `fix` asks for a repair of a refuted one.

    >>> check(r"\sqrt{x^2} = x", given=[r"x > 0"]).verdict
    'proved'
    """
    settings, statements = Settings(seed, timeout, fixes=fix), listed_givens(given)
    if isinstance(claim, str):
        claim = _named(claim) or claim
    if isinstance(claim, Result):
        if statements:
            raise QuodError("a Result has its own givens, and takes no others")
        return _check_result(claim, settings)
    refuse_other_kinds(claim, "claim")
    return Checked(_outcome(claim, statements, settings), claim, statements)


def _named(text: str) -> Result | None:
    """The result with this id. Neither an id nor a file's name can be a claim, as they hold no relation."""
    if re.fullmatch(r"[\w./-]+", text) and text.endswith(SUFFIXES):
        raise QuodError(f"quod.check takes a claim; check a file with the command `quod check {text}`")
    if not re.fullmatch(r"[a-z]{2,}(-[a-z0-9]+)*", text):
        return None
    return next((result for result in registry.results() if result.id == text), None)


def listed_givens(given: object) -> tuple[object, ...]:
    """A lone given counts as a list of one."""
    if given is None:
        return ()
    is_one = isinstance(given, str | bytes | Mapping) or _is_sympy(given)
    statements = tuple(given) if isinstance(given, Iterable) and not is_one else (given,)
    for statement in statements:
        refuse_other_kinds(statement, "given")
    return statements


def _is_sympy(value: object) -> bool:
    return any(kind.__module__.startswith("sympy.") for kind in type(value).__mro__)


def refuse_other_kinds(value: object, role: str) -> None:
    if type(value).__name__ in ("bool", "BooleanTrue", "BooleanFalse"):
        advice = (
            "write quod.Eq(left, right), or quod.Le, Lt, Ge, Gt or Ne, which stay as written"
            if role == "claim"
            else "write it with quod.Eq, Le, Lt, Ge, Gt or Ne, or leave it to the symbols' assumptions"
        )
        raise QuodError(f"the {role} was evaluated to {value} before quod saw it; {advice}")
    if not isinstance(value, str) and not _is_sympy(value):
        raise QuodError(f"a {role} is a LaTeX string or a SymPy object, not {type(value).__name__}")


def _outcome(claim: object, given: tuple[object, ...], settings: Settings) -> ClaimOutcome:
    texts = [statement for statement in (claim, *given) if isinstance(statement, str)]
    for text in texts:
        if span := swallowed_command(text):
            return _unread(NEEDS_RAW_STRING, Excerpt(text, span))
    if len(texts) == 1 + len(given):
        return _run(claim_job(Claim(texts[0], tuple(texts[1:])), settings))
    # SymPy objects are read here, since unpickling one would evaluate it.
    from quod.read.from_sympy import read_mixed

    try:
        tree, givens = read_mixed(claim, given)
    except ReadError as error:
        text = error.given or (claim if isinstance(claim, str) else "")
        return _unread(error.message, Excerpt(text, error.span or (0, len(text))))
    outcome = _run(tree_job(tree, givens, settings))
    return replace(outcome, excerpt=Excerpt(claim, (0, len(claim)))) if isinstance(claim, str) else outcome


def _run(job: Job) -> ClaimOutcome:
    outcome: ClaimOutcome = pool.results_of(job)[0]
    return outcome


def _unread(reason: str, excerpt: Excerpt) -> ClaimOutcome:
    return ClaimOutcome(Decision(Verdict.UNREAD, reason=reason, span=excerpt.span), 0, excerpt)


def _check_result(result: Result, settings: Settings) -> "CheckedResult":
    """The result stays here, where its functions live, and each of its steps goes to the worker."""
    from quod.catalogue.checking import check_result

    def decide(claim: "Node", givens: "Givens", seed: int) -> Decision:
        return _run(tree_job(claim, givens, replace(settings, seed=seed))).decision

    return check_result(result, settings.seed, decide)
