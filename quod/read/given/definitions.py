"""Definitions: `H := ...`, `\\sigma(t) := ...` and `p_j := ...`."""

from itertools import islice, product

from quod.errors import ReadError
from quod.read import binders, guesses, names
from quod.read.chains import RELATIONS
from quod.read.given.subjects import one_name
from quod.read.hiding import refuse_varied_law
from quod.read.indices import sizes_indexed
from quod.read.parser import Parser, Stretch
from quod.read.propositions import holds_statement
from quod.tree import build
from quod.tree.givens import Definition
from quod.tree.node import Node, Shape

_MOST_GUESSES = 200
_OPERATORS = (
    "E",
    "P",
    "p",
    "V",
    r"\mathbb{E}",
    r"\mathbb{P}",
    r"\mathbb{V}",
    r"\mathbf{E}",
    r"\mathbf{P}",
    r"\mathbf{1}",
)


def _body(parser: Parser, stretch: Stretch) -> Node:
    """A value, or an event such as `\\{X > 0\\}`."""
    start, stop = stretch
    # Without brackets, `S := a = b` gives `S` a value and says more of it.
    is_event = holds_statement(parser, stretch) and (
        parser.after(start) == stop or parser.find(RELATIONS, stretch) is None
    )
    return parser.within(stretch, parser.proposition if is_event else parser.expression)


def _function(parser: Parser, head: Stretch, body: Stretch) -> Definition:
    """A parameter has the shape of the declared symbol of its name, or else the simplest that fits."""
    parts = parser.split(head, names.SEPARATORS)
    parameters = [parser.within(part, lambda: binders.bound_name(parser)) for part in parts]
    if len(set(parameters)) < len(parameters):
        raise ReadError("the parameters of a function need different names", parser.span(*head))
    symbols = parser.givens.symbols
    options = [
        list(
            dict.fromkeys([*([symbols[name].node.shape] if name in symbols else []), *guesses.shapes(parser)])
        )
        for name in parameters
    ]

    def read(shapes: tuple[Shape, ...]) -> Node:
        variables = {name: build.symbol(name, shape) for name, shape in zip(parameters, shapes, strict=True)}
        with parser.binding(variables):
            return Node("tuple", (_body(parser, body), *variables.values()))

    parser.has_guessed = True
    value, *variables = next(guesses.fitting(parser, islice(product(*options), _MOST_GUESSES), read))[1].args
    for variable in variables:
        refuse_varied_law(parser.givens, variable, value)
    return Definition(value, tuple(variables), text=parser.text[slice(*parser.span(*body))])


def _is_free_index(parser: Parser, place: int) -> bool:
    token = parser.tokens[place]
    symbol = parser.givens.symbols.get(token.text)
    if symbol:
        return (
            symbol.integer
            and not symbol.random
            and all(token.text not in s.free for s in parser.declared_sizes())
        )
    return parser.is_new(token) and (len(token.text) == 1 or token.text == r"\ell")


def _indexed(parser: Parser, below: Stretch, body: Stretch, count: Node | None) -> Definition | None:
    places = [place for place in range(*below) if parser.tokens[place].text not in (",", "(", ")")]
    letters = [parser.tokens[place].text for place in places]
    if not 0 < len(set(letters)) == len(letters) <= 2 or not all(_is_free_index(parser, p) for p in places):
        return None
    variables = {letter: build.symbol(letter) for letter in letters}
    with parser.binding(variables):
        value = _body(parser, body)
    if not (count or value.free >= variables.keys()):
        return None
    sizes = sizes_indexed(parser.givens, variables[letters[0]], value)
    count = count or (sizes[0] if len(sizes) == len(letters) == 1 else None)
    return Definition(value, tuple(variables.values()), count)


def _head(parser: Parser, head: Stretch) -> tuple[names.Written | None, Stretch | None]:
    """The name that is being defined, and its parameters."""
    closer = parser.look(head[1] - 1)
    if closer.text in (")", "]") and closer.partner > head[0]:
        return one_name(parser, (head[0], closer.partner)), (closer.partner + 1, head[1] - 1)
    return one_name(parser, head, or_square=True), None


def defines(parser: Parser, head: Stretch) -> bool:
    """Whether `=` after this is a definition: the name is new, and no operator."""
    name, parameters = _head(parser, head)
    if name is None or names.lookup(parser, name) or name.token.built_in:
        return False
    return not (name.token.text in _OPERATORS and (parameters or name.token.text[0] == "\\"))


def read_definition(
    parser: Parser, head: Stretch, body: Stretch, count: Node | None = None
) -> tuple[str, Definition]:
    """`count` is the length of a family, where the given states it."""
    name, parameters = _head(parser, head)
    if name is None:
        raise ReadError(
            r"a definition starts with a name, as in `H :=` or `\sigma(t) :=`", parser.span(*head)
        )
    key = name.token.key + names.suffix(parser, name)
    index = name.below or names.sample_index(parser, name)
    if parameters:
        definition = _function(parser, parameters, body)
    elif index and (family := _indexed(parser, index, body, count)):
        key, definition = (
            name.token.key + names.suffix(parser, name, above=bool(name.below), below=False) + "_",
            family,
        )
    else:
        definition = Definition(_body(parser, body))
    if parser.knows(key) or (key.endswith("^2") and parser.knows(key[:-2])):
        raise ReadError(
            f"`{key.rstrip('_')}` is declared already: for a condition on it, write `=`", parser.span(*head)
        )
    return key, definition
