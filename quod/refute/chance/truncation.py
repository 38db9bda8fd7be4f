"""Means over several counts without an upper end: a finite box of outcomes, and a bound on the rest."""

from collections.abc import Callable
from itertools import product
from math import prod
from typing import Any

from flint import arb, fmpq

from quod.refute.chance.sources import Named
from quod.refute.exact import terms
from quod.refute.exact.meter import Unknown
from quod.refute.exact.reals import ONE, Real, finite, is_real, is_whole
from quod.refute.exact.terms import Scalar

_TAIL = 1e-14
_MOST_OUTCOMES = 5_000
_NO_BOUND = "a sum over several counts could not be bounded"


def _majorant(op: str, *args: Any) -> Scalar:
    """A polynomial with positive coefficients that bounds the absolute value, for counts from 0 up."""
    match op:
        case "number":
            return abs(finite(args[0]))
        case "add" | "max" | "min" | "abs":
            return terms.total(args)
        case "mul":
            return terms.product(args)
        case "positive" | "zero" | "sign" | "sin" | "cos" | "tanh" | "Phi":
            return ONE
    raise Unknown(_NO_BOUND)


def _bound(term: Scalar, counts: list[Named]) -> Scalar:
    powers = [part for part in terms.subterms(term, terms.unknowns_of(term)) if part.op == "power"]
    natural = {part: part.args for part in powers if is_whole(part.args[1]) and part.args[1] > 0}
    known = {part: terms.power(_bound(base, counts), k) for part, (base, k) in natural.items()}
    return terms.interpret(term, {**{x: x for x in counts}, **known}, _majorant)


def _head(count: Named) -> tuple[list[tuple[Real, Real]], Real]:
    """Its first values with their masses, and the mass that is left."""
    head: list[tuple[Real, Real]] = []
    left = arb(1)
    while not left < _TAIL:
        if len(head) > 300:
            raise Unknown(_NO_BOUND)
        value = count.ends[0] + len(head)
        head.append((value, arb(terms.substitute(count.density, {count: value}))))
        left -= head[-1][1]
    return head, left


def truncated(term: Scalar, counts: list[Named], mean: Callable[[Scalar], Scalar]) -> Real:
    """Outside the box, Hölder's inequality bounds the mean by E[B^4]^(1/4) Pr(outside)^(3/4)."""
    if terms.unknowns_of(term) != set(counts) or not all(is_real(p) for x in counts for p in x.parameters):
        raise Unknown(_NO_BOUND)
    heads, tails = zip(*map(_head, counts), strict=True)
    if prod(map(len, heads)) > _MOST_OUTCOMES:
        raise Unknown(_NO_BOUND)
    fourth = finite(mean(terms.power(_bound(term, counts), 4)))
    rest = arb(fourth).root(4) * arb(sum(tail.abs_upper() for tail in tails)) ** fmpq(3, 4)
    inside = arb(0)
    for cell in product(*heads):
        value = finite(terms.substitute(term, {x: k for x, (k, _) in zip(counts, cell, strict=True)}))
        inside += prod((mass for _, mass in cell), start=value)
    return inside + arb(0, 1) * rest
