"""Givens that name a distribution."""

from dataclasses import replace
from functools import partial

from quod.errors import ReadError
from quod.read import chance, ranges, sets
from quod.read.given.declarer import Declarer
from quod.read.given.randomness import independence
from quod.read.given.subjects import Subject, read_subjects
from quod.read.parser import Stretch
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree import build
from quod.tree.build import ONE
from quod.tree.node import Node
from quod.tree.walk import conjuncts, unfold

DRAWN = (r"\sim", r"\iid", r"\ind")
_INDEPENDENTLY = ("iid", "independent", "independently")


def law_follows(parser: Declarer) -> bool:
    """After `iid` or `independent`."""
    return parser.ahead().text == r"\sim" or chance.law_ahead(parser, 1) is not None


def _is_evident(fact: Node) -> bool:
    sides = unfold(fact).args
    if not all(side.op == "number" for side in sides):
        return False
    if fact.op == "integer":
        return sides[0].value.denominator == 1
    gap = (sides[0].value - sides[1].value) * (1 if fact.op[0] == "g" else -1)
    return gap > 0 or (gap == 0 and fact.op in ("ge", "le"))


def _domain(law: Node) -> list[Node]:
    return [fact for fact in conjuncts(DISTRIBUTIONS[law.name].domain(*law.args)) if not _is_evident(fact)]


def _declare_parameters(parser: Declarer, law: str | None) -> None:
    """The law that comes next declares its counts, and any other number that is plainly its parameter."""
    start = parser.at
    parser.take()
    below, _ = parser.scripts()
    stretch = below if law == "chi2" and below else (parser.at + 1, parser.token.partner)
    parser.seek(start)
    if law == "categorical" and stretch[1] > 0:
        for family in read_subjects(parser, stretch) or ():
            if family.last and parser.is_new(family.token):
                parser.defer(family)
                parser.declare(family, ())
    parts = parser.split(stretch) if law not in (None, "categorical") and stretch[1] > 0 else []
    squared = bool(parts) and parser.texts((stretch[1] - 4, stretch[1])) == ["^", "{", "2", "}"]
    if law == "normal" and not (squared and len(parts) == 2 and parts[1][1] - parts[1][0] == 5):
        return
    for place, part in enumerate(parts):
        is_deviation = law == "normal" and place == 1
        if law in ("uniform_ball", "uniform_sphere"):
            parser.size(part)
        for subject in read_subjects(parser, (part[0], part[1] - 4 * is_deviation)) or ():
            if parser.is_new(subject.token) and not subject.suffix and subject.key not in ("e", r"\pi"):
                parser.defer(subject)
                counts = law == "chi2" or (law == "binomial" and place == 0)
                node = parser.size(part) if counts else parser.declare(subject, ()).node
                parser.assume(*[build.relation("gt", node, 0)] * is_deviation)


def _read_law(parser: Declarer) -> tuple[Node, bool]:
    """The verb and the law after it, and whether the draws are said to be independent."""
    independent = parser.take().text != r"\sim"
    parser.accept(r"\sim")
    independent |= parser.accept("iid") or any(parser.accept(mark, "{", "iid", "}") for mark in "^_")
    start, name = parser.at, chance.law_ahead(parser)
    dimension = (start + 3, parser.after(start + 2) - 1) if parser.ahead().text == "_" else None
    size = parser.size(dimension) if dimension and name == "normal" else None
    _declare_parameters(parser, name)
    for place in range(start, parser.stop):
        if parser.texts((place + 1, place + 3)) == ["_", "{"] and parser.tokens[place].text in (
            "I",
            r"\mathbf{I}",
        ):
            for stretch in sets.size_stretches(parser, (place + 3, parser.after(place + 2) - 1)):
                parser.size(stretch)
    law = chance.read_law(parser)
    if size:
        build.relation("eq", law, build.zeros(build.shape_of(size)))
    independent |= any(parser.accept(word) or parser.accept(",", word) for word in _INDEPENDENTLY)
    return law, independent


def _declared(parser: Declarer, subject: Subject, law: Node) -> Subject:
    """The subject in the weight that it was declared in, now known to be random."""
    if old := parser.givens.symbols.get(parser.resolve(subject.token, subject.suffix) or ""):
        shape = old.member_shape if old.count else old.node.shape
        if old.node.name != subject.key and shape == law.shape:
            subject = replace(subject, token=replace(subject.token, text=subject.token.twin))
        if old.node.name == subject.key:
            build.relation("eq", law, build.zeros(shape))
    elif parser.is_part(subject, law.shape) or subject.key in parser.givens.definitions:
        # A member or an entry: all of its array is random.
        whole = parser.member(subject, ONE) if subject.last else parser.value(subject.stretch)
        if whole.op not in ("entry", "row") or whole.args[0].op != "symbol":
            raise ReadError(
                "only a declared symbol can be given a distribution", parser.span(*subject.stretch)
            )
        parser.put(replace(parser.givens.symbols[whole.args[0].name], random=True))
        return subject
    parser.declare(subject, law.shape, DISTRIBUTIONS[law.name].discrete, random=True)
    return subject


