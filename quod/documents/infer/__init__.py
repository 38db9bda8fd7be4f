"""Readings for steps whose symbols have no givens. A verdict from here is `likely` or `suspect` at most."""
