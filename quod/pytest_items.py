"""The files and items that `pytest --quod` collects: one item for each step, claim, result and simulation."""

import functools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from quod.documents.project import roots
from quod.documents.sources import Place
from quod.errors import QuodError
from quod.present.terminal import Terminal
from quod.running import pool, targets
from quod.running.claim_files import read_claims
from quod.running.outcomes import FAILED, SETTLED, ClaimOutcome, ResultOutcome
from quod.running.protocol import Failure, Job
from quod.running.settings import Settings
from quod.verdicts import weakest

_PASSING = SETTLED | {"tested", "likely"}
Judgement = tuple[str, str]
"""A verdict, and the text that explains it."""


class Collection:
    def __init__(self, config: pytest.Config) -> None:
        macros = tuple(config.invocation_params.dir / name for name in config.getoption("quod_macros"))
        try:
            self._settings = Settings(config.getoption("quod_seed"), config.getoption("quod_timeout"), macros)
        except QuodError as error:
            raise pytest.UsageError(f"quod: {error}") from None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        # A test module named on the command line is pytest's own, and must not be run twice.
        named = parent.session.isinitpath(file_path) and file_path.suffix in targets.SUFFIXES
        if file_path.suffix == ".py":
            named = named and b"Result(" in file_path.read_bytes() and not file_path.name.startswith("test_")
        if not named and not targets.is_checked_unasked(file_path):
            return None
        if not named and file_path.suffix == ".tex" and _is_input_by_another(file_path, parent.session):
            return None
        kind = {".py": ModuleFile, ".jsonl": ClaimFile}.get(file_path.suffix, DocumentFile)
        return kind.from_parent(parent, path=file_path, settings=self._settings)


def _is_input_by_another(path: Path, session: pytest.Session) -> bool:
    folders = [folder for folder in path.parents if session.isinitpath(folder)]
    return bool(folders) and path in _inputs_below(folders[-1])


@functools.cache
def _inputs_below(folder: Path) -> set[Path]:
    found = list(targets.walk(folder))
    return set(found) - set(roots(found))


class Item(pytest.Item):
    def __init__(self, *, judge: Callable[[], Judgement], line: int, **options: Any) -> None:
        super().__init__(**options)
        self._judge, self._line = judge, line
        self.add_marker("quod")

    def runtest(self) -> None:
        try:
            verdict, explanation = self._judge()
        except QuodError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        self.user_properties.append(("verdict", verdict))
        if verdict in FAILED or (self.config.getoption("quod_strict") and verdict not in SETTLED):
            pytest.fail(explanation, pytrace=False)
        if verdict not in _PASSING:
            lines = (line.strip(" =") for line in explanation.splitlines() if " | " not in line[:9])
            raise pytest.skip.Exception("; ".join(lines), _use_item_location=True)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._line - 1, f"{self.path.name}::{self.name}"


class _File(pytest.File):
    def __init__(self, *, settings: Settings, **options: Any) -> None:
        super().__init__(**options)
        self._settings = settings
        self._names: Counter[str] = Counter()

    def collect(self) -> Iterator[Item]:
        try:
            yield from self._items()
        except QuodError as error:
            # An item, since an error in collection would stop every other test.
            yield self._item("unreadable", 1, functools.partial(_fail, str(error)))

    def _items(self) -> Iterator[Item]:
        raise NotImplementedError

    def _item(self, name: str, line: int, judge: Callable[[], Judgement]) -> Item:
        self._names[name] += 1
        unique = name if self._names[name] == 1 else f"{name}.{self._names[name]}"
        return Item.from_parent(self, name=unique, judge=judge, line=line)

    @functools.cached_property
    def _target(self) -> Path:
        """As short a path as will do, for messages."""
        return self.path.relative_to(Path.cwd()) if self.path.is_relative_to(Path.cwd()) else self.path


class ClaimFile(_File):
    def _items(self) -> Iterator[Item]:
        for claim in read_claims(self._target):
            if isinstance(claim, Failure):
                yield self._item("unreadable", 1, functools.partial(_fail, claim.message))
            else:
                judge = functools.partial(_claim, targets.claim_job(claim, self._settings))
                yield self._item(str(claim.id), claim.place.line if claim.place else 1, judge)


class DocumentFile(_File):
    def _items(self) -> Iterator[Item]:
        self._job = targets.document_job("check", self._target, self._settings)
        for place in dict.fromkeys(
            pool.results_of(targets.document_job("places", self._target, self._settings))
        ):
            is_elsewhere = Path(place.file) != self._target
            name = f"{Path(place.file).stem}-" * is_elsewhere + f"cell{place.cell}-" * bool(place.cell)
            yield self._item(f"{name}line{place.line}", place.line, functools.partial(self._judge, place))

    @functools.cached_property
    def _outcomes(self) -> dict[Place | None, list[ClaimOutcome]] | Failure:
        """The whole document at once, since a step rests on those before it."""
        by_place: dict[Place | None, list[ClaimOutcome]] = {}
        for outcome in list(pool.run([self._job])):
            if isinstance(outcome, Failure):
                return outcome
            by_place.setdefault(outcome.place, []).append(outcome)
        return by_place

    def _judge(self, place: Place) -> Judgement:
        if isinstance(self._outcomes, Failure):
            raise QuodError(self._outcomes.message)
        if place not in self._outcomes:
            return "unknown", f"{place}: unknown: this step was read as part of another"
        verdict = weakest(outcome.verdict for outcome in self._outcomes[place])
        return _judged(next(outcome for outcome in self._outcomes[place] if outcome.verdict == verdict))


class ModuleFile(_File):
    def _items(self) -> Iterator[Item]:
        for name, line, is_simulated in pool.results_of(targets.contents_job(self._target)):
            job = targets.module_job(self._target, self._settings, name)
            checked = functools.cache(functools.partial(pool.results_of, job))
            yield self._item(name, line, functools.partial(_proof, checked))
            if is_simulated:
                yield self._item(f"{name}-simulation", line, functools.partial(_simulation, checked))


def _fail(message: str) -> Judgement:
    raise QuodError(message)


def _judged(outcome: ClaimOutcome) -> Judgement:
    return outcome.verdict.value, Terminal(verbose=True).claim(outcome)


def _claim(job: Job) -> Judgement:
    return _judged(pool.results_of(job)[0])


def _proof(checked: Callable[[], list[ResultOutcome]]) -> Judgement:
    [outcome] = checked()
    return outcome.verdict.value, Terminal().result(replace(outcome, simulation=None))


def _simulation(checked: Callable[[], list[ResultOutcome]]) -> Judgement:
    [outcome] = checked()
    assert outcome.simulation is not None
    verdict = outcome.simulation.verdict.value
    return verdict, f"{verdict}\n{Terminal().simulation(outcome.simulation)}"
