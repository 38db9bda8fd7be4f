"""Dense matrices of reals or terms."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from flint import acb_mat, arb_mat, fmpq, fmpq_mat

from quod.refute.exact.meter import Singular, Unknown, spend
from quod.refute.exact.reals import (
    ONE,
    ZERO,
    Real,
    finite,
    is_exactly,
    is_real,
    is_whole,
    settle,
    sign,
    whole,
)
from quod.refute.exact.terms import Scalar, divide, equal, greater, power, product, square_root, total

MAX_ENTRIES = 250_000


@dataclass(frozen=True, eq=False)
class Matrix:
    rows: list[list[Scalar]]

    @staticmethod
    def tabulate(height: int, width: int, entry: Callable[[int, int], Scalar]) -> "Matrix":
        if min(height, width) < 1:
            raise Unknown("an array would be empty")
        if height * width > MAX_ENTRIES:
            raise Unknown(f"a {height} × {width} array is past the limit of {MAX_ENTRIES:,} entries")
        spend(2 * height * width)
        return Matrix([[entry(i, j) for j in range(width)] for i in range(height)])

    @staticmethod
    def column(entries: Iterable[Scalar]) -> "Matrix":
        return Matrix([[entry] for entry in entries])

    @staticmethod
    def identity(size: int) -> "Matrix":
        return Matrix.tabulate(size, size, lambda i, j: ONE if i == j else ZERO)

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def entries(self) -> list[Scalar]:
        return [entry for row in self.rows for entry in row]

    @property
    def is_rational(self) -> bool:
        return all(type(entry) is fmpq for row in self.rows for entry in row)

    @property
    def transposed(self) -> "Matrix":
        return Matrix([list(column) for column in zip(*self.rows, strict=True)])

    @property
    def diagonal(self) -> list[Scalar]:
        return [row[k] for k, row in enumerate(self.rows)]

    def scaled(self, factor: Scalar) -> "Matrix":
        return Matrix.tabulate(self.height, self.width, lambda i, j: settle(factor * self.rows[i][j]))

    def __add__(self, other: "Matrix") -> "Matrix":
        return Matrix.tabulate(self.height, self.width, lambda i, j: self.rows[i][j] + other.rows[i][j])

    def __sub__(self, other: "Matrix") -> "Matrix":
        return self + other.scaled(-ONE)

    def __matmul__(self, other: "Matrix") -> "Matrix":
        volume = self.height * self.width * other.width
        if self.is_rational and other.is_rational:
            spend(10 + volume // 8)
            return _from_flint(fmpq_mat(self.rows) * fmpq_mat(other.rows))
        spend(volume)
        columns = other.transposed.rows
        return Matrix.tabulate(self.height, other.width, lambda i, j: dot(self.rows[i], columns[j]))


def as_matrix(value: Scalar | Matrix) -> Matrix:
    return value if isinstance(value, Matrix) else Matrix([[value]])


def entrywise(function: Callable[..., Scalar], *values: Scalar | Matrix) -> Scalar | Matrix:
    """A number among matrices stands for every entry."""
    shaped = next((value for value in values if isinstance(value, Matrix)), None)
    if shaped is None:
        return function(*values)
    return Matrix.tabulate(
        shaped.height,
        shaped.width,
        lambda i, j: function(*(v.rows[i][j] if isinstance(v, Matrix) else v for v in values)),
    )


def dot(first: Iterable[Scalar], second: Iterable[Scalar]) -> Scalar:
    return total(a * b for a, b in zip(first, second, strict=True))


def _from_flint(matrix: Real) -> Matrix:
    rows = matrix.tolist()
    return Matrix.tabulate(len(rows), len(rows[0]), lambda i, j: settle(rows[i][j]))


def _to_flint(matrix: Matrix) -> Real | None:
    spend(10 + matrix.height * matrix.width * (1 + min(matrix.height, matrix.width) // 2))
    if matrix.is_rational:
        return fmpq_mat(matrix.rows)
    return arb_mat(matrix.rows) if all(map(is_real, matrix.entries)) else None


def _invariants(matrix: Matrix) -> tuple[list[Scalar], Matrix]:
    """The sums of the principal minors of each order, and the adjugate: Faddeev-LeVerrier, with no pivots."""
    identity = Matrix.identity(matrix.height)
    adjugate, sums = identity, []
    for order in range(1, matrix.height + 1):
        step = matrix @ adjugate
        sums.append(total(step.diagonal) * fmpq(1, order))
        if order < matrix.height:
            adjugate = identity.scaled(sums[-1]) - step
    return sums, adjugate


def determinant(matrix: Matrix) -> Scalar:
    numeric = _to_flint(matrix)
    return _invariants(matrix)[0][-1] if numeric is None else settle(numeric.det())


def inverse(matrix: Matrix) -> Matrix:
    numeric = _to_flint(matrix)
    if numeric is None:
        sums, adjugate = _invariants(matrix)
        return adjugate.scaled(divide(ONE, sums[-1]))
    try:
        return _from_flint(numeric.inv())
    except ZeroDivisionError:
        raise Singular("an inverted matrix is singular") from None


def _fractional_power(symmetric: Matrix, exponent: Real) -> Matrix:
    """By Sylvester's formula."""
    if not symmetric.is_rational:
        raise Unknown("a root of a matrix with irrational entries")
    distinct = list({id(value): value for value in eigenvalues(symmetric)}.values())
    if sign(distinct[-1]) not in (0, 1):
        raise Unknown("a root of a matrix that is not positive semidefinite")
    identity = Matrix.identity(symmetric.height)
    result = identity.scaled(ZERO)
    for value in distinct:
        part = identity.scaled(power(value, exponent))
        for other in (other for other in distinct if other is not value):
            part = part @ (symmetric - identity.scaled(other)).scaled(divide(ONE, value - other))
        result = result + part
    return result


