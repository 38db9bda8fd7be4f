"""Derivatives: `\\frac{d}{dx}`, `\\partial`, `\\nabla` and primes."""

from collections.abc import Callable, Sequence

from quod.errors import ShapeError
from quod.read import names
from quod.read.parser import Parser, Stretch
from quod.read.token import NAME
from quod.tree import build
from quod.tree.build import ONE, TWO
from quod.tree.node import Node
from quod.tree.walk import substitute, subtrees, transform, variable_of

_MARKS = ("d", r"\partial")
_MAX_ORDER = 12


def _by_symbol(parser: Parser, target: Node, body: Node, first: int) -> Node:
    if not target.shape:
        return build.derivative(target, body)
    if not body.shape:
        gradient = build.gradient(target, body)
        as_row = (
            parser.partials_as_rows and parser.tokens[first].text != r"\nabla" and build.is_vector(target)
        )
        return build.transpose(gradient) if parser.prefer(-1, "gradients as rows") or as_row else gradient
    inner = body.args[0] if body.op == "transpose" else body
    if inner.op == "gradient" and inner.args[0] == target:
        return build.hessian(target, inner.args[1])
    jacobian = build.jacobian(target, body)
    rows_are_inputs = parser.choose(first, "a Jacobian has two layouts, so differentiate an entry")
    return build.transpose(jacobian) if rows_are_inputs else jacobian


def differentiate(parser: Parser, target: Node, body: Node, first: int) -> Node:
    """By a symbol, an entry, a transposed vector, a square such as `\\sigma^2`, or a definition."""
    if target.op == "transpose":
        column = target.args[0]
        if body.op == "gradient" and body.args[0] == column:
            return build.hessian(column, body.args[1])
        return build.jacobian(column, body) if body.shape else build.transpose(build.gradient(column, body))
    if target.op == "power" and target.args[0].op == "symbol" and target.args[1] == TWO:
        return build.divide(build.derivative(target.args[0], body), build.mul(TWO, target.args[0]))
    owner = target
    while owner.op in ("entry", "row", "column", "member"):
        owner = owner.args[0]
    if owner.op == "symbol" or (owner.op == "named" and _is_part(owner)):
        return _by_symbol(parser, target, body, first)
    if owner.op != "named":
        raise parser.error("a derivative is taken by a symbol or by one of its entries", first)
    return _by_definition(parser, owner, target, body, first)


def _is_part(named: Node) -> bool:
    """A row or a column of a declared matrix."""
    return named.args[0].op in ("row", "column") and variable_of(named).op == "symbol"


def _by_definition(parser: Parser, owner: Node, target: Node, body: Node, first: int) -> Node:
    """With `z := Wx`, the derivative by `z` varies `z` where the body names it."""
    definition = parser.givens.definitions[owner.name]
    point = owner if definition.count is None else names.plain_value(parser, owner.name, first)
    variable = parser.fresh("u", point.shape, body, point)

    def freed(node: Node) -> Node:
        if definition.count is not None and node.op == "named" and node.name == owner.name:
            return build.row(variable, node.args[1])
        return variable if node == owner else node

    varied = transform(body, freed)
    if varied == body:
        raise parser.error(
            f"`{owner.name.rstrip('_')}` is a definition that this formula does not use", first
        )
    return build.at(variable, point, _by_symbol(parser, transform(target, freed), varied, first))


def _at_argument(
    parser: Parser, call: Node, place: int, derive: Callable[[Node, Node], Node], first: int
) -> Node:
    """A function's derivative in one of its arguments, taken first and evaluated there afterwards."""
    arguments = list(call.args[call.op == "named" :])
    point = arguments[place]
    arguments[place] = variable = parser.fresh("t", point.shape, call)
    return build.at(variable, point, derive(variable, names.applied(parser, call.name, arguments, first)))


def _derived(parser: Parser, targets: Sequence[Node], body: Node, first: int) -> Node:
    def derive(variable: Node, inner: Node, own: Node | None = None) -> Node:
        for target in reversed(targets):
            inner = differentiate(
                parser, substitute(target, {own.name: variable}) if own else target, inner, first
            )
        return inner

    # The derivative of `J(\hat w)` by `w`, where J's parameter is `w`, is J's derivative at that point.
    own = variable_of(targets[0])
    definition = parser.givens.definitions.get(body.name) if body.op == "named" else None
    if definition and own in definition.parameters and own.name not in body.args[0].free:
        place = definition.parameters.index(own)
        if body.args[1 + place].shape == own.shape and not parser.choose(
            first, "evaluate it with a bar, as in `|_{w = a}`"
        ):
            return _at_argument(
                parser, body, place, lambda variable, call: derive(variable, call, own), first
            )
    return derive(own, body)


