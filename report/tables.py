"""Chooses a table's columns so that it fits the page."""

import re
from collections.abc import Sequence

from quod.report.markup import Tex

_CHARACTERS_A_LINE = 104
_CHARACTERS_A_GAP = 2.4
_GAP_SHARE = 0.0265  # of the line: twice \tabcolsep
_NUMBER = re.compile(r"[-−+≈≤≥<>± \d.,e%]*")


def with_minus_signs(cell: str) -> str:
    return re.sub(r"(?<![^\s\[(])-(?=\d)", "−", cell)


def column_formats(head: Sequence[str], rows: Sequence[Sequence[str]]) -> Tex:
    """Natural widths, numbers to the right; if that is too wide, the widest columns wrap."""
    columns = [[row[index] for row in rows] for index in range(len(head))]
    body_widths = [max(map(len, column), default=0) + 1 for column in columns]
    natural = [max(len(name) + 1, width) for name, width in zip(head, body_widths, strict=True)]
    room = _CHARACTERS_A_LINE - _CHARACTERS_A_GAP * len(head)
    sides = ["r" if all(map(_NUMBER.fullmatch, column)) else "l" for column in columns]
    if sum(natural) <= room:
        return Tex("".join(sides))
    least = [
        max((len(word) for cell in (name, *column) for word in cell.split()), default=0) + 1
        for name, column in zip(head, columns, strict=True)
    ]
    widths = list(natural)
    while sum(widths) > room and widths != least:
        # A heading wraps before a cell does, and a wide cell before a narrow one.
        shrinkable = (index for index, width in enumerate(widths) if width > least[index])
        widths[max(shrinkable, key=lambda index: (widths[index] > body_widths[index], widths[index]))] -= 1
    share = (0.995 - _GAP_SHARE * len(head)) / sum(widths)
    formats = (
        side if width == whole else rf"p{{{width * share:.3f}\linewidth}}"
        for side, width, whole in zip(sides, widths, natural, strict=True)
    )
    return Tex("".join(formats))
