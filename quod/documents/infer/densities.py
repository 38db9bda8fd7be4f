r"""The sum, product and Bayes rules: each `p(a \mid b)` is a ratio of joint densities."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from string import ascii_letters

from quod.documents.terms.calls import EVENTS
from quod.documents.terms.patterns import DENSITIES
from quod.documents.terms.term import Kind, Row, Term, fraction, free_names, number, show, sign, split
from quod.documents.terms.vocabulary import letter_of


def is_density(term: Term) -> bool:
    if term.kind is not Kind.NAME or not term.call:
        return False
    return term.text in DENSITIES or (
        term.text in ("f", r"\pi", "Q") and any(part.text in (r"\mid", *EVENTS) for part in term.call)
    )


def _arguments(row: Row) -> list[Row]:
    return [part for part in split(row, ",", ";", r"\cap") if part]


def _joint(density: Term, arguments: list[Row]) -> Term:
    ordered = sorted({show(argument): argument for argument in arguments}.items())
    call = tuple(term for _, argument in ordered for term in (sign(","), *argument))[1:]
    return density.but(text=density.text.replace("P", "p"), call=call, sup=(), bold=False)


def as_joints(density: Term) -> list[Term]:
    """The numerator, and the denominator if there is a condition. What follows a semicolon is one too."""
    has_bar = any(term.text == r"\mid" for term in density.call)
    subject, *rest = split(density.call, r"\mid" if has_bar else ";")
    given = [argument for part in rest for argument in _arguments(part)]
    return [_joint(density, _arguments(subject) + given), *([_joint(density, given)] if given else [])]


class Joints:
    """The densities of one formula, which authors write with their parameters or without.

    `summed` are the indices that list all the values of a variable.
    """

    def __init__(self, terms: list[Term], summed: set[str]) -> None:
        densities = [term for term in terms if is_density(term)]
        drawn = {show(part) for term in densities for part in _arguments(split(term.call, r"\mid", ";")[0])}
        arguments = {
            show(part): part
            for term in densities
            for joint in as_joints(term)
            for part in _arguments(joint.call)
        }
        fixed = [part for text, part in arguments.items() if text not in drawn]
        fixed = [part for part in fixed if len(part) == 1 and letter_of(part[0].text) not in ascii_letters]
        # Two values of one parameter, such as the old and the new of EM, must stay apart.
        versions = Counter(
            (letter_of(part[0].text), show(part[0].sub).isdecimal() and show(part[0].sub)) for part in fixed
        )
        self._parameters = (
            set(map(show, fixed)) if all(number == 1 for number in versions.values()) else set()
        )
        outcomes: dict[str, list[Row]] = defaultdict(list)
        for part in arguments.values():
            outcomes[_variable_of(part)].append(part)
        listed = [
            parts for parts in outcomes.values() if len(parts) == 2 and not any(t.sub for t in parts[0][:1])
        ]
        self._outcomes = listed[0] if len(listed) == 1 else []
        self._marginals: dict[Term, tuple[Term, Term]] = {}
        for density in densities:
            for given in self._joints(density):
                members = [part for part in given if len(part) == 1 and summed & free_names(part[0].sub[:1])]
                if len(members) == 1:
                    rest = _joint(density, [part for part in given if part != members[0]])
                    self._marginals.setdefault(rest, (members[0][0].sub[0], _joint(density, given)))

    def _joints(self, density: Term) -> list[list[Row]]:
        return [
            [part for part in _arguments(joint.call) if show(part) not in self._parameters]
            for joint in as_joints(density)
        ]

    def ratio(self, density: Term, symbol: Callable[[Term], Term]) -> list[Row]:
        """The numerator and the denominator. A joint that lacks a variable adds up its outcomes."""
        totals: list[Row] = []
        for arguments in [*self._joints(density), []][:2]:
            joint = _joint(density, arguments)
            if self._outcomes and not any(part in self._outcomes for part in arguments):
                first, second = (symbol(_joint(density, [*arguments, outcome])) for outcome in self._outcomes)
                totals.append((first, sign("+"), second))
            elif joint in self._marginals:
                index, whole = self._marginals[joint]
                totals.append((Term(Kind.BINDER, r"\sum", ((index,),), (index,), call=(symbol(whole),)),))
            elif arguments:
                totals.append((symbol(joint),))
        return totals or [(number(1),)]


def _variable_of(event: Row) -> str:
    r"""The same for `y = 0` and `y = 1`, and for `A` and its complement."""
    if len(sides := split(event, "=")) == 2 and not free_names(sides[1]):
        return show(sides[0]) + " ="
    return re.sub(r"^\\(neg|lnot|sim) |\^\{?[cC]\}?$|^\\bar\{(.)\}$", r"\2", show(event))


def marginalised(total: Term) -> Row | None:
    """A sum over all the values of a variable that, once joints cancel, only one joint density has."""
    variable = total.bound
    powers: Counter[Term] = Counter()
    others: list[Row] = [(), ()]

    def collect(row: Row, power: int) -> bool:
        for term in row:
            if is_density(term) and not term.sup:
                for joint, direction in zip(as_joints(term), (1, -1), strict=False):
                    powers[joint] += power * direction
            elif (
                (term.text == r"\frac" or term.is_bracket)
                and not term.sup
                and variable in free_names((term,))
            ):
                if not all(
                    collect(part, power * way) for part, way in zip(term.parts, (1, -1), strict=False)
                ):
                    return False
            elif (
                term.kind is Kind.OPERATOR
                or variable in free_names((term,))
                or (term.kind is Kind.SIGN and term.text != r"\cdot")
            ):
                return False
            elif term.kind is not Kind.SIGN:
                others[power < 0] += (term,)
        return True

    if not collect(total.call, 1):
        return None
    holders = [joint for joint, power in powers.items() if power and variable in free_names(joint.call)]
    if len(holders) != 1 or powers[holders[0]] != 1:
        return None
    arguments = _arguments(holders[0].call)
    summed = [argument for argument in arguments if variable in free_names(argument)]
    if len(summed) != 1 or (len(summed[0]) == 1 and summed[0][0].text != variable and len(arguments) == 1):
        return None
    powers[holders[0]] = 0
    if rest := [argument for argument in arguments if argument not in summed]:
        powers[_joint(holders[0], rest)] += 1
    for joint, power in powers.items():
        others[power < 0] += (joint,) * abs(power)
    return (fraction(others[0] or (number(1),), others[1] or (number(1),)),)
