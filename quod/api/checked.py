"""What `quod.check` returns."""

from collections.abc import Sequence
from typing import Any

from quod.present.markdown import claim_markdown
from quod.present.records import Record, claim_record
from quod.present.terminal import Terminal
from quod.running.outcomes import ClaimOutcome
from quod.verdicts import Counterexample, Fix, Formula, Verdict


class Explanation(str):
    """Text that a REPL shows as it is, and that a notebook typesets."""

    markdown = ""

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return self.markdown


class Checked:
    """A claim's verdict, with what stands behind it. Only a proved claim is truthy."""

    def __init__(
        self, outcome: ClaimOutcome, claim: object, given: Sequence[object], link: int | None = None
    ) -> None:
        self._outcome = outcome
        self._decision = outcome.decision
        self._claim, self._given = claim, given
        self._link = link  # which relation of the claim this is, if it is one step of a chain

    @property
    def verdict(self) -> Verdict:
        """Equal to one of "proved", "tested", "refuted", "unknown" and "unread"."""
        return self._decision.verdict

    @property
    def claim(self) -> Formula | None:
        """The claim as quod read it, with `.text` and `.latex`."""
        return self._decision.claim

    @property
    def rules(self) -> tuple[str, ...]:
        """The rules that the proof uses."""
        return self._decision.rules

    @property
    def provisos(self) -> tuple[Formula, ...]:
        """What the proof needs beyond the givens, such as a denominator that is not zero."""
        return self._decision.provisos

    @property
    def counterexample(self) -> Counterexample | None:
        return self._decision.counterexample

    @property
    def fix(self) -> Fix | None:
        """A small change after which a refuted claim is proved."""
        return self._decision.fix

    @property
    def extent(self) -> str:
        """What the search behind `tested` tried."""
        return self._decision.extent

    @property
    def reason(self) -> str:
        """Why the verdict is `unknown` or `unread`."""
        return self._decision.reason

    @property
    def seconds(self) -> float:
        return self._outcome.seconds

    @property
    def steps(self) -> tuple["Checked", ...]:
        """One for each relation of a chain; else this one alone."""
        links = enumerate(self._outcome.relations())
        return tuple(Checked(link, self._claim, self._given, index) for index, link in links) or (self,)

    def explain(self) -> Explanation:
        """Everything behind the verdict: rules, provisos, counterexample and fix."""
        explanation = Explanation(Terminal(verbose=True).claim(self._outcome))
        explanation.markdown = claim_markdown(self._outcome, verbose=True)
        return explanation

    def sympy(self) -> Any:
        """The claim as an unevaluated SymPy object."""
        from quod.read.from_sympy import read_mixed
        from quod.tree.to_sympy import to_sympy

        claim, givens = read_mixed(self._claim, self._given)
        return to_sympy(claim if self._link is None else claim.args[self._link], givens)

    def to_json(self) -> Record:
        """The object that `quod check --json` prints."""
        return claim_record(self._outcome)

    def __bool__(self) -> bool:
        return self.verdict == Verdict.PROVED

    def __repr__(self) -> str:
        return Terminal().claim(self._outcome)

    def _repr_markdown_(self) -> str:
        return claim_markdown(self._outcome)
