"""Scan a document of any kind, with the macros that reach it."""

from collections.abc import Sequence
from pathlib import Path

from quod.documents.project import project_of
from quod.documents.scan.blocks import Block
from quod.documents.scan.latex import LatexScanner
from quod.documents.scan.markdown import MarkdownScanner
from quod.documents.scan.packages import standard_macros
from quod.documents.sources import SUFFIXES, markdown_cells, read_source
from quod.errors import QuodError


def scan_document(path: Path, preambles: Sequence[Path] = ()) -> list[Block]:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise QuodError(f"{path}: not a document; quod reads {', '.join(SUFFIXES)}")
    macros = standard_macros()
    for preamble in preambles:
        LatexScanner(project_of(preamble), macros).load_macros(preamble, stop=path.resolve())
    if suffix == ".tex":
        project = project_of(path)
        LatexScanner(project, macros).load_macros(project.main, stop=path.resolve())
        return list(LatexScanner(project, macros).scan(path))
    sources = markdown_cells(path) if suffix == ".ipynb" else [read_source(path)]
    return [block for source in sources for block in MarkdownScanner(source, macros).scan()]
