"""A term's TeX as plain text, for messages about what could not be made into a tree."""

import re

from quod.tree.plain import plain_name

_LONGEST = 60
_SIGNS = {r"\mid": "|", r"^\top": "ᵀ", r"\cdot": "·", r"\partial": "∂", r"\le": "≤", r"\ge": "≥", r"\ne": "≠"}
_PIECE = re.compile(r"\\(?:hat|bar|tilde|text|math[a-z]+|operatorname)\{\\?[a-zA-Z ]+\}|\^\\top|\\[a-zA-Z]+")


def in_words(text: str) -> str:
    text = re.sub(r"\\frac\{\\partial\}\{([^{}]*)\}", r"∂/\1", text)
    text = _PIECE.sub(lambda piece: _SIGNS.get(piece[0]) or plain_name(piece[0]), text).replace(" ,", ",")
    text = text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
    return f"`{text}`" if len(text) > 2 else text
