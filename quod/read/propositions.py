"""Statements: relations, chains, properties, logic and "for all"."""

from collections.abc import Callable

from quod.read import ellipses, names, properties, ranges, sets
from quod.read.chains import RELATIONS, all_of, chain, comma, of_each, read_list
from quod.read.ellipses import DOTS
from quod.read.parser import Parser, Stretch
from quod.read.spellings import PROSE, SUBJECT_TO
from quod.read.token import NAME, WORD
from quod.tree import build
from quod.tree.node import BEHAVIOURS, Node
from quod.tree.walk import subtrees

_OVER_EVENTS = (r"\bigcup", r"\bigcap")
_STATEMENT_SIGNS = {
    *RELATIONS, *_OVER_EVENTS, r"\in", r"\notin", r"\implies", r"\iff", r"\cap", r"\cup",
    *PROSE,
}  # fmt: skip
_QUANTIFIERS = ("for", r"\forall")


def _names_event(parser: Parser, place: int) -> bool:
    if parser.look(place).text not in parser.event_letters:
        return False
    here = parser.at
    parser.seek(place)
    key, _ = names.lookup(parser, names.written(parser)) or ("", None)
    parser.seek(here)
    definition = None if key in parser.bound else parser.givens.definitions.get(key)
    return definition is not None and definition.body.is_proposition


def _is_complement(parser: Parser, stretch: Stretch) -> bool:
    end = parser.after(stretch[0])
    is_group = end > stretch[0] + 1 and parser.texts((end, stretch[1])) == ["^", "{", "c", "}"]
    return (
        is_group
        and parser.look(stretch[0]).text != "["
        and holds_statement(parser, (stretch[0] + 1, end - 1))
    )


def holds_statement(parser: Parser, stretch: Stretch) -> bool:
    start, stop = stretch
    while (
        start < stop
        and parser.tokens[start].text in ("(", r"\{")
        and parser.tokens[start].partner == stop - 1
    ):
        start, stop = start + 1, stop - 1
    if start < stop and (_names_event(parser, start) or _is_complement(parser, (start, stop))):
        return True
    return (
        parser.find(_STATEMENT_SIGNS, (start, stop)) is not None
        and parser.find(SUBJECT_TO, (start, stop)) is None
    )


def _described(parser: Parser, subjects: list[Node], said: list[str], first: int) -> Node:
    if not set(said) <= set(BEHAVIOURS):
        return all_of(properties.holds(parser, name, subject, first) for subject in subjects for name in said)
    subject = subjects[0]
    symbols = [part for part in subtrees(subject) if part.op == "symbol" and part.name in subject.free]
    if parser.accept("in"):
        variable = parser.factor()
    elif subject.op in ("named", "call") and len(subject.args) == 1 + (subject.op == "named"):
        variable = subject.args[-1]
    elif len(symbols) == len(subjects) == 1:
        variable = symbols[0]
    else:
        raise parser.error(rf"name the variable, as in `\text{{ {said[0]} in }} x`", first)
    if variable.op != "symbol" or parser.token.text == ",":
        raise parser.error(f"`{said[0]} in` needs one declared symbol", first)
    return all_of(build.behaves(name, variable, subject) for subject in subjects for name in said)


def _for_some(parser: Parser, header: ranges.Header, read: Callable[[], Node], first: int) -> Node:
    body = build.logic("not", ranges.with_body(parser, header, read))
    return build.logic("not", ranges.over(parser, "forall", header, body, first))


def _over_events(parser: Parser) -> Node:
    first, union = parser.at, parser.take().text == r"\bigcup"
    below, above = parser.scripts()
    if below is None:
        raise parser.error(r"give this operator an index, as in `\bigcup_{i=1}^n`", first)
    header = ranges.read_header(parser, below, above)

    def read() -> Node:
        return all_of([parser.deeper(lambda: _atom(parser))])

    if union:
        return _for_some(parser, header, read, first)
    return ranges.over(parser, "forall", header, ranges.with_body(parser, header, read), first)


