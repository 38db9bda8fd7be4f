"""From a SymPy expression to a tree. A class is converted by the method of its name, or of a base."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from quod.errors import LimitError, ReadError, ShapeError
from quod.read import arrays, names
from quod.read.grammar import Grammar
from quod.read.hiding import without_hidden_ties
from quod.read.limits import MAX_DIGITS, within_limits
from quod.read.symbolic.names import declared_name, name_of
from quod.read.symbolic.statements import Statements
from quod.tables.functions import FUNCTIONS
from quod.tree import build
from quod.tree.build import ONE, ZERO
from quod.tree.givens import Givens
from quod.tree.node import Node, Shape

_FUNCTIONS = {function.sympy: name for name, function in FUNCTIONS.items() if function.sympy}
_CONSTANTS = {
    sympy.pi: build.PI,
    sympy.E: build.E,
    sympy.oo: build.INFINITY,
    -sympy.oo: build.neg(build.INFINITY),
}
_UNARY: dict[str, Callable[..., Node]] = {
    "Transpose": build.transpose, "transpose": build.transpose, "Adjoint": build.transpose,
    "Trace": build.trace, "Determinant": build.det, "DiagMatrix": build.diag,
    "UnevaluatedExpr": lambda x: x, "Not": partial(build.logic, "not"),
    "loggamma": lambda x: build.apply("log", build.apply("gamma", x)),
    "erfc": lambda x: build.sub(1, build.apply("erf", x)),
    "cot": lambda x: build.divide(build.apply("cos", x), build.apply("sin", x)),
    "sec": lambda x: build.divide(1, build.apply("cos", x)),
    "csc": lambda x: build.divide(1, build.apply("sin", x)),
}  # fmt: skip
_MOMENTS: dict[str, Callable[..., Node]] = {
    "Expectation": build.expectation, "Variance": build.variance, "Covariance": build.covariance,
    "Probability": build.probability,
}  # fmt: skip
_EXACT_DIGITS = 12


def is_random(value: Any) -> bool:
    return type(value).__name__ == "RandomSymbol"


def _next(node: Node) -> Node:
    if node.op == "number":
        return build.number(node.value + 1)
    if node.op == "add" and node.args[-1] == build.neg(ONE):
        return build.add(*node.args[:-1])
    return build.add(node, 1)


class Converter(Statements):
    def __init__(self, givens: Givens, free: Iterable[Any] = ()) -> None:
        self.free = [symbol for symbol in free if hasattr(symbol, "name")]
        self.givens = givens
        self.parser = Grammar("", [], givens)
        self.bound: dict[Any, Node] = {}

    def node(self, value: Any) -> Node:
        if isinstance(value, sympy.Basic) and value in self.bound:
            return self.bound[value]
        for kind in type(value).__mro__:
            name = kind.__name__
            if method := getattr(self, "_" + name, None):
                converted: Node = method(value)
                return converted
            if str(kind.__module__).startswith("sympy."):
                if name in _UNARY:
                    return _UNARY[name](*self.nodes(value.args))
                if name in _MOMENTS:
                    return _MOMENTS[name](*self.nodes(value.args))
                if name in _FUNCTIONS:
                    return self.function(_FUNCTIONS[name], self.nodes(value.args))
        if isinstance(value, sympy.Atom) and value in _CONSTANTS:
            return _CONSTANTS[value]
        raise ReadError(f"quod does not know SymPy's `{type(value).__name__}`")

    def function(self, name: str, arguments: list[Node]) -> Node:
        if any(argument.shape for argument in arguments):
            raise ReadError(f"quod does not read SymPy's `{name}` of a matrix")
        if name in ("max", "min"):
            return reduce(partial(build.apply, name), arguments)
        return (
            build.log_base(*arguments) if name == "log" and arguments[1:] else build.apply(name, *arguments)
        )

    def key(self, symbol: Any) -> str:
        if key := declared_name(symbol, self.givens):
            return key
        raise ReadError(f"`{symbol.name}` is not declared")

    def _Symbol(self, symbol: Any) -> Node:
        node = names.plain_value(self.parser, self.key(symbol), 0)
        shape = build.shape_of(*self.nodes(symbol.shape)) if isinstance(symbol, sympy.MatrixSymbol) else ()
        if node.shape != shape:
            there, here = map(build.describe_shape, (build.zeros(shape), node))
            raise ReadError(f"`{symbol}` is {there} in SymPy, but {here} in the givens")
        return node

    _MatrixSymbol = _RandomSymbol = _Symbol

    def _Idx(self, index: Any) -> Node:
        return self.node(index.label)

    def _Rational(self, number: Any) -> Node:
        if max(abs(number.p), number.q) >= 10**MAX_DIGITS:
            raise LimitError(f"a number may have at most {MAX_DIGITS:,} digits")
        size = build.number(abs(number.p)) if number.q == 1 else build.divide(abs(number.p), number.q)
        return build.neg(size) if number.p < 0 else size

    def _Float(self, number: Any) -> Node:
        written = f"{float(number):.{_EXACT_DIGITS}g}"
        if float(written) != float(number) or written.endswith("inf"):
            raise ReadError(
                f"the float {number:.15g} looks rounded: write it exactly, as in `sympy.Rational(1, 3)`"
            )
        return build.number(Fraction(written))

    def _Add(self, value: Any) -> Node:
        terms = self.nodes(value.args)
        return build.add(*sorted(terms, key=lambda term: (term.op == "neg", not term.free)))

    def _Mul(self, value: Any) -> Node:
        above, below, negative = [], [], False
        for factor in value.args:
            if factor.is_Rational:
                negative ^= factor.p < 0
                above += [sympy.Integer(abs(factor.p))] * (abs(factor.p) != 1)
                below += [sympy.Integer(factor.q)] * (factor.q != 1)
            elif isinstance(factor, sympy.Pow) and factor.exp.is_Rational and factor.exp < 0:
                below.append(
                    factor.base if factor.exp == -1 else sympy.Pow(factor.base, -factor.exp, evaluate=False)
                )
            else:
                above.append(factor)
        product = arrays.product_of(self.nodes(above))
        product = build.divide(product, build.mul(*self.nodes(below))) if below else product
        return build.neg(product) if negative else product

    def _Pow(self, value: Any) -> Node:
        base, exponent = self.nodes(value.args)
        if value.args[1] == sympy.S.Half and not base.shape:
            return build.root(base)
        return (
            build.divide(1, base) if value.args[1] == -1 and not base.shape else build.power(base, exponent)
        )

    def _MatPow(self, value: Any) -> Node:
        return build.inverse(self.node(value.base)) if value.exp == -1 else self._Pow(value)

    def _AppliedUndef(self, call: Any) -> Node:
        key = self.key(call)
        if not names.parameters_of(self.parser, key):
            raise ReadError(f"`{key}` is a function in SymPy, but not in the givens")
        return names.applied(self.parser, key, self.nodes(call.args), 0)

    def _polygamma(self, value: Any) -> Node:
        if value.args[0] != 0:
            raise ReadError("of the polygamma functions quod knows only the digamma")
        return build.apply("digamma", self.node(value.args[1]))

    def _KroneckerDelta(self, value: Any) -> Node:
        return build.indicator(build.relation("eq", *self.nodes(value.args[:2])))

    def _Piecewise(self, value: Any) -> Node:
        return build.cases(*((self.node(condition), self.node(result)) for result, condition in value.args))

    def shape(self, matrix: Any) -> Shape:
        return build.shape_of(*self.nodes(matrix.shape))

    def _Identity(self, value: Any) -> Node:
        return build.identity(self.node(value.rows))

    def _ZeroMatrix(self, value: Any) -> Node:
        return build.zeros(self.shape(value))

    def _OneMatrix(self, value: Any) -> Node:
        return build.ones(*self.nodes(value.shape))

    def _HadamardProduct(self, value: Any) -> Node:
        return reduce(build.hadamard, self.nodes(value.args))

    def _MatrixBase(self, value: Any) -> Node:
        if 0 in value.shape:
            raise ReadError("a size is a whole number from 1 up")
        return build.block([self.nodes(row) for row in value.tolist()])

    def _BlockMatrix(self, value: Any) -> Node:
        return self._MatrixBase(value.blocks)

    def _MatrixElement(self, value: Any) -> Node:
        array, *indices = self.nodes(value.args)
        return build.entry(array, *map(_next, indices))

    def _Indexed(self, value: Any) -> Node:
        key, indices = self.key(value.base), self.nodes(value.indices)
        if any(index.op == "neg" or index == ZERO for index in indices):
            raise ReadError(f"`{value}`: quod counts the members of a family from 1")
        if key.endswith("_") and key in self.givens.definitions:
            return names.applied(self.parser, key, indices, 0)
        return build.entry(names.plain_value(self.parser, key, 0), *indices)

    def under(self, symbol: Any, body: Callable[[], Node], shifted: bool = False) -> tuple[Node, Node]:
        """A variable to bind, and the body in which it is bound."""
        shape = self.shape(symbol) if isinstance(symbol, sympy.MatrixSymbol) else ()
        outer, name = self.bound, name_of(symbol)
        namesakes = any(other != symbol and name_of(other) == name for other in (*self.free, *outer))
        variable = (
            self.parser.fresh(name, shape, *outer.values())
            if namesakes
            else self.parser.variable(name, shape)
        )
        self.bound = {**outer, symbol: build.sub(variable, 1) if shifted else variable}
        try:
            return variable, body()
        finally:
            self.bound = outer

    def ranged(self, op: str, body: Any, limits: Sequence[Any]) -> Node:
        if not limits:
            return self.node(body)
        if len(limits[-1]) != 3:
            raise ReadError("give this integral both its ends, as in `Integral(f, (x, 0, 1))`")
        index, ends = limits[-1][0], self.nodes(limits[-1][1:])
        if ends[0] == ZERO and any(index in pick.indices for pick in body.atoms(sympy.Indexed)):
            raise ReadError(f"quod counts the members of a family from 1, and `{index}` starts at 0")
        # Entries are counted from 0 in SymPy, and from 1 here.
        shifted = op != "integral" and any(index in pick.indices for pick in body.atoms(MatrixElement))
        variable, inside = self.under(index, lambda: self.ranged(op, body, limits[:-1]), shifted)
        low, high = map(_next, ends) if shifted else ends
        return build.over(op, variable, low, high, inside)

    def _Sum(self, value: Any) -> Node:
        return self.ranged(type(value).__name__.lower(), value.function, value.limits)

    _Product = _Integral = _Sum

    def _Limit(self, value: Any) -> Node:
        body, symbol, point, side = value.args
        variable, inside = self.under(symbol, lambda: self.node(body))
        sided = str(side) in ("+", "-") and not point.is_infinite
        return build.limit(variable, self.node(point), inside, str(side) if sided else "")

    def _Derivative(self, value: Any) -> Node:
        body = self.node(value.expr)
        for symbol, order in value.variable_count:
            variable = self.node(symbol)
            if not order.is_Integer or order > 12 or variable.op not in ("symbol", "entry"):
                raise ReadError("a derivative is taken by a symbol or an entry, up to 12 times")
            for _ in range(order):
                body = build.gradient(variable, body)
        return body

    def _Subs(self, value: Any) -> Node:
        if len(value.variables) > 1:
            raise ReadError("quod substitutes one variable at a time")
        variable, body = self.under(value.variables[0], lambda: self.node(value.expr))
        return build.at(variable, self.node(value.point[0]), body)

    def _Operator(self, value: Any) -> Node:
        """What `to_sympy` made of an operator that SymPy lacks."""
        op, name, number, shape, *parts = value.args
        sizes = tuple(self.nodes(shape))
        if not value.bound_symbols:
            return Node(op.name, tuple(self.nodes(parts)), name.name, Fraction(number.p, number.q), sizes)
        outer = self.nodes(parts[1 : value.bound_from])
        variable, inner = self.under(
            parts[0], lambda: Node("tuple", tuple(self.nodes(parts[value.bound_from :])))
        )
        return Node(op.name, (variable, *outer, *inner.args), name.name, shape=sizes)


def read_statement(value: Any, givens: Givens) -> Node:
    if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
        raise ReadError(
            f"this arrived as plain `{value}`, since `==` and SymPy's relations decide what they can at once:"
            " write `quod.Eq(left, right)`, or `quod.Le`, `Lt`, `Ge`, `Gt`, `Ne`"
        )
    if not isinstance(value, sympy.Basic):
        raise ReadError(f"expected LaTeX or a SymPy relation, not a {type(value).__name__}")
    try:
        node = Converter(givens, value.free_symbols).node(value)
    except ShapeError as error:
        raise ReadError(error.message) from None
    if not node.is_proposition:
        raise ReadError("expected a relation, such as `quod.Eq(left, right)`, not an expression")
    return without_hidden_ties(givens, within_limits(node))
