"""`pytest --quod`. Every pytest run imports this module, so it imports nothing until it is asked for."""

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
