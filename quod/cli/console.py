"""Standard output for results; standard error for errors and progress."""

import argparse
import contextlib
import io
import os
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from typing import Any

from quod.errors import QuodError
from quod.present.records import Record, json_line
from quod.present.terminal import Terminal, printable
from quod.running import pool
from quod.running.protocol import Failure, Job

_QUIET_SECONDS = 1.0
_LOG_SECONDS = 15.0
_REDRAW_SECONDS = 0.1


class Console:
    def __init__(self, options: argparse.Namespace) -> None:
        self.json: bool = options.json
        self._workers: int = getattr(options, "jobs", 1)
        dumb = os.environ.get("TERM") == "dumb"
        wanted = bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and not dumb)
        self.terminal = Terminal(colour=wanted and not os.environ.get("NO_COLOR"), verbose=options.verbose)
        self._redraws = sys.stderr.isatty() and not dumb
        self._status_shown = False
        self._next_status = time.monotonic() + (_QUIET_SECONDS if self._redraws else _LOG_SECONDS)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(
                encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace"
            )

    def print(self, text: str) -> None:
        self._clear_status()
        print(text, flush=True)

    def record(self, record: Record) -> None:
        self.print(json_line(record))

    def remark(self, text: str) -> None:
        """A line for people, which must stay out of JSON."""
        (self.aside if self.json else self.print)(text)

    def aside(self, text: str) -> None:
        self._clear_status()
        print(text, file=sys.stderr, flush=True)

    def error(self, message: str) -> None:
        self.aside(f"quod: error: {printable(message)}")

    @contextlib.contextmanager
    def running(self, jobs: Sequence[Job | Failure]) -> Iterator[Iterator[Any]]:
        """The jobs' results, with a line of progress when they take long."""

        def waiting(done: int, stage: str) -> None:
            self._status(f"[{done}/{len(jobs)}] {stage}" if len(jobs) > 1 else stage)

        try:
            with contextlib.closing(pool.run(jobs, self._workers, waiting)) as results:
                yield results
        finally:
            self._clear_status()

    def finish(self, jobs: Sequence[Job]) -> None:
        """Run jobs that must all succeed."""
        with self.running(jobs) as results:
            for result in results:
                if isinstance(result, Failure):
                    raise QuodError(result.message)

    def _status(self, text: str) -> None:
        """Redrawn in place on a terminal; in a log, a line now and then."""
        if time.monotonic() < self._next_status:
            return
        self._next_status = time.monotonic() + (_REDRAW_SECONDS if self._redraws else _LOG_SECONDS)
        line = printable(text)[: shutil.get_terminal_size().columns - 1]
        sys.stderr.write(f"\r\x1b[K{line}" if self._redraws else f"working: {line}\n")
        sys.stderr.flush()
        self._status_shown = self._redraws

    def _clear_status(self) -> None:
        if self._status_shown:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self._status_shown = False
