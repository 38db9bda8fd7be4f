"""Integrals, series, limits and optima of terms, as enclosures."""
