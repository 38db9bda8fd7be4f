"""Comparisons that need no sampling error: residuals, counts of broken cases and fitted growth."""

import math

import numpy as np
from numpy.typing import ArrayLike

from quod.errors import QuodError
from quod.montecarlo.outcome import Agreement, Comparison, Method
from quod.montecarlo.sequential import judge
from quod.montecarlo.targets import Target


def _verdict(holds: bool) -> Agreement:
    return Agreement.AGREES if holds else Agreement.DISAGREES


def compare_values(label: str, computed: ArrayLike, claimed: ArrayLike, tolerance: float) -> Comparison:
    """Compare arrays entry by entry and show the worst. The tolerance is relative for entries above 1."""
    found, wanted = np.asarray(computed, float), np.asarray(claimed, float)
    if not found.size or wanted.shape not in ((), found.shape):
        raise QuodError(f"{label}: computed shape {found.shape} but claimed shape {wanted.shape}")
    found, wanted = (array.ravel() for array in np.broadcast_arrays(found, wanted))
    if not np.isfinite(wanted).all():
        raise QuodError(f"{label}: the formula is infinite or undefined here")
    scale = np.maximum(np.abs(wanted), 1.0)
    residuals = np.abs(found - wanted) / scale
    worst = int(np.argmax(residuals))  # an undefined entry counts as the worst
    value, radius = float(found[worst]), tolerance * float(scale[worst])
    verdict, note = _verdict(bool(residuals[worst] <= tolerance)), ""
    if np.isnan(value):
        verdict, note = Agreement.INCONCLUSIVE, "the computation gave no number"
    target, ends = Target(wanted[worst], wanted[worst]), (value - radius, value + radius)
    return Comparison(label, target, value, *ends, found.size, verdict, Method.RESIDUAL, 2 * radius, note)


def compare_bound(label: str, computed: float, bound: Target) -> Comparison:
    """A computed number against a bound. Where rounding could decide a strict one, there is no verdict."""
    radius = 1e-9 * abs(computed) + 1e-12
    ends = (computed - radius, computed + radius)
    verdict, note = judge(bound, *ends, width=math.inf)
    if math.isnan(computed):
        verdict, note = Agreement.INCONCLUSIVE, "the computation gave no number"
    return Comparison(label, bound, computed, *ends, 1, verdict, Method.RESIDUAL, 2 * radius, note)


def count_violations(label: str, holds: ArrayLike) -> Comparison:
    cases = np.asarray(holds)
    if cases.dtype != np.bool_ or not cases.size:
        raise QuodError(f"{label}: expected one truth value for each case, and at least one case")
    broken = cases.size - int(np.count_nonzero(cases))
    note = f"fails in {broken:,} of {cases.size:,} cases" if broken else ""
    counts = (broken, broken, broken, cases.size)
    return Comparison(
        f"{label}: exceptions", Target(0, 0), *counts, _verdict(not broken), Method.CASES, 0, note
    )


def fit_growth(label: str, sizes: ArrayLike, counts: ArrayLike, exponent: Target, slack: float) -> Comparison:
    """Compare the slope of log count against log size with the claimed exponent."""
    x, y = np.log(np.asarray(sizes, float)), np.log(np.asarray(counts, float))
    if len(np.unique(x)) < 3:
        raise QuodError(f"{label}: a growth rate needs at least three different sizes")
    slope = float(np.polyfit(x, y, 1)[0])
    ends = (slope - slack, slope + slack)
    holds = exponent.holds_throughout(*ends) if exponent.strict else not exponent.fails_throughout(*ends)
    return Comparison(label, exponent, slope, *ends, len(x), _verdict(holds), Method.FIT, 2 * slack)
