"""Fonts, which are part of a name."""

from quod.read import spellings
from quod.read.token import NAME, NUMBER, Token

_BOLD_DIGITS = ("0", "1")


def embolden(name: str) -> str:
    """Bold goes innermost, so that `\\mathbf{\\hat w}` is `\\hat{\\mathbf{w}}`."""
    accent, _, rest = name.partition("{")
    if accent in spellings.ACCENTS:
        return f"{accent}{{{embolden(rest[:-1])}}}"
    return rf"\mathbf{{{name}}}" if len(name) == 1 else rf"\boldsymbol{{{name}}}"


def restyle(font: str, tokens: list[Token]) -> None:
    """Bold leaves scripts alone: `\\mathbf{x_i}` has a plain index."""
    has_scripts, depth = any(token.text in ("^", "_") for token in tokens), 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if font in spellings.UPRIGHT:
            token.upright = True
        elif font in spellings.ALPHABETS:
            if len(token.text) == 1 and token.text.isalnum():
                token.kind, token.text = NAME, f"{spellings.ALPHABETS[font]}{{{token.text}}}"
                token.twin = embolden(token.text)
        elif token.kind == NUMBER and len(tokens) == 1 and token.text in _BOLD_DIGITS:
            token.kind, token.text = NAME, embolden(token.text)
        elif token.kind == NAME and not token.bold and not (has_scripts and depth > 0):
            token.text, token.twin, token.bold = embolden(token.text), token.text, True
