"""A tree as a SymPy object. SymPy tidies arithmetic, but relations, sums and derivatives stay."""

import re
from functools import reduce
from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.matrices.expressions.matexpr import MatrixElement

from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import BOUND_FROM, RANGES, Node
from quod.tree.walk import unfold

_FUNCTIONS = {
    "arcsin": "asin", "arccos": "acos", "arctan": "atan", "abs": "Abs", "max": "Max", "min": "Min",
    "ceil": "ceiling",
}  # fmt: skip
_CLASSES = {
    "trace": "Trace", "det": "Determinant", "hadamard": "HadamardProduct", "diag": "DiagMatrix",
    "transpose": "Transpose", "inverse": "Inverse", "matrix_power": "MatPow",
}  # fmt: skip
_RANGES = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}
_LOGIC = {"and": "And", "chain": "And", "or": "Or", "not": "Not", "implies": "Implies", "iff": "Equivalent"}
_SIGNS = {"gt": "positive", "ge": "nonnegative", "lt": "negative", "le": "nonpositive"}
_SWAPPED = {"gt": "lt", "ge": "le", "lt": "gt", "le": "ge"}
_LARGEST_EVALUATED = (
    10_000  # SymPy would work out any power or factorial of a number, however long that takes
)


class Operator(sympy.Basic):  # type: ignore[misc]
    """An operator that SymPy lacks. Its arguments are the node's op, name, value, shape and arguments."""

    @property
    def bound_from(self) -> int:
        return BOUND_FROM.get(self.args[0].name, 0)

    @property
    def bound_symbols(self) -> list[Any]:
        return [self.args[4]] if self.bound_from else []

    @property
    def free_symbols(self) -> set[Any]:
        split = 4 + self.bound_from
        inner = set().union(*(part.free_symbols for part in self.args[split:])) - set(self.bound_symbols)
        return inner.union(*(part.free_symbols for part in self.args[5:split]))

    @property
    def label(self) -> str:
        return "_".join(part.name.replace(" ", "_") for part in self.args[:2] if part.name)

    def _sympystr(self, printer: Any) -> str:
        return f"{self.label}({', '.join(map(printer._print, self.args[4:]))})"

    def _latex(self, printer: Any) -> str:
        label = self.label.replace("_", r"\,")
        return rf"\operatorname{{{label}}}\left({', '.join(map(printer._print, self.args[4:]))}\right)"


class NumberOperator(Operator, sympy.Expr):  # type: ignore[misc]
    is_commutative = is_real = True


class StatementOperator(Operator, Boolean):  # type: ignore[misc]
    pass


class MatrixOperator(Operator, sympy.MatrixExpr):  # type: ignore[misc]
    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(self.args[3])

    def _entry(self, row: Any, column: Any, **_: Any) -> Any:
        return MatrixElement(self, row, column)


def _name(name: str) -> str:
    """SymPy spells a Greek letter or a word without LaTeX."""
    return re.sub(r"^\\(?:text\{(\w+)\}|([a-zA-Z]+))(?=$|_)", r"\1\2", name.removesuffix("_"))


class _Writer:
    def __init__(self, givens: Givens) -> None:
        self.givens = givens
        self.bound: dict[Node, Any] = {}

    def assumptions(self, node: Node) -> dict[str, bool]:
        symbol = self.givens.symbols.get(node.name)
        found = {"integer" if symbol and symbol.integer else "real": True}
        for fact in map(unfold, self.givens.facts):
            if fact.op in _SIGNS and node in fact.args:
                op, other = (
                    (fact.op, fact.args[1]) if fact.args[0] == node else (_SWAPPED[fact.op], fact.args[0])
                )
                if other.op == "number" and (other.value >= 0 if op[0] == "g" else other.value <= 0):
                    found[_SIGNS[op[0] + "t" if other.value else op]] = True
        return found

    def symbol(self, node: Node, **assumptions: bool) -> Any:
        if node.shape:
            return sympy.MatrixSymbol(_name(node.name), *map(self.write, node.shape))
        return sympy.Symbol(_name(node.name), **assumptions)

    def write(self, node: Node) -> Any:
        if node.op == "symbol":
            return self.bound[node] if node in self.bound else self.symbol(node, **self.assumptions(node))
        if node.op == "number":
            return sympy.Rational(node.value.numerator, node.value.denominator)
        split = BOUND_FROM.get(node.op, len(node.args))
        args, outer = [self.write(part) for part in node.args[:split]], self.bound
        if node.op in BOUND_FROM:
            whole = node.op in RANGES and node.op != "integral"
            args[0] = self.symbol(node.args[0], **{"integer" if whole else "real": True})
            self.bound = {**outer, node.args[0]: args[0]}
            args += map(self.write, node.args[split:])
            self.bound = outer
        shape = list(map(self.write, node.shape))
        for convert in (_array, _statement) if node.shape or node.is_proposition else (_array, _number):
            if (found := convert(node, args, shape)) is not None:
                return found
        kind = MatrixOperator if shape else StatementOperator if node.is_proposition else NumberOperator
        return sympy.Basic.__new__(
            kind, Str(node.op), Str(node.name), sympy.Rational(node.value), sympy.Tuple(*shape), *args
        )


