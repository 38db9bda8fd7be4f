"""What a name stands for: a symbol, a member of a family, a definition or a call."""

from collections.abc import Sequence
from dataclasses import dataclass

from quod.errors import LimitError, ReadError, ShapeError
from quod.read import ellipses, indices
from quod.read.capture import ready_for
from quod.read.errors import UndeclaredError
from quod.read.parser import Parser, Stretch
from quod.read.token import NAME, NUMBER, UNKNOWN, WORD, Token, script
from quod.tree import build
from quod.tree.build import ONE
from quod.tree.givens import Definition
from quod.tree.node import Node, Shape
from quod.tree.walk import substitute

SEPARATORS = (",", ";", r"\mid")
_SIGNS_IN_NAMES = (*"+-,:()[]{}^_'*/=<>", r"\mid", r"\infty", r"\perp", r"\dagger", r"\circ", r"\setminus")
_CONSTANTS = ("e", r"\pi", "I")


@dataclass(slots=True)
class Written:
    """A name with whatever scripts follow it."""

    token: Token
    first: int
    primes: int = 0
    below: Stretch | None = None
    above: Stretch | None = None


def written(parser: Parser) -> Written:
    name = Written(parser.token, parser.at)
    parser.take()
    while True:
        text = parser.token.text
        if text == "'" and name.above is None:
            name.primes += 1
            parser.take()
        elif text == "_" and name.below is None:
            name.below = parser.script("_")
        elif text == "^" and name.above is None:
            name.above = parser.script("^")
            if name.above and set(parser.texts(name.above)) == {"'"}:
                name.primes, name.above = name.primes + len(parser.texts(name.above)), None
        else:
            return name


def suffix(parser: Parser, name: Written, primes: bool = True, above: bool = True, below: bool = True) -> str:
    """The chosen scripts, as they are spelled in a symbol's name."""
    text = "'" * name.primes if primes else ""
    if above and name.above:
        text += script("^", parser.tokens[slice(*name.above)])
    if below and name.below:
        text += script("_", parser.tokens[slice(*name.below)])
    return text


def is_printable(parser: Parser, name: Written) -> bool:
    """A name is printed as it stands, so its scripts hold only letters, digits and a few signs."""
    scripts = [parser.tokens[slice(*stretch)] for stretch in (name.above, name.below) if stretch]
    return all(scripts) and all(
        token.kind in (NAME, WORD, NUMBER) or token.text in _SIGNS_IN_NAMES
        for tokens in scripts
        for token in tokens
    )


def sample_index(parser: Parser, name: Written) -> Stretch | None:
    """The `i` of `x^{(i)}`, which may be followed by a power or a transpose."""
    if name.above and parser.look(name.above[0]).text == "(" and parser.look(name.above[0]).partner > 0:
        return (name.above[0] + 1, parser.look(name.above[0]).partner)
    return None


def _is_running(parser: Parser, stretch: Stretch) -> bool:
    index = parser.bound.get("".join(parser.texts(stretch)))
    return index is not None and index.name in parser.ranges


def lookup(parser: Parser, name: Written) -> tuple[str, Written] | None:
    """The longest declared name that the scripts spell, and the scripts that it leaves over."""
    token = name.token
    for primes in (True, False) if name.primes else (True,):
        for above in (True, False) if name.above else (True,):
            rest = Written(
                token, name.first, 0 if primes else name.primes, name.below, None if above else name.above
            )
            stem = suffix(parser, name, primes, above, below=False)
            family = _family(parser, token, stem) if name.below or sample_index(parser, rest) else None
            if name.below and (whole := parser.resolve(token, suffix(parser, name, primes, above))):
                running = any(text in parser.bound for text in parser.texts(name.below))
                if not family and whole not in parser.bound and _is_running(parser, name.below):
                    members = rf"`{token.key}_1, \dots, {token.key}_n`"
                    message = f"`{whole}` is one symbol, but here its subscript runs: declare {members}"
                    raise ReadError(message, parser.span(name.first, name.below[1] + 1))
                if not (running and family) or whole in parser.bound:
                    rest.below = None
                    return whole, rest
            if found := family or _bare(parser, token, stem, bool(name.below)):
                return found, rest
    return None


def shape_named(parser: Parser, key: str) -> Shape:
    if key in parser.bound:
        return parser.bound[key].shape
    symbol = parser.givens.symbols.get(key)
    return (symbol.node if symbol else parser.givens.definitions[key].body).shape


