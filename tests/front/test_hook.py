import re
from pathlib import Path

from support.command import quod_command

DEFINITION = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
HOOK = dict(re.findall(r"^[- ] (\w+): '?(.*?)'?$", DEFINITION, re.MULTILINE))


def run_hook(*files):
    return quod_command(
        *HOOK["entry"].split()[1:], *(file for file in files if re.search(HOOK["files"], file))
    )


def test_the_hook_stops_a_slip_and_lets_prose_and_other_code_pass(examples):
    (examples / "README.md").write_text("No mathematics here.")
    (examples / "train.py").write_text("raise SystemExit('must not be run')")
    assert run_hook("README.md", "train.py").status == 0
    assert run_hook("README.md", "ridge.tex").status == 1
