"""The parts that a result is written from. They hold text or SymPy objects, and are read only when checked.

Prose is plain text with `$...$` mathematics; `[[an-id]]` refers to another result.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field

from quod.errors import QuodError
from quod.escapes import NEEDS_RAW_STRING, swallowed_command

Formula = object
"""LaTeX in a string, or a SymPy object."""


@dataclass(frozen=True)
class Place:
    """Where a part was written."""

    file: str = ""
    line: int = 0
    module: str = ""


def here() -> Place:
    """The place that is calling a dataclass's constructor, for use as a default factory."""
    frame = sys._getframe(2)
    return Place(frame.f_code.co_filename, frame.f_lineno, frame.f_globals.get("__name__", ""))


def keep_lists(part: object, **kinds: type) -> None:
    """Store these fields as tuples, taking a lone item for a list of one and refusing other kinds."""
    for name, kind in kinds.items():
        value = getattr(part, name)
        items = tuple(value) if isinstance(value, list | tuple) else (value,)
        for item in items:
            if not isinstance(item, kind):
                raise QuodError(f"`{name}` takes a list of {kind.__name__}(...), but holds {item!r:.60}")
        object.__setattr__(part, name, items)


def require_raw(*texts: object) -> None:
    if any(isinstance(text, str) and swallowed_command(text) for text in texts):
        raise QuodError(NEEDS_RAW_STRING)


@dataclass(frozen=True)
class Topic:
    """A chapter. Topics come by `order`, then by name."""

    name: str
    order: int = 1_000
    about: str = ""


@dataclass(frozen=True)
class Computed:
    """A claim about a finite table, settled by running `compute()` and comparing with `equals`.

    Both must be exact: integers, fractions, strings, truth values, or tuples of them.
    """

    text: str
    compute: Callable[[], object]
    equals: object


@dataclass(frozen=True)
class Step:
    """One line of a proof. A claim that opens with a relation (`= ...`) continues the line before."""

    claim: Formula | Computed
    reason: str = ""
    place: Place = field(default_factory=here, compare=False, repr=False)

    def __post_init__(self) -> None:
        require_raw(self.claim)


@dataclass(frozen=True)
class Statement:
    """A claim and its proof. Without steps, the claim is its own single step."""

    claim: Formula | Computed
    steps: Sequence[Step] = ()
    _: KW_ONLY
    name: str = ""  # by which simulations and the REPL ask for it
    about: str = ""
    given: Sequence[Formula] = ()
    alone: bool = False  # whether `given` replaces the result's givens instead of adding to them
    place: Place = field(default_factory=here, compare=False, repr=False)

    def __post_init__(self) -> None:
        keep_lists(self, steps=Step, given=object)
        require_raw(self.claim, *self.given)


@dataclass(frozen=True)
class Example(Statement):
    """A worked value. It has its own givens, and is checked like any statement."""

    alone: bool = field(default=True, kw_only=True)


@dataclass(frozen=True)
class Mistake:
    """A common misstatement and its correction. `claim` is the false claim, unless the fault is only
    wording."""

    says: str
    correction: str
    claim: Formula | Computed | None = None
    _: KW_ONLY
    given: Sequence[Formula] = ()
    alone: bool = False
    place: Place = field(default_factory=here, compare=False, repr=False)

    def __post_init__(self) -> None:
        keep_lists(self, given=object)
        require_raw(self.claim, *self.given)
