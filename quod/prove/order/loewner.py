"""The order of symmetric matrices, and the other properties of a matrix."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from quod.prove.order.effort import attempted, cited
from quod.prove.order.evidence import structure
from quod.prove.order.evidence.intervals import POSITIVE, REALS
from quod.prove.order.forms import by_word, transposed
from quod.prove.order.formulas import is_transcendental, parts
from quod.prove.order.solver.product_lemmas import semidefinite_matrices
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import ONE, add, identity, mul, relation, sub
from quod.tree.node import Node
from quod.tree.walk import subtrees

_LARGEST_BY_MINORS = 4


def _at_least_zero(gap: Node, strict: bool, scope: Scope, depth: int) -> bool:
    # Imported late, since the search in its turn asks about matrices.
    from quod.prove.order.strategies.search import at_least_zero

    return at_least_zero(gap, strict, scope, depth)


def _is_evident(matrix: Node, strict: bool, scope: Scope) -> bool:
    found = structure.definiteness(matrix, scope)
    return found == POSITIVE if strict else found != REALS


def is_definite(matrix: Node, strict: bool, scope: Scope, depth: int) -> bool:
    """Positive definite or, if not strict, semidefinite."""
    if not matrix.shape:
        return _at_least_zero(matrix, strict, scope, depth)
    if matrix.op == "block" and attempted(scope, partial(_by_schur_complement, matrix, strict, scope, depth)):
        return True
    if _is_evident(matrix, strict, scope) or _is_evident(matrix := scope.simplify(matrix), strict, scope):
        return cited(scope, "sums and congruences of semidefinite matrices")

    def search() -> bool:
        symmetric = has_property("symmetric", matrix, scope, depth)
        return symmetric and any(
            attempted(scope, partial(way, matrix, strict, scope, depth)) for way in _WAYS
        )

    return scope.remember(("definite", matrix, strict, depth), search, False)


def _by_schur_complement(matrix: Node, strict: bool, scope: Scope, depth: int) -> bool:
    if len(matrix.args) != 4 or matrix.value != 2:
        return False
    a, b, c, d = matrix.args
    square = all(len(set(build.dimensions(part))) == 1 for part in (a, d))
    if not (square and (a.shape or d.shape) and has_property("symmetric", matrix, scope, depth)):
        return False
    return any(
        is_definite(pivot, True, scope, 0)
        and is_definite(sub(rest, mul(left, mul(build.inverse(pivot), right))), strict, scope, depth)
        for pivot, left, right, rest in ((a, c, b, d), (d, b, c, a))
    ) and cited(scope, "the Schur complement")


def _by_coefficients(matrix: Node, strict: bool, scope: Scope, depth: int) -> bool:
    """A combination of semidefinite products, whose weights need a proof."""
    groups = {mul(*word): weight for word, weight in by_word(matrix).items()}
    if not all(
        _is_evident(word, False, scope) and _at_least_zero(w, False, scope, depth)
        for word, w in groups.items()
    ):
        return False
    firm = (
        _is_evident(word, True, scope) and _at_least_zero(w, True, scope, depth) for word, w in groups.items()
    )
    return (not strict or any(firm)) and cited(scope, "sums and congruences of semidefinite matrices")


def _by_congruence(matrix: Node, strict: bool, scope: Scope, depth: int) -> bool:
    groups = by_word(matrix)
    outer = next(iter(groups), (ONE,))[-1]
    if not groups or not all(
        len(w) > 1 and w[-1] == outer and structure.mirrors(w[0], outer, scope) for w in groups
    ):
        return False
    unit = identity(outer.shape[0])
    middle = add(*(mul(weight, *word[1:-1], unit) for word, weight in groups.items()))
    return (not strict or structure.is_injective(outer, scope)) and is_definite(middle, strict, scope, depth)


def _by_given_order(matrix: Node, strict: bool, scope: Scope, depth: int) -> bool:
    for rule, known, definite in semidefinite_matrices([], scope) if depth > 0 else ():
        groups, taken = by_word(matrix), by_word(scope.simplify(known))
        shared = [word for word in taken if word in groups and word[0].op != "identity"]
        if (
            known.shape != matrix.shape
            or not shared
            or not scope.evident(relation("ne", taken[shared[0]], 0))
        ):
            continue
        weight = scope.simplify(build.divide(groups[shared[0]], taken[shared[0]]))
        firm = definite and scope.evident(relation("gt", weight, 0))
        if scope.evident(relation("ge", weight, 0)) and is_definite(
            sub(matrix, mul(weight, known)), strict and not firm, scope, min(depth - 1, 1)
        ):
            return cited(scope, rule)
    return False


def _by_minors(matrix: Node, strict: bool, scope: Scope, depth: int) -> bool:
    size = matrix.shape[0]
    if size.op != "number" or size.value > _LARGEST_BY_MINORS:
        return False
    places = range(1, int(size.value) + 1)
    chosen = [places[:k] for k in places] if strict else [c for k in places for c in combinations(places, k)]
    minors = (build.det(build.block([[build.entry(matrix, i, j) for j in c] for i in c])) for c in chosen)
    shown = all(
        _at_least_zero(minor if minor.args[0].shape else minor.args[0], strict, scope, depth)
        for minor in minors
    )
    return shown and cited(scope, "Sylvester's criterion")


def _as_function(matrix: Node, base: tuple[Node, ...], x: Node) -> Node | None:
    """The formula f with matrix = f(base), if it is built from the base and the identity alone."""
    summands = []
    for word, weight in by_word(matrix).items():
        found = [weight]
        while word:
            letter = word[0]
            if word[: len(base)] == base:
                found.append(x)
                word = word[len(base) :]
                continue
            if letter.op in ("inverse", "matrix_power") and (inside := _as_function(letter.args[0], base, x)):
                found.append(build.power(inside, letter.args[1] if letter.args[1:] else -1))
            elif letter.op != "identity":
                return None
            word = word[1:]
        summands.append(mul(*found))
    return add(*summands)


def _bases(matrix: Node) -> Iterator[tuple[Node, ...]]:
    inside = [part.args[0] for part in subtrees(matrix) if part.op in ("inverse", "matrix_power")]
    words = {word for each in (matrix, *inside) if each.shape == matrix.shape for word in by_word(each)}
    stems = {word[:length] for word in words for length in range(1, len(word) + 1)}
    for stem in sorted(stems, key=lambda word: (len(word), mul(*word).key)):
        if mul(*stem).shape == matrix.shape and stem[0].op != "identity":
            yield stem


def _by_eigenvalues(matrix: Node, strict: bool, scope: Scope, depth: int) -> bool:
    """f(S) has the eigenvalues f(γ), for each eigenvalue γ of a symmetric S."""
    for base in _bases(matrix):
        inner, x = scope.fresh()
        function = _as_function(matrix, base, x)
        if function and structure.is_symmetric(mul(*base), scope):
            inner = inner.assuming(*_spectrum_facts(base, x, scope))
            effort = min(depth, 2) if any(map(is_transcendental, parts(function))) else 0
            if _at_least_zero(function, strict, inner, effort):
                return cited(scope, "the spectral theorem")
    return False


def _spectrum_facts(base: tuple[Node, ...], x: Node, scope: Scope) -> Iterator[Node]:
    matrix = mul(*base)
    if (sign := structure.definiteness(matrix, scope)) != REALS:
        yield relation("gt" if sign == POSITIVE else "ge", x, 0)
    if structure.is_injective(matrix, scope):
        yield relation("ne", x, 0)
    for _, known, definite in semidefinite_matrices([], scope):
        if known.shape == matrix.shape and (function := _as_function(scope.simplify(known), base, x)):
            yield relation("gt" if definite else "ge", function, 0)
    if square := _as_function(scope.simplify(mul(matrix, matrix)), base, x):
        yield relation("eq", mul(x, x), square)


def _by_quadratic_form(matrix: Node, strict: bool, scope: Scope, depth: int) -> bool:
    if depth <= 0:
        return False
    inner, v = scope.fresh(build.zeros((matrix.shape[0], ONE)))
    inner = inner.assuming(relation("ne", v, build.zeros(v.shape)))
    return _at_least_zero(mul(transposed(v), matrix, v), strict, inner, depth - 1) and cited(
        scope, "the quadratic form"
    )


_WAYS = (_by_coefficients, _by_congruence, _by_given_order, _by_minors, _by_eigenvalues, _by_quadratic_form)


def has_property(name: str, matrix: Node, scope: Scope, depth: int) -> bool:
    if name.startswith("positive"):
        return is_definite(matrix, name == "positive definite", scope, depth)
    normal = scope.simplify(matrix)
    if structure.has_property(name, normal, scope):
        return True
    size = build.dimensions(matrix)[0]
    match name:
        case "symmetric":
            return scope.holds(relation("eq", matrix, transposed(matrix)))
        case "orthogonal":
            return scope.holds(relation("eq", mul(transposed(matrix), matrix), identity(size)))
        case "diagonal":
            first, i = scope.index(ONE, size)
            second, j = first.index(ONE, size)
            return second.assuming(relation("ne", i, j)).holds(relation("eq", build.entry(matrix, i, j), 0))
    tall = transposed(normal) if name == "full row rank" else normal
    if not matrix.shape:
        return scope.holds(relation("ne", matrix, 0))
    if matrix.shape[0] == matrix.shape[1]:
        if any(
            is_definite(signed, True, scope, 0)
            for signed in (normal, build.neg(normal), add(normal, transposed(normal)))
        ):
            return cited(scope, "a definite matrix is invertible")
        determinant = scope.simplify(build.det(normal))
        if determinant.op != "det" and scope.holds(relation("ne", determinant, 0)):
            return cited(scope, "a matrix whose determinant is not zero is invertible")
    return is_definite(mul(transposed(tall), tall), True, scope, 0) and cited(scope, "a definite Gram matrix")
