"""The two kinds of chapter: a topic with its results, and a file with its steps."""

from dataclasses import dataclass, replace
from functools import cached_property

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


@dataclass(frozen=True)
class Line:
    """One relation of a file, with what has to be said before it."""

    step: ClaimOutcome
    label: str = ""  # if the summary links to it
    section: str = ""  # if it opens one
    given: tuple[Formula, ...] = ()
    adds_givens: bool = False  # to those above it in its section
    previous: str = ""  # the LaTeX of the line that it may continue


@dataclass(frozen=True)
class FileChapter:
    heading: Heading
    claims: list[ClaimOutcome]

    @property
    def tally(self) -> Tally:
        return Tally(self.claims)

    @cached_property
    def lines(self) -> list[Line]:
        """A document's givens are shown once in each section; a claim's, whenever they change.

        A step with a reading shows that instead.
        """
        lines: list[Line] = []
        shown: tuple[Formula, ...] = ()
        section, previous = "", ""
        for claim in self.claims:
            opens = claim.section != section
            if opens or (claim.id is not None and claim.given != shown):
                section, shown = claim.section, ()
            fresh = tuple(given for given in claim.given if given not in shown and not claim.reading)
            links = claim.links()
            for link in links:
                is_first, is_last = link is links[0], link is links[-1]
                is_apart = is_first and (opens or claim.id is not None)
                lines.append(
                    Line(
                        replace(
                            link,
                            id=link.id if is_first else None,
                            simulation=link.simulation if is_last else None,
                        ),
                        f"{self.heading.label}-step-{len(lines)}" if link.fails else "",
                        section if is_first and opens else "",
                        fresh if is_first else (),
                        bool(shown),
                        "" if is_apart else previous,
                    )
                )
                previous = link.decision.claim.latex if link.decision.claim else ""
            shown += fresh
        return lines
