"""Rational arrays with a structure: orthonormal, positive definite, of low rank, sorted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import gt, lt

from flint import fmpq

from quod.refute.exact import matrices, terms
from quod.refute.exact.matrices import Matrix, as_matrix
from quod.refute.exact.reals import ONE, ZERO, Real, is_real
from quod.refute.exact.terms import Scalar, Variable
from quod.refute.points.demands import Atom, Demands, against_known, is_part
from quod.refute.points.draws import LINE, NONNEGATIVE, POSITIVE, Domain, Draws, Key
from quod.tree import build
from quod.tree.node import Node

_SMALL = Domain(fmpq(-3), fmpq(3), integer=True)
_BITS = Domain(ZERO, ONE, integer=True)
# Orthogonal, and its first columns sum to zero, as those of centred data do.
_CONTRASTS = Matrix(
    [[fmpq(x, 2) for x in row] for row in ((1, 1, 1, 1), (1, -1, -1, 1), (-1, 1, -1, 1), (-1, -1, 1, 1))]
)


@dataclass(frozen=True)
class Maker:
    draws: Draws
    key: Key
    height: int
    width: int
    aligned: bool = False  # all arrays share one spectrum and, for each size, one orthonormal basis
    entries: Domain = LINE

    def numbers(self, label: str, count: int, domain: Domain = LINE) -> list[Real]:
        return [self.draws.number((*self.key, label, k), domain) for k in range(count)]

    def where(self, kept: Callable[[int, int], bool], diagonal: Domain = LINE) -> Matrix:
        def entry(i: int, j: int) -> Real:
            return (
                self.draws.number(
                    (*self.key, i, j), diagonal if i == j and diagonal != LINE else self.entries
                )
                if kept(i, j)
                else ZERO
            )

        return Matrix.tabulate(self.height, self.width, entry)

    def diagonal(self, domain: Domain = LINE) -> Matrix:
        if not self.aligned:
            return self.where(lambda i, j: i == j, domain)
        count = min(self.height, self.width)
        values = sorted((self.draws.number(("spectrum", k), POSITIVE) for k in range(count)), reverse=True)
        return Matrix.tabulate(self.height, self.width, lambda i, j: values[i] if i == j else ZERO)

    def symmetric(self, side: int = 1) -> Matrix:
        upper = self.where(lambda i, j: i < j or (i == j and side > 0)).rows
        return Matrix.tabulate(
            self.height, self.width, lambda i, j: upper[i][j] if i <= j else side * upper[j][i]
        )

    def orthogonal(self, label: str, size: int) -> Matrix:
        """A product of Householder reflections."""
        if self.aligned and size == 4 and self.draws.pick(("basis", "contrasts"), (True, False)):
            return _CONTRASTS
        if self.aligned:
            return Maker(self.draws, ("basis", size), size, size).orthogonal("turn", size)
        result = Matrix.identity(size)
        for turn in range(self.draws.pick((*self.key, label), (2, 1, 0, 3))):
            v = self.numbers(f"{label} {turn}", size, _SMALL)
            if length := matrices.dot(v, v):
                mirror = Matrix.column(v)
                result = result - (result @ mirror @ mirror.transposed).scaled(2 / length)
        return result

    def orthonormal(self) -> Matrix:
        """Columns, or rows if there are fewer of those."""
        if self.width == 1 and self.height in (4, 9) and self.draws.pick((*self.key, "level"), (False, True)):
            return Matrix.column([terms.power(fmpq(self.height), fmpq(-1, 2))] * self.height)
        square = self.orthogonal("turn", max(self.height, self.width)).rows
        first = (
            self.draws.pick((*self.key, "column"), range(self.height))
            if self.aligned and self.width == 1
            else 0
        )
        return Matrix([row[first : first + self.width] for row in square[: self.height]])

    def spectral(self, domain: Domain = LINE) -> Matrix:
        """Symmetric, with rational eigenvalues and eigenvectors."""
        basis = self.orthogonal("turn", self.height)
        return basis @ self.diagonal(domain) @ basis.transposed

    def decomposed(self) -> Matrix:
        """With rational singular values and vectors."""
        return (
            self.orthogonal("left", self.height)
            @ self.diagonal()
            @ self.orthogonal("right", self.width).transposed
        )

    def positive(self, strictly: bool) -> Matrix:
        domain = POSITIVE if strictly else NONNEGATIVE
        kind = self.draws.pick((*self.key, "positive"), ("factored", "diagonal", "spectral", "projection"))
        if kind == "factored":
            lower = self.where(lambda i, j: i >= j, domain)
            return lower @ lower.transposed
        if kind == "diagonal":
            return self.diagonal(domain)
        return self.spectral(_BITS if kind == "projection" and not strictly else domain)

    def similar(self, model: Matrix) -> Matrix:
        basis = Matrix.identity(self.height) + Maker(
            self.draws, (*self.key, "basis"), self.height, self.width
        ).where(gt)
        return basis @ model @ matrices.inverse(basis)

    def rank_one(self) -> Matrix:
        return Matrix.column(self.numbers("left", self.height)) @ Matrix([self.numbers("right", self.width)])

    def special(self, kind: str) -> Matrix:
        return _SPECIAL[kind](self)


_SPECIAL: dict[str, Callable[[Maker], Matrix]] = {
    "diagonal": Maker.diagonal,
    "rank one": Maker.rank_one,
    "orthonormal": Maker.orthonormal,
    "singular values": Maker.decomposed,
    "symmetric": Maker.symmetric,
    "spectral": Maker.spectral,
    "projection": lambda maker: maker.spectral(_BITS),
    "oblique projection": lambda maker: maker.similar(maker.diagonal(_BITS)),
    "nilpotent": lambda maker: maker.similar(maker.where(lt)),
    "skew": lambda maker: maker.symmetric(-1),
    "triangular": lambda maker: maker.where(lambda i, j: i <= j),
    "positive": lambda maker: maker.positive(strictly=True),
}
_OBLONG = ("", "", "", "diagonal", "rank one", "orthonormal", "singular values")
_SQUARE = ("", "", "", "", "", *_SPECIAL)


def _with_properties(maker: Maker, properties: set[str]) -> Matrix | None:
    definite = "positive definite" in properties
    signed = definite or "positive semidefinite" in properties
    if "diagonal" in properties:
        return maker.diagonal(POSITIVE if definite else NONNEGATIVE if signed else LINE)
    if "orthogonal" in properties:
        return maker.orthonormal()
    if maker.aligned:
        return maker.decomposed()
    if signed:
        return maker.positive(definite)
    if "symmetric" in properties:
        kinds = ("symmetric", "symmetric", "spectral", "diagonal", "projection", "positive")
        return maker.special(maker.draws.pick((*maker.key, "kind"), kinds))
    return None


def _gram(node: Node, names: frozenset[str]) -> tuple[Node, bool] | None:
    """The part whose length or Gram matrix this is, and whether it is a square rather than a length."""
    if node.op == "power" and node.args[1] == build.TWO and node.args[0].op == "norm":
        found = _gram(node.args[0], names)
        return found and (found[0], True)
    if node.op == "norm" and node.name == "2" and is_part(node.args[0], names):
        return node.args[0], False
    if node.op == "mul" and len(node.args) == 2 and is_part(node.args[0], names):
        first, second = node.args
        if first == build.transpose(second) or second == build.transpose(first):
            return second, True
    return None


def _scaled_orthonormal(atom: Atom, names: frozenset[str]) -> tuple[Node, Real] | None:
    found = against_known(atom.node, names) if atom.node.op == "eq" else None
    gram = found and _gram(found[1], names)
    if not found or not gram:
        return None
    level = atom.scope.matrix(found[2]).rows[0][0]
    if not is_real(level) or not level > 0:
        return None
    scale = terms.square_root(level) if gram[1] else level
    return (gram[0], scale) if type(scale) is fmpq else None


def _offset(atom: Atom, names: frozenset[str]) -> tuple[Node, Matrix, int] | None:
    """For `A ⪰ B`: the part, the known matrix, and on which side of it the part lies."""
    if atom.node.op in ("succ", "succeq"):
        for side, (part, known) in ((1, atom.node.args), (-1, atom.node.args[::-1])):
            if is_part(part, names) and names.isdisjoint(known.free):
                return part, atom.scope.matrix(known), side
    return None


def _structured(demands: Demands, draws: Draws, key: Key, aligned: bool) -> Iterator[tuple[Matrix, Matrix]]:
    """Matrices of unknowns, each with values for them. A later one overrides an earlier."""

    def maker(unknowns: Matrix) -> Maker:
        first = unknowns.rows[0][0]
        return Maker(
            draws,
            (*key, *demands.keys[first]),
            unknowns.height,
            unknowns.width,
            aligned,
            demands.domains[unknowns.rows[0][-1]],
        )

    properties: dict[tuple[Variable, ...], tuple[Matrix, set[str]]] = {}
    for atom in demands.others:
        if atom.node.op == "property" and is_part(atom.node.args[0], demands.names):
            unknowns = atom.scope.matrix(atom.node.args[0])
            properties.setdefault(tuple(unknowns.entries), (unknowns, set()))[1].add(atom.node.name)
    for unknowns, names in properties.values():
        if values := _with_properties(maker(unknowns), names):
            yield unknowns, values
    for atom in demands.others:
        if orthonormal := _scaled_orthonormal(atom, demands.names):
            unknowns = atom.scope.matrix(orthonormal[0])
            yield unknowns, maker(unknowns).orthonormal().scaled(orthonormal[1])
        elif offset := _offset(atom, demands.names):
            unknowns, (_, known, side) = atom.scope.matrix(offset[0]), offset
            if side < 0 and properties and draws.pick((*key, "fraction"), (True, False)):
                yield unknowns, known.scaled(draws.number((*key, "share"), Domain(ZERO, ONE, (ZERO, ONE))))
            else:
                yield unknowns, known + maker(unknowns).positive(atom.node.op == "succ").scaled(fmpq(side))


def _unconstrained(unknowns: Matrix, demands: Demands, draws: Draws, key: Key, aligned: bool) -> list[Real]:
    entries = unknowns.entries
    key = (*key, *demands.keys[entries[0]])
    if min(unknowns.height, unknowns.width) > 1 and demands.domains[entries[0]] == LINE:
        kinds = _SQUARE if unknowns.height == unknowns.width else _OBLONG
        if kind := "singular values" if aligned else draws.pick((*key, "special"), kinds):
            return Maker(draws, key, unknowns.height, unknowns.width, aligned).special(kind).entries
    places = [(i, j) for i in range(unknowns.height) for j in range(unknowns.width)]
    values = [
        draws.number((*key, *place), demands.domains[x]) for place, x in zip(places, entries, strict=True)
    ]
    if len(values) > 1:
        match draws.pick((*key, "order"), ("", "", "", "", "level", "spike", "rising", "falling")):
            case "level":
                return values[:1] * len(values)
            case "spike":
                return values[:1] + values[1:2] * (len(values) - 1)
            case "rising" | "falling" as order:
                return sorted(values, reverse=order == "falling")
    return values


def first_guess(demands: Demands, draws: Draws, key: Key, aligned: bool) -> dict[Variable, Scalar]:
    """Values within the bounds and with the structure that is asked for; equations are still to be solved."""
    entries: dict[Variable, Scalar] = {}
    for unknowns, values in _structured(demands, draws, key, aligned):
        entries.update(zip(unknowns.entries, values.entries, strict=True))
    for value in demands.blanks.values():
        for unknowns in value if isinstance(value, tuple) else [as_matrix(value)]:
            if any(x not in entries for x in unknowns.entries):
                guess = zip(
                    unknowns.entries, _unconstrained(unknowns, demands, draws, key, aligned), strict=True
                )
                entries = dict(guess) | entries
    return entries