def _order(parser: Parser, stretch: Stretch | None) -> int:
    order = parser.value(stretch) if stretch else ONE
    if order.op != "number" or order.value not in range(1, _MAX_ORDER + 1):
        raise parser.error(
            f"the order of a derivative is a whole number up to {_MAX_ORDER}", stretch and stretch[0]
        )
    return int(order.value)


def _targets(parser: Parser, stretch: Stretch, order: int) -> list[Node]:
    """The variables in `\\partial x \\partial y` or `dx^2`."""
    targets: list[Node] = []
    mark = parser.tokens[stretch[0]].text
    parts = parser.split((stretch[0] + 1, stretch[1]), (mark,))
    for start, stop in parts:
        power = (start + 2, parser.after(start + 1) - 1) if parser.look(start).text == "^" else None
        start = power[1] + 1 if power else start
        target, times = parser.value((start, stop)), _order(parser, power)
        if (
            order > len(parts)
            and parser.texts((stop - 4, stop - 2)) == ["^", "{"]
            and parser.look(stop - 2).kind == "number"
        ):
            target, times = parser.value((start, stop - 4)), _order(parser, (stop - 2, stop - 1))
        targets += [target] * times
    if len(targets) != order:
        raise parser.error("the orders above and below this derivative differ", stretch[0])
    return targets


def is_derivative(parser: Parser, top: Stretch, bottom: Stretch) -> bool:
    mark = parser.look(top[0]).text
    if mark not in _MARKS or parser.look(bottom[0]).text != mark or bottom[1] - bottom[0] < 2:
        return False
    if mark != "d" or parser.look(top[0]).upright or not parser.knows("d"):
        return True
    if parser.look(bottom[0] + 1).kind != NAME or parser.find(("+", "-"), bottom) is not None:
        return False
    # With a size `d`, `\frac{d (d + 1)}{d n}` is a fraction.
    return "d" not in parser.texts((top[0] + 1, top[1])) or not _is_count(parser, bottom[0] + 1)


def _is_count(parser: Parser, place: int) -> bool:
    symbol = parser.givens.symbols.get(parser.look(place).text)
    return symbol is not None and symbol.integer


def fraction(parser: Parser, top: Stretch, bottom: Stretch, first: int) -> Node:
    def numerator() -> tuple[int, Node | None]:
        parser.take()
        order = _order(parser, parser.script("^"))
        key = parser.resolve(parser.token) if parser.at + 1 == parser.stop else None
        if key in parser.givens.symbols and key and len(names.parameters_of(parser, key) or ()) == 1:
            parser.take()
            return order, Node("call", name=key)  # `df / dx`, whose argument stands below
        return order, parser.expression() if parser.at < parser.stop else None

    order, body = parser.within(top, numerator)
    variables = {}
    if body is not None and parser.look(bottom[0] + 1).kind == NAME and body.op == "named":
        definition = parser.givens.definitions.get(body.name)
        variables = (
            {p.name: p for p in definition.parameters if not parser.knows(p.name)} if definition else {}
        )
    with parser.binding(variables):
        targets = _targets(parser, bottom, order)
    if body is not None and body.op == "call" and not body.args:
        body = names.applied(parser, body.name, [variable_of(targets[0])], first)
    derived = _derived(parser, targets, body or _operand(parser, first), first)
    if loose := derived.free & variables.keys():
        raise parser.error(f"`{min(loose)}` is not declared", first)
    return derived


def _operand(parser: Parser, first: int) -> Node:
    """A derivative reaches to the next `+` or `-`; some authors stop it after one factor."""
    return parser.term(lambda: bool(parser.prefer(first, "a derivative of the first factor alone")))


def _gradient(parser: Parser, target: Node, order: int, body: Node, first: int) -> Node:
    if order == 2 and target.shape and variable_of(target) == target:
        return build.hessian(target, body)
    return _derived(parser, [target] * order, body, first)


