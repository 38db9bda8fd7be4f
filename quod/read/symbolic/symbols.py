"""Declaring SymPy's symbols: assumptions, shapes and distributions become givens."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from quod.errors import ReadError
from quod.read.symbolic.expressions import Converter, is_random
from quod.read.symbolic.names import declared_name, name_of
from quod.read.symbolic.statements import SIGNS
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree import build
from quod.tree.givens import Givens, Symbol
from quod.tree.node import Node
from quod.tree.walk import conjuncts, unused_symbol

_UNSUPPORTED = ("prime", "composite", "irrational", "transcendental", "imaginary", "infinite", "noninteger")
_LAWS: dict[str, tuple[str, Callable[..., Sequence[Any]]]] = {
    "Normal": ("normal", lambda mean, deviation: (mean, deviation**2)),
    "Gamma": ("gamma", lambda shape, scale: (shape, 1 / scale)),
    "Bernoulli": ("bernoulli", lambda p, *values: (p,) if values == (1, 0) else ()),
    "Binomial": ("binomial", lambda n, p, *values: (n, p) if values == (1, 0) else ()),
    "ChiSquared": ("chi2", lambda k: (k,)),
}
_LAWS |= {
    name: (name.lower(), lambda *parameters: parameters)
    for name in ("Uniform", "Poisson", "Geometric", "Exponential", "Laplace", "Beta")
}


def is_symbol(value: Any) -> bool:
    return isinstance(value, sympy.Symbol | sympy.MatrixSymbol | sympy.IndexedBase) or is_random(value)


def _leaves(value: Any, free: set[Any]) -> Iterator[Any]:
    """Symbols, arrays and functions, each after those that its shape or its law mentions."""
    if is_random(value):
        parts = value.pspace.distribution.args
    elif isinstance(value, sympy.MatrixSymbol | sympy.IndexedBase):
        parts = value.shape or ()
    else:
        parts = list(value) if isinstance(value, sympy.MatrixBase) else getattr(value, "args", ())
    for part in parts:
        yield from _leaves(part, free | part.free_symbols if is_symbol(value) else free)
    if isinstance(value, sympy.Symbol):
        yield from {value} & free
    elif is_symbol(value) or isinstance(value, AppliedUndef):
        yield value


def free_symbols(objects: Sequence[Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for value in objects:
        free = set(getattr(value, "free_symbols", ()))
        if isinstance(value, sympy.Basic):
            bound = {v for binder in value.atoms(sympy.Subs, sympy.Integral) for v in binder.variables}
            free |= {
                v for derivative in value.atoms(sympy.Derivative) for v, _ in derivative.variable_count
            } - bound
        for leaf in _leaves(value, free):
            other = found.setdefault(name_of(leaf), leaf)
            if other != leaf and not (isinstance(leaf, AppliedUndef) and leaf.func == other.func):
                raise ReadError(f"two different SymPy symbols are both called `{name_of(leaf)}`: rename one")
    return found


def _assumed(symbol: Any, value: Node) -> list[Node]:
    def holds(assumption: str) -> bool:
        return bool(getattr(symbol, "is_" + assumption))

    odd = [name for name in _UNSUPPORTED if holds(name)]
    odd += [
        name for name, but in (("complex", "real"), ("rational", "integer")) if holds(name) and not holds(but)
    ]
    if odd or not symbol.is_commutative or symbol.is_real is False:
        kind = odd[0] if odd else "not real" if symbol.is_commutative else "not commutative"
        raise ReadError(f"`{symbol}` is {kind}: quod knows real numbers, integers and `MatrixSymbol`")
    facts = [build.relation(op, value, 0) for name, op in SIGNS.items() if holds(name)][:1]
    if holds("integer") and holds("positive"):
        facts = [build.relation("ge", value, 1)]
    if holds("even") or holds("odd"):
        facts.append(Node("integer", (build.divide(build.add(value, 1) if holds("odd") else value, 2),)))
    return facts


class _Declarer:
    def __init__(self, givens: Givens, objects: Sequence[Any]) -> None:
        self.givens = givens
        self.objects = [value for value in objects if isinstance(value, sympy.Basic)]

    def put(self, symbol: Symbol) -> None:
        self.givens = replace(self.givens, symbols={**self.givens.symbols, symbol.node.name: symbol})

    def assume(self, *facts: Node) -> None:
        parts = dict.fromkeys(part for fact in facts for part in conjuncts(fact))
        self.givens = self.givens.assuming(*(part for part in parts if part not in self.givens.facts))

    def value(self, expression: Any) -> Node:
        for symbol in free_symbols([expression]).values():
            self.declare(symbol)
        return Converter(self.givens).node(expression)

    def whole(self, node: Node) -> None:
        if node.op == "symbol":
            self.put(replace(self.givens.symbols[node.name], integer=True))

    def size(self, expression: Any) -> Node:
        size = self.value(expression)
        for symbol in sorted(expression.free_symbols, key=str):
            self.whole(self.value(symbol))
        if size.op != "number":
            self.assume(build.relation("ge", size, 1))
        elif size.value < 1:
            raise ReadError("a size is a whole number from 1 up")
        return size

    def declare(self, symbol: Any) -> None:
        known = declared_name(symbol, self.givens)
        if isinstance(symbol, sympy.Symbol):
            self.number(symbol, known)
        elif isinstance(symbol, sympy.IndexedBase):
            self.family(symbol, known)
        elif known and is_random(symbol) and not self.is_drawn(known):
            raise ReadError(f"`{known}` is random in SymPy, and a given declares it again")
        elif known:
            return
        elif isinstance(symbol, sympy.MatrixSymbol):
            self.put(Symbol(build.symbol(name_of(symbol), tuple(map(self.size, symbol.shape)))))
        elif is_random(symbol):
            self.random(symbol)
        elif symbol.func._kwargs.keys() - {"real"}:
            raise ReadError(f"quod reads functions without assumptions, and `{symbol.name}` has some")
        else:
            self.put(Symbol(build.symbol(name_of(symbol)), parameters=((),) * len(symbol.args)))

    def is_drawn(self, name: str) -> bool:
        return any(fact.op == "distributed" and fact.args[0].name == name for fact in self.givens.facts)

    def number(self, symbol: Any, known: str | None) -> None:
        if not known:
            self.put(Symbol(build.symbol(name_of(symbol))))
        node = Converter(self.givens).node(symbol)
        if symbol.is_integer:
            self.whole(node)
        self.assume(*_assumed(symbol, node))

    def family(self, base: Any, known: str | None) -> None:
        if not known:
            self.put(self.new_family(base))
        symbol = self.givens.symbols.get(known or name_of(base) + "_")
        if symbol and build.is_vector(symbol.node):
            index = unused_symbol(build.symbol("i"), self.givens.symbols)
            facts = _assumed(base, build.entry(symbol.node, index))
            self.assume(*(build.over("forall", index, 1, symbol.node.shape[0], fact) for fact in facts))

    def new_family(self, base: Any) -> Symbol:
        """Without a shape, it is as long as the one range that its index runs over."""
        uses = {use for value in self.objects for use in value.atoms(sympy.Indexed) if use.base == base}
        ends = {
            high
            for value in self.objects
            for binder in value.atoms(sympy.Sum, sympy.Product)
            for index, _, high in binder.limits
            if binder.function.has(base[index])
            and not high.has(*binder.variables)
            and high.is_finite is not False
        }
        lengths = list(base.shape or ends)
        if len(lengths) != 1 or any(len(use.indices) != 1 for use in uses):
            name = name_of(base)
            raise ReadError(
                rf"give the length of `{name}`, as in `{name}_1, \dots, {name}_n \in \mathbb{{R}}`"
            )
        count = self.size(lengths[0])
        node = build.symbol(name_of(base) + "_", (count, build.ONE))
        return Symbol(node, integer=bool(base.is_integer), count=count)

    def random(self, symbol: Any) -> None:
        distribution = symbol.pspace.distribution
        name, convert = _LAWS.get(
            type(distribution).__name__.removesuffix("Distribution"), ("", lambda *_: ())
        )
        parameters = tuple(map(self.value, convert(*distribution.args)))
        if not parameters or any(map(self.givens.random_names, parameters)):
            raise ReadError(f"quod does not know the distribution of `{symbol}`")
        node, law = build.symbol(name_of(symbol)), DISTRIBUTIONS[name]
        self.put(Symbol(node, integer=law.discrete, random=True))
        self.assume(Node("distributed", (node, Node("law", parameters, name))), law.domain(*parameters))

    def free_indices(self) -> None:
        """A symbol that picks an entry is a whole number within the array."""
        for value in self.objects:
            picks = value.atoms(sympy.matrices.expressions.matexpr.MatrixElement, sympy.Indexed)
            for pick in sorted(picks, key=str):
                for index in pick.indices:
                    if index in value.free_symbols and isinstance(index, sympy.Symbol):
                        self.bound_index(pick, index)

    def bound_index(self, pick: Any, index: Any) -> None:
        node = self.value(index)
        self.whole(node)
        if isinstance(pick, sympy.Indexed):
            family = self.givens.symbols.get(declared_name(pick.base, self.givens) or "")
            for size, used in zip(family.node.shape if family else (), pick.indices, strict=False):
                self.assume(
                    *([build.relation("ge", node, 1), build.relation("le", node, size)] * (used == index))
                )
            return
        for size in (
            size for size, used in zip(pick.parent.shape, pick.indices, strict=True) if used == index
        ):
            self.assume(build.relation("ge", node, 0), build.relation("lt", node, self.value(size)))


def declare(givens: Givens, symbols: Sequence[Any], objects: Sequence[Any]) -> Givens:
    """`objects` are the formulas that the symbols occur in."""
    declarer = _Declarer(givens, objects)
    for symbol in symbols:
        declarer.declare(symbol)
    if len(symbols) == len(free_symbols(objects)):
        declarer.free_indices()
    # In SymPy, distinct random symbols are independent.
    drawn = [build.symbol(name_of(symbol)) for symbol in symbols if is_random(symbol)]
    if len(drawn) > 1:
        declarer.assume(Node("independent", tuple(drawn)))
    return declarer.givens
