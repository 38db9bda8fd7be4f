"""Times commands, and prints a comparison as one line."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
CLAIMS = ROOT / "tests" / "data" / "claims.jsonl"
PYTHON = sys.executable
QUOD = str(Path(PYTHON).with_name("quod"))


@dataclass(frozen=True)
class Cost:
    seconds: float  # by the clock
    megabytes: float  # the peak of the largest process
    output: str


def run(*command: str | Path, folder: Path = ROOT) -> Cost:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        started = time.perf_counter()
        child = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, cwd=folder)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 1):
            raise SystemExit(f"{' '.join(map(str, command))} ended with status {child.returncode}")
        output.seek(0)
        return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output.read())


def medians(*commands: list[str | Path], repeats: int = 7, folder: Path = ROOT) -> list[float]:
    """The commands take turns, so that a change in the machine's load falls on all alike."""
    rounds = [[run(*command, folder=folder).seconds for command in commands] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def faster(work: str, ours: float, theirs: float, target: float) -> None:
    _line(work, ours, theirs, f"{theirs / ours:.2f}x faster", f"at least {target:g}", theirs / ours >= target)


def within(work: str, ours: float, theirs: float, target: float) -> None:
    _line(work, ours, theirs, f"{ours / theirs:.2f}x as long", f"at most {target:g}", ours / theirs <= target)


def _line(work: str, ours: float, theirs: float, ratio: str, target: str, is_met: bool) -> None:
    times = f"{duration(ours):>9} against {duration(theirs):>8}"
    print(f"{work:58}{times}  {ratio:>15}  ({target}: {'met' if is_met else 'MISSED'})", flush=True)


def remark(text: str) -> None:
    print(f"  {text}", flush=True)
