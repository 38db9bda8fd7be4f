"""The job that draws one exhibit."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from quod.exhibits import Figure, TreeDrawing
from quod.report.figures.show import drawn
from quod.running.steps import Steps

# Without dates, the same run writes the same bytes.
_METADATA: dict[str, dict[str, Any]] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


def draw(steps: Steps, exhibit: Figure | TreeDrawing, files: list[Path]) -> Iterator[Path]:
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    with drawn(exhibit) as canvas:
        for file in files:
            file.parent.mkdir(exist_ok=True)
            canvas.savefig(file, metadata=_METADATA.get(file.suffix))
            canvas.set_layout_engine(None)  # The layout is settled, and it is the dear part.
            yield file
