import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from quod.running import pool
from quod.running.protocol import Failure, Job

posix = pytest.mark.skipif(sys.platform != "linux", reason="needs the kernel's limits")


@pytest.fixture(scope="module", autouse=True)
def importable_jobs():
    pool.stop_idle_workers()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent))
        yield
    pool.stop_idle_workers()


def job(*actions, seconds=5, **options):
    return Job("sample_jobs:perform", (actions, seconds), "sample", **options)


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_results_come_in_the_order_of_the_jobs():
    results = list(pool.run([job("nap"), Failure("x", "unreadable"), job("print")], workers=2))
    assert results == ["rested", Failure("x", "unreadable"), "printed"]


def test_a_crash_costs_one_step_and_repeats_none():
    before, lost, after = pool.run([job("pid", "crash", "pid")])
    assert "crashed" in lost
    assert before != after and not is_running(before)


@posix
def test_the_time_limit_stops_native_code():
    lost, printed = pool.run([job("spin", "print", seconds=0.1)])
    assert (lost, printed) == ("lost: time limit of 0.1 s reached", "printed")


@posix
def test_loading_a_library_does_not_use_up_a_short_limit():
    assert list(pool.run([job("import", seconds=0.05)])) == ["sympy"]


@posix
def test_the_time_limit_counts_work_and_not_waiting():
    assert list(pool.run([job("nap", seconds=0.05)])) == ["rested"]


@pytest.mark.slow
def test_the_clock_stops_a_step_that_only_waits():
    assert list(pool.run([job("sleep", seconds=0.01)])) == ["lost: time limit of 0.01 s reached"]


@posix
def test_memory_is_capped():
    assert list(pool.run([job("hoard", "print")])) == ["lost: memory limit reached", "printed"]


def test_an_exception_is_one_line():
    [lost] = pool.run([job("raise")])
    assert lost.startswith("lost: ZeroDivisionError at sample_jobs.py:")


def test_a_job_that_dies_keeps_what_it_gave_and_spares_the_next():
    jobs = [
        Job("sample_jobs:die_between_steps", subject="a"),
        Job("sample_jobs:refuse", subject="b"),
        job("print"),
    ]
    first, died, second, refused, printed = pool.run(jobs)
    assert (first, second, printed) == ("first", "first", "printed")
    assert died.message.startswith("a: the worker crashed")
    assert refused == Failure("b", "bad input")


def test_a_single_death_between_steps_costs_nothing(tmp_path):
    assert pool.results_of(Job("sample_jobs:die_once", (tmp_path / "marker",))) == ["first", "second"]


@posix
def test_closing_a_run_ends_its_busy_worker():
    results = pool.run([job("pid", "sleep")])
    pid = next(results)
    results.close()
    assert not is_running(pid)


def test_a_memo_spares_steps_that_were_answered_before():
    memo = {}
    [first] = pool.run([job("pid", memo=memo)])
    pool.stop_idle_workers()
    assert list(pool.run([job("print", "pid", memo=memo)])) == ["printed", first]
    assert list(pool.run([job("pid")])) != [first]


def test_threads_do_not_mix_their_results():
    with ThreadPoolExecutor(3) as threads:
        results = threads.map(lambda action: pool.results_of(job(action)), ["nap", "print", "print", "nap"])
    assert list(results) == [["rested"], ["printed"], ["printed"], ["rested"]]


def test_the_users_folder_hides_no_module(tmp_path, monkeypatch):
    for name in ("pickle.py", "random.py", "report.py", "quod.py"):
        (tmp_path / name).write_text("raise SystemExit('hidden')")
    monkeypatch.chdir(tmp_path)
    pool.stop_idle_workers()
    assert pool.results_of(job("print")) == ["printed"]
