"""Decide a step whose symbols lack givens, and say whether its failure is the author's fault.

A failure is blamed only when both sides speak of the same things. Where one side has a symbol that the
other lacks, the author is likelier to have used something that quod did not find.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from quod.documents.infer.declare import declarations
from quod.documents.infer.drift import with_accents_merged, without_sample_index
from quod.documents.infer.expand import Expander, Pair, identity
from quod.documents.infer.forms import Form, forms, truncated
from quod.documents.infer.notes import Notes
from quod.documents.infer.reach import other_reaches
from quod.documents.infer.runs import with_runs
from quod.documents.infer.trial import Effort, Trial
from quod.documents.relations import Finding, Relation, undecided
from quod.documents.steps import Decide
from quod.documents.terms.plain import in_words
from quod.documents.terms.term import Kind, show, sign, walk
from quod.documents.terms.vocabulary import MOMENTS
from quod.errors import ReadError
from quod.read import read_expression, read_givens, read_readings
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import ORDERS, Node
from quod.tree.walk import substitute
from quod.verdicts import Verdict

# How many versions whose sides speak of different things are tried, in case one holds all the same.
_MAX_UNEVEN = 5


class Judge:
    """Of one step."""

    def __init__(
        self, notes: Notes, declared: Givens, conditions: Sequence[Relation], decide: Decide, seed: int
    ) -> None:
        self._notes = notes
        self._conditions = conditions
        self._trial = Trial(notes, declared, decide, seed)
        self._blamed: Finding | None = None
        self._uneven = 0
        self._open: Finding | None = None

    def relation(self, relation: Relation) -> Finding:
        for pair in self._versions(
            Pair(with_runs(relation.left.row), with_runs(relation.right.row)), frozenset()
        ):
            try:
                for form in forms(pair.first, relation.sign, pair.second, relation.subject):
                    if found := self._form(form, pair):
                        return found
            except ReadError as error:
                self._trial.error = self._trial.error or error.message
        return self._failure()

    def consequence(self, relation: Relation, before: Relation) -> Finding:
        rows = [(*step.left.row, sign(_plain(step.sign)), *step.right.row) for step in (relation, before)]
        solved = (
            relation.left.row[:1] if len(relation.left.row) == 1 and not relation.left.row[0].call else ()
        )
        is_equation = _plain(relation.sign) == _plain(before.sign) == "="
        for pair in self._versions(Pair(rows[0], rows[1]), frozenset(map(identity, solved))):
            for coarse in (True, False):
                try:
                    draft = self._trial.draft((pair.first, pair.second), coarse)
                except ReadError as error:
                    self._trial.error = self._trial.error or error.message
                    continue
                opaque, (new, old) = draft.opaque, map(draft.symbols.atoms, draft.rows)
                if not new <= old or self._trial.run([pair.second], coarse, _alone, (), Effort.PLAIN).holds:
                    continue
                claims = partial(_implications, is_equation)
                found = self._trial.run(
                    [pair.first, pair.second], coarse, claims, self._conditions, Effort.WARY
                )
                found = replace(found, premises=(before.premise, *found.premises))
                is_fair = not draft.is_lossy and 2 * len(new) >= len(old) and is_equation
                if self._weigh(found, pair, is_fair, ""):
                    return self._sourced(found, pair)
                if not opaque.meanings:
                    break
        return self._failure()

    def read(self, relation: Relation) -> Node | None:
        """As it stands, with nothing expanded or decided."""
        left, right = relation.left.row, relation.right.row
        defines = relation.sign == "=" and len(left) == 1 and bool(left[0].call) and left[0].kind is Kind.NAME
        try:
            draft = self._trial.draft((right if defines else (*left, sign(relation.sign), *right),), False)
            if draft.opaque.meanings or draft.is_lossy:
                return None
            reading = self._trial.readings(draft, False)
            text, lines = show(reading.rows[0]), declarations(reading, frozenset(), {})
            if defines:
                lines.append(f"{show(left)} := {text}")
            return read_readings(f"{show(left)} = {text}" if defines else text, read_givens(lines))[0]
        except ReadError:
            return None

    def _versions(self, pair: Pair, kept: frozenset[str]) -> Iterator[Pair]:
        seen = set()
        for version in Expander(self._notes, kept).versions(pair):
            for one in self._spellings(version):
                if self._trial.is_spent or (self._blamed and one.is_special_case):
                    continue
                if (text := (show(one.first), show(one.second))) not in seen:
                    seen.add(text)
                    yield one

    def _spellings(self, pair: Pair) -> Iterator[Pair]:
        blamed = self._blamed
        yield pair
        yield from with_accents_merged(pair)
        if self._blamed is not blamed:
            yield from (Pair(*rows, pair.used) for rows in other_reaches(pair.first, pair.second))
        yield without_sample_index(pair)

    def _form(self, form: Form, pair: Pair) -> Finding | None:
        row = (*form.left, sign(form.sign), *form.right)
        has_moments = any(term.text in MOMENTS for term in walk(row))
        plainest = ""
        for coarse in (True, False):
            draft = self._trial.draft((row,), coarse)
            opaque, hidden, cut = draft.opaque, draft.rows[0], len(form.left)
            left, right = draft.symbols.atoms(hidden[:cut]), draft.symbols.atoms(hidden[cut + 1 :])
            left, right = (left | right,) * 2 if form.is_even else (left, right)
            if coarse and any(atom.partition("_")[0] in opaque.meanings for atom in left ^ right):
                continue
            if plainest == (plainest := show(hidden)):
                break
            self._uneven += left != right
            if left != right and self._uneven > (_MAX_UNEVEN if self._blamed is None else 2):
                continue
            can_blame = form.is_exact and not draft.is_lossy and not self._blamed
            is_close = left == right or (self._uneven < 3 and (left <= right or right <= left or has_moments))
            effort = (
                Effort.THOROUGH
                if is_close and (can_blame or has_moments)
                else Effort.USUAL
                if is_close
                else Effort.BRIEF
            )
            found = self._trial.run([row], coarse, partial(_claims, form), self._conditions, effort)
            is_fair = can_blame and (left == right or (is_close and self._is_even(found)))
            found = replace(found, reading=found.reading + (form.note,) * bool(form.note))
            odd = ", ".join(
                sorted(in_words(opaque.meanings.get(atom.partition("_")[0], atom)) for atom in left ^ right)
            )
            is_fair |= not draft.is_lossy and left == right and self._never_holds(found)
            if self._weigh(found, pair, is_fair, odd):
                return self._sourced(found, pair)
        return None

    def _never_holds(self, found: Finding) -> bool:
        """An inequality may rest on any hypothesis, unless its reverse holds for all values."""
        if not (found.fails and found.claim and found.givens and found.claim.op in ORDERS):
            return False
        reverse = build.relation(found.claim.op[0] + "e", *found.claim.args[::-1])
        return self._trial.decided(reverse, found.givens).holds

    def _is_even(self, found: Finding) -> bool:
        return bool(
            found.fails and found.claim and found.givens and self._trial.is_even(found.claim, found.givens)
        )

    def _weigh(self, found: Finding, pair: Pair, is_fair: bool, odd: str) -> bool:
        if found.fails and is_fair and not pair.is_doubtful:
            self._blamed = self._blamed or self._sourced(found, pair)
        elif found.fails:
            about = f"about {odd} " if odd else ""
            reason = f"it does not hold by itself, and may use something {about}that quod did not find"
            self._open = self._open or undecided(Verdict.UNKNOWN, reason)
        elif found.decision.verdict == Verdict.UNKNOWN:
            self._open = self._open or found
        return found.holds

    @staticmethod
    def _sourced(found: Finding, pair: Pair) -> Finding:
        used = dict.fromkeys(pair.used)
        sources = tuple(definition.source for definition in used if definition.source)
        customs = (one.custom for one in used if one.custom)
        return replace(found, premises=found.premises + sources).inferred(*customs)

    def _failure(self) -> Finding:
        if found := self._blamed or self._open:
            return found
        if self._trial.error:
            return undecided(Verdict.UNREAD, self._trial.error)
        return undecided(Verdict.UNKNOWN, "it speaks of things that quod found no definition for")


def _plain(relation: str) -> str:
    return "=" if "=" in relation or relation == r"\equiv" else relation


def _alone(nodes: list[Node], givens: Givens) -> list[tuple[Node, Givens]]:
    return [(nodes[0], givens)]


def _claims(form: Form, nodes: list[Node], givens: Givens) -> list[tuple[Node, Givens]]:
    if form.small is None:
        return _alone(nodes, givens)
    variable = read_expression(form.small[0], givens)
    loose = tuple(fact for fact in givens.facts if variable.name not in fact.free)
    return [(truncated(nodes[0], variable, form.small[1]), replace(givens, facts=loose))]


def _implications(is_equation: bool, nodes: list[Node], givens: Givens) -> list[tuple[Node, Givens]]:
    """Solving an equation keeps its solutions, so either direction will do."""
    new, old = nodes
    # With other equations assumed, the earlier one may hold whatever the step says.
    is_alone = is_equation and all(fact.op != "eq" or fact.args[1].op == "identity" for fact in givens.facts)
    directions = [(new, old), (old, new)] if is_alone else [(new, old)]
    solved = [(put, givens) for claim, fact in directions if is_equation and (put := _put_into(claim, fact))]
    return solved[:1] or [(claim, givens.assuming(fact)) for claim, fact in directions]


def _put_into(claim: Node, equation: Node) -> Node | None:
    """The claim at the value that an equation gives to a symbol, or to its square."""
    for name, value in (equation.args, equation.args[::-1]):
        if name.op == "power" and name.args[1] == build.TWO:
            name, value = name.args[0], build.root(value)
        if name.op == "symbol" and name.name in claim.free - value.free:
            return substitute(claim, {name.name: value})
    return None
