"""Properties of matrices that follow from how they are put together."""

from collections.abc import Sequence

from quod.prove.order.evidence.facts import facts_about, speaks_of_entries
from quod.prove.order.evidence.intervals import NONNEGATIVE, POSITIVE, REALS, Interval
from quod.prove.order.evidence.nesting import UNDER_INDICES
from quod.prove.order.forms import bare_letters, gap_of, is_zero, product_parts, transposed
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.node import Node
from quod.tree.walk import instance

_PRODUCTS = ("mul", "neg", "divide")


def _stated(matrix: Node, scope: Scope) -> set[str]:
    names = set()
    for fact in facts_about(matrix, scope).others:
        if fact.op == "property" and fact.args[0] == matrix:
            names.add(fact.name)
        elif fact.op in ("succ", "succeq") and matrix in (fact.args[0], gap_of(fact)):
            gap = POSITIVE if fact.op == "succ" else NONNEGATIVE
            if matrix != gap_of(fact):
                gap = gap.plus(definiteness(fact.args[1], scope))
            if gap.low >= 0:
                names.add("positive definite" if gap.positive else "positive semidefinite")
        elif fact.op == "eq" and any(side.op == "identity" for side in fact.args):
            letters = product_parts(fact.args[fact.args[0].op == "identity"])[2]
            names |= {"full column rank"} if letters[-1] == matrix else set()
            names |= {"full row rank"} if letters[0] == matrix else set()
    return names


def _sign(number: Node, scope: Scope) -> Interval:
    if scope.evident(build.relation("gt", number, 0)):
        return POSITIVE
    return NONNEGATIVE if scope.evident(build.relation("ge", number, 0)) else REALS


def _sign_of_entries(vector: Node, scope: Scope) -> Interval:
    if vector.op == "symbol" and not speaks_of_entries(vector, scope):
        return REALS
    inner, index = scope.index(build.ONE, vector.shape[0])
    each = instance(vector, index) if vector.op == "tabulate" else build.entry(vector, index)
    return UNDER_INDICES.enter(lambda: _sign(each, inner), REALS)


def _weakest(*signs: Interval) -> Interval:
    return REALS if REALS in signs else NONNEGATIVE if NONNEGATIVE in signs else POSITIVE


def definiteness(matrix: Node, scope: Scope) -> Interval:
    """POSITIVE if it is positive definite, NONNEGATIVE if semidefinite, and otherwise REALS."""
    if not matrix.shape:
        return _sign(matrix, scope)
    if matrix.shape[0] != matrix.shape[1]:
        return REALS

    def compute() -> Interval:
        scope.spend(3)
        stated = _stated(matrix, scope)
        if "positive definite" in stated:
            return POSITIVE
        found = _definiteness(matrix, scope).meet(NONNEGATIVE if "positive semidefinite" in stated else REALS)
        return POSITIVE if found == NONNEGATIVE and _stated_regular(matrix, scope) else found

    return scope.remember(("definiteness", matrix), compute, REALS)


def _stated_regular(matrix: Node, scope: Scope) -> bool:
    names = _stated(matrix, scope) & {"invertible", "orthogonal", "full column rank", "full row rank"}
    return bool(names) or any(
        form.keys() == {build.det(matrix)} for form in facts_about(matrix, scope).nonzero
    )


def _definiteness(matrix: Node, scope: Scope) -> Interval:
    args = matrix.args
    match matrix.op:
        case "identity":
            return POSITIVE
        case "zeros" | "ones":
            return NONNEGATIVE
        case "covariance" if args[0] == args[1]:
            return NONNEGATIVE
        case "add":
            signs = [definiteness(arg, scope) for arg in args]
            return REALS if REALS in signs else POSITIVE if POSITIVE in signs else NONNEGATIVE
        case "inverse":
            return REALS if definiteness(args[0], scope) == REALS else POSITIVE
        case "matrix_power" if (
            args[1].op == "number" and args[1].value % 2 == 0 and is_symmetric(args[0], scope)
        ):
            return POSITIVE if is_injective(args[0], scope) else NONNEGATIVE
        case "transpose" | "matrix_power":
            return definiteness(args[0], scope)
        case "hadamard":  # Schur's product theorem
            return _weakest(*(definiteness(arg, scope) for arg in args))
        case "diag":
            return _sign_of_entries(args[0], scope)
        case "sum":
            inner, _, body = scope.inside(matrix)
            inhabited = args[2] == build.INFINITY or scope.evident(build.relation("le", *args[1:3]))
            return _weakest(definiteness(body, inner), POSITIVE if inhabited else NONNEGATIVE)
        case op if op in _PRODUCTS:
            coefficient, numbers, letters = product_parts(matrix)
            if (found := definiteness_of_word(letters, scope)) != REALS:
                return _weakest(found, _sign(build.mul(coefficient, *numbers), scope))
    return REALS


