"""Names the exhibits that have to be drawn, and makes the jobs that draw them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from quod.exhibits import Exhibit, Figure, Table, TreeDrawing
from quod.running.protocol import Job

Drawing = Figure | TreeDrawing
_DRAWING_SECONDS = 300


def named_drawings(owner: str, exhibits: Iterable[Exhibit]) -> dict[str, Drawing]:
    """File names without a suffix, made of characters that TeX takes as they are."""
    stem = re.sub(r"[^a-z0-9]+", "-", owner.lower()).strip("-")
    drawings = (exhibit for exhibit in exhibits if not isinstance(exhibit, Table))
    return {f"{stem}-{number}": drawing for number, drawing in enumerate(drawings, 1)}


def drawing_jobs(drawings: Mapping[str, Drawing], folder: Path, suffixes: Sequence[str]) -> list[Job]:
    return [
        Job(
            "quod.report.figures.job:draw",
            (drawing, [folder / f"{name}{suffix}" for suffix in suffixes]),
            f"drawing {name}",
            _DRAWING_SECONDS,
        )
        for name, drawing in drawings.items()
    ]
