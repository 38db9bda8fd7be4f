"""Partial fractions and antidifferences as SymPy proposes them. Nothing here is trusted."""

from collections.abc import Callable
from string import ascii_lowercase
from typing import Any

from quod.errors import ReadError
from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import evident
from quod.prove.scope import Scope
from quod.tree.build import relation, symbol
from quod.tree.givens import Givens, Symbol
from quod.tree.node import Node
from quod.tree.walk import substitute, subtrees, unfold

_FORMULA = frozenset({"number", "constant", "add", "neg", "mul", "divide", "power", "apply"})
_MOST_PARTS = 30
_MOST_PARAMETERS = 3
_WORK = 5_000


def partial_fractions(body: Node, x: Node, scope: Scope) -> Node | None:
    """Of a rational function."""
    return _proposed(lambda formula, variable: formula.apart(variable), body, x, scope)


def proposed_antidifference(body: Node, k: Node, scope: Scope) -> Node | None:
    def propose(formula: Any, variable: Any) -> Any:
        from sympy.concrete.gosper import gosper_term

        ratio = gosper_term(formula.together(), variable)
        return None if ratio is None else (ratio * formula).factor()

    return _proposed(propose, body, k, scope)


def _parameters(node: Node) -> list[Node]:
    if node.op not in _FORMULA or any(arg.shape for arg in node.args):
        return [node]
    return [part for arg in node.args for part in _parameters(arg)]


def _proposed(propose: Callable[[Any, Any], Any], body: Node, x: Node, scope: Scope) -> Node | None:
    parameters = [part for part in dict.fromkeys(_parameters(body)) if part != x]
    if len(parameters) > _MOST_PARAMETERS or any(x.name in part.free for part in parameters):
        return None
    letters = {part: symbol(letter) for part, letter in zip((x, *parameters), ascii_lowercase, strict=False)}
    plain = replaced(body, letters)
    if sum(1 for _ in subtrees(plain)) > _MOST_PARTS:
        return None
    scope.spend(_WORK)
    from sympy.polys.polyerrors import BasePolynomialError

    from quod.read.symbolic.expressions import Converter
    from quod.tree.to_sympy import to_sympy

    signs = tuple(relation("gt", letter, 0) for part, letter in letters.items() if evident(scope, "gt", part))
    givens = Givens({letter.name: Symbol(letter) for letter in letters.values()}, signs)
    try:
        found = propose(to_sympy(plain, givens).doit(), to_sympy(letters[x], givens))
        answer = None if found is None else unfold(Converter(givens).node(found))
    except (ReadError, NotImplementedError, BasePolynomialError):
        return None
    return answer and substitute(answer, {letter.name: part for part, letter in letters.items()})
