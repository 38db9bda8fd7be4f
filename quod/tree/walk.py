"""Traversals of the tree: listing, substituting without capture, and removing mere spellings."""

from collections.abc import Callable, Container, Iterator, Mapping
from functools import lru_cache
from itertools import count

from quod.tree import build
from quod.tree.node import BOUND_FROM, DERIVATIVES, MOMENTS, Node

_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}


def subtrees(node: Node) -> Iterator[Node]:
    """Each distinct subtree once, parents first."""
    seen: set[Node] = set()
    pending = [node]
    while pending:
        current = pending.pop()
        if current not in seen:
            seen.add(current)
            yield current
            pending.extend(reversed(current.args))


def has_moments(node: Node) -> bool:
    """Whether an expectation, variance, probability or median occurs in it."""
    return any(part.op in MOMENTS for part in subtrees(node))


def transform(node: Node, change: Callable[[Node], Node]) -> Node:
    """Apply `change`, which keeps shapes, to every node from the leaves up. It takes no notice of binders."""
    done: dict[Node, Node] = {}

    def visit(current: Node) -> Node:
        if current not in done:
            args = tuple(map(visit, current.args))
            done[current] = change(current if args == current.args else current.with_args(*args))
        return done[current]

    return visit(node)


def replaced(node: Node, values: Mapping[Node, Node]) -> Node:
    """Whole subtrees exchanged for others of their shape, with no notice of binders."""
    return transform(node, lambda part: values.get(part, part))


def unused_symbol(like: Node, taken: Container[str]) -> Node:
    names = (like.name + "'" * primes for primes in count())
    return build.symbol(next(name for name in names if name not in taken), like.shape)


def variable_of(target: Node) -> Node:
    """The symbol that a derivative varies: `w` for `w` and for `w_j`."""
    while target.op in ("entry", "row", "column", "member", "named"):
        target = target.args[0]
    return target


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    """Replace free symbols, by name and all at once. A bound variable is renamed where it would capture."""
    live = {name: value for name, value in values.items() if name in node.free}
    if not live:
        return node
    if node.op == "symbol" and node.name in live:
        return live[node.name]
    incoming = frozenset().union(*(value.free for value in live.values()))
    if node.op in DERIVATIVES:
        variable = variable_of(node.args[0])
        if variable.name in live or variable.name in incoming:
            # Differentiate first, and only then put the value in.
            inner = unused_symbol(variable, node.free | incoming)
            return substitute(build.at(inner, variable, renamed(node, variable, inner)), live)
    split = BOUND_FROM.get(node.op)
    if split is None:
        args = [substitute(arg, live) for arg in node.args]
    else:
        variable, inside = node.args[0], node.args[split:]
        if variable.name in incoming:
            taken = incoming.union(live, *(arg.free for arg in inside))
            fresh = unused_symbol(variable, taken)
            variable, inside = fresh, tuple(renamed(arg, variable, fresh) for arg in inside)
        within = {name: value for name, value in live.items() if name != variable.name}
        args = [substitute(variable, within), *(substitute(arg, live) for arg in node.args[1:split])]
        args += [substitute(arg, within) for arg in inside]
    shape = tuple(substitute(size, live) for size in node.shape)
    return Node(node.op, tuple(args), node.name, node.value, shape, node.span)


def renamed(node: Node, old: Node, new: Node) -> Node:
    if node.op in DERIVATIVES:
        return node.with_args(*(renamed(arg, old, new) for arg in node.args))
    return substitute(node, {old.name: new})


def instance(binder: Node, value: Node) -> Node:
    """A binder's body, with `value` for its variable."""
    return substitute(binder.args[-1], {binder.args[0].name: value})


def conjuncts(proposition: Node) -> Iterator[Node]:
    if proposition.op in ("and", "chain"):
        for part in proposition.args:
            yield from conjuncts(part)
    elif proposition.op != "true":
        yield proposition


def negation(proposition: Node) -> Node:
    if proposition.op in _OPPOSITE:
        return Node(_OPPOSITE[proposition.op], proposition.args)
    return proposition.args[0] if proposition.op == "not" else build.logic("not", proposition)


@lru_cache(maxsize=4096)
def unfold(node: Node) -> Node:
    """The same meaning, with definitions expanded and without the operators that are only spellings."""
    return transform(node, _unspell)


def _unspell(node: Node) -> Node:
    args = node.args
    match node.op:
        case "named":
            return args[0]
        case "root":
            return _root(*args)
        case "log_base":
            return build.divide(build.apply("log", args[0]), build.apply("log", args[1]))
        case "inner":
            product = build.mul(build.transpose(args[0]), args[1])
            return build.trace(product) if product.shape else product
        case "power" if args[0] == build.E:
            return build.apply("exp", args[1])
        case "neg" if args[0].op == "number":
            return build.number(-args[0].value)
        case "transpose" | "trace" | "det" if not args[0].shape:
            return args[0]
        case "forall" if args[3].op == "only":
            return node.with_args(*args[:3], build.logic("implies", *args[3].args))
        case "sum" | "product" if args[3].op == "only":
            neutral = build.zeros(node.shape) if node.op == "sum" else build.ONE
            condition, body = args[3].args
            return node.with_args(*args[:3], build.cases((condition, body), (build.TRUE, neutral)))
    return node


def _root(radicand: Node, degree: Node) -> Node:
    """A root of odd degree takes negative numbers too."""
    size = build.apply("abs", radicand)
    if degree.op == "number" and degree.value:
        if degree.value % 2 == 1:
            return build.mul(build.apply("sign", radicand), build.power(size, 1 / degree.value))
        return build.power(radicand, 1 / degree.value)
    exponent = build.divide(1, degree)
    odd = Node("integer", (build.divide(build.add(degree, 1), 2),))
    negative = build.logic("and", build.relation("lt", radicand, 0), odd)
    return build.cases(
        (negative, build.neg(build.power(size, exponent))), (build.TRUE, build.power(radicand, exponent))
    )
