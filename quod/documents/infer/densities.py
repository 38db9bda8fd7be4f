r"""The sum, product and Bayes rules: each `p(a \mid b)` is a ratio of joint densities."""

from collections import Counter

from quod.documents.terms.calls import EVENTS
from quod.documents.terms.patterns import DENSITIES
from quod.documents.terms.term import Kind, Row, Term, fraction, free_names, number, show, sign, split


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
    return density._replace(text=density.text.replace("P", "p"), call=call, sup=(), bold=False)


def as_joints(density: Term) -> list[Term]:
    """The numerator, and the denominator if there is a condition. What follows a semicolon is one too."""
    has_bar = any(term.text == r"\mid" for term in density.call)
    subject, *rest = split(density.call, r"\mid" if has_bar else ";")
    given = [argument for part in rest for argument in _arguments(part)]
    return [_joint(density, _arguments(subject) + given), *([_joint(density, given)] if given else [])]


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
            elif (term.text == r"\frac" or term.is_bracket) and not term.sup and variable in free_names((term,)):
                if not all(collect(part, power * way) for part, way in zip(term.parts, (1, -1), strict=False)):
                    return False
            elif variable in free_names((term,)) or (term.kind is Kind.SIGN and term.text != r"\cdot"):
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
