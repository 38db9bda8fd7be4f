"""Concrete functions to stand for declared ones, with the stated properties by construction."""

from collections.abc import Callable
from fractions import Fraction
from math import prod

from quod.refute.evaluate import Scope
from quod.refute.exact.meter import Unknown
from quod.refute.points.draws import LINE, NONNEGATIVE, POSITIVE, Domain, Draws, Key, NoPoint
from quod.tree import build
from quod.tree.givens import Symbol
from quod.tree.node import Node
from quod.tree.walk import unfold

_RISING = frozenset({"increasing", "nondecreasing"})
_BOWL = frozenset({"convex", "strictly convex"})
_SMOOTH = frozenset({"smooth"})
# Functions of one number, simplest first, and what is true of each.
_PROFILES: tuple[tuple[Callable[[Node], Node], frozenset[str]], ...] = (
    (lambda u: build.power(u, 2), _BOWL | _SMOOTH),
    (lambda u: build.power(u, 3), _RISING | _SMOOTH),
    (lambda u: u, _RISING | _SMOOTH | {"convex"}),
    (lambda u: build.apply("exp", u), _RISING | _BOWL | _SMOOTH),
    (lambda u: build.apply("abs", u), frozenset({"convex"})),
    (lambda u: build.apply("max", u, 0), frozenset({"convex", "nondecreasing"})),
    (lambda u: build.power(u, 4), _BOWL | _SMOOTH),
    (lambda u: build.apply("tanh", u), _RISING | _SMOOTH),
    (lambda _: build.ZERO, _SMOOTH | {"convex", "nondecreasing"}),
)
_OPPOSITES = {
    "concave": "convex",
    "strictly concave": "strictly convex",
    "decreasing": "increasing",
    "nonincreasing": "nondecreasing",
}


def parameters_of(symbol: Symbol) -> tuple[Node, ...]:
    shapes = symbol.parameters or ()
    names = ["t"] if len(shapes) == 1 else ["t" + "'" * k for k in range(len(shapes))]
    sizes = {name for shape in (*shapes, symbol.node.shape) for size in shape for name in size.free}
    return tuple(build.symbol(name.replace("t", "u") if name in sizes else name, shape)
                 for name, shape in zip(names, shapes, strict=True))  # fmt: skip


def _coordinates(parameter: Node, scope: Scope) -> list[Node]:
    height, width = scope.sizes(parameter.shape)
    if build.is_vector(parameter):
        return [build.entry(parameter, i + 1) for i in range(height)]
    return [build.entry(parameter, i + 1, j + 1) for i in range(height) for j in range(width)]


def _times(factor: Fraction, node: Node) -> list[Node]:
    if not factor or node == build.ZERO:
        return []
    return [node if factor == 1 else build.neg(node) if factor == -1 else build.mul(factor, node)]


def _scalar(coordinates: list[Node], properties: set[str], draws: Draws, key: Key) -> Node:
    """A sum of ridge functions, each a multiple of a profile of an affine form.

    A concave function is the negative of a convex one; a falling one is a rising one of the negated form.
    """

    def number(*label: object, domain: Domain = LINE) -> Fraction:
        value = draws.number((*key, *label), domain)
        return Fraction(int(value.p), int(value.q))

    curved, monotone = ({name for name in properties if word in name} for word in ("con", "creasing"))
    outer = -1 if curved & set(_OPPOSITES) else 1
    inner = outer * (-1 if monotone & set(_OPPOSITES) else 1)
    if any(len({name in _OPPOSITES for name in names}) > 1 for names in (curved, monotone)):
        raise NoPoint
    wanted = {_OPPOSITES.get(name, name) for name in properties}
    profiles = [profile for profile, known in _PROFILES if wanted <= known]
    strict = bool(wanted & {"strictly convex", "increasing"})
    slopes = POSITIVE if strict else NONNEGATIVE if monotone else LINE
    # Strictness in every direction needs a ridge along each axis.
    ridges = [[x] for x in coordinates] if strict else [coordinates] * draws.pick((*key, "ridges"), (1, 2))
    parts = []
    for k, ridge in enumerate(ridges):
        form = [part for j, x in enumerate(ridge) for part in _times(inner * number(k, j, domain=slopes), x)]
        shift = number(k, "shift")
        profile = draws.pick((*key, k, "profile"), profiles)
        scale = number(k, "scale", domain=POSITIVE if curved or monotone else LINE)
        parts += _times(outer * scale, profile(build.add(*form, *([shift] if shift else [])))) if form else []
    return build.add(*parts)


def body_of(symbol: Symbol, properties: set[str], scope: Scope, draws: Draws) -> Node:
    coordinates = [x for parameter in parameters_of(symbol) for x in _coordinates(parameter, scope)]
    height, width = scope.sizes(symbol.node.shape)
    if len(coordinates) * prod((height, width)) > 400:
        raise Unknown("a declared function has too many arguments")
    name = symbol.node.name
    rows = [
        [_scalar(coordinates, properties, draws, (name, i, j)) for j in range(width)] for i in range(height)
    ]
    return unfold(build.block(rows))
