"""The catalogue as test cases, and edited copies of its results."""

from dataclasses import replace

import pytest

from quod.catalogue import registry

HEADLINE = (
    "bias-variance", "ridge-variance", "map-ridge", "lasso-soft-threshold",
    "nearest-distance-cdf", "nearest-distance-median", "one-nn-bayes-risk",
)  # fmt: skip
RESULTS = {result.id: result for result in registry.results()}


def cases(ids=RESULTS):
    """One for each id, slow unless it is a headline result."""
    return [pytest.param(RESULTS[id], id=id, marks=() if id in HEADLINE else pytest.mark.slow) for id in ids]


def edited(result, name, **changes):
    """The result with these fields changed in one statement."""
    part = result.part(name)
    statements = [replace(part, **changes) if other is part else other for other in result.statements]
    return replace(result, statements=statements)
