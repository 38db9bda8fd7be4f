"""Words, a table and a figure for the simulation of a claim."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from quod.exhibits import Exhibit, Figure, Panel, Series, Table
from quod.montecarlo.measuring import is_difference
from quod.montecarlo.numeric import evaluate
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
    written: Node
    rows: list[Comparison]
    has_entries: bool

    @property
    def quantity(self) -> str:
        if is_difference(self.relation) and self.relation.op.startswith("succ"):
            return "the least eigenvalue of the difference"
        if is_difference(self.relation):
            return "left side less right"
        return plain(next(side for side in self.written.args if has_moment(side)))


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
    plain_numbers = not any(np.ndim(x) or callable(x) for x in values)
    return plain_numbers and len(values) <= _MOST_NAMED and not population.tables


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
    return [f"setting {number + 1}" for number in range(len(names))]


def process(curves: list[Curve], drawing: str) -> str:
    apart = any(has_moment(curve.relation.args[1]) for curve in curves)
    measured = " and ".join(dict.fromkeys(curve.quantity for curve in curves))
    return f"Draw {drawing}, and measure {measured}{', each side on its own draws' if apart else ''}."


def exhibits(curves: list[Curve], populations: list[Population], swept: str) -> tuple[Exhibit, ...]:
    """The settings, unless the labels say it all; and for a sweep its figure."""
    rows = [(show_name(name), *(show_value(each.values[name]) for each in populations))
            for name in populations[0].values if name != swept]  # fmt: skip
    if populations[0].tables:
        rows.append(("law", *(each.tables for each in populations)))
    columns = labels(populations, swept)
    if swept and all(len(set(row[1:])) == 1 for row in rows):
        rows, columns = [row[:2] for row in rows], ["value"]
    listed = rows and (swept or columns[0] == "setting 1")
    table = (Table("Settings", ["symbol", *columns], rows),) if listed else ()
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
        values = [np.ravel(evaluate(curve.relation.args[1], givens, first | {swept: at}))[0] for at in grid]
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
