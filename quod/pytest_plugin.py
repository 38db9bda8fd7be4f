"""`pytest --quod`. Every pytest run imports this module, so it imports nothing until it is asked for."""

import re
import sys

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("quod", "checking derivations with quod")
    group.addoption("--quod", action="store_true", help="collect documents, claim files and derivations")
    group.addoption(
        "--quod-strict", action="store_true", help="as --quod; fail whatever is not proved or assumed"
    )
    group.addoption("--quod-seed", type=int, default=0, metavar="N", help="seed of searches and simulations")
    group.addoption("--quod-timeout", type=float, default=10, metavar="SECONDS", help="time for each step")
    group.addoption(
        "--quod-macros", action="append", default=[], metavar="FILE", help="load a preamble's macros"
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("quod") or config.getoption("quod_strict"):
        from quod.pytest_items import Collection

        config.addinivalue_line("markers", "quod: a step, claim or result that quod checks")
        config.pluginmanager.register(Collection(config), "quod-collection")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> None:
    """Add the whole explanation to a failing `assert quod.check(...)`, of which pytest prints a fragment."""
    if not ("quod.api" in sys.modules and call.excinfo and call.excinfo.errisinstance(AssertionError)):
        return
    entry = call.excinfo.traceback[-1]
    mentioned = re.findall(r"\w+", str(entry.statement)) if entry.frame.code.fullsource else []
    # pytest keeps each part of a failed assertion in a local of its own.
    parts = (
        value for name, value in entry.locals.items() if name.startswith("@py_assert") or name in mentioned
    )
    ours = (
        part for part in parts if type(part).__module__.startswith("quod.") and not isinstance(part, type)
    )
    for explanation in dict.fromkeys(map(_explanation, ours)):
        if explanation:
            call.excinfo.value.add_note(f"\n{explanation}")


def _explanation(value: object) -> str:
    if hasattr(value, "explain"):
        return str(value.explain())
    return repr(value) if hasattr(value, "verdict") else ""
