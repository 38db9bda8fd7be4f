"""The worker's side of the pipes: take a job, run it, send back what it yields."""

import gc
import importlib
import itertools
import os
import pickle
import sys
from collections.abc import Callable

from quod.errors import QuodError
from quod.running.limits import ImportAllowance, allow_memory, allow_seconds
from quod.running.protocol import Failure, Finished, Message, Request, Yielded
from quod.running.steps import Steps, describe


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A `print` or `input` in a user's module must not touch the pipes.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2 if sys.stderr else nowhere, 1)
    # Importing SymPy makes many objects and no garbage.
    gc.set_threshold(50_000, 20, 100)
    sys.meta_path.insert(0, ImportAllowance())

    def send(message: Message) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    try:
        while True:
            _run(pickle.load(requests), send)
    except (EOFError, OSError, pickle.UnpicklingError):
        os._exit(0)  # The pool has gone.


def _run(request: Request, send: Callable[[Message], None]) -> None:
    job = request.job
    allow_memory(job.memory)
    allow_seconds(job.seconds)
    try:
        os.chdir(job.folder)
        module, name = job.function.split(":")
        results = getattr(importlib.import_module(module), name)(Steps(request, send), *job.arguments)
        for result in itertools.islice(results, request.delivered, None):
            send(Yielded(result))
            allow_seconds(job.seconds)
    except (Exception, SystemExit) as error:
        where = "" if isinstance(error, QuodError) else f"{job.subject}: "
        send(Yielded(Failure(job.subject, where + describe(error))))
    allow_seconds(0)
    sys.stdout.flush()
    send(Finished())
