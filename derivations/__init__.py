"""The catalogue. Each result is an attribute, named by its id with underscores: `ridge_variance`."""

import importlib.util

from quod.catalogue import Result, registry


def _by_name() -> dict[str, Result]:
    return {result.id.replace("-", "_"): result for result in registry.results()}


def __getattr__(name: str) -> Result:
    is_module = name.startswith("_") or importlib.util.find_spec(f"{__name__}.{name}")
    if is_module or name not in _by_name():
        raise AttributeError(f"the catalogue has no result {name!r}")
    return _by_name()[name]


def __dir__() -> list[str]:
    return sorted(_by_name())
