"""Statements: relations, chains, properties, logic and "for all"."""

from collections.abc import Callable, Iterable

from quod.errors import ReadError
from quod.read import arrays, ranges, sets
from quod.read.parser import Parser, Stretch
from quod.read.token import NUMBER, WORD
from quod.tree import build
from quod.tree.node import BEHAVIOURS, PROPERTIES, Node
from quod.tree.walk import conjuncts, unfold

RELATIONS = ranges.COMPARISONS | {
    r"\succ": "succ", r"\succeq": "succeq", r"\prec": "succ", r"\preceq": "succeq", r"\approx": "approx",
    r"\equiv": "eq",
}  # fmt: skip
_STATEMENT_SIGNS = {*RELATIONS, r"\in", r"\notin", r"\implies", r"\iff", "and", "or", "not", r"\cap", r"\cup"}
_QUANTIFIERS = ("for", r"\forall")
_FILLERS = (
    "is",
    "are",
    "an",
    "has",
    "have",
    "matrix",
    "matrices",
    "function",
    "functions",
    "mutually",
    "jointly",
)
_SYNONYMS = {
    "psd": "positive semidefinite", "pd": "positive definite", "spd": "positive definite",
    "nonsingular": "invertible", "strictly increasing": "increasing", "strictly decreasing": "decreasing",
    "positivedefinite": "positive definite", "positivesemidefinite": "positive semidefinite",
    "positive semi definite": "positive semidefinite", "nonnegative definite": "positive semidefinite",
    "fullrank": "full rank", "independent and identically distributed": "iid",
    "monotonically increasing": "increasing", "monotonically decreasing": "decreasing",
}  # fmt: skip
PHRASES = sorted(
    (
        phrase.split()
        for phrase in (
            *PROPERTIES, *BEHAVIOURS, *_SYNONYMS, "full rank", "idempotent", "negative definite",
            "negative semidefinite", "independent", "iid", "differentiable", "twice differentiable",
        )
    ),
    key=len,
    reverse=True,
)  # fmt: skip


def holds_statement(parser: Parser, stretch: Stretch) -> bool:
    start, stop = stretch
    while (
        start < stop
        and parser.tokens[start].text in ("(", r"\{")
        and parser.tokens[start].partner == stop - 1
    ):
        start, stop = start + 1, stop - 1
    return parser.find(_STATEMENT_SIGNS, (start, stop)) is not None


def all_of(parts: Iterable[Node]) -> Node:
    return build.logic("and", *(piece for part in parts for piece in conjuncts(part)))


def phrase(parser: Parser) -> str | None:
    """Step over a property such as "is positive definite", and return its usual name."""
    start = parser.at
    while parser.token.text in _FILLERS:
        parser.take()
    for words in PHRASES:
        if all(parser.ahead(k).text.lower() == word for k, word in enumerate(words)):
            parser.seek(parser.at + len(words))
            while parser.token.text in _FILLERS[5:]:
                parser.take()
            return _SYNONYMS.get(" ".join(words), " ".join(words))
    parser.seek(start)
    return None


def phrases(parser: Parser) -> list[str]:
    """One property or several: "symmetric and positive definite"."""
    found: list[str] = []
    while True:
        start = parser.at
        if found and not parser.accept("and"):
            parser.accept(",")
        if not (name := phrase(parser)):
            parser.seek(start)
            return found
        found.append(name)


def matrix_property(parser: Parser, name: str, matrix: Node, first: int) -> Node:
    if name == "idempotent":
        return build.relation("eq", build.mul(matrix, matrix), matrix)
    if name.startswith("negative"):
        return build.has_property(name.replace("negative", "positive"), build.neg(matrix))
    if name == "full rank":
        rows, columns = build.dimensions(matrix)
        if rows == columns:
            return build.has_property("invertible", matrix)
        return build.logic(
            "or", *(build.has_property(f"full {side} rank", matrix) for side in ("column", "row"))
        )
    if name not in PROPERTIES:
        raise parser.error(f"`{name}` does not describe a matrix", first)
    return build.has_property(name, matrix)


