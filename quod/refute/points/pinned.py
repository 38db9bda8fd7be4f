"""Small discrete laws with given means and covariances."""

from collections.abc import Callable
from dataclasses import dataclass, field

from flint import fmpq

from quod.refute.chance.laws import combined, factorised
from quod.refute.chance.sources import Finite
from quod.refute.exact import terms
from quod.refute.exact.matrices import Matrix
from quod.refute.exact.reals import HALF, ONE, ZERO, Real, is_real
from quod.refute.exact.terms import Scalar, Term, Variable
from quod.refute.points.demands import Atom, Demands, against_known, is_part
from quod.refute.points.draws import POSITIVE, Domain, Draws, Key
from quod.tree.node import Node

_Monomial = tuple[Variable, ...]


def _monomial(term: Scalar) -> _Monomial | None:
    if isinstance(term, Variable):
        return (term,)
    if isinstance(term, Term) and term.op == "power" and term.args[1] == 2:
        return (term.args[0],) * 2 if isinstance(term.args[0], Variable) else None
    if isinstance(term, Term) and term.op == "mul" and len(term.args) == 2:
        return term.args if all(isinstance(arg, Variable) for arg in term.args) else None
    return None


def _is_simple(node: Node, names: frozenset[str]) -> bool:
    parts = node.args if node.op == "mul" else node.args[:1] if node.op == "power" else [node]
    return all(is_part(part, names) for part in parts)


@dataclass
class Pins:
    """The moments that equations fix, and for each such equation the entries that it is about."""

    raw: dict[_Monomial, Real] = field(default_factory=dict)
    central: dict[_Monomial, Real] = field(default_factory=dict)
    atoms: dict[int, set[Variable]] = field(default_factory=dict)

    def read(self, number: int, atom: Atom, names: frozenset[str]) -> None:
        found = against_known(atom.node, names) if atom.node.op == "eq" else None
        if not found or not all(_is_simple(arg, names) for arg in found[1].args):
            return
        moment, table = found[1], self.central
        sides = [atom.scope.matrix(arg).entries for arg in moment.args]
        if (moment.op, len(sides)) == ("expectation", 1):
            monomials, table = list(map(_monomial, sides[0])), self.raw
        elif (moment.op, len(sides)) in (("variance", 1), ("covariance", 2)):
            monomials = [_monomial(x * y) for x in sides[0] for y in sides[-1]]
        else:
            return
        values = atom.scope.matrix(found[2]).entries
        if None not in monomials and all(map(is_real, values)):
            for monomial, value in zip(filter(None, monomials), values, strict=True):
                table[monomial] = table[monomial[::-1]] = value
                self.atoms.setdefault(number, set()).update(monomial)

    @property
    def spread(self) -> set[Variable]:
        """The entries with a given second moment."""
        return {x for monomial in (*self.raw, *self.central) if len(monomial) == 2 for x in monomial}


def _centred(variance: Real, draws: Draws, key: Key) -> Scalar:
    """Two values, and perhaps zero besides."""
    rest = draws.pick((*key, "rest"), (ZERO, ZERO, HALF, fmpq(3, 4), fmpq(8, 9)))
    variance = variance / (1 - rest)
    root = terms.square_root(variance)
    high = draws.number((*key, "skew"), POSITIVE) * (root if type(root) is fmpq else ONE)
    chance = variance / (high * high + variance)
    weights, values = [(1 - rest) * (1 - chance), (1 - rest) * chance, rest], [-variance / high, high, ZERO]
    return Finite(weights[: 3 if rest else 2]).taking(values[: 3 if rest else 2])


def standardised(
    entries: list[Variable],
    pins: Pins,
    related: Callable[[Variable, Variable], bool],
    demands: Demands,
    draws: Draws,
) -> dict[Variable, Scalar]:
    """Means plus a triangular matrix times uncorrelated noise. Related entries may depend on each other."""

    def mean(x: Variable) -> Real:
        if (x,) in pins.raw or (x, x) in pins.raw:
            return pins.raw.get((x,), ZERO)
        domain = demands.domains[x]
        return draws.number((*demands.keys[x], "mean"), Domain(domain.low, domain.high))

    def given(x: Variable, y: Variable) -> Real | None:
        return pins.raw[x, y] - mean(x) * mean(y) if (x, y) in pins.raw else pins.central.get((x, y))

    def variance(x: Variable) -> Real:
        if (known := given(x, x)) is not None:
            return known
        least = terms.total(abs(given(x, y) or ZERO) for y in entries)
        return least + draws.number((*demands.keys[x], "variance"), POSITIVE)

    def covariance(x: Variable, y: Variable) -> Real:
        if (known := variance(x) if x is y else given(x, y)) is not None:
            return known
        if not related(x, y):
            return ZERO
        return draws.pick(("correlation",), (HALF, ONE, -HALF, -ONE, ZERO)) * min(variance(x), variance(y))

    size = len(entries)
    factors = factorised(Matrix.tabulate(size, size, lambda i, j: covariance(entries[i], entries[j])))
    gate, share = ONE, ONE
    if size > 1 and all(related(x, entries[0]) for x in entries[1:]) and draws.pick(("gate",), (False, True)):
        # A factor in common leaves the noises uncorrelated, but dependent.
        share = fmpq(1, 4)
        gate = Finite([1 - share, share]).taking([ZERO, ONE])
    noises = [gate * _centred(d / share, draws, ("noise", k)) for k, (_, d) in enumerate(factors)]
    values = combined(list(map(mean, entries)), [column for column, _ in factors], noises)
    return dict(zip(entries, values, strict=True))
