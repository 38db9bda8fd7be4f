"""The entry points: givens, claims, expressions, and every reading of a document's formula."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache

from quod.errors import LimitError, ReadError, ShapeError
from quod.read import propositions
from quod.read.errors import UndeclaredError
from quod.read.escapes import refuse_eaten_backslash
from quod.read.given.declarer import Declarer
from quod.read.given.indexed import with_quantifier
from quod.read.given.statement import statement
from quod.read.given.subjects import one_name
from quod.read.grammar import Grammar
from quod.read.hiding import without_hidden_ties
from quod.read.layout import without_layout
from quod.read.limits import MAX_GIVENS, within_limits
from quod.read.names import suffix
from quod.read.parser import Choices
from quod.read.token import Token
from quod.read.tokens import tokenize
from quod.tree.givens import Givens
from quod.tree.node import Node

MOST_READINGS = 6
_MOST_ATTEMPTS = 24
_DECLARING = (
    r"\in",
    "random",
    r"\sim",
    r"\iid",
    r"\ind",
    "iid",
    ":=",
    "eigenvalues",
    "singular",
    "rows",
    "columns",
)


@lru_cache(maxsize=4096)
def _tokens(text: str) -> list[Token]:
    refuse_eaten_backslash(text)
    tokens = without_layout(tokenize(text))
    while tokens and tokens[-1].text in (".", ",", ";") and tokens[-1].partner < 0:
        tokens.pop()
    if not tokens:
        raise ReadError("the formula is empty", (0, len(text)))
    return tokens


def _claim(parser: Grammar) -> Node:
    claim = parser.settled(lambda: propositions.proposition(parser, is_claim=True))
    return without_hidden_ties(parser.givens, within_limits(claim)).located(
        parser.span(0, len(parser.tokens))
    )


def _expression(parser: Grammar) -> Node:
    return without_hidden_ties(parser.givens, within_limits(parser.settled(parser.expression)))


def read_claim(text: str, givens: Givens) -> Node:
    """A proposition; several relations in a row are a `chain`."""
    parser = Grammar(text, _tokens(text), givens)
    try:
        return _claim(parser)
    except ShapeError as error:
        # Only `\nabla` has a fixed layout, so a clash must arise in both layouts of the other derivatives.
        parser = Grammar(text, parser.tokens, givens)
        parser.partials_as_rows = True
        with suppress(ReadError):
            return _claim(parser)
        raise error from None


def read_expression(text: str, givens: Givens) -> Node:
    return _expression(Grammar(text, _tokens(text), givens))


def read_name(text: str) -> str:
    """The canonical spelling of a symbol's name."""
    parser = Grammar(text, _tokens(text), Givens())
    name = one_name(parser, (0, len(parser.tokens)))
    if name is None:
        raise ReadError("expected the name of a symbol", (0, len(text)))
    return name.token.key + suffix(parser, name)


def read_readings(text: str, givens: Givens, expression: bool = False) -> list[Node]:
    """Every reasonable reading of a formula, likeliest first. With none, the likeliest's error."""
    read: Callable[[Grammar], Node] = _expression if expression else _claim
    readings: dict[Node, None] = {}
    errors: list[ReadError] = []
    attempts: list[dict[tuple[int, str], int]] = [{}]
    for taken in attempts:
        choices = Choices(taken)
        try:
            readings[read(Grammar(text, _tokens(text), givens, choices))] = None
        except LimitError:
            raise
        except ReadError as error:
            errors.append(error)
        if len(readings) == MOST_READINGS:
            break
        for fork, count in choices.met.items():
            others = [{**taken, fork: option} for option in range(1, count) if fork not in taken]
            attempts += [other for other in others if other not in attempts][: _MOST_ATTEMPTS - len(attempts)]
    if not readings:
        raise errors[0]
    return list(readings)


def _given(text: str, base: Givens, last_resort: bool) -> Givens:
    try:
        parser = Declarer(text, _tokens(text), base)
        if not propositions.quantifier(parser) and (tokens := with_quantifier(parser)):
            parser = Declarer(text, tokens, base)
        parser.last_resort = last_resort

        def read() -> Givens:
            parser.givens = base
            statement(parser)
            return parser.givens

        return parser.settled(read)
    except ReadError as error:
        place = f", at character {error.span[0] + 1}" if error.span else ""
        shown = text if len(text) <= 200 else text[:200] + "..."
        error.cause, error.given = error.message, text
        error.message = f"in the given `{shown.strip()}`{place}: {error.message}"
        error.args = (error.message,)
        raise


def _read_all(texts: tuple[str, ...], givens: Givens) -> Givens:
    """In order, but a given that names something undeclared waits for the others."""
    if len(texts) > MAX_GIVENS:
        raise LimitError(f"a claim may have at most {MAX_GIVENS:,} givens")
    waiting, last_resort = list(texts), False
    while waiting:
        failures: list[tuple[str, UndeclaredError]] = []
        listed = [_names(text) for text in waiting[1:]]
        declared_at = {name: place for place, (_, subjects) in enumerate(listed, 1) for name in subjects}
        for place, text in enumerate(waiting):
            can_wait = declared_at and any(declared_at.get(name, 0) > place for name in _names(text)[0])
            try:
                givens = _given(text, givens, last_resort or not can_wait)
            except UndeclaredError as error:
                failures.append((text, error))
        if len(failures) == len(waiting):
            if last_resort:
                raise failures[0][1]
            last_resort = True
        waiting = [text for text, _ in failures]
    return givens


def _names(text: str) -> tuple[list[str], list[str]]:
    """All the letters of a given, and those that it lists before `\\in` or the like."""
    try:
        tokens = _tokens(text)
    except ReadError:
        return [], []  # reported when its turn comes
    verb = next((place for place, token in enumerate(tokens) if token.text in _DECLARING), 0)
    listed = [
        token
        for before, token in zip([None, *tokens], tokens[:verb], strict=False)
        if not before or before.text in (",", "and")
    ]
    return [token.text for token in tokens if token.is_name], [token.text for token in listed]


@lru_cache(maxsize=1024)
def _read_from_nothing(texts: tuple[str, ...]) -> Givens:
    return _read_all(texts, Givens())


def read_givens(texts: Iterable[str], base: Givens | None = None) -> Givens:
    """The givens of `base`, and these. An error's `given` is the text at fault, and its span lies in that."""
    return _read_from_nothing(tuple(texts)) if base is None else _read_all(tuple(texts), base)
