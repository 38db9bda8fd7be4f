"""Runs the `quod` command in this process, whose workers are warm after the first call."""

import contextlib
import io
import json
import signal
from dataclasses import dataclass

from quod.cli import main


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def verdicts(self):
        return [record["verdict"] for record in self.records]


def quod_command(*arguments):
    words = list(map(str, arguments))
    if words[0] != "list" and "--jobs" not in words:
        words += ["--jobs", "1"]
    handler = signal.getsignal(signal.SIGTERM)
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        try:
            status = main(words)
        except SystemExit as stop:
            status = stop.code
    signal.signal(signal.SIGTERM, handler)
    return Run(status, out.getvalue(), err.getvalue())


def write_claims(path, *claims, given=(r"x \in \mathbb{R}",)):
    rows = ({"id": f"c{number}", "given": list(given), "claim": claim} for number, claim in enumerate(claims))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


TRUE = "(x + 1)^2 = x^2 + 2x + 1"
FALSE = "(x + 1)^2 = x^2 + x + 1"
UNREAD = r"x + \frobnicate = x"
