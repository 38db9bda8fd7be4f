"""A limit on re-entry. A fact at a fresh index may speak of a sum, whose study needs another fresh index."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class Nesting:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._depth = ContextVar("depth", default=0)

    def enter(self, compute: Callable[[], T], otherwise: T) -> T:
        depth = self._depth.get()
        if depth >= self.limit:
            return otherwise
        token = self._depth.set(depth + 1)
        try:
            return compute()
        finally:
            self._depth.reset(token)


NORMALISING_INSTANCES = Nesting(1)
UNDER_INDICES = Nesting(4)
