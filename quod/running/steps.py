"""A job's handle on its worker: run one step under a limit, so that losing it loses nothing else."""

import hashlib
import io
import itertools
import pickle
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from quod.errors import QuodError
from quod.running.limits import allow_seconds
from quod.running.protocol import Answer, Message, Request, Stage, StepBegun

T = TypeVar("T")


class Steps:
    def __init__(self, request: Request, send: Callable[[Message], None]) -> None:
        self._job = request.job
        self._answers = request.answers
        self._send = send
        self._ordinals = itertools.count()
        self._lap_start = time.perf_counter()

    def run(self, work: Callable[[], T], seconds: float, otherwise: Callable[[str], T], about: object) -> T:
        """`work()`, or `otherwise(reason)` if it overruns, runs out of memory, raises or crashes.

        `about` is all that the value depends on; a job with a memo does not repeat such a step.
        """
        key = next(self._ordinals) if self._job.memo is None else _fingerprint(about)
        if answer := self._answers.get(key):
            self._lap_start -= answer.seconds
            return otherwise(answer.reason) if answer.value is None else pickle.loads(answer.value)
        self._send(StepBegun(key, seconds))
        start = time.perf_counter()
        allow_seconds(seconds)
        try:
            value = work()
            pickled, reason = pickle.dumps(value), ""
        except Exception as error:
            pickled, reason = None, describe(error)
        allow_seconds(self._job.seconds)
        self._send(Answer(pickled, reason, time.perf_counter() - start))
        return otherwise(reason) if pickled is None else value

    def announce(self, stage: str) -> None:
        """Say what is being done, for the progress line."""
        self._send(Stage(stage))

    def lap(self) -> float:
        """The seconds spent since the last call, counting replayed steps at their first cost."""
        start, self._lap_start = self._lap_start, time.perf_counter()
        return self._lap_start - start


def _fingerprint(value: object) -> bytes:
    pickler = pickle.Pickler(stream := io.BytesIO())
    pickler.fast = True  # Equal values then give equal bytes, whichever of their parts are shared.
    pickler.dump(value)
    return hashlib.sha256(stream.getvalue()).digest()


def describe(error: BaseException) -> str:
    """One line for the user in place of a traceback."""
    if isinstance(error, QuodError):
        return str(error)
    if isinstance(error, MemoryError):
        return "memory limit reached"
    if isinstance(error, RecursionError):
        return "nesting limit reached"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}: {error}"
