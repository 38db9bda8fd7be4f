"""What brackets, bars and environments enclose."""

from quod.errors import ReadError
from quod.read import arrays, ellipses, evaluations
from quod.read.chains import all_of
from quod.read.parser import PLAIN_BRACKETS, Parser, Stretch
from quod.read.propositions import holds_statement
from quod.tree import build
from quod.tree.build import ONE, TRUE, ZERO, apply
from quod.tree.node import Node

_MATRICES = ("pmatrix", "bmatrix", "Bmatrix", "matrix", "smallmatrix", "array", "vmatrix")
_NORMS = {
    "1": "1",
    "2": "2",
    r"\infty": "inf",
    "F": "F",
    "Fro": "F",
    "fro": "F",
    "op": "spectral",
    "max": "inf",
}
_OTHERWISE = ("otherwise", "else", "ow", "Otherwise", "elsewhere")


def _rows(parser: Parser, stretch: Stretch) -> list[list[Stretch]]:
    rows = [parser.split(row, ("&",)) for row in parser.split(stretch, ("\\\\",)) if row[0] < row[1]]
    if not rows:
        raise parser.error("this environment is empty", stretch[0] - 1)
    return rows


def _trimmed(parser: Parser, stretch: Stretch) -> Stretch:
    start, stop = stretch
    while start < stop and parser.tokens[start].text in ("if", "for", "when", ",", ":", "&"):
        start += 1
    while start < stop and parser.tokens[stop - 1].text in (",", ".", ";"):
        stop -= 1
    return start, stop


def _cases(parser: Parser, stretch: Stretch) -> Node:
    conditions, values = [], []
    for cells in _rows(parser, stretch):
        row = (cells[0][0], cells[-1][1])
        cut = parser.find(("&", "if", "for", "when", *_OTHERWISE), row)
        if cut is None:
            raise ReadError("a case is a value, then `&`, then a condition", parser.span(*row))
        condition = _trimmed(parser, (cut, row[1]))
        otherwise = parser.look(condition[0]).text in _OTHERWISE and condition[1] == condition[0] + 1
        conditions.append(TRUE if otherwise else all_of([parser.within(condition, parser.proposition)]))
        values.append(parser.value(_trimmed(parser, (row[0], cut))))
    return build.cases(*zip(conditions, arrays.with_zeros(values), strict=True))


def _environment(parser: Parser) -> Node:
    first, name = parser.at, parser.token.text[len(r"\begin{") : -1]
    stretch = parser.group()
    if name in ("cases", "dcases"):
        return _cases(parser, stretch)
    if name not in _MATRICES:
        raise parser.error(f"quod does not know the environment `{name}`", first)
    matrix = arrays.matrix_of(
        parser, [[parser.value(cell) for cell in row] for row in _rows(parser, stretch)]
    )
    return build.det(matrix) if name == "vmatrix" else matrix


def _bars(parser: Parser, inside: Node, first: int) -> Node:
    if not inside.shape:
        return apply("abs", inside)
    if ONE not in inside.shape:
        return build.det(inside) if inside.shape[0] == inside.shape[1] else apply("abs", inside)
    if parser.token.text == "_":
        parser.choose(first, r"write `\|v\|` for a norm, or `|v_i|` for an entry", 1)
        return _norm(parser, inside, first)
    entrywise = parser.choose(first, r"write `\|v\|` for a norm, or `\operatorname{abs}(v)` for each entry")
    return apply("abs", inside) if entrywise else build.norm(inside)


def _norm(parser: Parser, inside: Node, first: int) -> Node:
    below, above = parser.scripts()
    written = "".join(parser.texts(below)) if below else ""
    is_matrix = bool(inside.shape) and ONE not in inside.shape
    if written in _NORMS and not (written == "max" and is_matrix):
        value = build.norm(inside, _NORMS[written])
    elif below is None:
        spectral = not is_matrix or parser.choose(first, r"write `\|A\|_F` or `\|A\|_2`")
        value = build.norm(inside, "2" if spectral else "F")
    elif not build.is_vector(inside) or written == "*":
        raise parser.error("quod does not know this norm", first)
    elif (order := parser.value(below)).shape:
        value = build.root(build.mul(build.transpose(inside), order, inside))
    else:
        index = parser.fresh("i", (), inside, order)
        size = build.entry(inside, index)
        term = (
            build.indicator(build.relation("ne", size, ZERO))
            if order == ZERO
            else build.power(apply("abs", size), order)
        )
        value = build.over("sum", index, ONE, inside.shape[0], term)
        value = value if order == ZERO else build.power(value, build.divide(ONE, order))
    return build.power(value, parser.value(above)) if above else value


