"""One factor: a number, a name, a built-in form or a bracket, with its scripts."""

import re
from collections.abc import Callable
from fractions import Fraction

from quod.errors import LimitError
from quod.read import binders, chance, derivatives, enclosures, functions, indices, names, optima, sets
from quod.read.limits import MAX_DIGITS
from quod.read.names import Written
from quod.read.parser import PLAIN_BRACKETS, Parser, Stretch
from quod.read.propositions import holds_statement
from quod.read.token import NAME, NUMBER, OPEN, WORD
from quod.tree import build
from quod.tree.build import ONE, ZERO
from quod.tree.node import Node
from quod.tree.walk import unfold

_SCIENTIFIC = re.compile(r"[eE][-+]?[0-9]")
_EXPECTATIONS = (r"\mathbb{E}", "E", r"\mathbf{E}")
_PROBABILITIES = (r"\mathbb{P}", "P", r"\mathbf{P}", "p")
_INDICATORS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", "I", r"\mathbf{I}", "1", r"\delta", r"\chi")
_MOMENTS = ("var", "cov", "corr", "sd", "median")
_OPTIMA = ("max", "min", "sup", "inf", "arg", "argmin", "argmax")


def _number(parser: Parser) -> Node:
    token = parser.token
    if token.text == "1" and (event := _indicator(parser)):
        return event
    if len(token.text) > MAX_DIGITS:
        raise LimitError(f"a number may have at most {MAX_DIGITS:,} digits", parser.span(parser.at))
    if parser.ahead().text in ("e", "E") and _SCIENTIFIC.match(parser.text, token.end):
        raise parser.error(r"write a power of ten as `\times 10^{-3}`, or put a space after `e`")
    if token.text in ("0", "1") and parser.ahead().text == "_":
        return _constant_array(parser, names.written(parser), token.text)
    parser.take()
    value = Fraction(token.text) if "." in token.text else Fraction(int(token.text))
    return Node("number", value=value / 100 if parser.accept(r"\%") else value)


def _fraction(parser: Parser) -> Node:
    first = parser.at
    parser.take()
    top, bottom = parser.group(), parser.group()
    if derivatives.is_derivative(parser, top, bottom):
        return derivatives.fraction(parser, top, bottom, first)
    return build.divide(parser.value(top), parser.value(bottom))


def _root(parser: Parser) -> Node:
    parser.take()
    degree = parser.value(parser.group()) if parser.token.text == "[" else build.TWO
    return build.root(parser.value(parser.group()), degree)


def _binomial(parser: Parser) -> Node:
    parser.take()
    return build.apply("binomial", parser.value(parser.group()), parser.value(parser.group()))


def _infinity(parser: Parser) -> Node:
    parser.take()
    return build.INFINITY


FORMS: dict[str, Callable[[Parser], Node]] = {
    r"\frac": _fraction, r"\sqrt": _root, r"\binom": _binomial, r"\infty": _infinity,
    r"\sum": binders.sum_or_product, r"\prod": binders.sum_or_product, r"\int": binders.integral,
    r"\nabla": derivatives.nabla, r"\partial": derivatives.nabla,
}  # fmt: skip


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


def _indicator(parser: Parser) -> Node | None:
    place = parser.at + 1 + (parser.ahead().text == "_")
    if not _event_ahead(parser, place):
        return _set_indicator(parser)
    parser.seek(place)
    return build.indicator(parser.within(parser.group(), parser.proposition))


def _constant_array(parser: Parser, name: Written, kind: str) -> Node:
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
    if kind == "0":
        sizes = sizes or [parser.sizes.at(span, axis, ONE) for axis in ("rows", "columns")]
        value = build.zeros(build.shape_of(*sizes))
    else:
        sizes = sizes or [parser.sizes.at(span)]
        value = build.identity(sizes[0]) if kind == "I" else build.ones(*sizes)
    return _with_scripts(parser, value, name)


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
    return _with_scripts(parser, build.column(build.identity(size), index), name)


