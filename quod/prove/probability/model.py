"""What the givens say about the random symbols: their laws, their values, and which are independent."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from quod.prove.calculus.terms import evident
from quod.prove.scope import Scope
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree import build
from quod.tree.node import BOUND_FROM, MOMENTS, Node
from quod.tree.walk import conjuncts, substitute, transform

PICKS = ("entry", "row", "member")
_MOST_VALUES = 12


@dataclass(frozen=True)
class Draw:
    """A random symbol, or one member of it: an entry of a vector, a row of a matrix, a matrix of a family."""

    name: str
    index: Node | None = None


def draw_of(node: Node, scope: Scope) -> Draw | None:
    """If the node is exactly one draw."""
    if node.op == "symbol":
        return Draw(node.name)
    if node.op in PICKS and len(node.args) == 2 and node.args[0].op == "symbol":
        # The member at a random index is none of the members.
        return None if scope.is_random(node.args[1]) else Draw(node.args[0].name, node.args[1])
    return None


def with_members(node: Node, scope: Scope) -> Node:
    """With each entry of a product, such as (X v)ᵢ, written through rows of the random matrices in it."""

    def is_rows(part: Node) -> bool:
        return part.op == "symbol" and not build.is_vector(part) and scope.is_random(part)

    def open_entry(pick: Node) -> Node:
        if pick.op != "entry" or pick.args[0].op != "mul":
            return pick
        word, i, j = list(pick.args[0].args), pick.args[1], (*pick.args, build.ONE)[2]
        first, last = is_rows(word[0]), word[-1].op == "transpose" and is_rows(word[-1].args[0])
        if first:
            word[0], i = build.transpose(build.row(word[0], i)), build.ONE
        if last:
            word[-1], j = build.row(word[-1].args[0], j), build.ONE
        return build.entry(build.mul(*word), i, j) if first or last else pick

    return scope.remember(("members", node), lambda: transform(node, open_entry), node)


def draws_in(node: Node, scope: Scope) -> dict[Draw, None]:
    """The draws that the node is a function of, in a fixed order."""
    return dict.fromkeys(_draws(with_members(node, scope), scope, frozenset()))


def _draws(node: Node, scope: Scope, bound: frozenset[str]) -> Iterator[Draw]:
    if not scope.is_random(node):
        return
    args = node.args
    if node.op == "symbol":
        yield Draw(node.name)
    elif node.op in PICKS and args[0].op == "symbol" and not any(map(scope.is_random, args[1:])):
        yield Draw(args[0].name, None if args[1].free & bound else args[1])
    else:
        if node.op in MOMENTS:
            args = args[2 if node.op == "covariance" else 1 :]
        elif node.op in BOUND_FROM:
            bound, args = bound | {args[0].name}, args[1:]
        for arg in args:
            yield from _draws(arg, scope, bound)


def _statements(fact: Node) -> Iterator[tuple[Node | None, Node]]:
    """Each plain statement of a fact, with the `forall` that it stands under."""
    if fact.op == "forall":
        return ((fact, part) for part in conjuncts(fact.args[3]))
    return iter([(None, fact)])


class Model:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._facts: dict[str, list[tuple[Node | None, Node]]] = {}
        for fact in scope.facts:
            for quantifier, part in _statements(fact):
                self._facts.setdefault(part.op, []).append((quantifier, part))

    @staticmethod
    def of(scope: Scope) -> "Model":
        model = scope.remember("model", lambda: Model(scope), None)
        assert model
        return model

    def _about(self, op: str, index: Node | None) -> Iterator[Node]:
        """The facts of one kind, with those about every member taken at this one."""
        for quantifier, fact in self._facts.get(op, ()):
            if quantifier is None:
                yield fact
            elif index is not None and self._in_range(index, *quantifier.args[1:3]):
                yield substitute(fact, {quantifier.args[0].name: index})

    def _in_range(self, index: Node, low: Node, high: Node) -> bool:
        return evident(self.scope, "ge", index, low) and evident(self.scope, "le", index, high)

    def node(self, draw: Draw) -> Node:
        symbol = self.scope.symbols[draw.name]
        if draw.index is None:
            return symbol.node
        picks = (part.args[0] for _, part in self._facts.get("distributed", ()))
        matrices = any(pick.op == "member" and pick.args[0] == symbol.node for pick in picks)
        return (build.member if matrices else build.row)(symbol.node, draw.index)

    def size(self, name: str) -> Node:
        symbol = self.scope.symbols[name]
        return symbol.count or build.dimensions(symbol.node)[0]

    def has_law(self, name: str) -> bool:
        return bool(self.laws_of(name))

    def laws_of(self, name: str) -> list[Node]:
        """Of the symbol or any of its members; the index of a member may be free in them."""
        return [fact.args[1] for _, fact in self._facts.get("distributed", ()) if name in fact.args[0].free]

    def stated_law(self, draw: Draw) -> Node | None:
        facts = self._about("distributed", draw.index)
        return next((fact.args[1] for fact in facts if draw_of(fact.args[0], self.scope) == draw), None)

    def law(self, draw: Draw) -> Node | None:
        """Also that of an entry of a normal vector."""
        law = self.stated_law(draw)
        if law or draw.index is None:
            return law
        joint = self.stated_law(Draw(draw.name))
        if joint is None or joint.name != "normal":
            return None
        mean, covariance = joint.args
        variance = self.scope.simplify(build.entry(covariance, draw.index, draw.index))
        return (
            joint.with_args(build.entry(mean, draw.index), variance)
            if evident(self.scope, "gt", variance)
            else None
        )

    def member_law(self, name: str) -> tuple[Scope, Node, Node] | None:
        """For any one member of a family: its scope, its index and its law."""
        if not self.scope.symbols[name].node.shape:
            return None
        scope, index = self.scope.index(build.ONE, self.size(name))
        law = Model.of(scope).law(Draw(name, index))
        return (scope, index, law) if law else None

    def values(self, draw: Draw) -> list[Node] | None:
        """The few values that a random number can take."""
        node = self.node(draw)
        if node.shape:
            return None
        for fact in self._about("or", draw.index):
            if all(
                part.op == "eq" and part.args[0] == node and part.args[1].op == "number" for part in fact.args
            ):
                return list(dict.fromkeys(part.args[1] for part in fact.args))
        law = self.stated_law(draw)
        if law and DISTRIBUTIONS[law.name].discrete:
            ends = [[end] for end in DISTRIBUTIONS[law.name].ends(*law.args)]
        elif self.scope.symbols[draw.name].integer:
            ends = [self._bounds(node, draw, *ops) for ops in (("ge", "le"), ("le", "ge"))]
        else:
            return None
        for low, high in product(*ends):
            if low.op == high.op == "number" and high.value - low.value < _MOST_VALUES:
                return [build.number(value) for value in range(int(low.value), int(high.value) + 1)]
        return None

    def _bounds(self, node: Node, draw: Draw, op: str, flipped: str) -> list[Node]:
        bounds = [fact.args[1] for fact in self._about(op, draw.index) if fact.args[0] == node]
        bounds += [fact.args[0] for fact in self._about(flipped, draw.index) if fact.args[1] == node]
        return [bound for bound in bounds if bound.value.denominator == 1]

    def _says(self, op: str, name: str) -> bool:
        return any(draw_of(fact.args[0], self.scope) == Draw(name) for fact in self._about(op, None))

    def identical_members(self, name: str) -> bool:
        return self._says("identical_members", name)

    def identical(self, first: Draw, second: Draw) -> bool:
        if first.name == second.name and self.identical_members(first.name):
            return first.index is not None and second.index is not None
        return self.law(first) is not None and self.law(first) == self.law(second)

    def parents(self, name: str) -> frozenset[str]:
        """The random symbols in its law's parameters."""
        return frozenset().union(*map(self.scope.givens.random_names, self.laws_of(name)))

    def ancestors(self, names: Iterable[str]) -> set[str]:
        found: set[str] = set()
        pending = list(names)
        while pending:
            new = self.parents(pending.pop()) - found
            found |= new
            pending += new
        return found

    def independent_members(self, name: str, given_parents: bool = False) -> bool:
        if self._says("independent_members", name):
            return given_parents or not self.parents(name)
        law = self.stated_law(Draw(name))
        if law is None or law.name != "normal" or not law.args[1].shape or self.scope.is_random(law):
            return False
        covariance = self.scope.simplify(law.args[1])
        arrays = [part for part in covariance.args if part.shape] if covariance.op == "mul" else [covariance]
        return all(part.op in ("identity", "diag") for part in arrays) or self.scope.evident(
            build.has_property("diagonal", covariance)
        )

    def independent(self, first: Iterable[Draw], second: Iterable[Draw], given_parents: bool = False) -> bool:
        """Whether the first draws, taken together, are independent of the second, taken together.

        Of draws whose laws share a random parameter, the givens state independence given that parameter.
        """
        first, second = list(first), list(second)
        names = [{draw.name for draw in side} for side in (first, second)]
        above = [self.ancestors(side) for side in names]
        if not given_parents and (above[0] & (above[1] | names[1]) or above[1] & names[0]):
            return False
        if self._different_members(first, second):
            return True
        for index in dict.fromkeys([None, *(draw.index for draw in first + second)]):
            for fact in self._about("independent", index):
                groups = list(dict.fromkeys(filter(None, (draw_of(arg, self.scope) for arg in fact.args))))
                if all(any(_covers(group, draw) for group in groups) for draw in first + second) and all(
                    self._different_members(
                        *([d for d in side if _covers(group, d)] for side in (first, second))
                    )
                    for group in groups
                ):
                    return True
        return False

    def _different_members(self, first: list[Draw], second: list[Draw]) -> bool:
        return all(
            a.name == b.name
            and a.index is not None
            and b.index is not None
            and self.independent_members(a.name, given_parents=True)
            and apart(a.index, b.index, self.scope)
            for a, b in product(first, second)
        )

    def keeps_law(self, draw: Draw, law: Node, others: list[Draw]) -> bool:
        """Whether the draw has its stated law given the other draws, and those in the law's parameters."""
        parents = list(draws_in(law, self.scope))
        if not parents:
            return self.independent([draw], others)
        siblings = [other for other in others if other not in parents]
        shared = all(self.parents(other.name) == self.parents(draw.name) for other in siblings)
        return shared and self.independent([draw], siblings, given_parents=True)

    def mutually_independent(self, draws: Iterable[Draw]) -> bool:
        listed = list(dict.fromkeys(draws))
        return all(self.independent([draw], listed[place + 1 :]) for place, draw in enumerate(listed))


def apart(first: Node, second: Node, scope: Scope) -> bool:
    return first != second and (evident(scope, "ne", first, second) or evident(scope, "ne", second, first))


def _covers(group: Draw, draw: Draw) -> bool:
    return group.name == draw.name and group.index in (None, draw.index)


def determined_by(node: Node, known: Iterable[Draw], scope: Scope) -> bool:
    known = list(known)
    return all(any(_covers(group, draw) for group in known) for draw in draws_in(node, scope))
