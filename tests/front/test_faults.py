"""The command, as a real process, when things go wrong around it."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.command import FALSE, TRUE, quod_command, write_claims

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and /dev/full")

# Its one step writes the worker's process id to standard error, and never ends.
STUCK = """
import os, sys, time
from quod.catalogue import Computed, Result, Statement

def wait():
    print(os.getpid(), file=sys.stderr, flush=True)
    time.sleep(1000)

stuck = Result("stuck", statements=[Statement(Computed("it ends", wait, None))])
"""


def start(*arguments, folder, stdout=subprocess.PIPE):
    command = [sys.executable, "-m", "quod", *arguments, "--jobs", "1"]
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, text=True, cwd=folder)


@pytest.mark.parametrize("number", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.slow)])
def test_an_interrupt_leaves_no_process_and_no_half_written_report(tmp_path, number):
    (tmp_path / "stuck.py").write_text(STUCK)
    with start("report", "stuck.py", "--engine", "typst", folder=tmp_path) as process:
        worker = int(process.stderr.readline())
        process.send_signal(number)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 128 + number
    assert not Path(f"/proc/{worker}").exists() and not (tmp_path / "quod-report").exists()


@pytest.mark.slow
def test_a_killed_worker_costs_at_most_one_unknown(tmp_path):
    # More output than a pipe holds, so the command is still running when its worker is killed.
    write_claims(tmp_path / "a.jsonl", *(f"(x + {k})^2 = x^2 + {2 * k} x + {k}^2" for k in range(600)))
    with start("check", "--json", "a.jsonl", folder=tmp_path) as process:
        lines = [process.stdout.readline()]
        [worker] = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        os.kill(int(worker), signal.SIGKILL)
        lines += process.stdout.readlines()
        assert "error" not in process.stderr.read()
    verdicts = [json.loads(line)["verdict"] for line in lines]
    assert process.returncode == 0 and len(verdicts) == 600 and verdicts.count("proved") >= 599


def test_a_closed_pipe_is_silent(tmp_path):
    with start("run", "course-tree", "--json", folder=tmp_path) as process:
        process.stdout.close()
        assert process.stderr.read() == ""
    assert process.returncode == 141


def test_a_full_disk_is_one_line(tmp_path):
    with (
        open("/dev/full", "w") as full,
        start("run", "course-tree", "--json", folder=tmp_path, stdout=full) as process,
    ):
        assert process.stderr.read() == "quod: error: cannot write: No space left on device\n"
    assert process.returncode == 2


HUGE = {
    "power": (r"(x+1)^{100000} = (1+x)^{100000} + x", "proved"),
    "tower": (r"9^{9^{9^9}} > 0", "refuted"),
    "factorial": (r"(10^9)! = 0", "proved"),
    "sum": (r"\sum_{i=1}^{10^{12}} i = \frac{10^{12} (10^{12} + 1)}{2}", "refuted"),
    "matrix": (r"\operatorname{tr}(A) = \operatorname{tr}(A^\top)", "refuted"),
    "brackets": ("(" * 5000 + "x" + ")" * 5000 + " = x", "refuted"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", HUGE)
def test_a_huge_claim_ends_with_a_right_verdict_or_a_reason_and_the_next_is_checked(tmp_path, name):
    claim, wrong = HUGE[name]
    given = [r"x \in \mathbb{R}", *[r"A \in \mathbb{R}^{1000000 \times 1000000}"] * (name == "matrix")]
    first = write_claims(tmp_path / "a.jsonl", claim, given=given)
    huge, following = quod_command(
        "check", "--json", first, write_claims(tmp_path / "b.jsonl", TRUE), "--timeout", 2
    ).records
    assert huge["verdict"] != wrong and following["verdict"] == "proved"
    assert huge["verdict"] not in ("unknown", "unread") or huge["reason"]


@pytest.mark.slow
def test_watching_checks_again_at_each_save(tmp_path):
    def next_counts():
        lines = iter(process.stdout.readline, "watching for changes; Ctrl-C stops\n")
        return [line or pytest.fail("the command ended") for line in lines][-1]

    write_claims(tmp_path / "a.jsonl", TRUE)
    with start("check", "--watch", "a.jsonl", folder=tmp_path) as process:
        try:
            assert next_counts() == "1 proved\n"
            write_claims(tmp_path / "draft", FALSE, TRUE).replace(tmp_path / "a.jsonl")
            assert next_counts() == "1 proved, 1 refuted\n"
        finally:
            process.terminate()
