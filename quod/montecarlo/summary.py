"""Words, a table and a figure for the simulation of a claim."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from quod.exhibits import Exhibit, Figure, Panel, Series, Table
from quod.montecarlo.conversions import closed_form
from quod.montecarlo.measuring import is_difference
from quod.montecarlo.outcome import Comparison
from quod.montecarlo.population import Population
from quod.montecarlo.sides import has_moment
from quod.tree.node import Node
from quod.tree.plain import plain, plain_name

_MOST_ENTRIES, _MOST_NAMED = 25, 4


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
    return plain(next(filter(has_moment, written.args), written.args[0]))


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


def _is_brief(population: Population) -> bool:
    values = population.values.values()
    return all(map(np.isscalar, values)) and len(values) <= _MOST_NAMED and not population.tables


def labels(populations: list[Population], swept: str) -> list[str]:
    """Each setting by its values, or else by its number in the table of settings."""
    if swept:
        return [f"{show_name(swept)} = {show_value(each.values[swept], 6)}" for each in populations]
    names = [
        ", ".join(
            f"{show_name(name)} = {show_value(x)}" for name, x in each.values.items() if _is_brief(each)
        )
        for each in populations
    ]
    if all(names) and len(set(names)) == len(names):
        return names
    if not any(each.values or each.tables for each in populations):
        return [""]
    return [f"setting {number + 1}" for number in range(len(names))]


def process(curves: list[Curve], drawing: str) -> str:
    apart = any(has_moment(curve.relation.args[1]) for curve in curves)
    measured = " and ".join(dict.fromkeys(curve.quantity for curve in curves))
    return f"Draw {drawing}, and measure {measured}{', each side on its own draws' if apart else ''}."


def _statements(population: Population, swept: str) -> list[str]:
    stated = {
        name: f"{show_name(name)} = {show_value(x)}" for name, x in population.values.items() if name != swept
    }
    numbers = [name for name in stated if np.isscalar(population.values[name])]
    others = [text for name, text in stated.items() if name not in numbers]
    return list(filter(None, [", ".join(map(stated.__getitem__, numbers)), *others, population.tables]))


def exhibits(curves: list[Curve], populations: list[Population], swept: str) -> tuple[Exhibit, ...]:
    """The settings, unless the labels say it all; and for a sweep its figure."""
    names, stated = labels(populations, swept), [_statements(each, swept) for each in populations]
    shared = [line for line in stated[0] if len(stated) > 1 and all(line in lines for lines in stated)]
    groups = {"all": shared} | {
        name: [line for line in lines if line not in shared]
        for name, lines in zip(names, stated, strict=True)
    }
    rows = [
        ("" if place else name, line) for name, lines in groups.items() for place, line in enumerate(lines)
    ]
    table = (
        (Table("Settings", ["row", "values"], rows),) if rows and (swept or names[0] == "setting 1") else ()
    )
    if not swept:
        return table
    return (*table, Figure("Formula and simulation", [_panel(curve, populations, swept) for curve in curves]))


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
