"""Points that satisfy the givens."""
