"""`quod annotate`."""

import argparse
from pathlib import Path

from quod.cli.check import settings_of
from quod.cli.console import Console
from quod.documents.sources import SUFFIXES
from quod.errors import QuodError
from quod.running.protocol import Failure
from quod.running.targets import document_job, files


def annotate(options: argparse.Namespace) -> int:
    console, settings, status = Console(options), settings_of(options), 0
    paths = []
    for target in map(Path, options.targets):
        if not (found := [path for path in files(target) if path.suffix.lower() in SUFFIXES]):
            raise QuodError(f"{target}: quod annotates only {', '.join(SUFFIXES)} files")
        paths += found
    with console.running([document_job("annotate", path, settings) for path in paths]) as annotations:
        for path, annotation in zip(paths, annotations, strict=True):
            if isinstance(annotation, Failure):
                console.error(annotation.message)
                status = 2
            elif not annotation.count:
                console.aside(f"{path}: no givens to add")
            elif options.write:
                annotation.write()
                console.print(f"{path}: added {annotation.count} given{'s' * (annotation.count > 1)}")
            else:
                console.print(annotation.diff.removesuffix("\n"))
    return status
