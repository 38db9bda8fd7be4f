"""A tree as one line of Unicode text, for terminals."""

import re
import unicodedata
from collections.abc import Sequence

from quod.tree import build
from quod.tree.glyphs import ACCENT_MARKS, GLYPHS
from quod.tree.latex import Latex
from quod.tree.node import Node
from quod.tree.printer import Level, Printed

_PIECE = re.compile(r"\\[a-zA-Z]+\*?|\\.|.", re.DOTALL)
_CHARACTERS = GLYPHS | {
    r"\lVert": "‖", r"\rVert": "‖", r"\lvert": "|", r"\rvert": "|", r"\mid": "|", r"\,": "", "\\ ": " ",
    r"\{": "{", r"\}": "}", r"\sqrt": "√",
}  # fmt: skip
_TIGHT = (r"\lVert", r"\lvert", r"\langle", r"\lceil", r"\lfloor", r"\partial", r"\nabla")
_FONTS = (r"\text", r"\operatorname", r"\operatorname*", r"\mathrm", r"\mathbf", r"\boldsymbol", r"\mathcal",
          r"\mathfrak", r"\mathbb")  # fmt: skip
_BLACKBOARD = {"R": "ℝ", "N": "ℕ", "Z": "ℤ"}
_SCRIPTS = {
    "^": dict(zip("0123456789+-⊤n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀⁿ", strict=True)),
    "_": dict(zip("0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", strict=True)),
}


def _scripted(mark: str, text: str) -> str:
    if text == "*":
        return text
    if all(character in _SCRIPTS[mark] for character in text):
        return "".join(_SCRIPTS[mark][character] for character in text)
    if len(text) == 1 or (mark == "_" and text.isalnum()):
        return mark + text
    return f"^({text})" if mark == "^" and text[0] + text[-1] != "()" else f"{mark}{{{text}}}"


def _next(pieces: list[str]) -> str:
    """Take one character, group or command off the end of `pieces`."""
    piece = pieces.pop() if pieces else ""
    if piece == "{":
        text = ""
        while pieces and pieces[-1] != "}":
            text += _next(pieces)
        del pieces[-1:]
        return text
    if piece in _SCRIPTS:
        return _scripted(piece, _next(pieces))
    if piece in ACCENT_MARKS:
        return _next(pieces) + ACCENT_MARKS[piece]
    if piece in _FONTS:
        text = _next(pieces)
        return _BLACKBOARD.get(text, text) if piece == r"\mathbb" else text
    if piece in _TIGHT and pieces[-1:] == [" "]:
        pieces.pop()
    return _CHARACTERS.get(piece, piece.removeprefix("\\"))


def plain_name(name: str) -> str:
    """A symbol's name, or other LaTeX that quod wrote without fractions or environments."""
    pieces = ["}", *reversed(_PIECE.findall(name.removesuffix("_"))), "{"]
    return unicodedata.normalize("NFC", " ".join(_next(pieces).split()))


class Linear(Latex):
    """LaTeX that stays on one line."""

    def fenced(self, text: str, left: str = "(", right: str = ")") -> str:
        return f"{left}{' ' * left[-1].isalpha()}{text}{right}"

    def fraction(self, top: Printed, bottom: Printed) -> Printed:
        above = top[0] if top[1] >= Level.PRODUCT else self.fenced(top[0])
        return (
            f"{above}/{bottom[0] if bottom[1] >= Level.FRACTION else self.fenced(bottom[0])}",
            Level.SLASHED,
        )

    def differential(self, top: str, bottom: str) -> str:
        return f"{top}/{bottom.replace('d ', 'd', 1) if top[0] == 'd' else bottom}"

    def binomial(self, top: Node, bottom: Node) -> Printed:
        return self.called("C", (top, bottom))

    def table(self, environment: str, rows: Sequence[Sequence[str]]) -> str:
        if environment == "cases":
            return r"\{" + "; ".join(" ".join(row) for row in rows) + r"\}"
        return "[" + "; ".join(", ".join(row) for row in rows) + "]"

    def _root(self, node: Node) -> Printed:
        radicand, degree = node.args
        if degree != build.TWO:
            return self.raised(radicand, "1/" + self.text(degree, Level.INDEXED))
        return r"\sqrt{}" + self.text(radicand, Level.INDEXED), Level.FRACTION

    def evaluated(self, body: str) -> str:
        return body + " |"


def plain(node: Node) -> str:
    return plain_name(Linear().text(node))
