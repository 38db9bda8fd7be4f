"""Sections and environments, which end what was declared in them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from quod.documents.scan.blocks import Begin, End, Heading

# These only lay text out, so what is declared in one outlives it.
_LAYOUTS = frozenset(
    {"center", "small", "footnotesize", "subequations", "minipage", "figure", "table", "tabular", "multicols"}
    | {"flushleft", "itemize", "enumerate", "description", "quote", "frame", "columns", "column", "block"}
)
_NEW_TOPIC = re.compile(r"\W*(exercise|problem|question|example)\W{1,3}\d", re.IGNORECASE)
_CONTINUATIONS = frozenset({"proof", "solution", "answer"})


@dataclass(eq=False)
class Scope:
    level: int | None = None  # of a section
    environment: str = ""
    is_open: bool = True


class Scopes:
    """`part` counts the document's main sections: between two of them, letters change their meaning."""

    def __init__(self, headings: Iterable[Heading]) -> None:
        levels = Counter(heading.level for heading in headings)
        self._main_level = min((level for level, count in levels.items() if count > 1), default=-1)
        self._open = [Scope()]
        self._just_closed: Scope | None = None
        self.title = ""
        self.part = 0

    @property
    def current(self) -> Scope:
        return self._open[-1]

    def notice(self, words: str) -> None:
        """An exercise or an example that opens in running text starts a new part."""
        self.part += bool(_NEW_TOPIC.match(words))

    def follow(self, mark: Heading | Begin | End) -> None:
        statement, self._just_closed = self._just_closed, None
        if isinstance(mark, Heading):
            self._close_from(
                at
                for at, scope in enumerate(self._open)
                if scope.level is not None and scope.level >= mark.level
            )
            self._open.append(Scope(level=mark.level))
            self.title = mark.title
            self.part += mark.level <= self._main_level or bool(_NEW_TOPIC.match(mark.title))
        elif mark.name.rstrip("*") in _LAYOUTS:
            return
        elif isinstance(mark, End):
            places = [at for at, scope in enumerate(self._open) if scope.environment == mark.name]
            self._just_closed = self._close_from(places[-1:])
        else:
            self.notice(mark.name + " 1")
            # A proof goes on under the hypotheses of the statement before it.
            scope = statement if statement and mark.name in _CONTINUATIONS else Scope()
            scope.environment, scope.is_open = mark.name, True
            self._open.append(scope)

    def _close_from(self, places: Iterable[int]) -> Scope | None:
        start = next(iter(places), len(self._open))
        closed, self._open[start:] = self._open[start:], []
        for scope in closed:
            scope.is_open = False
        return closed[0] if closed else None