def _equally_likely(parser: Declarer) -> tuple[sets.Set, bool] | None:
    """The values of a Rademacher or a discrete uniform law, which the table of laws lacks."""
    start, independent = parser.at, parser.token.text != r"\sim"
    parser.seek(start + 1 + (parser.ahead().text == r"\sim"))
    is_uniform, word = chance.law_ahead(parser) == "uniform", parser.take().text.lower()
    bracketed = (parser.token.text, parser.ahead().text) == ("(", r"\{")
    if word in ("rademacher", "rad"):
        values = sets.of_values([build.MINUS_ONE, ONE])
    elif is_uniform and (bracketed or parser.token.text == r"\{"):
        values = parser.within(parser.group(), parser.read_set) if bracketed else parser.read_set()
    else:
        parser.seek(start)
        return None
    distinct = len({unfold(member) for member in values.members}) == len(values.members)
    if (
        not values.integer
        or not distinct
        or values.shape
        or (values.ends and values.ends[1] == build.INFINITY)
    ):
        raise parser.error("a uniform choice is among finitely many different whole numbers", start)
    return values, independent or any(map(parser.accept, _INDEPENDENTLY))


def _uniform_masses(parser: Declarer, values: sets.Set, x: Node) -> Node:
    def mass(value: Node, count: Node | int) -> Node:
        return build.relation(
            "eq", build.probability(build.relation("eq", x, value)), build.divide(ONE, count)
        )

    if values.members or not values.ends:
        return build.logic("and", *(mass(member, len(values.members)) for member in values.members))
    (low, high), index = values.ends, parser.fresh("k", (), x, *values.ends)
    return build.over(
        "forall", index, low, high, mass(index, high if low == ONE else build.add(high, build.neg(low), ONE))
    )


def drawn(parser: Declarer, subjects: list[Subject]) -> None:
    first = parser.at
    if found := _equally_likely(parser):
        parser.membership(subjects, found[0], random=True)
        parser.assume(
            *(parser.about(subject, partial(_uniform_masses, parser, found[0])) for subject in subjects)
        )
        if found[1]:
            independence(parser, subjects, first, identical=True)
        return
    law, independent = _read_law(parser)
    subjects = [_declared(parser, subject, law) for subject in subjects]
    for subject in subjects:
        parser.assume(parser.about(subject, lambda x: Node("distributed", (x, law))))
    parser.assume(*_domain(law))
    if independent:
        independence(parser, subjects, first, identical=True)


def drawn_given(parser: Declarer, subject: Stretch, condition: Stretch) -> None:
    """`Y \\mid X \\sim ...`. A law with random parameters is the law given those parameters, and no more."""
    subjects, known = read_subjects(parser, subject), parser.values(condition)
    if not subjects or subjects[1:] or subjects[0].last:
        raise ReadError("a conditional law is of one symbol", parser.span(*subject))
    parser.seek(condition[1])
    law = _read_law(parser)[0]
    if parser.givens.random_names(law) != parser.givens.random_names(Node("tuple", tuple(known))) or any(
        node.op != "symbol" for node in known
    ):
        raise ReadError("the random symbols after the bar must be those in the law", parser.span(*condition))
    parser.seek(condition[1])
    drawn(parser, subjects)


def drawn_by_index(parser: Declarer, family: Subject, predicate: Stretch, quantifier: Stretch) -> None:
    """`Y_i \\sim \\mathcal{N}(\\mu_i, 1)` for all `i`."""
    header = ranges.read_header(parser, quantifier)
    found: list[bool] = []

    def read() -> Node:
        law, independent = parser.within(predicate, lambda: _read_law(parser))
        found.append(independent)
        return law

    law, index = ranges.with_body(parser, header, read), header.indices[0].node
    family = _declared(parser, family, law)
    for fact in (Node("distributed", (parser.member(family, index), law)), *_domain(law)):
        parser.assume(
            ranges.over(parser, "forall", header, fact, family.stretch[0])
            if index.name in fact.free
            else fact
        )
    if found[0]:
        independence(parser, [family], predicate[0], identical=index.name not in law.free)
