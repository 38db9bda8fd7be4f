"""Take in what a document states: its givens, the declarations in its prose, its definitions and premises."""

import re
from collections import deque
from collections.abc import Container, Iterator
from dataclasses import replace

from quod.documents.chains.chain import Chain, chains
from quod.documents.chains.tidy import DEFINES, DESCRIBES
from quod.documents.declared import Declared, Statement, letters
from quod.documents.firm import Firm
from quod.documents.infer import hints
from quod.documents.infer.notes import Notes, is_special
from quod.documents.prose.cues import Cue
from quod.documents.prose.descriptions import descriptions, traits_in
from quod.documents.prose.passages import Sentence
from quod.documents.relations import Relation
from quod.documents.scan.blocks import BULLET, Given
from quod.documents.scan.tokens import tokenize
from quod.documents.scopes import Scopes
from quod.documents.sources import Source
from quod.documents.terms import vocabulary as known
from quod.documents.terms.calls import SEPARATORS
from quod.documents.terms.term import Kind, Row, Term, bracketed, show, split
from quod.read import UndeclaredError

_ITEM = re.compile(rf"{BULLET[0]}|\(?([a-h]|[iv]+)\)|Case\b")
_CONDITIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\succ", r"\succeq")


def head_of(row: Row) -> Term | None:
    """The one term of a side that an equation could give a value to."""
    if len(row) != 1:
        return None
    term = row[0]
    if term.kind is Kind.NAME:
        return term if show(term.sup) in ("", "2", r"\top") and (term.text != "e" or not term.sup) else None
    return term if term.is_derivative or term.text in known.MOMENTS else None


def is_name(row: Row) -> bool:
    """`S`, `p_j` or `J(w)`, but not `J(w + h)`."""
    head = head_of(row)
    if head is None or head.kind is not Kind.NAME or (head.primes and head.call):
        return False
    return all(
        len(argument) == 1
        and argument[0].kind is not Kind.NUMBER
        and not argument[0].text.startswith(r"\frac")
        for argument in (split(head.call, *SEPARATORS) if head.call else ())
    ) and not (head.call and head.text in (r"\Gamma", r"\Phi"))


