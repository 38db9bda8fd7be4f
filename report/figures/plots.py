"""Figures made of panels."""

import itertools
import math
import textwrap
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from matplotlib.transforms import Affine2D, Bbox

from quod.exhibits import Band, Cloud, Figure, Image, Layer, Level, Panel, Series, Surface
from quod.report.figures.style import GREY, MARKERS, WIDTH_INCHES, colour, literal, pale

_MAX_HEIGHT_INCHES = 7.6
_CHARACTERS_PER_INCH = 17
_MANY_POINTS = 300


def plot(figure: Figure) -> Canvas:
    panels = list(figure.panels)
    columns = min(figure.columns, len(panels))
    rows = math.ceil(len(panels) / columns)
    if all(isinstance(layer, Image) for panel in panels for layer in panel.layers):
        return _contact_sheet(panels, rows, columns)
    square = any(isinstance(layer, Surface) for panel in panels for layer in panel.layers)
    width = min(WIDTH_INCHES, 4.6 if columns == 1 and not square else 3.2 * columns)
    if all(any(isinstance(layer, Surface) for layer in panel.layers) for panel in panels):
        width = min(width, 0.9 + 2.1 * columns)
    height = min(
        rows * (width / columns * (1.02 if square else 0.54 if columns == 1 else 0.72)), _MAX_HEIGHT_INCHES
    )
    canvas = Canvas(figsize=(width, height), layout="constrained")
    grid = [canvas.add_subplot(rows, columns, number + 1) for number in range(len(panels))]
    for axes, panel in zip(grid, panels, strict=True):
        _draw_panel(axes, panel, width / columns)
    if len({(panel.x_label, panel.y_label) for panel in panels}) == 1:
        _label_outer_axes(grid, columns)
    _add_legends(canvas, width / columns)
    return canvas


def _label_outer_axes(grid: list[Axes], columns: int) -> None:
    for axes in grid[:-columns]:
        axes.set_xlabel("")
    for number, axes in enumerate(grid):
        if number % columns:
            axes.set_ylabel("")


def _contact_sheet(panels: list[Panel], rows: int, columns: int) -> Canvas:
    """Pictures in a grid, placed by hand: automatic layout is slow for dozens of axes."""
    side = min(WIDTH_INCHES / columns, _MAX_HEIGHT_INCHES / rows, 1.5)
    heading = 0.2 if any(panel.title for panel in panels) else 0.0
    canvas = Canvas(figsize=(side * columns, (side + heading) * rows))
    for number, panel in enumerate(panels):
        row, column = divmod(number, columns)
        box = (column / columns, 1 - (row + 1) / rows, 0.96 / columns, 0.96 * side / (side + heading) / rows)
        axes = canvas.add_axes(box)
        for layer in panel.layers:
            _draw_layer(axes, layer, itertools.count(), side)
        axes.set_title(literal(panel.title), fontsize=8, pad=2, y=1)
    return canvas


def _draw_panel(axes: Axes, panel: Panel, inches: float) -> None:
    def wrapped(text: str, share: float = 0.9) -> str:
        return literal(textwrap.fill(text, max(12, int(inches * share * _CHARACTERS_PER_INCH))))

    taken = {layer.colour for layer in panel.layers if isinstance(layer, Series)}
    free_colours = (index for index in itertools.count() if index not in taken)
    for layer in panel.layers:
        _draw_layer(axes, layer, free_colours, inches)
    axes.set(title=wrapped(panel.title), xlabel=wrapped(panel.x_label), ylabel=wrapped(panel.y_label, 0.6))
    if panel.x_log:
        axes.set_xscale("log")
        left, right = axes.get_xlim()
        axes.xaxis.set_minor_formatter(NullFormatter())
        if right < 30 * left:  # too few powers of ten to mark the axis
            axes.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter="{x:g}")
    elif all(
        x.is_integer() for layer in panel.layers if isinstance(layer, Series) for x in map(float, layer.x)
    ):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=3, steps=[1, 2, 5, 10]))
    if panel.y_log:
        axes.set_yscale("log")
    if any(isinstance(layer, Level) for layer in panel.layers):
        axes.autoscale_view()  # so that a level at the edge of the data does not land on an axis
    _draw_tags(axes, [layer for layer in panel.layers if isinstance(layer, Series) and layer.tags], inches)


