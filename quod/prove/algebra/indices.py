"""Numbers as multiple sums over entries, for what the normal form leaves apart: the order of summation,
symmetry between indices, and ranges that overlap."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import pairwise, permutations, product
from math import factorial, prod

from quod.prove.algebra.core import Algebra
from quod.prove.algebra.polynomial import UNIT, Poly, is_unit, terms, to_node, unit_vector, upright
from quod.prove.algebra.sums import written_out
from quod.prove.algebra.words import as_sum
from quod.prove.domains import is_total
from quod.prove.scope import Scope, is_infinite
from quod.tree import build
from quod.tree.build import ONE, add, mul, relation, sub, transpose
from quod.tree.node import Node
from quod.tree.walk import instance, substitute, transform

Range = tuple[Node, Node]
_MOST_ORDERS = 48
_MOST_INDICES = 6


@dataclass(frozen=True)
class Term:
    indices: tuple[tuple[Node, Range], ...]  # the outermost first
    body: Node

    def summed(self) -> Node:
        body = self.body
        for index, ends in reversed(self.indices):
            body = build.over("sum", index, *ends, body)
        return body


def opened(algebra: Algebra, atom: Node, size: Node | None = None) -> Node | None:
    """An atom as a sum: a product is cut where its letters meet, at the given size if there is one."""
    if atom.op == "sum":
        fits = size is None or (atom.args[1] == ONE and algebra.same(atom.args[2], size))
        return atom if fits and not any(map(is_infinite, atom.ends)) else None
    word = algebra.lexicon.words.get(atom, ())
    index = algebra.scope.fresh()[1]
    for position, letter in enumerate(word):
        if (total := as_sum(letter)) and size in (None, total.args[2]):
            body = mul(*word[:position], instance(total, index), *word[position + 1 :])
            return build.over("sum", index, *total.ends, build.trace(body))
    for position in _middle_first(len(word)):
        joint = word[position].shape[0]
        if (
            joint != ONE
            and size in (None, joint)
            and not (is_unit(word[position]) or is_unit(upright(word[position - 1])))
        ):
            unit = unit_vector(joint, index)
            body = mul(transpose(unit), *word[position:], *word[:position], unit)
            return build.over("sum", index, ONE, joint, body)
    return None


def _middle_first(length: int) -> list[int]:
    return sorted(range(length), key=lambda position: abs(2 * position - length))


def flattened(algebra: Algebra, poly: Poly, depth: int = 0) -> Iterator[Term]:
    """Every sum and every product of matrices is brought to the front, so far as it is a plain factor."""
    for (factors, _), coefficient in terms(poly):
        choices: list[list[Term]] = []
        for atom, exponent in factors:
            total = opened(algebra, atom) if exponent in range(1, 5) and depth < _MOST_INDICES else None
            if total is None:
                choices.append([Term((), to_node({(((atom, exponent),), ()): 1}))])
            else:
                choices += [list(_flattened_sum(algebra, total, depth)) for _ in range(int(exponent))]
        for parts in product(*choices):
            algebra.scope.spend(5)
            indices = tuple(index for part in parts for index in part.indices)
            yield Term(indices, mul(coefficient, *(part.body for part in parts)))


def _flattened_sum(algebra: Algebra, total: Node, depth: int) -> Iterator[Term]:
    inner, index = algebra.index(*total.ends)
    own = algebra.scope.fresh()[1]
    for term in flattened(inner, inner.of(instance(total, index)), depth + 1):
        rename = {index.name: own}
        deeper = tuple(
            (j, (substitute(low, rename), substitute(high, rename))) for j, (low, high) in term.indices
        )
        yield Term(((own, (total.args[1], total.args[2])), *deeper), substitute(term.body, rename))


def _is_box(term: Term) -> bool:
    names = {index.name for index, _ in term.indices}
    return not any(names & end.free for _, ends in term.indices for end in ends)


def boxed(algebra: Algebra, term: Term) -> Term | None:
    """With an indicator in place of each range that depends on another index."""
    if _is_box(term):
        return term
    scope, body, indices = algebra.scope, term.body, list[tuple[Node, Range]]()
    exact, values = scope, dict[str, Node]()
    for index, ends in term.indices:
        low, high = (substitute(end, values) for end in ends)
        wide = ends
        if any(end.free & values.keys() for end in ends):
            candidates = [box for _, box in indices]
            fitting = (
                b
                for b in candidates
                if exact.evident(relation("ge", low, b[0])) and exact.evident(relation("le", high, b[1]))
            )
            if (found := next(fitting, None)) is None:
                return None
            wide = found
            body = mul(
                body,
                *(
                    build.indicator(relation(op, index, end))
                    for op, end in zip(("ge", "le"), ends, strict=True)
                ),
            )
        exact, values[index.name] = exact.index(*wide)
        indices.append((index, wide))
    return Term(tuple(indices), body) if is_total(substitute(body, values), exact) else None


def segmented(algebra: Algebra, ranges: list[Range]) -> dict[Range, list[Range]]:
    """Ranges cut at each other's ends, so that any two are equal or apart."""
    cuts = dict.fromkeys(algebra.simplified(end) for low, high in ranges for end in (sub(low, 1), high))

    def below(first: Node, second: Node) -> bool:
        return algebra.evidently("le", algebra.of(sub(first, second)))

    def segments(low: Node, high: Node) -> list[Range]:
        start = algebra.simplified(sub(low, 1))
        between = [cut for cut in cuts if cut not in (start, high)]
        between = [cut for cut in between if below(start, cut) and below(cut, high)]
        between.sort(key=cmp_to_key(lambda a, b: -1 if below(a, b) else 1))
        if not all(below(*pair) for pair in pairwise(between)):
            return [(low, high)]
        return [(algebra.simplified(add(a, 1)), b) for a, b in pairwise([start, *between, high])]

    return {ends: segments(*ends) for ends in dict.fromkeys(ranges)}


