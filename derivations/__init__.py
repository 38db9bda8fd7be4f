"""The catalogue: each result with its givens, statement and steps."""
