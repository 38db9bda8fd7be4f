"""The one node type, and what each operator means.

A shape is `()` for a number or a proposition, else `(rows, columns)` of size nodes. A vector is a column,
and a 1 x 1 array is a number. Indices start at 1. Nodes are made by `build`, which checks shapes.

A symbol's name is its LaTeX in one canonical spelling (`\\hat{w}`, `\\mu_1`). A family's name ends in `_`:
numbers `a_1..a_n` are the vector `a_`, read by `entry`; vectors `x_1..x_n` are the rows of the matrix `x_`,
read by `row`; matrices `A_1..A_n` are read by `member`, and `A_` has the shape of one of them.

leaves       number(value) · symbol(name) · constant(name: pi, e, inf) · identity · ones · zeros
arithmetic   add(a, ...) · neg(a) · mul(a, ...), from the left, numbers commuting · divide(a, number)
             power(number, number) · apply(name; a, ...), a function of `tables`, entry by entry
             call(name; a, ...), a declared function · indicator(P)
             cases(P, a, Q, b, ...), the first that holds; undefined if none does
matrices     transpose · inverse · matrix_power(A, k) · trace · det · rank · hadamard(A, B)
             diag(vector) · diagonal(matrix) · norm(name: 1, 2, inf of a vector; F, spectral of a matrix)
             entry(v, i) · entry(A, i, j) · row(A, i), as a column · column(A, j) · member(A_, i)
             block(value: blocks in a row; the blocks row by row)
ranges       (index, low, high, body): sum · product · max_over · min_over · integral · forall
             tabulate(i, 1, n, body), the vector of numbers, or the matrix whose rows are the vectors
             A range of integers is empty when high < low. Its body may be only(P, body).
calculus     limit(name: side "", + or -; x, point, body) · at(x, point, body), body where x is point
             (variable, body), the variable staying free: derivative, by a number or an entry · gradient
             hessian · jacobian, with a row for each entry of body
optima       (variable, domain P, body): minimum · maximum · argmin · argmax
chance       expectation(a) · variance(a) · covariance(a, b) · probability(P), each with an optional last
             argument to condition on: an event, a random quantity, or tuple(a, ...) of them
             median(a) · law(name; parameters), a distribution of `tables`
claims       eq · ne · lt · le · gt · ge, orders between numbers only · succ · succeq
             approx(value: decimal places; a, number) · chain(relation, ...) · true · integer(a)
             and · or · not · implies · iff · property(name; A) · behaves(name; variable, body)
givens only  distributed(a, law) · independent(a, b, ...) · independent_members(family)
             identical_members(family) · eigenvalues(family, S) · singular_values(family, X)
             function_property(name; the function's symbol)
spellings    removed by `walk.unfold`: named(name; meaning, the call's arguments...), a use of a definition
             root(a, n) · log_base(a, b) · inner(u, v) · only, but in max_over and min_over
"""

from fractions import Fraction
from typing import Any

from quod.errors import Span

RANGES = frozenset({"sum", "product", "max_over", "min_over", "integral", "forall", "tabulate"})
OPTIMA = frozenset({"minimum", "maximum", "argmin", "argmax"})
DERIVATIVES = frozenset({"derivative", "gradient", "hessian", "jacobian"})
MOMENTS = frozenset({"expectation", "variance", "covariance", "probability", "median"})
ORDERS = frozenset({"lt", "le", "gt", "ge"})
RELATIONS = ORDERS | {"eq", "ne", "succ", "succeq", "approx"}
CONNECTIVES = frozenset({"and", "or", "not", "implies", "iff", "chain", "true"})
PROPOSITIONS = RELATIONS | CONNECTIVES | {
    "forall", "integer", "property", "behaves", "distributed", "independent", "independent_members",
    "identical_members", "eigenvalues", "singular_values", "function_property",
}  # fmt: skip
PROPERTIES = (
    "symmetric", "positive definite", "positive semidefinite", "invertible", "orthogonal", "diagonal",
    "full column rank", "full row rank",
)  # fmt: skip
BEHAVIOURS = (
    "convex", "concave", "strictly convex", "strictly concave", "increasing", "decreasing",
    "nondecreasing", "nonincreasing",
)  # fmt: skip

# A binder's variable is its first argument; this is the first of the arguments in which it is bound.
BOUND_FROM = dict.fromkeys(RANGES, 3) | dict.fromkeys(OPTIMA, 1) | {"limit": 2, "at": 2}

Shape = tuple["Node", ...]
_NO_VALUE = Fraction(0)


class Node:
    """Immutable, and compared by structure; the span takes no part in that."""

    __slots__ = ("_free", "_hash", "_key", "args", "name", "op", "shape", "span", "value")

    def __init__(
        self,
        op: str,
        args: tuple["Node", ...] = (),
        name: str = "",
        value: Fraction = _NO_VALUE,
        shape: Shape = (),
        span: Span | None = None,
    ) -> None:
        self.op = op
        self.args = args
        self.name = name
        self.value = value
        self.shape = shape
        self.span = span
        self._hash = hash((op, args, name, value.numerator, value.denominator, shape))
        self._free: frozenset[str] | None = None
        self._key = ""

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Node)
            and self._hash == other._hash
            and self.op == other.op
            and self.name == other.name
            and self.args == other.args
            and self.shape == other.shape
            and (self.value is other.value or self.value == other.value)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # Hashes of strings differ between processes, so the cached one must not travel.
        return Node, (self.op, self.args, self.name, self.value, self.shape, self.span)

    def __repr__(self) -> str:
        return self.key

    @property
    def key(self) -> str:
        """The structure as text: an order on nodes that is the same in every process."""
        if not self._key:
            if self.op in ("number", "symbol"):
                self._key = self.name or str(self.value)
            else:
                parts = ", ".join(part.key for part in self.args or self.shape)
                self._key = f"{self.op}{':' + self.name if self.name else ''}{self.value or ''}({parts})"
        return self._key

    @property
    def free(self) -> frozenset[str]:
        """The names of the free symbols, with sizes and declared functions."""
        if self._free is None:
            split = BOUND_FROM.get(self.op)
            if split is None:
                names = {self.name} if self.op in ("symbol", "call") else set()
                outer = self.args
            else:
                names = set().union(*(arg.free for arg in self.args[split:])) - {self.args[0].name}
                outer = self.args[1:split] + self.args[0].shape
            self._free = frozenset(names.union(*(part.free for part in outer + self.shape)))
        return self._free

    @property
    def ends(self) -> tuple["Node", "Node"]:
        """Of a range."""
        return self.args[1], self.args[2]

    @property
    def is_proposition(self) -> bool:
        return self.op in PROPOSITIONS or (self.op == "named" and self.args[0].is_proposition)

    def located(self, span: Span | None) -> "Node":
        return Node(self.op, self.args, self.name, self.value, self.shape, span)

    def with_args(self, *args: "Node") -> "Node":
        """The same operator on other arguments of the same shapes."""
        return Node(self.op, args, self.name, self.value, self.shape, self.span)
