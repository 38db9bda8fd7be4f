"""Z3 on a polynomial abstraction: each leaf and each transcendental part is a real unknown."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, floor, inf

import z3

from quod.prove.order.evidence.bounds import bounds
from quod.prove.order.evidence.wholeness import is_integer
from quod.prove.order.forms import is_call, linear
from quod.prove.order.formulas import is_leaf
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.node import Node

_OPERATORS = {
    "add": "+", "neg": "-", "mul": "*", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=",
    "ne": "distinct", "and": "and", "chain": "and", "or": "or", "not": "not", "implies": "=>", "iff": "=",
}  # fmt: skip
_HIGHEST_DEGREE = 24
_STEPS = 150_000  # of Z3's own count of work
_STEPS_PER_UNIT = 20
_BACKSTOP_MILLISECONDS = 2500
_GRAIN = 2**20  # long rationals slow Z3 down


def _rational(value: Fraction | int) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def _repeated(text: str, count: int) -> str:
    return f"(* 1.0{f' {text}' * count})"


class Problem:
    """An unknown for a part that may be undefined is tied to its arguments only where it is defined."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.lines: list[str] = []
        self.texts: dict[Node, str] = {}
        self.unknowns: dict[Node, str] = {}

    def state(self, text: str) -> None:
        self.lines.append(f"(assert {text})")

    def text(self, node: Node) -> str:
        if node not in self.texts:
            self.scope.spend(2)
            self.texts[node] = self._translated(node)
        return self.texts[node]

    def unknown(self, node: Node) -> str:
        if node not in self.unknowns:
            self.unknowns[node] = name = f"u{len(self.unknowns)}"
            self.lines.append(f"(declare-const {name} {'Bool' if node.is_proposition else 'Real'})")
            if not node.is_proposition:
                self._confine(name, node)
        return self.unknowns[node]

    def _confine(self, name: str, node: Node) -> None:
        low, high, low_open, high_open = bounds(node, self.scope)
        for end, is_open, op, outwards in ((low, low_open, ">", floor), (high, high_open, "<", ceil)):
            if abs(end) != inf:
                short = end if end.denominator <= _GRAIN else Fraction(outwards(end * _GRAIN), _GRAIN)
                self.state(f"({op}{'' if is_open or short != end else '='} {name} {_rational(short)})")

    def _translated(self, node: Node) -> str:
        args = node.args
        if is_leaf(node):
            return self.unknown(node)
        match node.op:
            case "number":
                return _rational(node.value)
            case "true":
                return "true"
            case "divide":
                return f"(* {self.text(args[0])} {self.text(build.power(args[1], -1))})"
            case "indicator":
                return f"(ite {self.text(args[0])} 1.0 0.0)"
            case "cases":
                rest = (
                    self.text(node.with_args(*args[2:])) if args[2:] else self.unknown(Node("else", (node,)))
                )
                return f"(ite {self.text(args[0])} {self.text(args[1])} {rest})"
            case "power" if args[1].op == "number":
                return self._power(node, args[0], args[1].value)
            case "power":
                return self._exponential(node)
            case "apply":
                return self._function(node)
            case "lt" | "le" | "gt" | "ge" | "eq" | "ne" if is_integer(gap := build.sub(*args), self.scope):
                whole = self.text(gap)
                self.state(f"(or (<= {whole} (- 1.0)) (= {whole} 0.0) (>= {whole} 1.0))")
        if node.op not in _OPERATORS:
            return self.unknown(node)
        return f"({_OPERATORS[node.op]} {' '.join(map(self.text, args))})"

    def _power(self, node: Node, base: Node, exponent: Fraction) -> str:
        top, bottom = exponent.numerator, exponent.denominator
        if max(abs(top), bottom) > _HIGHEST_DEGREE:
            return self.unknown(node)
        if base.op == "number" and base.value and bottom == 1:
            return _rational(base.value**top)
        if exponent == -1:
            name, text = self.unknown(node), self.text(base)
            self.state(f"(or (= {text} 0.0) (= (* {name} {text}) 1.0))")
            return name
        if top < 0:
            root = base if bottom == 1 else build.power(base, Fraction(1, bottom))
            return _repeated(self.text(build.power(root, -1)), -top)
        if bottom == 1:
            return _repeated(self.text(base), top)
        if top > 1:
            return _repeated(self.text(build.power(base, Fraction(1, bottom))), top)
        name, text = self.unknown(node), self.text(base)
        self.state(f"(or (< {text} 0.0) (= {_repeated(name, bottom)} {text}))")
        return name

    def _exponential(self, node: Node) -> str:
        """b^(c m) as a power of the unknown b^m, so that multiples of one exponent are related."""
        form = linear(node.args[-1])
        if len(form) == 1:
            ((atom, weight),) = form.items()
            base = bounds(node.args[0], self.scope)
            if weight != 1 and (node.op == "apply" or base.positive or (base.low >= 0 and weight > 0)):
                unit = self.text(build.power(node.with_args(*node.args[:-1], atom), weight))
                self.state(f"(= {self.unknown(node)} {unit})") if node.op == "apply" else None
                return unit
        return self.unknown(node)

    def _function(self, node: Node) -> str:
        if is_call(node, "exp"):
            return self._exponential(node)
        if not is_call(node, "abs", "sign", "max", "min"):
            return self.unknown(node)
        x, *others = map(self.text, node.args)
        for y in others:
            x = f"(ite ({'>' if node.name == 'max' else '<'} {x} {y}) {x} {y})"
        if node.name == "sign":
            return f"(ite (> {x} 0.0) 1.0 (ite (< {x} 0.0) (- 1.0) 0.0))"
        return f"(ite (< {x} 0.0) (- {x}) {x})" if node.name == "abs" else x


def follows(goal: Node, facts: Iterable[Node], scope: Scope) -> bool:
    problem = Problem(scope)
    for fact in (*facts, build.logic("not", goal)):
        problem.state(problem.text(fact))
    return _unsatisfiable(problem.lines, scope)


def _unsatisfiable(lines: Sequence[str], scope: Scope) -> bool:
    # A context of its own keeps the answer independent of what the process solved before.
    context = z3.Context()
    solver = z3.Tactic("qfnra-nlsat", context).solver()
    solver.set(rlimit=_STEPS, timeout=_BACKSTOP_MILLISECONDS)
    solver.from_string("".join(lines))
    answer = solver.check()
    statistics = solver.statistics()
    steps = statistics.get_key_value("rlimit count") if "rlimit count" in statistics.keys() else 0  # noqa: SIM118
    scope.spend(300 + steps // _STEPS_PER_UNIT)
    return bool(answer == z3.unsat)
