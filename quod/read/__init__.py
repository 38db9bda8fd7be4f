"""Reading LaTeX into typed trees. The parser knows the givens, and refuses what it does not know."""

from quod.read.errors import AmbiguityError, UndeclaredError
from quod.read.reading import read_claim, read_expression, read_givens, read_readings

__all__ = [
    "AmbiguityError",
    "UndeclaredError",
    "read_claim",
    "read_expression",
    "read_givens",
    "read_readings",
]
