"""The refuter on LaTeX."""

from quod import refute
from quod.read import read_claim, read_expression, read_givens


def givens_of(text):
    """Givens are separated by semicolons."""
    return read_givens([part for part in text.split("; ") if part])


def searched(claim, given="", effort="full", seed=0):
    givens = givens_of(given)
    return refute.search(read_claim(claim, givens), givens, seed, effort)


def value_of(expression):
    return refute.value(read_expression(expression, givens_of("")))
