"""Try the readings of one step until one holds, and keep the strongest failure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cache

from quod.documents.infer.charity import Charity
from quod.documents.infer.declare import declarations
from quod.documents.infer.domains import defined_where
from quod.documents.infer.draft import Draft
from quod.documents.infer.flat import as_numbers, shows_sizes
from quod.documents.infer.notes import Notes
from quod.documents.infer.opaque import bound_letters
from quod.documents.infer.reading import Reading
from quod.documents.relations import Finding, Relation, undecided
from quod.documents.steps import Decide, Premise
from quod.documents.terms import vocabulary as known
from quod.documents.terms.plain import in_words
from quod.documents.terms.term import Row, free_names, name, show, sign, walk
from quod.errors import ReadError
from quod.read import read_givens, read_readings
from quod.read.stated import stated
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.plain import plain_name
from quod.tree.walk import substitute, subtrees, transform
from quod.verdicts import Counterexample, Decision, Formula, Verdict

MAX_DECISIONS = 40
_MAX_UNDECIDED = 3
_MAX_READINGS = 3
_USUAL = frozenset({Charity.USUAL})
_CHARITIES = [charity for charity in Charity if charity not in (Charity.USUAL, Charity.NUMBERS)]
_NO_SHAPES = "quod found no shapes for its symbols that fit"
_DOUBTFUL_SHAPES = "it fails, but under shapes for its symbols that quod doubts"
_MISFIT = "the shapes of its vectors and matrices do not fit"
# The claims to decide, each with its givens, for one reading of each row.
Claims = Callable[[list[Node], Givens], Sequence[tuple[Node, Givens]]]
# What a reading adds: conditions from the text, charities, and the laws of letters.
Variant = tuple[Sequence[Relation], frozenset[Charity], dict[str, Row]]


class Effort(Enum):
    PLAIN = auto()
    BRIEF = auto()
    USUAL = auto()
    WARY = auto()
    THOROUGH = auto()


class Trial:
    def __init__(self, notes: Notes, declared: Givens, decide: Decide, seed: int) -> None:
        self._notes = notes
        self._declared = declared
        self._decide = decide
        self._seed = seed
        self._tried: dict[object, Finding] = {}
        self._attempts: dict[object, Finding] = {}
        self._undecided = self._typed = 0
        self.draft = cache(self._draft)
        self.readings = cache(self._reading)
        self.error = ""  # why the first reading that could not be read was not

    @property
    def is_spent(self) -> bool:
        return (
            len(self._tried) >= MAX_DECISIONS
            or self._undecided >= _MAX_UNDECIDED
            or self._typed >= MAX_DECISIONS
        )

    def _draft(self, rows: tuple[Row, ...], coarse: bool) -> Draft:
        return Draft(rows, self._notes, coarse)

    def _reading(self, draft: Draft, as_columns: bool = False, are_numbers: bool = False) -> Reading:
        self._typed += 1
        return Reading(draft, self._notes, self._declared, as_columns, are_numbers)

    def run(
        self, rows: list[Row], coarse: bool, claims: Claims, conditions: Sequence[Relation], effort: Effort
    ) -> Finding:
        """The first reading that holds. Otherwise the plainest reading's finding."""
        variants = list(self._variants(rows, conditions, effort))
        found = self._first(rows, coarse, claims, variants, effort is Effort.WARY)
        if found.holds or found.fails or found.decision.reason not in (_NO_SHAPES, _DOUBTFUL_SHAPES):
            return found
        flat = [(facts, charities | {Charity.NUMBERS}, laws) for facts, charities, laws in variants]
        other = self._first([as_numbers(row) for row in rows], coarse, claims, flat, effort is Effort.WARY)
        return other if other.holds or (other.fails and not any(map(shows_sizes, rows))) else found

    def _first(
        self, rows: list[Row], coarse: bool, claims: Claims, variants: list[Variant], is_wary: bool
    ) -> Finding:
        first: Finding | None = None
        for variant in variants:
            found = self._finding(rows, coarse, claims, variant)
            if found.holds and is_wary and variant is variants[0]:
                # An equation's easy roots, such as 0 and 1, may hide the one that matters.
                second = self._finding(rows, coarse, claims, variants[1])
                found = second if second.fails else found
            if found.holds:
                return found
            if first and "limit" in found.decision.reason:
                return found  # the reading under which it holds may be the one that ran out of time
            example = first and first.decision.counterexample
            is_better = (example and "undefined" in example.note) or (
                found.fails and _covers(variant[2], rows)
            )
            first = found if first is None or is_better else first
            if not first.fails or self.is_spent:
                break
        return first or undecided(Verdict.UNKNOWN)

    def _finding(self, rows: list[Row], coarse: bool, claims: Claims, variant: Variant) -> Finding:
        try:
            return self._attempt(rows, coarse, claims, *variant)
        except ReadError as error:
            self.error = self.error or error.message
            return undecided(Verdict.UNREAD, error.message)

    def _variants(self, rows: list[Row], conditions: Sequence[Relation], effort: Effort) -> Iterator[Variant]:
        yield (), frozenset(), {}
        if effort is Effort.PLAIN:
            return
        yield (), _USUAL, {}
        if effort is Effort.BRIEF:
            return
        letters = set().union(*map(free_names, rows))
        related = [fact for fact in (*conditions, *self._notes.facts(letters)) if _is_about(fact, letters)]
        has_moments = any(term.text in known.MOMENTS for row in rows for term in walk(row))
        for fact in related[:3]:
            yield (fact,), frozenset(), {}
        if len(related) > 1:
            yield related[:4], frozenset(), {}
        if related and has_moments:
            yield related[:4], _USUAL, {}
        if has_moments:
            for place in range(2):
                drawn = {
                    letter: [hint.law for hint in self._notes.hints(letter) if hint.law] for letter in letters
                }
                if laws := {letter: found[place] for letter, found in drawn.items() if found[place:]}:
                    yield (), _USUAL, laws
        if effort is Effort.THOROUGH:
            for charity in _CHARITIES:
                yield (), _USUAL | {charity}, {}

    def _attempt(
        self,
        rows: list[Row],
        coarse: bool,
        claims: Claims,
        facts: Sequence[Relation],
        charities: frozenset[Charity],
        laws: dict[str, Row],
    ) -> Finding:
        given = [(*fact.left.row, sign(fact.sign), *fact.right.row) for fact in facts]
        # A law's parameters are typed through its density.
        densities = [
            (law[0].but(call=(name(letter, self._index(letter, rows)), sign(r"\mid"), *law[0].call)),)
            for letter, law in sorted(laws.items())
        ]
        draft = self.draft((*rows, *given, *densities), coarse and not laws)
        reading, opaque = self.readings(draft, False, Charity.NUMBERS in charities), draft.opaque
        if Charity.COLUMNS in charities and reading.ties:
            reading = self.readings(draft, True)
        if reading.layout.misfits:
            if not reading.is_evident:
                raise ReadError(_NO_SHAPES)
            return Finding(Decision(Verdict.REFUTED, counterexample=Counterexample((), note=_MISFIT)))
        lines = declarations(reading, charities, laws)
        if not reading.random(laws) and any(term.text in known.MOMENTS for term in walk(reading.rows[0])):
            raise ReadError("quod could not tell which of its symbols are random")
        bound = bound_letters(rows)
        for row in reading.rows[len(rows) : len(rows) + len(given)]:
            each = sorted(free_names(row) & bound)
            lines.append(show(row) + (rf" \text{{ for all }} {', '.join(each)}" if each else ""))
        if (key := (*lines, *reading.rows, claims, bool(charities))) in self._attempts:
            return self._attempts[key]
        givens = read_givens(lines, self._declared) if self._declared.symbols else read_givens(lines)
        options = [read_readings(show(row), givens)[:_MAX_READINGS] for row in reading.rows[: len(rows)]]
        meanings = [
            f"{plain_name(letter)} stands for {in_words(meaning)}"
            for letter, meaning in opaque.meanings.items()
        ]
        remarks = [*(f"{old} = {show(new)}" for old, new in reading.equated.items()), *meanings]
        proposals = () if remarks or facts or Charity.NUMBERS in charities else tuple(lines)
        premises = tuple(Premise(fact.place, fact.text) for fact in facts)
        findings = []
        for place in range(max(map(len, options))):
            nodes = [readings[min(place, len(readings) - 1)] for readings in options]
            known_here = givens.assuming(*defined_where(nodes[0], givens)) if charities else givens
            for claim, assumed in claims(nodes, known_here):
                shown: tuple[Formula | str, ...] = (*stated(givens, claim, self._declared), *remarks)
                found = self.decided(claim, assumed)
                findings.append(replace(found, premises=premises, reading=shown, proposals=proposals))
                if findings[-1].holds:
                    self._notes.kinds.update(
                        {key: kind for key, kind in reading.layout.kinds.items() if kind}
                    )
                    return findings[-1]
        found = next((found for found in findings if found.fails), findings[0])
        example = found.decision.counterexample
        if example and "undefined" in example.note and charities:
            found = undecided(Verdict.UNKNOWN, f"quod found no domain for it: {example.note}")
        elif found.fails and reading.is_strained:
            found = undecided(Verdict.UNKNOWN, _DOUBTFUL_SHAPES)
        return self._attempts.setdefault(key, found)

    def is_even(self, claim: Node, givens: Givens) -> bool:
        """Whether the symbols that only one side names leave that side's value as it is."""
        left, right = claim.args
        for side, other in ((left, right), (right, left)):
            odd = [givens.symbols[text] for text in sorted(side.free - other.free) if text in givens.symbols]
            sizes = {
                text for symbol in givens.symbols.values() for size in symbol.node.shape for text in size.free
            }
            # A law ties its variable to its parameters.
            drawn = {text for fact in givens.facts if _is_law(fact) for text in fact.free}
            odd = [symbol for symbol in odd if symbol.node.name not in sizes | drawn]
            twins = {
                symbol.node.name: build.symbol(r"\dot" + symbol.node.name, symbol.node.shape)
                for symbol in odd
            }
            symbols = {twins[s.node.name].name: replace(s, node=twins[s.node.name]) for s in odd}
            facts = (_renamed(fact, twins) for fact in givens.facts if fact.free & twins.keys())
            both = replace(givens, symbols={**givens.symbols, **symbols}).assuming(*facts)
            if odd and not self.decided(build.relation("eq", side, _renamed(side, twins)), both).holds:
                return False
        return True

    @staticmethod
    def _index(letter: str, rows: list[Row]) -> Row:
        return next((term.sub for row in rows for term in walk(row) if term.text == letter), ())

    def decided(self, claim: Node, givens: Givens) -> Finding:
        key = (claim, tuple(givens.symbols.items()), givens.facts)
        if key not in self._tried:
            if self.is_spent:
                return undecided(Verdict.UNKNOWN, "too many readings to try")
            self._tried[key] = found = Finding(self._decide(claim, givens, self._seed), claim, givens)
            self._undecided += not (found.holds or found.fails)
        return self._tried[key]


def _covers(laws: dict[str, Row], rows: list[Row]) -> bool:
    """Whether every moment is of something with a law, so that no other hidden chance can be at work."""
    moments = (term for row in rows for term in walk(row) if term.text in known.MOMENTS)
    return bool(laws) and all(laws.keys() & term.free for term in moments)


def _is_law(fact: Node) -> bool:
    return any(part.op == "distributed" for part in subtrees(fact))


def _renamed(node: Node, twins: dict[str, Node]) -> Node:
    def call(part: Node) -> Node:
        is_twin = part.op == "call" and part.name in twins
        return build.call(twins[part.name].name, part.args, part.shape) if is_twin else part

    return transform(substitute(node, twins), call)


def _is_about(fact: Relation, letters: set[str]) -> bool:
    """Whether a condition brings in no new letter, besides indices and sizes."""
    own = free_names(fact.left.row + fact.right.row) - set("ijknNmKI")
    return bool(own) and own <= letters
