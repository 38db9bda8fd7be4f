"""Compares a NumPy function with a formula's exact value at admissible points, and shrinks a failure."""

import inspect
import itertools
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo.conversions import as_argument, to_numpy
from quod.montecarlo.numeric import python_name
from quod.montecarlo.outcome import Agreement
from quod.refute.finding import HOLDS, Finding, Status, silent
from quod.refute.points.construct import Point
from quod.refute.points.draws import Style
from quod.refute.points.plan import plan_for
from quod.refute.shrink import shrink
from quod.refute.trial import Trials
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.walk import unfold

# Moderate numbers, with ties, zeros and size 1 among them. Extremes would test floating point, not the code.
_STYLES = (
    Style(("plain", "small", "unit"), (2, 3, 4), 0.0),
    Style(("fine", "small", "small"), (1, 2, 3, 5), 0.3),
    Style(("edge", "repeat", "unit", "plain"), (1, 2, 2, 3), 0.5),
    Style(("plain",), (2, 3), 0.3),
    Style(("small", "edge", "repeat"), (2, 4, 6), 0.5),
)
_WORK, _WORK_EACH, _WORK_SHRINKING = 3_000_000, 600_000, 1_000_000
_FEWEST_POINTS = 5
_SAFE_FROM_OVERFLOW = 2  # inputs no larger than this excuse no infinite result
_ALIASES = dict.fromkeys(("lam", "lmbda", "lambd", "lamb"), "lambda_")


@dataclass(frozen=True)
class Mismatch:
    inputs: dict[str, Any]  # by the function's parameters
    expected: Any
    returned: Any  # or the exception that it raised
    others: dict[str, Any]  # the formula's symbols that the function was not given


@dataclass(frozen=True)
class CodeOutcome:
    verdict: Agreement
    points: int  # at which the two agreed
    counterexample: Mismatch | None = None
    reason: str = ""  # why it is inconclusive
    excused: int = 0  # points at which rounding or overflow can explain a difference


def _meanings(givens: Givens) -> dict[str, list[Node]]:
    """What each keyword could stand for: a symbol, a definition, or the array of a defined family."""
    nodes = {name: symbol.node for name, symbol in givens.symbols.items()}
    for name, definition in givens.definitions.items():
        if not definition.parameters:
            nodes[name] = unfold(definition.body)
        elif definition.count:
            nodes[name] = unfold(build.tabulate(definition.parameters[0], definition.count, definition.body))
    meanings: dict[str, list[Node]] = {}
    for name, node in nodes.items():
        for key in dict.fromkeys((name, python_name(name))):
            meanings.setdefault(key, []).append(node)
    stacked = {python_name(name).upper(): [node] for name, node in nodes.items() if name.endswith("_")}
    return meanings | {key: found for key, found in stacked.items() if key not in meanings}


def _parameters(
    function: Callable[..., Any], givens: Givens, listed: Sequence[str] | None
) -> dict[str, Node]:
    meanings = _meanings(givens)

    def meaning(key: str) -> list[Node]:
        return meanings.get(key) or meanings.get(python_name(key)) or meanings.get(_ALIASES.get(key, ""), [])

    if listed is None:
        try:
            parameters = inspect.signature(function).parameters.values()
        except ValueError:
            raise QuodError("the function has no signature; list its symbols in `arguments`") from None
        listed = [
            each.name
            for each in parameters
            if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
            and (each.default is each.empty or meaning(each.name))
        ]
    for key in listed:
        if len(meaning(key)) != 1:
            known = ", ".join(dict.fromkeys(map(python_name, meanings))) or "none"
            raise QuodError(
                f"the parameter {key} names {'several symbols' if meaning(key) else 'no symbol'} (there are: "
                f"{known}); rename it, or list the symbols to pass, in order, as `arguments`"
            )
    return {key: meaning(key)[0] for key in listed}


