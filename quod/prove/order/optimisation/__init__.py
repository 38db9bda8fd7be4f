"""Convexity, monotonicity and optima."""
