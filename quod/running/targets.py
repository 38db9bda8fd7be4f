"""Turns what the user names (files, folders, ids, topics) into jobs."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from quod.documents.sources import SUFFIXES as DOCUMENT_SUFFIXES
from quod.errors import QuodError
from quod.running.claim_files import Claim, holds_claims, read_claims
from quod.running.protocol import MANIFEST, Failure, Job
from quod.running.settings import Settings

if TYPE_CHECKING:
    from quod.tree.givens import Givens
    from quod.tree.node import Node

SUFFIXES = (*DOCUMENT_SUFFIXES, ".jsonl", ".py")
DERIVATIONS_ENDING = "_derivations.py"
ALL_EXPERIMENTS = "experiments"
_NOT_THE_AUTHORS = frozenset({"node_modules", "site-packages", "__pycache__"})
_JOBS = "quod.running.jobs"
_EXPERIMENT_SECONDS = 24 * 3600


def plan(targets: Sequence[str], settings: Settings) -> list[Job | Failure]:
    """The work, in order. No target means the catalogue; for a report, the experiments too."""
    if not targets:
        from quod.catalogue.registry import results

        catalogue = [result_job(result.id, settings) for result in results()]
        return [*catalogue, *(_named_jobs(ALL_EXPERIMENTS, settings) if settings.typeset else [])]
    work: dict[object, Sequence[Job | Failure]] = {}
    for target in targets:
        if is_path(target):
            for path in files(Path(target)):
                if path.resolve() not in work:
                    work[path.resolve()] = file_jobs(path, settings)
        else:
            work |= {(job.function, job.subject): [job] for job in _named_jobs(target, settings)}
    return [job for jobs in work.values() for job in jobs]


def is_path(target: str) -> bool:
    return os.path.lexists(target) or bool(Path(target).suffix) or os.sep in target


def files(path: Path) -> list[Path]:
    """The file itself, or those below a folder that quod checks without being told to."""
    if not path.is_dir():
        return [path]
    from quod.documents.project import roots

    return roots(walk(path))


def walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        if "pyvenv.cfg" in names:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_THE_AUTHORS)
        yield from (path for name in sorted(names) if is_checked_unasked(path := Path(parent, name)))


def is_checked_unasked(path: Path) -> bool:
    """Code is run only when its name says that it is meant to be, and quod's own report is left alone."""
    if path.name.startswith(".") or (path.name == "report.tex" and path.with_name(MANIFEST).exists()):
        return False
    if path.suffix == ".jsonl":
        return os.access(path, os.R_OK) and path.is_file() and holds_claims(path)
    return (path.suffix in DOCUMENT_SUFFIXES or path.name.endswith(DERIVATIONS_ENDING)) and path.is_file()


def file_jobs(path: Path, settings: Settings) -> Sequence[Job | Failure]:
    name, suffix = str(path), path.suffix.lower()
    if not os.path.exists(path):
        return [Failure(name, f"{path}: no such file or folder")]
    if suffix not in SUFFIXES:
        return [Failure(name, f"{path}: quod checks only {', '.join(SUFFIXES)} files")]
    if suffix == ".py":
        return [module_job(path, settings)]
    if suffix in DOCUMENT_SUFFIXES:
        return [document_job("check", path, settings)]
    try:
        return [
            claim if isinstance(claim, Failure) else claim_job(claim, settings) for claim in read_claims(path)
        ]
    except QuodError as error:
        return [Failure(name, str(error))]


def claim_job(claim: Claim, settings: Settings) -> Job:
    subject = f"{claim.place.file}:{claim.place.line}" if claim.place else "the claim"
    return Job(f"{_JOBS}.claims:check", (claim, settings), subject)


def tree_job(claim: "Node", givens: "Givens", settings: Settings) -> Job:
    return Job(f"{_JOBS}.claims:check_tree", (claim, givens, settings), "the claim")


def document_job(action: str, path: Path, settings: Settings) -> Job:
    return Job(f"{_JOBS}.documents:{action}", (path, settings), str(path))


def result_job(name: str, settings: Settings) -> Job:
    return Job(f"{_JOBS}.results:check_catalogued", (name, settings), name)


def module_job(path: Path, settings: Settings, only: str = "") -> Job:
    return Job(f"{_JOBS}.results:check_module", (path, settings, only), str(path))


def contents_job(path: Path) -> Job:
    return Job(f"{_JOBS}.results:contents", (path,), str(path))


def experiment_job(name: str, seed: int, data: Sequence[Path] = (), changes: Sequence[str] = ()) -> Job:
    arguments = (name, seed, tuple(data), tuple(changes))
    return Job(f"{_JOBS}.experiments:run", arguments, name, _EXPERIMENT_SECONDS, memory=None)


def _named_jobs(name: str, settings: Settings) -> list[Job]:
    """One name can be both a topic and an experiment: a report then takes both, a check the topic."""
    from quod.catalogue.registry import select
    from quod.simulations.experiments import EXPERIMENTS

    experiments = [
        experiment_job(id_, settings.seed) for id_ in EXPERIMENTS if name in (id_, ALL_EXPERIMENTS)
    ]
    try:
        chosen = [result_job(result.id, settings) for result in select(name)]
    except QuodError:
        if not experiments:
            raise
        return experiments
    return chosen + experiments if settings.typeset else chosen
