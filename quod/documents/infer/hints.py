"""What a formula such as `x \\in [0, 1]`, or a phrase such as "a symmetric matrix", says of a symbol."""

import re
from collections.abc import Iterator

from quod.documents.chains.tidy import IID
from quod.documents.infer.notes import Hint
from quod.documents.relations import Relation
from quod.documents.terms.term import Kind, Row, Term, show, split
from quod.documents.terms.vocabulary import NORMAL

_SETS = {
    r"(0 , 1)": "chance", r"(- 1 , 1)": "signed", r"(0 , \infty)": "positive", r"(0 , + \infty)": "positive",
}  # fmt: skip
_PAIRS = {"0 , 1": "binary", "- 1 , 1": "sign", "- 1 , + 1": "sign", "+ 1 , - 1": "sign", r"\pm 1": "sign"}
_REALS = (r"\mathbb{R}", "R", r"\mathcal{R}", r"\Re")
_BOUNDS = {
    ">": "positive",
    r"\ge": "positive",
    r"\succ": "positive definite",
    r"\succeq": "positive semidefinite",
}
_RANKS = {"matrix": 2, "vector": 1, "number": 0}


def subjects(row: Row) -> list[Term]:
    r"""The names in `x`, `x, y` or `x_1, \dots, x_n`; none if the row is anything else."""
    parts = [part for part in split(row, ",") if part and part[0].text != r"\dots"]
    is_list = all(len(part) == 1 and part[0].kind is Kind.NAME for part in parts)
    return [part[0] for part in parts] if is_list else []


def sizes_in(row: Row) -> tuple[str, ...]:
    r"""Of `n \times d`. Only a name or a number is kept."""
    sizes = tuple(show(part) for part in split(row, r"\times"))[:2]
    return tuple(size if re.fullmatch(r"\\?[A-Za-z]+|\d+", size) else "" for size in sizes)


def worded(names: list[Term], traits: frozenset[str], size: Row) -> Iterator[Hint]:
    rank = next((rank for word, rank in _RANKS.items() if word in traits), None)
    sizes = None if rank is None else ("",) * rank
    if size and rank:
        sizes = (sizes_in(size) * 2)[:rank]
    return (Hint(name, traits, sizes) for name in names)


def stated(relation: Relation) -> Iterator[Hint]:
    """The hints of a relation that describes its left side. Any other yields none."""
    right, sign = relation.right.row, relation.sign
    if not right:
        return
    for name in subjects(relation.left.row):
        if sign == r"\in":
            yield _member(name, right[0])
        elif sign in (r"\sim", IID):
            is_law = len(right) == 1 and bool(right[0].call)
            traits = {"random", "binary"} if "Ber" in right[0].text else {"random"}
            yield Hint(name, frozenset(traits), law=right if is_law else ())
            if (
                is_law
                and right[0].text in (NORMAL, "N")
                and len(parameters := split(right[0].call, ",")) == 2
            ):
                yield from (Hint(matrix, frozenset({"covariance"})) for matrix in subjects(parameters[1]))
        elif sign in _BOUNDS and relation.right.is_zero:
            yield Hint(name, frozenset({_BOUNDS[sign]}))
        elif sign in ("<", r"\le") and show(right) == "1":
            yield Hint(name, frozenset({"chance"}))
    if sign in ("<", r"\le") and relation.left.is_zero:
        yield from (Hint(name, frozenset({"positive"})) for name in subjects(right))
    if sign == r"\to" and len(parts := split(relation.left.row, ":")) == 2:
        yield from (Hint(name, frozenset({"function"})) for name in subjects(parts[0]))


def _member(name: Term, values: Term) -> Hint:
    traits: set[str] = set()
    sizes: tuple[str, ...] | None = None
    power = () if {term.text for term in values.sup} <= {"+", "*"} else values.sup
    if values.text in _REALS or values.is_bracket:
        sizes = sizes_in(power) if power else ()
        sizes = sizes[:1] if sizes[1:] == ("1",) else sizes
    if values.text in _REALS and (values.sub or values.sup != power):
        traits.add("positive")
    elif values.text.startswith((r"\mathbb{N}", r"\mathbb{Z}")):
        traits.add("integer")
    elif values.text == r"\mathbb{S}" and power:
        sizes = sizes_in(power)[:1] * 2
        traits.add("positive definite" if values.sub else "symmetric")
    elif values.text == r"\{":
        traits.add(_PAIRS.get(show(values.parts[0]), ""))
    elif values.is_bracket:
        traits.add(_SETS.get(show((values.but(sup=()),)), ""))
    return Hint(name, frozenset(traits - {""}), sizes)