def _listed(parser: Parser, stretch: Stretch, first: int) -> Node:
    """`(a, b)^T` is a column. Without the transpose, authors differ."""
    column = ellipses.listed_vector(parser, stretch)
    if column is None:
        parts = parser.values(stretch)
        if any(part.shape for part in parts):
            return arrays.matrix_of(parser, [parts])
        column = build.block([[part] for part in parts])
    if parser.texts((parser.at, parser.at + 4)) in (["^", "{", "T", "}"], ["^", "{", r"\top", "}"]):
        parser.seek(parser.at + 4)
        return column
    return build.transpose(column) if parser.choose(first, r"write a column as `(a, b)^\top`") else column


def _grouped(parser: Parser, opener: str, stretch: Stretch, first: int) -> Node:
    if (cut := parser.find((",", r"\over", r"\choose"), stretch)) is None:
        return parser.value(stretch)
    sign = parser.tokens[cut].text
    if sign == ",":
        return _listed(parser, stretch, first) if opener in ("(", "[") else parser.value(stretch)
    top, bottom = parser.value((stretch[0], cut)), parser.value((cut + 1, stretch[1]))
    return build.divide(top, bottom) if sign == r"\over" else apply("binomial", top, bottom)


def enclosed(parser: Parser) -> Node:
    first, token = parser.at, parser.token
    opener = token.text
    if opener.startswith(r"\begin"):
        return _environment(parser)
    if (
        opener == r"\{"
        and parser.look(token.partner).text == "."
        and parser.ahead().text.startswith(r"\begin")
    ):
        return parser.within(parser.group(any_closer=True), lambda: _cases(parser, parser.group()))
    if (
        opener in (*PLAIN_BRACKETS, r"\left.")
        and token.partner > 0
        and evaluations.binding_script(parser, token.partner + 1)
    ):
        return evaluations.evaluated(
            parser, token.partner + 1, lambda: parser.value(parser.group()), opener in ("(", r"\{")
        )
    stretch = parser.group()
    if opener == "[" and holds_statement(parser, stretch):
        return build.indicator(parser.within(stretch, parser.proposition))
    if opener in (*PLAIN_BRACKETS, "{", r"\left."):
        value = _grouped(parser, opener, stretch, first)
        has_ends = (parser.token.text, parser.look(parser.after(parser.at + 1)).text) == ("_", "^")
        if opener in ("[", r"\left.") and has_ends and not value.shape and parser.ahead(2).text != "+":
            return evaluations.between_ends(parser, value, first)
        if opener == r"\left.":
            raise parser.error("say where to evaluate, as in `|_{x = 0}`", first)
        return value
    if opener == r"\langle":
        parts = parser.values(stretch, (",", r"\mid"))
        if len(parts) == 1:
            parser.choose(first, r"write `\mathbb{E}[X]`, or `\langle u, v \rangle`", 1)
            return build.expectation(parts[0])
        if len(parts) > 2:
            raise parser.error("an inner product has two arguments", first)
        if parser.texts((parser.at, parser.at + 4)) == ["_", "{", "F", "}"]:
            parser.script("_")
        return build.inner(*arrays.with_zeros(parts))
    inside = parser.value(stretch)
    if opener == "|":
        return _bars(parser, inside, first)
    if opener == r"\|":
        return _norm(parser, inside, first)
    if opener not in (r"\lceil", r"\lfloor"):
        raise parser.error(f"`{opener}` is not a bracket", first)
    return apply("ceil" if opener == r"\lceil" else "floor", inside)
