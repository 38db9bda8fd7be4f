"""Reads a statement and its steps into trees, under the givens that apply to them."""

import re
from dataclasses import dataclass

from quod.catalogue.outcome import Shown
from quod.catalogue.parts import Computed, Formula, Mistake, Statement
from quod.catalogue.result import Result
from quod.catalogue.showing import show, show_continuation
from quod.errors import QuodError, ReadError
from quod.read import read_claim
from quod.read.from_sympy import read_mixed_givens, read_statement_under
from quod.tree.givens import Givens
from quod.tree.latex import latex
from quod.tree.node import RELATIONS, Node

_OPENING = re.compile(
    r"[\s$&]*(?P<sign>[=<>≤≥≠≈]|\\(?:[lg]eq?|neq?|approx|(?:succ|prec)(?:eq)?)(?![a-zA-Z])"
    r"|(?P<arrow>[⇒⇔]|\\(?:iff|implies|Rightarrow|Leftrightarrow)(?![a-zA-Z])))"
)


@dataclass(frozen=True)
class Line:
    claim: Node | Computed | ReadError
    shown: Shown
    continuation: Shown | None = None


def givens_of(result: Result, part: Statement | Mistake) -> Givens:
    """A SymPy symbol that the part mentions is declared by its own assumptions."""
    mentioned = [claim for claim in (*_steps(part), part.claim) if not isinstance(claim, Computed | None)]
    return read_mixed_givens([*(() if part.alone else result.given), *part.given], mentioned)


def _steps(part: Statement | Mistake) -> list[Formula]:
    return [step.claim for step in part.steps] if isinstance(part, Statement) else []


def read_lines(result: Result, part: Statement | Mistake) -> tuple[Givens, list[Line]]:
    """A line for each step, and last the claim's. What cannot be read is held as its error."""
    claims = _steps(part)
    try:
        givens = givens_of(result, part)
    except ReadError as error:
        return Givens(), [_unread(claim, error) for claim in (*claims, part.claim)]
    last = _line(part.claim, givens)
    lines: list[Line] = []
    for claim in claims:
        lines.append(_line(claim, givens, lines[-1] if lines else last, is_first=not lines))
    return givens, [*lines, last]


def read_statement(result: Result, name: str = "") -> tuple[Node, Givens]:
    """For those who need the formula, and cannot go on without it."""
    part = result.part(name)
    givens = givens_of(result, part)
    claim = _line(part.claim, givens).claim
    if isinstance(claim, ReadError):
        raise claim
    if isinstance(claim, Computed):
        raise QuodError(f"{result.id}: this statement is a computation, and has no formula")
    return claim, givens


def sides(claim: Node) -> list[Node]:
    """The expressions that a claim relates, from left to right."""
    if not claim.is_proposition:
        return [claim]
    if claim.op == "chain":
        return [claim.args[0].args[0], *(link.args[1] for link in claim.args)]
    return [side for part in claim.args for side in sides(part)]


def _unread(claim: object, error: ReadError) -> Line:
    return Line(error, Shown(claim.text if isinstance(claim, Computed) else str(claim)))


def _line(claim: object, givens: Givens, previous: Line | None = None, is_first: bool = False) -> Line:
    """The first step continues from the left side of its statement, which then stands as `previous`."""
    if isinstance(claim, Computed):
        return Line(claim, Shown(claim.text))
    try:
        if isinstance(claim, str) and (opening := _OPENING.match(claim)):
            start = _side_of(previous, 0 if is_first else -1, bool(opening["arrow"]))
            tree = _continued(claim, opening.start("sign"), givens, start)
            return Line(tree, show(tree), None if is_first else show_continuation(tree, start))
        tree = read_statement_under(claim, givens)
    except ReadError as error:
        return _unread(claim, error)
    return Line(tree, show(tree))


def _side_of(line: Line | None, end: int, as_proposition: bool) -> Node:
    """The first or the last side of a line, for the next to carry on from."""
    if line is None:
        raise ReadError("there is nothing to continue: write the left side")
    if not isinstance(claim := line.claim, Node):
        raise ReadError("the line that it continues gives no formula")
    if as_proposition:
        return claim.args[end] if claim.op in ("iff", "implies") else claim
    if claim.op != "chain" and claim.op not in RELATIONS:
        raise ReadError("the line that it continues is no relation: write the left side")
    return sides(claim)[end]


def _continued(text: str, sign: int, givens: Givens, start: Node) -> Node:
    left = latex(start) + " "
    try:
        return read_claim(text[:sign] + left + text[sign:], givens)
    except ReadError as error:
        if error.span:
            error.span = (max(error.span[0] - len(left), sign), max(error.span[1] - len(left), sign + 1))
        raise
