"""Numbers that depend on unknowns, as graphs of scalar operations.

Evaluating a tree with an unknown for a symbol gives a term, which can then be differentiated, integrated or
minimised. A condition is a number too: 1 where it holds, and 0 where it does not.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count
from typing import Any, TypeAlias

from flint import arb, fmpq

from quod.refute.exact import reals
from quod.refute.exact.meter import NoValue, Singular, Unknown, meter, spend
from quod.refute.exact.reals import LOG_OF_ZERO, ONE, ZERO, Infinite, is_exactly, is_real, settle

Scalar: TypeAlias = Any  # a real, an infinity or a term
CONDITIONS = ("positive", "zero")
_serials = count()


class Term:
    """Besides `reals.FUNCTIONS`: add, mul, select(condition, a, b), table(index from 0, ...), undefined."""

    __slots__ = ("args", "op", "unknowns")

    def __init__(self, op: str, args: tuple[Scalar, ...] = ()) -> None:
        spend(3)
        self.op = op
        self.args = args
        self.unknowns: frozenset[Variable] = frozenset().union(*map(unknowns_of, args))

    def __add__(self, other: Scalar) -> Scalar:
        return total((self, other))

    def __mul__(self, other: Scalar) -> Scalar:
        return product((self, other))

    def __neg__(self) -> Scalar:
        return product((-ONE, self))

    def __sub__(self, other: Scalar) -> Scalar:
        return total((self, -other))

    def __rsub__(self, other: Scalar) -> Scalar:
        return total((other, -self))

    __radd__, __rmul__ = __add__, __mul__


class Variable(Term):
    __slots__ = ("positive", "serial")

    def __init__(self, positive: bool = False) -> None:
        super().__init__("variable")
        self.unknowns = frozenset({self})
        self.positive = positive
        self.serial = next(_serials)

    def square(self) -> Scalar | None:
        """Its square in other unknowns, if it is tied to them."""
        return None


class Deferred(Term):
    """An integral, series or optimum that waits for the values of other unknowns."""

    __slots__ = ("resume", "slope")

    def __init__(
        self,
        args: tuple[Scalar, ...],
        bound: Iterable[Variable],
        resume: Callable[..., Scalar],
        slope: Callable[[Variable], Scalar] | None = None,
    ) -> None:
        super().__init__("deferred", args)
        self.unknowns -= frozenset(bound)
        self.resume = resume
        self.slope = slope


_NONE: frozenset[Variable] = frozenset()


def unknowns_of(x: Scalar) -> frozenset[Variable]:
    return x.unknowns if isinstance(x, Term) else _NONE


def in_order(unknowns: Iterable[Variable]) -> list[Variable]:
    """Sets iterate by address, which would make results differ from run to run."""
    return sorted(unknowns, key=lambda unknown: unknown.serial)


def _split(parts: Iterable[Scalar], op: str) -> tuple[list[Scalar], list[Term]]:
    numbers: list[Scalar] = []
    terms: list[Term] = []
    for part in parts:
        if not isinstance(part, Term):
            numbers.append(part)
        elif part.op == op and len(part.args) < 8:
            for inner in part.args:
                (terms if isinstance(inner, Term) else numbers).append(inner)
        else:
            terms.append(part)
    return numbers, terms


def _joined(op: str, constant: Scalar, terms: list[Term], neutral: Scalar) -> Scalar:
    constant = settle(constant)
    if not terms:
        return constant
    if is_exactly(reals.finite(constant), neutral):
        return terms[0] if len(terms) == 1 else Term(op, tuple(terms))
    return Term(op, (constant, *terms))


def total(parts: Iterable[Scalar]) -> Scalar:
    numbers, terms = _split(parts, "add")
    return _joined("add", sum(numbers, ZERO), terms, ZERO)


def product(parts: Iterable[Scalar]) -> Scalar:
    numbers, terms = _split(parts, "mul")
    constant = ONE
    for number in numbers:
        constant = constant * number
        if len(numbers) > 8:
            constant = settle(constant)
    return ZERO if is_exactly(constant, ZERO) else _joined("mul", constant, terms, ONE)


def apply(name: str, *args: Scalar) -> Scalar:
    if not all(map(is_real, args)):
        for arg in args:
            if not isinstance(arg, Term):
                reals.finite(arg)
        return Term(name, args)
    if name not in reals.FUNCTIONS:
        raise Unknown(f"the function {name} cannot be evaluated")
    result = settle(reals.FUNCTIONS[name](*args))
    return Term(name, args) if type(result) is arb and meter().symbolic else result


def power(base: Scalar, exponent: Scalar | int) -> Scalar:
    exponent = fmpq(exponent) if isinstance(exponent, int) else exponent
    if isinstance(base, Term) and type(exponent) is fmpq and exponent in (0, 1):
        return base if exponent else ONE
    return apply("power", base, exponent)


def divide(numerator: Scalar, denominator: Scalar) -> Scalar:
    return product((power(denominator, -ONE), numerator))


def square_root(x: Scalar) -> Scalar:
    return power(x, reals.HALF)


def greater(a: Scalar, b: Scalar) -> Scalar:
    """1[a > b]. That of a maximum or minimum is taken apart, which shows when events are independent."""
    if isinstance(a, Term) and a.op in ("max", "min"):
        return (any_of if a.op == "max" else product)([greater(part, b) for part in a.args])
    if isinstance(b, Term) and b.op in ("max", "min"):
        return (any_of if b.op == "min" else product)([greater(a, part) for part in b.args])
    if isinstance(a, Infinite) or isinstance(b, Infinite):
        return ONE if a is not b and (a is reals.INFINITY or b is reals.MINUS_INFINITY) else ZERO
    return apply("positive", a - b)


def equal(a: Scalar, b: Scalar) -> Scalar:
    if isinstance(a, Infinite) or isinstance(b, Infinite):
        return ONE if a is b else ZERO
    return apply("zero", a - b)


def any_of(conditions: Iterable[Scalar]) -> Scalar:
    return ONE - product(ONE - condition for condition in conditions)


def select(condition: Scalar, then: Callable[[], Scalar], otherwise: Callable[[], Scalar]) -> Scalar:
    """A branch is evaluated only if it may be taken."""
    if type(condition) is fmpq:
        return then() if condition else otherwise()
    if isinstance(condition, Term):
        return Term("select", (condition, _or_undefined(then), _or_undefined(otherwise)))
    try:
        return reals.ball(reals.finite(then()), reals.finite(otherwise()))
    except NoValue as error:
        raise Unknown("a condition could not be decided") from error


def undefined() -> Scalar:
    raise Singular("none of the cases applies")


def _or_undefined(branch: Callable[[], Scalar]) -> Scalar:
    try:
        result = branch()
    except NoValue:
        return Term("undefined")
    return Term("undefined") if result is LOG_OF_ZERO or isinstance(result, Infinite) else result


def rebuild(term: Term, args: list[Scalar]) -> Scalar:
    """The term's operation, on other arguments."""
    match term.op:
        case "add":
            return total(args)
        case "mul":
            return product(args)
        case "select":
            return select(args[0], lambda: args[1], lambda: args[2])
        case "table":
            if isinstance(args[0], Term):
                return Term("table", tuple(args))
            if not 0 <= reals.whole(args[0]) < len(args) - 1:
                raise Unknown("an index is out of range")
            return args[1 + reals.whole(args[0])]
    return term.resume(*args) if isinstance(term, Deferred) else apply(term.op, *args)


