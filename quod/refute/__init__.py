"""Counterexamples and witnesses, by exact evaluation. Nothing here is shared with the prover."""

from quod.refute.hunt import Search, search
from quod.refute.values import value
from quod.refute.witnesses import Witness, witness

__all__ = ["Search", "Witness", "search", "value", "witness"]