def _draw_tags(axes: Axes, tagged: list[Series], inches: float) -> None:
    """Each tag takes the first free corner of its point, and is left out if there is none."""
    if not tagged:
        return
    axes.margins(0.1)
    axes.autoscale_view()
    to_points = (axes.transScale + axes.transLimits) + Affine2D().scale(inches * 56, inches * 42)
    taken: list[Bbox] = []
    for series in tagged:
        for tag, point in zip(series.tags, zip(series.x, series.y, strict=True), strict=False):
            (x, y), width = to_points.transform(point), 4.0 * len(tag)
            for offset in ((3, 2), (-3 - width, 2), (3, -9), (-3 - width, -9)):
                box = Bbox.from_bounds(x + offset[0], y + offset[1], width, 7)
                if not box.count_overlaps(taken):
                    axes.annotate(literal(tag), point, xytext=offset, textcoords="offset points", fontsize=8)
                    taken.append(box)
                    break


def _draw_layer(axes: Axes, layer: Layer, free_colours: Iterator[int], inches: float) -> None:
    match layer:
        case Series():
            _draw_series(axes, layer, next(free_colours) if layer.colour is None else layer.colour)
        case Band():
            x, low, high = map(list, (layer.x, layer.low, layer.high))
            axes.fill_between(x, low, high, color="#e3e3e3", linewidth=0, label=literal(layer.label))
        case Level():
            line = axes.axhline if layer.axis == "y" else axes.axvline
            dashes = [":", "-.", "--"][sum(drawn.get_color() == GREY for drawn in axes.lines) % 3]
            line(layer.value, color=GREY, linewidth=0.9, linestyle=dashes, label=literal(layer.label))
        case Cloud():
            _draw_cloud(axes, layer, inches)
        case Surface():
            classes = np.array(layer.classes)
            shades = np.array([pale(index) for index in range(classes.max() + 1)])
            axes.imshow(shades[classes], origin="lower", extent=layer.extent, interpolation="none")
            axes.set(xlim=layer.extent[:2], ylim=layer.extent[2:])
        case Image():
            axes.imshow(np.array(layer.pixels), cmap="gray", interpolation="none")
            axes.set_axis_off()


def _draw_series(axes: Axes, series: Series, index: int) -> None:
    x, y, ink = np.array(series.x), np.array(series.y), colour(index)
    if series.style == "bars":
        spacing = np.diff(np.unique(x)).min() if len(np.unique(x)) > 1 else 1
        axes.bar(x, y, width=0.8 * spacing, color=ink, alpha=0.7, label=literal(series.label))
    else:
        axes.plot(
            x,
            y,
            color=ink,
            linestyle={"dashed": "--", "points": "none"}.get(series.style, "-"),
            linewidth=0.4 if len(x) > 1000 else None,
            marker=MARKERS[index % len(MARKERS)] if series.style in ("points", "marked") else "none",
            markersize=3.5 if len(x) < 50 else 2,
            label=literal(series.label),
            rasterized=len(x) > 1000,
        )
    if series.low:
        axes.vlines(x, list(series.low), list(series.high), color=ink, linewidth=0.9)


def _draw_cloud(axes: Axes, cloud: Cloud, inches: float) -> None:
    x, y, values = np.array(cloud.x), np.array(cloud.y), np.array(cloud.values)
    many = len(x) > _MANY_POINTS
    # In square points: together the markers cover about a sixth of the panel.
    size = min(12, 500 * inches**2 / max(len(x), 1))
    if not cloud.classes:
        dots = axes.scatter(x, y, c=values, s=size, linewidths=0, rasterized=many)
        axes.figure.colorbar(dots, ax=axes, label=literal(cloud.label))
    for index, name in enumerate(cloud.classes):
        chosen, marker = values == index, MARKERS[index % len(MARKERS)]
        axes.scatter(
            x[chosen],
            y[chosen],
            size,
            colour(index),
            marker=marker,
            linewidths=0,
            label=literal(name),
            rasterized=many,
        )


def _add_legends(canvas: Canvas, panel_inches: float) -> None:
    """Legends go below the axes, where they hide no data: one for all panels when they would be alike."""
    keys = {axes: key for axes in canvas.axes if (key := axes.get_legend_handles_labels())[1]}
    if not keys:
        return

    def columns(labels: list[str], inches: float) -> int:
        fitting = max(1, int(inches * _CHARACTERS_PER_INCH / (max(map(len, labels)) + 9)))
        return math.ceil(len(labels) / math.ceil(len(labels) / fitting))

    width, height = canvas.get_size_inches()
    handles, labels = next(iter(keys.values()))
    if all(other == labels for _, other in keys.values()):
        across = columns(labels, width)
        canvas.legend(handles, labels, loc="outside lower center", ncols=across)
        extra = 0.2 * math.ceil(len(labels) / across)
    else:
        lines = []
        for axes, (_, labels) in keys.items():
            across = columns(labels, panel_inches * 0.85)
            lines.append(math.ceil(len(labels) / across))
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=across, borderaxespad=3.6)
        extra = 0.2 * max(lines) * math.ceil(len(keys) * panel_inches / width)
    canvas.set_size_inches(width, min(height + extra, _MAX_HEIGHT_INCHES + 0.4))
