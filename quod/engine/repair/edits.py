"""The small changes that separate a slip from the claim that was meant. Each keeps every shape."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, product

from quod.errors import ShapeError
from quod.tree import build
from quod.tree.build import HALF, ONE, TWO
from quod.tree.givens import Givens
from quod.tree.node import BOUND_FROM, DERIVATIVES, ORDERS, RANGES, RELATIONS, Node
from quod.tree.plain import plain
from quod.tree.walk import substitute

_WEAKER = {"lt": "le", "gt": "ge", "succ": "succeq", "iff": "implies"}
_REVERSED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_WEAKER_NAMES = {
    "strictly convex": "convex", "strictly concave": "concave", "increasing": "nondecreasing",
    "decreasing": "nonincreasing", "positive definite": "positive semidefinite",
}  # fmt: skip
_PAIRS = (
    ("convex", "concave"), ("strictly convex", "strictly concave"), ("increasing", "decreasing"),
    ("nondecreasing", "nonincreasing"), ("max", "min"), ("sin", "cos"), ("floor", "ceil"), ("1", "2"),
    ("F", "spectral"), ("argmin", "argmax"), ("minimum", "maximum"), ("max_over", "min_over"),
    ("trace", "det"), ("sum", "product"), ("eq", "ne"), ("and", "or"),
)  # fmt: skip
_COUNTERPARTS = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_SELECTORS = ("entry", "row", "column", "member")


@dataclass(frozen=True)
class Place:
    """A subtree, and how to put another in its stead."""

    node: Node
    parent: Node | None
    symbols: tuple[Node, ...]  # that can be written here
    put: Callable[[Node], Node]
    on_left: bool = False  # of the claim's relation

    @property
    def is_term(self) -> bool:
        """Whether it is a whole side, summand or argument, rather than one factor of many."""
        inside = self.parent is not None and self.parent.op in ("mul", "neg", "transpose", *_SELECTORS)
        return not self.node.is_proposition and not inside

    @property
    def is_index(self) -> bool:
        """Whether it is an index, or an end of a range of them."""
        if self.parent is None or self.node.shape:
            return False
        counted = self.parent.op in RANGES and self.parent.op != "integral"
        return self.parent.op in _SELECTORS or (counted and self.node in self.parent.ends)


@dataclass(frozen=True)
class Edit:
    place: Place
    new: Node
    wording: str  # with `{old}` and `{new}`

    @property
    def claim(self) -> Node:
        return self.place.put(self.new)

    @property
    def description(self) -> str:
        old, new, parent = self.place.node, self.new, self.place.parent
        lone = not old.args and (old.op == "number" or self.wording == _INSTEAD)
        if lone and parent and parent.op not in RELATIONS and parent.args.count(old) == 1:
            # A letter or a digit would not say which one is meant.
            changed = parent.with_args(*(new if arg == old else arg for arg in parent.args))
            return _INSTEAD.format(old=plain(parent), new=plain(changed))
        return self.wording.format(old=plain(old), new=plain(new))


Changes = Iterator[tuple[Node, str]]
_INSTEAD = "write {new} for {old}"


def _places(place: Place) -> Iterator[Place]:
    """Right to left, since it is mostly the later side that is wrong. Definitions are left as they are."""
    yield place
    node = place.node
    bound = BOUND_FROM.get(node.op, len(node.args))
    first = node.op in BOUND_FROM or node.op in DERIVATIVES or node.op == "member"
    last = {"named": 0, "approx": 0, "behaves": 0, "root": 1}.get(node.op, len(node.args))
    for k in reversed(range(first, last)):

        def put(new: Node, k: int = k) -> Node:
            return place.put(node.with_args(*node.args[:k], new, *node.args[k + 1 :]))

        symbols = (*place.symbols, node.args[0]) if k >= bound else place.symbols
        yield from _places(
            Place(node.args[k], node, symbols, put, place.on_left or (not place.parent and not k))
        )


def _renamed(node: Node, op: str = "", name: str = "") -> Node:
    return Node(op or node.op, node.args, name or node.name, node.value, node.shape)


def _strictness(place: Place) -> Changes:
    node = place.node
    if node.op in _WEAKER:
        yield (
            _renamed(node, _WEAKER[node.op]),
            "only one direction holds" if node.op == "iff" else "allow equality",
        )
    if node.op == "iff":
        yield build.logic("implies", *node.args[::-1]), "only one direction holds"
    if node.op in ("behaves", "property") and node.name in _WEAKER_NAMES:
        yield _renamed(node, name=_WEAKER_NAMES[node.name]), f"it is only {_WEAKER_NAMES[node.name]}"
    if node.op == "behaves":
        yield _renamed(node, name=_COUNTERPARTS[node.name]), f"it is {_COUNTERPARTS[node.name]}"


def _signs(place: Place) -> Changes:
    node = place.node
    parent = place.parent
    if parent and parent.op in ORDERS and build.ZERO not in parent.args and node.op != "neg":
        return  # a bound that is turned negative says nothing
    if place.is_term and not place.is_index and node != build.ZERO:
        yield node.args[0] if node.op == "neg" else build.neg(node), "change the sign of {old}"


def _transposes(place: Place) -> Changes:
    node = place.node
    if node.op == "transpose":
        yield node.args[0], "drop the transpose in {old}"
    elif node.shape and node.op not in ("identity", "zeros", "neg"):
        yield build.transpose(node), "transpose {old}"
    if node.op == "entry" and len(node.args) == 3:
        yield node.with_args(node.args[0], node.args[2], node.args[1]), _INSTEAD


def _orders(place: Place) -> Changes:
    node = place.node
    if node.op == "mul":
        arrays = [k for k, factor in enumerate(node.args) if factor.shape]
        for i, j in combinations(arrays, 2):
            factors = list(node.args)
            factors[i], factors[j] = factors[j], factors[i]
            try:
                yield build.mul(*factors), "change the order of the factors in {old}"
            except ShapeError:
                continue
    if node.op == "divide" and not node.shape:
        yield (
            node.args[1] if node.args[0] == ONE else build.divide(*node.args[::-1]),
            "turn {old} upside down",
        )


def _shifted(node: Node, step: int) -> Node:
    if node.op == "number":
        return build.number(node.value + step)
    return build.add(node, ONE if step > 0 else build.neg(ONE))


def _off_by_one(place: Place) -> Changes:
    node = place.node
    if not node.shape and node.op in ("number", "symbol") and node.value.denominator == 1:
        neutral = {"mul": ONE, "power": ONE, "matrix_power": ONE, "neg": build.ZERO, "add": build.ZERO}
        shifted = (_shifted(node, step) for step in (-1, 1))
        yield from (
            (new, _INSTEAD) for new in shifted if not place.parent or new != neutral.get(place.parent.op)
        )


def _times(factor: Node, node: Node) -> Node:
    if node.op == "neg":
        return build.neg(_times(factor, node.args[0]))
    if node.op == "number" and factor.op == "number":
        return build.number(node.value * factor.value)
    if node.op == "divide" and node.args[1] == factor:
        return node.args[0]
    return factor if node == ONE else build.mul(factor, *(node.args if node.op == "mul" else [node]))


def _over(node: Node, divisor: Node) -> Node:
    return build.neg(_over(node.args[0], divisor)) if node.op == "neg" else build.divide(node, divisor)


def _constants(place: Place) -> Changes:
    node = place.node
    if (place.is_term or node.op == "number") and not place.is_index and node != build.ZERO:
        yield _times(TWO, node), _INSTEAD
        yield (
            _times(HALF, node)
            if node.op == "number" and node.value % 2 == 0 and node != TWO
            else _over(node, TWO),
            _INSTEAD,
        )


def _omissions(place: Place) -> Changes:
    node = place.node
    if place.on_left:
        return  # that would change the question, not the answer
    for k, part in enumerate(node.args if node.op in ("add", "mul") else ()):
        rest = (*node.args[:k], *node.args[k + 1 :])
        if node.op == "add" or not part.shape or part.shape[0] == part.shape[1]:
            dropped = plain(part).replace("{", "{{").replace("}", "}}")
            yield (build.add if node.op == "add" else build.mul)(*rest), f"drop {dropped} from {{old}}"
    if node.op in ("power", "matrix_power", "root", "divide", "inverse") or (
        node.op == "apply" and len(node.args) == 1
    ):
        yield node.args[0], _INSTEAD


def _powers(place: Place) -> Changes:
    node = place.node
    if node.is_proposition or place.is_index or node.op in ("number", "neg", "only", "tuple"):
        return
    if not node.shape:
        for new in (build.power(node, 2), build.root(node), build.apply("abs", node), build.divide(1, node)):
            yield new, _INSTEAD
    elif node.shape[0] == node.shape[1] and node.op != "identity":
        yield from ((new, _INSTEAD) for new in (build.inverse(node), build.power(node, 2)))


def _counterparts(place: Place) -> Changes:
    node = place.node
    if node.op in ("apply", "norm") and node.name in _COUNTERPARTS:
        yield _renamed(node, name=_COUNTERPARTS[node.name]), _INSTEAD
    if (
        node.op in _COUNTERPARTS
        and not (node.op == "sum" and node.shape)
        and (place.parent or node.op != "eq")
    ):
        yield _renamed(node, _COUNTERPARTS[node.op]), _INSTEAD
    if node.op in _REVERSED and place.parent:
        yield _renamed(node, _REVERSED[node.op]), _INSTEAD
        yield from [(_renamed(node, node.op[0] + "t"), _INSTEAD)] if node.op[1] == "e" else []
    if node.op == "apply" and node.name == "log" and not node.shape:
        yield build.log_base(node.args[0], 2), _INSTEAD
    if node.op == "log_base":
        yield build.apply("log", node.args[0]), _INSTEAD


def _symbols(place: Place) -> Changes:
    node = place.node
    if node.op in ("symbol", "number") or (node.op == "named" and len(node.args) == 1):
        if place.is_index or not place.on_left:
            yield from ((other, _INSTEAD) for other in place.symbols if other != node)
    elif place.is_term and not any(size.free for size in node.shape):
        inside = [symbol for symbol in place.symbols if symbol.op == "symbol" and symbol.name in node.free]
        for a, b in combinations(inside, 2):
            if a.shape == b.shape and _can_swap(node, a, b):
                names = f"{plain(a)} and {plain(b)}".replace("{", "{{").replace("}", "}}")
                yield substitute(node, {a.name: b, b.name: a}), f"exchange {names} in {{old}}"


def _can_swap(node: Node, a: Node, b: Node) -> bool:
    """Not inside a definition or a shape, where the exchange would not show."""
    hidden = node.op == "named" or node.op in DERIVATIVES
    if {a.name, b.name} & frozenset().union(*(part.free for part in ([node] if hidden else node.shape))):
        return False
    return all(_can_swap(arg, a, b) for arg in node.args)


def _factors(place: Place) -> Changes:
    node = place.node
    if place.is_term and not place.is_index and node != build.ZERO:
        for symbol in (symbol for symbol in place.symbols if not symbol.shape):
            yield _times(symbol, node), _INSTEAD
            yield _over(node, symbol), _INSTEAD
            yield _times(build.power(symbol, 2), node), _INSTEAD


def _direction(place: Place) -> Changes:
    node = place.node
    if place.parent is None and node.op in _REVERSED:
        yield _renamed(node, _REVERSED[node.op]), "reverse the inequality"
    if place.parent is None and node.op in ("succ", "succeq"):
        yield node.with_args(*node.args[::-1]), "reverse the inequality"
    if place.parent is None and node.op == "eq" and not node.args[0].shape and node.free:
        yield from ((_renamed(node, op), "it is only an inequality") for op in ("le", "ge"))


LIKELY = (_strictness, _signs, _transposes, _orders, _omissions, _off_by_one, _constants)
UNLIKELY = (_powers, _counterparts, _symbols, _factors)
LAST_RESORT = (_direction,)


def _writable(claim: Node, givens: Givens) -> tuple[Node, ...]:
    """The claim's own symbols and plain abbreviations."""
    declared = (symbol for name, symbol in givens.symbols.items() if name in claim.free)
    symbols = [symbol.node for symbol in declared if symbol.parameters is None and not symbol.count]
    places = _places(Place(claim, None, (), lambda new: new))
    named = (place.node for place in places if place.node.op == "named" and len(place.node.args) == 1)
    return (*symbols, *dict.fromkeys(node for node in named if node.free <= claim.free))


def edits(claim: Node, givens: Givens, kinds: tuple[Callable[[Place], Changes], ...]) -> Iterator[Edit]:
    places = list(_places(Place(claim, None, _writable(claim, givens), lambda new: new)))
    places = [place for place in places if place.node.op not in ("only", "tuple", "law")]
    for on_left, kind in product((False, True), kinds):
        for place in (place for place in places if place.on_left == on_left):
            for new, wording in kind(place):
                if new.shape == place.node.shape and new != place.node:
                    yield Edit(place, new, wording)
