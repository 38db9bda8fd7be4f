"""Jobs that misbehave on purpose, for the tests of the pool."""

import importlib
import os
import time

from quod.errors import QuodError


def spin():
    # One call into C, which no Python signal handler could interrupt.
    return sum(range(10**15))


ACTIONS = {
    "pid": os.getpid,
    "spin": spin,
    "import": lambda: importlib.import_module("sympy").__name__,
    "crash": os.abort,
    "raise": lambda: 1 // 0,
    "hoard": lambda: len(bytearray(3 * 2**30)),
    "print": lambda: print("noise") or "printed",
    "nap": lambda: time.sleep(0.3) or "rested",
    "sleep": lambda: time.sleep(1000),
}


def perform(steps, actions, seconds=5):
    for action in actions:
        yield steps.run(ACTIONS[action], seconds, lambda reason: f"lost: {reason}", about=action)


def die_between_steps(steps):
    yield "first"
    os.abort()


def die_once(steps, marker):
    yield "first"
    if not marker.exists():
        marker.touch()
        os.abort()
    yield "second"


def refuse(steps):
    yield "first"
    raise QuodError("bad input")
