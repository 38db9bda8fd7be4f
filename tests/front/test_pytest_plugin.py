import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support.command import FALSE, TRUE, UNREAD, write_claims


def run_pytest(folder, *options):
    """The run, and what its JUnit file says of each item: None for a pass, else the kind and the text."""
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", "--junitxml=junit.xml", *options]
    run = subprocess.run(command, capture_output=True, text=True, cwd=folder)
    items = {}
    for case in ElementTree.parse(folder / "junit.xml").iter("testcase"):
        ending = next((child for child in case if child.tag in ("failure", "skipped", "error")), None)
        items[case.get("name")] = None if ending is None else (ending.tag, ending.text)
    return run, items


@pytest.fixture
def project(tmp_path):
    write_claims(tmp_path / "claims.jsonl", TRUE, FALSE, UNREAD)
    (tmp_path / "notes.md").write_text(f"<!-- given: x > 0 -->\n\n$$ {TRUE} $$\n\n$$ {FALSE} $$\n")
    (tmp_path / "my_derivations.py").write_text(
        "from quod.catalogue import Result, Statement\n"
        "double = Result('double', given=['x > 0'], statements=[Statement('x + x = 2 x')])"
    )
    (tmp_path / "test_own.py").write_text(
        f"import quod\ndef test_own():\n    assert quod.check({FALSE!r}, 'x > 0')"
    )
    return tmp_path


@pytest.mark.parametrize("options", [[], pytest.param(["-n", "2"], marks=pytest.mark.slow)])
def test_each_claim_is_an_item_and_each_failure_explains_itself(project, options):
    run, items = run_pytest(project, "--quod", *options)
    assert run.returncode == 1
    assert {name: ending and ending[0] for name, ending in items.items()} == {
        **dict.fromkeys(("c0", "line3", "double")),
        **dict.fromkeys(("c1", "line5", "test_own"), "failure"),
        "c2": "skipped",
    }
    assert "notes.md:5:" in items["line5"][1] and "frobnicate" in items["c2"][1]
    assert all("= counterexample: x = " in items[name][1] for name in ("c1", "line5", "test_own"))


@pytest.mark.slow
def test_strict_mode_fails_what_would_be_skipped(project):
    _, items = run_pytest(project, "--quod-strict", "-k", "c0 or c2")
    assert {name: ending and ending[0] for name, ending in items.items()} == {"c0": None, "c2": "failure"}


def test_without_the_flag_nothing_is_collected_or_imported(project):
    (project / "test_own.py").write_text(
        "import sys\ndef test_own():\n"
        "    assert {m for m in sys.modules if m.startswith('quod')} == {'quod', 'quod.pytest_plugin'}"
    )
    assert run_pytest(project)[1] == {"test_own": None}
