r"""Turn a relation into plain claims: `\propto`, added constants, `O(\epsilon^2)`, and expectations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import factorial

from quod.documents.infer.bars import evaluated
from quod.documents.infer.dependence import by_inverses
from quod.documents.infer.opaque import is_built_in
from quod.documents.infer.values import with_weights
from quod.documents.terms import vocabulary as known
from quod.documents.terms.calls import SEPARATORS
from quod.documents.terms.patterns import is_of_letter, spelling
from quod.documents.terms.plain import in_words
from quod.documents.terms.term import (
    Kind,
    Row,
    Term,
    bracketed,
    free_names,
    number,
    rewrite,
    show,
    sign,
    split,
    walk,
)
from quod.errors import ReadError
from quod.tree import build
from quod.tree.node import Node

_ORDERS = ("O", r"\mathcal{O}", "o")
_CONSTANT = re.compile(r"(\\text\{)?(const(ant)?s?|cst|cte)\.?\}?", re.IGNORECASE)


@dataclass(frozen=True)
class Form:
    """`left sign right`, or with `small` the same of the sides' Taylor polynomials below that order."""

    left: Row
    sign: str
    right: Row
    note: str = ""
    small: tuple[str, int] | None = None
    is_exact: bool = True  # its failure is a failure of the relation
    is_even: bool = False  # whatever symbols its sides have


def forms(left: Row, relation: str, right: Row, subject: Row) -> Iterator[Form]:
    left, right = _with_columns(evaluated(left, right)), _with_columns(evaluated(right, left))
    left, right = with_weights(left, left + right), with_weights(right, left + right)
    left, right = by_inverses(left, left + right), by_inverses(right, left + right)
    small = _order_of(left + right)
    if small:
        left, right = _without_orders(left), _without_orders(right)
    has_constant = any(_CONSTANT.fullmatch(term.text) for term in left + right)
    if relation == r"\propto" or has_constant:
        left, right = _without_constants(left), _without_constants(right)
        operators = (
            ["+"] if has_constant else [r"\cdot", "+"]
        )  # authors write `\propto` between logarithms too
        guesses = (_up_to_constant(left, right, *guess) for guess in product(_variables(subject), operators))
        yield from (replace(form, is_exact=form.is_exact and not at) for at, form in enumerate(guesses))
        return
    is_loose = relation not in ("=", r"\equiv")
    relation = "=" if relation in (r"\equiv", r"\approx") else relation
    if relation == "=" and _is_optimum(left) and _is_optimum(right):
        yield from _objectives(left[0], right[0])
        return
    if (
        any(term.text == known.EXPECTATION for term in left + right)
        and _is_linear(left)
        and _is_linear(right)
    ):
        note = "the same holds without the expectations"
        yield Form(_pointwise(left), relation, _pointwise(right), note, small, is_exact=False)
    yield Form(left, relation, right, "", small, is_exact=not is_loose)


def _is_optimum(row: Row) -> bool:
    return len(row) == 1 and row[0].text in known.OPTIMA and bool(row[0].call)


def _objectives(first: Term, second: Term) -> Iterator[Form]:
    """Two objectives have the same optimiser when each rises wherever the other does."""
    if first.text == second.text and show(first.sub) == show(second.sub):
        is_exact = not first.text.startswith(r"\arg")
        yield Form(first.call, "=", second.call, "the objectives are equal", is_exact=is_exact)
    if first.text.startswith(r"\arg") and second.text.startswith(r"\arg"):
        variables = frozenset(
            term.text for term in walk(split(first.sub, r"\in")[0]) if term.kind is Kind.NAME
        )
        rises = tuple(
            bracketed((bracketed(row), sign("-"), bracketed(_moved(row, variables))))
            for row in (first.call, second.call)
        )
        way = r"\ge" if first.text == second.text else r"\le"
        note = "the objectives order all points alike"
        yield Form(
            rises, way, (number(0),), note, is_exact=_is_explicit(first.call, second.call), is_even=True
        )


def _is_explicit(left: Row, right: Row) -> bool:
    """Whether the right side brings in nothing new, and neither has an unknown function."""
    unknown = any(
        term.kind is Kind.NAME and term.call and not is_built_in(term) for term in walk(left + right)
    )
    return not unknown and free_names(right) <= free_names(left)


def _is_linear(row: Row) -> bool:
    """Whether each term has one expectation at most, as a factor."""
    for factors in split(row, "+", "-"):
        holders = [term for term in factors if any(inner.text in known.MOMENTS for inner in term.terms)]
        if not holders:
            continue
        moment, is_plain = holders[0], all(term.kind is not Kind.OPERATOR or term.call for term in factors)
        if len(holders) > 1 or moment.text != known.EXPECTATION or moment.sup or not is_plain:
            return False
        if len(split(moment.call, r"\mid")) > 1 or not _is_linear(moment.call):
            return False
    return True


