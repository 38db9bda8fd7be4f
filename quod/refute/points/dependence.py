"""What the givens say of the random symbols."""

from dataclasses import dataclass
from itertools import product

from quod.refute.chance import laws
from quod.refute.evaluate import Value, members
from quod.refute.exact.matrices import Matrix, entries_of
from quod.refute.exact.meter import Unknown
from quod.refute.exact.reals import ZERO, sign
from quod.refute.exact.terms import Scalar, Variable, unknowns_of
from quod.refute.points.demands import Atom, Demands, is_part
from quod.refute.points.draws import NoPoint
from quod.refute.points.pinned import Pins
from quod.refute.points.plan import Stage
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree.walk import has_moments


@dataclass(frozen=True, eq=False)
class Unit:
    """Entries that are drawn together."""

    entries: list[Variable]
    law: laws.Wanted | None = None


def _unknowns(value: Value) -> frozenset[Variable]:
    return frozenset().union(*map(unknowns_of, entries_of(value)))


class Dependence:
    """Which entries have a named law, a formula or given moments, and which must be independent."""

    def __init__(self, stage: Stage, demands: Demands) -> None:
        self.stage, self.demands = stage, demands
        self.sides: dict[Variable, dict[int, int]] = {x: {} for x in demands.domains}  # by independence fact
        self.units: list[Unit] = []
        self.families: list[list[list[Variable]]] = []  # the entries of each member of an iid family
        self.formulas: dict[Variable, Scalar] = {}
        self.equations: dict[int, Atom] = {}
        self.pins = Pins()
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
            if not is_part(part, self.demands.names) or has_moments(law):
                raise Unknown("only a symbol, or a part of one, can be drawn from a named distribution")
            entries = scope.matrix(part).entries
            if self.demands.domains[entries[0]].integer and not DISTRIBUTIONS[law.name].discrete:
                raise NoPoint(node)
            self.units.append(Unit(entries, laws.Wanted(law.name, [scope.matrix(arg) for arg in law.args])))
        elif node.op == "eq" and is_part(node.args[0], self.demands.names) and not has_moments(node):
            self.formulas.update(zip(*(scope.matrix(side).entries for side in node.args), strict=True))
        elif node.op == "eq":
            self.equations[number] = atom
            self.pins.read(number, atom, self.demands.names)

    def _apart(self, x: Variable, y: Variable) -> bool:
        return any(self.sides[y].get(fact, side) != side for fact, side in self.sides[x].items())

    def generic_units(self) -> list[Unit]:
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
        return list(map(Unit, units.values()))

    def join_normals(self) -> None:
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
        self.units.append(Unit(entries, laws.Wanted("normal", [mean, matrix])))

    def groups(self, units: list[Unit], coupled: bool) -> list[list[Unit]]:
        """Different groups are independent."""
        groups: list[list[Unit]] = []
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
