"""Properties said in words: "is positive definite", "convex", "even"."""

from collections.abc import Callable
from functools import partial

from quod.read import arrays
from quod.read.parser import Parser
from quod.tree import build
from quod.tree.build import ONE, ZERO
from quod.tree.node import BEHAVIOURS, PROPERTIES, Node

_OPENING = ("is", "are", "an", "has", "have", "mutually", "jointly")
_CLOSING = ("matrix", "matrices", "function", "functions", "vector", "number", "numbers")
_SYNONYMS = {
    "psd": "positive semidefinite", "pd": "positive definite", "spd": "positive definite",
    "nonsingular": "invertible", "strictly increasing": "increasing", "strictly decreasing": "decreasing",
    "positivedefinite": "positive definite", "positivesemidefinite": "positive semidefinite",
    "positive semi definite": "positive semidefinite", "nonnegative definite": "positive semidefinite",
    "fullrank": "full rank", "independent and identically distributed": "iid", "integers": "integer",
    "antisymmetric": "skewsymmetric", "skew symmetric": "skewsymmetric",
    "uppertriangular": "upper triangular",    "lowertriangular": "lower triangular",
    "strictly positive": "positive",
}  # fmt: skip


def _integer(x: Node) -> Node:
    return Node("integer", (x,))


def _signed(op: str, x: Node) -> Node:
    return build.relation(op, x, ZERO)


OF_NUMBERS: dict[str, Callable[[Node], Node]] = {
    "positive": partial(_signed, "gt"), "negative": partial(_signed, "lt"), "nonzero": partial(_signed, "ne"),
    "nonnegative": partial(_signed, "ge"), "nonpositive": partial(_signed, "le"), "integer": _integer,
    "even": lambda x: build.logic("and", _integer(x), _integer(build.divide(x, 2))),
    "odd": lambda x: build.logic("and", _integer(x), _integer(build.divide(build.add(x, 1), 2))),
}  # fmt: skip


def _full_rank(matrix: Node) -> Node:
    rows, columns = build.dimensions(matrix)
    if rows == columns:
        return build.has_property("invertible", matrix)
    return build.logic("or", *(build.has_property(f"full {side} rank", matrix) for side in ("column", "row")))


def _is_identity(*factors: Node) -> Node:
    product = build.mul(*factors)
    return build.relation("eq", product, build.identity(build.dimensions(product)[0]))


_OF_ARRAYS: dict[str, Callable[[Node], Node]] = {
    name: partial(build.has_property, name) for name in PROPERTIES
} | {
    "full rank": _full_rank,
    "idempotent": lambda a: build.relation("eq", build.mul(a, a), a),
    "skewsymmetric": lambda a: build.relation("eq", build.transpose(a), build.neg(a)),
    "negative definite": lambda a: build.has_property("positive definite", build.neg(a)),
    "negative semidefinite": lambda a: build.has_property("positive semidefinite", build.neg(a)),
    "orthonormal columns": lambda a: _is_identity(build.transpose(a), a),
    "orthonormal rows": lambda a: _is_identity(a, build.transpose(a)),
    "unit vector": lambda v: build.relation("eq", build.norm(v), ONE),
}
_TRIANGLES = {"lower triangular": "lt", "upper triangular": "gt"}
_OTHERS = ("independent", "iid", "uncorrelated", "differentiable", "twice differentiable")
_PHRASES = sorted(
    (phrase.split() for phrase in (*OF_NUMBERS, *_OF_ARRAYS, *_TRIANGLES, *BEHAVIOURS, *_SYNONYMS, *_OTHERS)),
    key=len,
    reverse=True,
)


def _phrase(parser: Parser) -> str | None:
    """Step over one property, and return its usual name."""
    while parser.token.text in _OPENING:
        parser.take()
    for words in _PHRASES:
        if all(parser.ahead(k).text.lower() == word for k, word in enumerate(words)):
            parser.seek(parser.at + len(words))
            while parser.token.text in _CLOSING:
                parser.take()
            return _SYNONYMS.get(" ".join(words), " ".join(words))
    return None


def phrases(parser: Parser, continuing: bool = False) -> list[str]:
    """One property or several: "symmetric and positive definite"."""
    found: list[str] = []
    while parser.token.text:
        start = parser.at
        if (found or continuing) and parser.token.text in ("and", ",", "with"):
            parser.take()
        if not (name := _phrase(parser)):
            parser.seek(start)
            break
        found.append(name)
    return found


def holds(parser: Parser, name: str, subject: Node, first: int) -> Node:
    """That a number or an array has the property."""
    if name in _OF_ARRAYS:
        return _OF_ARRAYS[name](subject)
    if name in _TRIANGLES and subject.shape and ONE not in subject.shape:

        def vanishes(entry: Node) -> Node:
            return build.only(build.relation(_TRIANGLES[name], *entry.args[1:]), _signed("eq", entry))

        return arrays.each_entry(parser, vanishes, subject)
    if name == "nonzero":
        return arrays.compare(parser, "ne", subject, ZERO, first)
    if name in OF_NUMBERS and (not subject.shape or ONE in subject.shape):
        return arrays.each_entry(parser, OF_NUMBERS[name], subject)
    raise parser.error(f"`{name}` does not describe {build.describe_shape(subject)}", first)
