"""Derivatives, taken on the tree as it was written: no given equation is used before differentiating.

Each rule asks for the strict conditions under which it holds near the point, and gives up without them.
"""

from quod.prove.algebra.polynomial import unit_vector
from quod.prove.algebra.spellings import meaning, squared_norm
from quod.prove.domains import is_total
from quod.prove.scope import Scope, is_infinite
from quod.tables.functions import FUNCTIONS
from quod.tree import build
from quod.tree.build import ONE, add, apply, mul, neg, power, relation, sub, transpose
from quod.tree.node import BOUND_FROM, DERIVATIVES, MOMENTS, OPTIMA, ORDERS, Node
from quod.tree.walk import has_moments, instance, negation, renamed, replaced, substitute, subtrees

_LINEAR = frozenset({"add", "neg", "transpose", "trace", "block"})
_SOLVED_FIRST = MOMENTS | OPTIMA | {"integral", "limit", "sum", "product"}
_SPECTRA = ("eigenvalues", "singular_values")


class _NotShown(Exception):
    """That the derivative exists could not be shown."""


def differential(body: Node, variable: Node, direction: Node, scope: Scope) -> Node | None:
    """The derivative of `body` as the symbol `variable` moves along `direction`."""
    try:
        return _Differential(variable, direction, scope).of(body)
    except _NotShown:
        return None


def is_abstract(node: Node) -> bool:
    """Whether this is a derivative of a declared function, at a point."""
    if node.op != "at" or node.args[2].op not in DERIVATIVES:
        return False
    variable, _, body = node.args
    while body.op in DERIVATIVES and body.args[0] == variable:
        body = body.args[1]
    return body.op == "call" and [arg for arg in body.args if variable.name in arg.free] == [variable]


def worked_out(node: Node, scope: Scope) -> Node | None:
    """A derivative, or a value at a point, with the operator removed."""
    try:
        return _worked_out(node, scope)
    except _NotShown:
        return None


def _worked_out(node: Node, scope: Scope) -> Node:
    if node.op == "at":
        return _value_at(node, scope)
    target, body = node.args
    scope.cite("rules of differentiation")
    if node.op == "hessian":
        return _worked_out(build.jacobian(target, build.gradient(target, body)), scope)
    if not target.shape:
        return _Differential(*_seed(target, ONE), scope).of(body)
    rows, columns = target.shape
    inner, i = scope.index(ONE, rows)
    innermost, j = inner.index(ONE, columns) if columns != ONE else (inner, ONE)
    direction = mul(unit_vector(rows, i), transpose(unit_vector(columns, j)))
    slope = _Differential(*_seed(target, direction), innermost).of(body)
    table = build.tabulate(i, rows, slope if columns == ONE else build.tabulate(j, columns, slope))
    return transpose(table) if node.op == "jacobian" else table


def _value_at(node: Node, scope: Scope) -> Node:
    variable, point, body = node.args
    if body.op not in DERIVATIVES or body.args[0] != variable:
        return instance(node, point)
    inner, fresh = scope.fresh(variable, random=scope.is_random(point))
    inner = inner.assuming(relation("eq", fresh, point))
    return substitute(_worked_out(renamed(body, variable, fresh), inner), {fresh.name: point})


def _seed(target: Node, direction: Node) -> tuple[Node, Node]:
    """The symbol that moves, and how, when a part of it moves along the direction."""
    if target.op == "symbol":
        return target, direction
    if target.op not in ("entry", "row", "column", "transpose"):
        raise _NotShown
    array = target.args[0]
    if target.op == "transpose":
        return _seed(array, transpose(direction))
    sizes = array.shape[::-1] if target.op == "column" else array.shape
    first, *second = (unit_vector(size, place) for size, place in zip(sizes, target.args[1:], strict=False))
    outer = mul(first, *map(transpose, second), transpose(direction))
    return _seed(array, transpose(outer) if target.op == "column" else outer)


