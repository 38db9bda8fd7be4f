"""One worker process, seen from the pool.

It is a plain subprocess: `multiprocessing` would run a script without a `__main__` guard again.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path
from queue import SimpleQueue

from quod.running.protocol import Message, Request

Inbox = SimpleQueue[tuple["Process", Message | None]]

_START = "import sys; sys.path.append(sys.argv[1]); from quod.running.worker import serve; serve()"
# Results must not depend on the number of cores or on the order of a set.
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MPLBACKEND": "agg",
}


class Process:
    """Posts each message from the worker to an inbox, and `None` when the worker has died."""

    def __init__(self, inbox: Inbox) -> None:
        self.inbox = inbox
        self._child = subprocess.Popen(
            # -P keeps the user's folder, with its own report.py or random.py, off the import path.
            [sys.executable, "-P", "-W", "ignore", "-c", _START, str(Path(__file__).parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,  # Ctrl-C goes to the pool, which ends its workers.
        )
        threading.Thread(target=self._listen, name="quod-worker", daemon=True).start()

    def send(self, request: Request) -> None:
        assert self._child.stdin
        pickled = pickle.dumps(request)
        with contextlib.suppress(OSError):  # A dead worker is reported by the listener.
            self._child.stdin.write(pickled)
            self._child.stdin.flush()

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def stop(self) -> int:
        """End the worker, and return its exit status."""
        assert self._child.stdin
        if sys.platform != "win32" and self._child.returncode is None:
            # The whole group, for a worker may be waiting for pdflatex or pandoc.
            with contextlib.suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        with contextlib.suppress(OSError):
            self._child.stdin.close()
        return self._child.wait()

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout as replies, contextlib.suppress(Exception):
            while True:
                message = pickle.load(replies)
                self.inbox.put((self, message))
        self.inbox.put((self, None))