def _atom(parser: Parser) -> Node:
    first, token = parser.at, parser.token
    if parser.accept("not"):
        return build.logic("not", all_of([parser.deeper(lambda: _atom(parser))]))
    if _names_event(parser, first):
        return parser.event()
    if token.text in _OVER_EVENTS:
        return _over_events(parser)
    if token.text == r"\dots" and parser.ahead().text == ",":
        parser.take()
        return DOTS
    if (
        token.text in ("(", "[", r"\{", "{")
        and token.partner > 0
        and holds_statement(parser, (first + 1, token.partner))
    ):
        following = parser.look(token.partner + 1)
        if token.text != "[" or following.text in ("", "and", "or", r"\implies", r"\iff"):
            inside = parser.within(parser.group(), parser.proposition)
            return build.logic("not", inside) if parser.accept("^", "{", "c", "}") else inside
    subjects = read_list(parser)
    if parser.token.text in RELATIONS:
        return chain(parser, subjects, first)
    if parser.token.text in (r"\in", r"\notin"):
        negated, values = parser.take().text == r"\notin", sets.read_set(parser)

        def member(subject: Node) -> Node:
            inside = values.contains(parser, subject)
            return build.logic("not", inside) if negated else inside

        return all_of(of_each(parser, subjects, member, first))
    if parser.accept("not") or parser.accept("is", "not"):
        if len(said := properties.phrases(parser)) != 1 or len(subjects) != 1:
            raise parser.error("`not` denies one property of one thing", first)
        return build.logic("not", _described(parser, subjects, said, first))
    if parser.token.kind == WORD and DOTS not in subjects and (said := properties.phrases(parser)):
        return _described(parser, subjects, said, first)
    raise parser.unexpected(r"a relation such as `=` or `\le`")


def _conjunction(parser: Parser) -> Node:
    first, parts = parser.at, [_atom(parser)]
    while parser.token.text in ("and", ",", r"\cap"):
        if not comma(parser) or parser.token.text == "and":
            parser.take()
        parts.append(_atom(parser))
    return (
        parts[0]
        if len(parts) == 1 and DOTS not in parts
        else all_of(ellipses.filled(parser, "forall", parts, first))
    )


def _alternatives(parser: Parser) -> Node:
    parts = [_conjunction(parser)]
    while parser.accept("or") or parser.accept(r"\cup"):
        parts.append(_conjunction(parser))
    return parts[0] if len(parts) == 1 else build.logic("or", *(all_of([part]) for part in parts))


def _arrow(parser: Parser) -> str:
    if parser.accept("if", "and", "only", "if") or parser.accept(r"\iff") or parser.accept("iff"):
        return "iff"
    if any(map(parser.accept, (r"\impliedby", "if", "when", "whenever"))):
        return "if"
    return "implies" if any(map(parser.accept, (r"\implies", "implies", "then"))) else ""


def _implications(parser: Parser) -> Node:
    """`P \\implies Q \\implies R` asserts each arrow."""
    conditional = parser.accept("if")
    left, steps = _alternatives(parser), []
    if conditional and parser.token.text != "then":
        raise parser.unexpected("`then`")
    while parser.token.text and (arrow := _arrow(parser)):
        left, right = all_of([left]), all_of([_alternatives(parser)])
        steps.append(
            build.logic("implies", right, left) if arrow == "if" else build.logic(arrow, left, right)
        )
        left = right
    return build.logic("and", *steps) if steps else left


def quantifier(parser: Parser) -> tuple[Stretch, Stretch] | None:
    """The statement from here on, and what its "for all" or "for some" ranges over, if it has one."""
    opens = parser.token.text in (r"\forall", r"\exists")
    if opens and (cut := parser.find((":",)) or parser.find((",",))):
        return (cut + 1, parser.stop), (parser.at + 1, cut)
    if (place := parser.find(_QUANTIFIERS)) is not None:
        start = place + 1 + (parser.look(place + 1).text in ("all", "every", "each", "any", "some"))
    else:
        # `x_i > 0, \quad i = 1, \dots, n`
        signs = [p for p in parser.outer((parser.at, parser.stop)) if parser.tokens[p].text == "="]
        counts = signs and parser.look(signs[-1] + 2).text == "," and parser.look(parser.stop - 1).text
        if (
            not counts
            or signs[-1] - 1 <= parser.at
            or parser.find((r"\dots",), (signs[-1], parser.stop)) is None
        ):
            return None
        if parser.look(signs[-1] - 1).kind != NAME or parser.find(RELATIONS, (signs[-1] + 1, parser.stop)):
            return None
        place = start = signs[-1] - 1
    return (parser.at, place - (parser.look(place - 1).text == ",")), (start, parser.stop)


def _condition_on_declared(parser: Parser, stretch: Stretch) -> Node | None:
    """ "For all x > 0" of a declared `x` only narrows a claim."""
    tokens = [
        token for token in parser.tokens[slice(*stretch)] if token.kind == NAME and "mathbb" not in token.text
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
    stated, range_ = parts
    some = parser.look(range_[0] - 1).text in ("some", r"\exists")
    if is_claim and not some and (condition := _condition_on_declared(parser, range_)):
        statement = parser.within(stated, lambda: _implications(parser))
        return (
            statement if condition == build.TRUE else build.logic("implies", condition, all_of([statement]))
        )
    header = ranges.read_header(parser, range_, stated=stated)

    def read() -> Node:
        body = parser.within(stated, parser.proposition)
        ranges.require_integers(parser, header, body, range_)
        return body

    if some:
        return _for_some(parser, header, read, first)
    return ranges.over(parser, "forall", header, ranges.with_body(parser, header, read), first)