def mirrors(first: Node, second: Node, scope: Scope) -> bool:
    """Whether one is the other's transpose."""
    if first == second:
        return is_symmetric(first, scope)
    if first.op == second.op == "inverse":
        return mirrors(first.args[0], second.args[0], scope)
    if first.op == second.op == "add" and len(first.args) == len(second.args):
        return all(mirrors(a, b, scope) for a, b in zip(first.args, second.args, strict=True))
    if first.op in _PRODUCTS or second.op in _PRODUCTS:
        (a, left, word), (b, right, other) = product_parts(first), product_parts(second)
        same = (a, left, len(word)) == (b, right, len(other))
        return same and all(mirrors(x, y, scope) for x, y in zip(word, reversed(other), strict=True))
    return transposed(first) == second


def definiteness_of_word(letters: Sequence[Node], scope: Scope) -> Interval:
    """Of B^T M B, from that of M."""
    if len(letters) < 2:
        return definiteness(letters[0], scope) if letters else POSITIVE
    if not mirrors(letters[0], letters[-1], scope):
        return REALS
    middle = letters[1:-1]
    found = definiteness(build.mul(*middle), scope) if middle else POSITIVE
    return _weakest(
        found, POSITIVE if found == POSITIVE and is_injective(letters[-1], scope) else NONNEGATIVE
    )


def sign_of_spectrum(node: Node, scope: Scope) -> Interval:
    """Of a trace or a determinant. A product of two semidefinite matrices has no negative eigenvalue."""
    matrix = node.args[0]
    found = definiteness(matrix, scope)
    letters = bare_letters(matrix)
    if found == POSITIVE or len(letters) < 2:
        return found
    for word in (letters[turn:] + letters[:turn] for turn in range(len(letters))):
        size = word[0].shape[0]
        if size == build.ONE or (node.op == "det" and size != matrix.shape[0]):
            continue
        for cut in (cut for cut in range(len(word)) if word[cut].shape[0] == size):
            if (first := definiteness_of_word(word[:cut], scope)) != REALS:
                second = definiteness_of_word(word[cut:], scope)
                if node.op == "trace" and second != REALS and _is_nonzero_form(word[cut:], scope):
                    second = POSITIVE
                found = found.meet(_weakest(first, second))
    return found


def _is_nonzero_form(letters: Sequence[Node], scope: Scope) -> bool:
    """Of B^T M B."""
    definite = len(letters) > 1 and definiteness(build.mul(*letters[1:-1]), scope) == POSITIVE
    return definite and is_nonzero(letters[-1], scope)


def is_symmetric(matrix: Node, scope: Scope) -> bool:
    if not matrix.shape or matrix.shape[0] != matrix.shape[1]:
        return not matrix.shape
    return scope.remember(("symmetric", matrix), lambda: _is_symmetric(matrix, scope), False)


def _is_symmetric(matrix: Node, scope: Scope) -> bool:
    args = matrix.args
    if _stated(matrix, scope) & {"symmetric", "positive definite", "positive semidefinite", "diagonal"}:
        return True
    match matrix.op:
        case "identity" | "zeros" | "ones" | "diag":
            return True
        case "covariance":
            return args[0] == args[1]
        case "add":
            return len(set(args)) == len(args) and _pair_off(
                [a for a in args if not is_symmetric(a, scope)], scope
            )
        case "hadamard" | "apply":
            return all(is_symmetric(arg, scope) for arg in args)
        case "inverse" | "transpose" | "matrix_power" | "expectation":
            return is_symmetric(args[0], scope)
        case "sum":
            inner, _, body = scope.inside(matrix)
            return is_symmetric(body, inner)
        case op if op in _PRODUCTS:
            letters = product_parts(matrix)[2]
            return all(mirrors(a, b, scope) for a, b in zip(letters, reversed(letters), strict=True))
    return False


