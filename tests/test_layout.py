"""Imports run one way, and the wheel holds every package."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
# A package may import those on later lines, and none on its own line.
LAYERS = [
    ["__main__", "pytest_plugin"],
    ["__init__", "cli", "pytest_items"],
    ["api"],
    ["report"],
    ["present"],
    ["running"],
    ["simulations"],
    ["derivations"],
    ["catalogue"],
    ["documents", "montecarlo"],
    ["engine"],
    ["prove", "refute"],
    ["read"],
    ["tables"],
    ["tree"],
    ["verdicts", "exhibits", "escapes"],
    ["errors"],
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def sources():
    """Each file, with its path inside the installed package."""
    for top in ("quod", "derivations", "simulations", "report"):
        for path in (ROOT / top).rglob("*.py"):
            parts = path.relative_to(ROOT).with_suffix("").parts
            yield path, parts[1:] if top == "quod" else parts


def imported_layers(text):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1] for name in names if name.startswith("quod."))


def backward_imports(layer, text):
    others = set(imported_layers(text)) & DEPTH.keys() - {layer}
    return sorted(other for other in others if DEPTH[other] <= DEPTH[layer])


def test_imports_run_one_way():
    found = {
        "/".join(parts): backward_imports(parts[0], path.read_text("utf-8")) for path, parts in sources()
    }
    assert {name: layers for name, layers in found.items() if layers} == {}


def test_the_prover_importing_the_refuter_would_be_caught():
    assert backward_imports("prove", "from quod import refute, tree\nimport quod.cli") == ["cli", "refute"]


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(("quod", *parts[:-1])) for _, parts in sources()}


def test_importing_quod_loads_no_heavy_library():
    code = "import sys, quod, quod.cli; print(sorted({'sympy', 'numpy', 'z3', 'flint'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
