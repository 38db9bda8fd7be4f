"""Sums and products, and the passes that settle sizes."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TypeVar

from quod.errors import ReadError, ShapeError
from quod.read import arrays, chains, ellipses, evaluations, factors, propositions
from quod.read.ellipses import DOTS
from quod.read.parser import Parser
from quod.read.sizes import holds_unknown
from quod.read.spellings import PROSE
from quod.read.token import NAME, NUMBER, OPEN, WORD
from quod.read.tokens import tokenize
from quod.tree import build
from quod.tree.node import Node

T = TypeVar("T")
_TIMES = (r"\cdot", r"\times", "*")
_AFTER_LIST = ("+", "-", ",", "", *chains.RELATIONS)
_ENTRYWISE = (r"\odot", r"\circ")


class Grammar(Parser):
    @cached_property
    def has_bars(self) -> bool:
        return any(token.text == r"\mid" for token in self.tokens)

    def settled(self, read: Callable[[], T]) -> T:
        """Read all the tokens, again and again until `I` and its kin have their sizes."""
        while True:
            self.sizes.open = {}
            try:
                result = self.within((0, len(self.tokens)), read)
            except ShapeError as error:
                if error.sizes and self.sizes.settle(*error.sizes):
                    continue
                if error.sizes and holds_unknown(*error.sizes):
                    raise ReadError(
                        "the sizes here do not follow from the context: write them, as in `I_n`", error.span
                    ) from None
                if error.sizes or not self._settle_defaults():
                    error.sizes = None if self.has_guessed else error.sizes
                    raise
                continue
            if not self.sizes.open:
                return result
            if not self._settle_defaults():
                counts = (self.givens.symbols.get(token.text) for token in self.tokens)
                named = [count.node for count in counts if count and count.integer and not count.node.shape]
                sizes = list(dict.fromkeys([*self.declared_sizes(), *named]))
                name, (span, _) = next(iter(self.sizes.open.items()))
                if len(sizes) != 1 and not (sizes and self.choices):
                    raise ReadError(
                        "the size of this does not follow from the context: write it, as in `I_n`", span
                    )
                self.sizes.settle(build.symbol(name), sizes[self.prefer(span[0], "a size", len(sizes))])

    def _settle_defaults(self) -> bool:
        defaults = [(name, default) for name, (_, default) in self.sizes.open.items() if default]
        return sum(self.sizes.settle(build.symbol(name), default) for name, default in defaults) > 0

    def reread(self, text: str, bound: Mapping[str, Node]) -> Node:
        other = Grammar(text, tokenize(text), self.givens, work=self.work)
        other.bound = dict(bound)
        return other.settled(other.expression)

    def proposition(self) -> Node:
        return self.deeper(lambda: propositions.proposition(self))

    def starts_factor(self) -> bool:
        token = self.token
        if token.kind == WORD:
            return token.is_name and not (token.text == "rank" and self.look(self.at - 1).text in PROSE)
        return token.kind in (NAME, NUMBER, OPEN) or token.text in factors.FORMS

    def factor(self) -> Node:
        first, value = self.at, self.event()
        if value.is_proposition:
            raise self.error(r"this is an event, not a number: write `\mathbb{1}[...]` or `\Pr(...)`", first)
        return value

    def event(self) -> Node:
        first = self.at
        try:
            return self.deeper(lambda: factors.read_factor(self)).located(self.span(first))
        except ReadError as error:
            error.span = error.span or self.span(first)
            raise

    def expression(self) -> Node:
        first = self.side_start = self.at
        terms = [self.term()]
        if self.token.text not in ("+", "-"):
            return terms[0]
        while self.token.text in ("+", "-"):
            start, negative = self.at, self.take().text == "-"
            if self.token.text == r"\dots" and self.ahead().text not in _TIMES:
                if negative != (terms[-1].op == "neg"):
                    raise self.error(ellipses.UNCLEAR, first)
                self.take()
                terms.append(DOTS)
            else:
                terms.append(build.neg(self.term()).located(self.span(start)) if negative else self.term())
        try:
            return arrays.sum_of(self, ellipses.filled(self, "sum", terms, first), first).located(
                self.span(first)
            )
        except ReadError as error:
            error.span = error.span or self.span(first)
            raise

    def term(self, ends: Callable[[], bool] | None = None) -> Node:
        first = self.at
        if self.token.text in ("+", "-"):
            negative = self.take().text == "-"
            value = self.deeper(lambda: self.term(ends))
            return build.neg(value).located(self.span(first)) if negative else value
        try:
            if ends is None and self.has_bars and (bar := evaluations.bar_ahead(self)):
                value = evaluations.evaluated(self, bar + 1, lambda: self.value((first, bar)))
            else:
                value = self._product(ends)
            while self.token.text in _ENTRYWISE:
                value = self._entrywise(value, ends, first)
        except ReadError as error:
            error.span = error.span or self.span(first)
            raise
        return value if value.span else value.located(self.span(first))

    def _entrywise(self, left: Node, ends: Callable[[], bool] | None, first: int) -> Node:
        """`A B \\odot C` is `(A B) \\odot C`, which is a fork when `A (B \\odot C)` fits as well."""
        bracketed = self.look(self.at - 1).partner == first
        self.take()
        start, right = self.at, self._product(ends)
        if not left.shape or not right.shape:
            return build.mul(left, right)
        for side, is_whole, end in (
            (left, bracketed, -1),
            (right, self.look(start).partner == self.at - 1, 0),
        ):
            parts = [part for part in side.args if part.shape] if side.op == "mul" and not is_whole else []
            other = right if end else left
            if (
                len(parts) > 1
                and parts[end].shape == other.shape
                and (side.shape != other.shape or self.choose(first, r"put brackets round the `\odot`"))
            ):
                joined = build.hadamard(parts[end], other) if end else build.hadamard(other, parts[end])
                place = (
                    max(k for k, part in enumerate(side.args) if part is parts[end])
                    if end
                    else side.args.index(parts[0])
                )
                return arrays.product_of([*side.args[:place], joined, *side.args[place + 1 :]])
        return build.hadamard(left, right)

    def _product(self, ends: Callable[[], bool] | None) -> Node:
        first = self.at
        found = [self.factor()]
        while True:
            text = self.token.text
            joins = (
                text in _TIMES or text == "/" or (text == r"\dots" and self.ahead().text not in _AFTER_LIST)
            )
            if not (joins or self.starts_factor()) or (ends and ends()):
                return self._multiplied(found, first)
            if text == "/":
                self.take()
                found = [build.divide(self._multiplied(found, first), self._denominator(ends, first))]
            elif text == r"\dots":
                self.take()
                found.append(DOTS)
            elif not joins:
                if self.token.kind == NUMBER and self.look(self.at - 1).kind == NUMBER:
                    raise self.error(
                        r"two numbers in a row need a sign between them, such as `\cdot`", self.at - 1
                    )
                found.append(self.factor())
            elif self.take() and self.token.text != r"\dots":
                found = self._times(found, text, first)

    def _signed_factor(self) -> Node:
        return build.neg(self.factor()) if self.accept("-") else self.factor()

    def _times(self, found: list[Node], sign: str, first: int) -> list[Node]:
        """A dot between two vectors is their inner product."""
        right = [self._signed_factor()]
        if DOTS in found or not build.is_vector(left := arrays.product_of(found)):
            return found + right
        while (
            not build.is_vector(arrays.product_of(right))
            and right[0].shape[:1] != (build.ONE,)
            and self.starts_factor()
        ):
            right.append(self.factor())
        other = arrays.product_of(right)
        if not build.is_vector(other):
            return found + right
        if sign != r"\cdot" and not self.choose(first, r"write `u^\top v` or `u \odot v`"):
            return [build.hadamard(left, other)]
        return [build.inner(left, other)]

    def _denominator(self, ends: Callable[[], bool] | None, first: int) -> Node:
        below = [self._signed_factor()]
        if self.starts_factor() and not (ends and ends()):
            start, apart = self.at, self.token.spaced or self.token.kind != NAME
            self.seek(self.after(start))
            outside = self.choose(first, "put the denominator in brackets") != apart
            self.seek(start)
            while not outside and self.starts_factor():
                below.append(self.factor())
        return arrays.product_of(below)

    def _multiplied(self, found: list[Node], first: int) -> Node:
        return (
            found[0] if len(found) == 1 else arrays.product_of(ellipses.filled(self, "product", found, first))
        )
