import html
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.command import FALSE, TRUE, quod_command, write_claims

from quod.report import writing
from quod.report.book import compile_book
from quod.report.latex import render
from quod.running import pool
from quod.running.settings import Settings
from quod.running.targets import plan

EXAMPLES = Path(__file__).parents[2] / "examples"
# Markup of each engine, which must come out letter for letter.
AWKWARD = r"\input{a}_<b>&amp;#emph[c]$d$%~^`e`@f//g--'"
NOTES = rf"""
# {AWKWARD}
<!-- given: p \in (0, 1) -->
<!-- given: X \sim \text{{Bernoulli}}(p) -->
$$ \operatorname{{Var}}(X) = p (1 - p) $$
$$ \mathbb{{E}}[X^2] = p^2 $$
$$ p = \frobnicate{{<script>}} $$
"""


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {' and '.join(programs)}")


def make_report(folder, engine):
    (folder / "notes.md").write_text(NOTES)
    targets = [EXAMPLES / "shrinkage_derivations.py", "nearest-distance-cdf", folder / "notes.md"]
    run = quod_command(
        "report", *targets, "--json", "--engine", engine, "--title", AWKWARD, "-o", folder / "out"
    )
    assert run.status == 1, run.err
    return folder / "out", run.records


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return make_report(tmp_path_factory.mktemp("report"), "typst")


def page_text(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    return html.unescape(re.sub(r"<[^>]*>", "", page.partition("<body>")[2]))


def pdf_text(folder):
    return subprocess.run(
        ["pdftotext", "-layout", folder / "report.pdf", "-"], capture_output=True, text=True
    ).stdout


def assert_tells_the_run(text, records):
    """Every measured number and count of draws is there, and the user's markup is text."""
    simulations = [record["simulation"] for record in records if record.get("simulation")]
    assert len(simulations) == 4
    for row in (row for simulation in simulations for row in simulation["comparisons"]):
        assert f"{row['estimate']:.5g}".lstrip("-") in text and f"{row['draws']:,}" in text
    assert all(word in text for word in ("refuted", "Counterexample", "disagrees", r"\frobnicate", "Seed 0"))
    assert AWKWARD in re.sub(r"[\s\u200b\u2060]", "", text)


def test_the_page_tells_the_run(report):
    folder, records = report
    assert_tells_the_run(page_text(folder), records)


def test_the_page_is_self_contained_and_has_no_script(report):
    page = (report[0] / "report.html").read_text(encoding="utf-8")
    assert "<math" in page and "<script" not in page and "<b>" not in page
    assert {source[:5] for source in re.findall(r'\bsrc="([^"]*)"', page)} == {"data:"}
    assert all(f'id="{link[1:]}"' in page for link in re.findall(r'href="([^"]*)"', page))


def test_the_folder_holds_the_report_and_nothing_else(report):
    names = {path.name for path in report[0].iterdir()}
    assert names == {".quod-files.json", "figures", "report.html", "report.pdf", "report.tex"}


@needs("pdftotext")
def test_the_pdf_made_without_tex_tells_the_run(report):
    assert_tells_the_run(pdf_text(report[0]), report[1])


@pytest.mark.slow
@needs("pdflatex", "pdftotext")
def test_the_pdf_made_by_tex_tells_the_run_and_nothing_overflows(tmp_path):
    folder, records = make_report(tmp_path, "pdflatex")
    assert_tells_the_run(pdf_text(folder), records)
    log = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "report.tex"], capture_output=True, cwd=folder
    )
    assert log.returncode == 0 and b"Overfull" not in log.stdout


