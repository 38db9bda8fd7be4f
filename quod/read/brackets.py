"""Pairing brackets, and telling the bars of `|x|`, `||w||` and `P(A | B)` apart."""

from quod.read.token import CLOSE, NAME, NUMBER, OPEN, SIGN, UNKNOWN, WORD, Token

_BARS = ("|", r"\|")
_POSTFIX = ("!", "'", r"\infty", r"\%")


def _ends_operand(token: Token) -> bool:
    return (
        token.kind in (NAME, NUMBER, CLOSE)
        or token.text in _POSTFIX
        or (token.kind == WORD and not token.built_in)
    )


def _evaluates(following: list[Token]) -> bool:
    """The bar of `|_{x = 0}`."""
    return [token.text for token in following[:2] + following[3:]] == ["_", "{", "="]


def pair(tokens: list[Token]) -> list[Token]:
    """Set each bracket's partner. A bar left without one becomes `\\mid`."""
    stack: list[int] = []
    guessed: set[int] = set()  # bars that open only if a partner turns up

    def drop_bars() -> None:
        while stack and stack[-1] in guessed:
            bar = tokens[stack.pop()]
            bar.kind, bar.text = SIGN, r"\mid"

    for place, token in enumerate(tokens):
        if token.text == "|" and token.partner < 0 and _evaluates(tokens[place + 1 : place + 5]):
            token.kind, token.text = SIGN, r"\mid"
        if token.kind == SIGN and token.text in _BARS:
            follows_operand = place > 0 and _ends_operand(tokens[place - 1])
            closes = (
                follows_operand and stack and stack[-1] in guessed and tokens[stack[-1]].text == token.text
            )
            token.kind = CLOSE if closes else OPEN
            guessed.add(place)
        if token.kind == OPEN:
            stack.append(place)
        elif token.kind == CLOSE:
            if token.text not in _BARS:
                drop_bars()
            opener = tokens[stack[-1]].text if stack else ""
            if token.text in _BARS and opener != token.text:
                token.kind, token.text = SIGN, r"\mid"
            elif stack:
                token.partner = stack.pop()
                tokens[token.partner].partner = place
    drop_bars()
    return _with_norms(tokens, guessed) if guessed else tokens


def _with_norms(tokens: list[Token], bars: set[int]) -> list[Token]:
    """`||w||` is a norm. In `|2|x| - 1|` the bars may nest or follow one another, so they are refused."""
    doubles: set[int] = set()
    closed = False
    for place in sorted(bars):
        token = tokens[place]
        closed = closed or token.kind == CLOSE
        if token.kind != OPEN or token.partner < 0 or token.text != "|" or place in doubles:
            continue
        inner = tokens[place + 1]
        if inner.text == "|" and inner.partner == token.partner - 1:
            token.text = tokens[token.partner].text = r"\|"
            doubles |= {place + 1, inner.partner}
        elif closed and inner.text in ("+", "-") and _ends_operand(tokens[place - 1]):
            token.kind = UNKNOWN
    return (
        repaired(tokens, [token for place, token in enumerate(tokens) if place not in doubles])
        if doubles
        else tokens
    )


def repaired(tokens: list[Token], kept: list[Token]) -> list[Token]:
    """Some of the paired tokens, with their partners at their new places."""
    moved = {id(token): place for place, token in enumerate(kept)}
    for token in kept:
        token.partner = moved.get(id(tokens[token.partner]), -1) if token.partner >= 0 else -1
    return kept
