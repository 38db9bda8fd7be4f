"""`\\min`, `\\max`, `\\arg\\min` and `\\arg\\max` with something under them."""

from itertools import product

from quod.errors import ReadError
from quod.read import binders, names, ranges, sets
from quod.read.chains import RELATIONS
from quod.read.errors import AmbiguityError
from quod.read.guesses import fitting, likely_shapes
from quod.read.parser import Parser, Stretch
from quod.read.propositions import holds_statement
from quod.read.spellings import SUBJECT_TO
from quod.read.token import NAME
from quod.tree import build
from quod.tree.build import ONE, TRUE
from quod.tree.node import ORDERS, Node, Shape
from quod.tree.walk import conjuncts, substitute

_OPS = {
    "min": "minimum",
    "max": "maximum",
    "inf": "minimum",
    "sup": "maximum",
    "argmin": "argmin",
    "argmax": "argmax",
}
_INDEX_LETTERS = ("i", "j", "k", "l", "m", "n", r"\ell")


def _in_subscript(parser: Parser, name: str, stop: int) -> bool:
    """Whether the name is an index of something in the tokens from here to `stop`."""
    for place in range(parser.at, stop):
        picks = parser.tokens[place].text == "_" or parser.texts((place, place + 3)) == ["^", "{", "("]
        owner = parser.look(place - 1)
        if (
            picks
            and (owner.kind == NAME or owner.text in (")", "]", "}"))
            and name in parser.texts((place + 2, parser.after(place + 1)))
        ):
            return True
    return False


def _runs_over_integers(parser: Parser, below: Stretch, above: Stretch | None, first: int) -> bool:
    texts = parser.texts(parser.split(below, (":",))[0])
    if above or r"\dots" in texts or (r"\in" in texts and texts[-3:-2] == ["["]):
        return True
    if r"\in" in texts and r"\{" not in texts:
        return False
    sides = parser.split(ranges.clauses(parser, below)[0], (*ranges.COMPARISONS, r"\in"))
    name = parser.look(sides[len(sides) > 2][0]).text
    if _in_subscript(parser, name, parser.stop) and not (
        parser.knows(name) and names.plain_value(parser, name, first).shape
    ):
        return True
    symbols = parser.givens.symbols
    if name in symbols or len(sides) == 1:
        return len(sides) == 3 and symbols[name].integer
    is_index = name in _INDEX_LETTERS
    ends_at_integer = any(text in symbols and symbols[text].integer for text in parser.texts(sides[-1]))
    last = parser.texts(sides[-1])
    ends_at_integer |= name in "ijkn" and len(last) == 1 and last[0].isdigit() and last != ["1"]
    if is_index == ends_at_integer or (len(sides) == 2 and name not in ("i", "j", "k", "n")):
        return is_index and len(sides) == 3
    return is_index != bool(parser.choose(first, r"write `\in [a, b]` or `\in \{a, \dots, b\}`"))


def _objective(
    parser: Parser, op: str, variables: dict[str, Node], whole_side: bool
) -> tuple[Node, list[Node]]:
    """The body, and the terms after it that it leaves outside."""
    terms = [binders.reach(parser, variables)]
    if not whole_side:
        return terms[0], []
    while parser.token.text in ("+", "-"):
        negative = parser.take().text == "-"
        terms.append(build.neg(parser.term()) if negative else parser.term())
    bound = {node.name for node in variables.values()}
    inside = len(terms)
    while not op.startswith("arg") and inside > 1 and not terms[inside - 1].free & bound:
        inside -= 1
    return build.add(*terms[:inside]), terms[inside:]


def _variables(parser: Parser, below: Stretch) -> tuple[dict[str, sets.Set | None], list[Stretch]]:
    """The names that the subscript binds, with the set of each, and the clauses that constrain them."""
    found: dict[str, sets.Set | None] = {}
    constraints: list[Stretch] = []
    for clause in ranges.clauses(parser, below):
        sign = parser.find((*RELATIONS, r"\in"), clause)
        if not (found and holds_statement(parser, clause) and sign is None) and (
            sign is None or parser.tokens[sign].text == r"\in"
        ):
            domain = (
                None if sign is None else parser.within((sign + 1, clause[1]), lambda: sets.read_set(parser))
            )
            for part in parser.split((clause[0], clause[1] if sign is None else sign)):
                found[parser.within(part, lambda: binders.bound_name(parser))] = domain
            continue
        constraints.append(clause)
        if not found:
            sides = parser.split(clause, RELATIONS)
            side = sides[len(sides) > 2]
            scripts = {place + 2 for place in range(*side) if parser.tokens[place].text in ("^", "_")}
            tokens = [
                parser.tokens[p] for p in range(*side) if parser.tokens[p].kind == NAME and p not in scripts
            ]
            tokens = [
                token
                for token in tokens
                if token.text not in (r"\mathbf{1}", r"\mathbb{1}", "I", r"\mathbf{I}")
            ]
            new = [token for token in tokens if parser.is_new(token)] or tokens
            if len({token.text for token in new}) != 1:
                raise ReadError(r"name the variable first, as in `w : \|w\| = 1`", parser.span(*clause))
            found[parser.resolve(new[0]) or new[0].text] = None
    return found, constraints


