"""Draws the figures and trees of `quod.exhibits` with matplotlib."""