class Memory:
    def __init__(self, scopes: Scopes, declared: Declared, firm: Firm) -> None:
        self.notes = Notes(scopes)
        self._declared = declared
        self._firm = firm
        self._traits: deque[frozenset[str]] = deque(maxlen=3)
        self._prose: deque[str] = deque(maxlen=8)

    def relations(self, chain: Chain) -> list[Relation]:
        sides = self.notes.sides([chain.side(at) for at in range(len(chain.sides))])
        return [
            Relation(sides[at], sign.text, sides[at + 1], sign.place, sides[0].row)
            for at, sign in enumerate(chain.signs)
        ]

    def prose_about(self, text: str) -> list[str]:
        """What the last sentences assumed of these symbols, in the notation of givens."""
        return [fact for fact in self._prose if letters(fact) & letters(text)]

    def start_section(self) -> None:
        self._prose.clear()
        self._traits.clear()

    def give(self, givens: list[Given]) -> Iterator[tuple[Given, str]]:
        """Yields those that cannot be read, each with the cause."""
        statements = [self._declared.statement(given.text, given.comment.place, True) for given in givens]
        for statement in statements:
            self._declared.withdraw(statement, of_any_form=self._clashes(statement))
        self._declared.add(statements)
        for given, statement in zip(givens, statements, strict=True):
            if error := self._firm.error_in(statement):
                statement.is_readable = False
                if not isinstance(error, UndeclaredError):
                    yield given, error.message
            for letter in statement.subjects.values():
                self.notes.forget(letter)
            tokens = [
                given.comment.spelled(t.text) for t in tokenize(Source(given.comment.source.path, given.text))
            ]
            subject, _, words = given.text.partition(r"\text")
            names = hints.subjects(self.notes.sides([subject])[0].row)
            for hint in hints.worded(names, traits_in(words), ()) if words else ():
                self.notes.describe(hint)
            for chain in chains(tokens):
                self.note(chain, is_given=True)

    def _clashes(self, statement: Statement) -> bool:
        """Whether a family of numbers and a vector share a letter: `z_i` cannot mean both."""
        return any(
            (member := self._firm.read(f"{letter}_1 = {letter}_1")) is not None
            and not member.args[0].shape
            and key.endswith("_") != ("^" in statement.text.rpartition(r"\in")[2])
            for key, letter in statement.subjects.items()
            if key.rstrip("_") == letter
        )

    def read(self, sentence: Sentence, but: Container[int] = ()) -> None:
        """`but` has the places among its chains of those to leave for later."""
        if _ITEM.match(sentence.text):
            self.notes.age()
        described = list(descriptions(sentence))
        self._traits.append(traits_in(sentence.text).difference(*(found.traits for found in described)))
        self.notes.mentioned = frozenset().union(*self._traits)
        for place, (chain, cue) in enumerate(sentence.cued):
            if place not in but:
                self.note(chain, cue)
        for description in described:
            names = [name for at in description.subjects for name in hints.subjects(self._row(sentence, at))]
            size = () if description.size is None else self._row(sentence, description.size)
            for hint in hints.worded(names, description.traits, size):
                self.notes.describe(hint)
                properties = (trait for trait in known.MATRIX_PROPERTIES if trait in hint.traits)
                self._prose.extend(rf"{show((hint.name,))} \text{{ {trait}}}" for trait in properties)
            if "independent" in description.traits and names:
                subjects = ", ".join(
                    sentence.formulas[at][0].side(0) for at in description.subjects if sentence.formulas[at]
                )
                self._prose.append(subjects + r" \text{ independent}")

    def _row(self, sentence: Sentence, at: int) -> Row:
        formula = sentence.formulas[at] if at < len(sentence.formulas) else []
        return self.notes.sides([formula[0].side(0)])[0].row if formula else ()

    def note(self, chain: Chain, cue: Cue = Cue.NONE, is_given: bool = False) -> None:
        """A formula that is not a step."""
        relations = self.relations(chain)
        for relation in relations:
            if relation.sign in DESCRIBES:
                self.describe(relation)
            elif relation.sign in DEFINES or (
                relation.sign in ("=", r"\equiv") and head_of(relation.subject)
            ):
                self._define_in_passing(relation, cue, is_given, relation is relations[0])
            elif relation.sign in _CONDITIONS:
                self.describe(relation)
                if relation is relations[0] or relations[0].sign != "=":  # after an equation come steps
                    self.notes.assume(relation)
                    self._prose.extend([] if is_given else [relation.text])

    def _define_in_passing(self, relation: Relation, cue: Cue, is_given: bool, is_first: bool) -> None:
        right = relation.right.row
        if any(term.text == "," for term in right) or (right and right[0].text == r"\{"):
            return
        # "for $n = 1$" is a special case, which the next display need not be about.
        is_case = is_special(right) and is_name(relation.subject)
        is_moment = relation.subject[0].text in known.MOMENTS if relation.subject else False
        self.learn(relation, is_doubtful=is_case or (cue is Cue.ASSUMES and not is_moment))
        if is_moment and is_first:
            self.notes.assume(relation)
        may_define = is_name(relation.subject) and not is_case
        if is_first and not is_given and not (may_define and self.define_firmly(relation)):
            self._prose.append(relation.text)

    def describe(self, relation: Relation) -> None:
        about = (
            relation
            if hints.subjects(relation.left.row)
            else replace(relation, left=replace(relation.left, row=relation.subject))
        )
        for hint in hints.stated(about if relation.sign in DESCRIBES else relation):
            self.notes.describe(hint)
        if relation.sign == r"\gets" and relation.left.row:
            self.notes.forget(relation.left.row[0].text)

    def learn(self, relation: Relation, is_doubtful: bool = False) -> None:
        """Remember the right side as a value of the side that the chain opens with."""
        subject, body = relation.subject, relation.right.row
        if relation.sign == "=:" or (relation.sign == ":=" and subject != relation.left.row):
            subject, body = body, relation.left.row
        if len(subject) == 2 and subject[0].text in (r"\log", r"\ln") and not subject[0].sub:
            inside = subject[1].parts[0] if subject[1].is_bracket and not subject[1].sup else subject[1:]
            subject, body = inside, (Term(Kind.OPERATOR, r"\exp"), bracketed(body))
            is_doubtful |= bool(inside) and any(
                not d.is_doubtful for d in self.notes.definitions(inside[0].text)
            )
        if head := head_of(subject):
            self.notes.define(head, body, relation.premise, is_doubtful)

    def define_firmly(self, relation: Relation, replaces: bool = False) -> bool:
        """Make it a definition, if its left side is fresh and all on its right have givens."""
        left, right = (
            (relation.right, relation.left) if relation.sign == "=:" else (relation.left, relation.right)
        )
        statement = self._declared.statement(f"{left.text} := {right.text}", relation.place)
        if replaces and not self._declared.is_given(statement):
            self._declared.withdraw(statement)
        if not self._declared.relevant(statement.letters)[0] and letters(right.text) - {"e", r"\pi"}:
            return False
        if self._firm.error_in(statement):
            return False
        self._declared.add([statement])
        return True

    def assume(self, relation: Relation) -> None:
        statement = self._declared.statement(relation.text, relation.place)
        statement.is_readable = self._firm.read(relation.text) is not None
        if self._declared.relevant(statement.letters)[0]:
            self._declared.add([statement])
        self.describe(relation)
        if relation.sign in _CONDITIONS:
            self.notes.assume(relation)