@pytest.mark.slow
@needs("chromium")
def test_the_page_fits_a_phone(report, tmp_path):
    measure = """<script>onload = () => parent.postMessage([
        document.documentElement.scrollWidth,
        [...document.images].every(image => image.naturalWidth > 0),
        [...document.querySelectorAll("math")].every(formula => formula.getBoundingClientRect().width > 0),
    ].join(), "*")</script>"""
    (tmp_path / "page.html").write_bytes((report[0] / "report.html").read_bytes() + measure.encode())
    # In a frame, since a headless window cannot be this narrow.
    (tmp_path / "phone.html").write_text(
        "<script>onmessage = event => document.title = event.data</script>"
        '<iframe src="page.html" style="width: 360px; height: 640px; border: 0"></iframe>'
    )
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]
    flags += [
        "--disable-component-update",
        "--disable-sync",
        "--hide-scrollbars",
        "--virtual-time-budget=10000",
    ]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *flags, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    run = subprocess.run(
        [*command, (tmp_path / "phone.html").as_uri()], capture_output=True, text=True, timeout=120
    )
    assert "<title>360,true,true</title>" in run.stdout


@pytest.mark.parametrize("fault", ["missing target", "failing engine"])
def test_a_failed_run_leaves_the_earlier_report_intact(report, tmp_path, monkeypatch, fault):
    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    folder = shutil.copytree(report[0], tmp_path / "out")
    before, targets = contents(), [write_claims(tmp_path / "a.jsonl", TRUE)]
    if fault == "missing target":
        targets.append(tmp_path / "missing.tex")
    else:
        monkeypatch.setattr(writing, "render", lambda book: r"\begin{document} {")
    run = quod_command("report", *targets, "--engine", "typst", "-o", folder)
    assert run.status == 2 and "quod: error: " in run.err and contents() == before


def test_an_experiment_whose_packages_are_missing_is_reported_as_not_run(tmp_path, monkeypatch):
    (tmp_path / "sklearn.py").write_text("raise ModuleNotFoundError(name='sklearn')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    pool.stop_idle_workers()
    claims = write_claims(tmp_path / "a.jsonl", TRUE)
    run = quod_command("report", claims, "diabetes", "--engine", "typst", "-o", tmp_path / "out")
    pool.stop_idle_workers()
    assert run.status == 0 and "1 proved; experiments: 1 skipped" in run.out
    assert "Not run: diabetes needs scikit-learn" in page_text(tmp_path / "out")


def test_a_malformed_formula_in_a_results_prose_is_named(tmp_path):
    (tmp_path / "own.py").write_text(
        "from quod.catalogue import Result, Statement\n"
        "one = Result('one', about='Half of $x^$.', statements=[Statement('1 + 1 = 2')])"
    )
    run = quod_command("report", tmp_path / "own.py", "--engine", "typst", "-o", tmp_path / "out")
    assert run.status == 2 and "cannot typeset $x^$" in run.err


def test_a_document_reads_as_chains_with_each_given_once(tmp_path):
    (tmp_path / "notes.md").write_text("<!-- given: x > 0 -->\n$$ 2 (x + 1) = 2 x + 2 = x + x + 2 $$")
    source = render(
        compile_book(list(pool.run(plan([str(tmp_path / "notes.md")], Settings(typeset=True)))), 0)
    )
    assert source.count(r"\begin{step}") == 2 and source.count("x > 0") == 1
    assert source.count(r"\displaystyle 2 x\)") == 1


def test_a_report_tex_of_the_users_own_is_kept(tmp_path):
    (tmp_path / "report.tex").write_text("mine")
    run = quod_command("report", write_claims(tmp_path / "a.jsonl", TRUE), "-o", tmp_path)
    assert (
        run.status == 2
        and "not written by quod" in run.err
        and (tmp_path / "report.tex").read_text() == "mine"
    )


def test_a_failed_step_of_a_result_is_shown_as_failed(tmp_path):
    (tmp_path / "own.py").write_text(
        "from quod.catalogue import Result, Statement, Step\n"
        f"square = Result('square', given=['x > 0'], statements=[Statement({TRUE!r}, [Step({FALSE!r})])])"
    )
    source = render(
        compile_book(list(pool.run(plan([str(tmp_path / "own.py")], Settings(typeset=True)))), seed=0)
    )
    body = source.partition(r"\subsection{1.1")[2]
    assert r"\begin{step}{1}{\textcolor{refuted}" in body and "Fix:" in body and "{proved}" not in body