def _built_in_letter(parser: Parser, name: Written) -> Node | None:
    """What a letter means when no given declares it."""
    text = name.token.text
    if text in ("I", r"\mathbf{I}", r"\mathbb{I}", "Id"):
        return _constant_array(parser, name, "I")
    if text in (r"\mathbf{1}", r"\mathbb{1}", r"\mathbf{0}"):
        return _constant_array(parser, name, text[-2])
    if text in ("e", r"\pi") and not name.below and not name.primes:
        return _with_scripts(parser, build.E if text == "e" else build.PI, name)
    if text in ("e", r"\mathbf{e}") and name.below and not name.primes:
        return _basis_vector(parser, name, name.below)
    opener = parser.token
    if (
        text == "B"
        and not name.below
        and opener.text == "("
        and len(parser.split((parser.at + 1, opener.partner))) == 2
    ):
        return _with_scripts(parser, functions.beta(parser), name)
    if text in functions.LETTERS and not name.below and functions.is_bracketed(parser):
        parser.seek(name.first)
        return functions.function(parser, functions.LETTERS[text])
    return None


def _kronecker(parser: Parser, name: Written) -> Node | None:
    if name.token.text != r"\delta" or not name.below or name.below[1] - name.below[0] < 2:
        return None
    pair = indices.read_indices(parser, name.below, 2)
    return build.indicator(build.relation("eq", *pair)) if len(pair) == 2 else None


def _operator(parser: Parser) -> Node | None:
    """An operator that a letter or a word spells, unless a declared symbol hides it."""
    token = parser.token
    text, after = token.text, parser.ahead().text
    if text in _INDICATORS and (event := _indicator(parser)):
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


def _call(parser: Parser, key: str, rest: Written) -> Node:
    first = rest.first
    arguments = names.arguments(parser)
    if rest.above and (order := names.sample_index(parser, rest)) and parser.texts(order)[0].isdigit():
        rest.primes, rest.above = int(parser.value(order).value), None
    if rest.primes:
        if len(arguments) > 1:
            raise parser.error(
                r"a prime needs a function of one argument: write `\frac{\partial}{\partial x}`", first
            )
        value = derivatives.primed(
            parser, rest.primes, arguments[0], lambda x: names.applied(parser, key, [x], first)
        )
        rest.primes = 0
    else:
        value = names.applied(parser, key, arguments, first)
    if rest.above and parser.texts(rest.above) == ["-", "1"]:
        if not value.shape:
            raise parser.error("quod does not know the inverse of this function", first)
    return value


def _name(parser: Parser) -> Node:
    token = parser.token
    if (len(token.text) > 1 or token.text in "EPpIVNU") and (value := _operator(parser)):
        return value
    name = names.written(parser)
    found = names.lookup(parser, name)
    key, rest = found or ("", name)
    if not key or (rest.below and not key.endswith("_") and not names.is_array(parser, key)):
        value = _kronecker(parser, name) or names.listed_member(parser, name)
        if value:
            name.below = None
            return _with_scripts(parser, value, name)
        if value := None if key else _built_in_letter(parser, name):
            return value
        raise names.undeclared(parser, name)
    if key.endswith("_") and (rest.below or names.sample_index(parser, rest)):
        value = names.member(parser, key, rest)
    elif parser.token.text in ("(", "[") and names.parameters_of(parser, key):
        value = _call(parser, key, rest)
    else:
        value = names.plain_value(parser, key, name.first)
        _refuse_call(parser, value, name)
    return _with_scripts(parser, value, rest)


def _refuse_call(parser: Parser, value: Node, name: Written) -> None:
    """`J(w)` where `J := ...` has no parameters is a product to quod, but hardly to its author."""
    opener = parser.token
    if value.op == "named" and opener.text == "(" and opener.partner == parser.at + 2 and not name.above:
        if parser.resolve(parser.ahead()) in value.free:
            parser.choose(name.first, f"define it with its parameter, as in `{value.name}(x) := ...`", 1)
            parser.group()


def _transposes(parser: Parser, base: Node, text: str) -> bool:
    if text == r"\top" or (text == "T" and base.shape):
        return True
    if text == "T":
        return (
            not parser.knows("T")
            or names.is_array(parser, "T")
            or names.parameters_of(parser, "T") is not None
        )
    return text == "t" and bool(base.shape) and not parser.knows("t")


