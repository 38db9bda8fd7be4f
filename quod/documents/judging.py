"""Decide a relation from its givens if it has them all, and otherwise under an inferred reading."""

from collections.abc import Sequence
from dataclasses import replace

from quod.documents.chains.tidy import CLAIMS
from quod.documents.declared import Declared, letters
from quod.documents.firm import Firm, texts
from quod.documents.infer.judge import Judge
from quod.documents.memory import Memory
from quod.documents.relations import Finding, Relation
from quod.documents.steps import Decide
from quod.errors import ReadError
from quod.read import read_givens
from quod.tree.givens import Givens
from quod.tree.latex import latex
from quod.tree.plain import plain
from quod.verdicts import Formula, Verdict

_BUILT_IN = ("e", r"\pi", "I")


class Judging:
    def __init__(self, declared: Declared, firm: Firm, memory: Memory, decide: Decide, seed: int) -> None:
        self._declared = declared
        self._firm = firm
        self._memory = memory
        self._decide = decide
        self._seed = seed

    def is_firm(self, relation: Relation) -> bool:
        return self._may_be_firm(relation) and self._firm.read(relation.text) is not None

    def printed(self, relation: Relation) -> Formula | None:
        """A definition or premise as quod reads it, if it can."""
        relation = replace(relation, sign="=") if "=" in relation.sign else relation
        if relation.sign not in CLAIMS or not relation.left.row or not relation.right.row:
            return None
        claim = self._firm.read(relation.text) or self._judge(relation, ()).read(relation)
        return Formula(plain(claim), latex(claim)) if claim else None

    def has_givens(self, letter: str) -> bool:
        return bool(self._declared.relevant([letter])[0])

    def claim(self, relation: Relation, conditions: Sequence[Relation]) -> Finding:
        firm = self._firmly(relation, conditions, None)
        if firm and firm.decision.verdict != Verdict.UNREAD:
            return firm
        # A document may use forms that claims do not have, such as `\propto`.
        found = self._judge(relation, conditions).relation(relation)
        return found if found.holds or found.fails else firm or found

    def consequence(
        self, relation: Relation, before: Relation, conditions: Sequence[Relation], softly: bool = False
    ) -> Finding:
        found = None if softly else self._firmly(relation, conditions, before)
        return found or self._judge(relation, conditions).consequence(relation, before)

    def _may_be_firm(self, relation: Relation) -> bool:
        """Not if the text has its own meaning for a letter such as `e`, and no given does."""
        notes = self._memory.notes
        return not any(
            (notes.hints(letter) or any(notes.definitions(letter))) and not self.has_givens(letter)
            for letter in letters(relation.text).intersection(_BUILT_IN)
        )

    def _firmly(
        self, relation: Relation, conditions: Sequence[Relation], before: Relation | None
    ) -> Finding | None:
        if not self._may_be_firm(relation):
            return None
        prose = self._memory.prose_about(relation.text)
        relation = replace(relation, sign="=") if relation.sign == r"\equiv" else relation
        return self._firm.judge(relation, [condition.text for condition in conditions], prose, before)

    def _judge(self, relation: Relation, conditions: Sequence[Relation]) -> Judge:
        statements = [found for found in self._declared.relevant(letters(relation.text))[0] if found.is_given]
        try:
            declared = read_givens(texts(statements))
        except ReadError:
            declared = Givens()
        return Judge(self._memory.notes, declared, conditions, self._decide, self._seed)
