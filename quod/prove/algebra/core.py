"""The normaliser of one scope: its memory, its rewrite rules, and the product of polynomials."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor, trunc
from typing import Any, TypeVar

from quod.prove.algebra.polynomial import (
    Factors,
    Poly,
    Rational,
    Undefined,
    Word,
    accumulate,
    constant,
    constant_value,
    merged,
    minus,
    of_atom,
    tidy,
    to_node,
)
from quod.prove.scope import OutOfWork, Scope
from quod.tree import build
from quod.tree.node import BOUND_FROM, Node
from quod.tree.walk import has_moments, renamed, subtrees

T = TypeVar("T")
Handler = Callable[["Algebra", Node], Poly]
_LARGEST_NUMBER_BITS = 200_000


@dataclass
class Lexicon:
    """What the normalisers of one proof share."""

    handlers: Mapping[str, Handler]
    fallback: Handler
    learn: Callable[["Algebra"], None]
    words: dict[Node, Word] = field(default_factory=dict)  # of each atom that is a 1 x 1 product or a trace
    learning: int = 0  # how many lessons are under way
    learnt: int = 0  # counts rules, so that memories older than a rule are dropped


@dataclass(frozen=True)
class WordRule:
    word: Word
    value: Poly
    name: str


class Algebra:
    def __init__(self, scope: Scope, lexicon: Lexicon, parent: "Algebra | None") -> None:
        self.scope = scope
        self.lexicon = lexicon
        self.parent = parent
        self.atom_rules: dict[Node, Node] = {}
        self.word_rules: list[WordRule] = []
        self.symmetric: set[Node] = set()
        self.diagonal: set[Node] = set()
        self.lessons = ["general facts", "own facts"]  # still to learn, the next one last
        self.instances: set[Node] = set()  # of general facts, already learnt
        self._memo: dict[Hashable, tuple[Any, tuple[str, ...]]] = {}
        self._eliminating: set[Node] = set()
        self._learnt = 0

    @staticmethod
    def of_scope(scope: Scope, lexicon: Lexicon) -> "Algebra":
        algebra = scope.normaliser
        if not isinstance(algebra, Algebra):
            parent = Algebra.of_scope(scope.parent, lexicon) if scope.parent else None
            scope.normaliser = algebra = Algebra(scope, lexicon, parent)
        if algebra.lessons:
            lexicon.learn(algebra)
        return algebra

    def within(self, scope: Scope) -> "Algebra":
        return Algebra.of_scope(scope, self.lexicon)

    def index(self, low: Node, high: Node) -> tuple["Algebra", Node]:
        scope, index = self.scope.index(low, high)
        return self.within(scope), index

    def lineage(self) -> Iterator["Algebra"]:
        algebra: Algebra | None = self
        while algebra:
            yield algebra
            algebra = algebra.parent

    def of(self, node: Node) -> Poly:
        """The normal form."""
        if node.op == "number":
            return constant(node.value)
        return self.remember(
            node, lambda: self.lexicon.handlers.get(node.op, self.lexicon.fallback)(self, node)
        )

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        if self._learnt != self.lexicon.learnt:
            self._learnt, self._memo = self.lexicon.learnt, {}
        rules = self.scope.attempt.rules
        if known := self._memo.get(key):
            rules.extend(known[1])
            return known[0]  # type: ignore[no-any-return]
        self.scope.spend(2)
        start = len(rules)
        answer = compute()
        rules[start:] = cited = tuple(dict.fromkeys(rules[start:]))
        self._memo[key] = answer, cited
        return answer

    def eliminated(self, node: Node) -> Poly | None:
        """The normal form, if another procedure can remove the operator at the root."""
        # Solving for a bound variable might put a random value inside a moment, which would average it.
        if node in self._eliminating or (
            node.op in BOUND_FROM and has_moments(node) and self.scope.is_random(node)
        ):
            return None
        self._eliminating.add(node)
        rules = self.scope.attempt.rules
        start = len(rules)
        try:
            for eliminate in self.scope.attempt.procedures.eliminators(node.op):
                if (found := eliminate(node, self.scope)) is not None and found != node:
                    return self.of(found)
                del rules[start:]
            return None
        finally:
            self._eliminating.remove(node)

    def simplified(self, node: Node) -> Node:
        return to_node(self.of(node), node.shape)

    def same(self, first: Node, second: Node) -> bool:
        return first == second or self.of(first) == self.of(second)

    def atom(self, atom: Node) -> Poly:
        """A canonical number that no procedure takes apart, or what the givens say it equals."""
        for algebra in self.lineage():
            if atom in algebra.atom_rules:
                self.scope.cite("the given equations")
                return self.of(algebra.atom_rules[atom])
        return of_atom(atom)

    def evidently(self, op: str, quantity: Poly | Node, bound: Rational = 0) -> bool:
        node = quantity if isinstance(quantity, Node) else to_node(quantity)
        return self.scope.evident(build.relation(op, node, bound))

    def is_nonzero(self, quantity: Poly) -> bool:
        value = constant_value(quantity)
        return self.evidently("ne", quantity) if value is None else bool(value)

    def is_integer(self, quantity: Poly) -> bool:
        return self.scope.evident(Node("integer", (to_node(quantity),)))

    def times(self, first: Poly, *others: Poly) -> Poly:
        """The product, with words joined but not reduced."""
        for second in others:
            self.scope.spend(1 + len(first) * len(second))
            total: Poly = {}
            for (factors, word), coefficient in first.items():
                for (more, ending), weight in second.items():
                    joined = merged(factors, more)
                    term: Poly = (
                        self.settled(joined, word + ending)
                        if factors and more
                        else {(joined, word + ending): 1}
                    )
                    accumulate(total, term, coefficient * weight)
            first = total
        return first

    def raised(self, poly: Poly, exponent: int) -> Poly:
        """To a natural power."""
        if len(poly) == 1:
            (((factors, _), coefficient),) = poly.items()
            powers = tuple((atom, tidy(power * exponent)) for atom, power in factors if exponent)
            return self.times(self.settled(powers), constant(rational_power(coefficient, exponent)))
        result = constant(1)
        for _ in range(exponent if poly else min(exponent, 1)):
            result = self.times(result, poly)
        return result

    def settled(self, factors: Factors, word: Word = ()) -> Poly:
        """One monomial, with each power that has a simpler form rewritten: √2² is 2, and |x|² is x²."""
        for position, (atom, exponent) in enumerate(factors):
            if exponent == 1 and atom.op not in ("add", "neg", "number"):
                continue
            if found := self._reduced_power(atom, exponent):
                kept, extra = found
                rest = (
                    *factors[:position],
                    *([(atom, tidy(kept))] if kept else []),
                    *factors[position + 1 :],
                )
                return self.times(self.settled(rest, word), extra)
        return {(factors, word): 1}

    def _reduced_power(self, atom: Node, exponent: Rational) -> tuple[Rational, Poly] | None:
        whole, pairs = floor(exponent), trunc(Fraction(exponent, 2))
        match atom.op, atom.name:
            case "number", _ if whole:
                return exponent - whole, constant(rational_power(atom.value, whole))
            case "add" | "neg", _ if whole > 0:
                return exponent - whole, self.raised(self.of(atom), whole)
            case "indicator", _:
                return 1, constant(1)
            case "apply", "abs" if pairs:
                return exponent - 2 * pairs, self.of(build.power(atom.args[0], 2 * pairs))
            case "apply", "sin" if pairs > 0 and exponent == whole:
                cosine = self.of(build.apply("cos", atom.args[0]))
                return exponent - 2, minus(constant(1), self.raised(cosine, 2))
            case "det", _ if pairs and self.scope.evident(build.has_property("orthogonal", atom.args[0])):
                return exponent - 2 * pairs, constant(1)
            case "power", _ if atom.args[0] == build.MINUS_ONE and exponent != exponent % 2:
                return exponent % 2, constant(1)
        return None


def rational_power(base: Rational, exponent: int) -> Rational:
    if not base and exponent < 0:
        raise Undefined
    if (max(abs(base.numerator), base.denominator).bit_length() - 1) * abs(exponent) > _LARGEST_NUMBER_BITS:
        raise OutOfWork
    return tidy(Fraction(base) ** exponent)


def bound(variable: Node, *parts: Node) -> tuple[Node, ...]:
    """A binder's variable and the parts it is bound in, renamed by depth so that equal binders look alike."""
    names = {node.name for part in parts for node in subtrees(part)} - {variable.name}
    depths = [int(name[2:].rstrip("'")) for name in names if name.startswith("#b")]
    canonical = build.symbol(f"#b{max(depths, default=0) + 1}", variable.shape)
    return canonical, *(renamed(part, variable, canonical) for part in parts)


def ranged(op: str, index: Node, low: Node, high: Node, body: Node) -> Node:
    index, body = bound(index, body)
    return build.tabulate(index, high, body) if op == "tabulate" else build.over(op, index, low, high, body)
