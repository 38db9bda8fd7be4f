"""The job that draws one exhibit."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib.style

from quod.exhibits import Figure, TreeDrawing
from quod.report.figures.plots import plot
from quod.report.figures.style import SETTINGS
from quod.report.figures.trees import draw_tree
from quod.running.steps import Steps

# Without dates, the same run writes the same bytes.
_METADATA: dict[str, dict[str, Any]] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


def draw(steps: Steps, exhibit: Figure | TreeDrawing, files: list[Path]) -> Iterator[Path]:
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    with matplotlib.style.context(["default", SETTINGS]):
        canvas = plot(exhibit) if isinstance(exhibit, Figure) else draw_tree(exhibit)
        for file in files:
            file.parent.mkdir(exist_ok=True)
            canvas.savefig(file, metadata=_METADATA.get(file.suffix))
            canvas.set_layout_engine(None)  # The layout is settled, and it is the dear part.
            yield file
