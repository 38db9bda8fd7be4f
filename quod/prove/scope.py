"""The facts in force at one point of a proof, and the questions that procedures ask of each other."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, TypeVar

from quod.tree import build
from quod.tree.givens import Givens, Symbol
from quod.tree.node import Node
from quod.tree.walk import conjuncts, has_moments, instance, subtrees

T = TypeVar("T")

# A decider answers True only when it has proved the goal; False means "not shown".
Decider = Callable[[Node, "Scope"], bool]
# An eliminator gives an equal node without the operator at its root, or None to leave it.
Eliminator = Callable[[Node, "Scope"], Node | None]


class OutOfWork(Exception):
    """The budget is spent. It counts work, so verdicts do not depend on the machine."""


@dataclass(frozen=True)
class Procedures:
    """The prover's parts. They reach each other through the scope, so none imports another's internals."""

    deciders: Callable[[str], Sequence[Decider]]  # by the goal's operator, tried in turn
    eliminators: Callable[[str], Sequence[Eliminator]]  # by the node's operator, tried in turn
    evident: Decider
    exists: Decider  # whether a moment, limit, series, integral or optimum has a value
    simplify: Callable[[Node, "Scope"], Node]


@dataclass
class Attempt:
    """What all the scopes of one proof share."""

    procedures: Procedures
    work: int
    rules: list[str] = field(default_factory=list)
    fresh_count: int = 0
    lexicon: object = None  # kept here by the algebra


class Scope:
    """Every node that a procedure is given, or passes on, is unfolded and defined under the scope's facts."""

    def __init__(self, givens: Givens, attempt: Attempt, parent: "Scope | None" = None) -> None:
        self.parent = parent  # its facts are the first of this scope's
        self.normaliser: object = None  # kept here by the algebra
        self.givens = givens
        self.attempt = attempt
        self._memo: dict[Any, Any] = {}
        self._known = frozenset(givens.facts)

    @property
    def facts(self) -> tuple[Node, ...]:
        return self.givens.facts

    @property
    def symbols(self) -> Mapping[str, Symbol]:
        return self.givens.symbols

    def spend(self, work: int = 1) -> None:
        """One unit is roughly ten microseconds."""
        self.attempt.work -= work
        if self.attempt.work < 0:
            raise OutOfWork

    def cite(self, rule: str) -> None:
        """Name a rule that was used. Those of a goal that is not shown are dropped again."""
        self.attempt.rules.append(rule)

    @contextmanager
    def uncited(self) -> Iterator[None]:
        """For side conditions and preparation, whose rules would crowd out those of the argument."""
        start = len(self.attempt.rules)
        yield
        del self.attempt.rules[start:]

    def remember(self, key: Any, compute: Callable[[], T], meanwhile: T) -> T:
        """Compute once for this scope; a computation that needs its own answer gets `meanwhile`."""
        rules = self.attempt.rules
        if key in self._memo:
            answer, cited = self._memo[key]
            rules.extend(cited)
            return answer  # type: ignore[no-any-return]
        start = len(rules)
        self._memo[key] = meanwhile, ()
        try:
            answer = compute()
        except BaseException:
            del self._memo[key]
            raise
        rules[start:] = cited = tuple(dict.fromkeys(rules[start:]))
        self._memo[key] = answer, cited
        return answer

    def assuming(self, *facts: Node) -> "Scope":
        new = tuple(part for fact in facts for part in conjuncts(fact) if part not in self._known)
        if not new:
            return self
        return self.remember(
            ("assuming", new), lambda: Scope(self.givens.assuming(*new), self.attempt, self), self
        )

    def keeping(self, facts: tuple[Node, ...]) -> "Scope":
        """With only these of the facts, each still at the depth where it was assumed."""
        kept = tuple(fact for fact in self.facts if fact in facts)
        if kept == self.facts:
            return self
        return Scope(
            replace(self.givens, facts=kept), self.attempt, self.parent and self.parent.keeping(kept)
        )

    def fresh(
        self, like: Node = build.ZERO, integer: bool = False, random: bool = False
    ) -> tuple["Scope", Node]:
        """A scope with one more symbol, of the shape of `like`, about which nothing is known."""
        self.attempt.fresh_count += 1
        node = build.symbol(f"#{self.attempt.fresh_count:04}", like.shape)
        symbols = {**self.symbols, node.name: Symbol(node, integer, random)}
        return Scope(replace(self.givens, symbols=symbols), self.attempt, self), node

    def index(self, low: Node, high: Node, integer: bool = True) -> tuple["Scope", Node]:
        """A fresh symbol between two ends, which may be infinite.

        The scope takes the range to be inhabited: what it shows holds of the range's terms, and nowhere else.
        """

        def make() -> tuple[Scope, Node]:
            scope, index = self.fresh(integer=integer)
            bounds = [
                build.relation(op, index, end)
                for op, end in (("ge", low), ("le", high))
                if not is_infinite(end)
            ]
            return scope.assuming(*bounds), index

        return self.remember(("index", low, high, integer), make, (self, low))

    def inside(self, binder: Node) -> tuple["Scope", Node, Node]:
        """For a range of integers: the scope of its body, a fresh index, and the body."""
        scope, index = self.index(*binder.ends)
        return scope, index, instance(binder, index)

    def holds(self, goal: Node) -> bool:
        """Whether the goal is proved, by any procedure."""
        return self._decide(
            "holds", goal, (self.attempt.procedures.evident, *self.attempt.procedures.deciders(goal.op))
        )

    def evident(self, goal: Node) -> bool:
        """Whether cheap reasoning shows the goal: for side conditions, of which there are many."""
        with self.uncited():
            return self._decide("evident", goal, (self.attempt.procedures.evident,))

    def _decide(self, effort: str, goal: Node, deciders: Sequence[Decider]) -> bool:
        def run() -> bool:
            self.spend(5)
            start = len(self.attempt.rules)
            for decider in deciders:
                if decider(goal, self):
                    return True
                del self.attempt.rules[start:]
            return False

        return goal in self._known or goal == build.TRUE or self.remember((effort, goal), run, False)

    def simplify(self, node: Node) -> Node:
        """The normal form, with every operator eliminated that can be. Zero comes back as `zeros(shape)`."""
        return self.attempt.procedures.simplify(node, self)

    def is_random(self, node: Node) -> bool:
        return bool(self.givens.random_names(node))

    def facts_for(self, *nodes: Node) -> list[Node]:
        """The facts, with each `forall` replaced by its instances at the indices in `nodes`."""
        picks = (
            part
            for node in nodes
            for part in subtrees(node)
            if part.op in ("entry", "row", "column", "member")
        )
        indices = dict.fromkeys(
            index for pick in picks for index in pick.args[1:] if index.free <= self.symbols.keys()
        )
        return [part for fact in self.facts for part in self.instances(fact, tuple(indices))]

    def instances(self, fact: Node, indices: tuple[Node, ...]) -> Iterator[Node]:
        """A general fact at each of the indices that is in its range."""
        if fact.op == "implies" and indices and self.evident(fact.args[0]):
            fact = fact.args[1]
        if fact.op != "forall":
            yield fact
            return
        low, high = fact.ends
        inside = [
            i
            for i in indices
            if not (self.is_random(i) and has_moments(fact))
            and self.evident(build.relation("ge", i, low))
            and self.evident(build.relation("le", i, high))
        ]
        for index, part in product(inside, conjuncts(fact.args[3])):
            yield from self.instances(instance(fact.with_args(*fact.args[:3], part), index), indices)


def is_infinite(end: Node) -> bool:
    return end == build.INFINITY or (end.op == "neg" and is_infinite(end.args[0]))
