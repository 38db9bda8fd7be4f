"""One given: what it declares, and the facts that it adds."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from quod.errors import ReadError
from quod.read import arrays, chance, names, propositions, ranges, sets
from quod.read.definitions import read_definition
from quod.read.errors import UndeclaredError
from quod.read.grammar import Grammar
from quod.read.parser import Stretch
from quod.read.subjects import Subject, indexed_subject, one_name, read_subjects
from quod.read.token import NAME, WORD
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree import build
from quod.tree.build import ONE
from quod.tree.givens import Definition, Givens, Symbol
from quod.tree.node import BEHAVIOURS, Node, Shape
from quod.tree.walk import conjuncts, unfold

_DRAWN = (r"\sim", r"\iid", r"\ind")
_VERBS = {r"\in", ":", r"\perp", *_DRAWN, *propositions.RELATIONS}
_BOUNDS = ("<", ">", r"\le", r"\ge", r"\ne")
_OPERATOR_LETTERS = (
    "E",
    "P",
    "I",
    r"\mathbb{E}",
    r"\mathbb{P}",
    r"\mathbb{V}",
    r"\mathbf{E}",
    r"\mathbf{P}",
    r"\mathbf{1}",
)
_PARTS = ("rows", "columns", "eigenvalues", "singular")


class Declarer(Grammar):
    """Reads one given, adding to its own `givens` as it goes."""

    def given(self, base: Givens, declares_bounded: bool) -> Givens:
        self.givens, self.declares_bounded = base, declares_bounded
        self.statement()
        return self.givens

    def assume(self, *facts: Node) -> None:
        new = [part for fact in facts for part in conjuncts(fact) if part not in self.givens.facts]
        self.givens = self.givens.assuming(*dict.fromkeys(new))

    def put(self, key: str, symbol: Symbol) -> Symbol:
        self.givens = replace(self.givens, symbols={**self.givens.symbols, key: symbol})
        return symbol

    def define(self, key: str, definition: Definition) -> None:
        self.givens = replace(self.givens, definitions={**self.givens.definitions, key: definition})

    def size(self, stretch: Stretch) -> Node:
        """A symbol that is used as a size is a whole number from 1 up."""
        place = stretch[0]
        while place < stretch[1]:
            token, stop = self.tokens[place], place + 1
            if token.kind == NAME:
                while stop < stretch[1] and self.tokens[stop].text in ("_", "'"):
                    stop = self.after(stop + 1) if self.tokens[stop].text == "_" else stop + 1
                for subject in read_subjects(self, (place, stop)) or ():
                    if subject.key not in self.givens.definitions:
                        known = (
                            subject.key in self.givens.symbols and self.givens.symbols[subject.key].integer
                        )
                        node = self.declare(subject, (), integer=True).node
                        self.assume(
                            *([] if known and stretch != (place, stop) else [build.relation("ge", node, ONE)])
                        )
            place = stop
        size = unfold(self.value(stretch))
        if size.shape or (size.op == "number" and (size.value < 1 or size.value.denominator > 1)):
            raise ReadError("a size is a whole number from 1 up", self.span(*stretch))
        if size.op not in ("number", "symbol") and "-" in self.texts(stretch):
            self.assume(build.relation("ge", size, ONE))
        return size

    def declare(self, subject: Subject, shape: Shape, integer: bool = False, random: bool = False) -> Symbol:
        """Declare a symbol or a family, or say more of one that is declared already."""
        count = self.size(subject.last) if subject.last else None
        of_vectors = count is not None and (not shape or shape[1] == ONE)
        node_shape = build.shape_of(count, shape[0] if shape else ONE) if count and of_vectors else shape
        if count == ONE:
            raise ReadError("a family needs more than one member", self.span(*subject.stretch))
        key, symbols = subject.key, self.givens.symbols
        twin = (
            symbols.get(subject.token.twin + subject.suffix)
            if subject.token.twin and key not in symbols
            else None
        )
        if twin and twin.node.shape == node_shape and random and twin.random:
            key = twin.node.name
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
            key, replace(new, integer=integer or old.integer, random=random or old.random) if old else new
        )

    def about(self, subject: Subject, statement: Callable[[Node], Node]) -> Node:
        """A statement about a symbol, or about each member of a family."""
        if subject.last is None:
            return statement(self.value(subject.stretch))
        count = self.size(subject.last)
        key = self.family(subject)
        index = self.fresh("i")
        if symbol := self.givens.symbols.get(key):
            member = symbol.member(index) if symbol.count else build.entry(symbol.node, index)
        elif key.endswith("_"):
            member = names.applied(self, key, [index], subject.stretch[0])
        else:
            member = build.entry(names.plain_value(self, key, subject.stretch[0]), index)
        with self.binding({index.name: index}):
            body = statement(member)
        return body if body == build.TRUE else build.over("forall", index, ONE, count, body)

    def family(self, subject: Subject) -> str:
        """The declared family, or else the vector, whose members a subject lists."""
        if key := self.resolve(subject.token, subject.suffix) or self.entries_of(subject):
            return key
        message = rf"the family `{subject.key[:-1]}` is not declared: say what set its members are in"
        raise UndeclaredError(message, self.span(*subject.stretch), subject.key)

    def entries_of(self, subject: Subject) -> str | None:
        key = self.resolve(subject.token, subject.suffix[:-1]) if subject.last else None
        if key and subject.last and not self.resolve(subject.token, subject.suffix):
            if names.shape_named(self, key) == (self.size(subject.last), ONE):
                return key
        return None

    def is_declared(self, subject: Subject) -> bool:
        if subject.last:
            return bool(self.resolve(subject.token, subject.suffix) or self.entries_of(subject))
        name = one_name(self, subject.stretch)
        found = names.lookup(self, name) if name else None
        if not found or not name:
            return False
        key, rest = found
        if rest.below:
            counts = [
                self.tokens[p].kind != WORD
                and self.texts((p, p + 1)) != ["0"]
                and not self.is_new(self.tokens[p])
                for p in range(*rest.below)
            ]
            return all(counts) and (key.endswith("_") or names.is_array(self, key))
        return not (rest.primes or rest.above or key.endswith("_"))

    def statement(self) -> None:
        whole = (self.at, self.stop)
        parts = propositions.quantifier(self)
        stretch = parts[0] if parts else whole
        if (sign := self.find((":=",), stretch)) is not None:
            self.define(*read_definition(self, (stretch[0], sign), (sign + 1, stretch[1])))
            self.seek(self.stop)
            return
        verb = next(
            (p for p in self.outer(stretch) if self.tokens[p].text in _VERBS or self.is_prose(p)), None
        )
        if verb is not None and parts:
            if self.quantified((stretch[0], verb), (verb, stretch[1]), parts[1]):
                self.seek(self.stop)
                return
        elif verb is not None and (subjects := read_subjects(self, (whole[0], verb))):
            self.seek(verb)
            if self.predicate(subjects):
                if self.accept(",") or self.accept(";") or self.accept("and"):
                    self.deeper(self.statement)
                return
        self.seek(whole[0])
        self.constraint()

    def is_prose(self, place: int) -> bool:
        token = self.tokens[place]
        return (
            token.kind == WORD
            and token.text != "and"
            and (not token.is_name or token.text.lower() in ("psd", "spd", "pd"))
        )

    def quantified(self, subject: Stretch, predicate: Stretch, quantifier: Stretch) -> bool:
        """`x_i \\in \\mathbb{R}^d` for `i = 1, \\dots, n`, or `X_i \\sim ...` for all `i`."""
        verb, texts = self.tokens[predicate[0]].text, self.texts(quantifier)
        if verb not in (r"\in", "random", *_DRAWN, *_BOUNDS) or not texts:
            return False
        stop = quantifier[1] - (texts[-1] == r"\}")
        dots = next((p for p in range(*quantifier) if self.tokens[p].text == r"\dots"), None)
        counted = (
            dots is not None and texts[2 + (texts[1] == r"\in")] == "1" and self.look(dots + 1).text == ","
        )
        family = indexed_subject(self, subject, texts[0], (dots + 2, stop) if dots else quantifier)
        if family and counted and verb not in _DRAWN:
            return self.within(predicate, lambda: self.predicate([family]) or bool(self.seek(self.stop)))
        if not family or verb not in _DRAWN:
            return False
        if counted and family.last:
            self.size(family.last)
        header = ranges.read_header(self, quantifier)
        index = header.indices[0]
        law = ranges.with_body(
            self, header, lambda: self.within((predicate[0] + 1, predicate[1]), lambda: chance.read_law(self))
        )
        if counted:
            symbol = self.declare(family, law.shape, DISTRIBUTIONS[law.name].discrete, random=True)
        elif (
            known := self.givens.symbols.get(self.resolve(family.token, family.suffix) or "")
        ) and known.count:
            symbol = self.put(
                known.node.name,
                replace(known, random=True, integer=known.integer or DISTRIBUTIONS[law.name].discrete),
            )
        else:
            raise UndeclaredError(
                r"give the range of the index, as in `i = 1, \dots, n`", self.span(*quantifier), family.key
            )
        member = symbol.member(index.node)
        build.relation("eq", member, law)
        for fact in (Node("distributed", (member, law)), DISTRIBUTIONS[law.name].domain(*law.args)):
            self.assume(
                ranges.over(self, "forall", header, fact, subject[0])
                if index.node.name in fact.free
                else fact
            )
        if verb != r"\sim":
            self.independence([symbol.node], verb == r"\iid" and index.node.name not in law.free, subject[0])
        return True

    def predicate(self, subjects: list[Subject]) -> bool:
        """What is said of the subjects; False if it is a constraint like any other."""
        first = self.at
        while self.token.text in ("is", "are", "the"):
            self.take()
        verb = self.token.text
        if verb == r"\in" or verb == "random":
            self.membership(subjects, self.take().text == "random")
        elif verb in _DRAWN or (verb in ("iid", "independent") and self.is_law(self.at + 1)):
            self.drawn(subjects)
        elif verb == ":":
            self.function(subjects)
        elif verb in _PARTS:
            self.parts(subjects)
        elif verb == r"\perp":
            while self.accept(r"\perp"):
                pass
            self.independence(
                [*(self.value(s.stretch) for s in subjects), self.expression()], False, first, pair=True
            )
        elif found := propositions.phrases(self):
            for name in found:
                self.described(subjects, name, first)
        elif verb in propositions.RELATIONS and any(subject.last for subject in subjects):
            self.bounded(subjects)
        else:
            return False
        return True

    def is_law(self, place: int) -> bool:
        start = self.at
        self.seek(place)
        found = self.token.text == r"\sim" or chance.law_ahead(self) is not None
        self.seek(start)
        return found

    def read_set(self) -> sets.Set:
        start = self.at
        letter = self.token.kind == NAME
        inside = (start + 1, self.token.partner)
        self.seek(self.after(start))
        _, above = self.scripts()
        if above and not (letter and sets.is_sign(self, "^", above)):
            for stretch in sets.size_stretches(self, above):
                self.size(stretch)
        if not letter and inside[0] < inside[1]:
            parts = self.split(inside)
            is_range = len(parts) > 2 and self.texts(parts[-2]) == [r"\dots"]
            if (is_range or (len(parts) == 1 and self.tokens[start].text == "[")) and self.is_new(
                self.look(parts[-1][0])
            ):
                self.size((parts[-1][0], parts[-1][0] + 1))
        self.seek(start)
        return sets.read_set(self)

    def membership(self, subjects: list[Subject], random: bool) -> None:
        values = sets.Set()
        if random:
            while self.token.text in ("variable", "variables", "vector", "vectors", "matrix"):
                self.take()
        if not random or self.accept("in") or self.accept(r"\in") or self.token.text:
            values = self.read_set()
        for subject in subjects:
            own = subject.key in self.givens.symbols
            if (
                own
                or not self.is_declared(subject)
                or not self.fits(subject, values.shape)
                or (random and not subject.last)
            ):
                self.declare(subject, values.shape, values.integer, random)
                self.assume(self.about(subject, lambda x: values.conditions(self, x)))
            elif random:
                self.declare(subject, values.shape, values.integer, random)
                self.assume(self.about(subject, lambda x: values.conditions(self, x)))
            else:
                self.assume(self.about(subject, lambda x: values.contains(self, x)))

    def fits(self, subject: Subject, shape: Shape) -> bool:
        """Whether the subject is a definition or a part of something, with this shape."""
        if subject.last:
            return subject.key in self.givens.definitions or (
                not shape and self.entries_of(subject) is not None
            )
        value = self.value(subject.stretch)
        return value.op != "symbol" and value.shape == shape

    def drawn(self, subjects: list[Subject]) -> None:
        first, verb = self.at, self.take().text
        self.accept(r"\sim")
        if verb == r"\sim" and (
            self.accept("iid") or self.accept("_", "{", "iid", "}") or self.accept("^", "{", "iid", "}")
        ):
            verb = "iid"
        if self.token.text in (r"\mathcal{N}", "N") and self.ahead().text == "_":
            self.size((self.at + 3, self.after(self.at + 2) - 1))
        start = self.at
        law = chance.read_law(self)
        if self.accept("iid") or self.accept(",", "iid") or self.accept("independently"):
            verb = "iid"
        distribution = DISTRIBUTIONS[law.name]
        if law.name in ("uniform_ball", "uniform_sphere"):
            self.size((self.look(self.at - 1).partner + 1, self.at - 1))
        if self.tokens[start + 1].text == "_" and law.name == "normal":
            build.relation(
                "eq", law, build.zeros(build.shape_of(self.value((start + 3, self.after(start + 2) - 1))))
            )
        nodes = []
        for subject in subjects:
            if old := self.givens.symbols.get(self.resolve(subject.token, subject.suffix) or ""):
                if (
                    old.node.name != subject.key
                    and (old.member_shape if old.count else old.node.shape) == law.shape
                ):
                    subject = replace(subject, token=replace(subject.token, text=subject.token.twin))
                if old.node.name == subject.key:
                    build.relation("eq", law, build.zeros(old.member_shape if old.count else old.node.shape))
            nodes.append(self.declare(subject, law.shape, distribution.discrete, random=True).node)
            self.assume(self.about(subject, lambda x: Node("distributed", (x, law))))
        self.assume(distribution.domain(*law.args))
        if verb != r"\sim":
            self.independence(nodes, True, first, same_law=True)

    def independence(
        self, nodes: Sequence[Node], identical: bool, first: int, same_law: bool = False, pair: bool = False
    ) -> None:
        if not all(map(self.givens.random_names, nodes)):
            raise UndeclaredError(
                r"independence is of random symbols: declare them with `\text{ random in }`",
                self.span(0, first),
            )
        families = [node for node in nodes if node.op == "symbol" and node.name.endswith("_") and not pair]
        if pair and len(nodes) > 2:
            raise self.error(r"write `\text{ independent}` after the symbols", first)
        if identical and not same_law and (len(nodes) > 1 or not families):
            raise self.error(
                r"`iid` needs one family, such as `X_1, \dots, X_n`, or a named distribution", first
            )
        if len(nodes) > 1:
            self.assume(Node("independent", tuple(nodes)))
        for family in families:
            self.assume(Node("independent_members", (family,)))
            self.assume(*([Node("identical_members", (family,))] if identical else []))

    def described(self, subjects: list[Subject], name: str, first: int) -> None:
        if name in ("independent", "iid"):
            nodes = [self.whole(subject, name == "iid") for subject in subjects]
            pair = self.accept("of")
            if pair:
                others = read_subjects(self, (self.at, self.stop))
                nodes += [self.whole(other, False) for other in others] if others else [self.expression()]
                self.seek(self.stop if others else self.at)
            elif len(nodes) == 1 and not subjects[0].last:
                raise self.error("independence needs two symbols or a family", first)
            self.independence(nodes, name == "iid", first, pair=pair)
            if self.token.text == "random":
                self.membership(subjects, bool(self.take()))
            return
        for subject in subjects:
            function = self.givens.symbols.get(self.resolve(subject.token, subject.suffix) or "")
            if (
                function
                and function.parameters is not None
                and (name in BEHAVIOURS or "differentiable" in name)
            ):
                self.assume(
                    *([Node("function_property", (function.node,), name)] if name in BEHAVIOURS else [])
                )
            else:
                self.assume(self.about(subject, lambda x: propositions.matrix_property(self, name, x, first)))

    def whole(self, subject: Subject, iid: bool) -> Node:
        """A random symbol, or a whole random family."""
        if subject.last is None:
            return self.value(subject.stretch)
        if self.token.text == "random":
            start = self.at
            self.membership([subject], bool(self.take()))
            self.seek(start)
        symbol = self.givens.symbols.get(self.family(subject))
        if symbol is None or symbol.count != self.size(subject.last):
            raise ReadError("independence is of a whole declared family", self.span(*subject.stretch))
        return symbol.node

    def function(self, subjects: list[Subject]) -> None:
        first = self.at
        self.take()
        domains = [self.read_set()]
        while self.accept(r"\times"):
            domains.append(self.read_set())
        self.expect(r"\to")
        values = self.read_set()
        if any(
            s.integer or s.conditions(self, build.zeros(s.shape)) != build.TRUE for s in (*domains, values)
        ):
            raise self.error(
                r"quod reads functions between whole spaces, as in `\mathbb{R}^d \to \mathbb{R}`", first
            )
        for subject in subjects:
            if subject.last or self.knows(subject.key):
                raise ReadError("a function needs a single new name", self.span(*subject.stretch))
            self.put(
                subject.key,
                Symbol(build.symbol(subject.key, values.shape), parameters=tuple(d.shape for d in domains)),
            )

    def parts(self, subjects: list[Subject]) -> None:
        first, kind = self.at, self.take().text
        if kind == "singular":
            self.expect("values")
        self.expect("of")
        matrix, (subject, *others) = self.expression(), subjects
        if others or subject.last is None or not matrix.shape:
            raise self.error(
                rf"expected a family and a matrix, as in `x_1, \dots, x_n \text{{ rows of }} X`", 0
            )
        count, (rows, columns) = self.size(subject.last), matrix.shape
        if count not in {"rows": (rows,), "columns": (columns,)}.get(kind, (rows, columns)):
            raise self.error(
                f"the matrix does not have that many {kind.replace('singular', 'singular values')}", 0
            )
        if kind in ("rows", "columns"):
            index = self.fresh("i")
            part = build.row(matrix, index) if kind == "rows" else build.column(matrix, index)
            if subject.key in self.givens.symbols:
                member = self.givens.symbols[subject.key].member(index)
                self.assume(build.over("forall", index, ONE, count, build.relation("eq", member, part)))
            else:
                self.define(subject.key, Definition(part, (index,), count))
            return
        family = self.declare(subject, (), random=bool(self.givens.random_names(matrix))).node
        if kind == "eigenvalues":
            build.trace(matrix)
        self.assume(Node("eigenvalues" if kind == "eigenvalues" else "singular_values", (family, matrix)))

    def bounded(self, subjects: list[Subject]) -> None:
        """`p_1, \\dots, p_n > 0`."""
        first, op = self.at, propositions.RELATIONS[self.take().text]
        bound = self.expression()
        for subject in subjects:
            if not self.is_declared(subject):
                self.require_deferral(subject)
                self.declare(subject, ())
            flipped = self.tokens[first].text.startswith(r"\prec")
            self.assume(
                self.about(
                    subject,
                    lambda x: arrays.compare(self, op, *((bound, x) if flipped else (x, bound)), first),
                )
            )

    def require_deferral(self, subject: Subject) -> None:
        """A bound declares its symbol only when no other given does."""
        if not self.declares_bounded:
            raise UndeclaredError(
                f"`{subject.key}` is not declared", self.span(*subject.stretch), subject.key
            )

    def constraint(self) -> None:
        whole = (self.at, self.stop)
        sides = self.split(whole, _BOUNDS)
        if self.declares_bounded and len(sides) > 1 and not propositions.quantifier(self):
            for start, stop in self.split(whole, (*_BOUNDS, ",", "and")):
                squared = self.texts((stop - 4, stop)) == ["^", "{", "2", "}"]
                barred = self.look(start).text == "|" and self.look(start).partner == stop - 1
                for subject in read_subjects(self, (start + barred, stop - 4 * squared - barred)) or ():
                    if not self.is_declared(subject) and not (
                        subject.key in ("e", r"\pi") and start > whole[0]
                    ):
                        self.declare(subject, ())
        equals = self.find(("=", r"\equiv"))
        if (
            self.declares_bounded
            and equals is not None
            and self.is_new(self.token)
            and self.token.text not in _OPERATOR_LETTERS
        ):
            self.define(*read_definition(self, (whole[0], equals), (equals + 1, whole[1])))
            self.seek(self.stop)
        else:
            self.assume(self.proposition())
