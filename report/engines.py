"""Jobs that turn `report.tex`, in the current folder, into a PDF or a web page."""

import base64
import json
import re
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path

from quod.errors import QuodError
from quod.report.colours import COLOURS
from quod.running.steps import Steps

_TEMPLATES = Path(__file__).parent / "templates"


def pdf_by_pdflatex(steps: Steps, has_parts: bool, has_contents: bool) -> Iterator[str]:
    # The last pass needs the contents, and the page numbers that result once they are in.
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode"]
    for mode in [["-draftmode"]] * (1 + has_contents) + [[]]:
        run = _run([*command, *mode, "report.tex"])
        if run.returncode:
            lines = run.stdout.splitlines() + run.stderr.splitlines()
            errors = [line for line in lines if line.startswith(("!", "l."))] or [_ending(run)]
            raise QuodError(f"pdflatex failed: {' '.join(errors[:2])}; --engine typst needs no TeX")
    yield "report.pdf"


def pdf_by_typst(steps: Steps, has_parts: bool, has_contents: bool) -> Iterator[str]:
    import typst

    _pandoc(
        "report.typ",
        has_parts,
        has_contents,
        "--to=typst-smart",
        "--default-image-extension=pdf",
    )
    try:
        Path("report.pdf").write_bytes(typst.compile("report.typ"))
    except typst.TypstError as error:
        raise QuodError(f"typst failed: {error}") from error
    yield "report.pdf"


def html_by_pandoc(steps: Steps, has_parts: bool, has_contents: bool) -> Iterator[str]:
    options = ("--to=html5", "--mathml", "--default-image-extension=svg", "--toc")
    _pandoc("report.html", has_parts, has_contents, *options)
    # Pandoc's own embedding parses the whole page again, in four times the memory.
    page = Path("report.html")
    page.write_bytes(re.sub(rb'(?<=<img src=")[^"]+', _data_address, page.read_bytes()))
    yield "report.html"


def _data_address(figure: re.Match[bytes]) -> bytes:
    return b"data:image/svg+xml;base64," + base64.b64encode(Path(figure[0].decode()).read_bytes())


def _pandoc(output: str, has_parts: bool, has_contents: bool, *options: str) -> None:
    import pypandoc

    # The wheel's own pandoc, whose output the filter is written for.
    program = Path(pypandoc.__file__).parent / "files" / "pandoc"
    metadata = Path(f"{output}.json")
    metadata.write_text(json.dumps({"parts": has_parts, "contents": has_contents, "colours": COLOURS}))
    run = _run(
        [
            str(program),
            "report.tex",
            "--from=latex-latex_macros-auto_identifiers",
            f"--output={output}",
            f"--template={_TEMPLATES / output}",
            f"--lua-filter={_TEMPLATES / 'filter.lua'}",
            f"--metadata-file={metadata}",
            "--fail-if-warnings",
            "--wrap=none",
            *options,
        ]
    )
    if run.returncode:
        formula = re.search(r"Could not convert TeX math (.*?), rendering", run.stderr)
        raise QuodError(f"cannot typeset ${formula[1]}$" if formula else f"pandoc failed: {_ending(run)}")


def _ending(run: subprocess.CompletedProcess[str]) -> str:
    if run.returncode < 0:
        return str(signal.strsignal(-run.returncode))
    return " ".join((run.stderr or run.stdout).split())[-500:]


def _run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
