"""Proofs for every size, value and distribution, by general procedures."""
