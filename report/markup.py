"""Turns strings into LaTeX that shows them and does nothing else."""

import re
import unicodedata
from collections.abc import Iterator

from quod.report.vocabulary import is_mathematics

_ESCAPES = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "`": r"\`{}",
    "'": r"\textquotesingle{}",
    **{character: "\\" + character for character in "{}$&#%_"},
}
BREAK = "\N{ZERO WIDTH SPACE}"
"""Lets a long word wrap. After a command, pandoc would take the next letter's braces for an argument."""
_LONGEST_WORD = 24
_SHORT_FORMULA = 30  # symbols; within a sentence, such a formula stays on one line
_APOSTROPHE = re.compile(r"(?<=\w\w)'(?![('])|(?<=\w)'(?=\w)|^'(?=s\b)")
_MATRIX = re.compile(r"\\begin\{.matrix\}.*?\\end\{.matrix\}")
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|:=|\s+|.", re.DOTALL)
_RELATIONS = r"= := < > \le \ge \leq \geq \ne \neq \approx \succ \succeq \prec \preceq \propto \implies \iff"
_OPERATORS = {"+", "-", *_RELATIONS.split()}
_OPENERS = {"{", "(", "[", r"\{", r"\langle", r"\lVert", r"\lvert", r"\left", r"\begin"}
_CLOSERS = {"}", ")", "]", r"\}", r"\rangle", r"\rVert", r"\rvert", r"\right", r"\end"}


class Tex(str):
    """LaTeX that the template inserts as it is. It escapes every other string."""


def text(value: object) -> Tex:
    if isinstance(value, Tex):
        return value
    return Tex(re.sub(r" ([=×]) (?=\S)", r"~\1~", _verbatim(_APOSTROPHE.sub("’", str(value)))))


def _verbatim(source: str) -> Tex:
    words = unicodedata.normalize("NFC", source).split(" ")
    return Tex(re.sub(r"([-,])(?=\1)", r"\1{}", " ".join(map(_word, words))))  # which would be ligatures


def _word(word: str) -> str:
    visible = (character if character.isprintable() else " " for character in word)
    joint = BREAK if len(word) > _LONGEST_WORD else ""
    return joint.join(_ESCAPES.get(character, character) for character in visible)


def code(source: str) -> Tex:
    return Tex(rf"\texttt{{{_verbatim(source)}}}")


def maths(source: str) -> Tex:
    """A formula within a sentence. Anything but plain mathematics is shown as its source."""
    return Tex(rf"\({_portable(source)}\)") if is_mathematics(source) else code(source)


def formula(source: str, display: bool = True) -> Tex:
    """A formula of any length, cut at its outermost operators so that every engine can wrap it."""
    if not is_mathematics(source):
        return code(source)
    style, source = r"\displaystyle " if display else "", _portable(source)
    is_short = len(_TOKEN.findall(re.sub(r"[{}^_ ]", "", source))) <= _SHORT_FORMULA and not display
    cuts = (
        (rf"\({sign}\)~" if sign else "") + (rf"\fit\({style}{term}\)" if term else "")
        for sign, term in ([("", source)] if is_short else _terms(source))
    )
    return Tex(" ".join(cuts).strip())


def continues(source: str, previous: str) -> bool:
    """Whether a relation starts from the side that the one before it ended in."""
    (left, *rest), (_, *earlier) = _sides(source), _sides(previous)
    return bool(rest and earlier) and earlier[-1].partition(" ")[2] == left and is_mathematics(source)


def continuation(source: str) -> Tex:
    """A relation without its left side."""
    return Tex(f"~~~~{formula(' '.join(_sides(source)[1:]))}")


def _sides(source: str) -> list[str]:
    """Each but the first opens with its relation."""
    sides = [""]
    for sign, term in _terms(source):
        sides += [""] * (sign in _RELATIONS.split())
        sides[-1] = f"{sides[-1]} {sign} {term}".strip()
    return sides


def _terms(source: str) -> Iterator[tuple[str, str]]:
    depth, sign, term = 0, "", ""
    for token in _TOKEN.findall(source):
        depth += (token in _OPENERS) - (token in _CLOSERS)
        is_sign = token in "+-" and not term.strip()
        if (
            depth == 0
            and token in _OPERATORS
            and not is_sign
            and not term.rstrip().endswith(("^", "_", r"\not"))
        ):
            yield sign, _trimmed(term)
            sign, term = token, ""
        else:
            term += token
    yield sign, _trimmed(term)


def _trimmed(term: str) -> str:
    return term.strip().removesuffix("\\")  # What is left of a trailing `\ `.


def _portable(source: str) -> str:
    # The AMS blackboard alphabet has no digits, and fractions in successive rows of a matrix touch.
    source = " ".join(source.split()).replace(r"\mathbb{1}", r"\mathbf{1}")
    return _MATRIX.sub(
        lambda match: re.sub(r"\\frac\{(\d+)\}\{(\d+)\}(?= ?(?:&|\\\\|\\end))", r"\1/\2", match[0]), source
    )
