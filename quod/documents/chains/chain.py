"""Join the pieces of a formula's rows into chains."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from quod.documents.chains.rows import OPERATORS, Piece, rows
from quod.documents.chains.tidy import RELATIONS, tidy
from quod.documents.scan.tokens import Token, spell

_REASON = re.compile(r"\W*(since|because|by|as|using|from|via|due|see|recall|note)\b|\s*[(\[]", re.IGNORECASE)
_CONDITION = re.compile(r"\W*(for|if|where|with|when|given|provided|s\.t|subject|such)\b", re.IGNORECASE)


@dataclass
class Chain:
    r"""`sides[0] signs[0] sides[1] ...`. The first side is empty if the formula opens with a relation.

    `arrow` is the `\implies` or `\iff` before it, and `words` the prose before it within the formula.
    `conditions` trail it ("for $x > 0$"), and `reasons` justify its rows ("since $A$ is symmetric").
    """

    sides: list[list[Token]]
    signs: list[Token] = field(default_factory=list)
    arrow: Token | None = None
    words: str = ""
    conditions: list["Chain"] = field(default_factory=list)
    reasons: list["Chain"] = field(default_factory=list)

    def side(self, index: int) -> str:
        return spell(self.sides[index])

    @property
    def text(self) -> str:
        signs = ["", *(sign.text for sign in self.signs)]
        return " ".join(f"{sign} {spell(side)}" for sign, side in zip(signs, self.sides, strict=True)).strip()


def chains(tokens: list[Token]) -> list[Chain]:
    found: list[Chain] = []
    pieces = [(piece, at == 0) for row in rows(tidy(tokens)) for at, piece in enumerate(row)]
    words, arrow, trailing = "", None, None
    for at, (piece, opens_row) in enumerate(pieces):
        words, arrow = words + piece.words, arrow or piece.arrow
        trailing = None if opens_row else trailing
        if not piece.tokens:
            if found and not arrow and at + 1 < len(pieces) and pieces[at + 1][1]:
                found[-1].reasons.append(Chain([[]], words=words))
                words = ""
            continue
        new = _chain(piece, words, arrow)
        last = found[-1] if found else None
        following = pieces[at + 1][0] if at + 1 < len(pieces) else None
        if last is None or arrow:
            found.append(new)
        elif _continues(piece, last, opens_row, following) and trailing is None:
            last.sides[-1] += new.sides[0]
            last.sides += new.sides[1:]
            last.signs += new.signs
        elif _REASON.match(words) or trailing is last.reasons or _is_bracketed_remark(piece, opens_row):
            (trailing := last.reasons).append(new)
        elif _CONDITION.match(words) or (not opens_row and _is_condition(new, trailing is not None)):
            (trailing := last.conditions).append(new)
        else:
            found.append(new)
        words, arrow = "", None
    if words and found:
        found[-1].reasons.append(Chain([[]], words=words))
    return found


def _chain(piece: Piece, words: str, arrow: Token | None) -> Chain:
    cuts = [-1, *piece.signs, len(piece.tokens)]
    sides = [piece.tokens[start + 1 : end] for start, end in pairwise(cuts)]
    return Chain(sides, [piece.tokens[at] for at in piece.signs], arrow, words)


def _continues(piece: Piece, last: Chain, opens_row: bool, following: Piece | None) -> bool:
    first = piece.tokens[0].text
    ending = next((token.text for token in reversed(last.sides[-1]) if token.text != " "), "")
    if first in RELATIONS:
        # A row that ends in `=` and a next that opens with it are one relation.
        if not ending and last.signs:
            last.signs.pop()
            last.sides.pop()
        return True
    if piece.words:
        return False
    if ending == first and first in OPERATORS:
        last.sides[-1] = last.sides[-1][: max(i for i, t in enumerate(last.sides[-1]) if t.text == first)]
        return True
    if not ending or ending in OPERATORS or first in OPERATORS - {"-"}:
        return True
    if piece.signs:
        return first == "-" and not last.signs
    opens_chain = following is not None and following.signs[:1] == [0] and not piece.indented
    return (first == "-" and not opens_chain) or (opens_row and piece.indented)


def _is_bracketed_remark(piece: Piece, opens_row: bool) -> bool:
    return not opens_row and not piece.signs and piece.tokens[0].text in "(["


def _is_condition(chain: Chain, after_another: bool) -> bool:
    """Beside an equation, anything but another equation says where it holds."""
    plain_equation = bool(chain.signs) and chain.signs[0].text in ("=", ":=") and r"\dots" not in chain.text
    return not plain_equation or (after_another and len(chain.side(0)) < 3)