def _function_ahead(parser: Parser) -> Node | None:
    """The call or the defined name that comes next, read without what follows it."""
    start = parser.at
    if not parser.token.is_name:
        return None
    name = names.written(parser)
    key, rest = names.lookup(parser, name) or ("", name)
    if key and not (rest.primes or rest.below):
        if names.parameters_of(parser, key) and parser.token.text == "(" and not rest.above:
            return names.applied(parser, key, names.arguments(parser), start)
        if key in parser.givens.definitions and key not in parser.bound and not key.endswith("_"):
            parser.seek(rest.above[0] - 2 if rest.above and rest.above[1] + 1 == parser.at else parser.at)
            if not rest.above or parser.token.text == "^":
                return names.plain_value(parser, key, start)
    parser.seek(start)
    return None


def nabla(parser: Parser) -> Node:
    first = parser.at
    is_partial = parser.take().text == r"\partial"
    below, above = parser.scripts()
    order, start = _order(parser, above), parser.at
    if below is None and is_partial:
        return _slashed(parser, order, first)
    if order > 2 and not is_partial:
        raise parser.error(r"quod reads `\nabla` and `\nabla^2`", first)
    call = _function_ahead(parser)
    if below is None:
        return _bare_nabla(parser, call, order, first)
    target = parser.value(below)
    if (
        call
        and not call.shape
        and parser.texts((parser.at, parser.at + 3)) in (["^", "{", r"\top"], ["^", "{", "T"])
    ):
        return _gradient(parser, target, order, call, first)
    after_call, own = parser.at, variable_of(target)
    if call and call.op == "call" and not is_partial and own.name not in call.free:
        places = [place for place, argument in enumerate(call.args) if argument.shape == own.shape]
        if (
            len(places) == 1
            and own == target
            and not parser.choose(first, r"for the gradient at a point, write `\nabla f(a)`")
        ):
            return _at_argument(
                parser, call, places[0], lambda t, f: _gradient(parser, t, order, f, first), first
            )
    parser.seek(start)
    body = _operand(parser, first)
    if target.shape and body.shape and body.op == "mul" and call == body.args[0] and not call.shape:
        parser.seek(after_call)
        return _gradient(parser, target, order, call, first)
    return _gradient(parser, target, order, body, first)


def _slashed(parser: Parser, order: int, first: int) -> Node:
    """`\\partial L / \\partial w`."""
    slash = parser.find(("/",))
    if slash is None or parser.look(slash + 1).text != r"\partial":
        raise parser.error(r"expected a derivative, as in `\frac{\partial}{\partial w}`", first)
    body = parser.value((parser.at, slash)) if slash > parser.at else None
    parser.seek(slash + 1)
    while parser.accept(r"\partial"):
        names.written(parser)
    return _derived(
        parser, _targets(parser, (slash + 1, parser.at), order), body or _operand(parser, first), first
    )


def _bare_nabla(parser: Parser, call: Node | None, order: int, first: int) -> Node:
    arguments = call.args[call.op == "named" :] if call else ()
    if call and arguments:
        place = (
            parser.choose(first, r"name the variable, as in `\nabla_w`", len(arguments))
            if arguments[1:]
            else 0
        )
        return _at_argument(
            parser, call, place, lambda t, body: _gradient(parser, t, order, body, first), first
        )
    body = call or _operand(parser, first)
    symbols = [node for node in subtrees(body) if node.op == "symbol" and node.name in body.free]
    candidates = [node for node in symbols if build.is_vector(node) and node.name[-1] != "_"] or symbols
    if not candidates:
        raise parser.error(r"name the variable, as in `\nabla_w`", first)
    place = (
        parser.choose(first, r"name the variable, as in `\nabla_w`", len(candidates)) if symbols[1:] else 0
    )
    return _gradient(parser, candidates[place], order, body, first)


def primed(parser: Parser, order: int, point: Node, function: Callable[[Node], Node]) -> Node:
    """`f'(a)`."""
    if order > _MAX_ORDER:
        raise parser.error(f"the order of a derivative is a whole number up to {_MAX_ORDER}")
    if point.shape and order > 2:
        raise ShapeError("a function of a vector has a gradient and a Hessian, and no more")
    variable = parser.fresh("t", point.shape, point)
    body = function(variable)
    if point.shape and body.op == "named" and body.args[0].op == "tabulate":
        index = parser.fresh("i", (), point)
        return build.tabulate(
            index, point.shape[0], primed(parser, order, build.entry(point, index), function)
        )
    for _ in range(order):
        body = _by_symbol(parser, variable, body, parser.at - 1)
    return build.at(variable, point, body)
