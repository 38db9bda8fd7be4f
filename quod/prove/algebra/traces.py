"""Traces, as products that may be turned and transposed."""

from quod.prove.algebra.core import Algebra
from quod.prove.algebra.polynomial import (
    Poly,
    Word,
    accumulate,
    by_word,
    plus,
    unit_vector,
)
from quod.prove.algebra.words import (
    can_write_out,
    of_letters,
    opened_sum,
    reduced,
    reversed_word,
    rewritten,
    rotations,
    word_key,
    written_size,
)
from quod.tree import build
from quod.tree.build import ONE
from quod.tree.node import Node


def trace(algebra: Algebra, poly: Poly, size: Node) -> Poly:
    total: Poly = {}
    for word, coefficient in by_word(poly).items():
        accumulate(
            total, algebra.times(coefficient, _trace_of_word(algebra, word) if word else algebra.of(size))
        )
    return total


def _trace_of_word(algebra: Algebra, word: Word) -> Poly:
    turns = rotations(word)
    if len(word) > 1:
        algebra.scope.cite("the trace is cyclic")
    for turn in turns:
        if turn[0].shape[0] == ONE:
            return of_letters(algebra, turn)
    for turn in turns[1:]:
        if (changed := rewritten(algebra, turn)) is not None and _is_progress(changed, word):
            return trace(algebra, reduced(algebra, changed), turn[0].shape[0])
    if (opened := opened_sum(algebra, word)) is not None:
        return opened
    if can_write_out(word, [letter.shape[0] for letter in word]):
        size = word[0].shape[0]
        units = (unit_vector(size, build.number(k + 1)) for k in range(written_size(size)))
        return plus(*(of_letters(algebra, (build.transpose(unit), *word, unit)) for unit in units))
    word = min(*turns, *rotations(reversed_word(algebra, word)), key=word_key)
    atom = build.trace(build.mul(*word))
    algebra.lexicon.words[atom] = word
    return algebra.atom(atom)


def _is_progress(changed: Poly, word: Word) -> bool:
    """A rule that only reorders letters would turn a cycle for ever."""
    letters = sorted(letter.key for letter in word)
    return all(sorted(letter.key for letter in other) != letters for _, other in changed)
