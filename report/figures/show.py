"""An exhibit as a matplotlib figure in the report's style, without pyplot."""

import contextlib
import io
from collections.abc import Iterator

import matplotlib.style
from matplotlib.figure import Figure as Canvas

from quod.exhibits import Figure, TreeDrawing
from quod.report.figures.plots import plot
from quod.report.figures.style import SETTINGS
from quod.report.figures.trees import draw_tree


@contextlib.contextmanager
def drawn(exhibit: Figure | TreeDrawing) -> Iterator[Canvas]:
    """Save the figure inside the block: some of the style is read only then."""
    with matplotlib.style.context(["default", SETTINGS]):
        yield plot(exhibit) if isinstance(exhibit, Figure) else draw_tree(exhibit)


def as_figure(exhibit: Figure | TreeDrawing) -> Canvas:
    """A figure that a notebook displays even if pyplot was never imported."""

    def png() -> bytes:
        canvas.savefig(stream := io.BytesIO(), format="png", dpi=120)
        return stream.getvalue()

    with drawn(exhibit) as canvas:
        canvas.draw_without_rendering()
    vars(canvas)["_repr_png_"] = png
    return canvas
