"""Decides every step of a result, and that the steps lead to its statements."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from quod.catalogue import reading
from quod.catalogue.computing import decide_computed
from quod.catalogue.outcome import CheckedMistake, CheckedResult, CheckedStatement, CheckedStep, Shown
from quod.catalogue.parts import Computed, Mistake, Statement
from quod.catalogue.reaching import Links
from quod.catalogue.result import MEASURED, Result
from quod.catalogue.showing import show_givens
from quod.engine import decide as engine
from quod.errors import ReadError
from quod.read import read_claim
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.verdicts import Decision, Verdict, weakest

Decide = Callable[[Node, Givens, int], Decision]
_UNCHECKED = Decision(Verdict.UNKNOWN, reason="not checked")
_UNREACHED = "the steps do not lead to the statement"


def check_result(result: Result, seed: int = 0, decide: Decide = engine.decide) -> CheckedResult:
    return _Checker(result, seed, decide).check()


def outline(result: Result) -> CheckedResult:
    """The result read and printed, with nothing decided."""
    return replace(_Checker(result, 0, None).check(), checked=False)


class _Checker:
    def __init__(self, result: Result, seed: int, decide: Decide | None) -> None:
        self._result, self._seed, self._engine = result, seed, decide
        self._proved: list[tuple[Givens, Node]] = []

    def check(self) -> CheckedResult:
        result = self._result
        statements = tuple(map(self._statement, result.statements))
        examples = tuple(map(self._statement, result.examples))
        mistakes = tuple(map(self._mistake, result.mistakes))
        verdict, reason = _overall(result, statements + examples, mistakes)
        return CheckedResult(
            result.id, result.title or result.id, result.chapter, result.kind, result.about,
            tuple(result.tables), show_givens(result.given), statements, examples, mistakes,
            result.remarks, tuple(result.see), result.place, verdict, reason,
        )  # fmt: skip

    def _statement(self, part: Statement) -> CheckedStatement:
        givens, lines = reading.read_lines(self._result, part)
        *proof, last = lines
        decisions = [self._line(line, givens) for line in proof]
        conclusion = self._conclusion(last, proof, decisions, givens) if proof else self._line(last, givens)
        steps = tuple(
            CheckedStep(line.shown, step.reason, decision, step.place, line.continuation)
            for line, step, decision in zip(proof, part.steps, decisions, strict=True)
        )
        given = self._added_givens(part, givens)
        return CheckedStatement(
            part.name, part.about, given, self._is_alone(part), last.shown, steps, conclusion, part.place
        )

    def _mistake(self, part: Mistake) -> CheckedMistake:
        claim = decision = givens = None
        if part.claim is not None:
            givens, (line,) = reading.read_lines(self._result, part)
            claim, decision = line.shown, self._line(line, givens)
        given = self._added_givens(part, givens)
        return CheckedMistake(
            part.says, part.correction, given, self._is_alone(part), claim, decision, part.place
        )

    def _is_alone(self, part: Statement | Mistake) -> bool:
        return part.alone or not self._result.given

    def _added_givens(self, part: Statement | Mistake, givens: Givens | None) -> tuple[Shown, ...]:
        return show_givens(part.given, () if part.alone else self._result.given, givens)

    def _decide(self, claim: Node, givens: Givens) -> Decision:
        """The prover may use what this result has already proved outright from the same givens, or from
        fewer."""
        if not self._engine:
            return _UNCHECKED
        lemmas = dict.fromkeys(lemma for earlier, lemma in self._proved if _extends(givens, earlier))
        return self._engine(claim, replace(givens, lemmas=tuple(lemmas)), self._seed)

    def _remembered(self, decision: Decision, claim: Node, givens: Givens) -> Decision:
        if decision.verdict is Verdict.PROVED and not decision.provisos:
            self._proved.append((givens, claim))
        return decision

    def _line(self, line: reading.Line, givens: Givens) -> Decision:
        claim = line.claim
        if isinstance(claim, ReadError):
            return engine.decide_unread(claim, givens, self._seed)
        if isinstance(claim, Computed):
            return decide_computed(claim) if self._engine else _UNCHECKED
        return self._remembered(self._decide(claim, givens), claim, givens)

    def _conclusion(
        self,
        statement: reading.Line,
        proof: Sequence[reading.Line],
        decisions: list[Decision],
        givens: Givens,
    ) -> Decision:
        claim = statement.claim
        if not isinstance(claim, Node):
            return self._line(statement, givens)
        steps = [line.claim for line in proof if isinstance(line.claim, Node)]
        used = list(decisions)
        for bridge in Links(steps).respellings(claim):
            if (
                not Links(steps).reach(claim)
                and (found := self._decide(bridge, givens)).verdict is Verdict.PROVED
            ):
                steps.append(bridge)
                used.append(found)
        reached = Links(steps).reach(claim)
        verdict = weakest(decision.verdict for decision in used)
        if reached and verdict is Verdict.PROVED:
            return self._remembered(self._follows(claim, used, givens), claim, givens)
        if reached and verdict is Verdict.TESTED:
            extent = "follows from the steps, not all of which are proved"
            return Decision(Verdict.TESTED, engine.formula(claim), extent=extent)
        # The statement may be false, and a counterexample to it says more than a broken proof.
        own = self._decide(claim, givens)
        if own.verdict is Verdict.REFUTED:
            return own
        reason = f"it rests on a step that is {verdict}" if reached or len(steps) < len(proof) else _UNREACHED
        return Decision(Verdict.UNKNOWN, own.claim, reason)

    def _follows(self, claim: Node, used: Sequence[Decision], givens: Givens) -> Decision:
        provisos = tuple(dict.fromkeys(proviso for decision in used for proviso in decision.provisos))
        if len(provisos) > 1:
            # Each step has a point that meets its own provisos; the proof needs one that meets them all.
            together = givens.assuming(*(read_claim(proviso.latex, givens) for proviso in provisos))
            if self._decide(build.relation("eq", 0, 0), together).verdict is not Verdict.PROVED:
                reason = f"no point found that meets all the steps' provisos: {', '.join(map(str, provisos))}"
                return Decision(Verdict.UNKNOWN, engine.formula(claim), reason)
        return Decision(
            Verdict.PROVED, engine.formula(claim), rules=("the steps, chained",), provisos=provisos
        )


def _extends(givens: Givens, earlier: Givens) -> bool:
    same_symbols = all(givens.symbols.get(name) == symbol for name, symbol in earlier.symbols.items())
    return same_symbols and set(earlier.facts) <= set(givens.facts)


def _overall(
    result: Result, parts: Sequence[CheckedStatement], mistakes: Sequence[CheckedMistake]
) -> tuple[Verdict, str]:
    found = [
        (decision.verdict, f"line {place.line}: {decision.reason or f'this step is {decision.verdict}'}")
        for part in parts
        for _, decision, place in part.lines()
    ]
    for mistake in mistakes:
        if mistake.decision and mistake.decision.verdict is Verdict.PROVED:
            found.append(
                (Verdict.REFUTED, f"line {mistake.place.line}: the claim listed as a mistake is true")
            )
        elif mistake.decision and mistake.decision.verdict is Verdict.UNREAD:
            found.append((Verdict.UNREAD, f"line {mistake.place.line}: {mistake.decision.reason}"))
    if result.kind in MEASURED:
        found.insert(0, (Verdict.TESTED, "it rests on measurement"))
    verdict = weakest(verdict for verdict, _ in found)
    return verdict, "" if verdict is Verdict.PROVED else next(why for kind, why in found if kind is verdict)
