"""What every part of the grammar works with: a place in the tokens, the names in scope, and choices."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from quod.errors import LimitError, ReadError, Span
from quod.read.errors import AmbiguityError
from quod.read.limits import MAX_FACTORS_READ, MAX_NESTING
from quod.read.sizes import Sizes
from quod.read.spellings import COMMANDS
from quod.read.token import CLOSE, END, NAME, OPEN, UNKNOWN, Token
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node, Shape
from quod.tree.walk import unused_symbol

T = TypeVar("T")
Stretch = tuple[int, int]  # indices of tokens, end excluded
BRACKETS = {
    "(": ")", "[": "]", "{": "}", r"\{": r"\}", "|": "|", r"\|": r"\|", r"\langle": r"\rangle",
    r"\lceil": r"\rceil", r"\lfloor": r"\rfloor", r"\left.": r"\right|",
}  # fmt: skip
PLAIN_BRACKETS = ("(", "[", r"\{")
_SPARE_LETTERS = {"i": "ijklm", "j": "jklm", "k": "kjlm", "t": "tsuz", "u": "uzst"}


@dataclass
class Choices:
    """Which reading to take at each fork. Without them, a fork with no conventional reading is an error."""

    taken: Mapping[tuple[int, str], int] = field(default_factory=dict)
    met: dict[tuple[int, str], int] = field(default_factory=dict)  # the number of readings at each fork


@dataclass
class Work:
    """Shared by a formula and the definitions that it reads again."""

    factors: int = 0
    depth: int = 0


class Parser(ABC):
    has_guessed = False  # the shape of a variable, after which a clash of shapes refutes nothing
    partials_as_rows = False  # the other layout of a derivative by a vector

    def __init__(
        self,
        text: str,
        tokens: list[Token],
        givens: Givens,
        choices: Choices | None = None,
        work: Work | None = None,
    ) -> None:
        self.text = text
        self.tokens = tokens
        self.givens = givens
        self.choices = choices
        self.work = work or Work()
        self.sizes = Sizes()
        self.bound: dict[str, Node] = {}
        self.ranges: dict[str, tuple[Node, Node] | None] = {}  # of each bound index, where it is known
        self.stop = len(tokens)
        self.side_start = -1  # where the sum being read began
        self.end_token = Token(END, "", len(text), len(text))
        self.seek(0)

    @abstractmethod
    def expression(self) -> Node: ...

    @abstractmethod
    def term(self, ends: Callable[[], bool] | None = None) -> Node:
        """A product, up to the next `+` or `-`, or until `ends` holds between two factors."""

    @abstractmethod
    def factor(self) -> Node: ...

    @abstractmethod
    def event(self) -> Node:
        """The name of a defined statement, with its scripts."""

    @abstractmethod
    def starts_factor(self) -> bool: ...

    @abstractmethod
    def proposition(self) -> Node: ...

    @abstractmethod
    def reread(self, text: str, bound: Mapping[str, Node]) -> Node:
        """The text of a definition, read with other parameters."""

    def seek(self, place: int) -> None:
        self.at = place
        self.token = self.tokens[place] if place < self.stop else self.end_token

    def look(self, place: int) -> Token:
        return self.tokens[place] if 0 <= place < self.stop else self.end_token

    def ahead(self, distance: int = 1) -> Token:
        return self.look(self.at + distance)

    def take(self) -> Token:
        token = self.token
        self.seek(self.at + 1)
        return token

    def accept(self, *texts: str) -> bool:
        """Step over these tokens, if they come next."""
        if self.token.text != texts[0] or any(self.ahead(k).text != text for k, text in enumerate(texts)):
            return False
        self.seek(self.at + len(texts))
        return True

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"`{text}`")

    def after(self, place: int) -> int:
        """The place after this token, or after the group that it opens."""
        return max(place, self.look(place).partner) + 1

    def outer(self, stretch: Stretch | None = None) -> Iterator[int]:
        """The places outside brackets, in a stretch or from here on."""
        place, stop = stretch or (self.at, self.stop)
        while place < stop:
            yield place
            place = max(place, self.tokens[place].partner) + 1

    def find(self, texts: Container[str], stretch: Stretch | None = None) -> int | None:
        return next((place for place in self.outer(stretch) if self.tokens[place].text in texts), None)

    def split(self, stretch: Stretch, separators: Container[str] = (",",)) -> list[Stretch]:
        cuts = [place for place in self.outer(stretch) if self.tokens[place].text in separators]
        return list(zip([stretch[0], *(cut + 1 for cut in cuts)], [*cuts, stretch[1]], strict=True))

    def texts(self, stretch: Stretch) -> list[str]:
        return [token.text for token in self.tokens[stretch[0] : stretch[1]]]

    def group(self, any_closer: bool = False) -> Stretch:
        """Step over the bracketed group that starts here, and return its inside."""
        opener = self.token
        if opener.kind != OPEN:
            raise self.unexpected("a bracket")
        if not 0 <= opener.partner < self.stop:
            raise self.error(f"this `{opener.text}` is never closed")
        closer = self.tokens[opener.partner]
        if not any_closer and closer.text != BRACKETS.get(opener.text, opener.text.replace("begin", "end")):
            raise ReadError(f"`{opener.text}` is closed by `{closer.text}`", (opener.start, closer.end))
        inside = (self.at + 1, opener.partner)
        self.seek(opener.partner + 1)
        return inside

    def script(self, mark: str) -> Stretch | None:
        return self.group() if self.token.text == mark and self.accept(mark) else None

    def scripts(self) -> tuple[Stretch | None, Stretch | None]:
        """A subscript and a superscript, written in either order."""
        below, above = self.script("_"), self.script("^")
        return below or self.script("_"), above

    def within(self, stretch: Stretch, read: Callable[[], T]) -> T:
        """Read all of a stretch, and come back."""
        place, stop = self.at, self.stop
        self.stop = stretch[1]
        self.seek(stretch[0])
        try:
            result = read()
            if self.at < self.stop:
                raise self.unexpected()
            return result
        finally:
            self.stop = stop
            self.seek(place)

    def value(self, stretch: Stretch) -> Node:
        return self.within(stretch, self.expression)

    def values(self, stretch: Stretch, separators: Container[str] = (",",)) -> list[Node]:
        return [self.value(part) for part in self.split(stretch, separators)]

    def deeper(self, read: Callable[[], T]) -> T:
        """Every recursion of the grammar passes through here."""
        work = self.work
        work.depth += 1
        work.factors += 1
        try:
            if work.depth > MAX_NESTING:
                raise LimitError(f"a formula may nest at most {MAX_NESTING} levels deep", self.span(self.at))
            if work.factors > MAX_FACTORS_READ:
                raise LimitError(
                    f"reading a formula may take at most {MAX_FACTORS_READ:,} steps: state its sizes"
                )
            return read()
        finally:
            work.depth -= 1

    def span(self, first: int, stop: int | None = None) -> Span:
        """The characters from token `first` up to `stop`, or up to here."""
        if first >= len(self.tokens):
            return (max(len(self.text.rstrip()) - 1, 0), len(self.text.rstrip()))
        last = min(max(first, (self.at if stop is None else stop) - 1), len(self.tokens) - 1)
        start = self.tokens[first].start
        return (start, max(self.tokens[last].end, start))

    def error(self, message: str, first: int | None = None) -> ReadError:
        return ReadError(message, self.span(self.at if first is None else first))

    def unexpected(self, wanted: str = "") -> ReadError:
        if self.at >= len(self.tokens):
            return self.error(f"the formula ends where {wanted or 'more'} should follow")
        token = self.tokens[self.at]
        written = self.text[token.start : token.end].strip() or token.text
        if token.kind == UNKNOWN:
            return self.error(_unknown(token.text))
        if token.kind == CLOSE and token.partner < 0:
            return self.error(f"this `{written}` closes nothing")
        return self.error(f"expected {wanted}, not `{written}`" if wanted else f"unexpected `{written}`")

    def prefer(self, first: int, what: str, readings: int = 2) -> int:
        """A fork where reading 0 is the convention, and a document may mean another."""
        if self.choices is None:
            return 0
        self.choices.met[first, what] = readings
        return min(self.choices.taken.get((first, what), 0), readings - 1)

    def choose(self, first: int, advice: str, readings: int = 2) -> int:
        """A fork with no convention. The likelier readings come first."""
        if self.choices is None:
            start, end = span = self.span(first)
            raise AmbiguityError(f"`{self.text[start:end]}` can be read in more than one way: {advice}", span)
        return self.prefer(first, advice, readings)

    def knows(self, name: str) -> bool:
        return name in self.bound or name in self.givens.symbols or name in self.givens.definitions

    def resolve(self, token: Token, suffix: str = "") -> str | None:
        """The declared name that a token spells, in its own weight or else in the other."""
        if self.knows(name := token.key + suffix):
            return name
        return name if token.twin and self.knows(name := token.twin + suffix) else None

    @property
    def event_letters(self) -> set[str]:
        definitions = self.givens.definitions.items()
        return {name.partition("_")[0] for name, meaning in definitions if meaning.body.is_proposition}

    def is_new(self, token: Token) -> bool:
        return token.kind == NAME and not self.resolve(token) and not self.resolve(token, "_")

    def declared_sizes(self) -> list[Node]:
        symbols = self.givens.symbols.values()
        sizes = (size for symbol in symbols for size in (*symbol.node.shape, symbol.count))
        return list(dict.fromkeys(size for size in sizes if size is not None and size != build.ONE))

    def variable(self, name: str, shape: Shape = ()) -> Node:
        """A variable to bind. It takes another name where the symbol that it hides is still needed."""
        node = build.symbol(name, shape)
        hidden = self.givens.symbols.get(name)
        if hidden and (
            hidden.random
            or hidden.node != node
            or hidden.parameters is not None
            or (hidden.integer and any(name in size.free for size in self.declared_sizes()))
        ):
            return self.fresh(name + "'", shape)
        return node

    def fresh(self, name: str, shape: Shape = (), *beside: Node) -> Node:
        taken = {*self.givens.symbols, *self.givens.definitions, *(node.name for node in self.bound.values())}
        taken = taken.union(*(node.free for node in beside))
        spare = (other for other in _SPARE_LETTERS.get(name, "") if not {other, other + "_"} & taken)
        return unused_symbol(build.symbol(next(spare, name), shape), taken)

    def is_whole(self, node: Node) -> bool:
        """Whether the value is plainly an integer."""
        if node.op == "symbol":
            symbol = self.givens.symbols.get(node.name)
            return (
                node.name in self.ranges if node in self.bound.values() else bool(symbol and symbol.integer)
            )
        if node.op in ("add", "neg", "mul", "named"):
            return all(map(self.is_whole, node.args[:1] if node.op == "named" else node.args))
        return node.value.denominator == 1 if node.op == "number" else node.name in ("floor", "ceil", "inf")

    @contextmanager
    def binding(self, variables: Mapping[str, Node]) -> Iterator[None]:
        bound, ranges = self.bound, self.ranges
        hidden = {node.name for node in variables.values()}
        self.bound = {**bound, **variables}
        self.ranges = {name: ends for name, ends in ranges.items() if name not in hidden}
        try:
            yield
        finally:
            self.bound, self.ranges = bound, ranges


def _unknown(text: str) -> str:
    if text[:1].isdigit():
        return f"a script without braces takes only the first digit of `{text}`: write `{{{text}}}`"
    if text in ("^-", "**"):
        return "write a power with braces, as in `x^{-1}`"
    if text == "|":
        return r"these bars can pair up in more than one way: write `\left|` and `\right|`"
    if not text.startswith("\\"):
        return f"quod does not know the character `{text}`" if text.isprintable() else f"unexpected {text!a}"
    if text in COMMANDS:
        return f"quod cannot read what follows `{text}`"
    from difflib import get_close_matches

    close = get_close_matches(text, sorted(COMMANDS), n=1, cutoff=0.75) if 4 < len(text) < 30 else []
    return f"quod does not know `{text}`" + (f": did you mean `{close[0]}`?" if close else "")
