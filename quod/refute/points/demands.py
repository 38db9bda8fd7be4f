"""What the facts of a stage ask of its entries, read off with an unknown standing for each entry."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from flint import arb, fmpq

from quod.refute.chance.sources import by_outcome
from quod.refute.evaluate import Scope, Value
from quod.refute.exact.matrices import Matrix, entries_of
from quod.refute.exact.reals import Real, is_real, rational_near, whole
from quod.refute.exact.terms import Scalar, Variable
from quod.refute.points.draws import Domain
from quod.tree import build
from quod.tree.givens import Symbol
from quod.tree.node import ORDERS, Node

_SELECTORS = ("entry", "row", "column", "member", "transpose")
MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}


class Atom(NamedTuple):
    """A fact, or one instance of a fact over an index."""

    node: Node
    scope: Scope


def atoms(fact: Node, scope: Scope, names: frozenset[str]) -> Iterator[Atom]:
    """Ranges and conditions are opened where they do not depend on the named symbols."""
    if fact.op in ("and", "chain"):
        for part in fact.args:
            yield from atoms(part, scope, names)
    elif fact.op == "forall" and names.isdisjoint(fact.args[1].free | fact.args[2].free):
        for inner in scope.over(*fact.args[:3]):
            yield from atoms(fact.args[3], inner, names - {fact.args[0].name})
    elif fact.op == "implies" and names.isdisjoint(fact.args[0].free) and type(scope(fact.args[0])) is fmpq:
        yield from atoms(fact.args[1], scope, names) if scope(fact.args[0]) else ()
    else:
        yield Atom(fact, scope)


def blank(symbol: Symbol, scope: Scope) -> Value:
    """The symbol's value, with an unknown for each entry."""
    if symbol.count and symbol.member_shape and symbol.member_shape[1] != build.ONE:
        count = whole(scope(symbol.count))
        return tuple(scope.filled(symbol.member_shape, lambda i, j: Variable()) for _ in range(count))
    return scope.filled(symbol.node.shape, lambda i, j: Variable())


def filled(value: Value, entries: Mapping[Variable, Scalar]) -> Value:
    if isinstance(value, tuple):
        return tuple(filled(member, entries) for member in value)
    if isinstance(value, Matrix):
        return Matrix([[entries[x] for x in row] for row in value.rows])
    return entries[value]


def is_part(node: Node, names: frozenset[str]) -> bool:
    """Whether the node is one of the symbols, or an entry, row, column or member of one."""
    while node.op in _SELECTORS and all(names.isdisjoint(index.free) for index in node.args[1:]):
        node = node.args[0]
    return node.op == "symbol" and node.name in names


def against_known(relation: Node, names: frozenset[str]) -> tuple[str, Node, Node] | None:
    """A relation with the symbols on just one side, turned so that this is the left."""
    if relation.op not in MIRRORED:
        return None
    left, right = relation.args
    if names.isdisjoint(right.free):
        return relation.op, left, right
    return (MIRRORED[relation.op], right, left) if names.isdisjoint(left.free) else None


def _narrowed(domain: Domain, op: str, bound: Real) -> Domain:
    strictly = op in ("lt", "gt") or type(bound) is arb
    if type(bound) is arb:
        bound = rational_near(float(bound), 4)
    if op in ("gt", "ge"):
        return domain.above(bound, strictly)
    return domain.below(bound, strictly)


def _bounds(atom: Atom, names: frozenset[str]) -> Iterator[tuple[Variable, str, Real]]:
    if found := against_known(atom.node, names):
        op, left, right = found
        absolute = left.op == "apply" and left.name == "abs" and op in ("lt", "le")
        part = left.args[0] if absolute else left
        if op != "eq" and not part.shape and is_part(part, names):
            for bound in filter(is_real, by_outcome([atom.scope(right)])):
                yield atom.scope(part), op, bound
                yield from [(atom.scope(part), MIRRORED[op], -bound)] if absolute else []


def _listed(atom: Atom, names: frozenset[str]) -> tuple[Variable, tuple[Real, ...]] | None:
    options = [against_known(option, names) for option in atom.node.args] if atom.node.op == "or" else []
    equations = [option for option in options if option and option[0] == "eq"]
    parts = {left for _, left, _ in equations}
    if len(equations) != len(options) or len(parts) != 1 or not is_part(part := parts.pop(), names):
        return None
    values = tuple(atom.scope(right) for *_, right in equations)
    return (atom.scope(part), values) if all(type(value) is fmpq for value in values) else None


class Demands:
    """`domains` has the bounds on single entries, and `others` every other statement."""

    def __init__(self, symbols: Iterable[Symbol], facts: Iterable[Node], scope: Scope) -> None:
        self.blanks: dict[str, Value] = {}
        self.domains: dict[Variable, Domain] = {}
        self.keys: dict[Variable, tuple[str, int]] = {}
        for symbol in symbols:
            name = symbol.node.name
            self.blanks[name] = blank(symbol, scope)
            for place, x in enumerate(entries_of(self.blanks[name])):
                self.domains[x], self.keys[x] = Domain(integer=symbol.integer), (name, place)
        self.names = frozenset(self.blanks)
        self.others: list[Atom] = []
        inner = Scope(self.blanks, scope)
        for fact in facts:
            for atom in atoms(fact, inner, self.names):
                if not self._absorbed(atom):
                    self.others.append(atom)

    def _absorbed(self, atom: Atom) -> bool:
        if listed := _listed(atom, self.names):
            self.domains[listed[0]] = replace(self.domains[listed[0]], members=listed[1])
        bounds = list(_bounds(atom, self.names))
        for x, op, bound in bounds:
            domain = self.domains[x]
            excluding = replace(domain, excluded=(*domain.excluded, bound)) if op == "ne" else None
            self.domains[x] = excluding or _narrowed(domain, op, bound)
        return bool(listed or bounds)

    def relations(self) -> list[Atom]:
        return [atom for atom in self.others if atom.node.op in ("eq", *ORDERS)]

    def values(self, entries: Mapping[Variable, Scalar]) -> dict[str, Value]:
        return {name: filled(value, entries) for name, value in self.blanks.items()}
