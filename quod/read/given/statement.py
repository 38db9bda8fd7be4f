"""The kinds of given, told apart by what is said of the names that open it."""

from functools import partial

from quod.errors import ReadError
from quod.read import chains, properties, propositions, sets
from quod.read.given import indexed, laws, randomness
from quod.read.given.declarer import Declarer
from quod.read.given.definitions import defines, read_definition
from quod.read.given.subjects import Subject, read_subjects
from quod.read.parser import Stretch
from quod.read.token import WORD
from quod.tree import build
from quod.tree.build import ONE
from quod.tree.givens import Definition, Symbol
from quod.tree.node import BEHAVIOURS, Node

_VERBS = {r"\in", ":", r"\perp", *laws.DRAWN, *chains.RELATIONS}
_BOUNDS = ("<", ">", r"\le", r"\ge", r"\ne")
_PARTS = ("rows", "columns", "eigenvalues", "singular")


def _verb(parser: Declarer, stretch: Stretch) -> int | None:
    for place in parser.outer(stretch):
        token = parser.tokens[place]
        if token.text in _VERBS or (token.kind == WORD and token.text != "and" and not token.is_name):
            return place
    return None


def statement(parser: Declarer) -> None:
    start, parts = parser.at, propositions.quantifier(parser)
    stretch = parts[0] if parts else (start, parser.stop)
    if (sign := parser.find((":=",), stretch)) is not None:
        _definition(parser, stretch, sign, parts and parts[1])
        return
    verb = _verb(parser, stretch)
    if verb is not None and parts and _quantified(parser, (stretch[0], verb), (verb, stretch[1]), parts[1]):
        parser.seek(parser.stop)
        return
    if (
        verb is not None
        and not parts
        and parser.tokens[verb].text == r"\sim"
        and (bar := parser.find((r"\mid",), (start, verb)))
    ):
        laws.drawn_given(parser, (start, bar), (bar + 1, verb))
        return
    if verb is not None and not parts and (subjects := read_subjects(parser, (start, verb))):
        parser.seek(verb)
        if _predicates(parser, subjects):
            if any(map(parser.accept, (",", ";", "and", "with"))):
                parser.deeper(lambda: statement(parser))
            return
    parser.seek(start)
    _constraint(parser)


def _definition(parser: Declarer, stretch: Stretch, sign: int, quantifier: Stretch | None) -> None:
    found = indexed.families(parser, (stretch[0], sign), quantifier) if quantifier else None
    last = found[0][0].last if found else None
    if quantifier and not last and parser.find(chains.RELATIONS, quantifier) is not None:
        raise ReadError(
            r"a definition holds everywhere: for a part of it, use `cases`", parser.span(*quantifier)
        )
    count = parser.size(last) if last else None
    parser.define(*read_definition(parser, (stretch[0], sign), (sign + 1, stretch[1]), count))
    parser.seek(parser.stop)


def _quantified(parser: Declarer, subjects: Stretch, predicate: Stretch, quantifier: Stretch) -> bool:
    """False for a constraint like any other, once its families are declared."""
    if not (found := indexed.families(parser, subjects, quantifier)):
        return False
    (families, letter), verb = found, parser.tokens[predicate[0]].text
    if letter not in parser.texts(predicate) and verb not in chains.RELATIONS:
        if not parser.within(predicate, lambda: _predicates(parser, families)):
            raise parser.error("quod does not know what this says of the family", predicate[0])
        return True
    for family in families:
        parser.size(family.last or ONE)
        if verb in _BOUNDS:
            _declare_number(parser, family)
    if verb not in laws.DRAWN or len(families) > 1:
        return False
    laws.drawn_by_index(parser, families[0], predicate, quantifier)
    return True


def _predicates(parser: Declarer, subjects: list[Subject]) -> bool:
    """All that is said of the subjects; False if it is a constraint like any other."""
    first = parser.at
    while parser.token.text in ("is", "are", "the"):
        parser.take()
    verb = parser.token.text
    for subject in subjects:
        # `y_i` may turn out to be an entry of a `y` that a later given declares.
        if not subject.last and subject.suffix[-2:] in ("_i", "_j", "_k") and not parser.is_declared(subject):
            parser.defer(subject)
    if parser.accept(r"\in"):
        parser.membership(subjects, parser.read_set())
    elif parser.accept("random"):
        randomness.random_in(parser, subjects)
    elif verb in laws.DRAWN or (verb in ("iid", "independent") and laws.law_follows(parser)):
        laws.drawn(parser, subjects)
    elif verb == ":":
        _function(parser, subjects)
    elif verb in _PARTS:
        _parts(parser, subjects)
    elif verb == r"\perp":
        while parser.accept(r"\perp"):
            pass
        randomness.independent_of(parser, subjects, first)
    elif verb in chains.RELATIONS and any(subject.last for subject in subjects):
        _bounded(parser, subjects)
    start = parser.at
    for name in properties.phrases(parser, continuing=start > first):
        _described(parser, subjects, name, start)
    randomness.moments(parser, subjects)
    return parser.at > first and parser.look(parser.at - 1).text not in ("is", "are", "the")


