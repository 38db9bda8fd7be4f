"""Givens of every member by an index: `x_i > 0` with `i = 1, \\dots, n`, "for all i" or nothing."""

from dataclasses import replace

from quod.read import names
from quod.read.given.declarer import Declarer
from quod.read.given.subjects import Subject, index_of, one_name
from quod.read.parser import Stretch
from quod.read.token import NAME, WORD, Token
from quod.tree.build import ONE
from quod.tree.node import Node

_INDEX_LETTERS = ("i", "j", "k", "l", "m", "n", r"\ell")
_BINDERS = (r"\sum", r"\prod", "max", "min", "argmax", "argmin", "lim", ":=")


def _picks(parser: Declarer, name: names.Written) -> list[str]:
    """The undeclared letters by which a name picks from a declared family or array."""
    found, index = names.lookup(parser, name), name.below or names.sample_index(parser, name)
    if not found or not index or not (found[1].below or found[0].endswith("_")):
        return []
    tokens = [token for token in parser.tokens[slice(*index)] if token.text != ","]
    if not found[0].endswith("_"):
        axes = sum(size != ONE for size in names.shape_named(parser, found[0]))
        # Beside a vector `w`, `w_k \in \mathbb{R}^d` is another vector.
        if axes != len(tokens) or (parser.find((r"\in", "random")) and parser.find(("^",))):
            return []
    return [token.text for token in tokens if parser.is_new(token) and token.text in _INDEX_LETTERS]


def with_quantifier(parser: Declarer) -> list[Token] | None:
    """`\\mathbb{E}[X_i] = \\mu` holds for all `i`. With `X_j` too, `i = j` may not be meant."""
    start, texts = parser.at, parser.texts((parser.at, parser.stop))
    bound = {
        text
        for place in range(start, parser.stop)
        if parser.tokens[place].text in _BINDERS
        for text in parser.texts((place + 2, parser.after(place + 2)))
    }
    uses = []
    for place in range(start, parser.stop) if ":=" not in texts else ():
        if parser.tokens[place].kind == NAME and parser.look(place + 1).text in ("_", "^"):
            parser.seek(place)
            uses.append([letter for letter in _picks(parser, names.written(parser)) if letter not in bound])
    parser.seek(start)
    letters = max(uses, key=len, default=[])
    if not letters or any(letter not in letters for use in uses for letter in use):
        return None
    end = parser.tokens[-1].end
    added = [
        Token(WORD, "for", end, end),
        *(Token(NAME, letter, end, end) for letter in dict.fromkeys(letters)),
    ]
    return [*parser.tokens, *added]


def _last(parser: Declarer, quantifier: Stretch) -> Stretch | None:
    """The `n` of `i = 1, \\dots, n` and its other spellings."""
    stop = quantifier[1]
    match parser.texts(quantifier):
        case [_, "=", "1", ",", *_, r"\dots", ",", _] | [
            _,
            r"\in",
            r"\{",
            "1",
            ",",
            *_,
            r"\dots",
            ",",
            _,
            r"\}",
        ]:
            stop -= parser.look(stop - 1).text == r"\}"
            return stop - 1, stop
        case ["1", r"\le", _, r"\le", _]:
            return stop - 1, stop
        case [_, r"\in", "[", _, "]"]:
            return stop - 2, stop - 1
    return None


def _count(parser: Declarer, family: Subject) -> Node | None:
    key = parser.resolve(family.token, family.suffix)
    if known := parser.givens.symbols.get(key or "") or parser.givens.definitions.get(key or ""):
        return known.count
    key = parser.resolve(family.token, family.suffix[:-1])
    shape = names.shape_named(parser, key) if key else ()
    return shape[0] if shape[1:] == (ONE,) else None


def families(parser: Declarer, subjects: Stretch, quantifier: Stretch) -> tuple[list[Subject], str] | None:
    """The whole families that a list such as `x_i, y_i` stands for, and their index."""
    texts, last = parser.texts(quantifier), _last(parser, quantifier)
    if not last and len(texts) != 1:
        return None
    letter, found = texts[2 if texts[0] == "1" and last else 0], []
    for part in parser.split(subjects):
        name = one_name(parser, part)
        index = index_of(parser, name) if name else None
        if not name or not index or parser.texts(index[0]) != [letter]:
            return None
        family = Subject(name.token, index[1], part)
        if not (count := last or _count(parser, family)):
            return None
        found.append(replace(family, last=count))
    return found, letter
