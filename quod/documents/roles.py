"""What each relation is: a definition, a premise, a consequence of the row before, or a claim."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from quod.documents.chains.tidy import DEFINES, DESCRIBES, SET_EQUAL
from quod.documents.infer.conventions import unaccented, without_accents
from quod.documents.infer.densities import is_density
from quod.documents.infer.opaque import is_built_in
from quod.documents.judging import Judging
from quod.documents.memory import Memory, head_of, is_name
from quod.documents.prose.cues import Cue
from quod.documents.relations import ASSUMED, Finding, Relation, Side, undecided
from quod.documents.terms.patterns import match
from quod.documents.terms.term import DERIVATIVE, Row, Term, free_names, number, show, walk
from quod.tree.node import ORDERS
from quod.verdicts import Verdict

_EQUAL = ("=", r"\equiv")
_MAX_AGE = 4
_ZERO = Side("0", (number(0),))


@dataclass(frozen=True)
class Setting:
    """What stands around a chain."""

    cue: Cue = Cue.NONE
    conditions: Sequence[Relation] = ()
    is_assumed: bool = False  # by `quod: assume`
    has_arrow: bool = False
    implies_next: bool = False
    opens_display: bool = True

    @property
    def solves(self) -> bool:
        return self.cue is Cue.SOLVES

    @property
    def is_led(self) -> bool:
        """Whether words lead into it, and no row or arrow."""
        return self.opens_display and not self.has_arrow


class Roles:
    def __init__(self, memory: Memory, judging: Judging) -> None:
        self._memory = memory
        self._judging = judging
        self._equation: Relation | None = None  # the last chain, from its first side to its last
        # For each of the last chains that worked out a derivative, that derivative set to zero.
        self._derivatives: deque[Relation | None] = deque(maxlen=_MAX_AGE)
        # Whether the last chain, and whether this one, is an equation to be solved and not an identity.
        self._is_solving = self._solves = False
        self._last_good: Side | None = None  # the side before a slip

    def start_section(self) -> None:
        self._equation = self._last_good = None
        self._derivatives.clear()

    def chain(self, relations: list[Relation], setting: Setting, continues: bool) -> Iterator[Finding]:
        """One finding for each relation. With `continues`, the chain opened in an earlier display."""
        first = relations[0].left
        is_equality, has_slip = True, False
        self._is_solving, self._solves = self._solves, False
        for at, relation in enumerate(relations):
            opens = at == 0 and not continues
            self._last_good = None if opens else self._last_good
            found = self._relation(relation, setting, opens, len(relations) == 1)
            if not opens and not found.holds and self._last_good:
                found = self._past_slip(relation, setting) or found
            self._last_good = (self._last_good or relation.left) if found.fails else None
            is_equality &= relation.sign in (*_EQUAL, *DEFINES)
            has_slip |= found.fails
            if is_equality and not (relation.right.is_zero and found is ASSUMED):
                self._memory.learn(relation, is_doubtful=has_slip)
            yield found
        self._remember(first, relations)

    def _remember(self, first: Side, relations: list[Relation]) -> None:
        claims = [relation for relation in relations if relation.sign not in DESCRIBES]
        if not claims:
            return
        last = claims[-1]
        is_equality = all(relation.sign in (*_EQUAL, SET_EQUAL) for relation in claims)
        self._equation = replace(last, left=first) if is_equality and not last.right.is_zero else last
        slopes = [term for term in walk(last.subject) if term.is_derivative]
        is_first = is_equality and len(slopes) == 1 and slopes[0].text == DERIVATIVE
        zero = replace(last, left=last.left if last.right.is_zero else last.right, sign="=", right=_ZERO)
        self._derivatives.append(zero if is_first else None)
        if is_first and any(relation.has_zero for relation in claims):
            self._equation = zero

    def _derivative_for(self, left: Row) -> Relation | None:
        """The recent derivative by the variable that is solved for, or else that of the last chain."""
        if not is_name(left):
            return self._derivatives[-1] if self._derivatives else None
        for zero in reversed(self._derivatives):
            variables = (term.parts[0] for term in walk(zero.subject if zero else ()) if term.is_derivative)
            if show(without_accents(next(variables, ()))) == show(without_accents((left[0].but(sup=()),))):
                return zero
        return None

    def _past_slip(self, relation: Relation, setting: Setting) -> Finding | None:
        """A row that is right again after a slip in the row before is no second slip."""
        found = self._judging.claim(
            replace(relation, left=self._last_good or relation.left), setting.conditions
        )
        return found if found.holds else None

    def _relation(self, relation: Relation, setting: Setting, opens: bool, is_alone: bool) -> Finding:
        if relation.sign in DESCRIBES:
            self._memory.describe(relation)
            return ASSUMED
        if error := relation.left.error or relation.right.error:
            return undecided(Verdict.UNREAD, error)
        if not relation.left.row or not relation.right.row:
            return undecided(Verdict.UNREAD, f"{relation.sign} has nothing on one of its sides")
        if relation.sign in DEFINES:
            if not self._memory.define_firmly(relation, replaces=True) and opens:
                self._memory.assume(replace(relation, sign="="))
            return ASSUMED
        is_named = opens and relation.sign in _EQUAL and is_name(relation.left.row)
        defines = is_named and setting.cue is Cue.DEFINES
        if is_named and not setting.has_arrow and self._memory.define_firmly(relation, replaces=defines):
            return ASSUMED
        if setting.is_assumed or relation.sign == SET_EQUAL:
            return self._premise(replace(relation, sign="=") if relation.sign == SET_EQUAL else relation)
        if is_named and setting.cue is Cue.UPDATES and relation.left.row[0] in walk(relation.right.row):
            return ASSUMED
        if defines and setting.opens_display:
            return self._premise(relation) if self._judging.is_firm(relation) else ASSUMED
        if is_named and self._is_fresh(relation):
            return self._following(relation, setting, ASSUMED) or ASSUMED
        found = self._judging.claim(relation, setting.conditions)
        if found.holds:
            return found
        if not opens:
            return self._continuing(relation, setting, found)
        if is_named and found.fails and not self._is_restated(relation.left.row[0]):
            found = ASSUMED
        return self._following(relation, setting, found) or self._opening(relation, setting, found, is_alone)

    def _continuing(self, relation: Relation, setting: Setting, found: Finding) -> Finding:
        """A later relation of a chain, which is no identity."""
        if relation.sign != "=":
            return found
        if relation.subject == _ZERO.row:
            # Each side of `0 = a = b` is zero, and may have been multiplied through.
            before = replace(relation, right=_ZERO)
            follows = self._judging.consequence(
                replace(before, left=relation.right), before, setting.conditions
            )
            return follows if follows.holds else found
        may_be_set = _has_derivative(relation.subject) and found.decision.verdict != Verdict.REFUTED
        return self._premise(relation) if relation.right.is_zero and (setting.solves or may_be_set) else found

    def _following(self, relation: Relation, setting: Setting, found: Finding) -> Finding | None:
        """The first relation of a chain as a consequence of the equation before, if it is meant as one."""
        is_firm, solves = self._judging.is_firm(relation), setting.solves and setting.is_led
        derivative = self._derivative_for(relation.left.row) if solves else None
        before = derivative or self._equation
        if before is None or not (solves or not setting.is_led or (self._is_solving and not is_firm)):
            return None
        left = relation.left.row
        if found.fails and not is_firm and head_of(left) and before.left.row == left:
            return None  # it was compared with that one already
        follows = self._judging.consequence(relation, before, setting.conditions, softly=solves)
        if setting.is_led:
            is_concluded = setting.cue is Cue.ASSERTS and is_name(left) and not head_of(before.left.row)
            is_meant = is_concluded or (solves and not relation.has_zero and before is derivative)
        else:
            is_listed = head_of(left) and head_of(before.left.row) and before.left.row != left
            is_meant = setting.has_arrow or not is_listed
        # Where all has givens, the equation that the text solves is a premise, and only a slip is told.
        if (follows.holds and not (solves and is_firm)) or (
            follows.fails and is_meant and (solves or not is_firm)
        ):
            self._solves = True
            return follows
        return None

    def _opening(self, relation: Relation, setting: Setting, found: Finding, is_alone: bool) -> Finding:
        """The first relation of a chain, which is no identity and follows from no other."""
        is_named = relation.sign in _EQUAL and is_name(relation.left.row)
        is_derivative = _has_derivative(relation.left.row)
        self._solves = not is_named and not found.fails
        if setting.implies_next and not setting.has_arrow:
            return ASSUMED
        is_solved = setting.solves and (relation.has_zero or (is_alone and not is_derivative))
        is_posited = setting.cue in (Cue.ASSUMES, Cue.DEFINES) and (is_alone or not found.fails)
        if setting.is_led and (is_solved or is_posited):
            return self._premise(relation)
        if self._judging.is_firm(relation):
            return self._premise(relation) if setting.is_led and _sets_free_symbol(found) else found
        is_logged = relation.sign == "=" and relation.left.row[0].text in (r"\log", r"\ln")
        if (is_named or (is_logged and is_name(relation.left.row[1:]))) and not found.fails:
            return ASSUMED
        if relation.has_zero and _has_derivative(relation.left.row + relation.right.row):
            return self._premise(relation)
        if not found.fails and not head_of(relation.left.row):
            self._memory.notes.assume(relation)
        return found

    def _is_fresh(self, relation: Relation) -> bool:
        """Whether nothing so far gives a value to the name on the left."""
        head = relation.left.row[0]
        if self._judging.has_givens(head.text) or (head.call and is_built_in(head)) or is_density(head):
            return False
        return not any(
            match(found.head, found.body, head) is not None
            for found in self._memory.notes.definitions(head.text)
        )

    def _is_restated(self, head: Term) -> bool:
        """A name written out again long after, or for other letters, is a new definition."""
        if not self._memory.notes.is_recent(head.text):
            return self._judging.has_givens(head.text) or is_density(head)
        earlier = next(
            (found.head for found in self._memory.notes.definitions(head.text) if found.head.call), head
        )
        own, old = (set(map(unaccented, free_names(term.call))) for term in (head, earlier))
        return own == old or not own or self._judging.has_givens(head.text)

    def _premise(self, relation: Relation) -> Finding:
        self._memory.assume(relation)
        self._solves = True
        return ASSUMED


def _has_derivative(row: Row) -> bool:
    return any(term.is_derivative for term in walk(row))


def _sets_free_symbol(found: Finding) -> bool:
    """`w = ...`, where nothing but bounds is known of `w`, is no attempt at an identity."""
    if found.claim is None or found.givens is None or found.claim.op != "eq":
        return False
    left, right = found.claim.args
    ties = (fact for fact in found.givens.facts if fact.op not in ORDERS)
    return left.op == "symbol" and not any(left.name in part.free for part in (right, *ties))
