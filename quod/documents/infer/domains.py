"""Where a formula makes sense: its author means it to hold there, and nowhere else."""

from collections.abc import Iterator

from quod.documents.infer.symbols import Key, Symbols
from quod.documents.terms import vocabulary as known
from quod.documents.terms.term import TRANSPOSE, Kind, Row, Term, every_row, show, split, walk
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.walk import subtrees, unfold

# Of the variable of a named density, by how the name starts.
_SUPPORTS = {r"\text{ber": "binary", r"\text{bin": "integer", r"\text{poi": "integer", r"\text{bet": "chance"}


def traits_by_use(rows: list[Row], symbols: Symbols) -> dict[Key, set[str]]:
    r"""The `x` of `\log x` is positive, the `p` of `\log(1 - p)` a chance, and the `n` of `n!` whole."""
    traits: dict[Key, set[str]] = {key: set() for key in symbols.uses}

    def mark(term: Term, trait: str) -> None:
        if (key := symbols.key(term)) in traits and key and not term.call:
            traits[key].add(trait)

    def positive(row: Row) -> None:
        halves = split(row, "-")
        if len(halves) == 2 and show(halves[0]) == "1" and len(halves[1]) == 1:
            mark(halves[1][0], "chance")
        for term in row if len(halves) == 1 else ():
            if term.is_bracket or term.text in (r"\frac", r"\sqrt"):
                for part in term.parts if show(term.sup) != "2" or len(term.parts[0]) == 1 else ():
                    positive(part)
            elif term.bound and term.text in known.RANGES:
                positive(term.call if len(term.call) == 1 else ())
            elif TRANSPOSE not in term.sup:
                mark(term, "positive")

    for row in every_row(rows):
        for term, following in zip(row, (*row[1:], None), strict=True):
            if term.text in (r"\log", r"\ln") and following:
                positive((following,))
            elif term.text == r"\sqrt":
                positive(term.parts[0])
            elif term.text == known.INDICATOR and len(sides := split(term.call, "=", r"\ne")) == 2:
                for name, value in zip(sides, sides[::-1], strict=True):
                    if len(name) == 1:
                        mark(
                            name[0], {"0": "binary", "1": "binary", "- 1": "sign"}.get(show(value), "integer")
                        )
            elif term.call and (support := _SUPPORTS.get(term.text.lower()[:9])):
                mark(term.call[0], support)
            elif term.text in ("I", r"\mathbf{1}") and len(term.sub) == 1:
                mark(term.sub[0], "integer")
            elif term.text == r"\Gamma":
                for inner in walk(term.call):
                    mark(inner, "positive")
            elif _has_real_power(term):
                positive((term.but(sup=()),))
            counted = (
                term.parts if term.text == r"\binom" else (term.sub[1:], term.sup) if _counts(term) else ()
            )
            for inner in walk(
                (*(part for parts in counted for part in parts), *([term] * _is_factorial(following)))
            ):
                mark(inner, "integer")
    return {key: found - {"binary"} if "integer" in found else found for key, found in traits.items()}


def _has_real_power(term: Term) -> bool:
    is_whole = all(part.kind is Kind.NUMBER for part in term.sup) or show(term.sup) == "- 1"
    return term.kind is not Kind.BINDER and not is_whole and TRANSPOSE not in term.sup


def _counts(term: Term) -> bool:
    return term.kind is Kind.BINDER and term.text in known.RANGES


def _is_factorial(term: Term | None) -> bool:
    return term is not None and term.text == "!"


def defined_where(claim: Node, givens: Givens) -> Iterator[Node]:
    """The conditions under which each logarithm, root and factorial outside a binder has a value."""
    for node in subtrees(unfold(claim)):
        if not node.args or node.args[0].shape or not node.args[0].free:
            continue
        argument = node.args[0]
        if not node.free <= givens.symbols.keys() or givens.random_names(argument):
            continue
        is_root = node.op == "power" and node.args[1].op != "neg" and node.args[1].value.denominator > 1
        if is_root or (node.op == "apply" and node.name in ("log", "gamma")):
            yield build.relation("gt", argument, 0)
        elif node.op == "apply" and node.name == "factorial":
            yield build.relation("ge", argument, 0)
        elif node.op == "apply" and node.name == "binomial":
            yield build.relation("ge", argument, node.args[1])
