"""`quod run`."""

import argparse
from pathlib import Path

from quod.cli.console import Console
from quod.errors import QuodError
from quod.present.experiments import in_full
from quod.report.drawing import drawing_jobs, named_drawings
from quod.running.outcomes import Skipped
from quod.running.output import OutputFolder
from quod.running.protocol import Failure
from quod.running.settings import Settings
from quod.running.targets import experiment_job
from quod.simulations.experiments import EXPERIMENTS
from quod.simulations.experiments.outcome import Outcome


def run(options: argparse.Namespace) -> int:
    console, name = Console(options), options.experiment
    if name not in EXPERIMENTS:
        raise QuodError(f"no experiment is called {name!r}; choose from {', '.join(EXPERIMENTS)}")
    job = experiment_job(name, Settings(options.seed).seed, list(map(Path, options.data)), options.set)
    with console.running([job]) as outcomes:
        [outcome] = outcomes
    if isinstance(outcome, Failure | Skipped):
        raise QuodError(outcome.message if isinstance(outcome, Failure) else outcome.reason)
    if console.json:
        console.record(outcome.to_json())
    else:
        console.print(in_full(outcome, console.terminal) + "\n")
    _write(
        outcome,
        Path(options.output or f"quod-report/{name}"),
        console,
        draw=bool(options.output) or not console.json,
    )
    return 0 if outcome.holds else 1


def _write(outcome: Outcome, path: Path, console: Console, draw: bool) -> None:
    drawings = named_drawings(outcome.experiment.id, outcome.exhibits) if draw else {}
    if not drawings and not outcome.files:
        return
    with OutputFolder(path, author=outcome.experiment.id) as folder:
        for name, text in outcome.files.items():
            (folder.draft / name).write_text(text, encoding="utf-8")
        console.finish(drawing_jobs(drawings, folder.draft, [".png"]))
        for file in folder.publish([*outcome.files, *(f"{name}.png" for name in drawings)]):
            console.remark(f"wrote {file}")
