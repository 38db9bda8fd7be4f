"""A failing point in the author's symbols."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import prod

from flint import arb, ctx, fmpq

from quod.refute.chance.moments import expectation
from quod.refute.chance.sources import Finite, Source, finite_only, outcomes, sources_of
from quod.refute.evaluate import Instance, Value, members
from quod.refute.exact import terms
from quod.refute.exact.expansion import coefficients_in
from quod.refute.exact.matrices import Matrix, as_matrix, entries_of, entrywise
from quod.refute.exact.reals import ZERO, Infinite, Real, is_real, sign
from quod.refute.finding import HIGH_PRECISION, Finding
from quod.refute.points.construct import Point
from quod.tree import build
from quod.tree.givens import Symbol
from quod.tree.latex import latex
from quod.tree.node import Node
from quod.tree.plain import plain
from quod.tree.walk import subtrees
from quod.verdicts import Counterexample, Formula

_DIGITS = 6
_SHARP = 1e-6
_MOST_ENTRIES = 64
_MOST_OUTCOMES = 16


def _joined(*parts: Formula | str) -> Formula:
    """A plain string is punctuation, or words if it has letters."""
    formulas = [
        Formula(part, rf"\text{{{part}}}" if any(map(str.isalpha, part)) else part)
        if isinstance(part, str)
        else part
        for part in parts
    ]
    return Formula("".join(part.text for part in formulas), "".join(part.latex for part in formulas))


def _listed(parts: Iterable[Formula], bracketed: bool = False) -> Formula:
    items = [item for part in parts for item in (", ", part)][1:]
    return _joined("(", *items, ")") if bracketed and len(items) > 1 else _joined(*items)


def _decimal(x: Real, digits: int) -> Formula:
    """Rounded, as the three dots say."""
    if type(x) is arb and x.rad() > _SHARP * (1 + abs(x.mid())):
        return _joined("between ", _decimal(x.lower(), 3), " and ", _decimal(x.upper(), 3))
    text = "0.00000" if sign(x) is None else arb(x).mid().str(digits, radius=False)
    mantissa, _, exponent = text.partition("e")
    if len(exponent) > 20:
        return Formula("(too large to print)", r"\text{(too large to print)}")
    scale = (f"e{int(exponent)}", rf" \cdot 10^{{{int(exponent)}}}") if exponent else ("", "")
    return Formula(f"{mantissa}…{scale[0]}", rf"{mantissa}\ldots{scale[1]}")


def _number(x: Real, digits: int, exact: bool) -> Formula:
    if isinstance(x, Infinite):
        return Formula("∞", r"\infty") if x.direction > 0 else Formula("-∞", r"-\infty")
    if type(x) is not fmpq or x.height_bits() > (400 if exact else 84 if x.q == 1 else 50):
        return _decimal(x, digits)
    p, q = int(x.p), int(x.q)
    places = next((k for k in range(25) if 10**k % q == 0), None)
    if places is not None and (q % 5 == 0 or q == 1):
        whole, part = divmod(abs(p) * 10**places // q, 10**places)
        text = "-" * (p < 0) + str(whole) + (f".{part:0{places}}" if places else "")
        return Formula(text, text)
    if not exact and q > 1000:
        return _decimal(x, digits)
    return Formula(f"{p}/{q}", "-" * (p < 0) + rf"\tfrac{{{abs(p)}}}{{{q}}}")


def shown(value: Value | Node, digits: int = _DIGITS, exact: bool = False) -> Formula:
    if isinstance(value, Node):
        return Formula(plain(value), latex(value))
    matrix = as_matrix(value)
    if len(matrix.entries) > _MOST_ENTRIES:
        first = shown(matrix.entries[0], digits)
        return _joined(f"a {matrix.height} by {matrix.width} array that starts with ", first)
    rows = [[_number(x, digits, exact) for x in row] for row in matrix.rows]
    if matrix.width == 1:
        return _listed((row[0] for row in rows), bracketed=True)
    text = ", ".join(f"[{_listed(row)}]" for row in rows)
    body = r" \\ ".join(" & ".join(x.latex for x in row) for row in rows)
    return Formula(f"[{text}]", rf"\begin{{pmatrix}} {body} \end{{pmatrix}}")


def _parts(symbol: Symbol, value: Value) -> list[tuple[Node, Value]]:
    if not symbol.count:
        return [(symbol.node, value)]
    return [(symbol.member(build.number(k + 1)), member) for k, member in enumerate(members(value))]


def _function(symbol: Symbol, function: Instance) -> Formula:
    call = shown(build.call(symbol.node.name, function.parameters, symbol.node.shape))
    offset = function.offset
    if type(offset) is fmpq:
        size = build.number(Fraction(abs(int(offset.p)), int(offset.q)))
        parts = [function.body] * (function.body != build.ZERO) + [
            size if offset > 0 else build.neg(size)
        ] * (offset != 0)
        return _joined(call, " = ", shown(build.add(*parts)))
    return _joined(call, " = ", shown(function.body), " + ", shown(offset, exact=True))


def _assignment(symbol: Symbol, value: Value) -> Formula:
    if isinstance(value, Instance):
        return _function(symbol, value)
    parts = _parts(symbol, value)
    names = [shown(node) for node, _ in parts]
    if len(parts) > _MOST_ENTRIES:
        return _joined(names[0], " = ", shown(parts[0][1], exact=True), f", of {len(parts)} members")
    return _joined(_listed(names), " = ", _listed(shown(part, exact=True) for _, part in parts))


def _dependent_groups(parts: list[tuple[Node, Value]]) -> list[list[tuple[Node, Value]]]:
    groups: list[tuple[set[Source], list[int]]] = []
    for k, (_, value) in enumerate(parts):
        sources = set(sources_of(*entries_of(value)))
        linked = [group for group in groups if group[0] & sources]
        groups = [group for group in groups if not group[0] & sources]
        groups.append(
            (sources.union(*(g[0] for g in linked)), sorted([k, *(j for g in linked for j in g[1])]))
        )
    return [[parts[k] for k in group] for group in sorted(group for _, group in groups)]


def _table(group: list[tuple[Node, Value]]) -> Formula | None:
    sources = finite_only(sources_of(*(x for _, value in group for x in entries_of(value))))
    if (
        sources is None
        or any(source.parents for source in sources)
        or prod(len(source.weights) for source in sources) > 64 * _MOST_OUTCOMES
    ):
        return None
    chances: dict[Formula, Real] = {}
    for outcome, weight in outcomes(sources):
        values = (shown(entrywise(terms.substitution(outcome), value), exact=True) for _, value in group)
        cell = _listed(values, bracketed=True)
        chances[cell] = chances.get(cell, ZERO) + weight
    if len(chances) == 1:
        return _joined(next(iter(chances)), " always")
    cells = [item for cell in chances for item in (" or ", cell)][1:]
    return _joined(*cells, " with probabilities ", _listed(shown(p, exact=True) for p in chances.values()))


def _tie(name: Formula, x: Value, y: Value) -> list[Formula | str]:
    """How y depends on x, in words: see `chance.laws`."""
    covariance = expectation(x * y) - expectation(x) * expectation(y)
    if any(part.op == "positive" for part in terms.subterms(y, terms.unknowns_of(y))):
        side = "below" if sign(covariance) == -1 else "above"
        return [" from the upper half of its law just when ", name, f" is {side} its median"]
    if any(isinstance(source, Finite) for source in sources_of(y)):
        return [" as many deviations from its mean as ", name, ", on the side that a fair coin picks"]
    return [" from the same draws as ", name, ", with covariance ", shown(covariance)]


def _coupling(group: list[tuple[Node, Value]]) -> Iterator[Formula]:
    """Of quantities with named laws, or copies of them."""
    (first, model), *others = group
    x, source = entries_of(model)[0], sources_of(*entries_of(model)[:1])[:1]
    base = coefficients_in(x, source[0], 1) if source and not first.shape else None
    for node, value in others:
        line = coefficients_in(entries_of(value)[0], source[0], 1) if base and not node.shape else None
        if base and line and all(map(is_real, base + line)):
            slope = terms.divide(line[1], base[1])
            shift = line[0] - slope * base[0]
            scale = [] if slope == 1 else ["-"] if slope == -1 else [shown(slope, exact=True), " "]
            added = [" + " if shift > 0 else " - ", shown(abs(shift), exact=True)] if sign(shift) else []
            yield _joined(shown(node), " = ", *scale, shown(first), *added)
        else:
            yield _joined(shown(node), *_tie(shown(first), x, entries_of(value)[0]))


def _distribution(point: Point) -> Iterator[Formula]:
    """Nothing is said of a quantity that has a named law and is independent of the others."""
    symbols = [symbol for symbol in point.plan.symbols if symbol.random]
    random = {symbol.node.name for symbol in symbols}
    drawn = [part.args for fact in point.plan.facts for part in subtrees(fact) if part.op == "distributed"]
    named = random & {name for part, _ in drawn for name in part.free}
    layered = any(random & law.free for _, law in drawn)
    parts = [part for symbol in symbols for part in _parts(symbol, point.values[symbol.node.name])]
    laws: dict[Formula, list[Formula]] = {}
    groups = _dependent_groups(parts)
    for group in groups:
        if len(group) == 1 and not named.isdisjoint(group[0][0].free):
            continue
        if table := _table(group):
            laws.setdefault(table, []).append(_listed((shown(node) for node, _ in group), bracketed=True))
        elif not layered:
            yield from _coupling(group)
    for table, names in laws.items():
        yield _joined(_listed(names), " each " if len(names) > 1 else " = ", table)
    declared = any(fact.op.startswith("independent") for fact in point.plan.facts)
    if len(groups) > 1 and not declared and not layered:
        yield _joined("all independent" if len(groups) == len(parts) else "otherwise independent")


def _sides(left: Value, right: Value) -> tuple[Formula, Formula]:
    """With enough digits to show a difference."""
    for digits in (_DIGITS, 12, 24, 48):
        pair = shown(left, digits), shown(right, digits)
        if pair[0].text.replace("…", "").rstrip("0.") != pair[1].text.replace("…", "").rstrip("0."):
            return pair
    return shown(left), shown(right)


def _gap(left: Real, right: Real) -> Real:
    with ctx.workprec(HIGH_PRECISION):
        return left - right


def _first_difference(left: Matrix, right: Matrix) -> tuple[Value, Value, str]:
    places = [(i, j) for i in range(left.height) for j in range(left.width)]
    i, j = next(((i, j) for i, j in places if sign(left.rows[i][j] - right.rows[i][j])), (0, 0))
    return left.rows[i][j], right.rows[i][j], f"these are the entries ({i + 1}, {j + 1})"


def statements(point: Point, also: tuple[tuple[Node, Value], ...] = ()) -> tuple[Formula, ...]:
    changed = {node.name: value for node, value in also}
    symbols = {symbol.node.name: symbol for symbol in point.plan.symbols}
    fixed = sorted(
        (s for s in symbols.values() if not s.random), key=lambda s: s.node.name not in point.plan.sizes
    )
    found = [_assignment(s, changed.pop(s.node.name, point.values[s.node.name])) for s in fixed]
    found += _distribution(point)
    found += [_assignment(symbols.get(n.name, Symbol(n)), value) for n, value in also if n.name in changed]
    return tuple(found)


def counterexample(point: Point, finding: Finding, simulated: bool) -> Counterexample:
    notes, sides = [finding.note.format(*map(shown, finding.mentions))], finding.sides
    if sides and len(entries_of(sides[0])) > _MOST_ENTRIES:
        *values, note = _first_difference(*sides)
        sides, notes = tuple(values), [*notes, note]
    if simulated:
        notes.append("a probability was simulated, and the chance that this misleads is below 1e-9")
    left, right = _sides(*sides) if sides else (None, None)
    if sides and left == right and all(map(is_real, sides)) and sign(gap := _gap(*sides)):
        notes.append(f"left - right = {_decimal(gap, 3)}")
    return Counterexample(statements(point, finding.also), left, right, "; ".join(filter(None, notes)))
