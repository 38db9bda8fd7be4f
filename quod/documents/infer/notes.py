"""What the text has said so far: definitions, descriptions of symbols, and conditions."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from quod.documents.infer.runs import with_runs
from quod.documents.relations import Relation, Side
from quod.documents.scopes import Scopes
from quod.documents.steps import Premise
from quod.documents.terms.binders import with_binders
from quod.documents.terms.calls import head, names_without_brackets, with_calls
from quod.documents.terms.parse import parse
from quod.documents.terms.term import Kind, Row, Term, free_names, show, walk
from quod.documents.terms.vocabulary import letter_of
from quod.errors import ReadError

# How much is remembered of each letter, which keeps the work per step constant.
_REMEMBERED = 12
_RANGES = frozenset({"binary", "sign", "chance", "signed"})  # of these, only the latest holds


@dataclass(frozen=True)
class Hint:
    """`sizes` is `()` for a number, and has one entry for a vector and two for a matrix, "" where unknown."""

    name: Term
    traits: frozenset[str] = frozenset()
    sizes: tuple[str, ...] | None = None
    law: Row = ()


@dataclass(frozen=True)
class Definition:
    """A doubtful one may confirm a step, but no step is blamed for disagreeing with it."""

    head: Term
    body: Row
    source: Premise | None = None  # None for a convention
    order: int = -1
    is_doubtful: bool = False
    custom: str = ""  # a convention, in words


def is_special(value: Row) -> bool:
    """A number or one letter: `x = 0` and `X = x` are events or special cases more often than definitions."""
    return not free_names(value) - {"I"} or (len(value) == 1 and value[0].is_bare_name)


@dataclass
class _Part:
    definitions: dict[str, deque[Definition]] = field(default_factory=lambda: defaultdict(_recent))
    hints: dict[str, deque[Hint]] = field(default_factory=lambda: defaultdict(_recent))
    facts: deque[Relation] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))
    functions: set[str] = field(default_factory=set)
    kinds: dict[tuple[str, int], int] = field(default_factory=dict)
    counts: dict[str, Row] = field(default_factory=dict)


def _recent() -> deque[Any]:
    return deque(maxlen=_REMEMBERED)


class Notes:
    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self._parts: dict[int, _Part] = defaultdict(_Part)
        self._ever = _Part()
        self._order = 0
        self._primes_transpose = False
        self.variable: Row = ()  # the last that anything was differentiated by
        self.mentioned: frozenset[str] = frozenset()  # the traits that the last sentences name, of no symbol

    @property
    def _here(self) -> _Part:
        return self._parts[self._scopes.part]

    @property
    def kinds(self) -> dict[tuple[str, int], int]:
        """What earlier steps showed to be vectors and matrices."""
        return self._here.kinds

    def sides(self, texts: list[str]) -> list[Side]:
        """The sides of one chain, which agree on which letters are functions."""
        rows: list[Row | ReadError] = []
        for text in texts:
            try:
                rows.append(parse(text))
            except ReadError as error:
                rows.append(error)
        parsed = [row for row in rows if isinstance(row, tuple)]
        self._primes_transpose |= any(map(_shows_primed_transpose, parsed))
        values = set().union(*map(names_without_brackets, parsed))
        sides = []
        for text, row in zip(texts, rows, strict=True):
            if isinstance(row, ReadError):
                sides.append(Side(text, error=row.message))
            else:
                called = with_calls(row, self._here.functions, values, self._primes_transpose)
                sides.append(Side(text, with_binders(called)))
                self._observe(sides[-1].row)
        return sides

    def _observe(self, row: Row) -> None:
        for term in walk(row):
            if term.is_derivative and term.parts[0]:
                self.variable = term.parts[0]
            elif term.bound and term.sup and term.text in (r"\sum", r"\prod"):
                for inner in walk(term.call):
                    if inner.sub and inner.sub[0].text == term.bound:
                        self._here.counts[inner.text] = self._here.counts[""] = term.sup

    def count_of(self, letter: str) -> Row:
        """How far sums over this letter's index have run, or else the last sum of any."""
        return self._here.counts.get(letter) or self._here.counts.get("", ())

    def define(self, name: Term, body: Row, source: Premise, is_doubtful: bool = False) -> None:
        if name.kind is Kind.NAME and name.call:
            self._here.functions.add(head(name))
            if name.text.startswith(r"\text") and any(term.text == r"\mid" for term in name.call):
                # A distribution with a name is the density `p` of its variable too.
                self.define(name.but(text="p"), body, source, is_doubtful)
        is_doubtful |= any("const" in term.text.lower() for term in body)
        body = with_runs(body)
        written = show((name.but(sup=()),))
        is_doubtful |= any(term.call and term.text in ("O", "o", r"\mathcal{O}") for term in walk(body))
        if body and not any(t.text == name.text and show((t.but(sup=()),)) == written for t in walk(body)):
            order = self._order = self._order + 1
            self._here.definitions[name.text].append(Definition(name, body, source, order, is_doubtful))
            self._ever.definitions[name.text].append(Definition(name, body, source, order, True))

    def age(self) -> None:
        """Nothing so far is recent any more: the text has turned to another case."""
        self._order += _REMEMBERED

    def is_recent(self, letter: str) -> bool:
        return any(found.order + _REMEMBERED > self._order for found in self.definitions(letter))

    def forget(self, letter: str) -> None:
        self._here.definitions.pop(letter, None)

    def definitions(self, letter: str) -> Iterator[Definition]:
        """The latest first. Those of other parts of the document are doubtful."""
        own = self._here.definitions.get(letter) or self._parts[0].definitions.get(letter)
        return reversed(own or self._ever.definitions.get(letter) or deque())

    def describe(self, hint: Hint) -> None:
        if "function" in hint.traits:
            self._here.functions.add(head(hint.name))
        self._here.hints[hint.name.text].append(hint)
        self._ever.hints[hint.name.text].append(hint)

    def hints(self, letter: str) -> list[Hint]:
        """The latest first."""
        return list(reversed(self._here.hints.get(letter) or self._parts[0].hints.get(letter) or deque()))

    def traits(self, letter: str) -> frozenset[str]:
        """A matrix keeps its properties from one part to the next, unless it is described anew."""
        if hints := self.hints(letter):
            ranges = next((found for hint in hints if (found := hint.traits & _RANGES)), frozenset())
            return frozenset().union(*(hint.traits - _RANGES for hint in hints)) | ranges
        earlier = frozenset().union(*(hint.traits for hint in self._ever.hints.get(letter, ())))
        return earlier & {"symmetric", "positive definite", "positive semidefinite", "covariance"}

    def sizes(self, letter: str, is_indexed: bool) -> tuple[str, ...] | None:
        """An estimate has the shape of what it estimates."""
        bare = letter_of(letter.rstrip("'"))
        for hint in self.hints(letter) or self.hints(bare if len(bare) == 1 else "\\" + bare):
            if hint.sizes is not None and bool(hint.name.sub) == is_indexed:
                return hint.sizes
        return None

    def assume(self, fact: Relation) -> None:
        if fact.left.row and fact.right.row:
            self._here.facts.append(fact)

    def facts(self, letters: set[str]) -> list[Relation]:
        """The conditions that share a letter with a step, the latest first."""
        return [
            fact
            for fact in reversed(self._here.facts)
            if letters & free_names(fact.left.row + fact.right.row)
        ]


def _shows_primed_transpose(row: Row) -> bool:
    """`X'X`, or `(y - Xb)'(y - Xb)`: no derivative is written so."""
    rows = [row, *(inner for term in walk(row) for inner in term.parts)]
    return any(
        first.primes == 1
        and not second.primes
        and (
            (first.kind is Kind.NAME and first.text == second.text and show(first.sub) == show(second.sub))
            or (first.is_bracket and second.is_bracket and first.parts == second.parts)
        )
        for terms in rows
        for first, second in pairwise(terms)
    )