def aligned(algebra: Algebra, found: list[Term]) -> list[list[Term]]:
    """The terms over segments, in groups by those of their ranges that may be empty."""
    parts = segmented(algebra, [ends for term in found for _, ends in term.indices])
    groups: dict[frozenset[tuple[Range, int]], list[Term]] = {}
    for term in found:
        for choice in product(*(parts[ends] for _, ends in term.indices)):
            body, kept = term.body, []
            for (index, _), ends in zip(term.indices, choice, strict=True):
                if (short := written_out(algebra, build.over("sum", index, *ends, body))) is not None:
                    body = add(*short)
                else:
                    kept.append((index, ends))
            doubtful = Counter(ends for _, ends in kept if not algebra.scope.evident(relation("le", *ends)))
            groups.setdefault(frozenset(doubtful.items()), []).append(Term(tuple(kept), body))
    return list(groups.values())


def symmetrised(algebra: Algebra, found: list[Term]) -> tuple[Scope, Term] | None:
    """For one group of `aligned`: one sum with the same total, whose body treats like indices alike."""
    counts: Counter[Range] = Counter()
    for term in found:
        counts |= Counter(ends for _, ends in term.indices)
    if prod(map(factorial, counts.values())) > _MOST_ORDERS:
        return None
    scope, slots = algebra.scope, dict[Range, list[Node]]()
    for ends in counts.elements():
        scope, index = scope.index(*ends)
        slots.setdefault(ends, []).append(index)
    bodies = []
    for term in found:
        own = {ends: [index for index, other in term.indices if other == ends] for ends in counts}
        lacking = [ends for ends in counts for _ in range(counts[ends] - len(own[ends]))]
        placings = list(product(*(permutations(slots[ends], len(own[ends])) for ends in counts)))
        weight = mul(len(placings), *(add(sub(high, low), 1) for low, high in lacking))
        for placing in placings:
            pairs = (
                pair
                for ends, chosen in zip(counts, placing, strict=True)
                for pair in zip(own[ends], chosen, strict=True)
            )
            bodies.append(build.divide(substitute(term.body, {old.name: new for old, new in pairs}), weight))
    return scope, Term(tuple((index, ends) for ends in slots for index in slots[ends]), add(*bodies))


def multiple_sums(algebra: Algebra, poly: Poly) -> list[tuple[Scope, Term]] | None:
    """Symmetrised sums that add up to the number, each with the scope of its body."""
    found = [boxed(algebra, term) for term in flattened(algebra, poly)]
    if not all(found):
        return None
    joint = [symmetrised(algebra, group) for group in aligned(algebra, list(filter(None, found)))]
    return list(filter(None, joint)) if all(joint) else None


def single_sum(algebra: Algebra, poly: Poly, size: Node) -> tuple[Scope, Node, Node]:
    """A scope, its index from 1 to `size`, and a term whose sum is the number."""
    inner, index = algebra.index(ONE, size)
    parts = []
    for (factors, _), coefficient in terms(poly):
        whole = to_node({(factors, ()): coefficient})
        totals = ((atom, opened(algebra, atom, size)) for atom, exponent in factors if exponent in (1, 2))
        atom, total = next((pair for pair in totals if pair[1]), (ONE, None))
        if total is None:
            parts.append(build.divide(whole, size))
        else:
            rest = tuple((a, k - (a == atom)) for a, k in factors if (a, k) != (atom, 1))
            parts.append(mul(to_node({(rest, ()): coefficient}), instance(total, index)))
    return inner.scope, index, inner.simplified(add(*parts))


def one_way(algebra: Algebra, node: Node) -> Node:
    """Comparisons of whole numbers all turned one way, by 1[i > j] + 1[j > i] + 1[i = j] = 1."""

    def turn(part: Node) -> Node:
        if part.op != "indicator" or part.args[0].op != "gt" or not part.free <= algebra.scope.symbols.keys():
            return part
        left, right = part.args[0].args
        gap = algebra.of(sub(left, right))
        if not gap or not algebra.is_integer(gap):
            return part
        offset = gap.get(UNIT, 0)
        if offset == 1:
            left = sub(left, 1)
            return add(
                turn(build.indicator(relation("gt", left, right))),
                build.indicator(relation("eq", left, right)),
            )
        if offset or terms(gap)[0][1] > 0:
            return part
        return sub(1, add(*(build.indicator(relation(op, right, left)) for op in ("gt", "eq"))))

    return transform(node, turn)
