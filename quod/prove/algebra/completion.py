"""Consequences of rewrite rules that overlap, such as (XᵀX + λI)⁻¹ Xᵀ = Xᵀ (XXᵀ + λI)⁻¹."""

from collections.abc import Iterator
from itertools import product

from quod.prove.algebra.core import Algebra, WordRule
from quod.prove.algebra.polynomial import Poly, Word, atoms, minus, of_word
from quod.prove.algebra.relations import add_rule
from quod.prove.algebra.words import oriented, reduced, reversed_word, rules_for

_ROUNDS = 3
_MOST_RULES = 24
_LONGEST_WORD = 9


def words_in(algebra: Algebra, poly: Poly) -> list[Word]:
    closed = (algebra.lexicon.words.get(atom, ()) for atom in atoms(poly))
    return [word for word in dict.fromkeys([*(word for _, word in poly), *closed]) if word]


def completions(outer: Algebra, poly: Poly) -> Iterator[Algebra]:
    """A normaliser that knows more each time. The rules hold since the polynomial's inverses exist."""
    words = words_in(outer, poly)
    letters = tuple(letter for word in words for letter in (*word, *reversed_word(outer, word)))
    if not any(rules_for(outer, letters)):
        return
    algebra = outer.within(outer.scope.fresh()[0])
    tried: set[tuple[Word, Word]] = set()
    for _ in range(_ROUNDS):
        known = len(algebra.word_rules)
        for first, second in product(list(rules_for(algebra, letters)), repeat=2):
            if (first.word, second.word) not in tried and len(algebra.word_rules) < _MOST_RULES:
                tried.add((first.word, second.word))
                for zero in _overlaps(algebra, first, second):
                    rule = oriented(algebra, reduced(algebra, zero), second.name)
                    if rule and len(rule.word) <= _LONGEST_WORD:
                        add_rule(algebra, rule)
        if len(algebra.word_rules) == known:
            return
        yield algebra


def _overlaps(algebra: Algebra, first: WordRule, second: WordRule) -> Iterator[Poly]:
    """The difference between two ways to rewrite one word."""
    size = len(second.word)
    for start in range(len(first.word)):
        shared = first.word[start : start + size]
        if shared == second.word[: len(shared)] and (start or first is not second):
            ending, after = second.word[len(shared) :], first.word[start + size :]
            one = algebra.times(first.value, of_word(ending))
            other = algebra.times(of_word(first.word[:start]), second.value, of_word(after))
            yield minus(one, other)