def substitution(values: Mapping[Any, Scalar]) -> Callable[[Scalar], Scalar]:
    """A function that replaces unknowns or whole subterms, and shares its work between calls."""
    done: dict[Term, Scalar] = dict(values)
    touched = frozenset().union(*map(unknowns_of, values))

    def visit(term: Scalar) -> Scalar:
        if not isinstance(term, Term):
            return term
        if term not in done:
            if term.op == "undefined":
                undefined()
            if term.unknowns and touched.isdisjoint(term.unknowns):
                return term
            spend(4)
            args = term.args
            if term.op == "variable":
                done[term] = term
            elif term.op == "select":
                done[term] = select(visit(args[0]), lambda: visit(args[1]), lambda: visit(args[2]))
            else:
                done[term] = rebuild(term, [visit(arg) for arg in args])
        return done[term]

    return visit


def substitute(term: Scalar, values: Mapping[Any, Scalar]) -> Scalar:
    return substitution(values)(term)


def subterms(term: Scalar, unknowns: frozenset[Variable]) -> Iterator[Term]:
    """Each subterm that depends on one of the unknowns, children first."""
    seen: set[Term] = set()

    def visit(current: Scalar) -> Iterator[Term]:
        if not unknowns.isdisjoint(unknowns_of(current)) and current not in seen:
            seen.add(current)
            spend(2)
            if not isinstance(current, Deferred):
                for arg in current.args:
                    yield from visit(arg)
            yield current

    return visit(term)


def interpret(term: Scalar, values: Mapping[Any, Any], operations: Callable[..., Any]) -> Any:
    """The term in another arithmetic: `operations(op, *arguments)`, where numbers come as op "number"."""
    done = dict(values)

    def visit(current: Scalar) -> Any:
        if not isinstance(current, Term):
            return operations("number", current)
        if current not in done:
            spend(3)
            if current.op in ("deferred", "variable"):
                raise Unknown("integrals, series or optima are nested too deeply")
            if current.op == "select":  # its branches come as functions
                condition, then, otherwise = current.args
                done[current] = operations(
                    "select", visit(condition), lambda: visit(then), lambda: visit(otherwise)
                )
            else:
                done[current] = operations(current.op, *map(visit, current.args))
        return done[current]

    return visit(term)
