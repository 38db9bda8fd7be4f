"""Replace what has no value of its own, such as `p(x \\mid y)` or an unknown function, by a symbol."""

import re
from collections.abc import Iterable
from itertools import pairwise

from quod.documents.infer.densities import Joints, is_density
from quod.documents.infer.dependence import reached
from quod.documents.terms import vocabulary as known
from quod.documents.terms.calls import EVENTS, SEPARATORS
from quod.documents.terms.patterns import substitute
from quod.documents.terms.term import (
    Kind,
    Row,
    Term,
    bracketed,
    every_row,
    free_names,
    name,
    show,
    sign,
    split,
    walk,
)
from quod.errors import ReadError
from quod.tables.distributions import DISTRIBUTIONS

_SPARE = [rf"\mathcal{{{letter}}}" for letter in "ABCDFGHJKLMPQRSTVWXYZ"] + [
    rf"\check{{{letter}}}" for letter in "abcfghqrsuvwxyz"
]
_LAWS = {spelling for law in DISTRIBUTIONS.values() if law.density for spelling in law.spellings}
_BUILT_IN = frozenset({"softmax", "sigmoid", "relu", "softplus", "logit", "erf"})
_SPECIAL = frozenset({r"\Gamma", r"\Phi"})


def is_built_in(term: Term) -> bool:
    """Whether `quod.read` knows this call."""
    word = known.letter_of(term.text)
    if any(inner.text in (r"\mid", ";") for inner in term.call):
        is_word = term.text.startswith(r"\text") or term.text in (known.NORMAL, "N")
        return is_word and word.lower() in _LAWS and not any(t.text in EVENTS for t in term.call)
    single = not term.sub and not any(inner.text == "," for inner in term.call)
    return single and (term.text in _SPECIAL or word.lower() in _BUILT_IN)


def bound_letters(rows: Iterable[Row]) -> set[str]:
    return {term.bound for row in rows for term in walk(row) if term.bound}


