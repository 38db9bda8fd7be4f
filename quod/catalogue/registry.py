"""Finds results and simulations by looking through modules. Listing imports neither SymPy nor NumPy."""

import difflib
import functools
import importlib.util
import pkgutil
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from quod.catalogue.loading import import_file, module_at
from quod.catalogue.parts import Topic
from quod.catalogue.result import Result
from quod.catalogue.simulation import Simulation
from quod.errors import QuodError

_DERIVATIONS, _SIMULATIONS = "quod.derivations", "quod.simulations"
_Item = TypeVar("_Item")


def _held(module: ModuleType, kind: type[_Item]) -> list[_Item]:
    return list({id(item): item for item in vars(module).values() if isinstance(item, kind)}.values())


def _unique(found: Iterable[Result]) -> tuple[Result, ...]:
    by_id: dict[str, Result] = {}
    for result in found:
        if (first := by_id.setdefault(result.id, result)) is not result:
            place = result.place
            raise QuodError(
                f"{place.file}:{place.line}: the id {result.id} is taken by line {first.place.line}"
            )
    return tuple(by_id.values())


@functools.cache
def results() -> tuple[Result, ...]:
    """The catalogue in reading order: by topic, then by module name, then as written."""
    package = importlib.import_module(_DERIVATIONS)
    names = [f"{_DERIVATIONS}.{module.name}" for module in pkgutil.iter_modules(package.__path__)]
    found = _unique(result for name in names for result in _held(importlib.import_module(name), Result))
    return tuple(sorted(found, key=lambda r: (r.chapter.order, r.chapter.name, r.place.module, r.place.line)))


def by_topic(chosen: Iterable[Result] | None = None) -> dict[Topic, list[Result]]:
    grouped: dict[Topic, list[Result]] = {}
    for result in results() if chosen is None else chosen:
        grouped.setdefault(result.chapter, []).append(result)
    return grouped


def _slug(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())


def select(name: str) -> list[Result]:
    """The result with this id, or those of the topic with this name, in any letter case."""
    wanted = _slug(name)
    if found := [result for result in results() if wanted in (result.id, _slug(result.chapter.name))]:
        return found
    known = [result.id for result in results()] + [_slug(topic.name) for topic in by_topic()]
    close = difflib.get_close_matches(wanted, known, n=3) or [item for item in known if wanted in item][:3]
    hint = f"did you mean {' or '.join(close)}?" if close else "`quod list` shows them all"
    raise QuodError(f"no result or topic is called {name!r}; {hint}")


def search(words: str) -> list[Result]:
    """The results whose id, title, topic, kind or prose holds every word."""

    def text(result: Result) -> str:
        fields = (result.id, result.title, result.chapter.name, result.kind, result.about, result.remarks)
        return " ".join(fields).casefold()

    return [result for result in results() if all(word in text(result) for word in words.casefold().split())]


def load(path: str | Path) -> tuple[Result, ...]:
    """Run a user's module, and return the results that it holds, leaving out the catalogue's own."""
    held = _held(import_file(Path(path)), Result)
    return _unique(result for result in held if not result.place.module.startswith(f"{_DERIVATIONS}."))


def simulation_of(result: Result) -> Simulation | None:
    """A result's simulation sits in its own module; for the catalogue, in the namesake under simulations."""
    name = result.place.module
    if name.startswith(f"{_DERIVATIONS}."):
        namesake = _SIMULATIONS + name.removeprefix(_DERIVATIONS)
        module = importlib.import_module(namesake) if importlib.util.find_spec(namesake) else None
    else:
        module = module_at(result.place)
    held = _held(module, Simulation) if module else []
    return next((simulation for simulation in held if simulation.result.id == result.id), None)
