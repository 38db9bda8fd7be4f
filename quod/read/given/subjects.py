"""The names that a given lists before it says anything of them: `x, y` or `a_1, \\dots, a_n`."""

from dataclasses import dataclass, replace

from quod.read import names
from quod.read.parser import Parser, Stretch
from quod.read.token import NAME, NUMBER, WORD, Token
from quod.tree.node import Node


@dataclass(frozen=True)
class Subject:
    token: Token
    suffix: str  # its scripts; for a family, those before the index, and then `_`
    stretch: Stretch
    last: Stretch | Node | None = None  # a family's last index, as written or as declared

    @property
    def key(self) -> str:
        return self.token.key + self.suffix


def one_name(parser: Parser, stretch: Stretch, or_square: bool = False) -> names.Written | None:
    """The name that fills a stretch. Powers and transposes are no part of a name."""
    if stretch[0] >= stretch[1] or not parser.tokens[stretch[0]].is_name:
        return None

    def read() -> names.Written | None:
        name = names.written(parser)
        whole = parser.at == parser.stop
        parser.seek(parser.stop)
        return name if whole and names.is_printable(parser, name) else None

    name = parser.within(stretch, read)
    if name and name.above and not (or_square and parser.texts(name.above) == ["2"]):
        above = parser.tokens[slice(*name.above)]
        label = above and (above[0].kind == WORD or above[0].text in ("(", "+", r"\dagger", r"\circ"))
        if not label and not (len(above) > 2 and all(token.kind == NAME for token in above)):
            return None
    return name


def index_of(parser: Parser, name: names.Written) -> tuple[Stretch, str] | None:
    """A member's index, and the scripts that belong to its family's name."""
    if (sample := names.sample_index(parser, name)) and not name.below:
        return sample, names.suffix(parser, name, above=False) + "_"
    return (name.below, names.suffix(parser, name, below=False) + "_") if name.below else None


def _follows(parser: Parser, family: Subject, name: names.Written) -> bool:
    """The `x_{n+1}` after `x_1, \\dots, x_n`."""
    if not isinstance(family.last, tuple) or not name.below or family.key != name.token.key + "_":
        return False
    return not name.above and parser.texts(name.below) == [*parser.texts(family.last), "+", "1"]


def read_subjects(parser: Parser, stretch: Stretch) -> list[Subject] | None:
    """None unless the stretch is a list of names and families."""
    parts = [part for part in parser.split(stretch, (",", r"\dots", "and")) if part[0] < part[1]]
    written = [name for part in parts if (name := one_name(parser, part))]
    if not parts or len(written) < len(parts):
        return None
    found: list[Subject] = []
    for place, (part, name) in enumerate(zip(parts, written, strict=True)):
        if found and _follows(parser, found[-1], name):
            found[-1] = replace(found[-1], stretch=(found[-1].stretch[0], part[1]), last=name.below)
            continue
        if not place or r"\dots" not in parser.texts((parts[place - 1][1], part[0])):
            found.append(Subject(name.token, names.suffix(parser, name), part))
            continue
        last = index_of(parser, name)
        shown: list[str] = []
        for earlier in reversed(written[:place]):
            index = index_of(parser, earlier)
            if not last or not index or earlier.token.text != name.token.text or len(shown) == len(found):
                break
            token = parser.tokens[index[0][0]]
            if index[0][1] - index[0][0] != 1 or token.kind != NUMBER:
                break
            shown.insert(0, token.text)
        if not last or not shown or shown != [str(number + 1) for number in range(len(shown))]:
            raise parser.error(r"a family is counted from 1, as in `a_1, \dots, a_n`", stretch[0])
        start = found[-len(shown)].stretch[0]
        found[-len(shown) :] = [Subject(name.token, last[1], (start, part[1]), last[0])]
    return found if parser.look(stretch[1] - 1).text != r"\dots" else None