def _times(left: Any, right: Any) -> Any:
    product = left * right
    return MatrixElement(product, 0, 0) if getattr(product, "shape", None) == (1, 1) else product


def _array(node: Node, args: list[Any], shape: list[Any]) -> Any:
    """The operators that take arrays, or that arrays share with numbers."""
    match node.op:
        case "add":
            return reduce(lambda left, right: left + right, args)
        case "neg":
            return -args[0]
        case "mul":
            return reduce(_times, args)
        case "divide":
            return args[0] / args[1]
        case "identity":
            return sympy.Identity(shape[0])
        case "ones" | "zeros":
            return (sympy.OneMatrix if node.op == "ones" else sympy.ZeroMatrix)(*shape)
        case "entry" if node.args[0].name.endswith("_") and len(args) == 2:
            return sympy.IndexedBase(args[0].name, real=True)[args[1]]
        case "entry":
            return MatrixElement(args[0], args[1] - 1, args[2] - 1 if args[2:] else 0)
        case "block" if not any(part.shape for part in node.args):
            return sympy.ImmutableMatrix(*shape, args)
    return getattr(sympy, _CLASSES[node.op])(*args) if node.op in _CLASSES else None


def _number(node: Node, args: list[Any], _: list[Any]) -> Any:
    small = not any(part.is_number and (not part.is_Atom or abs(part) > _LARGEST_EVALUATED) for part in args)
    match node.op:
        case "constant":
            return {"pi": sympy.pi, "e": sympy.E, "inf": sympy.oo}[node.name]
        case "power":
            return sympy.Pow(*args, evaluate=small or not all(part.is_number for part in args))
        case "apply" if node.name == "Phi":
            return (1 + sympy.erf(args[0] / sympy.sqrt(2))) / 2
        case "apply":
            return getattr(sympy, _FUNCTIONS.get(node.name, node.name))(*args, evaluate=small)
        case "call" if not any(part.shape for part in node.args):
            return sympy.Function(_name(node.name), real=True)(*args)
        case "indicator" | "cases" if all(
            isinstance(test, sympy.Rel) or test == sympy.true for test in args[::2]
        ):
            pairs = zip(args[1::2], args[::2], strict=True) if args[1:] else ((1, args[0]), (0, True))
            return sympy.Piecewise(*pairs, evaluate=False)
        case "sum" | "product" | "integral":
            return _RANGES[node.op](args[3], tuple(args[:3]))
        case "limit":
            return sympy.Limit(args[2], args[0], args[1], node.name or "+-")
        case "derivative" if node.args[0].op == "symbol":
            return sympy.Derivative(args[1], args[0])
        case "at" if not node.args[0].shape:
            return sympy.Subs(args[2], args[0], args[1])
    return None


def _statement(node: Node, args: list[Any], _: list[Any]) -> Any:
    if node.op in ("eq", "ne", *_SIGNS):
        return sympy.Basic.__new__(getattr(sympy, node.op.title()), *args)
    if node.op in _LOGIC:
        kind = getattr(sympy, _LOGIC[node.op])
        statement = sympy.Basic.__new__(kind, *args)
        if node.op in ("and", "chain", "or", "iff"):
            statement._argset = frozenset(args)
        return statement
    return sympy.true if node == build.TRUE else None


def to_sympy(node: Node, givens: Givens) -> Any:
    """Definitions are written out. A `MatrixSymbol` counts entries from 0, and a family members from 1."""
    return _Writer(givens).write(unfold(node))
