"""`quod check --watch`: check again at each save, deciding only the steps that changed."""

import argparse
import contextlib
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from quod.cli.check import run_checks, settings_of
from quod.cli.console import Console
from quod.errors import QuodError
from quod.running import pool
from quod.running.claim_files import Claim
from quod.running.outcomes import ClaimOutcome, Outcome
from quod.running.protocol import Answer, Job, StepKey
from quod.running.targets import is_path, plan, walk

_POLL_SECONDS = 0.25
# Files that a target may take macros or code from, without naming them on the command line.
_NEIGHBOURS = {".tex": ("*.tex", "*.sty"), ".py": ("*.py",)}

Snapshot = dict[Path, tuple[int, int]]


def watch(options: argparse.Namespace) -> NoReturn:
    paths = [Path(target) for target in options.targets if is_path(target)]
    if not paths:
        raise QuodError("--watch needs a file or a folder to watch")
    console, settings = Console(options), settings_of(options)
    memos: dict[object, dict[StepKey, Answer]] = defaultdict(dict)
    sources = set(settings.macros)

    def note_source(outcome: Outcome) -> None:
        if isinstance(outcome, ClaimOutcome) and outcome.place:
            sources.add(Path(outcome.place.file))

    while True:
        seen = _snapshot(paths, sources)
        jobs = plan(options.targets, settings)
        remembering = [
            replace(job, memo=memos[_identity(job)]) if isinstance(job, Job) else job for job in jobs
        ]
        run_checks(remembering, options, console, note_source)
        console.remark("watching for changes; Ctrl-C stops")
        seen = _snapshot(paths, sources) | seen
        while (now := _snapshot(paths, sources)) == seen:
            time.sleep(_POLL_SECONDS)
        changed = sorted({path for path, _ in now.items() ^ seen.items()})
        if any(path.suffix == ".py" for path in changed):
            pool.stop_idle_workers()  # They hold the old modules.
        console.remark(f"\n{time.strftime('%H:%M:%S')} changed: {', '.join(map(str, changed))}")


def _identity(job: Job) -> object:
    """What stays the same for a job when lines above it come and go."""
    first = job.arguments[0]
    return (first.text, first.given) if isinstance(first, Claim) else first


def _snapshot(targets: Iterable[Path], sources: set[Path]) -> Snapshot:
    watched = set(sources)
    for target in targets:
        for path in walk(target) if target.is_dir() else [target]:
            watched.add(path)
            watched.update(*(path.parent.glob(pattern) for pattern in _NEIGHBOURS.get(path.suffix, ())))
    snapshot = {}
    for path in watched:
        with contextlib.suppress(OSError):  # An editor may be replacing it just now.
            status = path.stat()
            snapshot[path] = (status.st_mtime_ns, status.st_size)
    return snapshot
