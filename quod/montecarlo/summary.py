"""Words, a table and a figure for the simulation of a claim."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from quod.exhibits import Exhibit, Figure, Panel, Series, Table
from quod.montecarlo.conversions import closed_form
from quod.montecarlo.finite import FiniteLaw
from quod.montecarlo.measuring import is_difference
from quod.montecarlo.outcome import Comparison
from quod.montecarlo.population import Population
from quod.tree.node import Node
from quod.tree.plain import plain, plain_name
from quod.tree.walk import has_moments

_MOST_ENTRIES, _MOST_NAMED, _MOST_OUTCOMES = 25, 4, 6


@dataclass(frozen=True)
class Curve:
    """A relation's comparison at each setting; of an array, that of its first entry."""

    relation: Node  # as measured
    quantity: str
    rows: list[Comparison]
    has_entries: bool


def quantity(relation: Node, written: Node) -> str:
    """What is measured, in the author's own abbreviations."""
    if relation.op.startswith("succ"):
        return "the least eigenvalue of the difference"
    if is_difference(relation):
        return "left side less right"
    return plain(next(filter(has_moments, written.args), written.args[0]))


def show_name(name: str) -> str:
    return plain_name(name.removesuffix("_"))


def show_value(value: Any, digits: int = 4) -> str:
    if callable(value):
        return str(getattr(value, "__name__", "a function"))
    array = np.asarray(value)
    if array.size > _MOST_ENTRIES:
        return f"an array of shape {' × '.join(map(str, array.shape))}"
    if array.ndim:
        return f"[{', '.join(show_value(part, digits) for part in array)}]"
    return f"{array:.0f}" if array == np.round(array) and abs(array) < 1e15 else f"{array:.{digits}g}"


def _numbers(population: Population, swept: str = "") -> list[str]:
    named = ((name, x) for name, x in population.values.items() if np.isscalar(x) and name != swept)
    return [f"{show_name(name)} = {show_value(x)}" for name, x in named]


def _is_brief(population: Population) -> bool:
    """Whether a label can hold the whole setting."""
    return len(_numbers(population)) == len(population.values) <= _MOST_NAMED and not population.law


def _support(law: FiniteLaw) -> str:
    return f"{', '.join(map(show_name, law.names))} on {law.size:,} point{'s' * (law.size > 1)}"


def labels(populations: list[Population], swept: str) -> list[str]:
    """Each setting by its values. If those are many, it has a number in the table of settings."""
    if swept:
        return [f"{show_name(swept)} = {show_value(each.values[swept], 6)}" for each in populations]
    if all(map(_is_brief, populations)):
        return [", ".join(_numbers(each)) for each in populations]
    parts = ([*_numbers(each), *([_support(each.law)] if each.law else [])] for each in populations)
    return [f"({number}) {', '.join(part[:_MOST_NAMED])}".strip() for number, part in enumerate(parts, 1)]


def process(curves: list[Curve], drawing: str) -> str:
    apart = any(has_moments(curve.relation.args[1]) for curve in curves)
    measured = " and ".join(dict.fromkeys(curve.quantity for curve in curves))
    return f"Draw {drawing}, and measure {measured}{', each side on its own draws' if apart else ''}."


def _outcomes(law: FiniteLaw) -> list[str]:
    if law.size > _MOST_OUTCOMES:
        return [_support(law)]
    chances, values = law.listing()
    return [
        ", ".join(f"{show_name(name)} = {show_value(x[place])}" for name, x in values.items())
        + f", with chance {chance:.4g}"
        for place, chance in enumerate(chances)
    ]


def _statements(population: Population, swept: str) -> list[str]:
    others = [
        f"{show_name(name)} = {show_value(x)}" for name, x in population.values.items() if not np.isscalar(x)
    ]
    lines = [
        ", ".join(_numbers(population, swept)),
        *others,
        *(_outcomes(population.law) if population.law else ()),
    ]
    return list(filter(None, lines))


def _settings(populations: list[Population], swept: str) -> list[Table]:
    if not swept and all(map(_is_brief, populations)):
        return []
    names = labels(populations, swept) if swept else [f"({k + 1})" for k in range(len(populations))]
    stated = [_statements(each, swept) for each in populations]
    shared = [line for line in stated[0] if len(stated) > 1 and all(line in lines for lines in stated)]
    own = ([line for line in lines if line not in shared] for lines in stated)
    groups = [("all", shared), *zip(names, own, strict=True)]
    rows = [("" if place else name, line) for name, lines in groups for place, line in enumerate(lines)]
    return [Table("Settings", ["row", "values"], rows)] if rows else []


def exhibits(curves: list[Curve], populations: list[Population], swept: str) -> tuple[Exhibit, ...]:
    """The settings, unless the labels say it all; and for a sweep its figure."""
    panels = [_panel(curve, populations, swept) for curve in curves if swept]
    return (*_settings(populations, swept), *([Figure("Formula and simulation", panels)] if swept else []))


def _panel(curve: Curve, populations: list[Population], swept: str) -> Panel:
    x = np.array([each.values[swept] for each in populations])
    logarithmic = bool(x[0] > 0 and x[-1] > 50 * x[0])
    formula = Series(x, [row.target.value for row in curve.rows], "formula")
    first, givens = populations[0].values, populations[0].givens
    steady = all(
        np.array_equal(each.values[k], first[k]) for each in populations for k in first if k != swept
    )
    if steady and not (givens.symbols[swept].integer or is_difference(curve.relation)):
        grid = (np.geomspace if logarithmic else np.linspace)(x[0], x[-1], 101)
        values = [
            np.ravel(closed_form(curve.relation.args[1], givens, first | {swept: at}))[0] for at in grid
        ]
        formula = Series(grid, values, "formula")
    quantity = curve.quantity + (", first entry" if curve.has_entries else "")
    return Panel([formula, Series.measured(x, curve.rows)], show_name(swept), quantity, x_log=logarithmic)


def overview(rows: tuple[Comparison, ...]) -> Figure:
    """Each comparison beside its formula, for a simulation with no sweep."""
    places = range(1, len(rows) + 1)
    layers = [
        Series(places, [row.target.value for row in rows], "formula", "points"),
        Series.measured(places, rows),
    ]
    return Figure("Formula and simulation", [Panel(layers, "row of the table", "value")])