def _pair_off(parts: list[Node], scope: Scope) -> bool:
    while parts:
        first = parts.pop()
        partner = next((part for part in parts if mirrors(first, part, scope)), None)
        if partner is None:
            return False
        parts.remove(partner)
    return True


def is_injective(matrix: Node, scope: Scope) -> bool:
    """Whether it has full column rank: a square matrix is then invertible, and a vector is not zero."""
    if not matrix.shape:
        return scope.evident(build.relation("ne", matrix, 0))
    return scope.remember(("injective", matrix), lambda: _is_injective(matrix, scope), False)


def _is_injective(matrix: Node, scope: Scope) -> bool:
    args, square = matrix.args, matrix.shape[0] == matrix.shape[1]
    if "full column rank" in _stated(matrix, scope):
        return True
    if square and (_stated_regular(matrix, scope) or definiteness(matrix, scope) == POSITIVE):
        return True
    if build.is_vector(matrix) and is_nonzero(matrix, scope):
        return True
    match matrix.op:
        case "inverse":
            return True
        case "transpose" if not square:
            return "full row rank" in _stated(args[0], scope)
        case "transpose" | "matrix_power" | "column":
            return is_injective(args[0], scope)
        case "diag":
            inner, index = scope.index(build.ONE, matrix.shape[0])
            return is_injective(build.entry(args[0], index), inner)
        case op if op in _PRODUCTS:
            coefficient, numbers, letters = product_parts(matrix)
            if square and len(letters) > 1 and not bare_letters(matrix):
                letters = (build.mul(*letters),)
            return bool(coefficient) and all(is_injective(part, scope) for part in numbers + letters)
    gram = build.mul(transposed(matrix), matrix)
    return bool(gram.shape) and (_stated_regular(gram, scope) or "positive definite" in _stated(gram, scope))


def is_nonzero(array: Node, scope: Scope) -> bool:
    facts = facts_about(array, scope)
    for fact in facts.others:
        if fact.op == "ne" and (array in (gap_of(fact), gap_of(Node("ne", fact.args[::-1])))):
            return True
    if not build.is_vector(array):
        return not is_zero(array) and is_injective(array, scope)
    if array.op == "column" and is_injective(array.args[0], scope):
        return True
    sizes = (build.mul(transposed(array), array), *(build.norm(array, kind) for kind in ("1", "2", "inf")))
    for size in sizes:
        if any(form.keys() == {size} for form in facts.nonzero):
            return True
        for form, strict in facts.inequalities.get(size, ()):
            floor = -form.get(build.ONE, 0)
            if form.keys() <= {size, build.ONE} and form[size] > 0 and (floor > 0 or (strict and not floor)):
                return True
    if array.op in _PRODUCTS and len(letters := product_parts(array)[2]) > 1:
        coefficient, numbers, _ = product_parts(array)
        if coefficient and all(is_injective(part, scope) for part in numbers + letters):
            return True
    return _sign_of_entries(array, scope) == POSITIVE


def has_property(name: str, matrix: Node, scope: Scope) -> bool:
    match name:
        case "symmetric":
            return is_symmetric(matrix, scope)
        case "positive definite":
            return definiteness(matrix, scope) == POSITIVE
        case "positive semidefinite":
            return definiteness(matrix, scope) != REALS
        case "invertible" | "full column rank":
            return is_injective(matrix, scope)
        case "full row rank":
            return is_injective(transposed(matrix), scope)
    if name in _stated(matrix, scope) or matrix.op == "identity":
        return True
    if name == "diagonal" and (not matrix.shape or matrix.op in ("diag", "zeros")):
        return True
    closed_under = ("mul", "neg", "transpose", "inverse", *(("add",) if name == "diagonal" else ()))
    return matrix.op in closed_under and all(has_property(name, arg, scope) for arg in matrix.args)
