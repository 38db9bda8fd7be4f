"""What an experiment is given and hands back. Plain data: picklable, and importable without NumPy."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from quod.exhibits import Exhibit

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Experiment:
    id: str
    title: str
    summary: str
    illustrates: tuple[str, ...]  # ids of catalogue results
    reads_files: bool = False


@dataclass(frozen=True)
class Context:
    seed: int
    files: tuple[Path, ...]
    progress: Progress


@dataclass(frozen=True)
class Finding:
    """A statement that the run could have contradicted, with the measurements behind it."""

    statement: str
    holds: bool
    evidence: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "holds", bool(self.holds))


@dataclass(frozen=True)
class Observations:
    """What an experiment's own `run` measures."""

    data: list[str]  # what was used, and whether it is a substitute
    exhibits: list[Exhibit]
    findings: list[Finding]
    numbers: dict[str, Any]
    notes: list[str] = field(default_factory=list)  # method and preparation, a paragraph each
    files: dict[str, str] = field(default_factory=dict)  # name to text, such as predictions


@dataclass(frozen=True, kw_only=True, repr=False)
class Outcome(Observations):
    experiment: Experiment
    settings: dict[str, Any]
    seconds: float

    @property
    def holds(self) -> bool:
        return all(finding.holds for finding in self.findings)

    @property
    def verdict(self) -> str:
        return "agrees" if self.holds else "disagrees"

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        lines = [f"{self.experiment.id}: {self.experiment.title}"]
        for finding in self.findings:
            lines.append(
                f"  {'holds' if finding.holds else 'FAILS'}  {finding.statement} ({finding.evidence})"
            )
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.experiment.id,
            "verdict": self.verdict,
            "seconds": self.seconds,
            "settings": self.settings,
            "data": self.data,
            "notes": self.notes,
            "findings": [vars(finding) for finding in self.findings],
            "numbers": self.numbers,
            "files": list(self.files),
        }
