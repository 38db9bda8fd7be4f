"""Finite sums and products. A sum over an index that matrix notation can express becomes a matrix product."""

from quod.prove.algebra.core import Algebra, ranged
from quod.prove.algebra.polynomial import (
    Factors,
    Poly,
    Rational,
    Word,
    accumulate,
    constant_value,
    is_unit,
    minus,
    of_atom,
    of_factors,
    of_word,
    plus,
    terms,
    to_node,
    unit_vector,
    upright,
    word_node,
)
from quod.prove.algebra.traces import trace
from quod.prove.algebra.words import (
    LARGEST_WRITTEN_SIZE,
    as_sum,
    multiply,
    of_letters,
    reversed_word,
    weights_in,
)
from quod.prove.domains import is_total
from quod.prove.scope import is_infinite
from quod.tree import build
from quod.tree.build import ONE, add, mul, sub
from quod.tree.node import Node
from quod.tree.walk import has_moments, instance, substitute, subtrees

_LONGEST_WRITTEN_SUM = 3000
_PICKS = frozenset({"entry", "row", "column", "member"})


def picked_at(node: Node, index: Node) -> list[Node]:
    """The indices into arrays that vary with this one."""
    picks = (part for part in subtrees(node) if part.op in _PICKS)
    return [place for pick in picks for place in pick.args[1:] if index.name in place.free]


def written_out(algebra: Algebra, node: Node) -> list[Node] | None:
    """The terms of a range whose length is known and small."""
    index, low, high, body = node.args
    gap = constant_value(algebra.of(sub(high, low)))
    arrays = (part.args[0] for part in subtrees(body) if part.op in _PICKS and index.name in part.free)
    symbolic = any(part.op == "symbol" and part.shape for array in arrays for part in subtrees(array))
    if gap is None or gap >= (LARGEST_WRITTEN_SIZE if symbolic else _LONGEST_WRITTEN_SUM):
        return [] if gap is None and algebra.evidently("lt", sub(high, low)) else None
    return [instance(node, algebra.simplified(add(low, step))) for step in range(int(gap) + 1)]


def length(algebra: Algebra, low: Node, high: Node) -> Node:
    count = add(sub(high, low), 1)
    return count if algebra.evidently("ge", algebra.of(count)) else build.apply("max", count, 0)


def tabulate(algebra: Algebra, node: Node) -> Poly:
    index, low, size, body = node.args
    return algebra.of(
        build.over("sum", index, low, size, mul(unit_vector(size, index), build.transpose(body)))
    )


def total(algebra: Algebra, node: Node) -> Poly:
    if any(map(is_infinite, node.ends)):
        return algebra.lexicon.fallback(algebra, node)
    if (parts := written_out(algebra, node)) is not None:
        return plus(*map(algebra.of, parts))
    summation = Summation(algebra, node.ends, written=not node.args[0].name.startswith("#"))
    return summation.of(summation.inner.of(instance(node, summation.index)))


