"""A parser that adds to its own givens as it goes."""

from collections.abc import Callable
from dataclasses import replace

from quod.errors import ReadError
from quod.read import names, sets
from quod.read.errors import AmbiguityError, UndeclaredError
from quod.read.given.subjects import Subject, one_name, read_subjects
from quod.read.grammar import Grammar
from quod.read.limits import within_limits
from quod.read.parser import Stretch
from quod.read.spellings import VARIANTS
from quod.read.token import NAME, WORD
from quod.tree import build
from quod.tree.build import ONE
from quod.tree.givens import Definition, Symbol
from quod.tree.node import Node, Shape
from quod.tree.walk import conjuncts, unfold


class Declarer(Grammar):
    last_resort = False  # whether no other given is left to declare this one's names

    def assume(self, *facts: Node) -> None:
        parts = dict.fromkeys(within_limits(part) for fact in facts for part in conjuncts(fact))
        for part in list(parts):
            symbol = self.givens.symbols.get(part.args[0].name) if part.op == "integer" else None
            if symbol and symbol.node == part.args[0]:
                self.put(replace(symbol, integer=True))
                del parts[part]
        self.givens = self.givens.assuming(*(part for part in parts if part not in self.givens.facts))

    def put(self, symbol: Symbol) -> Symbol:
        self.givens = replace(self.givens, symbols={**self.givens.symbols, symbol.node.name: symbol})
        return symbol

    def define(self, key: str, definition: Definition) -> None:
        within_limits(definition.body)
        self.givens = replace(self.givens, definitions={**self.givens.definitions, key: definition})

    def size(self, stretch: Stretch | Node) -> Node:
        """A symbol that is used as a size is a whole number from 1 up."""
        if isinstance(stretch, Node):
            return stretch
        place = stretch[0]
        while place < stretch[1]:
            token, stop = self.tokens[place], place + 1
            if token.kind == NAME:
                while stop < stretch[1] and self.tokens[stop].text in ("_", "'"):
                    stop = self.after(stop + 1) if self.tokens[stop].text == "_" else stop + 1
                for subject in read_subjects(self, (place, stop)) or ():
                    self._whole_number(subject, is_size=stretch == (place, stop))
            place = stop
        size = unfold(self.value(stretch))
        if size.shape or (size.op == "number" and (size.value < 1 or size.value.denominator > 1)):
            raise ReadError("a size is a whole number from 1 up", self.span(*stretch))
        if self.givens.random_names(size):
            raise ReadError("a size cannot be random", self.span(*stretch))
        if size.op not in ("number", "symbol"):
            texts = set(self.texts(stretch))
            self.assume(*[build.relation("ge", size, ONE)] * ("-" in texts))
            self.assume(*[Node("integer", (size,))] * bool(texts & {"/", r"\frac", r"\sqrt"}))
        return size

    def _whole_number(self, subject: Subject, is_size: bool) -> None:
        if subject.key not in self.givens.definitions:
            known = self.givens.symbols.get(subject.key)
            node = self.declare(subject, (), integer=True).node
            if is_size or not (known and known.integer):
                self.assume(build.relation("ge", node, ONE))

    def declare(self, subject: Subject, shape: Shape, integer: bool = False, random: bool = False) -> Symbol:
        """Declare a symbol or a family, or say more of one that is declared already."""
        count = self.size(subject.last) if subject.last else None
        of_vectors = count is not None and (not shape or shape[1] == ONE)
        node_shape = build.shape_of(count, shape[0] if shape else ONE) if count and of_vectors else shape
        if count == ONE:
            raise ReadError("a family needs more than one member", self.span(*subject.stretch))
        key, symbols = subject.key, self.givens.symbols
        if key not in symbols and subject.token.twin and random:
            twin = symbols.get(subject.token.twin + subject.suffix)
            key = twin.node.name if twin and twin.node.shape == node_shape and twin.random else key
        new = Symbol(
            build.symbol(key, node_shape), integer, random, count, member_shape=shape if count else ()
        )
        old = symbols.get(key)
        if key in self.givens.definitions or (
            old and (old.node, old.count, old.parameters) != (new.node, count, None)
        ):
            raise ReadError(
                f"`{key.rstrip('_')}` is declared already, as something else", self.span(*subject.stretch)
            )
        return self.put(
            replace(new, integer=integer or old.integer, random=random or old.random) if old else new
        )

    def defer(self, subject: Subject) -> None:
        """Wait for another given to declare the subject, unless none is left that could."""
        if not self.last_resort:
            raise UndeclaredError(
                f"`{subject.key}` is not declared", self.span(*subject.stretch), subject.key
            )

    def member(self, subject: Subject, index: Node) -> Node:
        key = self.family(subject)
        if symbol := self.givens.symbols.get(key):
            return symbol.member(index) if symbol.count else build.entry(symbol.node, index)
        if key.endswith("_"):
            return names.applied(self, key, [index], subject.stretch[0])
        return build.entry(names.plain_value(self, key, subject.stretch[0]), index)

    def about(self, subject: Subject, statement: Callable[[Node], Node]) -> Node:
        """A statement about a symbol, or about each member of a family."""
        if subject.last is None:
            return statement(self.value(subject.stretch))
        count, index = self.size(subject.last), self.fresh("i")
        member = self.member(subject, index)
        with self.binding({index.name: index}):
            body = statement(member)
        return body if body == build.TRUE else build.over("forall", index, ONE, count, body)

    def family(self, subject: Subject) -> str:
        """The declared family, or else the vector, whose members a subject lists."""
        if key := self.resolve(subject.token, subject.suffix) or self.entries_of(subject):
            return key
        message = f"the family `{subject.key[:-1]}` is not declared: say what set its members are in"
        raise UndeclaredError(message, self.span(*subject.stretch), subject.key)

    def entries_of(self, subject: Subject) -> str | None:
        if not subject.last or self.resolve(subject.token, subject.suffix):
            return None
        key = self.resolve(subject.token, subject.suffix[:-1])
        return key if key and names.shape_named(self, key) == (self.size(subject.last), ONE) else None

    def is_declared(self, subject: Subject) -> bool:
        if subject.last:
            return bool(self.resolve(subject.token, subject.suffix) or self.entries_of(subject))
        if subject.token.text in VARIANTS and not self.knows(subject.token.text) and not subject.suffix:
            return False
        name = one_name(self, subject.stretch)
        if not (found := name and names.lookup(self, name)):
            return False
        key, rest = found
        if rest.below:
            tokens = self.tokens[slice(*rest.below)]
            is_label = any(token.kind == WORD or token.text == "0" or self.is_new(token) for token in tokens)
            family = self.givens.symbols.get(key)
            past_end = bool(
                family and family.count and self.texts(rest.below)[:2] == [family.count.name, "+"]
            )
            return not (is_label or past_end) and (key.endswith("_") or names.is_array(self, key))
        return not (rest.primes or rest.above or key.endswith("_"))

    def read_set(self) -> sets.Set:
        """A set, whose sizes this declares."""
        start, opener = self.at, self.token
        self.seek(self.after(start))
        below, above = self.scripts()
        sizes = above or (below if opener.text == r"\Delta" else None)
        if sizes and not (opener.kind == NAME and sets.is_sign(self, "^", sizes)):
            for stretch in sets.size_stretches(self, sizes):
                self.size(stretch)
        if start + 1 < opener.partner:
            *earlier, (last, _) = self.split((start + 1, opener.partner))
            is_range = self.texts(earlier[-1]) == [r"\dots"] if earlier else opener.text == "["
            if is_range and self.is_new(self.look(last)):
                self.size((last, last + 1))
        self.seek(start)
        return sets.read_set(self)

    def membership(self, subjects: list[Subject], values: sets.Set, random: bool = False) -> None:
        for subject in subjects:
            if subject.key not in self.givens.symbols and not random and self.is_part(subject, values.shape):
                self.assume(self.about(subject, lambda x: values.contains(self, x)))
            else:
                self.declare(subject, values.shape, values.integer, random)
                self.assume(self.about(subject, lambda x: values.conditions(self, x)))

    def is_part(self, subject: Subject, shape: Shape) -> bool:
        """Whether the subject is a definition or a part of something, with this shape."""
        if not self.is_declared(subject):
            return False
        if subject.last:
            return subject.key in self.givens.definitions or (
                not shape and self.entries_of(subject) is not None
            )
        try:
            value = self.value(subject.stretch)
        except AmbiguityError:
            return False  # beside a matrix `A`, `A_1` is another symbol
        return value.op != "symbol" and value.shape == shape