def _described(parser: Parser, subject: Node, names: list[str], first: int) -> Node:
    if not set(names) <= set(BEHAVIOURS):
        return all_of(matrix_property(parser, name, subject, first) for name in names)
    if parser.accept("in"):
        variable = parser.factor()
    elif subject.op in ("named", "call") and len(subject.args) == 1 + (subject.op == "named"):
        variable = subject.args[-1]
    else:
        raise parser.error(rf"name the variable, as in `\text{{ {names[0]} in }} x`", first)
    if variable.op != "symbol":
        raise parser.error(f"`{names[0]} in` needs a declared symbol", first)
    return all_of(build.behaves(name, variable, subject) for name in names)


def _rounded(parser: Parser, exact: Node, rounded: Node, start: int, first: int) -> Node:
    tokens = [token for token in parser.tokens[start : parser.at] if token.text not in ("+", "-")]
    texts = [token.text for token in tokens]
    if tokens[0].kind == NUMBER:
        places, value = len(texts[0].partition(".")[2]), unfold(rounded)
        if len(texts) == 1:
            return build.approx(exact, value, places)
        sign = -1 if parser.tokens[start].text == "-" else 1
        digits = (
            sign
            * parser.value(
                (parser.tokens.index(tokens[0], start),) * 1 + (parser.tokens.index(tokens[0], start) + 1,)
            ).value
        )
        if texts[1:] == [r"\%"]:
            return build.approx(exact, build.number(digits / 100), places + 2)
        if (
            texts[1] in (r"\times", r"\cdot")
            and texts[2:5] == ["10", "^", "{"]
            and len(texts) == 7
            and texts[5].isdigit()
            and len(texts[5]) < 4
        ):
            shift = int(texts[5]) * (-1 if parser.look(parser.at - 3).text == "-" else 1)
            return build.approx(exact, build.number(digits * build.number(10).value ** shift), places - shift)
    raise parser.error(r"after `\approx` quod reads a rounded number, such as `0.863`", first)


def _chain(parser: Parser, subjects: list[Node], first: int) -> Node:
    links: list[Node] = []
    while parser.token.text in RELATIONS:
        sign, start = parser.take().text, parser.at
        right = parser.expression()
        try:
            for left in subjects:
                if sign == r"\approx":
                    link = _rounded(parser, left, right, start, first)
                else:
                    sides = (right, left) if sign.startswith(r"\prec") else (left, right)
                    link = arrays.compare(parser, RELATIONS[sign], *sides, first)
                links.append(link.located(parser.span(first)))
        except ReadError as error:
            error.span = error.span or parser.span(first)
            raise
        # What follows a rounded value speaks of the exact one.
        if sign != r"\approx":
            subjects, first = [right], start
    return build.logic("chain", *links)


def _atom(parser: Parser) -> Node:
    first, token = parser.at, parser.token
    if parser.accept("not"):
        return build.logic("not", all_of([parser.deeper(lambda: _atom(parser))]))
    if (
        token.text in ("(", "[", r"\{", "{")
        and token.partner > 0
        and holds_statement(parser, (first + 1, token.partner))
    ):
        following = parser.look(token.partner + 1)
        if token.text != "[" or following.text in ("", "and", "or", r"\implies", r"\iff"):
            return parser.within(parser.group(), parser.proposition)
    parser.side_start = first
    subjects = [parser.expression()]
    while parser.accept(","):
        subjects.append(parser.expression())
    if parser.token.text in RELATIONS:
        return _chain(parser, subjects, first)
    if parser.token.text in (r"\in", r"\notin"):
        negated, values = parser.take().text == r"\notin", sets.read_set(parser)
        inside = [values.contains(parser, subject) for subject in subjects]
        return all_of(build.logic("not", part) if negated else part for part in inside)
    if parser.token.kind == WORD and (names := phrases(parser)):
        start = parser.at
        return all_of(
            (parser.seek(start), _described(parser, subject, names, first))[1] for subject in subjects
        )
    raise parser.unexpected(r"a relation such as `=` or `\le`")


