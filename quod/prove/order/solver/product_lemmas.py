"""Instances of the classical inequalities between inner products, traces, norms and eigenvalues."""

from collections.abc import Iterator
from itertools import chain, combinations, permutations, product

from quod.prove.order.aggregates import Range, letters_of
from quod.prove.order.evidence.intervals import POSITIVE, REALS
from quod.prove.order.evidence.structure import definiteness, definiteness_of_word
from quod.prove.order.forms import gap_of, transposed
from quod.prove.order.formulas import leaves
from quod.prove.order.solver.function_lemmas import Lemma
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import (
    ONE,
    add,
    apply,
    dimensions,
    entry,
    identity,
    logic,
    mul,
    power,
    relation,
    sub,
    trace,
)
from quod.tree.node import Node

Word = tuple[Node, ...]
KY_FAN = "Ky Fan's maximum principle"
_CAUCHY_SCHWARZ = "the Cauchy–Schwarz inequality"


def inner(first: Node, second: Node, *metric: Node) -> Node:
    joined = mul(transposed(first), *metric, second)
    return trace(joined) if joined.shape else joined


def product_lemmas(written: list[Node], known: list[Node], scope: Scope) -> Iterator[Lemma]:
    words = list(dict.fromkeys(filter(None, map(letters_of, known + written))))
    normed = [leaf.args[0] for leaf in written if leaf.op == "norm" and leaf.name in ("2", "F")]
    for square in (
        *(x for x in written if x not in known and x.op != "norm"),
        *(inner(u, u) for u in normed),
    ):
        if scope.evident(relation("ge", square, 0)):
            yield "", relation("ge", square, 0)
    for mixed, *squares in dict.fromkeys(_products_with_squares(words, normed, scope)):
        found = leaves(*map(scope.simplify, squares))
        if mixed != squares[0] and all(leaf in known or leaf.op == "symbol" for leaf in found):
            yield _CAUCHY_SCHWARZ, relation("le", power(mixed, 2), mul(*squares))
    yield from _quadratic_forms(words, normed, known, scope)
    yield from _determinants(words, known, scope)
    for fact, frame in product(scope.facts, dict.fromkeys(chain(*words))):
        if (extremes := extreme_traces(fact, frame, scope)) and is_frame(frame, scope):
            matrix, least, greatest = extremes
            yield (
                KY_FAN,
                logic(
                    "and",
                    *(
                        relation(op, inner(frame, frame, matrix), end)
                        for op, end in (("ge", least), ("le", greatest))
                    ),
                ),
            )


def is_frame(matrix: Node, scope: Scope) -> bool:
    """Whether it has orthonormal columns, and more than one."""
    rows, columns = dimensions(matrix)
    return ONE not in (rows, columns) and scope.simplify(mul(transposed(matrix), matrix)) == identity(columns)


def extreme_traces(fact: Node, frame: Node, scope: Scope) -> tuple[Node, Node, Node] | None:
    """For a fact that names the eigenvalues of S: S, and the extremes of tr(Vᵀ S V) over such frames."""
    size, count = frame.shape
    if fact.op != "eigenvalues" or fact.args[0].shape != (size, ONE):
        return None
    index = scope.fresh()[1]
    ends = (add(sub(size, count), 1), size), (ONE, count)
    least, greatest = (build.over("sum", index, *pair, entry(fact.args[0], index)) for pair in ends)
    return fact.args[1], least, greatest


def _halves(words: list[Word]) -> list[tuple[Node, Node]]:
    """Each way to read a word as an inner product."""
    whole = [(identity(word[0].shape[0]), word[0]) for word in words if len(word) == 1]
    cuts = ((word, cut) for word in words for cut in range(1, len(word)))
    return [(transposed(mul(*word[:cut])), mul(*word[cut:])) for word, cut in cuts] + whole


def _products_with_squares(
    words: list[Word], normed: list[Node], scope: Scope
) -> Iterator[tuple[Node, Node, Node]]:
    """⟨u, v⟩ with ⟨u, u⟩ and ⟨v, v⟩, in the plain inner product and in those of the matrices at hand."""
    for word in words:
        for cut in range(1, len(word) - 1):
            u, metric, v = transposed(mul(*word[:cut])), word[cut], mul(*word[cut + 1 :])
            if definiteness(metric, scope) != REALS:
                yield inner(u, v, metric), inner(u, u, metric), inner(v, v, metric)
    definite = [x for x in dict.fromkeys(chain(*words)) if definiteness(x, scope) == POSITIVE]
    for u, v in _halves(words) + [(u, v) for u, v in combinations(normed, 2) if u.shape == v.shape]:
        yield inner(u, v), inner(u, u), inner(v, v)
        for matrix in (matrix for matrix in definite if matrix.shape[0] == dimensions(u)[0]):
            for first, second in permutations((matrix, build.inverse(matrix))):
                yield inner(u, v), inner(u, u, first), inner(v, v, second)


