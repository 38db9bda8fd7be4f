"""The two kinds of chapter: a topic with its results, and a file with its steps."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from quod.report.markup import continues
from quod.running.outcomes import ClaimOutcome, ResultOutcome, Tally
from quod.verdicts import Formula


@dataclass(frozen=True)
class Heading:
    number: str
    title: str

    @property
    def label(self) -> str:
        return f"section-{self.number.replace('.', '-')}"


@dataclass(frozen=True)
class TopicChapter:
    heading: Heading
    about: str
    results: list[tuple[Heading, ResultOutcome]]


@dataclass
class Chain:
    """Relations of a file of which each continues the one before, with what has to be said above them."""

    section: str = ""  # if it opens one
    given: list[Formula] = field(default_factory=list)
    adds_givens: bool = False  # to those above it in its section
    steps: list[ClaimOutcome] = field(default_factory=list)


@dataclass(frozen=True)
class FileChapter:
    heading: Heading
    claims: list[ClaimOutcome]

    @property
    def tally(self) -> Tally:
        return Tally(self.claims)

    @cached_property
    def chains(self) -> list[Chain]:
        """A document's givens are shown once in each section; those of a claim file, with each claim."""
        groups = itertools.groupby(
            self.claims, key=lambda claim: (claim.section, claim.id is not None and claim.place)
        )
        return [chain for (section, _), claims in groups for chain in _chains(section, claims)]

    @cached_property
    def faults(self) -> dict[int, tuple[str, ClaimOutcome]]:
        """The steps that fail, with labels for the summary to link to, by their `id()`."""
        failed = (step for chain in self.chains for step in chain.steps if step.fails)
        return {id(step): (f"{self.heading.label}-fault-{n}", step) for n, step in enumerate(failed, 1)}

    def label_of(self, step: ClaimOutcome) -> str:
        return self.faults[id(step)][0] if step.fails else ""


def _chains(section: str, claims: Iterator[ClaimOutcome]) -> list[Chain]:
    chains: list[Chain] = []
    said: set[str] = set()
    previous = ""
    for step in itertools.chain.from_iterable(map(_relations, claims)):
        latex = step.decision.claim.latex if step.decision.claim else ""
        if not continues(latex, previous):
            chains.append(Chain("" if chains else section, adds_givens=any(chain.given for chain in chains)))
        # A reading says what its step's givens are, and a definition was a step before it was a given.
        fresh = [given for given in step.given if not step.reading and _as_step(given) not in said]
        chains[-1].given += fresh
        chains[-1].steps.append(step)
        said.update(map(_as_step, fresh), [latex])
        previous = latex
    return chains


def _as_step(given: Formula) -> str:
    return given.latex.replace(":=", "=")


def _relations(claim: ClaimOutcome) -> list[ClaimOutcome]:
    """Its id goes with the first, and its simulation with the last."""
    links = [replace(link, id=None, simulation=None) for link in claim.links()]
    links[0] = replace(links[0], id=claim.id)
    links[-1] = replace(links[-1], simulation=claim.simulation)
    return links
