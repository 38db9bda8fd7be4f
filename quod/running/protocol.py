"""What a pool and its workers say to each other, as pickles over a pair of pipes."""

import os
from dataclasses import dataclass, field
from typing import Any, NamedTuple

GIB = 2**30
MANIFEST = ".quod-files.json"
"""Marks a folder that quod has written to, and lists what it wrote."""

StepKey = int | bytes


class Answer(NamedTuple):
    """How one step ended: with its pickled value, or with the reason that it has none."""

    value: bytes | None
    reason: str
    seconds: float


@dataclass(frozen=True)
class Job:
    """A generator function to run in a worker, as `function(steps, *arguments)`.

    It must be deterministic: when one of its steps is killed it is run again, on the recorded answers.
    """

    function: str
    """`module:name`, so that the caller need not import it."""
    arguments: tuple[Any, ...] = ()
    subject: str = ""
    """What the job is about, for progress lines and for messages."""
    seconds: float = 60
    """The processor time allowed between two steps."""
    memory: int | None = 2 * GIB
    folder: str = field(default_factory=os.getcwd)
    memo: dict[StepKey, Answer] | None = None
    """Answers kept from run to run, by what each step was about. The pool adds to it."""


@dataclass(frozen=True)
class Failure:
    """Stands in a job's results for whatever it did not get to yield."""

    subject: str
    message: str


class Request(NamedTuple):
    """A job, with what its earlier attempts achieved."""

    job: Job
    answers: dict[StepKey, Answer]
    delivered: int


class StepBegun(NamedTuple):
    key: StepKey
    seconds: float


class Yielded(NamedTuple):
    result: object


class Stage(NamedTuple):
    text: str


class Finished(NamedTuple):
    pass


Message = StepBegun | Answer | Yielded | Stage | Finished
