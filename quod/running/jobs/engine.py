"""The engine as jobs use it: each call is one step, under the time limit."""

from dataclasses import replace

from quod.engine.decide import decide, formula, join_chain
from quod.running.settings import Settings
from quod.running.steps import Steps
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.verdicts import Decision, Fix, Verdict

# The search for a fix has its own budget of work; this is the backstop.
FIX_SECONDS = 3


def unknown(reason: str) -> Decision:
    return Decision(Verdict.UNKNOWN, reason=reason)


class LimitedEngine:
    def __init__(self, steps: Steps, settings: Settings) -> None:
        self._steps = steps
        self._settings = settings

    def decide(self, claim: Node, givens: Givens, seed: int) -> Decision:
        """Each relation of a chain has the whole limit, so a slow one hides no verdict on the others."""
        if claim.op == "chain":
            return join_chain(claim, tuple(self.decide(step, givens, seed) for step in claim.args))
        return self._steps.run(
            lambda: decide(claim, givens, seed),
            self._settings.timeout,
            lambda reason: replace(unknown(reason), claim=formula(claim), span=claim.span),
            about=("decide", claim, givens, seed),
        )

    def with_fix(self, decision: Decision, claim: Node | str | None, givens: Givens | None) -> Decision:
        """The search is a step of its own, so whatever befalls it leaves the verdict as it was.

        A claim whose shapes do not fit has no tree, and comes as its text.
        """
        failed = decision.verdict in (Verdict.REFUTED, Verdict.SUSPECT)
        if not (self._settings.fixes and failed and claim and givens and not decision.fix):
            return decision
        if decision.steps and isinstance(claim, Node):
            pairs = zip(decision.steps, claim.args, strict=True)
            steps = tuple(self.with_fix(step, link, givens) for step, link in pairs)
            return replace(decision, steps=steps, fix=next((step.fix for step in steps if step.fix), None))

        def search() -> Fix | None:
            from quod.engine.repair import suggest, suggest_for_text

            if isinstance(claim, str):
                return suggest_for_text(claim, givens, self._settings.seed)
            return suggest(claim, givens, self._settings.seed)

        seconds = min(FIX_SECONDS, self._settings.timeout)
        return replace(decision, fix=self._steps.run(search, seconds, lambda _: None, ("fix", claim, givens)))
