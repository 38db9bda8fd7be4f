"""A formula pasted with its display: the environment round it, its `&` and its line breaks."""

from quod.read import spellings
from quod.read.brackets import repaired
from quod.read.token import SIGN, Token

_CONTINUING = ("+", "-", "=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx", r"\succ", r"\succeq", r"\cdot",
               r"\times", r"\implies", r"\iff")  # fmt: skip


def _is_display(token: Token) -> bool:
    return (
        token.partner >= 0
        and token.text.partition("{")[2][:-1] in spellings.DISPLAYS
        and token.text.startswith((r"\begin", r"\end"))
    )


def without_layout(tokens: list[Token]) -> list[Token]:
    """A line break stays unless a sign on one side of it shows that the formula goes on."""
    if not any(token.text in ("&", "\\\\") or _is_display(token) for token in tokens):
        return tokens
    kept: list[Token] = []
    breaks: list[int] = []
    place = 0
    while place < len(tokens):
        token = tokens[place]
        stop = place + 1 if _is_display(token) else max(place, token.partner) + 1
        if token.kind == SIGN and token.text == "\\\\":
            breaks.append(len(kept))
        if token.text != "&" and not _is_display(token):
            kept += tokens[place:stop]
        place = stop
    texts = ["", *(token.text for token in kept), "="]
    joined = {place for place in breaks if texts[place] in _CONTINUING or texts[place + 2] in _CONTINUING}
    return repaired(tokens, [token for place, token in enumerate(kept) if place not in joined])
