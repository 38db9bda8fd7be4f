"""Large inputs against a tenth of them, and two workers against one."""

import json
import tempfile
from pathlib import Path

from benchmarks.measuring import CLAIMS, PYTHON, QUOD, Cost, duration, faster, remark, run, within
from benchmarks.varied import Claim, claims, write_claims, write_document

_DRAWS = r"""
import quod
result = quod.simulate(
    r"\mathbb{{E}}[(Z + \mu)^2] = 1 + \mu^2", given=[r"Z \sim \mathcal{{N}}(0, 1)", r"\mu \in \mathbb{{R}}"],
    at={{"mu": 1}}, draws={draws}, tolerance=1e-9,
)
print(sum(comparison.draws for comparison in result.comparisons))
"""


def _verdicts(cost: Cost) -> list[dict[str, object]]:
    return [json.loads(line) | {"seconds": None} for line in cost.output.splitlines()]


def _check(path: Path, jobs: int = 1) -> Cost:
    return run(QUOD, "check", path, "--json", "--jobs", str(jobs))


def _settled(cost: Cost, listed: list[Claim]) -> str:
    pairs = zip(_verdicts(cost), listed, strict=True)
    right = sum(found["verdict"] == ("proved" if claim.is_true else "refuted") for found, claim in pairs)
    return f"{right:,} of {len(listed):,} rightly proved or refuted"


def _tenfold(work: str, large: Cost, small: Cost, outcome: str) -> None:
    within(f"{work}; a tenth of them", large.seconds, small.seconds, 12)
    remark(f"{outcome}; the largest process peaks at {large.megabytes:.0f} MB")


def _two_workers(work: str, path: Path, alone: Cost) -> None:
    shared = _check(path, jobs=2)
    faster(f"{work}, --jobs 2; --jobs 1", shared.seconds, alone.seconds, 1.7)
    remark("the same output" if _verdicts(shared) == _verdicts(alone) else "THE OUTPUTS DIFFER")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, many = Path(name), claims(10_000, seed=1)
        batch, steps = write_claims(folder / "claims.jsonl", many), many[:2000]
        large = _check(batch)
        small = _check(write_claims(folder / "few.jsonl", many[:1000]))
        _tenfold("10,000 claims", large, small, _settled(large, many))
        _two_workers("10,000 claims", batch, large)
        _two_workers("the claim set", CLAIMS, _check(CLAIMS))

        large = _check(write_document(folder / "long.tex", steps))
        small = _check(document := write_document(folder / "short.tex", steps[:200]))
        _tenfold("a document of 2,000 steps", large, small, _settled(large, steps))
        plugin = run(PYTHON, "-m", "pytest", "-q", "--quod", document, folder=folder)
        report = run(QUOD, "report", document, folder=folder)
        remark(f"200 steps: pytest --quod {duration(plugin.seconds)}, quod report {duration(report.seconds)}")

    large, small = (run(PYTHON, "-c", _DRAWS.format(draws=draws)) for draws in (10**8, 10**7))
    _tenfold("100,000,000 draws", large, small, f"{int(large.output):,} drawn")
