"""Decision trees, drawn from left to right so that a wide level costs height and not legibility."""

import itertools
from collections.abc import Iterator

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from quod.exhibits import TreeDrawing, TreeNode
from quod.report.figures.style import GREY, WIDTH_INCHES, literal, pale

# Sizes are in ems of the font.
_CHARACTER_WIDTH = 0.47
_LINE_HEIGHT = 1.3
_PADDING = 0.4
_FONT_POINTS = 9
_MAX_HEIGHT_INCHES = 7.6


def draw_tree(drawing: TreeDrawing) -> Canvas:
    levels = list(_levels([drawing.root]))
    widths = [_width(line for node in level for line in node.lines) + 2 * _PADDING for level in levels]
    gaps = [_width(answer for node in level for answer, _ in node.children) + 2.2 for level in levels]
    lefts = [0.0, *itertools.accumulate(width + gap for width, gap in zip(widths, gaps, strict=True))]
    nodes = [node for level in levels for node in level]
    pitch = max(len(node.lines) for node in nodes) * _LINE_HEIGHT + 2 * _PADDING + 0.7
    width, height = lefts[-2] + widths[-1] + 1, pitch * sum(not node.children for node in nodes)
    points = min(_FONT_POINTS, 72 * WIDTH_INCHES / width, 72 * _MAX_HEIGHT_INCHES / height)

    canvas = Canvas(figsize=(width * points / 72, height * points / 72))
    axes = canvas.add_axes((0, 0, 1, 1), xlim=(-0.5, width - 0.5), ylim=(height, 0))
    axes.set_axis_off()
    leaf_rows = itertools.count(pitch / 2, pitch)

    def place(node: TreeNode, depth: int) -> float:
        rows = [place(child, depth + 1) for _, child in node.children]
        row = (rows[0] + rows[-1]) / 2 if rows else next(leaf_rows)
        fork = lefts[depth] + widths[depth] + 0.6
        for (answer, _), end in zip(node.children, rows, strict=True):
            path = [lefts[depth], fork, fork, lefts[depth + 1]], [row, row, end, end]
            axes.plot(*path, color=GREY, linewidth=0.6)
            axes.text(fork + 0.5, end - 0.1, literal(answer), fontsize=points, va="bottom", style="italic")
        _draw_box(axes, node, lefts[depth] + _PADDING, row, points)
        return row

    place(drawing.root, 0)
    return canvas


def _levels(level: list[TreeNode]) -> Iterator[list[TreeNode]]:
    while level:
        yield level
        level = [child for node in level for _, child in node.children]


def _width(texts: Iterator[str]) -> float:
    return _CHARACTER_WIDTH * max(map(len, texts), default=0)


def _draw_box(axes: Axes, node: TreeNode, x: float, y: float, points: float) -> None:
    box = {
        "boxstyle": f"round,pad={_PADDING}",
        "facecolor": "white" if node.colour is None else pale(node.colour),
        "edgecolor": GREY,
        "linewidth": 0.6,
    }
    axes.text(
        x,
        y,
        literal("\n".join(node.lines)),
        fontsize=points,
        linespacing=1.15,
        va="center",
        bbox=box,
        zorder=3,
    )
