"""Givens, printed from their trees."""

from collections.abc import Iterator

from quod.tables.distributions import DISTRIBUTIONS
from quod.tree import build
from quod.tree.givens import Definition, Givens, Symbol
from quod.tree.latex import Latex
from quod.tree.node import Node, Shape
from quod.tree.plain import Linear, plain_name
from quod.tree.printer import script
from quod.tree.walk import conjuncts, subtrees
from quod.verdicts import Formula


def _space(printer: Latex, shape: Shape, letter: str = "R") -> str:
    return rf"\mathbb{{{letter}}}" + (script("^", printer.size(build.zeros(shape))) if shape else "")


def _subject(printer: Latex, symbol: Symbol) -> str:
    if symbol.count is None:
        return printer.text(symbol.node)
    return r", \dots, ".join(
        printer.member(symbol.node.name, [index])[0] for index in (build.ONE, symbol.count)
    )


def _predicate(printer: Latex, symbol: Symbol, natural: bool) -> str:
    shape = symbol.member_shape if symbol.count else symbol.node.shape
    space = _space(printer, shape, "N" if natural else "Z" if symbol.integer else "R")
    if symbol.parameters is not None:
        return ": " + r" \times ".join(_space(printer, each) for each in symbol.parameters) + rf" \to {space}"
    return (r"\text{ random in } " if symbol.random else r"\in ") + space


def _definition(printer: Latex, name: str, definition: Definition) -> str:
    return f"{printer.text(build.named(name, definition.body, definition.parameters))} := {printer.text(definition.body)}"


def _needed(givens: Givens, about: Node) -> set[str]:
    """The names in `about`, and those that a fact ties to them."""
    names, count = set(about.free), -1
    used = [about]
    while count < len(names):
        count = len(names)
        used = [about, *(fact for fact in givens.facts if _subjects(fact) & names)]
        names.update(*(node.free for node in used))
    return names | {part.name for node in used for part in subtrees(node) if part.op == "named"}


def _subjects(fact: Node) -> frozenset[str]:
    """A fact about an array is not about its sizes."""
    sizes = {name for part in subtrees(fact) for size in part.shape for name in size.free}
    return fact.free - sizes or fact.free


def _lines(printer: Latex, givens: Givens, names: set[str]) -> Iterator[str]:
    facts = [fact for fact in givens.facts if fact.free <= names]
    parts = [part for fact in facts for part in subtrees(fact)]
    drawn = {name for part in parts if part.op == "distributed" for name in _subjects(part.args[0])}
    implied = {
        fact
        for part in parts
        if part.op == "law"
        for fact in conjuncts(DISTRIBUTIONS[part.name].domain(*part.args))
    }
    groups: dict[str, list[str]] = {}
    for name, symbol in givens.symbols.items():
        if name in names and name not in drawn:
            from_one = (
                build.relation("ge", symbol.node, 1) if symbol.integer and not symbol.node.shape else None
            )
            implied |= {from_one} if from_one else set()
            groups.setdefault(_predicate(printer, symbol, from_one in facts), []).append(
                _subject(printer, symbol)
            )
    yield from (f"{', '.join(subjects)} {predicate}" for predicate, subjects in groups.items())
    yield from (
        _definition(printer, name, meaning) for name, meaning in givens.definitions.items() if name in names
    )
    for fact in facts:
        if fact.op == "independent_members" and (twin := Node("identical_members", fact.args)) in facts:
            implied.add(twin)
            yield printer.said(printer.members(fact.args[0]), "iid")[0]
        elif fact not in implied:
            yield printer.text(fact)


def stated(givens: Givens, about: Node | None = None) -> list[Formula]:
    """Declarations, then definitions, then facts; with `about`, only those that bear on it."""
    names = _needed(givens, about) if about else {*givens.symbols, *givens.definitions}
    pairs = zip(_lines(Linear(), givens, names), _lines(Latex(), givens, names), strict=True)
    return [Formula(plain_name(text), source) for text, source in pairs]
