"""Verdicts: the refuter and the prover, each guarding the other."""
