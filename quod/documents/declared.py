"""The givens, definitions and premises in force: what a firm verdict may rest on."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count

from quod.documents.scopes import Scope, Scopes
from quod.documents.sources import Place
from quod.documents.terms.parse import parse
from quod.documents.terms.patterns import indices, spelling
from quod.documents.terms.term import Kind, Term, show, split, walk
from quod.errors import ReadError

# Past this many statements on one symbol, only the first and the latest are used, and nothing is refuted.
MAX_STATEMENTS = 24
_DECLARES = re.compile(
    r"\\in\b|∈|:|\\coloneqq|\\colon|\\sim\b|\\overset|\\stackrel|\\text\s*\{\s*(random|rows|columns|eigenv|singular)"
)
_CONSTRAINS = re.compile(r"[=<>]|\\(le|ge|ne|succ)")
# These say nothing about the symbols on their right.
_SELF_CONTAINED = re.compile(r":=|\\in\s*\\mathbb|\\text\s*\{\s*random")


@lru_cache(maxsize=1024)
def letters(text: str) -> frozenset[str]:
    """The names in a formula without their scripts, and the numbered ones with their numbers too."""
    try:
        names = [term for term in walk(parse(text)) if term.kind is Kind.NAME and " " not in term.text]
    except ReadError:
        return frozenset(re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", text))
    return frozenset(text for term in names for text in (term.text, _entry(term)))


def _entry(term: Term) -> str:
    """What a definition is filed under, so that `u_1` does not bring in `u_2` to `u_{900}`."""
    return spelling(term) if show(term.sub).isdecimal() else term.text


def _subjects(text: str) -> dict[str, str]:
    """The symbols that a given declares, each with its letter."""
    verb = _DECLARES.search(text)
    if verb is None or _CONSTRAINS.search(text, 0, verb.start()):
        return {}
    try:
        parts = [part for part in split(parse(text[: verb.start()]), ",") if part]
    except ReadError:
        return {}
    names = [part[0] for part in parts if part[0].kind is Kind.NAME]
    if any(len(part) > 1 for part in parts) and not (verb[0] == ":" and len(parts) == 1):
        return {}
    is_family = len(names) < len(parts) or any(
        index[0].kind is Kind.NAME for term in names for index in indices(term)
    )
    return {
        term.text + "_" if is_family else spelling(term): _entry(term) if ":=" in text else term.text
        for term in names
    }


@dataclass(eq=False)
class Statement:
    """In the notation of givens. `is_given` tells a comment from a definition or premise of the text."""

    text: str
    place: Place
    scope: Scope
    order: int
    is_given: bool
    subjects: dict[str, str]
    letters: frozenset[str]
    is_readable: bool = True
    # The scopes in which one of its symbols was declared again.
    hidden_by: list[Scope] = field(default_factory=list)

    @property
    def has_ended(self) -> bool:
        return not self.scope.is_open or self.scope in self.hidden_by

    @property
    def in_force(self) -> bool:
        return self.scope.is_open and not any(scope.is_open for scope in self.hidden_by)


class Declared:
    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self._about: dict[str, list[Statement]] = defaultdict(list)
        self._using: dict[str, list[Statement]] = defaultdict(list)
        self._order = count()

    def statement(self, text: str, place: Place, is_given: bool = False) -> Statement:
        subjects = _subjects(text) if is_given or ":=" in text else {}
        return Statement(
            text, place, self._scopes.current, next(self._order), is_given, subjects, letters(text)
        )

    def add(self, statements: list[Statement]) -> None:
        """Statements made together add up; each replaces what was said of its symbols before."""
        for statement in statements:
            self.withdraw(statement)
        for statement in statements:
            alone = statement.subjects and _SELF_CONTAINED.search(statement.text)
            for letter in set(statement.subjects.values()) if alone else statement.letters:
                self._about[letter].append(statement)
            for letter in statement.letters if ":=" in statement.text else ():
                self._using[letter].append(statement)

    def withdraw(self, statement: Statement, of_any_form: bool = False) -> None:
        """End all that was said of the symbols that a statement declares again."""
        others = {form: letter for letter in statement.subjects.values() for form in (letter, letter + "_")}
        for key, letter in (others if of_any_form else statement.subjects).items():
            if any(
                key in other.subjects
                for other in self._live(self._about, letter) + self._live(self._about, key)
            ):
                self._forget(key, letter)

    def is_given(self, statement: Statement) -> bool:
        """Whether one of the author's givens declares the statement's symbol."""
        return any(
            other.is_given and (key in other.subjects or not other.subjects)
            for key, letter in statement.subjects.items()
            for other in self._live(self._about, letter)
        )

    def relevant(self, wanted: Iterable[str]) -> tuple[list[Statement], bool]:
        """All that bears on these letters, in the order written, and whether none of it was left out."""
        seen, found, is_complete = set(wanted), set(), True
        pending = sorted(seen)
        while pending:
            statements = self._live(self._about, letter := pending.pop())
            is_complete &= len(self._about.get(letter, ())) <= MAX_STATEMENTS
            if len(statements) > MAX_STATEMENTS:
                del statements[MAX_STATEMENTS // 2 : -MAX_STATEMENTS // 4]
            for statement in statements:
                found.add(statement)
                pending += sorted(statement.letters - seen)
                seen |= statement.letters
        return sorted(found, key=lambda statement: statement.order), is_complete

    def _forget(self, key: str, letter: str) -> None:
        for statement in [
            *self._live(self._about, letter),
            *self._live(self._about, key),
            *self._live(self._using, letter),
        ]:
            uses = key in statement.letters or not key.rstrip("}")[-1].isdecimal()
            if key in statement.subjects or (uses and (not statement.subjects or ":=" in statement.text)):
                statement.hidden_by.append(self._scopes.current)

    @staticmethod
    def _live(index: dict[str, list[Statement]], letter: str) -> list[Statement]:
        # One that is only hidden comes back; one that has ended for good is dropped, to keep look-ups short.
        statements = index.get(letter, [])
        while statements and statements[-1].has_ended:
            statements.pop()
        start = max(0, len(statements) - 2 * MAX_STATEMENTS)
        statements[start:] = [statement for statement in statements[start:] if not statement.has_ended]
        seen = statements[: min(start, MAX_STATEMENTS)] + statements[start:]
        return [statement for statement in seen if statement.in_force]
