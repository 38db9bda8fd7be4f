"""A joint distribution for all the random symbols: named laws as they are, and small tables for the rest."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from math import prod

from flint import fmpq

from quod.refute.chance import laws
from quod.refute.chance.sources import Finite, by_outcome, finite_only, sources_of
from quod.refute.evaluate import Scope, Value, members
from quod.refute.exact import terms
from quod.refute.exact.matrices import Matrix, entries_of, entrywise
from quod.refute.exact.meter import Unknown
from quod.refute.exact.reals import HALF, ONE, ZERO, Real, sign
from quod.refute.exact.terms import Scalar, Term, Variable, unknowns_of
from quod.refute.points.demands import Atom, Demands, is_part
from quod.refute.points.draws import LINE, NONNEGATIVE, POSITIVE, Domain, Draws, Key, NoPoint
from quod.refute.points.equations import gaps_of, solve
from quod.refute.points.pinned import Pins, standardised
from quod.refute.points.plan import Stage
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree.node import MOMENTS, Node
from quod.tree.walk import subtrees

_MOST_OUTCOMES = 16


@dataclass(frozen=True, eq=False)
class _Unit:
    """Entries that are drawn together."""

    entries: list[Variable]
    law: laws.Wanted | None = None


def _has_moments(node: Node) -> bool:
    return any(part.op in MOMENTS for part in subtrees(node))


def _unknowns(value: Value) -> frozenset[Variable]:
    return frozenset().union(*map(unknowns_of, entries_of(value)))


def _observed(statements: Iterable[Atom]) -> frozenset[str]:
    """The symbols in an event or a condition, whose values the solver cannot move."""
    parts = [part for atom in statements for part in subtrees(atom.node) if part.op in MOMENTS]
    starts = {"probability": 0, "median": 0, "covariance": 2}
    return frozenset().union(*(arg.free for part in parts for arg in part.args[starts.get(part.op, 1) :]))


class _Joint:
    def __init__(self, stage: Stage, demands: Demands, draws: Draws) -> None:
        self.stage, self.demands, self.draws = stage, demands, draws
        self.values: dict[Variable, Scalar] = {}
        self.sides: dict[Variable, dict[int, int]] = {x: {} for x in demands.domains}  # by independence fact
        self.units: list[_Unit] = []
        self.families: list[list[list[Variable]]] = []  # the entries of each member of an iid family
        self.formulas: dict[Variable, Scalar] = {}
        self.equations: dict[int, Atom] = {}
        self.pins = Pins()
        self.free: dict[Variable, Real] = {}  # numbers left to the solver, and where it starts
        self.domains: dict[Variable, Domain] = {}
        self.totals: list[Scalar] = []
        self.freed = ""  # whether those are the weights of tables, or their values
        self.coupling = ""
        self.observed: frozenset[str] = frozenset()
        for number, atom in enumerate(demands.others):
            self._read(number, atom)

    def _read(self, number: int, atom: Atom) -> None:
        node, scope = atom
        if node.op in ("independent", "independent_members"):
            parts = (
                [scope(arg) for arg in node.args]
                if node.op == "independent"
                else members(scope(node.args[0]))
            )
            for side, part in enumerate(parts):
                for x in _unknowns(part):
                    self.sides[x][number] = side
        elif node.op == "identical_members":
            self.families.append([entries_of(member) for member in members(scope(node.args[0]))])
        elif node.op == "distributed":
            part, law = node.args
            if not is_part(part, self.demands.names) or _has_moments(law):
                raise Unknown("only a symbol, or a part of one, can be drawn from a named distribution")
            entries = scope.matrix(part).entries
            if self.demands.domains[entries[0]].integer and not DISTRIBUTIONS[law.name].discrete:
                raise NoPoint(node)
            self.units.append(_Unit(entries, laws.Wanted(law.name, [scope.matrix(arg) for arg in law.args])))
        elif node.op == "eq" and is_part(node.args[0], self.demands.names) and not _has_moments(node):
            self.formulas.update(zip(*(scope.matrix(side).entries for side in node.args), strict=True))
        elif node.op == "eq":
            self.equations[number] = atom
            self.pins.read(number, atom, self.demands.names)

    def _apart(self, x: Variable, y: Variable) -> bool:
        return any(self.sides[y].get(fact, side) != side for fact, side in self.sides[x].items())

    def _generic_units(self) -> list[_Unit]:
        named = [x for unit in self.units for x in unit.entries]
        if len(named) != len(set(named)):
            raise Unknown("a symbol is given two distributions")
        for family in self.families:
            if len({x in named for member in family for x in member}) > 1:
                raise Unknown("only some members of an iid family have a named distribution")
        self.families = [family for family in self.families if family[0][0] not in named]
        settled = {
            *named,
            *self.formulas,
            *(x for family in self.families for part in family[1:] for x in part),
        }
        units: dict[object, list[Variable]] = {}
        for symbol in self.stage.symbols:
            value = self.demands.blanks[symbol.node.name]
            for k, part in enumerate(members(value) if symbol.count else [value]):
                for x in entries_of(part):
                    if x not in settled:
                        units.setdefault((symbol.node.name, k, *self.sides[x].items()), []).append(x)
        return list(map(_Unit, units.values()))

    def _join_normals(self) -> None:
        """Normal quantities with a given covariance become parts of one normal vector."""
        covariance: dict[tuple[Variable, ...], Scalar] = dict(self.pins.central)
        linked = {x for pair, value in covariance.items() if len(set(pair)) > 1 and sign(value) for x in pair}
        normals = {
            u: u.law for u in self.units if u.law and u.law.name == "normal" and linked & set(u.entries)
        }
        if len(normals) < 2:
            return
        for unit, law in normals.items():
            covariance.update(zip(product(unit.entries, repeat=2), law.parameters[1].entries, strict=True))
        entries = [x for unit in normals for x in unit.entries]
        mean = Matrix.column(x for law in normals.values() for x in law.means)
        matrix = Matrix([[covariance.get((x, y), ZERO) for y in entries] for x in entries])
        self.units = [unit for unit in self.units if unit not in normals]
        self.units.append(_Unit(entries, laws.Wanted("normal", [mean, matrix])))

    def _groups(self, units: list[_Unit], coupled: bool) -> list[list[_Unit]]:
        """Different groups are independent."""
        groups: list[list[_Unit]] = []
        for unit in units:
            fitting = (
                group
                for group in (groups if coupled else ())
                if not any(self._apart(x, y) for other in group for x in other.entries for y in unit.entries)
            )
            if group := next(fitting, None):
                group.append(unit)
            else:
                groups.append([unit])
        return groups

    def _number(self, key: Key, domain: Domain, freed: bool) -> Scalar:
        value = self.draws.number(key, domain)
        if not freed:
            return value
        x = Variable()
        self.free[x], self.domains[x] = value, domain
        return x

    def _source(self, key: Key, count: int) -> Finite:
        even = self.coupling == "parity" or self.draws.pick(("even",), (False, False, False, True))
        sizes = [ONE if even else self.draws.number((*key, "weight", k), POSITIVE) for k in range(count)]
        weights = [size / sum(sizes) for size in sizes]
        if self.freed != "weights":
            return Finite(weights)
        unknowns = [Variable() for _ in weights]
        self.free.update(zip(unknowns, weights, strict=True))
        self.domains.update(dict.fromkeys(unknowns, NONNEGATIVE))
        self.totals.append(terms.total(unknowns) - ONE)
        return Finite(list(unknowns))

    def _tables(self, units: list[_Unit], driver: Scalar | None) -> None:
        """For a group's entries that have no value yet. The driver is one that has."""
        domains, keys = self.demands.domains, self.demands.keys
        entries = [x for unit in units for x in unit.entries if x not in self.values]
        if not entries:
            return
        key, listings = keys[entries[0]], [domains[x].listing(8) for x in entries]
        parents = sources_of(driver) if driver is not None else []
        if parents and not finite_only(parents) and domains[entries[0]] == LINE and not self.freed:
            self.values[entries[0]] = driver
            self._tables(units, None)
        elif (
            not parents
            and 0 < prod(map(len, listings)) <= _MOST_OUTCOMES
            and self.draws.pick((*key, "grid"), (1, 1, 0))
        ):
            grid = list(product(*listings))
            source = self._source(key, len(grid))
            self.values.update({x: source.taking([cell[k] for cell in grid]) for k, x in enumerate(entries)})
        else:
            counts = (2,) if self.coupling == "parity" else (2, 3, 3, 4, 2, 1, min(len(entries) + 2, 8))
            count = self.draws.pick((*key, "outcomes"), counts)
            source = (finite_only(parents) or [self._source(key, count)])[0]
            for k, unit in enumerate(units):
                own = (
                    self._source((*keys[unit.entries[0]], "own"), 2)
                    if self.coupling == "partly" and k
                    else None
                )
                for x in unit.entries:
                    if x not in self.values:
                        self.values[x] = self._table(x, source, own)

    def _table(self, x: Variable, source: Finite, own: Finite | None) -> Scalar:
        key, domain = self.demands.keys[x], self.demands.domains[x]
        freed = (
            self.freed == "values" and not (domain.integer or domain.members) and key[0] not in self.observed
        )
        count = len(source.weights) * (2 if own else 1)
        values = [self._number((*key, "value", k), domain, freed) for k in range(count)]
        return Term("table", (source * fmpq(2) + own, *values)) if own else source.taking(values)

    def _copy_members(self) -> None:
        for first, *others in self.families:
            sources = finite_only(sources_of(*(self.values[x] for x in first)))
            for member in others:
                if sources is None:
                    raise NoPoint
                copy = terms.substitution({source: Finite(source.weights) for source in sources})
                self.values.update({y: copy(self.values[x]) for x, y in zip(first, member, strict=True)})

    def _dependants(self, units: list[_Unit]) -> None:
        """Formulas in other random symbols, and laws whose parameters are random."""
        pending: list[tuple[list[Variable], list[Scalar], laws.Wanted | None]]
        pending = [(unit.entries, unit.law.flat, unit.law) for unit in units if unit.law]
        pending += [([x], [formula], None) for x, formula in self.formulas.items() if x not in self.values]
        while pending:
            ready = [
                item for item in pending if all(unknowns_of(term) <= set(self.values) for term in item[1])
            ]
            if not ready:
                raise Unknown("random symbols are given in terms of each other")
            pending = [item for item in pending if not any(item is done for done in ready)]
            for entries, parameters, law in ready:
                at = terms.substitution(self.values)
                known = law and laws.Wanted(law.name, [entrywise(at, each) for each in law.parameters])
                self.values.update(
                    zip(entries, laws.apart(known) if known else map(at, parameters), strict=True)
                )

    def _parity(self) -> None:
        """The third of three coins becomes the parity of the others. Fair ones stay independent in pairs."""
        sources = sources_of(*self.values.values())
        coins = [x for x in sources if isinstance(x, Finite) and x.weights == [HALF, HALF]]
        if len(coins) < 3 or any(source.parents for source in sources):
            raise NoPoint
        at = terms.substitution({coins[2]: coins[0] + coins[1] - 2 * coins[0] * coins[1]})
        self.values = {x: at(value) for x, value in self.values.items()}

    def _solve(self) -> None:
        values = self.demands.values(self.values)
        gaps = [
            g for node, scope in self.equations.values() for g in gaps_of(Atom(node, Scope(values, scope)))
        ]
        cases = by_outcome(gaps)
        if sources_of(*cases):
            raise NoPoint
        solved = terms.substitution(
            solve(self.totals + cases, self.free, self.domains, self.draws, ("joint",))
        )
        self.values = {x: solved(value) for x, value in self.values.items()}
        for source in sources_of(*self.values.values()):
            if isinstance(source, Finite):
                source.weights = list(map(solved, source.weights))

    def _standardise(self, units: list[_Unit], group_of: dict[Variable, int]) -> None:
        spread = self.pins.spread
        entries = [
            x for unit in units for x in unit.entries if x in spread and not self.demands.domains[x].integer
        ]
        if entries and self.draws.pick(("standardised",), (True, True, False)):
            self.values |= standardised(
                entries, self.pins, lambda x, y: group_of[x] == group_of[y], self.demands, self.draws
            )
            done = set(entries)
            done.update(
                y
                for family in self.families
                for part in family
                for x, y in zip(family[0], part, strict=True)
                if x in done
            )
            self.equations = {
                k: atom for k, atom in self.equations.items() if not self.pins.atoms.get(k, {None}) <= done
            }

    def build(self) -> dict[str, Value]:
        generic = self._generic_units()
        self._join_normals()
        dependent = [unit for unit in self.units if unit.law and any(map(unknowns_of, unit.law.flat))]
        units = [unit for unit in self.units if unit not in dependent] + generic
        couplings = ("", "together", "opposed", "partly", "parity")[: (1, 1, 4, 5)[min(len(units), 3)]]
        self.coupling = self.draws.pick(("coupling",), couplings)
        groups = self._groups(units, self.coupling not in ("", "parity"))
        for group in groups:
            named = [unit for unit in group if unit.law]
            drawn = laws.coupled(
                [unit.law for unit in named if unit.law],
                self.coupling == "opposed",
                self.coupling == "partly",
            )
            for unit, values in zip(named, drawn, strict=True):
                self.values.update(zip(unit.entries, values, strict=True))
        self._standardise(
            generic, {x: k for k, group in enumerate(groups) for unit in group for x in unit.entries}
        )
        self.observed = _observed(self.equations.values())
        if self.equations:
            self.freed = self.draws.pick(
                ("freed",), ("weights", "values") if self.observed else ("values", "weights")
            )
        for group in groups:
            drivers = (self.values[x] for unit in group for x in unit.entries if x in self.values)
            self._tables(group, next(drivers, None))
        self._copy_members()
        self._dependants(dependent)
        if self.coupling == "parity":
            self._parity()
        if dependent and self.free:
            raise NoPoint  # the solver's numbers would not reach the parameters of those laws
        if self.equations:
            self._solve()
        return self.demands.values(self.values)


def random_values(stage: Stage, demands: Demands, draws: Draws) -> dict[str, Value]:
    return _Joint(stage, demands, draws).build()