@dataclass
class _Judge:
    call: Callable[[dict[str, Any]], Any]
    parameters: dict[str, Node]
    formula: Node
    givens: Givens
    tolerance: float
    mismatches: dict[int, tuple[Point, Mismatch]] = field(
        default_factory=dict
    )  # by the identity of the point
    excused: int = 0

    def __call__(self, point: Point) -> Finding:
        values = {key: to_numpy(point.scope(node), node) for key, node in self.parameters.items()}
        expected = to_numpy(point.scope(self.formula), self.formula)
        returned = self._run(values, float)
        gap = _gap(returned, expected)
        if gap <= max(self.tolerance, 1e3 * _precision(returned)) * max(1.0, np.abs(expected).max()):
            return HOLDS
        if not np.isfinite(expected).all():
            return HOLDS if np.array_equal(returned, expected) else silent("the formula is infinite")
        if self._is_rounding(values, returned, expected, gap):
            self.excused += 1
            return silent("rounding or overflow hides the function's value")
        told = frozenset().union(*(node.free for node in self.parameters.values() if node.op == "symbol"))
        others = {
            python_name(name): to_numpy(point.values[name], symbol.node)
            for name, symbol in self.givens.symbols.items()
            if name in self.formula.free - told and not symbol.random
        }
        self.mismatches[id(point)] = point, Mismatch(self._inputs(values, float), expected, returned, others)
        return Finding(Status.FAILS)

    def _inputs(self, values: dict[str, Any], precision: type) -> dict[str, Any]:
        inputs = {key: as_argument(x, self.givens, self.parameters[key]) for key, x in values.items()}
        if precision is float:
            return inputs
        return {key: precision(x) if np.asarray(x).dtype == float else x for key, x in inputs.items()}

    def _run(self, values: dict[str, Any], precision: type) -> Any:
        inputs = self._inputs(values, precision)
        try:
            with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                return self.call(inputs)
        except Exception as error:  # the user's code: failing on an admissible input is a finding
            return error

    def _is_rounding(self, values: dict[str, Any], returned: Any, expected: Any, gap: float) -> bool:
        """A real fault gives the same wrong answer in single precision."""
        if np.isfinite(gap):
            return gap / 4 < _gap(self._run(values, np.float32), returned, otherwise=0.0)
        overflowed = isinstance(returned, OverflowError) or _gap(returned, expected, otherwise=0.0)
        sizes = (np.abs(values[key]).max() for key, node in self.parameters.items() if self._is_real(node))
        return bool(overflowed) and max(sizes, default=0) > _SAFE_FROM_OVERFLOW

    def _is_real(self, node: Node) -> bool:
        symbol = self.givens.symbols.get(node.name)
        return not (symbol and (symbol.integer or symbol.parameters is not None))


def _numbers(value: Any) -> Any:
    """As an array without axes of length 1, since a column and a vector are the same thing; or None."""
    try:
        array = np.squeeze(value)
    except ValueError:
        return None
    return array if array.dtype.kind in "biufc" else None


def _gap(first: Any, second: Any, otherwise: float = np.inf) -> float:
    """The largest difference, or `otherwise` if the two are not numbers of one shape."""
    first, second = _numbers(first), _numbers(second)
    if first is None or second is None or first.shape != second.shape:
        return otherwise
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(np.abs(first * 1.0 - second), nan=np.inf, posinf=np.inf).max())


def _precision(value: Any) -> float:
    array = _numbers(value)
    return float(np.finfo(array.dtype).eps) if array is not None and array.dtype.kind == "f" else 0.0


def compare_code(
    function: Callable[..., Any],
    formula: Node,
    givens: Givens,
    arguments: Sequence[str] | None,
    seed: int,
    points: int,
    tolerance: float,
) -> CodeOutcome:
    """With `arguments`, those symbols are passed in order; otherwise each parameter names its symbol."""
    parameters = _parameters(function, givens, arguments)
    formula, givens = unfold(formula), givens.unfolded()
    if loose := givens.random_names(Node("tuple", (formula, *parameters.values()))):
        raise QuodError(
            f"a function cannot be compared at the random {', '.join(map(python_name, sorted(loose)))}"
        )

    def call(inputs: dict[str, Any]) -> Any:
        by_place = len(inputs) if arguments is not None else _positional_only(function)
        items = list(inputs.items())
        return function(*(value for _, value in items[:by_place]), **dict(items[by_place:]))

    judge = _Judge(call, parameters, formula, givens, tolerance)
    plan = plan_for(givens, formula.free.union(*(node.free for node in parameters.values())), formula)
    trials = Trials(plan, judge, Random(seed))
    wanted, work = points if plan.symbols else 1, _WORK * max(1, points // 200)
    held, doubts, notes = 0, 0, list[str]()
    for style in itertools.islice(itertools.cycle(_STYLES), 3 * wanted):
        trial = trials.fresh(style, _WORK_EACH)
        if trial.refutes:
            _, smallest = judge.mismatches[id(shrink(trial, trials, _WORK_SHRINKING).point)]
            return CodeOutcome(Agreement.DISAGREES, held, smallest)
        held += trial.finding.status is Status.HOLDS
        doubts += trial.finding.status is Status.FAILS  # against a mere estimate of the formula
        notes += [trial.finding.note] if trial.finding.note else []
        if held == wanted or (work := work - trial.work) <= 0:
            break
    if doubts > held // 10:
        return CodeOutcome(Agreement.INCONCLUSIVE, held, reason="it differs from an estimate of the formula")
    # Where no point met an obstacle, a handful is all that the givens allow.
    if held >= max(min(wanted, _FEWEST_POINTS) if notes else 1, 3 * judge.excused):
        return CodeOutcome(Agreement.AGREES, held, excused=judge.excused)
    reason = max(notes, key=notes.count, default="no point was found that satisfies the givens")
    return CodeOutcome(Agreement.INCONCLUSIVE, held, None, reason, judge.excused)


def _positional_only(function: Callable[..., Any]) -> int:
    return sum(each.kind is each.POSITIONAL_ONLY for each in inspect.signature(function).parameters.values())
