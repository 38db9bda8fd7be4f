"""A result as text for the terminal and the REPL, and as Markdown for notebooks."""

import html
import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from quod.catalogue.outcome import CheckedResult, CheckedStatement, Shown
from quod.exhibits import Table
from quod.tree.plain import plain_name
from quod.verdicts import Decision, Verdict

_WIDTH = 100
_MATHEMATICS = re.compile(r"\$([^$]+)\$")
_REFERENCE = re.compile(r"\[\[([\w.-]+)\]\]")


@dataclass(frozen=True)
class _Row:
    """A formula with its verdict, and the prose under it."""

    shown: Shown
    verdict: Verdict
    notes: tuple[str, ...]
    number: str = ""  # of a step


@dataclass(frozen=True)
class _Givens:
    lead: str
    given: tuple[Shown, ...]


@dataclass(frozen=True)
class _Heading:
    text: str


_Block = str | Table | _Heading | _Givens | _Row


def _findings(decision: Decision) -> Iterator[str]:
    if decision.counterexample:
        yield f"Counterexample{':' * (not decision.counterexample.point)} {decision.counterexample}"
    if decision.fix:
        yield f"Fix: {decision.fix.description}"
    if decision.provisos:
        yield f"Provided {', '.join(map(str, decision.provisos))}."
    if decision.reason:
        yield f"Reason: {decision.reason}."


def _blocks(result: CheckedResult) -> Iterator[_Block]:
    def row(shown: Shown, decision: Decision, reason: str = "", number: str = "") -> _Row:
        is_told = result.checked or decision.verdict is Verdict.UNREAD
        notes = (reason, *(_findings(decision) if is_told else ()))
        return _Row(shown, decision.verdict, tuple(filter(None, notes)), number)

    def statement(part: CheckedStatement) -> Iterator[_Block]:
        yield from (
            part.about,
            _Givens("Given" if part.alone else "Also given", part.given),
        )
        yield row(part.claim, part.conclusion)
        for number, step in enumerate(part.steps, 1):
            yield row(step.continuation or step.claim, step.decision, step.reason, f"{number}.")

    yield result.about
    yield from result.tables
    yield _Givens("Given", result.given)
    for part in result.statements:
        yield from statement(part)
    yield result.remarks
    if result.examples:
        yield _Heading("Worked values")
    for part in result.examples:
        yield from statement(part)
    if result.mistakes:
        yield _Heading("Common mistakes")
    for mistake in result.mistakes:
        yield f"“{mistake.says}” {mistake.correction}"
        if mistake.claim and mistake.decision:
            yield _Givens("Given" if mistake.alone else "Also given", mistake.given)
            yield row(mistake.claim, mistake.decision)
    yield f"See also {', '.join(result.see)}." if result.see else ""


def _byline(result: CheckedResult) -> str:
    verdict = f"{result.verdict} ({result.reason})" if result.reason else result.verdict
    return " · ".join([result.id, result.topic.name, result.kind, *([verdict] if result.checked else [])])


def _prose(text: str, words: Callable[[str], str], mathematics: Callable[[str], str]) -> str:
    pieces = _MATHEMATICS.split(_REFERENCE.sub(r"\1", text))
    return "".join((mathematics if place % 2 else words)(piece) for place, piece in enumerate(pieces))


def as_text(result: CheckedResult) -> str:
    def wrapped(text: str, indent: int = 0) -> str:
        margin, words = " " * indent, _prose(text, str, plain_name)
        return textwrap.fill(
            words, _WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
        )

    lines = [result.title, _byline(result)]
    for block in _blocks(result):
        if isinstance(block, _Row):
            lead = (f"  {block.verdict:8}" if result.checked else "  ") + (
                f"{block.number:>4} " * bool(block.number)
            )
            lines += [*([] if block.number else [""]), lead + block.shown.text]
            lines += [wrapped(note, len(lead) + 2) for note in block.notes]
        elif isinstance(block, _Givens) and block.given:
            # No-break spaces keep each given on one line.
            facts = "; ".join(shown.text.replace(" ", "\xa0") for shown in block.given)
            lines += ["", wrapped(f"{block.lead} {facts}.").replace("\xa0", " ")]
        elif isinstance(block, Table):
            lines += ["", block.title, textwrap.indent(block.as_text(), "  ")]
        elif isinstance(block, _Heading):
            lines += ["", block.text, "-" * len(block.text)]
        elif isinstance(block, str) and block:
            lines += ["", wrapped(block)]
    return "\n".join(lines)


def as_markdown(result: CheckedResult) -> str:
    def prose(text: str) -> str:
        return _prose(text, html.escape, lambda source: "$" + source.replace("<", r"\lt ") + "$")

    def formula(shown: Shown) -> str:
        return rf"$\displaystyle {shown.latex}$" if shown.latex else prose(shown.text)

    paragraphs = [f"### {prose(result.title)}", f"*{prose(_byline(result))}*"]
    for block in _blocks(result):
        if isinstance(block, _Row):
            verdict = f"**{block.verdict}** &emsp; " * result.checked
            lines = [f"{block.number or '>'} {verdict}{formula(block.shown)}", *map(prose, block.notes)]
            paragraphs.append("<br>".join(lines))
        elif isinstance(block, _Givens) and block.given:
            paragraphs.append(f"**{block.lead}** {'; '.join(map(formula, block.given))}.")
        elif isinstance(block, Table):
            paragraphs += [prose(block.title), f"<pre>{html.escape(block.as_text())}</pre>"]
        elif isinstance(block, _Heading):
            paragraphs.append(f"#### {block.text}")
        elif isinstance(block, str) and block:
            paragraphs.append(prose(block))
    return "\n\n".join(paragraphs)
