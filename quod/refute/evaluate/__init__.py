"""The value of a tree at a point: a number, a matrix, or for a proposition 1 or 0."""

from quod.refute.evaluate import algebra, binders, chance, logic
from quod.refute.evaluate.binders import optimum_of
from quod.refute.evaluate.logic import spectrum
from quod.refute.evaluate.scope import OPERATORS, Instance, Scope, Value, members

__all__ = ["Instance", "Scope", "Value", "members", "optimum_of", "spectrum"]

OPERATORS.update(algebra.OPERATORS | binders.OPERATORS | chance.OPERATORS | logic.OPERATORS)
