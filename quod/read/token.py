"""A token, and how a run of tokens is spelled inside a name."""

from collections.abc import Sequence
from dataclasses import dataclass

from quod.read.spellings import BUILT_IN, PROSE

NAME, WORD, NUMBER, SIGN, OPEN, CLOSE, UNKNOWN, END = (
    "name", "word", "number", "sign", "open", "close", "unknown", "end",
)  # fmt: skip


@dataclass(slots=True)
class Token:
    """A name is one letter with its font, accents and star. Every argument of a command is in braces."""

    kind: str
    text: str  # in the canonical spelling
    start: int
    end: int
    twin: str = ""  # a name in the other weight, bold or plain
    bold: bool = False
    upright: bool = False  # set in `\mathrm` or `\text`
    spaced: bool = False  # after an explicit space, such as `\,`
    partner: int = -1  # the index of a bracket's other half

    @property
    def key(self) -> str:
        """The name of the symbol that this name or word would be."""
        return rf"\text{{{self.text}}}" if self.kind == WORD else self.text

    @property
    def built_in(self) -> str:
        """The function or operator that this word names, if any."""
        return BUILT_IN.get(self.text.lower(), "") if self.kind == WORD else ""

    @property
    def is_name(self) -> bool:
        """Whether a given could declare it."""
        return self.kind == NAME or (self.kind == WORD and self.text not in PROSE)


def spelled(tokens: Sequence[Token]) -> str:
    """One spelling for what a script or an accent holds: `ML`, `\\text{ML}` and `\\mathrm{ML}` agree."""
    letters = "".join(token.text for token in tokens)
    if len(letters) > 1 and letters.isalpha():
        return letters if len(letters) == 2 and letters.islower() else rf"\text{{{letters}}}"
    text = ""
    for token in tokens:
        text += " " + token.key if text[-1:].isalpha() and token.key[:1].isalpha() else token.key
    return text


def script(mark: str, tokens: Sequence[Token]) -> str:
    text = spelled(tokens)
    return mark + text if len(text) == 1 else f"{mark}{{{text}}}"
