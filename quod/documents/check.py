"""Give every step of a document its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from quod.documents.chains.chain import Chain
from quod.documents.chains.tidy import CLAIMS, DESCRIBES
from quod.documents.declared import Declared
from quod.documents.firm import Firm
from quod.documents.judging import Judging
from quod.documents.memory import Memory, head_of
from quod.documents.prose.cues import Cue, cue_of
from quod.documents.prose.passages import Display, Passage, Sentence, passages, words_of
from quod.documents.relations import Finding, Relation
from quod.documents.roles import Roles, Setting
from quod.documents.scan.blocks import Given, Heading, Problem
from quod.documents.scan.document import scan_document
from quod.documents.scan.tokens import Token
from quod.documents.scopes import Scope, Scopes
from quod.documents.sources import Place
from quod.documents.steps import Decide, Step
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.verdicts import Decision, Formula, Verdict

# An inline `x = 0` or `n = 2k` is a remark, and no step.
_SHORTEST_STEP = 6


def default_decide(claim: Node, givens: Givens, seed: int) -> Decision:
    from quod.engine.decide import decide

    return decide(claim, givens, seed)


def check_document(
    path: Path, *, macros: Sequence[Path] = (), seed: int = 0, decide: Decide = default_decide
) -> Iterator[Step]:
    """The steps in reading order. Which steps there are does not depend on what `decide` answers."""
    return (step for _, step in Checker(passages(scan_document(path, macros)), seed, decide).steps())


class Checker:
    def __init__(self, found: list[Passage], seed: int, decide: Decide) -> None:
        self._passages = found
        self._scopes = Scopes(passage for passage in self._passages if isinstance(passage, Heading))
        declared = Declared(self._scopes)
        firm = Firm(declared, decide, seed)
        self._memory = Memory(self._scopes, declared, firm)
        self._judging = Judging(declared, firm, self._memory, decide, seed)
        self._roles = Roles(self._memory, self._judging)
        self._printed: dict[Place, Formula | None] = {}
        self._last: Relation | None = None

    @property
    def scope(self) -> Scope:
        return self._scopes.current

    def steps(self) -> Iterator[tuple[Display | None, Step]]:
        """Each with its display, if it stands in one."""
        for are_givens, group in groupby(self._passages, key=lambda passage: isinstance(passage, Given)):
            if are_givens:
                for given, cause in self._memory.give([found for found in group if isinstance(found, Given)]):
                    yield None, self._unread(given.comment, cause)
            else:
                for passage in group:
                    yield from self._passage(passage)

    def _passage(self, passage: Passage) -> Iterator[tuple[Display | None, Step]]:
        if isinstance(passage, Problem):
            yield None, self._unread(passage.token, passage.message)
        elif isinstance(passage, Sentence):
            self._scopes.notice(passage.text)
            yield from self._inline(passage)
        elif isinstance(passage, Display):
            self._memory.read(passage.tail)
            if passage.directive != "skip":
                yield from ((passage, step) for step in self._display(passage))
        elif not isinstance(passage, Given):
            self._scopes.follow(passage)
            if isinstance(passage, Heading):
                self._memory.start_section()
                self._roles.start_section()
                self._last = None

    def _inline(self, sentence: Sentence) -> Iterator[tuple[Display | None, Step]]:
        """Running text has steps where a chain goes on past its first equation, or the words assert one."""
        starts = {
            place: start
            for place, (chain, cue) in enumerate(sentence.cued)
            if (start := self._first_step(chain, cue)) < len(chain.signs)
        }
        self._memory.read(sentence, but=starts)
        for place, start in starts.items():
            chain, cue = sentence.cued[place]
            for at, relation in list(enumerate(self._memory.relations(chain)))[start:]:
                if relation.sign in CLAIMS and relation.left.row and relation.right.row:
                    found = self._judging.claim(relation, ())
                    yield None, self._step(chain, at, relation, found.inferred() if found.fails else found)
            self._memory.note(chain, cue)

    def _first_step(self, chain: Chain, cue: Cue) -> int:
        if chain.signs[0].text != "=" or len(chain.side(1)) < _SHORTEST_STEP:
            return len(chain.signs)
        if cue is not Cue.ASSERTS:
            return 1
        left = self._memory.relations(chain)[0].left.row
        head = head_of(left)
        return 0 if (head is None and len(left) > 1) or (head and (head.is_derivative or head.primes)) else 1

    def _display(self, display: Display) -> Iterator[Step]:
        cue = cue_of(display.lead)
        for at, chain in enumerate(display.chains):
            conditions = self._conditions(chain, display.opening)
            relations = self._memory.relations(chain)
            if not relations:
                [side] = self._memory.notes.sides([chain.side(0)])
                self._last = (
                    Relation(side, "=", side, display.opening.place, side.row) if side.text else self._last
                )
                continue
            continues = not relations[0].left.text and self._last is not None
            if continues and self._last:
                relations[0] = replace(relations[0], left=self._last.right)
                relations = [replace(relation, subject=self._last.subject) for relation in relations]
            own = cue_of(chain.words) if chain.words else Cue.NONE
            setting = Setting(
                cue=cue if own is Cue.NONE and not (at and cue is Cue.SOLVES) else own,
                conditions=conditions,
                is_assumed=display.directive == "assume",
                has_arrow=chain.arrow is not None,
                implies_next=any(other.arrow for other in display.chains[at + 1 : at + 2]),
                opens_display=at == 0 or own is not Cue.NONE,
            )
            for place, found in enumerate(self._roles.chain(relations, setting, continues)):
                if place == 0 or relations[place].sign not in DESCRIBES:
                    yield self._step(chain, place, relations[place], found, continues)
            self._last = relations[-1]

    def _conditions(self, chain: Chain, opening: Token) -> list[Relation]:
        """Note what trails a chain, and return the conditions under which it is stated."""
        found = []
        for other in (*chain.conditions, *chain.reasons):
            self._memory.read(words_of(other.words, opening))
            if other in chain.conditions:
                for relation in self._memory.relations(other):
                    self._memory.describe(relation)
                    found.append(relation)
            else:
                self._memory.note(other)
        return found

    def _step(
        self, chain: Chain, at: int, relation: Relation, found: Finding, continues: bool = False
    ) -> Step:
        sign = chain.signs[at]
        decision = replace(found.decision, span=None)
        if decision.verdict == Verdict.ASSUMED:
            decision = replace(decision, claim=self._judging.printed(relation))
        self._printed[sign.place] = decision.claim if decision.verdict == Verdict.ASSUMED else None
        premises = (
            replace(one, formula=self._printed.get(one.place)) for one in dict.fromkeys(found.premises)
        )
        place, source = sign.place, sign.source
        line = source.line(place.line)
        start = sign.start - place.column + 1
        tokens = [*(chain.sides[0] if at == 0 else ()), sign, *chain.sides[at + 1]]
        on_line = [
            token
            for token in tokens
            if token.source is source and start <= token.start < start + len(line) and not token.is_blank
        ] or [sign]
        span = (
            min(token.start for token in on_line) - start,
            min(max(t.end for t in on_line) - start, len(line)),
        )
        return Step(
            place, line, span, relation.text, decision, found.claim, found.givens,
            tuple(premises), found.reading, self._scopes.title, continues or at > 0,
            found.proposals,
        )  # fmt: skip

    def _unread(self, token: Token, cause: str) -> Step:
        place = token.place
        line = token.source.line(place.line)
        span = (place.column - 1, min(len(line), place.column - 1 + token.end - token.start))
        return Step(
            place, line, span, token.text, Decision(Verdict.UNREAD, reason=cause), section=self._scopes.title
        )
