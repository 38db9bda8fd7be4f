"""Prints claims and givens from what was read, so that a page shows what was checked."""

import contextlib
from collections.abc import Sequence

from quod.catalogue.outcome import Shown
from quod.catalogue.parts import Formula
from quod.errors import ReadError
from quod.read.from_sympy import read_mixed_givens
from quod.read.stated import stated
from quod.tree.givens import Givens
from quod.tree.latex import latex
from quod.tree.node import Node
from quod.tree.plain import plain


def show(node: Node) -> Shown:
    return Shown(plain(node), latex(node))


def show_continuation(claim: Node, start: Node) -> Shown | None:
    """The claim less its left side, which the line before has shown."""
    whole, left = show(claim), show(start)
    if whole.text.startswith(left.text) and whole.latex.startswith(left.latex):
        return Shown(whole.text[len(left.text) :].strip(), whole.latex[len(left.latex) :].strip())
    return None


def _added(before: Givens, after: Givens) -> list[Shown]:
    return [Shown(formula.text, formula.latex) for formula in stated(after, since=before)]


def show_givens(
    given: Sequence[Formula], context: Sequence[Formula] = (), whole: Givens | None = None
) -> tuple[Shown, ...]:
    """What each given adds to those before it and to the context, and then what else `whole` declares.

    A given that cannot be read is shown as written.
    """
    shown: list[Shown] = []
    known, count = Givens(), 0
    for stop in range(len(given) + 1):
        with contextlib.suppress(ReadError):  # a given may name what a later one declares
            extended = read_mixed_givens([*context, *given[:stop]])
            shown += _added(known, extended) if stop else ()
            known, count = extended, stop
    shown += (Shown(str(item)) for item in given[count:])
    return (*shown, *(_added(known, whole) if whole else ()))
