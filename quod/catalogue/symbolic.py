"""A result's statements and symbols as SymPy objects."""

from typing import Any

from quod.catalogue.reading import read_statement, sides
from quod.catalogue.result import Result
from quod.montecarlo.numeric import python_name
from quod.tree.to_sympy import to_sympy


def statement(result: Result, name: str) -> Any:
    return to_sympy(*read_statement(result, name))


def formula(result: Result) -> Any:
    claim, givens = read_statement(result)
    return to_sympy(sides(claim)[-1], givens)


def symbols(result: Result) -> dict[str, Any]:
    _, givens = read_statement(result)
    declared = (symbol for symbol in givens.symbols.values() if symbol.parameters is None)
    return {python_name(symbol.node.name): to_sympy(symbol.node, givens) for symbol in declared}