def _family(parser: Parser, token: Token, stem: str) -> str | None:
    """What a subscript picks from: a family before an array, and the weight written before the other."""
    keys = [key + stem + mark for key in (token.key, token.twin) if key for mark in ("_", "")]
    found = [key for key in keys if parser.knows(key) and (key.endswith("_") or shape_named(parser, key))]
    if found == keys[2:] and found and not token.bold:
        return found[1]  # beside a bold vector and a bold family, a plain `x_j` is an entry
    return found[0] if found else None


def _bare(parser: Parser, token: Token, stem: str, subscripted: bool) -> str | None:
    if not stem and token.text in _CONSTANTS:
        own = parser.knows(token.text) and not (token.upright and token.text == "e")
        return token.text if own else parser.resolve(token) if token.text == "I" else None
    found = parser.resolve(token, stem)
    if found or subscripted:
        return found
    family = parser.resolve(token, stem + "_")
    return family if family and _is_vector(parser, family) else None


def _is_vector(parser: Parser, family: str) -> bool:
    """A family of numbers goes by its bare name too."""
    if symbol := parser.givens.symbols.get(family):
        return symbol.node.shape == (symbol.count, ONE)
    definition = parser.givens.definitions.get(family)
    return definition is not None and definition.count is not None and not definition.body.shape


def undeclared(parser: Parser, name: Written) -> ReadError:
    token = name.token
    for place in range(*name.below or (0, 0)):
        if parser.tokens[place].kind == UNKNOWN:
            parser.seek(place)
            return parser.unexpected()
    key = token.key + suffix(parser, name, above=False)
    whole = name.below and (parser.resolve(token) or parser.tokens[name.below[0]].kind != NAME)
    shown = key if whole else token.key + "'" * name.primes
    message = rf"`{shown}` is not declared: add a given such as `{shown} \in \mathbb{{R}}`"
    if token.kind == WORD and not token.upright and token.text.islower():
        message = f"quod does not know `{token.text}`"
    elif token.kind == WORD:
        message = rf"quod does not know `{token.text}`: if it is a name, declare `{shown}`"
    if parser.resolve(token, "_") and not name.below:
        message = f"`{shown}` names a family: give it an index"
    return UndeclaredError(
        message, parser.span(name.first, None if whole else name.first + 1), key if whole else shown
    )


def listed_members(parser: Parser, name: Written) -> list[Node]:
    """Symbols that were declared one by one, `a_1, a_2, a_3`, can be indexed like a family."""
    members: list[Node] = []
    while key := parser.resolve(name.token, f"_{len(members) + 1}"):
        members.append(plain_value(parser, key, name.first))
    return members if len(members) > 1 and all(m.shape == members[0].shape for m in members) else []


def listed_member(parser: Parser, name: Written) -> Node | None:
    members = listed_members(parser, name)
    if not name.below or not members or (members[0].shape and not build.is_vector(members[0])):
        return None
    (index,) = indices.read_indices(parser, name.below, 1)
    if not index.free:
        return None
    name.below = None
    return build.row(build.block([[build.transpose(m) if m.shape else m] for m in members]), index)


def parameters_of(parser: Parser, key: str) -> tuple[Shape, ...] | None:
    """The shapes that a function takes; None for anything else."""
    if key in parser.bound or key.endswith("_"):
        return None
    if symbol := parser.givens.symbols.get(key):
        return symbol.parameters
    return tuple(parameter.shape for parameter in parser.givens.definitions[key].parameters) or None


def _body(parser: Parser, definition: Definition) -> Node:
    """A definition is expanded before anything binds, so it follows a variable that had to be renamed."""
    symbols = parser.givens.symbols
    renamed = {
        name: node
        for name, node in parser.bound.items()
        if node.name != name
        and name in symbols
        and symbols[name].random
        and symbols[name].node.shape == node.shape
    }
    for parameter in definition.parameters:
        renamed.pop(parameter.name, None)
    return substitute(definition.body, renamed)


def plain_value(parser: Parser, key: str, first: int) -> Node:
    """The value of a name that has neither index nor arguments after it."""
    if key in parser.bound:
        return parser.bound[key]
    symbol = parser.givens.symbols.get(key)
    if symbol and symbol.parameters is None:
        return symbol.node
    definition = parser.givens.definitions.get(key)
    if definition and definition.count is not None and not definition.body.is_proposition:
        index = parser.fresh("i", (), definition.body)
        return build.tabulate(index, definition.count, applied(parser, key, [index], first))
    if definition and all(parser.knows(parameter.name) for parameter in definition.parameters):
        own = [plain_value(parser, p.name, first) for p in definition.parameters if p.name != key]
        return applied(parser, key, own, first)
    raise parser.error(f"`{key}` is a function: give it its arguments", first)


