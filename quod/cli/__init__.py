"""The `quod` command. A command's code is imported only when it runs, so `--help` is quick."""

import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

from quod.cli.arguments import parse
from quod.errors import QuodError


def main(arguments: Sequence[str] | None = None) -> int:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the shell
            setattr(sys, name, io.StringIO())
    try:
        options = parse(arguments)
        module, name = options.handler.split(":")
        status: int = getattr(importlib.import_module(f"quod.cli.{module}"), name)(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _stop("interrupted", 128 + signal.SIGINT)
    except BrokenPipeError:
        return _stop("", 141)
    except QuodError as error:
        return _stop(f"error: {error}", 2)
    except OSError as error:
        return _stop(f"error: {error.filename or 'cannot write'}: {error.strerror or error}", 2)
    except Exception as error:
        from quod.running.steps import describe

        return _stop(f"internal error: {describe(error)}", 2)
    return status


def _stop(message: str, status: int) -> int:
    for stream, text in ((sys.stdout, ""), (sys.stderr, message and f"quod: {message}\n")):
        try:
            stream.write(text)
            stream.flush()
        except OSError:
            # Python flushes again as it exits, and would complain again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return status