def _declared_domain(parser: Parser, name: str, variable: Node, first: int) -> list[Node]:
    """With nothing else under it, a variable ranges over what its own givens allow."""
    symbol = parser.givens.symbols.get(name)
    if symbol is None or symbol.random or name in parser.bound:
        return []
    facts = [fact for fact in parser.givens.facts if name in fact.free]
    simple = all(
        fact.op in ORDERS | {"or", "property"} and len(fact.free - symbol.node.free) == 0 for fact in facts
    )
    if not simple and parser.choose(first, rf"give its domain, as in `{name} \in \mathbb{{R}}`"):
        return []
    whole = [Node("integer", (variable,))] if symbol.integer and not variable.shape else []
    return whole + [substitute(fact, {name: variable}) for fact in facts]


def _shapes_of(parser: Parser, name: str, domain: sets.Set | None, first: int) -> list[Shape]:
    if domain:
        return [domain.shape]
    if name in parser.givens.symbols or name in parser.bound:
        return [names.plain_value(parser, name, first).shape]
    parser.has_guessed = True
    return likely_shapes(parser, name, first)


def _subject_to(parser: Parser) -> Stretch | None:
    """The constraints after "s.t.", which reach to the end of the brackets round the optimum."""
    place = parser.find(SUBJECT_TO)
    if place is None or parser.find(ranges.COMPARISONS, (parser.at, place)) is not None:
        return None
    start = place + (1 if parser.tokens[place].text == "st" else 2)
    if parser.stop == len(parser.tokens):
        raise parser.error("put brackets round the optimum and its constraints", place)
    return start, parser.stop


def _over_reals(parser: Parser, word: str, below: Stretch, whole_side: bool, first: int) -> Node:
    op, (domains, constraints) = _OPS[word], _variables(parser, below)
    subject_to = _subject_to(parser) if whole_side else None
    constraints += [subject_to] if subject_to else []
    if len(domains) > 1 and (op.startswith("arg") or constraints):
        raise parser.error("this optimum takes one variable", first)

    def read(chosen: tuple[Shape, ...]) -> Node:
        variables = {name: parser.variable(name, shape) for name, shape in zip(domains, chosen, strict=True)}
        limits = {
            name: [domain.contains(parser, variables[name])] if domain
            else [] if constraints else _declared_domain(parser, name, variables[name], first)
            for name, domain in domains.items()
        }  # fmt: skip
        with parser.binding(variables):
            stated = [parser.within(clause, parser.proposition) for clause in constraints]
            body, outside = _objective(parser, op, variables, whole_side)
        if subject_to and parser.token.text in SUBJECT_TO:
            parser.seek(subject_to[1])
        for name, variable in reversed(variables.items()):
            parts = [part for limit in limits[name] + stated for part in conjuncts(limit)]
            body = build.optimum(op, variable, build.logic("and", *parts), body)
            body = Node(op, body.args, "bound") if word in ("sup", "inf") else body  # perhaps not attained
        return build.add(body, *outside)

    candidates = product(*(_shapes_of(parser, name, domain, first) for name, domain in domains.items()))
    readings = fitting(parser, candidates, read)
    chosen, found, end = next(readings)
    if any(chosen) and any(
        name not in parser.givens.symbols and not domain for name, domain in domains.items()
    ):
        kind = [ONE in shape for shape in chosen]
        others = [
            reading
            for reading in readings
            if [ONE in shape for shape in reading[0]] == kind and all(reading[0]) == all(chosen)
        ]
        if others and (
            pick := parser.choose(
                first, r"give the variable's size, as in `\in \mathbb{R}^d`", 1 + len(others)
            )
        ):
            _, found, end = others[pick - 1]
    parser.seek(end)
    return found


def _over_integers(parser: Parser, op: str, header: ranges.Header, whole_side: bool, first: int) -> Node:
    outside: list[Node] = []

    def objective() -> Node:
        body, outside[:] = _objective(parser, op, header.variables, whole_side)
        return body

    ranged = ranges.over(
        parser,
        "min_over" if "min" in op else "max_over",
        header,
        ranges.with_body(parser, header, objective),
        first,
    )
    if not op.startswith("arg"):
        return build.add(ranged, *outside)
    if len(header.indices) > 1:
        raise parser.error("this optimum takes one variable", first)
    index, low, high, body = ranged.args
    condition, body = body.args if body.op == "only" else (TRUE, body)
    domain = build.logic(
        "and", *conjuncts(sets.integers(low, high).contains(parser, index)), *conjuncts(condition)
    )
    return build.optimum(op, index, domain, body)


def optimum(parser: Parser) -> Node:
    first, word = parser.at, parser.take().built_in
    if word == "arg":
        word += parser.take().built_in
    below, above = parser.scripts()
    if word not in _OPS or below is None:
        raise parser.error(r"an optimum needs its variable, as in `\arg\min_{w \in \mathbb{R}^d}`", first)
    whole_side = first == parser.side_start
    if _runs_over_integers(parser, below, above, first):
        found = _over_integers(
            parser, _OPS[word], ranges.read_header(parser, below, above), whole_side, first
        )
    else:
        found = _over_reals(parser, word, below, whole_side, first)
    if word in ("sup", "inf") and parser.choices is None:
        raise AmbiguityError(
            rf"quod reads optima that are attained: write `\{_OPS[word][:3]}` for `\{word}`",
            parser.span(first, first + 1),
        )
    return found
