"""`quod report`."""

import argparse
from pathlib import Path

from quod.cli.check import run_checks, settings_of
from quod.cli.console import Console
from quod.report.book import compile_book
from quod.report.writing import FILES, choose_engine, write
from quod.running.outcomes import Outcome
from quod.running.output import OutputFolder
from quod.running.targets import plan


def report(options: argparse.Namespace) -> int:
    console, settings, engine = (
        Console(options),
        settings_of(options, typeset=True),
        choose_engine(options.engine),
    )
    jobs = plan(options.targets, settings)
    with OutputFolder(Path(options.output), author="report", expected=FILES) as folder:
        outcomes: list[Outcome] = []
        status = run_checks(jobs, options, console, outcomes.append)
        if status == 2:
            console.aside("quod: no report was written")
            return status
        names = write(
            compile_book(outcomes, settings.seed, options.title), folder.draft, engine, console.finish
        )
        folder.publish(names)
    console.remark(f"wrote {', '.join(str(folder.path / name) for name in FILES)}")
    return status
