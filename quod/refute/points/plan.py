"""In which order symbols get their values, and which facts each stage has to meet."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from random import Random

from quod.tree import build
from quod.tree.givens import Givens, Symbol
from quod.tree.node import DERIVATIVES, ORDERS, RANGES, Node
from quod.tree.walk import subtrees, transform, variable_of

INDEPENDENCE = ("independent", "independent_members", "identical_members")
SPECTRA = ("eigenvalues", "singular_values")


@dataclass(frozen=True)
class Stage:
    """One symbol, or all the random ones together. A fact belongs to the last stage that it mentions."""

    symbols: tuple[Symbol, ...]
    facts: tuple[Node, ...]

    @property
    def names(self) -> frozenset[str]:
        return frozenset(symbol.node.name for symbol in self.symbols)


@dataclass(frozen=True)
class Plan:
    symbols: tuple[Symbol, ...]
    facts: tuple[Node, ...]
    orders: tuple[tuple[Stage, ...], ...]  # an equation is solved for whichever of its symbols comes last
    sizes: frozenset[str]  # whole numbers on which the work depends
    smooth: bool  # declared functions have to be differentiable


def _shapes(symbol: Symbol) -> Iterator[Node]:
    yield from symbol.node.shape
    yield from [symbol.count] if symbol.count else []
    for shape in symbol.parameters or ():
        yield from shape


def _names(nodes: Iterable[Node]) -> frozenset[str]:
    return frozenset().union(*(node.free for node in nodes))


def _as_property(node: Node) -> Node:
    if node.op in ("succ", "succeq") and node.args[1].op == "zeros":
        return build.has_property(
            "positive definite" if node.op == "succ" else "positive semidefinite", node.args[0]
        )
    return node


@lru_cache(maxsize=4096)
def _respelt(fact: Node) -> Node:
    return transform(fact, _as_property)


def prepared(givens: Givens) -> Givens:
    """Unfolded, and with one spelling for definiteness."""
    unfolded = givens.unfolded()
    return replace(unfolded, facts=tuple(map(_respelt, unfolded.facts)))


def linked(givens: Givens, names: frozenset[str]) -> tuple[tuple[Symbol, ...], tuple[Node, ...]]:
    """The named symbols, with all the symbols and facts that constrain them."""
    while True:
        symbols = tuple(symbol for name, symbol in givens.symbols.items() if name in names)
        facts = tuple(
            fact for fact in givens.facts if not names.isdisjoint(fact.free) or not (names or fact.free)
        )
        wider = names | _names(facts) | _names(size for symbol in symbols for size in _shapes(symbol))
        if wider == names:
            return symbols, facts
        names = wider


def plan_for(givens: Givens, names: frozenset[str], claim: Node = build.TRUE) -> Plan:
    """For unfolded givens."""
    symbols, facts = linked(givens, names)
    parts = [part for node in (claim, *facts) for part in subtrees(node)]
    extents = [size for part in parts for size in part.shape] + [size for s in symbols for size in _shapes(s)]
    extents += [
        end for part in parts if part.op in RANGES and part.op != "integral" for end in part.args[1:3]
    ]
    extents += [part.args[0] for part in parts if part.op == "law" and not part.args[0].shape]
    smooth = any(part.op in DERIVATIVES for part in parts)
    return Plan(symbols, facts, _orders(symbols, facts), _names(extents), smooth)


def _ordered(fact: Node) -> tuple[Node, Node]:
    return (fact.args[0], fact.args[1]) if fact.op in ("lt", "le") else (fact.args[1], fact.args[0])


def size_of_full_rank(fact: Node) -> Node:
    return build.relation("ge" if "column" in fact.name else "le", *fact.args[0].shape)


def _consequences(facts: tuple[Node, ...]) -> Iterator[Node]:
    """Facts that follow, and that bear on an earlier stage than the facts themselves."""
    for fact in facts:
        if fact.op == "property" and fact.name.startswith("full") and fact.args[0].shape:
            yield size_of_full_rank(fact)
        elif fact.op == "eq" and fact.args[1].op == "identity" and fact.args[0].op == "mul":
            first = fact.args[0].args[0]
            yield from [build.relation("le", *first.shape)] if first.shape else []
    orders = [fact for fact in facts if fact.op in ORDERS and not any(part.args for part in fact.args)]
    below = {_ordered(fact): fact.op in ("lt", "gt") for fact in orders[:40]}
    for middle in dict.fromkeys(side for pair in below for side in pair if side.op == "symbol"):
        lower = [(a, strict) for (a, b), strict in below.items() if b == middle]
        upper = [(b, strict) for (a, b), strict in below.items() if a == middle]
        for (a, a_strictly), (b, b_strictly) in product(lower, upper):
            if (a.free or b.free) and (a, b) not in below:
                below[a, b] = a_strictly or b_strictly
                yield build.relation("lt" if below[a, b] else "le", a, b)


@lru_cache(maxsize=512)
def _orders(symbols: tuple[Symbol, ...], facts: tuple[Node, ...]) -> tuple[tuple[Stage, ...], ...]:
    facts = tuple(dict.fromkeys((*facts, *_consequences(facts))))
    random = tuple(symbol for symbol in symbols if symbol.random)
    fixed: list[tuple[Symbol, ...]] = [(symbol,) for symbol in symbols if not symbol.random]
    fixed.sort(key=lambda group: not group[0].integer or bool(group[0].node.shape))
    groups = [*fixed, random] if random else fixed
    preferences = [groups]
    alone = frozenset(symbol.node.name for symbol in symbols if symbol.integer and not symbol.node.shape)
    unbounded = ("distributed", "independent", "property", *SPECTRA)
    if any(len(fact.free - alone) > 1 and fact.op not in unbounded for fact in facts):
        preferences += [groups[::-1], *(Random(k).sample(groups, len(groups)) for k in range(3))]
    return tuple(dict.fromkeys(_staged(preference, facts) for preference in preferences))


def _needs(group: tuple[Symbol, ...], facts: tuple[Node, ...]) -> frozenset[str]:
    own = {symbol.node.name for symbol in group}
    needed = [size for symbol in group for size in _shapes(symbol)]
    for fact in facts:
        statement = fact
        while statement.op == "forall":
            statement = statement.args[3]
        if statement.op in ("distributed", *SPECTRA) and variable_of(statement.args[0]).name in own:
            needed.append(fact)
    return _names(needed) - own


def _staged(preference: list[tuple[Symbol, ...]], facts: tuple[Node, ...]) -> tuple[Stage, ...]:
    waiting = {group: _needs(group, facts) for group in preference}
    known: set[str] = set()
    stages = []
    while waiting:
        group = next((group for group, needs in waiting.items() if needs <= known), next(iter(waiting)))
        del waiting[group]
        known.update(symbol.node.name for symbol in group)
        own = tuple(fact for fact in facts if fact.free <= known or not waiting)
        facts = tuple(fact for fact in facts if fact not in own)
        stages.append(Stage(group, own))
    return tuple(stages)
