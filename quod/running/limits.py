"""The limits that a worker puts on itself, where the system has them."""

import contextlib
import signal
import sys

COUNTS_PROCESSOR_TIME = hasattr(signal, "setitimer")


def allow_seconds(seconds: float) -> None:
    """Have the kernel end this process after that much processor time; 0 lifts the limit.

    No handler is installed, so it also stops FLINT and Z3, and a busy machine does not shorten it.
    """
    if COUNTS_PROCESSOR_TIME:
        signal.setitimer(signal.ITIMER_PROF, seconds)


class ImportAllowance:
    """On `sys.meta_path`, it keeps a step alive while it loads a library, and finds no module itself.

    Without it, a short limit would end the first step of every worker before that step began its work.
    """

    _SECONDS = 0.5

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if COUNTS_PROCESSOR_TIME and name not in self._seen:
            self._seen.add(name)
            if 0 < signal.getitimer(signal.ITIMER_PROF)[0] < self._SECONDS:
                allow_seconds(self._SECONDS)


def ran_out_of_time(exit_status: int) -> bool:
    return COUNTS_PROCESSOR_TIME and exit_status == -signal.SIGPROF


def wall_clock_backstop(seconds: float) -> float:
    """How long to wait for work that sleeps or blocks, and so never uses up its processor time."""
    return 10 * seconds + 5 if COUNTS_PROCESSOR_TIME else seconds + 1


def allow_memory(size: int | None) -> None:
    if sys.platform == "win32":
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
    # Refused when the ceiling is already lower, and on systems that do not enforce it.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (size or ceiling, ceiling))
