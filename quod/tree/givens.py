"""What a claim rests on: its symbols, the facts about them, and the abbreviations."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from quod.tree import build
from quod.tree.node import BOUND_FROM, MOMENTS, Node, Shape
from quod.tree.walk import conjuncts, unfold


@dataclass(frozen=True)
class Symbol:
    """A declared symbol. Its bounds, `n >= 1` for a size among them, are facts."""

    node: Node
    integer: bool = False  # of an array: every entry
    random: bool = False
    count: Node | None = None  # the length of a family
    parameters: tuple[Shape, ...] | None = None  # a function's; `node` has the shape of its value
    member_shape: Shape = ()  # of a family

    def member(self, index: Node) -> Node:
        """Of a family."""
        if self.member_shape and self.member_shape[1] != build.ONE:
            return build.member(self.node, index)
        return build.row(self.node, index)


@dataclass(frozen=True)
class Definition:
    """An abbreviation. That of a family, such as the rows of a matrix, has the index as its parameter."""

    body: Node
    parameters: tuple[Node, ...] = ()
    count: Node | None = None  # the length of a family
    text: str = ""  # a function's body as written, to read again for arguments of other shapes


@dataclass(frozen=True)
class Givens:
    """A prover may pass over a fact that it cannot use; a refuter must verify every one."""

    symbols: Mapping[str, Symbol] = field(default_factory=dict)  # in the order of declaration
    facts: tuple[Node, ...] = ()  # about random symbols, they hold always
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    lemmas: tuple[Node, ...] = ()  # proved from the facts, and so of use to the prover alone

    def assuming(self, *facts: Node) -> "Givens":
        return replace(self, facts=self.facts + facts)

    def unfolded(self) -> "Givens":
        """With no spellings left in the facts, and each conjunction taken apart."""
        parts = (part for fact in self.facts for part in conjuncts(unfold(fact)))
        return replace(self, facts=tuple(dict.fromkeys(parts)))

    def random_names(self, node: Node) -> frozenset[str]:
        """The random symbols that the node's value depends on: none for `E[X]`, and `Y` for `E[X | Y]`."""
        names = frozenset(name for name in node.free if name in self.symbols and self.symbols[name].random)
        if not names or node.op == "symbol":
            return names
        args = node.args
        if node.op in MOMENTS:
            conditions = args[2 if node.op == "covariance" else 1 :]
            parts = [
                part for given in conditions for part in (given.args if given.op == "tuple" else [given])
            ]
            if all(part.is_proposition for part in parts):
                return frozenset()
            args = tuple(parts)
        elif node.op in BOUND_FROM:
            args = args[1:]
        return names & frozenset().union(*map(self.random_names, args))
