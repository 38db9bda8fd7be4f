"""Reads a claim or a formula in the caller's process, where bad input is an exception."""

from decimal import Decimal

from quod.api.checking import listed_givens, refuse_other_kinds
from quod.errors import QuodError, ReadError
from quod.escapes import NEEDS_RAW_STRING, swallowed_command
from quod.read import read_claim, read_expression
from quod.read.from_sympy import read_mixed_givens
from quod.tree.givens import Givens
from quod.tree.node import Node


def read_formula(formula: object, given: object) -> tuple[Node, Givens]:
    """A proposition or an expression, from LaTeX, SymPy or a plain number."""
    if isinstance(formula, int | float) and not isinstance(formula, bool):
        formula = f"{Decimal(str(formula)):f}"
    refuse_other_kinds(formula, "claim")
    statements = listed_givens(given)
    if any(isinstance(text, str) and swallowed_command(text) for text in (formula, *statements)):
        raise QuodError(NEEDS_RAW_STRING)
    givens = read_mixed_givens(statements, [formula])
    if not isinstance(formula, str):
        from quod.read.symbolic.expressions import Converter

        return Converter(givens, getattr(formula, "free_symbols", ())).node(formula), givens
    errors = []
    for read in (read_claim, read_expression):
        try:
            return read(formula, givens), givens
        except ReadError as error:
            errors.append(error)
    # The reading that got further names the real fault.
    start, message = max(
        ((error.span[0] if error.span else 0, error.message) for error in errors), key=lambda e: e[0]
    )
    raise QuodError(f"in `{formula:.200}`, at character {start + 1}: {message}")
