"""Building a point stage by stage, and verifying every fact at it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from flint import arb

from quod.refute.chance.moments import always
from quod.refute.chance.sources import by_outcome, sources_of
from quod.refute.evaluate import Instance, Scope, Value, spectrum
from quod.refute.exact import terms
from quod.refute.exact.matrices import entries_of
from quod.refute.exact.meter import NoValue, Unknown
from quod.refute.exact.reals import ONE, ZERO, is_exactly, is_whole
from quod.refute.exact.terms import Scalar, Variable
from quod.refute.points import functions
from quod.refute.points.demands import Atom, Demands, atoms, blank, filled
from quod.refute.points.draws import LINE, POSITIVE, Draws, Key, NoPoint
from quod.refute.points.equations import gaps_of, solve
from quod.refute.points.plan import SPECTRA, Plan, Stage
from quod.refute.points.randomness import random_values
from quod.refute.points.structures import first_guess
from quod.tree.node import ORDERS, Node
from quod.tree.walk import subtrees

_TRIES = 5
# Nothing can be evaluated for these: a stage either builds them in, or gives up.
_BUILT_IN = ("distributed", "identical_members", "function_property")


@dataclass
class Point:
    plan: Plan
    draws: Draws
    scope: Scope = field(default_factory=lambda: Scope({}))
    values: dict[str, Value] = field(default_factory=dict)
    aligned: bool = False


@lru_cache(maxsize=1024)
def _relates_arrays(fact: Node) -> bool:
    return sum(part.op == "symbol" and bool(part.shape) for part in subtrees(fact)) > 1


def construct(plan: Plan, draws: Draws, fixed: Mapping[str, Value]) -> Point:
    # Equations between arrays often say that some hold the eigenvectors of others.
    related = any(fact.op in ("eq", "forall") and _relates_arrays(fact) for fact in plan.facts)
    point = Point(plan, draws, aligned=related and draws.pick(("aligned",), (False, True)))
    for stage in draws.pick(("order",), plan.orders):
        if stage.names <= fixed.keys():
            point.scope = Scope({name: fixed[name] for name in stage.names}, point.scope)
            verify(stage, point.scope)
        else:
            point.scope = place(stage, point)
        point.values.update(point.scope.values)
    if not plan.symbols:
        verify(Stage((), plan.facts), point.scope)
    return point


def place(stage: Stage, point: Point, key: Key = ()) -> Scope:
    """The point's scope, with values for the stage's symbols that satisfy its facts."""
    draws, first = point.draws, stage.symbols[0]
    demands = None if first.parameters is not None else Demands(stage.symbols, stage.facts, point.scope)
    mark = len(draws.taken)
    failure = NoPoint()
    for _ in range(1 if draws.replaying else _TRIES):
        try:
            if demands is None:
                values = _function(stage, point)
            else:
                values = random_values(stage, demands, draws) if first.random else _fixed(demands, point, key)
            scope = Scope(values, point.scope)
            verify(stage, scope, solved=True)
        except NoPoint as error:
            failure = error if error.args else NoPoint(*stage.facts[-1:])
        except NoValue as error:
            failure = NoPoint(*stage.facts[-1:], error)
        else:
            return scope
        draws.rewind(mark)
    raise failure


def verify(stage: Stage, scope: Scope, solved: bool = False) -> None:
    """With `solved`, an equation that balls leave undecided is known to hold, as the solver certified it."""
    for symbol in stage.symbols:
        if (
            symbol.integer
            and not symbol.random
            and not all(map(is_whole, entries_of(scope[symbol.node.name])))
        ):
            raise NoPoint
    for fact in stage.facts:
        try:
            if not all(_holds(atom, solved) for atom in atoms(fact, scope, stage.names)):
                raise NoPoint(fact)
        except NoValue as error:
            raise NoPoint(fact, error) from error


def _holds(atom: Atom, solved: bool) -> bool:
    if atom.node.op in _BUILT_IN:
        return solved
    condition = atom.scope(atom.node)
    return always(condition) or (solved and atom.node.op in ("eq", *SPECTRA) and type(condition) is arb)


def _gaps(statements: Iterable[Atom], start: dict[Variable, Scalar], draws: Draws, key: Key) -> list[Scalar]:
    """Every equation; and an inequality that fails at the start, as an equation with some slack."""
    gaps: list[Scalar] = []
    properties = []
    for number, atom in enumerate(statements):
        op = atom.node.op
        if op == "eq":
            gaps += gaps_of(atom)
        elif op in SPECTRA:
            family = atom.scope.matrix(atom.node.args[0])
            gaps += (family - spectrum(atom.scope, atom.node)).entries
        elif op == "property":
            properties.append(atom)
        elif op in ORDERS and (way := draws.pick((*key, number, "tight"), ("", "", "slack", "tight"))):
            with suppress(Unknown):
                (gap,) = gaps_of(atom)
                if sources_of(gap):
                    continue
                if way == "tight" and op in ("le", "ge"):
                    gaps.append(gap)
                elif not is_exactly(terms.substitute(atom.scope(atom.node), start), ONE):
                    slack = draws.number((*key, number, "slack"), POSITIVE)
                    gaps.append(gap + (slack if op in ("lt", "le") else -slack))
    if sources_of(*(gaps := by_outcome(gaps))):
        raise NoPoint
    return gaps and gaps + [gap for atom in properties for gap in gaps_of(atom)]


def _fixed(demands: Demands, point: Point, key: Key) -> dict[str, Value]:
    draws, (name,) = point.draws, demands.names
    only = demands.blanks[name]
    if name in point.plan.sizes and isinstance(only, Variable) and demands.domains[only].integer:
        entries = {only: draws.size((*key, name), demands.domains[only])}
    elif any(atom.node.op in SPECTRA and name == atom.node.args[0].name for atom in demands.others):
        entries = dict.fromkeys(demands.domains, ZERO)
    else:
        entries = first_guess(demands, draws, key, point.aligned and not key)
    if gaps := _gaps(demands.others, entries, draws, (*key, name)):
        entries = solve(gaps, entries, demands.domains, draws, (*key, name))
    return demands.values(entries)


def _function(stage: Stage, point: Point) -> dict[str, Value]:
    """An equation about the function is met by adding a constant to it."""
    (symbol,), draws = stage.symbols, point.draws
    name = symbol.node.name
    properties = {fact.name for fact in stage.facts if fact.op == "function_property"}
    body = functions.body_of(
        symbol, properties | ({"smooth"} if point.plan.smooth else set()), point.scope, draws
    )
    parameters, offset = functions.parameters_of(symbol), blank(symbol, point.scope)
    entries = {x: draws.number((name, "offset", k)) for k, x in enumerate(entries_of(offset))}
    scope = Scope({name: Instance(parameters, body, offset)}, point.scope)
    statements = (atom for fact in stage.facts for atom in atoms(fact, scope, stage.names))
    if gaps := _gaps(statements, entries, draws, (name,)):
        entries = solve(gaps, entries, dict.fromkeys(entries, LINE), draws, (name,))
    return {name: Instance(parameters, body, filled(offset, entries))}
