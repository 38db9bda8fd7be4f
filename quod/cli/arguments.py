"""The command line's grammar."""

import argparse
import os
from collections.abc import Sequence

from quod import __version__

_ABOUT = "Prove, refute, simulate and typeset the derivations of machine learning and statistics."
_EPILOG = """\
examples:
  quod check notes.tex          give every step of a document its verdict
  quod check ridge-variance     prove and simulate one result of the catalogue
  quod report -o book           typeset the catalogue and the experiments

exit status:
  0  something was checked, and nothing failed
  1  a step is refuted, or a simulation disagrees
  2  bad usage, an unreadable file, or nothing checkable"""
_TARGETS = (
    "a .tex, .md, .ipynb, .py or .jsonl file, a folder, or an id or topic; by default the whole catalogue"
)
_MOST_DEFAULT_JOBS = 8


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if "handler" not in options and not rest:
        parser.exit(2, parser.format_help())
    if rest and ("targets" not in options or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:  # argparse stops gathering them at the first option
        options.targets += rest
    return options


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "quod", description=_ABOUT, epilog=_EPILOG, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--version", action="version", version=f"quod {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, handler: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        added.set_defaults(handler=handler, json=False, quiet=False, verbose=False, macros=[], no_fix=False)
        return added

    check = command("check", "check:check", "give each step, claim or result a verdict")
    _add_checking(check)
    check.add_argument("--watch", action="store_true", help="keep running, and recheck the steps that change")

    report = command("report", "report:report", "check, then write report.tex, report.pdf and report.html")
    _add_checking(report)
    _add_output(report, "quod-report")
    report.add_argument(
        "--engine", choices=("pdflatex", "typst"), help="what makes the PDF (default: pdflatex if it can)"
    )
    report.add_argument("--title", help="the title on the first page")

    listing = command("list", "browse:list_catalogue", "list or search the catalogue and the experiments")
    listing.add_argument("targets", nargs="*", metavar="WORD", help="show only what mentions every word")
    _add_json(listing)

    show = command("show", "browse:show", "print a result with its steps and its simulation")
    show.add_argument("targets", nargs="+", metavar="ID", help="an id, a topic, or a .py file of results")
    _add_json(show)
    _add_running(show)

    run = command("run", "experiment:run", "run one experiment, and write its figures")
    run.add_argument("experiment", metavar="EXPERIMENT", help="its id, as `quod list` shows it")
    run.add_argument(
        "--data",
        nargs="+",
        action="extend",
        default=[],
        metavar="PATH",
        help="your own data files, or their folder",
    )
    run.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")
    _add_output(run, "quod-report/EXPERIMENT", default=False)
    _add_json(run)
    _add_running(run, timeout=False)

    annotate = command("annotate", "annotate:annotate", "propose `given:` comments for a document, as a diff")
    annotate.add_argument(
        "targets", nargs="+", metavar="FILE", help="a .tex, .md or .ipynb file, or a folder"
    )
    annotate.add_argument("--write", action="store_true", help="insert the comments, and change nothing else")
    _add_macros(annotate)
    _add_running(annotate)
    return parser


def _add_checking(command: argparse.ArgumentParser) -> None:
    command.add_argument("targets", nargs="*", metavar="TARGET", help=_TARGETS)
    _add_json(command)
    command.add_argument("--strict", action="store_true", help="fail on anything short of proved or assumed")
    command.add_argument("--allow-empty", action="store_true", help="exit 0 when nothing is checkable")
    command.add_argument("--no-fix", action="store_true", help="do not search for repairs")
    command.add_argument("-q", "--quiet", action="store_true", help="print only what fails, and the counts")
    command.add_argument("-v", "--verbose", action="store_true", help="also print rules, premises and tables")
    _add_macros(command)
    _add_running(command)


def _add_json(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON object a line, and nothing else")


def _add_macros(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--macros", action="append", metavar="FILE", help="load a preamble's macros; may be repeated"
    )


def _add_output(command: argparse.ArgumentParser, folder: str, default: bool = True) -> None:
    command.add_argument(
        "-o",
        "--output",
        default=folder if default else None,
        metavar="DIR",
        help=f"where to write (default: {folder})",
    )


def _add_running(command: argparse.ArgumentParser, timeout: bool = True) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    command.add_argument(
        "--seed", type=int, default=0, metavar="N", help="of every search and simulation (default: 0)"
    )
    command.add_argument(
        "-j",
        "--jobs",
        type=_positive,
        default=min(cores, _MOST_DEFAULT_JOBS),
        metavar="N",
        help=f"worker processes (default: one for each core, up to {_MOST_DEFAULT_JOBS})",
    )
    if timeout:
        command.add_argument(
            "--timeout",
            type=float,
            default=10,
            metavar="SECONDS",
            help="processor time for each step (default: 10)",
        )


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number, 1 or more, not {text!r}")
    return int(text)
