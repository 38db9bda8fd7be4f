"""What each way of calling quod costs on a small input, from a cold start."""

import tempfile
from pathlib import Path

from benchmarks.measuring import PYTHON, QUOD, duration, medians, remark, within
from benchmarks.varied import Claim, write_document

_STEP = Claim([r"x \in \mathbb{R}"], "(x + 1)^2 = x^2 + 2 x + 1", is_true=True)
_SCRIPT = f"import quod; assert quod.check({_STEP.text!r}, {_STEP.given!r})"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        document = write_document(folder / "step.tex", [_STEP])
        (folder / "test_nothing.py").write_text("def test_nothing(): pass\n")
        sympy, check, usage, script = medians(
            [PYTHON, "-c", "import sympy"],
            [QUOD, "check", document],
            [QUOD, "--help"],
            [PYTHON, "-c", _SCRIPT],
        )
        within("quod check, one step; python -c 'import sympy'", check, sympy, 2)
        within("quod.check in a script; python -c 'import sympy'", script, sympy, 2)
        within("quod --help; python -c 'import sympy'", usage, sympy, 0.5)
        pytest: list[str | Path] = [PYTHON, "-m", "pytest", "-q"]
        absent, idle, collecting = medians(
            [*pytest, "-p", "no:quod"], pytest, [*pytest, "--quod"], folder=folder
        )
        within("pytest without --quod; pytest without the plugin", idle, absent, 1.05)
        [report] = medians([QUOD, "report", document], repeats=3, folder=folder)
        remark(f"on one step, pytest --quod takes {duration(collecting)} and quod report {duration(report)}")
