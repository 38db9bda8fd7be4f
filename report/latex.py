"""Fills the LaTeX template. Whatever the template prints is escaped, unless it is already `Tex`."""

import contextlib
import importlib.metadata
import itertools
import platform
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import jinja2

import quod
from quod.catalogue.outcome import Shown
from quod.catalogue.result import MEASURED
from quod.exhibits import Table
from quod.present.notes import Part, Source, claim_notes, decision_notes
from quod.report import markup
from quod.report.book import Book
from quod.report.chapters import Heading
from quod.report.characters import declarations
from quod.report.colours import COLOURS
from quod.report.markup import Tex
from quod.report.tables import column_formats, with_minus_signs
from quod.running.outcomes import Skipped
from quod.verdicts import Formula

_TEMPLATES = Path(__file__).parent / "templates"
_DECLARATIONS = "% Characters\n"
_PROSE = re.compile(r"(?<!\\)\$(.+?)\$|\[\[([\w.-]+)\]\]|`([^`]+)`", re.DOTALL)
_LIBRARIES = ("sympy", "python-flint", "z3-solver", "numpy", "scipy", "scikit-learn", "matplotlib")
_VERDICTS = {
    "proved": "derived for every size, value and distribution, by the rules named",
    "tested": "not proved, and no counterexample was found",
    "likely": "holds under the reading of its symbols that is shown",
    "assumed": "a definition or a premise",
    "unknown": "neither proved nor refuted, for the reason given",
    "unread": "not understood, and so not checked",
    "suspect": "fails under the reading of its symbols that is shown",
    "refuted": "false, as its counterexample shows",
    "agrees": "the measurements bear the statement out, within a stated tolerance",
    "inconclusive": "the measurements are too coarse to tell",
    "disagrees": "the measurements contradict the statement",
}


def render(book: Book) -> str:
    headings = book.headings()
    files = {id(drawing): name for name, drawing in book.drawings().items()}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
        finalize=markup.text,
    )
    # What a macro returns has been escaped already.
    environment.concat = lambda pieces: Tex("".join(pieces))  # type: ignore[method-assign]
    environment.filters.update(
        code=markup.code,
        prose=lambda source: _prose(source, headings),
        inline=_inline,
        displayed=lambda shown: markup.formula(shown.latex) if shown.latex else _prose(shown.text, headings),
        continuation=markup.continuation,
        heading_of=headings.get,
        signed=with_minus_signs,
        tex=Tex,
    )
    environment.tests.update(table=lambda x: isinstance(x, Table), skipped=lambda x: isinstance(x, Skipped))
    source = environment.get_template("report.tex").render(
        book=book,
        headings=headings,
        file_of=lambda drawing: files[id(drawing)],
        number_of=lambda drawing: list(files).index(id(drawing)) + 1,
        next_table=itertools.count(1).__next__,
        column_formats=column_formats,
        decision_notes=decision_notes,
        claim_notes=claim_notes,
        measured_kinds=MEASURED,
        colours=COLOURS,
        meanings=_VERDICTS,
        versions=_versions(),
    )
    return source.replace(_DECLARATIONS, "\n".join([*declarations(source), ""]), 1)


def _prose(source: str, headings: Mapping[str, Heading]) -> Tex:
    """Plain text with `$...$` mathematics, `[[id]]` references and blank lines between paragraphs."""

    def paragraph(words: str) -> str:
        pieces: list[str] = []
        end = 0
        for match in _PROSE.finditer(words):
            formula, name, code = match.groups()
            pieces.append(_typographic(words[end : match.start()]))
            if name in headings:
                pieces.append(rf"\hyperref[{headings[name].label}]{{Result~{headings[name].number}}}")
            else:
                pieces.append(markup.maths(formula) if formula else markup.code(name or code))
            end = match.end()
        return "".join([*pieces, _typographic(words[end:])])

    return Tex(
        "\n\n".join(paragraph(" ".join(words.split())) for words in re.split(r"\n\s*\n", source.strip()))
    )


def _typographic(words: str) -> Tex:
    return markup.text(re.sub(r'(?<![^\s(])"(?=\S)', "“", words).replace('"', "”").replace(r"\$", "$"))


def _inline(parts: Iterable[Part | Shown]) -> Tex:
    def one(part: Part | Shown) -> Tex:
        if isinstance(part, Formula | Shown):
            return markup.formula(part.latex, display=False) if part.latex else markup.text(part.text)
        if isinstance(part, Source):
            return markup.code(part.text)
        # Messages quote the author's TeX between backticks.
        pieces = enumerate(re.split(r"`([^`]+)`", part))
        return Tex("".join((markup.code if number % 2 else markup.text)(piece) for number, piece in pieces))

    return Tex("".join(map(one, parts)))


def _versions() -> str:
    found = {"quod": quod.__version__, "Python": platform.python_version()}
    for name in _LIBRARIES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            found[name] = importlib.metadata.version(name)
    return ", ".join(f"{name} {version}" for name, version in found.items())
