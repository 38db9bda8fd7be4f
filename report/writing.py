"""Makes a report's files in a folder."""

import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from quod.errors import QuodError
from quod.report.book import Book
from quod.report.drawing import drawing_jobs
from quod.report.latex import render
from quod.running import pool
from quod.running.protocol import Job

FILES = ("report.tex", "report.pdf", "report.html")
_ENGINE_SECONDS = 1800
# One file from each of the TeX Live collections that the template needs.
_TEX_FILES = ("lmodern.sty", "booktabs.sty", "microtype.sty", "hyperref.sty")


def choose_engine(wanted: str | None) -> str:
    if wanted == "typst":
        return wanted
    lacking = _lacking_for_pdflatex()
    if lacking and wanted:
        raise QuodError(f"{lacking} is not installed; install it, or use --engine typst")
    return "typst" if lacking else "pdflatex"


def _lacking_for_pdflatex() -> str:
    if not shutil.which("pdflatex"):
        return "pdflatex"
    if not shutil.which("kpsewhich"):
        return ""
    found = subprocess.run(["kpsewhich", *_TEX_FILES], capture_output=True, text=True, check=False).stdout
    return next((f"the LaTeX package {name}" for name in _TEX_FILES if name not in found), "")


def write(book: Book, folder: Path, engine: str, finish: Callable[[Sequence[Job]], None]) -> list[str]:
    """Returns the names of the files to keep. `finish` runs jobs, and raises if one fails."""
    (folder / "report.tex").write_text(render(book), encoding="utf-8")
    drawings = book.drawings()
    finish(drawing_jobs(drawings, folder / "figures", [".pdf", ".svg"]))
    pool.stop_idle_workers()  # The engines want memory, and none of the libraries that those workers hold.
    finish(
        [
            Job(
                f"quod.report.engines:{function}",
                (book.has_parts, book.has_contents),
                f"making {name}",
                _ENGINE_SECONDS,
                memory=None,
                folder=str(folder),
            )
            for function, name in ((f"pdf_by_{engine}", "report.pdf"), ("html_by_pandoc", "report.html"))
        ]
    )
    return [*FILES, *(f"figures/{name}.pdf" for name in drawings)]