def applied(parser: Parser, key: str, arguments: Sequence[Node], first: int) -> Node:
    """A declared function or a definition, at these arguments."""
    definition = parser.givens.definitions.get(key)
    wanted = (
        [p.shape for p in definition.parameters] if definition else list(parameters_of(parser, key) or ())
    )
    if len(arguments) != len(wanted):
        raise parser.error(f"`{key}` takes {len(wanted)} argument{'s' * (len(wanted) != 1)}", first)
    arguments = [
        build.zeros(shape) if a == build.ZERO else a for a, shape in zip(arguments, wanted, strict=True)
    ]
    if [argument.shape for argument in arguments] == wanted:
        if definition is None:
            return build.call(key, arguments, parser.givens.symbols[key].node.shape)
        body, values = _body(parser, definition), {}
        for parameter, argument in zip(definition.parameters, arguments, strict=True):
            body, values[parameter.name] = ready_for(parser.givens, body, parameter, argument), argument
        return build.named(key, substitute(body, values), arguments)
    if definition and definition.text and (meaning := _at_other_shapes(parser, definition, arguments)):
        return build.named(key, meaning, arguments)
    if wanted == [()] and build.is_vector(arguments[0]):
        index = parser.fresh("i", (), *arguments)
        value = applied(parser, key, [build.entry(arguments[0], index)], first)
        if not value.shape and not value.is_proposition:
            return build.named(key, build.tabulate(index, arguments[0].shape[0], value), arguments)
    argument, shape = next((a, shape) for a, shape in zip(arguments, wanted, strict=True) if a.shape != shape)
    if shape and not definition:
        build.relation("eq", argument, build.zeros(shape))
    raise ShapeError(
        f"`{key}` takes {build.describe_shape(build.zeros(shape))}, not {build.describe_shape(argument)}"
    )


def _at_other_shapes(parser: Parser, definition: Definition, arguments: Sequence[Node]) -> Node | None:
    """`p(x) := e^{-x^T x}` says nothing of the size of `x`, which each call supplies."""
    pairs = list(zip(definition.parameters, arguments, strict=True))
    stand_ins = {p.name: parser.fresh(p.name + "'", argument.shape, *arguments) for p, argument in pairs}
    try:
        body = parser.reread(definition.text, stand_ins)
    except LimitError:
        raise
    except ReadError:
        return None
    if body.free & stand_ins.keys() - {name for node in stand_ins.values() for name in node.free}:
        return None  # a parameter also reached the body through another definition
    for parameter, argument in pairs:
        body = ready_for(parser.givens, body, stand_ins[parameter.name], argument)
    return substitute(body, {stand_ins[p.name].name: argument for p, argument in pairs})


def arguments(parser: Parser) -> list[Node]:
    stretch = parser.group()
    if vector := ellipses.listed_vector(parser, stretch):
        return [vector]
    return parser.values(stretch, SEPARATORS)


def member(parser: Parser, key: str, name: Written) -> Node:
    """A member of a family, or an entry of one. The scripts that this uses are taken off `name`."""
    symbol, definition = parser.givens.symbols.get(key), parser.givens.definitions.get(key)
    own = len(definition.parameters) if definition else 1
    shape = definition.body.shape if definition else symbol.member_shape if symbol else ()
    most = own + sum(size != ONE for size in shape)
    picks: list[Node] = []
    if name.below and indices.is_rank(parser, name.below):
        raise parser.error(r"quod does not read order statistics: write `\min_i` or `\max_i`", name.first)
    if name.above and (sample := sample_index(parser, name)):
        picks = indices.read_indices(parser, sample, 1)
        name.above = (sample[1] + 1, name.above[1]) if sample[1] + 1 < name.above[1] else None
    if name.below:
        picks += indices.read_indices(parser, name.below, most - len(picks))
        name.below = None
    if len(picks) < own:
        raise parser.error(f"`{key[:-1]}` takes {own} indices", name.first)
    count = symbol.count if symbol else definition.count if definition else None
    indices.check_index(parser, picks[0], count, name.first)
    if symbol and len(picks) == 2 and shape[1:] == (ONE,) and count != ONE:
        return indices.entry(parser, symbol.node, picks, name.first)
    value = symbol.member(picks[0]) if symbol else applied(parser, key, picks[:own], name.first)
    return indices.entry(parser, value, picks[own:], name.first) if picks[own:] else value


def is_array(parser: Parser, key: str) -> bool:
    return bool(shape_named(parser, key))
