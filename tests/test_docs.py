"""The examples in the README and docs/ run, in a folder that holds a copy of examples/.

A page's `python` and `pycon` blocks share one namespace. In a `console` block, each `$ quod` or
`$ pytest` line is run and its output compared, with `...` for anything.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r"^```(python|pycon|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_console(text):
    for entry in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, expected = entry.partition("\n")
        words = shlex.split(command, comments=True)
        if words[0] in ("quod", "pytest"):
            done = subprocess.run(
                [sys.executable, "-m", *words],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                env={key: value for key, value in os.environ.items() if not key.startswith("PYTEST")},
            )
            assert "Traceback" not in done.stdout
            if expected.strip():
                assert doctest.OutputChecker().check_output(expected, done.stdout, FLAGS), done.stdout
            else:
                assert done.returncode in (0, 1), done.stdout


def run_page(text, name):
    namespace = {"__name__": "page"}
    for language, block in BLOCK.findall(text):
        if language == "python":
            exec(compile(block, name, "exec"), namespace)
        elif language == "console":
            run_console(block)
        else:
            example = doctest.DocTestParser().get_doctest(block, namespace, name, name, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(example, clear_globs=False).failed
            namespace.update(example.globs)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, folder):
    run_page(page.read_text("utf-8"), page.name)


@pytest.mark.parametrize("block", ["pycon\n>>> 1 + 1\n3", "console\n$ quod --help\nno such output"])
def test_a_wrong_example_fails(block, folder):
    with pytest.raises(AssertionError):
        run_page(f"```{block}\n```", "wrong")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
