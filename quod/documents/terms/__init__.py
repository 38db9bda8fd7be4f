"""Formulas as written, before any symbol has a type: what inference looks at and rewrites.

Nothing here gives a formula its meaning. A rewritten formula is spelled out again and goes to `quod.read`.
"""