def _joined(parser: Parser, op: str, signs: tuple[str, ...], read: Callable[[], Node]) -> Node:
    parts = [read()]
    while parser.token.text in signs:
        if parser.take().text == "," and op == "and":
            parser.accept("and")
        parts.append(read())
    if len(parts) == 1:
        return parts[0]
    return all_of(parts) if op == "and" else build.logic(op, *(all_of([part]) for part in parts))


def _alternatives(parser: Parser) -> Node:
    return _joined(
        parser,
        "or",
        ("or", r"\cup"),
        lambda: _joined(parser, "and", ("and", ",", r"\cap"), lambda: _atom(parser)),
    )


def _arrow(parser: Parser) -> str:
    if parser.accept("if", "and", "only", "if") or parser.accept(r"\iff") or parser.accept("iff"):
        return "iff"
    if parser.accept(r"\impliedby") or parser.accept("if") or parser.accept("when"):
        return "if"
    return (
        "implies" if parser.accept(r"\implies") or parser.accept("implies") or parser.accept("then") else ""
    )


def _implications(parser: Parser) -> Node:
    """`P \\implies Q \\implies R` asserts each arrow."""
    conditional = parser.accept("if")
    left, steps = _alternatives(parser), []
    if conditional and parser.token.text != "then":
        raise parser.unexpected("`then`")
    while arrow := _arrow(parser):
        left, right = all_of([left]), all_of([_alternatives(parser)])
        steps.append(
            build.logic("implies", right, left) if arrow == "if" else build.logic(arrow, left, right)
        )
        left = right
    return build.logic("and", *steps) if steps else left


def quantifier(parser: Parser) -> tuple[Stretch, Stretch] | None:
    """The statement from here on, and what follows its "for all", if it has one."""
    if parser.token.text == r"\forall" and (cut := parser.find((":",)) or parser.find((",",))):
        return (cut + 1, parser.stop), (parser.at + 1, cut)
    place = parser.find(_QUANTIFIERS)
    start = place and place + 1 + (parser.look(place + 1).text in ("all", "every", "each", "any"))
    if place is None:
        # `x_i > 0, \quad i = 1, \dots, n`
        dots = parser.find((r"\dots",))
        signs = [p for p in parser.outer((parser.at, dots or 0)) if parser.tokens[p].text == "="]
        if not signs or parser.look(signs[-1] + 2).text != "," or signs[-1] - 1 <= parser.at:
            return None
        place = start = signs[-1] - 1
    assert start is not None
    return (parser.at, place - (parser.look(place - 1).text == ",")), (start, parser.stop)


def _condition_on_declared(parser: Parser, stretch: Stretch) -> Node | None:
    """ "For all x > 0" of a declared real `x` only narrows a claim."""
    tokens = [
        token
        for token in parser.tokens[slice(*stretch)]
        if token.kind == "name" and "mathbb" not in token.text
    ]
    symbols = [parser.givens.symbols.get(parser.resolve(token) or "") for token in tokens]
    if (
        not symbols
        or not all(symbols)
        or (symbols[0] and symbols[0].integer and parser.find((r"\dots",), stretch))
    ):
        return None
    if parser.find(_STATEMENT_SIGNS, stretch) is None:
        return build.TRUE
    return all_of([parser.within(stretch, parser.proposition)])


def proposition(parser: Parser, is_claim: bool = False) -> Node:
    """Only a claim keeps its chain, and only there are declared symbols free to take every value."""
    first = parser.at
    if not (parts := quantifier(parser)):
        statement = _implications(parser)
        return statement if is_claim else all_of([statement])
    parser.seek(parser.stop)
    if is_claim and (condition := _condition_on_declared(parser, parts[1])):
        statement = parser.within(parts[0], lambda: _implications(parser))
        return (
            statement if condition == build.TRUE else build.logic("implies", condition, all_of([statement]))
        )
    header = ranges.read_header(parser, parts[1])
    body = ranges.with_body(parser, header, lambda: parser.within(parts[0], parser.proposition))
    return ranges.over(parser, "forall", header, body, first)
