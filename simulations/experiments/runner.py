"""Finds an experiment, checks its settings and runs it."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Any

from quod.errors import QuodError
from quod.exhibits import plain_data
from quod.simulations.experiments.extra import explaining_missing_extra
from quod.simulations.experiments.index import EXPERIMENTS
from quod.simulations.experiments.outcome import Context, Observations, Outcome, Progress
from quod.simulations.experiments.settings import checked, declared

AnyPath = str | os.PathLike[str]


def _unknown(kind: str, name: str, known: Iterable[str]) -> QuodError:
    close = get_close_matches(name, known, n=1)
    hint = f"did you mean {close[0]}?" if close else f"there are: {', '.join(known) or 'none'}"
    return QuodError(f"unknown {kind} {name!r}; {hint}")


def _procedure(id: str) -> Callable[..., Observations]:
    if id not in EXPERIMENTS:
        raise _unknown("experiment", id, EXPERIMENTS)
    with explaining_missing_extra(id):
        procedure: Callable[..., Observations] = import_module(f"{__package__}.{id.replace('-', '_')}").run
    return procedure


def _checked(id: str, settings: Mapping[str, object]) -> dict[str, Any]:
    known = declared(_procedure(id))
    for name in settings.keys() - known.keys():
        raise _unknown("setting", name, known)
    return {name: checked(name, known[name].annotation, value) for name, value in settings.items()}


def defaults(id: str) -> dict[str, Any]:
    return {name: parameter.default for name, parameter in declared(_procedure(id)).items()}


def parse_settings(id: str, assignments: Iterable[str]) -> dict[str, Any]:
    """Settings from texts such as `trials=3` and `sizes=10,30`."""
    settings = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise QuodError(f"a setting is written NAME=VALUE, not {assignment!r}")
        settings[name.strip().replace("-", "_")] = value.strip()
    return _checked(id, settings)


def run(
    id: str,
    *,
    seed: int = 0,
    data: AnyPath | Iterable[AnyPath] = (),
    progress: Progress | None = None,
    **settings: object,
) -> Outcome:
    """Runs one experiment. `data` names the user's files, or folders that hold them."""
    started = time.perf_counter()
    chosen = defaults(id) | _checked(id, settings)
    paths = tuple(map(Path, [data] if isinstance(data, str | os.PathLike) else data))
    if paths and not EXPERIMENTS[id].reads_files:
        readers = " and ".join(other.id for other in EXPERIMENTS.values() if other.reads_files)
        raise QuodError(f"{id} reads no files; {readers} do")
    with explaining_missing_extra(id):
        # scikit-learn takes seeds of 32 bits.
        observations = _procedure(id)(Context(seed % 2**32, paths, progress or (lambda _: None)), **chosen)
    return Outcome(
        **vars(observations) | {"numbers": plain_data(observations.numbers)},
        experiment=EXPERIMENTS[id],
        settings=chosen | {"seed": seed},
        seconds=time.perf_counter() - started,
    )
