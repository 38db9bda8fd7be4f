import subprocess
import sys

import pytest
from support.command import FALSE, TRUE, UNREAD, quod_command, write_claims


@pytest.mark.parametrize(
    ("claims", "options", "status"),
    [
        ([TRUE], [], 0),
        ([TRUE, FALSE], [], 1),
        ([TRUE, UNREAD], [], 0),
        ([TRUE, UNREAD], ["--strict"], 1),
        ([TRUE], ["--strict"], 0),
        ([UNREAD], [], 2),
        ([], [], 2),
        ([], ["--allow-empty"], 0),
    ],
)
def test_exit_status(tmp_path, claims, options, status):
    assert quod_command("check", write_claims(tmp_path / "a.jsonl", *claims), *options).status == status


def test_json_is_one_object_for_each_claim_and_nothing_else(tmp_path):
    run = quod_command("check", "--json", write_claims(tmp_path / "a.jsonl", TRUE, FALSE, UNREAD))
    proved, refuted, unread = run.records
    assert [(r["id"], r["line"], r["verdict"]) for r in run.records] == [
        ("c0", 1, "proved"),
        ("c1", 2, "refuted"),
        ("c2", 3, "unread"),
    ]
    assert proved["rules"] and all(record["seconds"] >= 0 for record in run.records)
    assert refuted["counterexample"]["left"] != refuted["counterexample"]["right"] and refuted["fix"]["claim"]
    assert UNREAD[slice(*unread["span"])] == r"\frobnicate"


def test_the_last_line_counts_every_verdict_even_when_quiet(tmp_path):
    run = quod_command("check", "-q", write_claims(tmp_path / "a.jsonl", TRUE, TRUE, FALSE, UNREAD))
    assert run.out.splitlines()[-1] == "2 proved, 1 unread, 1 refuted"
    assert "c2" in run.out and "c0" not in run.out


def test_a_slip_in_a_document_is_shown_as_a_compiler_would(examples):
    run = quod_command("check", "-q", "ridge.tex")
    [slip] = [r for r in quod_command("check", "--json", "ridge.tex").records if r["verdict"] == "refuted"]
    source = (examples / "ridge.tex").read_text().splitlines()[slip["line"] - 1]
    assert run.status == 1 and source[slip["column"] - 1] == "="
    assert run.out.startswith(f"ridge.tex:{slip['line']}:{slip['column']}: refuted")
    assert all(part in run.out for part in (source, "^^^", "counterexample: ", "fix: "))


def test_a_folder_runs_only_the_code_that_asks_for_it(tmp_path):
    (tmp_path / "script.py").write_text("open(__file__ + '.ran', 'w')")
    (tmp_path / "log.jsonl").write_text('{"loss": 0.1}')
    (tmp_path / "my_derivations.py").write_text(
        "from quod.catalogue import Result, Statement\n"
        "double = Result('double', given=['x > 0'], statements=[Statement('x + x = 2 x')])"
    )
    (tmp_path / "deep").mkdir()
    write_claims(tmp_path / "deep" / "a.jsonl", FALSE)
    run = quod_command("check", "--json", tmp_path)
    assert [(r["id"], r["verdict"]) for r in run.records] == [("double", "proved"), ("c0", "refuted")]
    assert not (tmp_path / "script.py.ran").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "ridge-varience"], "did you mean ridge-variance"),
        (["check", "missing.tex"], "missing.tex: no such file"),
        (["check", "paper.pdf"], "checks only"),
        (["check", "broken.py"], "broken.py:2: ZeroDivisionError"),
        (["check", "ridge.tex", "--macros", "missing.sty"], "missing.sty: no such file"),
        (["check", "ridge.tex", "--timeout", "-1"], "positive number of seconds"),
        (["check", "ridge-variance", "--watch"], "needs a file or a folder"),
        (["run", "nothing"], "choose from trees-forests"),
        (["list", "zzzz"], "nothing in the catalogue mentions"),
        (["annotate", "broken.py"], "annotates only"),
        (["report", "ridge.tex", "-o", "paper.pdf"], "it is a file"),
    ],
)
def test_bad_usage_gets_one_message(examples, arguments, cause):
    (examples / "paper.pdf").write_text("")
    (examples / "broken.py").write_text("\n1 / 0")
    run = quod_command(*arguments)
    assert run.status == 2 and cause in run.err and len(run.err.splitlines()) == 1


def test_an_unreadable_target_spares_the_others(tmp_path):
    run = quod_command("check", "--json", tmp_path / "missing.md", write_claims(tmp_path / "a.jsonl", TRUE))
    assert (run.status, run.verdicts) == (2, ["proved"])


def test_a_file_cannot_steer_the_terminal(tmp_path):
    assert "\x1b" not in quod_command("check", write_claims(tmp_path / "a.jsonl", "x \x1b[2J = x")).out


def test_a_result_of_the_catalogue_is_proved_and_simulated():
    [record] = quod_command("check", "nearest-distance-cdf", "--json").records
    assert (record["verdict"], record["simulation"]["verdict"]) == ("proved", "agrees")
    shown = quod_command("show", "nearest-distance-cdf").out
    assert record["title"] in shown and "Simulation: agrees" in shown


def test_the_list_is_grouped_and_can_be_searched():
    everything, some = (
        quod_command("list", "--json", *words).records for words in ([], ["RIDGE", "variance"])
    )
    assert "ridge-variance" in [record["id"] for record in some] and len(some) < 10 < len(everything)
    assert "Regularisation\n  ridge-closed-form " in quod_command("list").out


def test_an_experiment_prints_its_numbers_and_writes_nothing_unasked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [record] = quod_command("run", "course-tree", "--json").records
    assert record["verdict"] == "agrees" and record["numbers"] and not list(tmp_path.iterdir())


@pytest.mark.slow
def test_an_experiment_writes_its_figures(tmp_path):
    run = quod_command("run", "course-tree", "-o", tmp_path)
    [figure] = tmp_path.glob("*.png")
    assert run.status == 0 and f"wrote {figure}" in run.out and figure.read_bytes().startswith(b"\x89PNG")


def test_annotating_makes_the_verdicts_firm(examples):
    before = (examples / "logistic.md").read_text()
    assert "+<!-- given:" in quod_command("annotate", "logistic.md").out
    assert (examples / "logistic.md").read_text() == before
    assert "suspect" in quod_command("check", "--json", "logistic.md").verdicts
    quod_command("annotate", "--write", "logistic.md")
    assert "refuted" in quod_command("check", "--json", "logistic.md").verdicts


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["check", "a.jsonl", "-j1"]])
def test_the_command_itself_imports_no_heavy_library(tmp_path, arguments):
    write_claims(tmp_path / "a.jsonl", TRUE)
    command = [sys.executable, "-X", "importtime", "-m", "quod", *arguments]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True)
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "quod.cli" in imported and not imported & {"sympy", "numpy", "flint", "jinja2"}


@pytest.mark.slow
def test_two_workers_print_what_one_does(tmp_path):
    path = write_claims(
        tmp_path / "a.jsonl", *(f"(x + {k})^2 = x^2 + {2 * k} x + {k**2 % 50}" for k in range(40))
    )
    assert quod_command("check", path, "--jobs", "2").out == quod_command("check", path).out
