"""What a letter or a word means when no given declares it."""

from quod.read import binders, chance, functions, indices, names, optima, sets
from quod.read.names import Written
from quod.read.parser import PLAIN_BRACKETS, Parser, Stretch
from quod.read.propositions import holds_statement
from quod.read.scripts import with_scripts
from quod.read.token import OPEN, WORD
from quod.tree import build
from quod.tree.build import ONE, ZERO
from quod.tree.node import Node
from quod.tree.walk import unfold

_EXPECTATIONS = (r"\mathbb{E}", "E", r"\mathbf{E}")
_PROBABILITIES = (r"\mathbb{P}", "P", r"\mathbf{P}", "p")
_INDICATORS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", "I", r"\mathbf{I}", "1", r"\delta", r"\chi")
_MOMENTS = ("var", "cov", "corr", "sd", "median")
_OPTIMA = ("max", "min", "sup", "inf", "arg", "argmin", "argmax")


def _event_ahead(parser: Parser, place: int) -> bool:
    opener = parser.look(place)
    return opener.kind == OPEN and opener.partner > 0 and holds_statement(parser, (place + 1, opener.partner))


def _set_indicator(parser: Parser) -> Node | None:
    """`1_{[a, b]}(x)`."""
    opener, end = parser.ahead(3), parser.after(parser.at + 2)
    if parser.ahead().text != "_" or opener.text not in PLAIN_BRACKETS or parser.look(end).text != "(":
        return None
    if parser.find((",",), (parser.at + 4, opener.partner)) is None:
        return None
    parser.seek(parser.at + 2)
    values = parser.within(parser.group(), lambda: sets.read_set(parser))
    return build.indicator(values.contains(parser, parser.value(parser.group())))


def indicator(parser: Parser) -> Node | None:
    place = parser.at + 1 + (parser.ahead().text == "_")
    if not _event_ahead(parser, place):
        return _set_indicator(parser)
    parser.seek(place)
    return build.indicator(parser.within(parser.group(), parser.proposition))


def constant_array(parser: Parser, name: Written, kind: str) -> Node:
    """`I`, or an array of zeros or of ones, sized by its subscript or else by its context."""
    span = parser.span(name.first, name.first + 1)
    sizes = (
        [unfold(parser.value(part)) for part in sets.size_stretches(parser, name.below)] if name.below else []
    )
    name.below = None
    if (
        len(sizes) > 2
        or any(size.shape or size == ZERO for size in sizes)
        or (kind == "I" and len(set(sizes)) > 1)
    ):
        raise parser.error("this subscript is not a size", name.first)
    if any(not size.free.isdisjoint(parser.ranges) or not parser.is_whole(size) for size in sizes):
        raise parser.error("a size is a whole number that stays fixed", name.first)
    if kind == "0":
        sizes = sizes or [parser.sizes.at(span, axis, ONE) for axis in ("rows", "columns")]
        value = build.zeros(build.shape_of(*sizes))
    else:
        sizes = sizes or [parser.sizes.at(span)]
        value = build.identity(sizes[0]) if kind == "I" else build.ones(*sizes)
    return with_scripts(parser, value, name)


def _basis_vector(parser: Parser, name: Written, below: Stretch) -> Node:
    """`e_j` is a column of the identity, if `j` is an index."""
    if parser.is_new(parser.look(below[0])) or parser.look(below[0]).kind == WORD:
        raise names.undeclared(parser, name)
    (index,) = indices.read_indices(parser, below, 1)
    size = parser.sizes.at(parser.span(name.first, name.first + 1))
    if size == ONE:
        raise names.undeclared(parser, name)
    indices.check_index(parser, index, size, name.first)
    name.below = None
    return with_scripts(parser, build.column(build.identity(size), index), name)


def built_in_letter(parser: Parser, name: Written) -> Node | None:
    """What a letter means when no given declares it."""
    text = name.token.text
    if text in ("I", r"\mathbf{I}", r"\mathbb{I}", "Id"):
        return constant_array(parser, name, "I")
    if text in (r"\mathbf{1}", r"\mathbb{1}", r"\mathbf{0}"):
        return constant_array(parser, name, text[-2])
    if text in ("e", r"\pi") and not name.below and not name.primes:
        return with_scripts(parser, build.E if text == "e" else build.PI, name)
    if text in ("e", r"\mathbf{e}") and name.below and not name.primes:
        return _basis_vector(parser, name, name.below)
    opener = parser.token
    if (
        text == "B"
        and not name.below
        and opener.text == "("
        and len(parser.split((parser.at + 1, opener.partner))) == 2
    ):
        return with_scripts(parser, functions.beta(parser), name)
    if text in functions.LETTERS and not name.below and functions.is_bracketed(parser):
        parser.seek(name.first)
        return functions.function(parser, functions.LETTERS[text])
    return None


def kronecker(parser: Parser, name: Written) -> Node | None:
    if name.token.text != r"\delta" or not name.below or name.below[1] - name.below[0] < 2:
        return None
    pair = indices.read_indices(parser, name.below, 2)
    return build.indicator(build.relation("eq", *pair)) if len(pair) == 2 else None


def operator(parser: Parser) -> Node | None:
    """An operator that a letter or a word spells, unless a declared symbol hides it."""
    token = parser.token
    text, after = token.text, parser.ahead().text
    if text in _INDICATORS and (event := indicator(parser)):
        return event
    if text in _PROBABILITIES and (
        text == r"\mathbb{P}"
        or _event_ahead(parser, parser.after(parser.at + 2) if after == "_" else parser.at + 1)
    ):
        return chance.probability(parser)
    if parser.resolve(token):
        return None
    if text == r"\mathbb{E}" or (
        text in _EXPECTATIONS and not parser.resolve(token, "_") and _takes_bracket(parser)
    ):
        return chance.moment(parser, "e")
    if text == r"\mathbb{V}" or (text == "V" and after == "["):
        return chance.moment(parser, "var")
    if after == "(" and chance.is_density(parser):
        return chance.density(parser)
    if not (word := token.built_in):
        return None
    if parser.text[token.start] != "\\" and all(map(parser.knows, text)):
        parser.choose(parser.at, rf"write `\operatorname{{{text}}}`, or put spaces between the factors", 1)
    if word in _MOMENTS:
        return chance.moment(parser, word)
    if word in ("max", "min") and after != "_":
        return functions.extreme(parser)
    if word in _OPTIMA:
        return optima.optimum(parser)
    if word in ("lim", "pr"):
        return binders.limit(parser) if word == "lim" else chance.probability(parser)
    return functions.function(parser, word)


def _takes_bracket(parser: Parser) -> bool:
    place = parser.after(parser.at + 2) if parser.ahead().text == "_" else parser.at + 1
    return parser.look(place).text in ("[", "(", r"\{") and not parser.resolve(parser.token, "_0")
