"""`quod check`."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

from quod.cli.console import Console
from quod.present.records import claim_record, json_line, result_record
from quod.running.outcomes import FAILED, SETTLED, ClaimOutcome, Outcome, ResultOutcome, Skipped, Tally
from quod.running.protocol import Failure, Job
from quod.running.settings import Settings
from quod.running.targets import plan


def check(options: argparse.Namespace) -> int:
    if options.watch:
        from quod.cli.watch import watch

        watch(options)
    return run_checks(plan(options.targets, settings_of(options)), options, Console(options))


def settings_of(options: argparse.Namespace, typeset: bool = False) -> Settings:
    macros = tuple(map(Path, options.macros))
    return Settings(options.seed, options.timeout, macros, fixes=not options.no_fix, typeset=typeset)


def run_checks(
    jobs: Sequence[Job | Failure],
    options: argparse.Namespace,
    console: Console,
    keep: Callable[[Outcome], object] = lambda outcome: None,
) -> int:
    """Print each outcome as it comes, then the counts. Returns the exit status."""
    tally = Tally()
    with console.running(jobs) as outcomes:
        for outcome in outcomes:
            tally.add(outcome)
            keep(outcome)
            if console.json or not options.quiet or _fails(outcome, options.strict):
                print_outcome(outcome, console)
    if str(tally) and not console.json:
        console.print(console.terminal.paint(str(tally), "heading"))
    if tally.is_empty and not tally.errors and not options.allow_empty:
        cause = "no step could be checked" if tally.verdicts else "found no mathematics to check"
        console.error(f"{cause} in {', '.join(options.targets) or 'the catalogue'}")
    return tally.exit_status(options.strict, options.allow_empty)


def print_outcome(outcome: Outcome, console: Console) -> None:
    if isinstance(outcome, Failure):
        console.error(outcome.message)
    elif isinstance(outcome, Skipped):
        console.remark(f"{'':8} {console.terminal.paint('skipped     ')} {outcome.id}: {outcome.reason}")
    elif isinstance(outcome, ClaimOutcome):
        console.print(json_line(claim_record(outcome)) if console.json else console.terminal.claim(outcome))
    elif isinstance(outcome, ResultOutcome):
        console.print(json_line(result_record(outcome)) if console.json else console.terminal.result(outcome))
    else:
        from quod.present.experiments import in_brief

        console.print(json_line(outcome.to_json()) if console.json else in_brief(outcome, console.terminal))


def _fails(outcome: Outcome, strict: bool) -> bool:
    alone = Tally([outcome])
    return bool(
        alone.errors or alone.verdicts & (FAILED | {"suspect"}) or (strict and alone.verdicts - SETTLED)
    )
