"""A joint distribution for all the random symbols: named laws as they are, and small tables for the rest."""

from collections.abc import Iterable
from itertools import product
from math import prod

from flint import fmpq

from quod.refute.chance import laws
from quod.refute.chance.sources import Finite, by_outcome, finite_only, sources_of
from quod.refute.evaluate import Scope, Value
from quod.refute.exact import terms
from quod.refute.exact.matrices import entrywise
from quod.refute.exact.meter import Unknown
from quod.refute.exact.reals import HALF, ONE, Real
from quod.refute.exact.terms import Scalar, Term, Variable, unknowns_of
from quod.refute.points.demands import Atom, Demands
from quod.refute.points.dependence import Dependence, Unit
from quod.refute.points.draws import LINE, NONNEGATIVE, POSITIVE, Domain, Draws, Key, NoPoint
from quod.refute.points.equations import gaps_of, solve
from quod.refute.points.pinned import standardised
from quod.refute.points.plan import Stage
from quod.tree.node import MOMENTS
from quod.tree.walk import subtrees

_MOST_OUTCOMES = 16


def _observed(statements: Iterable[Atom]) -> frozenset[str]:
    """The symbols in an event or a condition, whose values the solver cannot move."""
    parts = [part for atom in statements for part in subtrees(atom.node) if part.op in MOMENTS]
    starts = {"probability": 0, "median": 0, "covariance": 2}
    return frozenset().union(*(arg.free for part in parts for arg in part.args[starts.get(part.op, 1) :]))


class _Joint(Dependence):
    def __init__(self, stage: Stage, demands: Demands, draws: Draws) -> None:
        super().__init__(stage, demands)
        self.draws = draws
        self.values: dict[Variable, Scalar] = {}
        self.free: dict[Variable, Real] = {}  # numbers left to the solver, and where it starts
        self.domains: dict[Variable, Domain] = {}
        self.totals: list[Scalar] = []
        self.freed = ""  # whether those are the weights of tables, or their values
        self.coupling = ""
        self.observed: frozenset[str] = frozenset()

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

    def _tables(self, units: list[Unit], driver: Scalar | None) -> None:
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

    def _dependants(self, units: list[Unit]) -> None:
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

    def _standardise(self, units: list[Unit], group_of: dict[Variable, int]) -> None:
        spread = self.pins.spread
        entries = [
            x for unit in units for x in unit.entries if x in spread and not self.demands.domains[x].integer
        ]
        if entries and self.draws.pick(("moments",), ("built", "built", "solved")) == "built":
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
        generic = self.generic_units()
        self.join_normals()
        dependent = [unit for unit in self.units if unit.law and any(map(unknowns_of, unit.law.flat))]
        units = [unit for unit in self.units if unit not in dependent] + generic
        couplings = ("", "together", "opposed", "partly", "parity")[: (1, 1, 4, 5)[min(len(units), 3)]]
        self.coupling = self.draws.pick(("coupling",), couplings)
        groups = self.groups(units, self.coupling not in ("", "parity"))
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