def _quadratic_forms(
    words: list[Word], normed: list[Node], known: list[Node], scope: Scope
) -> Iterator[Lemma]:
    """V^T G V is not negative, for each G that is known to be semidefinite and each V that ends a word."""
    traced = [word for word in words if word[0].shape[0] != ONE]
    sides = dict.fromkeys(
        (*chain(*_halves(words)), *normed, *(identity(word[0].shape[0]) for word in traced))
    )
    ends = dict.fromkeys(word[end] for word in traced for end in (0, -1))
    weights = [end for end in ends if definiteness(end, scope) != REALS]
    for rule, matrix, definite in semidefinite_matrices(known, scope):
        for side in (side for side in sides if dimensions(side)[0] == matrix.shape[0]):
            form = inner(side, side, matrix)
            if _is_mostly_known(form, known, scope):
                yield rule, relation("ge", form, 0)
                if definite:
                    yield rule, logic("or", relation("gt", form, 0), relation("eq", inner(side, side), 0))
        for form in (trace(mul(weight, matrix)) for weight in weights if weight.shape == matrix.shape):
            if _is_mostly_known(form, known, scope):
                yield rule, relation("ge", form, 0)


def _is_mostly_known(number: Node, known: list[Node], scope: Scope) -> bool:
    found = leaves(scope.simplify(number))
    return (
        any(leaf in known and leaf.op != "symbol" for leaf in found)
        and sum(leaf not in known and leaf.op not in ("symbol", "entry") for leaf in found) < 2
    )


def semidefinite_matrices(known: list[Node], scope: Scope) -> Iterator[tuple[str, Node, bool]]:
    """With the rule that says so, and whether the matrix is definite."""
    for fact in scope.facts:
        if fact.op in ("succ", "succeq") and fact.args[0].shape:
            larger, smaller = fact.args
            yield "the given order of matrices", gap_of(fact), fact.op == "succ"
            if definiteness(smaller, scope) == POSITIVE:
                yield (
                    "inversion reverses the order",
                    sub(*map(build.inverse, (smaller, larger))),
                    fact.op == "succ",
                )
        elif fact.op == "property" and fact.name.startswith("positive") and fact.args[0].op != "symbol":
            yield "the given order of matrices", fact.args[0], fact.name == "positive definite"
        elif fact.op in ("eigenvalues", "singular_values") and ONE not in dimensions(fact.args[1]):
            yield from _of_spectrum(fact, scope)
    for leaf in known:
        if leaf.op == "norm" and leaf.name == "spectral":
            for matrix in (leaf.args[0], transposed(leaf.args[0])):
                yield "the operator norm", _below(power(leaf, 2), mul(transposed(matrix), matrix)), False
        elif leaf.op == "trace":
            word = letters_of(leaf)
            for turn in (word[start:] + word[:start] for start in range(len(word))):
                if definiteness_of_word(turn, scope) != REALS:
                    yield "the trace bounds each eigenvalue", _below(leaf, mul(*turn)), False


def _below(bound: Node, matrix: Node) -> Node:
    return sub(mul(bound, identity(matrix.shape[0])), matrix)


def _of_spectrum(fact: Node, scope: Scope) -> Iterator[tuple[str, Node, bool]]:
    family, matrix = fact.args
    first, last = entry(family, 1), entry(family, dimensions(family)[0])
    rule = "the Rayleigh quotient"
    if fact.op == "singular_values":
        first, last, matrix = power(first, 2), power(last, 2), mul(transposed(matrix), matrix)
    else:
        yield rule, _below(apply("max", power(first, 2), power(last, 2)), mul(matrix, matrix)), False
    yield rule, _below(first, matrix), False
    if dimensions(family)[0] == matrix.shape[0]:
        yield rule, build.neg(_below(last, matrix)), False
        if definiteness(matrix, scope) == POSITIVE:
            yield rule, _below(power(last, -1), build.inverse(matrix)), False
            yield rule, build.neg(_below(power(first, -1), build.inverse(matrix))), False


def _determinants(words: list[Word], known: list[Node], scope: Scope) -> Iterator[Lemma]:
    if not any(leaf.op == "det" for leaf in known):
        return
    for word in words:
        if len(word) <= 2 and all(definiteness(letter, scope) == POSITIVE for letter in word):
            size, total = word[0].shape[0], trace(mul(*word))
            log_det = add(*(apply("log", build.det(letter)) for letter in word))
            yield "log x ≤ x − 1 for each eigenvalue", relation("le", log_det, sub(total, size))
            yield (
                "the AM–GM inequality",
                relation("le", log_det, mul(size, apply("log", build.divide(total, size)))),
            )
    matrices = [leaf.args[0] for leaf in known if leaf.op == "det"]
    for matrix in matrices:
        if definiteness(matrix, scope) != REALS:
            over = Range(ONE, matrix.shape[0], scope)
            diagonal = build.over(
                "product", over.index, ONE, over.high, entry(matrix, over.index, over.index)
            )
            if _is_mostly_known(diagonal, known, scope):
                yield "Hadamard's inequality", relation("le", build.det(matrix), diagonal)
    for larger, smaller in permutations([*matrices, *(identity(m.shape[0]) for m in matrices[:1])], 2):
        if larger.shape == smaller.shape and definiteness(smaller, scope) != REALS:
            excess = scope.simplify(sub(larger, smaller))
            if (sign := definiteness(excess, scope).meet(definiteness(sub(larger, smaller), scope))) != REALS:
                op = "gt" if sign == POSITIVE else "ge"
                yield (
                    "the determinant keeps the order of matrices",
                    relation(op, build.det(larger), build.det(smaller)),
                )
                if excess in matrices:
                    least = add(build.det(smaller), build.det(excess))
                    yield "Minkowski's determinant inequality", relation("ge", build.det(larger), least)
