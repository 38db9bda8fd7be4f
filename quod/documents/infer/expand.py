"""Put definitions in, as few as it takes for two formulas to speak of the same things."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, lru_cache

from quod.documents.infer.conventions import conventions
from quod.documents.infer.densities import is_density
from quod.documents.infer.notes import Definition, Notes, is_special
from quod.documents.terms.binders import derivative
from quod.documents.terms.calls import SEPARATORS
from quod.documents.terms.patterns import Binding, indices, match, substitute
from quod.documents.terms.term import Kind, Row, Term, bracketed, free_names, show, sign, split, walk

_MAX_ROUNDS = 10
_MAX_TERMS = 250
_ALTERNATIVES = 3


class _Reach(Enum):
    UNSHARED = auto()  # what only one of the two formulas names
    CUSTOMS = auto()  # means, and what has a meaning by convention
    ALL = auto()


@dataclass(frozen=True)
class Pair:
    """The two sides of a step, or an equation and the one that it should follow from."""

    first: Row
    second: Row
    used: tuple[Definition, ...] = ()

    @property
    def is_doubtful(self) -> bool:
        return any(definition.is_doubtful for definition in self.used)

    @property
    def is_special_case(self) -> bool:
        """Whether it rests on a value mentioned in passing, such as `y = 1`, at which many slips vanish."""
        return any(found.is_doubtful and is_special(found.body) for found in self.used)


@lru_cache(maxsize=4096)
def identity(term: Term) -> str:
    """The same for `x_i` and `x_j`, but not for `f(x)` and `f(y)`."""
    if term.kind is Kind.NAME and not term.call:
        running = any(index[0].kind is Kind.NAME for index in indices(term))
        return term.text + "'" * term.primes + ("_" if running else show(term.sub))
    return show((term.but(sup=()),))


class Expander:
    def __init__(self, notes: Notes, kept: frozenset[str] = frozenset()) -> None:
        self._notes = notes
        self._kept = kept  # never replaced
        self._passed_over: tuple[Definition, ...] = ()
        self._matching = cache(self._find_matching)

    def versions(self, pair: Pair) -> Iterator[Pair]:
        """Likeliest first. The caller drops repeats."""
        pair = replace(pair, first=self._with_variables(pair.first), second=self._with_variables(pair.second))
        least = self._expanded(pair, _Reach.UNSHARED)
        yield least
        yield self._expanded(least, _Reach.CUSTOMS)
        most = self._expanded(least, _Reach.ALL)
        yield most
        yield pair
        for definition in list(dict.fromkeys(self._shared(least)))[: _ALTERNATIVES + 1]:
            yield self._with(least, definition)
        for first in list(dict.fromkeys(most.used))[:_ALTERNATIVES]:
            self._passed_over = ()
            other: Definition | None = first
            while other and len(self._passed_over) < _ALTERNATIVES:
                self._passed_over += (other,)
                version = self._expanded(pair, _Reach.UNSHARED)
                yield version
                other = next((found for found in version.used if found.head.text == first.head.text), None)
        self._passed_over = ()

    def _expanded(self, pair: Pair, reach: _Reach) -> Pair:
        for _ in range(_MAX_ROUNDS):
            varied = _varied(pair)
            wanted = [
                definition
                for row, other in ((pair.first, pair.second), (pair.second, pair.first))
                for definition in self._wanted(
                    row, _identities(other) if reach is _Reach.UNSHARED else set(), varied
                )
                if pair.used.count(definition) < 2
                and (reach is _Reach.UNSHARED or not definition.is_doubtful)
                and (reach is not _Reach.CUSTOMS or not definition.source or r"\bar" in definition.head.text)
            ]
            if not wanted:
                break
            # The latest may be written in terms of the others, which then need not be expanded.
            following = self._with(pair, max(wanted, key=lambda definition: definition.order))
            if sum(len(term.terms) for term in following.first + following.second) > _MAX_TERMS:
                break
            pair = following
        return pair

    def _shared(self, pair: Pair) -> Iterator[Definition]:
        wanted = self._wanted(pair.first + pair.second, set(), _varied(pair))
        return (definition for definition in wanted if not definition.is_doubtful)

    def _with(self, pair: Pair, definition: Definition) -> Pair:
        rows = [self._put(row, definition, _varied(pair)) for row in (pair.first, pair.second)]
        return Pair(self._with_variables(rows[0]), self._with_variables(rows[1]), (*pair.used, definition))

    def _wanted(
        self, row: Row, shared: set[str], hidden: frozenset[str], varying: frozenset[str] = frozenset()
    ) -> Iterator[Definition]:
        for term in row:
            definition = self._definition(term, hidden)
            if definition and (identity(term) not in shared or self._depends(definition, varying)):
                yield definition
                if term.is_derivative:
                    continue
            inside = varying | free_names(term.parts[0][:1]) if term.is_derivative else varying
            for inner in _operands(term):
                yield from self._wanted(inner, shared, hidden | {term.bound}, inside)

    def _depends(self, definition: Definition, varying: frozenset[str], depth: int = 3) -> bool:
        """Whether a derivative by one of these letters reaches into the definition."""
        if not varying or not depth:
            return False
        inner = (self._definition(term, frozenset()) for term in walk(definition.body))
        return bool(varying & free_names(definition.body)) or any(
            self._depends(other, varying, depth - 1) for other in dict.fromkeys(inner) if other
        )

    def _definition(self, term: Term, hidden: frozenset[str]) -> Definition | None:
        if term.kind in (Kind.NUMBER, Kind.SIGN, Kind.GROUP):
            return None
        if term.kind is Kind.NAME and (identity(term) in hidden or identity(term) in self._kept):
            return None
        if term.is_derivative and any(self._definition(inner, hidden) for inner in term.call if inner.call):
            return None  # the function itself is known, which beats what was said of its derivative
        return next((found for found in self._matching(term) if found not in self._passed_over), None)

    def _find_matching(self, term: Term) -> list[Definition]:
        every = [*self._notes.definitions(term.text), *conventions(term, self._notes)]
        # What was found of `J` or `X` no longer holds once that is defined anew.
        operands = [] if term.kind is Kind.NAME else [inner for inner in term.call if inner.kind is Kind.NAME]
        since = max((found.order for inner in operands for found in self._matching(inner)[:1]), default=-1)
        every = [found for found in every if found.order >= since]
        return [found for found in sorted(every, key=lambda one: one.is_doubtful) if _instance(found, term)]

    def _put(self, row: Row, definition: Definition, hidden: frozenset[str]) -> Row:
        terms = []
        for term in row:
            if all(inner.text != definition.head.text for inner in term.terms):
                terms.append(term)
                continue
            if term.is_derivative:
                term = _at_own_argument(term, definition)
            within = hidden | {term.bound}
            value = _instance(definition, term) if identity(term) not in hidden else None
            if value is not None:
                terms.append(value)
            elif is_density(term):
                terms.append(term.but(sup=self._put(term.sup, definition, within)))
            elif term.is_derivative or term.bound:
                terms.append(term.but(call=self._put(term.call, definition, within)))
            else:
                inner = term.mapped(lambda part, within=within: self._put(part, definition, within))  # type: ignore[misc]
                terms.append(inner.but(sub=term.sub))
        return tuple(terms)

    def _with_variables(self, row: Row) -> Row:
        r"""Give each bare `\nabla` the parameter of its function, or else the variable last used."""
        if not any(term.is_derivative and not term.parts[0] for term in walk(row)):
            return row
        terms = []
        for written in row:
            term = written.mapped(self._with_variables)
            if term.is_derivative and not term.parts[0]:
                heads = (
                    found.head for found in self._notes.definitions(term.call[0].text if term.call else "")
                )
                firsts = (split(head.call, *SEPARATORS)[0] for head in heads)
                parameters = next((first for first in firsts if len(first) == 1), ())
                term = term.but(parts=(parameters or self._notes.variable,))
            terms.append(term)
        return tuple(terms)


def _varied(pair: Pair) -> frozenset[str]:
    """The variables of differentiation, which stay variables whatever value the text later gives them."""
    derivatives = (term for term in walk(pair.first + pair.second) if term.is_derivative and term.parts[0])
    return frozenset(identity(term.parts[0][0]) for term in derivatives)


def _operands(term: Term) -> tuple[Row, ...]:
    if is_density(term):
        return (term.sup,)  # its arguments name variables
    return (term.call,) if term.kind is Kind.BINDER else (*term.parts, term.sup, term.call)


def _identities(row: Row) -> set[str]:
    return {identity(term) for term in walk(row) if term.kind is Kind.NAME or term.call}


def _instance(definition: Definition, use: Term) -> Term | None:
    head = definition.head
    if use.kind is Kind.NAME and use.primes and not head.primes and len(head.call) == 1 and use.call:
        return _slope(definition, use)
    binding: Binding | None = match(head, definition.body, use)
    entry: Row = ()
    if binding is None and use.kind is Kind.NAME and not use.bold and not use.call and not head.call:
        # An entry of a defined array.
        own, given = len(indices(head)), indices(use)
        by_letters = all(len(index) == 1 and index[0].kind is Kind.NAME for index in given)
        if head.bold and by_letters and len(given) > own and (own or not head.sub):
            entry = tuple(index[0] for index in given[own:])
            binding = match(head, definition.body, use.but(sub=tuple(index[0] for index in given[:own])))
    ends = {part.text for term in walk(definition.body) if term.bound for part in term.sup}
    if binding and any(letter in ends and show(value) in "ij" for letter, value in binding.items()):
        return None  # the `k` of `p_k = 1 / \sum_{i=1}^k ...` is the last, and no index
    if binding is None or (head.bold != use.bold and not entry and head.sub and not head.call):
        return None
    return bracketed(substitute(definition.body, binding)).but(sub=entry, sup=() if head.sup else use.sup)


def _slope(definition: Definition, use: Term) -> Term | None:
    """`f'(a)`, of a defined function."""
    is_name = (
        len(use.call) == 1 and use.call[0].kind is Kind.NAME and not (use.call[0].sup or use.call[0].call)
    )
    variable = use.call if is_name else definition.head.call
    value = _instance(definition, use.but(primes=0, sup=(), call=variable))
    if value is None:
        return None
    for _ in range(use.primes):
        value = derivative(variable, (value,))
    at = () if is_name else (sign(r"\mid").but(sub=(*variable, sign("="), *use.call)),)
    return bracketed((value, *at)).but(sup=use.sup)


def _at_own_argument(slope: Term, definition: Definition) -> Term:
    r"""`\partial J(\hat{w}) / \partial w` is taken by what stands in the place of `w`."""
    calls = [term for term in slope.call if term.call and term.text == definition.head.text]
    variable = slope.parts[0]
    if len(calls) != 1 or len(variable) != 1 or variable[0].text in free_names(slope.call):
        return slope
    places = zip(split(definition.head.call, *SEPARATORS), split(calls[0].call, *SEPARATORS), strict=False)
    for parameter, argument in places:
        if parameter and parameter[0].text == variable[0].text and len(argument) == 1:
            return slope.but(parts=((argument[0].but(sup=()),),))
    return slope
