"""What checking a document yields."""

from collections.abc import Callable
from dataclasses import dataclass

from quod.documents.sources import Place
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.verdicts import Decision, Formula

Decide = Callable[[Node, Givens, int], Decision]


@dataclass(frozen=True)
class Premise:
    """A definition or assumption of the document that a verdict rests on."""

    place: Place
    text: str
    formula: Formula | None = None


@dataclass(frozen=True)
class Step:
    """One relation of a document, with its verdict.

    `place` is that of the relation sign, and `source[span[0] : span[1]]` the step's part of that line.
    `text` is the step with macros expanded: the author's own TeX, to be shown as text and never typeset.
    `claim` and `givens` are what was decided; `claim` is None where the step could not be read.
    `reading` holds what quod inferred for the symbols that have no givens; a string in it is plain text,
    which may quote the author. `proposals` are the givens that would say the same.
    `continues` marks a step whose left side is the right side of the step before it.
    """

    place: Place
    source: str
    span: tuple[int, int]
    text: str
    decision: Decision
    claim: Node | None = None
    givens: Givens | None = None
    premises: tuple[Premise, ...] = ()
    reading: tuple[Formula | str, ...] = ()
    section: str = ""
    continues: bool = False
    proposals: tuple[str, ...] = ()
