"""Arranges a run's outcomes into numbered chapters. Numbers are made here, so the engines agree on them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from quod.exhibits import Exhibit
from quod.report.chapters import FileChapter, Heading, TopicChapter
from quod.report.drawing import Drawing, named_drawings
from quod.running.outcomes import ClaimOutcome, Outcome, ResultOutcome, Skipped, Tally
from quod.simulations.experiments import EXPERIMENTS
from quod.simulations.experiments.outcome import Outcome as ExperimentOutcome


@dataclass
class Book:
    title: str
    seed: int
    tally: Tally
    topics: list[TopicChapter] = field(default_factory=list)
    experiments: list[tuple[Heading, ExperimentOutcome | Skipped]] = field(default_factory=list)
    files: list[FileChapter] = field(default_factory=list)

    @property
    def results(self) -> list[tuple[Heading, ResultOutcome]]:
        return [entry for topic in self.topics for entry in topic.results]

    @property
    def has_parts(self) -> bool:
        return sum(map(bool, (self.topics, self.experiments, self.files))) > 1

    @property
    def has_contents(self) -> bool:
        return len(self.results) + len(self.experiments) + len(self.files) > 10

    @property
    def verdicts(self) -> set[str]:
        """Those that appear anywhere, and so need explaining."""
        mistakes = (mistake for _, outcome in self.results for mistake in outcome.result.mistakes)
        return self.tally.verdicts | {mistake.decision.verdict for mistake in mistakes if mistake.decision}

    def headings(self) -> dict[str, Heading]:
        """The results' headings, by id."""
        return {outcome.result.id: heading for heading, outcome in self.results}

    def illustrations(self, result_id: str) -> list[Heading]:
        return [
            heading
            for heading, outcome in self.experiments
            if not isinstance(outcome, Skipped) and result_id in outcome.experiment.illustrates
        ]

    def drawings(self) -> dict[str, Drawing]:
        return {
            name: drawing
            for owner, exhibits in self._exhibits()
            for name, drawing in named_drawings(owner, exhibits).items()
        }

    def _exhibits(self) -> Iterator[tuple[str, Sequence[Exhibit]]]:
        for heading, outcome in self.results:
            if outcome.simulation is not None:
                yield f"{heading.number} {outcome.result.id}", outcome.simulation.exhibits
        for heading, experiment in self.experiments:
            if not isinstance(experiment, Skipped):
                yield f"{heading.number} {experiment.experiment.id}", experiment.exhibits


def compile_book(outcomes: Sequence[Outcome], seed: int, title: str | None = None) -> Book:
    results = [outcome for outcome in outcomes if isinstance(outcome, ResultOutcome)]
    claims: dict[str, list[ClaimOutcome]] = {}
    for outcome in outcomes:
        if isinstance(outcome, ClaimOutcome) and outcome.place:
            claims.setdefault(outcome.place.file, []).append(outcome)
    book = Book(title or _title(results, list(claims)), seed, Tally(outcomes))
    numbers = map(str, itertools.count(1))
    for topic in sorted(dict.fromkeys(outcome.result.topic for outcome in results), key=lambda t: t.order):
        heading = Heading(next(numbers), topic.name)
        entries = [
            (Heading(f"{heading.number}.{place}", outcome.result.title or outcome.result.id), outcome)
            for place, outcome in enumerate((item for item in results if item.result.topic == topic), 1)
        ]
        book.topics.append(TopicChapter(heading, topic.about, entries))
    for outcome in outcomes:
        if isinstance(outcome, ExperimentOutcome | Skipped):
            experiment = EXPERIMENTS[outcome.id] if isinstance(outcome, Skipped) else outcome.experiment
            book.experiments.append((Heading(next(numbers), experiment.title), outcome))
    book.files = [FileChapter(Heading(next(numbers), file), steps) for file, steps in claims.items()]
    return book


def _title(results: list[ResultOutcome], files: list[str]) -> str:
    if results and not any(outcome.is_own for outcome in results):
        return "Derivations of Machine Learning"
    sources = {*files, *(outcome.result.place.file for outcome in results)}
    if len(sources) == 1:
        return f"A check of {Path(sources.pop()).name}"
    return "Checked derivations" if sources else "Experiments"