class Opaque:
    """`coarse` hides whole integrals, moments and optima too; otherwise only what cannot be evaluated.

    `is_lossy` is set where a symbol has more freedom than what it stands for in a way that sharing it
    between the sides does not show, so that a counterexample proves nothing.
    """

    def __init__(self, rows: list[Row], coarse: bool, summed: set[str]) -> None:
        terms = [term for row in rows for term in walk(row)]
        self._coarse = coarse
        self._bound = bound_letters(rows)
        self._has_sums = not coarse and any(term.text in known.RANGES for term in terms)
        self._joints = Joints(terms, summed)
        derivatives = [term for term in terms if term.is_derivative]
        self._differentiates = (
            any(map(reached, derivatives)) and len({show(t.parts[0]) for t in derivatives}) == 1
        )
        self._logged = _logged(rows) - {term.text for term in terms if term.primes}
        taken = {known.letter_of(term.text) for term in terms}  # a terminal shows them without their style
        self._spare = iter([letter for letter in _SPARE if known.letter_of(letter) not in taken])
        self._sequences = _sequences(terms, self._bound)
        self._measures = {show(term.sub) for term in terms if term.text in known.MOMENTS}
        self._conditions = {show(_condition(term)) for term in terms if term.text in known.MOMENTS}
        self._names: dict[str, str] = {}
        self.meanings: dict[str, str] = {}
        self.positive: set[str] = set()
        self.is_lossy = False

    def row(self, row: Row, varying: frozenset[str] = frozenset()) -> Row:
        return tuple(self._term(term, varying) for term in row)

    def _term(self, term: Term, varying: frozenset[str]) -> Term:
        varies = bool(varying) and bool(varying & free_names((term.but(sup=()),)))
        if term.kind is Kind.NAME and term.call:
            return self._call(term, varying, varies)
        if term.kind is Kind.NAME and term.sub and term.text in self._sequences:
            self.is_lossy |= any(part.sub or part.call or part.text == r"\mid" for part in term.sub)
            return self._function(term.but(call=_commas(split(term.sub, ",")), sub=()), varying, "_")
        if term.is_derivative:
            return self._derivative(term, varying)
        if term.kind is Kind.COMMAND and term.text in known.ACCENTS:
            return self._symbol(term, varying)
        is_moment = term.text in known.MOMENTS
        is_hard = is_moment or (term.kind is Kind.BINDER and term.text not in known.RANGES)
        if is_hard and self._coarse and not varies:
            return self._symbol(term, varying)
        if is_moment:
            lacks_comma = (
                term.text == known.COVARIANCE and len(term.call) > 1 and len(split(term.call, ",")) == 1
            )
            is_squared = bool(term.sup) and len(split(term.call, "+", "-")) > 1  # perhaps meant inside
            self.is_lossy |= varies or len(self._measures) > 1 or lacks_comma or is_squared
            call = split(term.call, r"\mid", ";")[0] if len(self._conditions) == 1 else term.call
            self.is_lossy |= len(call) < len(term.call) and bool(
                free_names(call) & free_names(_condition(term))
            )
            return term.but(sub=(), call=self.row(call, varying), sup=self.row(term.sup, varying))
        if term.kind is Kind.BINDER:
            return self._binder(term, varying)
        # A label that is compared with an index takes the index's values, which no given here says.
        self.is_lossy |= term.text == known.INDICATOR and any(part.text in self._bound for part in term.call)
        if term.text == "|" and any(show(term.parts[0]) == meaning for meaning in self.meanings.values()):
            self.is_lossy = True
        return term.mapped(lambda inner: self.row(inner, varying))

    def _call(self, term: Term, varying: frozenset[str], varies: bool) -> Term:
        if is_built_in(term):
            if self._coarse and not varies and term.text not in _SPECIAL:
                return self._symbol(term, varying, is_positive=True)
            return term.mapped(lambda inner: self.row(inner, varying))
        has_event = any(inner.text in EVENTS for inner in term.call)
        if varies and not has_event:
            return self._function(term, varying)
        self.is_lossy |= varies
        if is_density(term):
            if self._coarse:
                return self._symbol(term, varying, is_positive=True)
            parts = tuple(
                self._joints.ratio(term, lambda joint: self._symbol(joint, varying, is_positive=True))
            )
            ratio = Term(Kind.COMMAND, r"\frac", parts) if len(parts) == 2 else parts[0][0]
            return bracketed((ratio,)).but(sup=self.row(term.sup, varying))
        is_plain = not any(inner.text in (*EVENTS, r"\mid", r"\parallel", r"\dots") for inner in term.call)
        if self._coarse or self._measures or not is_plain or any(inner.text == r"\{" for inner in term.call):
            return self._symbol(term, varying)
        return self._function(term, varying)

    def _function(self, term: Term, varying: frozenset[str], mark: str = "") -> Term:
        """A declared function has one name for each number of arguments, and takes its index as one more."""
        arguments = [part for part in split(term.call, *SEPARATORS) if part and part[0].text != r"\{"]
        running = [
            (part,)
            for part in term.sub
            if part.text in self._bound | varying or (self._has_sums and part.text in "ijkl")
        ]
        label = () if running else term.sub
        stem = term.but(call=(), sup=(), primes=0, sub=label)
        names = "".join(map(show, arguments)) if is_density(term) else ""
        key = f"{show((stem,))}{mark}/{len(arguments) + len(running)}{re.sub('_.', '', names)}"
        is_positive = term.text in self._logged
        if key not in self._names:
            self._names[key] = self._fresh(
                r"\log " * is_positive + show((stem,)) + (r"_{\cdot}" if mark else r"(\cdot)")
            )
        call = self.row(_commas(running + arguments), varying)
        value = term.but(text=self._names[key], sub=(), call=call, sup=())
        if is_positive:
            value = bracketed((Term(Kind.OPERATOR, r"\exp"), bracketed((value,))))
        return value.but(sup=self.row(term.sup, varying))

    def _derivative(self, term: Term, varying: frozenset[str]) -> Term:
        variable = term.parts[0]
        by_name = len(variable) == 1 and variable[0].kind is Kind.NAME and not variable[0].call
        if by_name and term.call and variable[0].text not in self._sequences:
            letters = reached(term)
            is_alone = len(term.call) == 1 and term.call[0].kind is Kind.NAME
            # One that its variable does not reach is 0 only beside others that it does.
            if (letters and not (self._coarse and is_alone)) or (self._differentiates and not self._coarse):
                return term.but(call=self.row(term.call, varying | letters))
        is_array = any(inner.bold for inner in variable)
        self.is_lossy |= is_array  # it may be a row in one place and a column in another
        return self._symbol(term, varying).but(bold=is_array)

    def _binder(self, term: Term, varying: frozenset[str]) -> Term:
        index = term.parts[0]
        body = self.row(term.call, varying)
        self.is_lossy |= term.text in known.OPTIMA  # its constraints are often left to the prose
        if term.text in known.RANGES and any(part.text == r"\in" for part in term.sub):
            weight = self._symbol(name(r"\mathbf{1}").but(call=term.sub), varying, is_positive=True)
            body = (
                (weight, bracketed(body)) if term.text == r"\sum" else (bracketed(body).but(sup=(weight,)),)
            )
            return term.but(sub=index, sup=(), call=body)
        return term.but(call=body)

    def _symbol(self, term: Term, varying: frozenset[str], is_positive: bool = False) -> Term:
        """It carries the term's indices, so that `p(x_i)` and `p(x_j)` are members of one family."""
        whole = term if term.kind is Kind.BINDER else term.but(sup=())
        free = free_names((whole,))
        scripts = {part.text for inner in walk((whole,)) for part in inner.sub}
        letters = [
            letter
            for letter in dict.fromkeys(inner.text for inner in walk((whole,)))
            if letter in free
            and (letter in self._bound or (self._has_sums and letter in scripts and letter in "ijkl"))
        ]
        numbered = {letter: (name(f"#{place}"),) for place, letter in enumerate(letters)}
        key = show(substitute((whole,), numbered))
        if key not in self._names:
            self._names[key] = self._fresh(show((whole,)))
        if is_positive:
            self.positive.add(self._names[key])
        symbol = name(self._names[key], tuple(map(name, letters))).but(bold=term.bold)
        if len(letters) > 2:
            symbol = name(symbol.text).but(call=_commas([(part,) for part in symbol.sub]))
            symbol = (
                bracketed((Term(Kind.OPERATOR, r"\exp"), bracketed((symbol,)))) if is_positive else symbol
            )
        return symbol if term.kind is Kind.BINDER else symbol.but(sup=self.row(term.sup, varying))

    def _fresh(self, meaning: str) -> str:
        letter = next(self._spare, None)
        if letter is None:
            raise ReadError("the step has too many unknown functions")
        self.meanings[letter] = meaning
        return letter


def _condition(moment: Term) -> Row:
    return moment.call[len(split(moment.call, r"\mid", ";")[0]) :]


def _logged(rows: list[Row]) -> set[str]:
    """The names whose logarithm is taken, alone or in a product."""
    arguments = [
        second.parts[0] if second.is_bracket else (second,)
        for row in every_row(rows)
        for first, second in pairwise(row)
        if first.text in (r"\log", r"\ln")
    ]
    return {term.text for row in arguments if len(split(row, "-")) == 1 for term in row}


def _commas(parts: list[Row]) -> Row:
    return tuple(term for part in parts for term in (sign(","), *part))[1:]


def _sequences(terms: list[Term], bound: set[str]) -> set[str]:
    """The letters whose index may leave `1, ..., n`, as in `x_{i-1}`: they are functions of it."""
    from_zero = {term.bound for term in terms if term.bound and show(term.sub[1:]) == "= 0"}
    return {
        term.text
        for term in terms
        if term.kind is Kind.NAME
        and not term.call
        and free_names(term.sub) & bound
        and any(part.text in ("+", "-", *from_zero) or part.sub or part.call for part in term.sub)
    }