def _pointwise(row: Row) -> Row:
    return tuple(bracketed(_pointwise(term.call)) if term.text == known.EXPECTATION else term for term in row)


def _variables(subject: Row) -> list[frozenset[str]]:
    """What a chain is a function of: the arguments of its head before any bar, or the first of them."""
    head = next((term for term in walk(subject) if term.kind is Kind.NAME and term.call), None)
    if head is None:
        raise ReadError("nothing shows which variable the constant does not depend on")
    arguments = [part for part in split(split(head.call, r"\mid", ";")[0], *SEPARATORS) if part]
    every = [
        _variable(part[0]) for part in split(head.call, *SEPARATORS) if part and part[0].kind is Kind.NAME
    ]
    leading = frozenset(_variable(part[0]) for part in arguments if part[0].kind is Kind.NAME)
    return [found for found in dict.fromkeys([leading, *(frozenset({text}) for text in every[:3])]) if found]


def _variable(term: Term) -> str:
    return term.text if is_of_letter(term) else spelling(term)


def _up_to_constant(left: Row, right: Row, variables: frozenset[str], operator: str) -> Form:
    """`f(x) / g(x)` is constant when `f(x) g(x') = f(x') g(x)`, and likewise for a difference."""
    if _moved(left + right, variables) == left + right:
        raise ReadError("nothing shows which variable the constant does not depend on")

    def joined(first: Row, second: Row) -> Row:
        return (bracketed(first), sign(operator), bracketed(second))

    note = f"up to a constant in {', '.join(map(in_words, sorted(variables)))}"
    first, second = joined(left, _moved(right, variables)), joined(_moved(left, variables), right)
    return Form(
        first, "=", second, note, is_exact=_is_explicit(left, right) and _moved(right, variables) != right
    )


def _moved(row: Row, variables: frozenset[str]) -> Row:
    """The same at another point."""

    def rename(term: Term) -> Term:
        is_named = (term.text in variables and is_of_letter(term)) or spelling(term) in variables
        is_moved = term.kind is Kind.NAME and is_named
        return term.but(text=term.text + "'") if is_moved else term

    return rewrite(row, lambda terms: tuple(map(rename, terms)))


def _without_constants(row: Row) -> Row:
    return tuple(number(0) if _CONSTANT.fullmatch(term.text) else term for term in row)


def _order_of(row: Row) -> tuple[str, int] | None:
    orders = set()
    for term in walk(row):
        if term.text in _ORDERS and term.call and (term.text != "o" or len(term.call) == 1):
            variable, *rest = term.call
            power = show(variable.sup) or "1"
            if rest or variable.kind is not Kind.NAME or variable.text in "nNTdk" or power not in "1234":
                raise ReadError("quod reads O(...) only of a power of a small number, as in O(h^2)")
            orders.add((variable.text, int(power) + (term.text == "o")))
    return min(orders, default=None)


def _without_orders(row: Row) -> Row:
    return rewrite(row, lambda terms: tuple(number(0) if t.text in _ORDERS and t.call else t for t in terms))


def truncated(claim: Node, variable: Node, order: int) -> Node:
    """The relation between the Taylor polynomials of its sides at 0."""

    def polynomial(side: Node) -> Node:
        terms = []
        for power in range(order):
            weight = [build.divide(build.power(variable, power), factorial(power))] if power else []
            terms.append(build.mul(*weight, build.at(variable, build.ZERO, side)))
            side = build.derivative(variable, side)
        return build.add(*terms)

    return claim.with_args(*map(polynomial, claim.args))


def _with_columns(row: Row) -> Row:
    r"""A row or column written with dots is a list: `(a_1, \dots, a_n)^\top`."""

    def listed(term: Term) -> Term:
        if not term.text.endswith("matrix}") or all(inner.text != r"\dots" for inner in term.parts[0]):
            return term
        lines, cells = [line for line in split(term.parts[0], r"\\") if line], split(term.parts[0], "&")
        if len(lines) > 1 and len(cells) > 1:
            return term
        items = tuple(part for item in max(lines, cells, key=len) for part in (sign(","), *item))[1:]
        column = bracketed(items).but(sup=(sign(r"\top"),))
        whole = column if len(lines) > 1 else bracketed((column,)).but(sup=column.sup)
        return bracketed((whole,)).but(sup=term.sup) if term.sup else whole

    return rewrite(row, lambda terms: tuple(map(listed, terms)))