def _described(parser: Declarer, subjects: list[Subject], name: str, first: int) -> None:
    if name in ("independent", "iid", "uncorrelated"):
        randomness.related(parser, subjects, name, first)
        return
    for subject in subjects:
        function = parser.givens.symbols.get(parser.resolve(subject.token, subject.suffix) or "")
        if function and function.parameters is not None and (name in BEHAVIOURS or "differentiable" in name):
            parser.assume(*[Node("function_property", (function.node,), name)] * (name in BEHAVIOURS))
            continue
        if name in properties.OF_NUMBERS:
            _declare_number(parser, subject)
        parser.assume(parser.about(subject, partial(properties.holds, parser, name, first=first)))


def _function(parser: Declarer, subjects: list[Subject]) -> None:
    first = parser.at
    parser.take()
    domains = [parser.read_set()]
    while parser.accept(r"\times"):
        domains.append(parser.read_set())
    if not parser.accept(r"\mapsto"):
        parser.expect(r"\to")
    values = parser.read_set()
    if not all(_is_space(parser, each) for each in (*domains, values)):
        raise parser.error(
            r"quod reads functions between whole spaces, as in `\mathbb{R}^d \to \mathbb{R}`", first
        )
    for subject in subjects:
        if subject.last or parser.knows(subject.key):
            raise ReadError("a function needs a single new name", parser.span(*subject.stretch))
        parser.put(
            Symbol(build.symbol(subject.key, values.shape), parameters=tuple(d.shape for d in domains))
        )


def _is_space(parser: Declarer, values: sets.Set) -> bool:
    return not values.integer and values.conditions(parser, build.zeros(values.shape)) == build.TRUE


def _as_family(parser: Declarer, subjects: list[Subject]) -> list[Subject]:
    """`x_1, x_2, x_3`, listed in full."""
    token, span = subjects[0].token, (subjects[0].stretch[0], subjects[-1].stretch[1])
    counted = all(subject.key == f"{token.key}_{place}" for place, subject in enumerate(subjects, 1))
    if not counted or any(parser.knows(subject.key) for subject in subjects):
        return subjects
    return [Subject(token, "_", span, build.number(len(subjects)))]


def _parts(parser: Declarer, subjects: list[Subject]) -> None:
    kind = parser.take().text
    if kind == "singular":
        parser.expect("values")
        kind = "singular values"
    parser.expect("of")
    matrix, (subject, *others) = parser.expression(), _as_family(parser, subjects)
    if others or subject.last is None or not matrix.shape:
        raise parser.error(r"expected a family and a matrix, as in `x_1, \dots, x_n \text{ rows of } X`", 0)
    count, (rows, columns) = parser.size(subject.last), matrix.shape
    if count not in {"rows": (rows,), "columns": (columns,)}.get(kind, (rows, columns)):
        raise parser.error(f"the matrix does not have that many {kind}", 0)
    if kind in ("rows", "columns"):
        index = parser.fresh("i")
        part = build.row(matrix, index) if kind == "rows" else build.column(matrix, index)
        if subject.key in parser.givens.symbols:
            same = build.relation("eq", parser.member(subject, index), part)
            parser.assume(build.over("forall", index, ONE, count, same))
        else:
            parser.define(subject.key, Definition(part, (index,), count))
        return
    family = parser.declare(subject, (), random=bool(parser.givens.random_names(matrix))).node
    if kind == "eigenvalues":
        build.trace(matrix)
    parser.assume(Node(kind.replace(" ", "_"), (family, matrix)))


def _declare_number(parser: Declarer, subject: Subject) -> None:
    """A bound declares a real, when no other given declares the symbol."""
    if not parser.is_declared(subject):
        parser.defer(subject)
        parser.declare(subject, ())


def _bounded(parser: Declarer, subjects: list[Subject]) -> None:
    """`p_1, \\dots, p_n > 0`."""
    first, sign = parser.at, parser.take().text
    bound = parser.expression()
    for subject in subjects:
        _declare_number(parser, subject)
        parser.assume(parser.about(subject, lambda x: chains.compared(parser, sign, x, bound, first)))


def _constraint(parser: Declarer) -> None:
    whole, quantified = (parser.at, parser.stop), propositions.quantifier(parser)
    if parser.last_resort and not quantified and parser.find(_BOUNDS) is not None:
        for start, stop in parser.split(whole, (*_BOUNDS, "and")):
            for subject in _bounded_subjects(parser, (start, stop)):
                is_variance = r"\sigma" in subject.key and parser.look(subject.stretch[1]).text == "^"
                if is_variance and not parser.is_declared(subject):
                    parser.assume(build.relation("gt", parser.declare(subject, ()).node, 0))
                elif not (subject.key in ("e", r"\pi") and start > whole[0]):
                    _declare_number(parser, subject)
    stretch = quantified[0] if quantified else whole
    equals = parser.find(("=", r"\equiv"), stretch)
    if parser.last_resort and equals is not None and defines(parser, (stretch[0], equals)):
        _definition(parser, stretch, equals, quantified and quantified[1])
    else:
        parser.assume(parser.proposition())


def _bounded_subjects(parser: Declarer, stretch: Stretch) -> list[Subject]:
    """The names on one side of a bound, where `|x|` and `\\sigma^2` count as their symbols."""
    if parser.find((r"\dots",), stretch) is not None:
        return (stretch[1] - stretch[0] > 1 and read_subjects(parser, stretch)) or []
    found: list[Subject] = []
    for start, stop in parser.split(stretch):
        squared = parser.texts((stop - 4, stop)) == ["^", "{", "2", "}"]
        barred = parser.look(start).text == "|" and parser.look(start).partner == stop - 1
        found += read_subjects(parser, (start + barred, stop - 4 * squared - barred)) or ()
    return found
