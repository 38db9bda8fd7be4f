"""Runs jobs side by side and hands back their results in order."""

import atexit
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from queue import Empty, SimpleQueue
from typing import Any

from quod.errors import QuodError
from quod.running.limits import ran_out_of_time, wall_clock_backstop
from quod.running.process import Inbox, Process
from quod.running.protocol import Answer, Failure, Finished, Job, Message, Request, Stage, StepBegun, Yielded

# Workers outlive a run, so that a REPL or a pytest session imports SymPy once.
_idle: deque[Process] = deque()

# How many finished jobs may wait behind a slow one.
_LOOKAHEAD = 5000
_TICK_SECONDS = 0.2


class _Task:
    """A job under way, with all that is needed to resume it in another worker."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.stage = job.subject
        self.answers = {} if job.memo is None else job.memo
        self.results: deque[Any] = deque()
        self.delivered = 0
        self.finished = False
        self.step: StepBegun | None = None
        self.last_heard = time.monotonic()
        self.last_death: tuple[int, int] | None = None  # how far the job had got

    @property
    def limit(self) -> float:
        return self.step.seconds if self.step else self.job.seconds

    @property
    def silence(self) -> float:
        return time.monotonic() - self.last_heard

    def hear(self, message: Message) -> None:
        step, self.step, self.last_heard = self.step, None, time.monotonic()
        match message:
            case StepBegun():
                self.step = message
            case Answer() if step:
                self.answers[step.key] = message
            case Yielded(result):
                self.results.append(result)
                self.delivered += 1
            case Stage(text):
                self.stage = f"{self.job.subject}: {text}"
            case Finished():
                self.finished = True

    def fail(self, message: str) -> None:
        self.results.append(Failure(self.job.subject, message))
        self.finished = True

    def lose_worker(self, status: int, overdue: bool) -> None:
        """A step is lost with its worker. A death between steps may be chance: the job gets another try."""
        is_late = overdue or ran_out_of_time(status)
        if is_late:
            reason = f"time limit of {self.limit:g} s reached"
        else:
            reason = f"the worker crashed or ran out of memory (exit status {status})"
        progress = (self.delivered, len(self.answers))
        if self.step:
            self.hear(Answer(None, reason, self.silence))
        elif is_late or progress == self.last_death:
            self.fail(f"{self.job.subject}: {reason}")
        else:
            self.last_death, self.last_heard = progress, time.monotonic()


def run(
    jobs: Iterable[Job | Failure], workers: int = 1, waiting: Callable[[int, str], None] | None = None
) -> Generator[Any, None, None]:
    """Everything that the jobs yield, in the order of the jobs. Safe to call from several threads.

    `waiting` is told, a few times a second, how many jobs are done and what the next one is doing.
    A `Failure` among the jobs is passed on in its place.
    Closing the generator, or an exception in it, ends the workers that are still busy.
    """
    inbox: Inbox = SimpleQueue()
    upcoming = iter(jobs)
    tasks: deque[_Task] = deque()
    busy: dict[Process, _Task] = {}
    done = 0

    def start(task: _Task) -> None:
        process = _take_worker(inbox)
        busy[process] = task
        process.send(Request(task.job, task.answers, task.delivered))

    def replace(process: Process, overdue: bool) -> None:
        task = busy.pop(process)
        task.lose_worker(process.stop(), overdue)
        if not task.finished:
            start(task)

    try:
        while True:
            while len(busy) < workers and len(tasks) < _LOOKAHEAD and (job := next(upcoming, None)):
                if isinstance(job, Failure):
                    tasks.append(_Task(Job("", subject=job.subject)))
                    tasks[-1].fail(job.message)
                else:
                    tasks.append(_Task(job))
                    start(tasks[-1])
            if not tasks:
                return
            if tasks[0].results:
                yield tasks[0].results.popleft()
            elif tasks[0].finished:
                tasks.popleft()
                done += 1
            else:
                if waiting:
                    waiting(done, tasks[0].stage)
                try:
                    process, message = inbox.get(timeout=_TICK_SECONDS)
                except Empty:
                    for process in [p for p, t in busy.items() if t.silence > wall_clock_backstop(t.limit)]:
                        replace(process, overdue=True)
                    continue
                if process not in busy:
                    continue
                if message is None:
                    replace(process, overdue=False)
                    continue
                busy[process].hear(message)
                if busy[process].finished:
                    del busy[process]
                    _idle.append(process)
    finally:
        for process in busy:
            process.stop()


def results_of(job: Job) -> list[Any]:
    """All that one job yields. Its failure is raised."""
    results = list(run([job]))
    if results and isinstance(results[-1], Failure):
        raise QuodError(results[-1].message)
    return results


def _take_worker(inbox: Inbox) -> Process:
    while True:
        try:
            process = _idle.pop()
        except IndexError:
            return Process(inbox)
        process.inbox = inbox
        if process.is_alive():
            return process
        process.stop()


@atexit.register
def stop_idle_workers() -> None:
    while _idle:
        _idle.pop().stop()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
