"""Prints claims and givens from what was read, so that a page shows what was checked."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from quod.catalogue.outcome import Shown
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree import build
from quod.tree.givens import Definition, Givens, Symbol
from quod.tree.latex import latex
from quod.tree.node import ORDERS, Node, Shape
from quod.tree.plain import plain, plain_name
from quod.tree.walk import conjuncts

Piece = str | Node  # a string is LaTeX that this module wrote


def show(node: Node) -> Shown:
    return Shown(plain(node), latex(node), node)


def show_continuation(claim: Node, start: Node) -> Shown | None:
    """The claim less its left side, which the line before has shown."""
    whole, left = show(claim), show(start)
    if whole.text.startswith(left.text) and whole.latex.startswith(left.latex):
        return Shown(whole.text[len(left.text) :].strip(), whole.latex[len(left.latex) :].strip())
    return None


def show_added(before: Givens, after: Givens) -> Iterator[Shown]:
    """What one given added. Left unsaid are that sizes are whole numbers, and a law's domain."""
    symbols = [symbol for name, symbol in after.symbols.items() if before.symbols.get(name) != symbol]
    facts = [fact for fact in after.facts if fact not in before.facts]
    drawn = [law for fact in facts if (law := _for_each(fact)).op == "distributed"]
    parts = [part for symbol in symbols for part in (*symbol.node.shape, symbol.count) if part]
    parts += [size for symbol in symbols for shape in symbol.parameters or () for size in shape]
    sizes = frozenset().union(*(part.free for part in parts))
    naturals = [symbol.node for symbol in symbols if symbol.integer and _at_least_one(symbol.node) in facts]
    implied = [*map(_at_least_one, naturals), *(part for fact in drawn for part in _domain(fact.args[1]))]
    facts = [fact for fact in facts if fact not in implied]
    declared = [s for s in symbols if s.node.name not in sizes and not _is_introduced(s, facts)]
    for words, alike in groupby(declared, lambda symbol: _kind(symbol, symbol.node in naturals)):
        yield _said(", ".join(map(_subject, alike)), *words)
    for name, definition in after.definitions.items():
        if name not in before.definitions:
            yield _said(_head(name, definition), ":=", definition.body)
    yield from _facts(facts, after)


def _said(*pieces: Piece) -> Shown:
    return Shown(
        " ".join(plain(piece) if isinstance(piece, Node) else plain_name(piece) for piece in pieces),
        " ".join(latex(piece) if isinstance(piece, Node) else piece for piece in pieces),
    )


def _at_least_one(node: Node) -> Node:
    return Node("ge", (node, build.ONE))


def _for_each(fact: Node) -> Node:
    return fact.args[3] if fact.op == "forall" else fact


def _domain(law: Node) -> Iterator[Node]:
    return conjuncts(DISTRIBUTIONS[law.name].domain(*law.args))


def _is_introduced(symbol: Symbol, facts: Sequence[Node]) -> bool:
    """Whether a fact says all that the declaration would."""
    is_real = not (symbol.integer or symbol.random or symbol.node.shape)
    return any(
        (
            fact.op in ("distributed", "eigenvalues", "singular_values")
            and symbol.node.name in fact.args[0].free
        )
        or (is_real and fact.op in ORDERS and symbol.node in fact.args)
        for fact in map(_for_each, facts)
    )


def _subject(symbol: Symbol) -> str:
    if symbol.count is None:
        return latex(symbol.node)
    return r", \dots, ".join(latex(symbol.member(index)) for index in (build.ONE, symbol.count))


def _space(shape: Shape, letter: str = "R") -> str:
    sizes = shape[:1] if shape and shape[1] == build.ONE else shape
    exponent = r" \times ".join(map(latex, sizes))
    return rf"\mathbb{{{letter}}}" + (f"^{{{exponent}}}" if exponent else "")


def _kind(symbol: Symbol, natural: bool) -> tuple[str, str]:
    letter = "N" if natural else "Z" if symbol.integer else "R"
    values = _space(symbol.member_shape if symbol.count else symbol.node.shape, letter)
    if symbol.parameters is not None:
        return ":", r" \times ".join(map(_space, symbol.parameters)) + r" \to " + values
    return r"\text{ random in }" if symbol.random else r"\in", values


def _head(name: str, definition: Definition) -> str:
    return latex(Node("named", (definition.body, *definition.parameters), name))


def _facts(facts: list[Node], givens: Givens) -> Iterator[Shown]:
    """Two bounds on one thing make a chain, and a family's law with its independence makes `iid`."""
    identical = {fact.args[0].name for fact in facts if fact.op == "identical_members"}
    while facts:
        fact = facts.pop(0)
        body = _for_each(fact)
        if body.op == "distributed" and (family := identical & body.args[0].free):
            symbol = givens.symbols[min(family)]
            facts = [other for other in facts if other.args != (symbol.node,)]
            yield _said(_subject(symbol), r"\text{ iid }", body.args[1])
        elif facts and (joined := _between(fact, facts[0])):
            del facts[0]
            yield show(joined)
        else:
            yield show(fact)


def _between(first: Node, second: Node) -> Node | None:
    if first.op == second.op == "forall" and first.args[:3] == second.args[:3]:
        joined = _between(first.args[3], second.args[3])
        return joined and first.with_args(*first.args[:3], joined)
    if first.op in ("ge", "gt"):
        first = Node(first.op.replace("g", "l"), first.args[::-1])
    rising = first.op in ("le", "lt") and second.op in ("le", "lt")
    return Node("chain", (first, second)) if rising and first.args[1] == second.args[0] else None