def matrix_power(matrix: Matrix, exponent: Real) -> Matrix:
    if not is_whole(finite(exponent)):
        return _fractional_power(matrix, exponent)
    if exponent < 0:
        return matrix_power(inverse(matrix), -exponent)
    result = Matrix.identity(matrix.height)
    for bit in f"{whole(exponent):b}":
        result = result @ result @ matrix if bit == "1" else result @ result
    return result


def rank(matrix: Matrix) -> int:
    if not matrix.is_rational:
        raise Unknown("the rank of a matrix with irrational entries")
    return int(_to_flint(matrix).rank())  # type: ignore[union-attr]


def eigenvalues(matrix: Matrix) -> list[Real]:
    """Of a symmetric matrix, largest first."""
    spend(100 * matrix.height**2)
    if matrix.height == 1:
        return matrix.entries
    if is_exactly(has_property("symmetric", matrix), ZERO):
        raise Unknown("the eigenvalues of a matrix that is not symmetric")
    if not matrix.is_rational:
        try:
            found = [root.real for root in acb_mat([list(map(finite, row)) for row in matrix.rows]).eig()]
        except ValueError:
            raise Unknown("eigenvalues could not be separated") from None
    else:
        found = []
        for factor, times in fmpq_mat(matrix.rows).charpoly().factor()[1]:
            if factor.degree() == 1:
                found += [-factor[0] / factor[1]] * times
            else:
                found += [root.real for root, _ in factor.complex_roots()] * times
    found.sort(key=lambda root: -(root if type(root) is fmpq else root.mid().fmpq()))
    if any(a is not b and sign(a - b) is None for a, b in pairwise(found)):
        raise Unknown("eigenvalues could not be separated")
    return found


def singular_values(matrix: Matrix, count: int) -> list[Real]:
    small = matrix if matrix.height >= matrix.width else matrix.transposed
    values = [square_root(value) for value in eigenvalues(small.transposed @ small)]
    return (values + [ZERO] * count)[:count]


def solve(rows: list[list[Real]], targets: list[Real]) -> tuple[list[Real], int] | None:
    """One solution of a linear system, zero in its free unknowns, and the rank; None if there is none."""
    width = len(rows[0]) if rows else 0
    pending = [[*map(finite, row), finite(target)] for row, target in zip(rows, targets, strict=True)]
    solved: dict[int, list[Real]] = {}
    for column in range(width):
        place = next((k for k, row in enumerate(pending) if sign(row[column])), None)
        if place is None:
            continue
        pivot = pending.pop(place)
        pivot = [settle(entry / pivot[column]) for entry in pivot]
        for row in (*pending, *solved.values()):
            if sign(factor := row[column]) != 0:
                spend(width)
                row[:] = [settle(entry - factor * step) for entry, step in zip(row, pivot, strict=True)]
                row[column] = ZERO
        solved[column] = pivot
    if any(sign(entry) is None for row in pending for entry in row):
        raise Unknown("the rank of a linear system could not be decided")
    if any(sign(row[-1]) for row in pending):
        return None
    return [solved[k][-1] if k in solved else ZERO for k in range(width)], len(solved)


def entries_of(value: Scalar | Matrix | tuple[Matrix, ...]) -> list[Scalar]:
    if isinstance(value, tuple):
        return [entry for member in value for entry in member.entries]
    return as_matrix(value).entries


def same(first: Scalar | Matrix, second: Scalar | Matrix) -> Scalar:
    return product(as_matrix(entrywise(equal, first, second)).entries)


def has_property(name: str, matrix: Matrix) -> Scalar:
    """The condition's value."""
    match name:
        case "symmetric":
            return product(
                equal(row[j], matrix.rows[j][i]) for i, row in enumerate(matrix.rows) for j in range(i)
            )
        case "diagonal":
            rows = enumerate(matrix.rows)
            return product(equal(entry, ZERO) for i, row in rows for j, entry in enumerate(row) if i != j)
        case "orthogonal":
            return same(matrix.transposed @ matrix, Matrix.identity(matrix.width))
        case "invertible":
            return ONE - equal(determinant(matrix), ZERO)
        case "full column rank":
            return has_property("invertible", matrix.transposed @ matrix)
        case "full row rank":
            return has_property("invertible", matrix @ matrix.transposed)
    return has_property("symmetric", matrix) * is_positive(matrix, name == "positive definite")


def is_positive(symmetric: Matrix, strictly: bool) -> Scalar:
    if symmetric.is_rational:
        coefficients = _to_flint(symmetric).charpoly().coeffs()  # type: ignore[union-attr]
        minors = [c * (-1) ** k for k, c in enumerate(coefficients[::-1])]
    else:
        minors = _invariants(symmetric)[0]
    return product(greater(minor, ZERO) if strictly else ONE - greater(ZERO, minor) for minor in minors)