class _Differential:
    def __init__(self, variable: Node, direction: Node, scope: Scope) -> None:
        self.variable, self.direction, self.scope = variable, direction, scope
        # Eigenvalues move with their matrix, and moments with their law, in ways that the tree does not show.
        tied = [fact for fact in scope.facts if variable.name in fact.free]
        self.spectra = {fact.args[0].name for fact in tied if fact.op in _SPECTRA}
        self.moves_laws = any(
            scope.symbols[n].random for fact in tied for n in fact.free if n in scope.symbols
        )
        self._known: dict[Node, Node] = {}

    def within(self, scope: Scope) -> "_Differential":
        return _Differential(self.variable, self.direction, scope)

    def moves(self, node: Node) -> bool:
        if self.variable.name in node.free or self.spectra & node.free:
            return True
        return self.moves_laws and has_moments(node)

    def need(self, condition: Node) -> None:
        if not self.scope.holds(condition):
            raise _NotShown

    def of(self, node: Node) -> Node:
        if node not in self._known:
            self.scope.spend(2)
            if any(map(self.moves, node.shape)):
                raise _NotShown
            self._known[node] = self._across_kinks(node) if self.moves(node) else build.zeros(node.shape)
        return self._known[node]

    def _across_kinks(self, node: Node) -> Node:
        """A product or a power can smooth a kink out, as in x |x|."""
        try:
            return self._rule(node)
        except _NotShown:
            kinks = (p for p in subtrees(node) if p.op == "apply" and p.name in ("abs", "max", "min"))
            kink = next((p for p in kinks if self.moves(p) and not p.shape), None)
            binds = any(part.op in BOUND_FROM or part.op in DERIVATIVES | MOMENTS for part in subtrees(node))
            if node.op not in ("mul", "power") or not kink or binds:
                raise
        first, second = kink.args if kink.name != "abs" else (kink.args[0], neg(kink.args[0]))
        sides = (replaced(node, {kink: value}) for value in (first, second))
        condition = relation("le" if kink.name == "min" else "ge", first, second)
        return self._cases(build.cases(*zip((condition, build.TRUE), sides, strict=True)))

    def _rule(self, node: Node) -> Node:
        args = node.args
        if node == self.variable:
            return self.direction
        if node.op in _LINEAR:
            return node.with_args(*map(self.of, args))
        if square := squared_norm(node):
            self.need(relation("ne", node, 0))
            return build.divide(self.of(square), mul(2, node))
        if defined := meaning(node):
            return self.of(defined)
        match node.op:
            case "mul":
                moving = (k for k, factor in enumerate(args) if self.moves(factor))
                return add(*(mul(*args[:k], self.of(args[k]), *args[k + 1 :]) for k in moving))
            case "divide":
                self.need(relation("ne", args[1], 0))
                return self.of(mul(args[0], power(args[1], -1)))
            case "power":
                return self._power(*args)
            case "apply":
                return self._function(node)
            case "inverse":
                return neg(mul(node, self.of(args[0]), node))
            case "matrix_power" if args[1].op == "number" and args[1].value in range(-16, 17):
                factor = args[0] if args[1].value > 0 else build.inverse(args[0])
                return self.of(mul(build.identity(node.shape[0]), *[factor] * abs(int(args[1].value))))
            case "det":
                if not self.scope.evident(relation("ne", node, 0)):
                    self.need(build.has_property("invertible", args[0]))
                self.scope.cite("Jacobi's formula")
                return mul(node, build.trace(mul(build.inverse(args[0]), self.of(args[0]))))
            case "indicator":
                self._need_steady(args[0])
                return build.ZERO
            case "cases":
                return self._cases(node)
            case "sum" | "tabulate" | "product" if not any(
                self.moves(e) or is_infinite(e) for e in node.ends
            ):
                return self._range(node)
            case "call":
                return self._call(node)
            case "at" if is_abstract(node):
                return self._abstract(node)
            case "at" | "derivative" | "gradient" | "jacobian" | "hessian":
                return self.of(_worked_out(node, self.scope))
        if node.op in _SOLVED_FIRST:
            return self._solved_first(node)
        raise _NotShown

    def _power(self, base: Node, exponent: Node) -> Node:
        if self.moves(exponent):
            self.need(relation("gt", base, 0))
            return mul(power(base, exponent), self.of(mul(exponent, apply("log", base))))
        whole = self.scope.evident(Node("integer", (exponent,)))
        if exponent.op == "number" and exponent.value > 0 and exponent.value % 2 == 0:
            square = (
                power(base.args[0], 2) if base.op == "apply" and base.name == "abs" else squared_norm(base)
            )
            if square:
                return self.of(power(square, exponent.value / 2))
        if exponent == ONE:
            return self.of(base)
        if not whole:
            self.need(relation("gt", base, 0))
        elif not self.scope.evident(relation("ge", exponent, 1)):
            self.need(relation("ne", base, 0))
        lower = build.number(exponent.value - 1) if exponent.op == "number" else sub(exponent, 1)
        return mul(exponent, power(base, lower), self.of(base))

    def _function(self, node: Node) -> Node:
        entry, argument = FUNCTIONS[node.name], node.args[0]
        if not entry.derivative:
            if not entry.meaning:
                raise _NotShown
            return self.of(entry.meaning(*node.args))
        self.need(entry.smooth(argument))
        if node.name == "log":
            self.need(entry.domain(argument))
        return mul(entry.derivative(argument), self.of(argument))

    def _need_steady(self, condition: Node) -> None:
        """That the condition keeps its truth near the point."""
        if not self.moves(condition):
            return
        if condition.op in ORDERS | {"eq", "ne"}:
            self._need_continuous(sub(*condition.args))
            self.need(relation("ne", *condition.args))
        elif condition.op in ("and", "or", "not", "chain"):
            for part in condition.args:
                self._need_steady(part)
        else:
            raise _NotShown

    def _need_continuous(self, node: Node) -> None:
        if node.op in ("add", "neg", "mul", "norm") or (
            node.op == "apply" and node.name in ("abs", "max", "min")
        ):
            for part in node.args:
                self._need_continuous(part)
        else:
            self.of(node)

    def _cases(self, node: Node) -> Node:
        condition = node.args[0]
        two = (
            len(node.args) == 4 and condition.op in ORDERS and self.moves(condition) and not has_moments(node)
        )
        if not two or self.scope.holds(relation("ne", *condition.args)):
            return self._steady_cases(node)
        # Where two branches meet, they must agree in value and in slope.
        self._need_continuous(sub(*condition.args))
        self.within(self.scope.assuming(negation(condition))).need(node.args[2])
        closed = ("le", "ge") if condition.op in ("lt", "le") else ("ge", "le")
        halves = (self.within(self.scope.assuming(relation(op, *condition.args))) for op in closed)
        slopes = [half.of(value) for half, value in zip(halves, node.args[1::2], strict=True)]
        seam = self.within(self.scope.assuming(relation("eq", *condition.args)))
        if not all(is_total(value, seam.scope) for value in node.args[1::2]):
            raise _NotShown
        seam.need(relation("eq", *node.args[1::2]))
        seam.need(relation("eq", *slopes))
        return build.cases((condition, slopes[0]), (build.TRUE, slopes[1]))

    def _steady_cases(self, node: Node) -> Node:
        scope, branches = self.scope, []
        for condition, value in zip(node.args[::2], node.args[1::2], strict=True):
            self.within(scope)._need_steady(condition)
            if scope.is_random(condition) and has_moments(node):
                raise _NotShown
            if not scope.evident(negation(condition)):
                branches.append((condition, self.within(scope.assuming(condition)).of(value)))
            if scope.evident(condition):
                break
            scope = scope.assuming(negation(condition))
        if not branches:
            raise _NotShown
        return build.cases(*branches)

    def _range(self, node: Node) -> Node:
        inner, index, body = self.scope.inside(node)
        slope = self.within(inner).of(body)
        if node.op != "product":
            return node.with_args(index, *node.ends, slope)
        if not inner.evident(relation("ne", body, 0)):
            other = self.scope.fresh()[1]
            rest = build.cases((relation("ne", other, index), instance(node, other)), (build.TRUE, 1))
            return build.over(
                "sum", index, *node.ends, mul(slope, build.over("product", other, *node.ends, rest))
            )
        return mul(node, build.over("sum", index, *node.ends, build.divide(slope, body)))

    def _call(self, node: Node) -> Node:
        parts = []
        for position, argument in enumerate(node.args):
            if self.moves(argument):
                slot = self.scope.fresh(argument)[1]
                section = node.with_args(*node.args[:position], slot, *node.args[position + 1 :])
                parts.append(self._chain(slot, argument, section))
        return add(*parts)

    def _abstract(self, node: Node) -> Node:
        slot, point, body = node.args
        if slot.name != self.variable.name and self.moves(body):
            raise _NotShown
        return self._chain(slot, point, body)

    def _chain(self, slot: Node, point: Node, body: Node) -> Node:
        self.scope.cite("the chain rule")
        motion = self.of(point)
        if not slot.shape:
            return mul(build.at(slot, point, build.derivative(slot, body)), motion)
        if not body.shape:
            return build.trace(mul(transpose(build.at(slot, point, build.gradient(slot, body))), motion))
        if not (build.is_vector(slot) and build.is_vector(body)):
            raise _NotShown
        slope = build.hessian(*body.args) if body.op == "gradient" else build.jacobian(slot, body)
        return mul(build.at(slot, point, slope), motion)

    def _solved_first(self, node: Node) -> Node:
        """Find the value in a form that holds near the point, then differentiate that."""
        facts = (f for f in self.scope.facts if self.variable.name not in f.free or self._is_open(f))
        nearby = self.scope.keeping(tuple(facts))
        solved = nearby.simplify(node)
        if not any(map(self._is_unsolved, subtrees(solved))):
            return self.of(solved)
        if node.op == "integral" and not self.moves(instance(node, build.ZERO)):
            return self._by_ends(node)
        raise _NotShown

    def _is_unsolved(self, node: Node) -> bool:
        if node.op in ("sum", "product"):
            return self.moves(node) and any(self.moves(end) or is_infinite(end) for end in node.ends)
        return node.op in _SOLVED_FIRST and self.moves(node)

    def _is_open(self, fact: Node) -> bool:
        if fact.op == "forall":
            return self._is_open(fact.args[3]) and not any(map(self.moves, fact.ends))
        if fact.op == "property":
            return fact.args[0].op == "symbol" and fact.name in (
                "invertible",
                "full column rank",
                "full row rank",
            )
        continuous = all(
            part.op in ("symbol", "number", "add", "neg", "mul", "entry")
            for side in fact.args
            for part in subtrees(side)
        )
        return fact.op == "distributed" or (fact.op in ("lt", "gt", "ne") and continuous)

    def _by_ends(self, node: Node) -> Node:
        parts = []
        for end, sign in ((node.args[1], -1), (node.args[2], 1)):
            if self.moves(end):
                # The integrand has a derivative at the end, so it is continuous there.
                inner, point = self.scope.fresh()
                _Differential(point, ONE, inner.assuming(relation("eq", point, end))).of(
                    instance(node, point)
                )
                parts.append(mul(sign, instance(node, end), self.of(end)))
        self.scope.cite("the fundamental theorem of calculus")
        return add(*parts)
