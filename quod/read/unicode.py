"""Unicode mathematics, respelled as LaTeX."""

import unicodedata

from quod.tree.glyphs import ACCENT_MARKS, GLYPHS

_COMMANDS = {glyph: command for command, glyph in GLYPHS.items()} | {
    "−": "-", "–": "-", "∗": "*", "⋆": "*", "⋅": r"\cdot", "∙": r"\cdot", "÷": "/", "⁄": "/",
    "′": "'", "’": "'",
    "″": "''", "≔": ":=", "≜": ":=", "⩽": r"\le", "⩾": r"\ge", "≦": r"\le", "≧": r"\ge", "≽": r"\succeq",
    "≼": r"\preceq", "⟹": r"\implies", "⟺": r"\iff", "⋯": r"\dots", "∥": r"\|", "∣": r"\mid", "⊺": r"\top",
    "µ": r"\mu", "∆": r"\Delta", "ϵ": r"\epsilon", "ϕ": r"\phi", "∧": r"\land", "∨": r"\lor", "¬": r"\neg",
    "√": r"\surd", "½": r"\frac{1}{2}", "¼": r"\frac{1}{4}", "⅓": r"\frac{1}{3}", "¾": r"\frac{3}{4}",
}  # fmt: skip
_ACCENTS = {mark: command for command, mark in ACCENT_MARKS.items()} | {"\u0305": r"\bar"}
_FONTS = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "BOLD": r"\mathbf"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def _script(character: str) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _spelled(character: str) -> str:
    if character.isascii():
        return character
    if character in _COMMANDS:
        command = _COMMANDS[character]
        return command + " " if command[-1].isalpha() else command
    if character.isspace() or unicodedata.category(character) == "Cf":
        return " "
    base, *marks = list(unicodedata.normalize("NFKD", character))
    if base == character or not all(mark in _ACCENTS for mark in marks):
        return character
    spelling, name = _spelled(base), unicodedata.name(character, "").split()
    wrappers = [font for word, font in _FONTS.items() if word in name] + [_ACCENTS[mark] for mark in marks]
    for wrapper in wrappers:
        spelling = f"{wrapper}{{{spelling}}}"
    return spelling


def as_latex(text: str) -> tuple[str, list[int]]:
    """The same formula in LaTeX, and the place in `text` of each of its characters."""
    pieces: list[tuple[str, int]] = []
    script = ""
    for place, character in enumerate(text):
        if character in _ACCENTS and pieces:
            spelling, start = pieces.pop()
            pieces.append((f"{_ACCENTS[character]}{{{spelling}}}", start))
            continue
        if script != (wanted := _script(character)):
            pieces += [("}", place - 1)] if script else []
            pieces += [(wanted + "{", place)] if wanted else []
            script = wanted
        pieces.append((_spelled(character), place))
    pieces += [("}", len(text) - 1)] if script else []
    return "".join(piece for piece, _ in pieces), [place for piece, place in pieces for _ in piece]