class Summation:
    def __init__(
        self, outer: Algebra, ends: tuple[Node, Node], may_swap: bool = True, written: bool = False
    ) -> None:
        self.written = written
        low, high = map(outer.simplified, ends)
        self.outer, self.low, self.high, self.may_swap = outer, low, high, may_swap
        self.inner, self.index = outer.index(low, high)
        self.inhabited = outer.scope.evident(build.relation("le", low, high))

    def cite(self, rule: str) -> None:
        """Only of a sum that the author wrote: the rest are the normal form's own way to handle entries."""
        if self.written:
            self.outer.scope.cite(rule)

    def varies(self, node: Node) -> bool:
        return self.index.name in node.free

    def node(self, body: Node, op: str = "sum") -> Node:
        return ranged(op, self.index, self.low, self.high, body)

    def of(self, body: Poly) -> Poly:
        self.cite("linearity of sums")
        result: Poly = {}
        left: list[tuple[Poly, Factors]] = []
        for (factors, word), coefficient in terms(body):
            inside = tuple(factor for factor in factors if self._stays(*factor))
            outside = of_factors((factor for factor in factors if factor not in inside), coefficient)
            if (found := self._term(inside, word)) is None:
                left.append((outside, inside))
            else:
                accumulate(result, self.outer.times(outside, found))
        # Terms with no closed form of their own may have one together.
        together = plus(*(self.inner.times(outside, of_factors(inside)) for outside, inside in left))
        if len(left) > 1 and (closed := self._closed(to_node(together))) is not None:
            return plus(result, closed)
        for outside, inside in left:
            accumulate(result, self.outer.times(outside, self._atom(inside)))
        return result

    def _stays(self, atom: Node, exponent: Rational) -> bool:
        """What is defined only when there are terms cannot leave the sum."""
        if self.varies(atom):
            return True
        return not (self.inhabited or is_total(to_node(of_atom(atom, exponent)), self.outer.scope))

    def _closed(self, body: Node) -> Poly | None:
        return None if picked_at(body, self.index) else self.outer.eliminated(self.node(body))

    def _term(self, factors: Factors, word: Word) -> Poly | None:
        """The sum of one monomial; None for a number with no simpler form."""
        outer = self.outer
        if word and not any(map(self.varies, word)) and self.inhabited:
            return outer.times(self.of(of_factors(factors)) if factors else self._count(), of_word(word))
        if not factors and not word:
            return self._count()
        term = mul(to_node(of_factors(factors)), *word)
        only = self._only_index(factors)
        if only and not (outer.scope.is_random(only) and has_moments(term)):
            self.cite("a Kronecker delta picks one term")
            return outer.of(substitute(term, {self.index.name: only}))
        if moved := self.reindexed(term) or self._extended(term):
            self.cite("changing the range of a sum")
            return outer.of(moved)
        if (contracted := self._contracted(factors, word)) is not None:
            self.cite("sums as matrix products")
            return contracted
        if word:
            return self._simplest(self._letter(factors, word), factors, word)
        return self._closed(term) if (product := self._beside_inverse(factors)) is None else product

    def _count(self) -> Poly:
        return self.outer.of(length(self.outer, self.low, self.high))

    def _only_index(self, factors: Factors) -> Node | None:
        events = (atom.args[0] for atom, _ in factors if atom.op == "indicator" and atom.args[0].op == "eq")
        return next(filter(None, map(self.solution, events)), None)

    def solution(self, comparison: Node) -> Node | None:
        """The one index in the range at which the two sides are equal."""
        for sides in (comparison.args, comparison.args[::-1]) if not comparison.args[0].shape else ():
            value = self.inner.simplified(sub(self.index, sub(*sides)))
            bounds = build.relation("ge", value, self.low), build.relation("le", value, self.high)
            if not self.varies(value) and all(
                map(self.outer.scope.evident, (Node("integer", (value,)), *bounds))
            ):
                return value
        return None

    def reindexed(self, term: Node, op: str = "sum") -> Node | None:
        """Shifted or reversed, so that the earliest entry read is at the index itself."""
        index, places = self.index, [self.inner.of(place) for place in picked_at(term, self.index)]
        offsets = (constant_value(minus(place, of_atom(index))) for place in places)
        if shift := min((offset for offset in offsets if offset is not None), default=0):
            moved = substitute(term, {index.name: sub(index, shift)})
            return ranged(op, index, add(self.low, shift), add(self.high, shift), moved)
        mirrors = [to_node(plus(place, of_atom(index))) for place in places]
        if mirrors and not any(map(self.varies, mirrors)):
            moved = substitute(term, {index.name: sub(mirrors[0], index)})
            return ranged(op, index, sub(mirrors[0], self.high), sub(mirrors[0], self.low), moved)
        return None

    def _extended(self, term: Node) -> Node | None:
        """A sum that misses a few entries at the ends of an array, as the whole less those."""
        outer = self.outer
        picks = (part for part in subtrees(term) if part.op in ("entry", "row", "column"))
        size = next((p.args[0].shape[p.op == "column"] for p in picks if p.args[1] == self.index), None)
        if size is None or is_infinite(size):
            return None
        before, after = (constant_value(outer.of(gap)) for gap in (sub(self.low, 1), sub(size, self.high)))
        if before is None or after is None or {before, after} - {0, 1, 2, 3} or before == after == 0:
            return None
        whole = ranged("sum", self.index, ONE, size, term)
        if not outer.evidently("ge", add(sub(self.high, self.low), 1)) or not is_total(whole, outer.scope):
            return None
        missed = [add(k, 1) for k in range(int(before))] + [sub(size, k) for k in range(int(after))]
        return sub(whole, add(*(instance(whole, place) for place in missed)))

    def _is_leg(self, letter: Node) -> bool:
        unit = upright(letter)
        whole = is_unit(unit) and unit.args[1] == self.index and self.low == ONE
        return whole and self.outer.same(unit.shape[0], self.high)

    def _contracted(self, factors: Factors, word: Word) -> Poly | None:
        """Σ eᵢ eᵢᵀ is the identity, and Σ eᵢ the vector of ones."""
        outer = self.outer
        strands = [
            outer.lexicon.words.get(atom, ()) if k in (1, 2) else ()
            for atom, k in factors
            for _ in range(1 + (k == 2))
        ]
        letters = [letter for strand in (*strands, word) for letter in strand if self.varies(letter)]
        if not all(strands) or len(letters) not in (1, 2) or not all(map(self._is_leg, letters)):
            return None
        size = upright(letters[0]).shape[0]
        if upright(letters[-1]).shape[0] != size or not all(
            any(map(self.varies, strand)) for strand in strands
        ):
            return None
        strands = [s if self.varies(s[0]) else reversed_word(outer, s) for s in strands]
        if not word and len(letters) == 2:
            if len(strands) == 1:
                return trace(outer, of_letters(outer, strands[0][1:-1]), size)
            return of_letters(outer, reversed_word(outer, strands[0][1:]) + strands[1][1:])
        if len(letters) == 2 and not strands:
            return of_letters(outer, tuple(letter for letter in word if not self.varies(letter)))
        column = strands[0][1:] if strands and word else (build.ones(size),)
        row = reversed_word(outer, column)
        pieces = (
            (row if x.op == "transpose" else column) if self.varies(x) else (x,) for x in word or strands[0]
        )
        return of_letters(outer, tuple(letter for piece in pieces for letter in piece))

    def _letter(self, factors: Factors, word: Word) -> Poly:
        places = [k for k, letter in enumerate(word) if self.varies(letter) or not self.inhabited]
        start, end = places[0], places[-1] + 1
        middle, weight = word[start:end], to_node(of_factors(factors))
        if all(map(self._is_leg, middle)) and upright(middle[0]) == upright(middle[-1]):
            table = ranged("tabulate", self.index, ONE, upright(middle[0]).shape[0], weight)
            letter = (
                build.diag(table)
                if len(middle) == 2
                else table
                if is_unit(middle[0])
                else build.transpose(table)
            )
        else:
            letter = self.node(mul(weight, word_node(middle)))
        return multiply(self.outer, of_word(word[:start]), of_word((letter,)), of_word(word[end:]))

    def _simplest(self, plain: Poly, factors: Factors, word: Word) -> Poly:
        """Of two nested sums, the order is taken that reads more simply."""
        outer, parts = self.outer, [*(to_node(of_atom(*factor)) for factor in factors), *word]
        nested = ((k, total) for k, part in enumerate(parts) if self.varies(part) and (total := as_sum(part)))
        position, inner = next(nested, (0, None))
        if not inner or not self.may_swap or any(map(self.varies, inner.ends)):
            return plain
        other = Summation(outer, inner.ends, may_swap=False)
        # The two may have been given one index, so this one is bound before the other comes in.
        hole = outer.scope.fresh()[1]
        parts[position] = instance(inner, hole)
        swapped = other.of(other.inner.of(substitute(self.node(mul(*parts)), {hole.name: other.index})))
        if _complexity(swapped) >= _complexity(plain):
            return plain
        self.cite("exchanging finite sums")
        return swapped

    def _atom(self, factors: Factors) -> Poly:
        return self._simplest(self.outer.atom(self.node(to_node(of_factors(factors)))), factors, ())

    def _beside_inverse(self, factors: Factors) -> Poly | None:
        """A weighted sum as a matrix product, where an inverse holds the same weights and may cancel them."""
        for atom, exponent in factors:
            strand = self.outer.lexicon.words.get(atom, ())
            strand = strand if not strand or self.varies(strand[0]) else reversed_word(self.outer, strand)
            legs = [letter for letter in strand if self.varies(letter)]
            if exponent in (1, 2) and weights_in(strand) and all(map(self._is_leg, legs)) and legs:
                size = strand[0].shape[1]
                rest = to_node(self.inner.times(of_factors(factors), of_atom(atom, -1)))
                table = ranged("tabulate", self.index, ONE, size, rest)
                if len(legs) == 2:
                    return self.outer.of(build.trace(mul(*strand[1:-1], build.diag(table))))
                return self.outer.of(mul(build.transpose(table), *strand[1:]))
        return None


def _complexity(poly: Poly) -> tuple[int, int, str]:
    text = " ".join(part.key for (factors, word), _ in terms(poly) for part in (*dict(factors), *word))
    return text.count("sum(") + text.count("tabulate("), len(text), text