def _superscripted(parser: Parser, base: Node, stretch: Stretch, first: int) -> Node:
    texts = parser.texts(stretch)
    if len(texts) == 1 and (_transposes(parser, base, texts[0]) or (texts == ["'"] and base.shape)):
        return build.transpose(base)
    if base.shape and texts[:-1] in (["-"], ["-", "1"]) and _transposes(parser, base, texts[-1]):
        return build.transpose(build.inverse(base))
    if texts == ["+"] and not base.shape:
        return build.apply("max", base, ZERO)
    exponent = parser.value(stretch)
    if base == build.E and exponent.shape and ONE in exponent.shape:
        return build.apply("exp", exponent)
    if base.shape and parser.look(stretch[0]).text == "(" and parser.after(stretch[0]) == stretch[1]:
        raise parser.error("a superscript in brackets picks from a family: declare one", first)
    if build.is_vector(base) and exponent == build.TWO:
        if not parser.choose(first, r"write `\|v\|^2` or `v \odot v`"):
            return build.power(build.norm(base), exponent)
        return build.hadamard(base, base)
    return build.power(base, exponent)


def _subscripted(parser: Parser, base: Node, stretch: Stretch, first: int) -> Node:
    if parser.texts(stretch) == ["+"]:
        return build.apply("max", base, ZERO)
    return indices.subscripted(parser, base, stretch, first)


def _primed(parser: Parser, base: Node, first: int) -> Node:
    if not base.shape:
        raise parser.error(
            r"a prime follows a function or an array: write `\frac{d}{dx}`, or declare this name", first
        )
    return build.transpose(base)


def _scripted(parser: Parser, base: Node, below: Stretch | None, above: Stretch | None, first: int) -> Node:
    """`A^{-1}_{ij}` is an entry of the inverse, and `A_{ij}^2` the square of an entry."""
    if (
        below
        and above
        and base.shape
        and ONE not in base.shape
        and parser.texts(below)[-1:] not in ([":"], [r"\cdot"])
    ):
        texts = parser.texts(above)
        of_matrix = len(texts) == 1 and _transposes(parser, base, texts[0]) and below[1] - below[0] > 1
        if texts == ["-", "1"] and base.shape[0] == base.shape[1]:
            of_matrix = above < below or not parser.choose(first, r"write `(A^{-1})_{ij}` or `1 / A_{ij}`")
        if of_matrix and parser.look(below[0]).text not in (":", r"\cdot"):
            base, above = _superscripted(parser, base, above, first), None
    if below:
        base = _subscripted(parser, base, below, first)
    return _superscripted(parser, base, above, first) if above else base


def _with_scripts(parser: Parser, value: Node, rest: Written) -> Node:
    if not rest.primes:
        return _scripted(parser, value, rest.below, rest.above, rest.first)
    value = _scripted(parser, value, rest.below, None, rest.first)
    if not value.shape:
        raise names.undeclared(parser, rest)
    for _ in range(rest.primes):
        value = build.transpose(value)
    return _scripted(parser, value, None, rest.above, rest.first)


def read_factor(parser: Parser) -> Node:
    first, token = parser.at, parser.token
    if token.kind == NAME or (token.kind == WORD and token.is_name):
        value = _name(parser)
    elif token.kind == NUMBER:
        value = _number(parser)
    elif token.kind == OPEN:
        value = enclosures.enclosed(parser)
    elif token.text in FORMS:
        value = FORMS[token.text](parser)
    else:
        raise parser.unexpected("a number, a symbol or a bracket")
    for _ in range(4):
        text = parser.token.text
        if text in ("^", "_"):
            if (
                parser.look(parser.at - 1).text == "}"
                and parser.look(parser.look(parser.at - 1).partner - 1).text == text == "^"
            ):
                if value.op not in ("transpose", "inverse") and parser.look(parser.at + 2).text not in (
                    "T",
                    r"\top",
                ):
                    raise parser.error("two superscripts in a row need braces, as in `2^{2^n}`", first)
            value = _scripted(parser, value, *parser.scripts(), first)
        elif text == "!":
            parser.take()
            if parser.token.text == "!":
                raise parser.error("quod does not know the double factorial", first)
            value = build.apply("factorial", value)
        elif text == "'":
            parser.take()
            value = _primed(parser, value, first)
        else:
            break
    return value
