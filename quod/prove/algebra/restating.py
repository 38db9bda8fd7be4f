"""Other ways to write a difference whose normal form is not zero, and cases to split it into."""

from collections.abc import Callable, Iterator
from itertools import permutations

from quod.prove.algebra.completion import words_in
from quod.prove.algebra.core import Algebra
from quod.prove.algebra.factoring import cancelled
from quod.prove.algebra.functions import of_angle_sum
from quod.prove.algebra.indices import segmented
from quod.prove.algebra.inverses import restated
from quod.prove.algebra.polynomial import (
    Factors,
    Poly,
    accumulate,
    atoms,
    minus,
    of_factors,
    to_node,
    upright,
)
from quod.prove.scope import is_infinite
from quod.tree import build
from quod.tree.build import mul, relation, sub
from quod.tree.node import Node, Shape
from quod.tree.walk import replaced

_MOST_RESTATEMENTS = 5
_MOST_EXPONENTS = 12


def inverses_restated(algebra: Algebra, poly: Poly, shape: Shape) -> Node | None:
    """With no inverse inside an inverse, where Woodbury's identity can take it out."""
    node = None
    for _ in range(_MOST_RESTATEMENTS):
        letters = dict.fromkeys(upright(letter) for word in words_in(algebra, poly) for letter in word)
        others = {x: other for x in letters if x.op == "inverse" and (other := restated(algebra, x))}
        if not others:
            break
        algebra.scope.cite("the Woodbury identity")
        node = replaced(to_node(poly, shape), others)
        poly = algebra.of(node)
    return node


def products_aligned(algebra: Algebra, poly: Poly, shape: Shape) -> Node | None:
    products = [a for a in atoms(poly) if a.op == "product" and not any(map(is_infinite, a.ends))]
    segments = segmented(algebra, [product.ends for product in products])
    if all(len(parts) == 1 for parts in segments.values()):
        return None
    algebra.scope.cite("splitting a product")
    split = {
        p: mul(*(p.with_args(p.args[0], *ends, p.args[3]) for ends in segments[p.ends])) for p in products
    }
    return replaced(to_node(poly, shape), split)


def angles_divided(algebra: Algebra, poly: Poly, shape: Shape) -> Node | None:
    """Each sine and cosine by way of the smallest fraction of its angle that occurs."""
    waves = [atom for atom in atoms(poly) if atom.op == "apply" and atom.name in ("sin", "cos")]
    multiples = {}
    for wave, other in permutations(waves, 2):
        if any(algebra.same(wave.args[0], mul(times, other.args[0])) for times in (2, 3)):
            multiples[wave] = of_angle_sum(wave.name, other.args[0], sub(wave.args[0], other.args[0]))
    return replaced(to_node(poly, shape), multiples) if multiples else None


def _log_of(algebra: Algebra, atom: Node) -> Node | None:
    if atom.op == "apply" and atom.name == "exp":
        return atom.args[0]
    positive = atom.op == "power" and algebra.evidently("gt", atom.args[0])
    return mul(atom.args[1], build.apply("log", atom.args[0])) if positive else None


def exponents_merged(algebra: Algebra, poly: Poly, is_zero: Callable[[Poly], bool]) -> Poly:
    """Terms whose exponents are equal, though written apart, get the same exponential factors."""
    logs = {atom: log for atom in atoms(poly) if (log := _log_of(algebra, atom))}
    parts = list(dict.fromkeys(tuple(f for f in factors if f[0] in logs) for factors, _ in poly))
    if not 1 < len(parts) <= _MOST_EXPONENTS:
        return poly
    exponents = {part: algebra.of(build.add(*(mul(k, logs[atom]) for atom, k in part))) for part in parts}
    models: list[Factors] = []
    same: dict[Factors, Poly] = {}
    for part in parts:
        for model in models:
            gap = cancelled(algebra, minus(exponents[part], exponents[model]))
            if all(atom.name == "log" and k == 1 for factors, _ in gap for atom, k in factors):
                same[part] = algebra.times(of_factors(model), algebra.of(build.apply("exp", to_node(gap))))
            elif is_zero(gap):
                same[part] = of_factors(model)
        if part not in same:
            models.append(part)
            same[part] = of_factors(part)
    total: Poly = {}
    for (factors, word), coefficient in poly.items():
        rest = {(tuple(f for f in factors if f[0] not in logs), word): coefficient}
        accumulate(total, algebra.times(rest, same[tuple(f for f in factors if f[0] in logs)]))
    algebra.scope.cite("laws of exponents")
    return total


def case_splits(algebra: Algebra, poly: Poly) -> Iterator[list[Node]]:
    """Each is a list of cases that cover everything, and in which some atom becomes simpler."""
    for atom in atoms(poly):
        if atom.op in ("indicator", "cases"):
            event = atom.args[0]
            numbers = event.op in ("eq", "ne", "gt") and not event.args[0].shape
            if numbers and algebra.is_integer(algebra.of(sub(*event.args))):
                ops = ("eq", "lt", "gt") if event.op == "gt" else ("eq", "ne")
                yield [relation(op, *event.args) for op in ops]
        elif atom.op == "power" and atom.args[1].op != "number":
            subject = atom.args[atom.args[0] == build.ZERO]
            if not algebra.evidently("ne", subject):
                yield [relation(op, subject, 0) for op in ("eq", "gt", "lt")]
        elif atom.op == "apply" and atom.name == "binomial":
            for whole in (atom.args[1], sub(*atom.args)):
                if algebra.is_integer(algebra.of(whole)) and not algebra.evidently("ge", whole):
                    yield [relation("ge", whole, 0), relation("eq", whole, -1), relation("lt", whole, -1)]
