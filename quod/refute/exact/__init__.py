"""Exact values: rationals, balls, terms in unknowns, and matrices of them."""
