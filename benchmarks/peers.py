"""quod against Math-Verify and SymPy's `simplify`, on the equalities of the claim set.

Each side warms up on other formulas and then sees each claim once, so that no cache answers for it.
"""

import contextlib
import importlib.util
import json
import logging
import os
import re
import signal
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import sympy

import quod
from benchmarks.measuring import CLAIMS, faster, remark
from benchmarks.varied import claims
from quod.errors import QuodError
from quod.read import read_claim, read_givens
from quod.running import pool
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.to_sympy import to_sympy

CAP_SECONDS = 10
_WARM_UP = 30


@dataclass(frozen=True)
class Equality:
    text: str
    given: list[str]
    is_true: bool
    tree: Node
    givens: Givens

    @property
    def is_scalar(self) -> bool:
        """About plain numbers only, with no definition that a peer would have to be told."""
        symbols = self.givens.symbols.values()
        is_plain = not any(s.node.shape or s.random or s.parameters is not None for s in symbols)
        return is_plain and not self.givens.definitions and len(_sides(self.text)) == 2

    def checked(self) -> bool:
        """Whether quod settles it rightly."""
        verdict = quod.check(self.text, self.given, timeout=CAP_SECONDS, fix=False).verdict
        return verdict == ("proved" if self.is_true else "refuted")


def _sides(text: str) -> list[str]:
    signs = (match.start() for match in re.finditer("=", text))
    cuts = [at for at in signs if text.count("{", 0, at) == text.count("}", 0, at)]
    return [text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def equalities() -> Iterator[Equality]:
    for row in map(json.loads, CLAIMS.read_text(encoding="utf-8").splitlines()):
        with contextlib.suppress(QuodError):
            givens = read_givens(row["given"])
            if (tree := read_claim(row["claim"], givens)).op == "eq":
                yield Equality(row["claim"], row["given"], row["true"], tree, givens)


def _timed(
    work: Callable[[Any], bool], items: list[Any], clock: Callable[[], float]
) -> tuple[list[float], int]:
    times, right = [], 0
    for item in items:
        started = clock()
        right += work(item)
        times.append(clock() - started)
    return times, right


def _warm_quod() -> None:
    pool.stop_idle_workers()
    for claim in claims(_WARM_UP):
        quod.check(claim.text, claim.given, fix=False)


def against_math_verify(items: list[Equality]) -> None:
    if not importlib.util.find_spec("math_verify"):
        remark("Math-Verify is not installed, so it was left out; `pip install math-verify` adds it")
        return
    from math_verify import parse, verify

    def same(text: str) -> bool:
        return bool(verify(*(parse(f"${side}$") for side in _sides(text))))

    logging.disable()
    for text in (r"(t + 3)^2 = t^2 + 6 t + 9", r"\frac{\sin t}{\cos t} = \tan t", r"\log(e^u) = 2 u"):
        same(text)
    _warm_quod()
    ours, our_right = _timed(Equality.checked, items, time.perf_counter)
    theirs, their_right = _timed(lambda item: same(item.text) == item.is_true, items, time.perf_counter)
    work = f"{len(items)} scalar equalities, warm, median; Math-Verify"
    faster(work, statistics.median(ours), statistics.median(theirs), 2)
    remark(f"right answers: quod {our_right}, Math-Verify {their_right} (which takes no givens)")


class _OutOfTime(BaseException):
    pass


def _simplifies(relation: Any) -> bool:
    def stop(*_: object) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGPROF, stop)
    try:
        signal.setitimer(signal.ITIMER_PROF, CAP_SECONDS)
        difference = sympy.simplify(relation.lhs - relation.rhs)
        return bool(difference == 0 or getattr(difference, "is_ZeroMatrix", False))
    except (Exception, _OutOfTime):
        return False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _processor_time(items: list[Equality]) -> tuple[float, int]:
    """Of this process and a worker together. The worker's is known only once it has ended."""
    pool.stop_idle_workers()
    started = sum(os.times()[:4])
    _warm_quod()
    right = sum(item.checked() for item in items)
    pool.stop_idle_workers()
    return sum(os.times()[:4]) - started, right


def against_simplify(items: list[Equality]) -> None:
    stated = []
    for item in items:
        with contextlib.suppress(QuodError):
            stated.append((item, to_sympy(item.tree, item.givens)))
    _simplifies(quod.Eq(sympy.sin(sympy.Symbol("t")) ** 2, 1 - sympy.cos(sympy.Symbol("t")) ** 2))
    warming, _ = _processor_time([])
    ours, our_right = _processor_time([item for item, _ in stated])
    theirs, zeros = _timed(_simplifies, [relation for _, relation in stated], time.process_time)
    faster(f"{len(stated)} equalities, total CPU; simplify(lhs - rhs)", ours - warming, sum(theirs), 10)
    true = sum(item.is_true for item, _ in stated)
    remark(f"quod settles {our_right}; simplify gives 0 for {zeros}, where {true} are true")


def main() -> None:
    items = list(equalities())
    against_math_verify([item for item in items if item.is_scalar])
    against_simplify(items)
