"""Cut a tidied formula into rows, and each row into pieces at wide spaces, commas and words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from quod.documents.chains.tidy import ARROWS, GAP, RELATIONS, ROW, environment
from quod.documents.scan.tokens import Token

OPERATORS = frozenset({"+", "-", "*", "/", r"\cdot", r"\times", r"\pm"})
_OPENING = frozenset({"(", "[", r"\{", r"\langle"})
_CLOSING = frozenset({")", "]", r"\}", r"\rangle"})
_LAYOUTS = frozenset({"array", "cases", "matrix", "rcases", "dcases"})
_CONNECTIVE = re.compile(
    r"\s*(\W|(and|or|for|if|where|with|since|because|by|as|so|then|when|while|using|from|s\.t|subject|such|i\.e"
    r"|thus|hence|therefore|otherwise|let|given|iff)\b)",
    re.IGNORECASE,
)


@dataclass
class Piece:
    """`tokens` has no `&` or wide space left outside brackets; `signs` are the places of its relations."""

    tokens: list[Token] = field(default_factory=list)
    signs: list[int] = field(default_factory=list)
    words: str = ""  # the prose just before it
    arrow: Token | None = None
    indented: bool = False  # nothing stands before the row's alignment mark


def rows(tokens: list[Token]) -> Iterator[list[Piece]]:
    tokens = _with_cases(_without_layout(tokens))
    row = [Piece()]
    nesting = brackets = 0
    unclosed = _unclosed(tokens)
    for at, token in enumerate(tokens):
        text, piece = token.text, row[-1]
        if text == "{" or text.startswith(r"\begin{"):
            nesting += 1
        elif text == "}" or text.startswith(r"\end{"):
            nesting = max(0, nesting - 1)
        elif not nesting:
            following = _following(tokens, at)
            if text in (ROW, "&") and (following in RELATIONS or following in ARROWS):
                brackets = 0  # the row before left a bracket open, which is its fault alone
            brackets = max(0, brackets + (text in _OPENING and at not in unclosed) - (text in _CLOSING))
            if text == ROW and not brackets:
                yield _finished(row)
                row = [Piece()]
                continue
            if text in (ROW, "&", GAP) and brackets:
                continue
            if not brackets and _separates(tokens, at, row):
                continue
            if not brackets and text in RELATIONS:
                piece.signs.append(len(piece.tokens))
        if piece.tokens or text != " ":
            piece.tokens.append(token)
    yield _finished(row)


def _unclosed(tokens: list[Token]) -> set[int]:
    """A bracket that never closes must not hide the relations after it."""
    opened: list[int] = []
    for at, token in enumerate(tokens):
        if token.text in _OPENING:
            opened.append(at)
        elif token.text in _CLOSING:
            del opened[-1:]
    return set(opened)


def _separates(tokens: list[Token], at: int, row: list[Piece]) -> bool:
    """Take in a token outside all brackets, if it is a separator and not a part of the mathematics."""
    token, piece = tokens[at], row[-1]
    text, following = token.text, _following(tokens, at)
    last = next((earlier.text for earlier in reversed(piece.tokens) if earlier.text != " "), "")
    # A piece is complete once it has a relation and does not stop at a sign.
    open_ended = last in RELATIONS or last in OPERATORS
    complete = bool(piece.signs) and not open_ended
    if text in ARROWS or (text == r"\to" and (complete or not piece.tokens) and _has_equation(tokens, at)):
        row.append(Piece(arrow=token.spelled(r"\implies") if text == r"\to" else token))
    elif text in ("&", GAP):
        piece.indented |= not piece.tokens
        if complete and following not in RELATIONS and following not in OPERATORS - {"-"}:
            row.append(Piece())
    elif text == r"\forall":
        row.append(Piece(words="for all"))
    elif text.startswith(r"\text{") and _is_prose(text[6:-1], piece, following, open_ended):
        row.append(Piece(words=text[6:-1]))
    elif text in (",", ";") and complete and not _in_list(tokens, at, piece):
        row.append(Piece())
    elif text == ":" and piece.tokens and not piece.signs and not _has_mapping(tokens, at):
        piece.tokens.clear()  # a caption, as in `H_0: \mu = 0`
    else:
        return False
    return True


def _is_prose(words: str, piece: Piece, following: str, open_ended: bool) -> bool:
    if open_ended or (piece.tokens and piece.tokens[-1].text in ("_", "^")):
        return False
    if _CONNECTIVE.match(words) or words.rstrip().endswith(":"):
        return True
    if following in RELATIONS or following in _OPENING or following in ("_", "^", "&"):
        return False
    return " " in words or (not piece.tokens and following in ("", ROW))


def _following(tokens: list[Token], at: int) -> str:
    for later in range(at + 1, min(at + 12, len(tokens))):
        if tokens[later].text not in (" ", "&", GAP):
            return tokens[later].text
    return ""


def _ahead(tokens: list[Token], at: int) -> Iterator[str]:
    for token in tokens[at + 1 : at + 200]:
        if token.text == ROW:
            return
        yield token.text


def _has_equation(tokens: list[Token], at: int) -> bool:
    return "=" in _ahead(tokens, at)


def _has_mapping(tokens: list[Token], at: int) -> bool:
    return any(text in (r"\to", r"\mapsto") for text in _ahead(tokens, at))


def _in_list(tokens: list[Token], at: int, piece: Piece) -> bool:
    r"""Whether the comma is one of `i = 1, 2, \dots, n`."""
    ahead = "".join(token.text for token in tokens[at + 1 : at + 12]).replace(" ", "")
    behind = "".join(token.text for token in piece.tokens[-3:]).rstrip()
    return behind.endswith(r"\dots") or bool(re.match(r"(\d+,)*\\dots", ahead))


def _finished(row: list[Piece]) -> list[Piece]:
    for piece in row:
        while piece.tokens and piece.tokens[-1].text in (" ", ",", ".", ";", "。", "，", "\\", "?"):
            piece.tokens.pop()
    return [piece for piece in row if piece.tokens or piece.words or piece.arrow]


def _with_cases(tokens: list[Token]) -> list[Token]:
    """A brace that never closes opens cases if an array follows it, and otherwise only gathers rows."""
    texts = [token.text for token in tokens]
    if texts.count(r"\{") != texts.count(r"\}") + 1:
        return tokens
    for at in (at for at, text in enumerate(texts) if text == r"\{"):
        following = _following(tokens, at)
        closing = following.replace("begin", "end")
        if environment(following) in _LAYOUTS and closing in texts[at:]:
            start, end = texts.index(following, at), texts.index(closing, at)
            start = texts.index("}", start) if "array" in following and "}" in texts[start:end] else start
            cases = [
                tokens[at].spelled(r"\begin{cases}"),
                *tokens[start + 1 : end],
                tokens[end].spelled(r"\end{cases}"),
            ]
            return tokens[:at] + cases + tokens[end + 1 :]
        if not "".join(texts[:at]).strip():
            return tokens[at + 1 :]
    return tokens


def _without_layout(tokens: list[Token]) -> list[Token]:
    """An array or a brace that holds the whole formula only lines its equations up."""
    marks = [at for at, token in enumerate(tokens) if token.text not in (" ", r"\{", ".", ",", GAP)]
    if len(marks) < 2 or not any(token.text in RELATIONS for token in tokens):
        return tokens
    first, last = tokens[marks[0]].text, tokens[marks[-1]].text
    name = environment(first)
    if name in _LAYOUTS and last == rf"\end{{{name}}}":
        inside = tokens[marks[0] + 1 : marks[-1]]
        texts = [token.text for token in inside]
        if first not in texts:
            return inside[texts.index("}") + 1 :] if name == "array" and "}" in texts else inside
    return tokens
