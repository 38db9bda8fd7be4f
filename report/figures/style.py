"""One look for every figure."""

from typing import Any

from matplotlib.colors import to_rgb

WIDTH_INCHES = 6.3
"""The width of the report's text, so that figures are printed at the size they are drawn."""

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#999933")
MARKERS = "os^Dv<>p"
GREY = "#444444"

SETTINGS: dict[Any, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 10,
    "mathtext.fontset": "stix",
    "axes.titlesize": 10,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "savefig.dpi": 200,
    "svg.hashsalt": "quod",
}


def colour(index: int) -> str:
    return _PALETTE[index % len(_PALETTE)]


def pale(index: int) -> tuple[float, float, float]:
    red, green, blue = (0.78 + 0.22 * channel for channel in to_rgb(colour(index)))
    return red, green, blue


def literal(text: str) -> str:
    """The text in a form that matplotlib does not take for mathematics."""
    return text.replace("$", r"\$")
