"""Work out the sizes in a formula for one choice of numbers, vectors and matrices, and how badly it fits."""

from collections.abc import Hashable, Mapping
from itertools import count

from quod.documents.infer.symbols import FUNCTION, Key, Symbols
from quod.documents.terms import vocabulary as known
from quod.documents.terms.calls import EVENTS, SEPARATORS
from quod.documents.terms.term import HESSIAN, TRANSPOSE, Kind, Row, Term, show, sign, split

NUMBER, VECTOR, MATRIX, ROW_VECTOR, ENTRYWISE = range(5)
_AXES = {NUMBER: 0, VECTOR: 1, MATRIX: 2, ROW_VECTOR: 1, ENTRYWISE: 0}
STRAIN, MISFIT = 4, 10

# A size is 1, a name or numeral as text, or an unknown.
Size = Hashable
Shape = tuple[Size, Size]
SCALAR: Shape = (1, 1)
_BETWEEN = (*EVENTS, "+", "-", r"\pm", r"\succ", r"\succeq", r"\approx")
_DOTS = (sign(r"\dots"),)
_REDUCTIONS = (known.TRACE, r"\det", r"\operatorname{rank}")


class Layout:
    """`cost` adds up misfits, and what authors seldom write, such as a number to the right of a matrix."""

    def __init__(self, rows: list[Row], symbols: Symbols, kinds: Mapping[Key, int]) -> None:
        self.kinds = kinds
        self.cost = 0.0
        self.misfits = 0
        self.is_forced = False  # a symbol had to take a shape that its looks speak against
        self.arguments: dict[str, list[Shape]] = {}
        self.unbounded: list[str] = []  # the indices of sums with no end written
        self.compared: list[Row] = []  # the `i` of each `j \ne i` under a sum
        self.equated: dict[str, str] = {}  # named sizes that the formula needs to be the same
        self._symbols = symbols
        self._parent: dict[Size, Size] = {}
        self._unknowns = count()
        self._ranges: dict[str, Size] = {}
        self._layout_is_free = False
        for row in rows:
            self._sum(row)

    def axes(self, key: Key) -> list[Size]:
        """`x`, `x_i` and `x_{ij}` share their axes when they have as many in all."""
        rank = max(key.indices, 0) + _AXES[self.kinds.get(key, NUMBER)]
        return [(key.stem, rank, place) for place in range(rank)]

    def range_of(self, index: str) -> Size:
        return self.find(("index", index))

    def find(self, size: Size) -> Size:
        while size in self._parent:
            size = self._parent[size]
        return size

    def join(self, first: Size, second: Size) -> None:
        first, second = self.find(first), self.find(second)
        if first == second:
            return
        if 1 in (first, second):
            self._misfit()
            return
        if isinstance(first, str) and isinstance(second, str) and " " in first + second:
            # Sums to `n - 1` and to `n` run over one list, as long as the longer.
            first, second = sorted((first, second), key=lambda size: size.count("-") - size.count("+"))
        elif isinstance(first, str) and isinstance(second, str):
            first, second = sorted((first, second), key=lambda size: (not size.isdecimal(), size))
            if second.isdecimal():
                self._misfit()
                return
            self.equated[second] = first
            self.cost += 0.5
        elif isinstance(second, str):
            first, second = second, first
        self._parent[second] = first

    def _misfit(self) -> None:
        self.misfits += 1
        self.cost += MISFIT

    def _unknown(self) -> Size:
        return ("unknown", next(self._unknowns))

    def _same(self, first: Shape, second: Shape) -> None:
        if (
            self._layout_is_free
            and (first[0] == 1) != (second[0] == 1)
            and (first[1] == 1) != (second[1] == 1)
        ):
            second = second[::-1]
        self.join(first[0], second[0])
        self.join(first[1], second[1])

    def _scalar(self, row: Row) -> None:
        if row and self._sum(row) != SCALAR:
            self._misfit()

    def _sum(self, row: Row) -> Shape:
        result: Shape | None = None
        has_number = False
        for part in split(row, *_BETWEEN):
            if not part or part[0].text == r"\dots" or (part[0].text == "0" and len(part) == 1):
                continue
            if len(part) == 1 and part[0].kind is Kind.NUMBER and part[0].text[0].isdecimal():
                has_number = True
                self._scalar(part[0].sup)
                continue
            for factors in split(part, r"\odot", r"\circ"):
                shape = self._product(factors)
                if result and (result == SCALAR) != (shape == SCALAR) and result[1] == shape[1] == 1:
                    self.cost += STRAIN + 2  # a number added to each entry
                    result = shape if result == SCALAR else result
                else:
                    self._same(result := result or shape, shape)
        if has_number and result not in (None, SCALAR):
            self.cost += 2 if result and 1 in result else MISFIT
        return result or SCALAR

    def _product(self, row: Row) -> Shape:
        result, joint = SCALAR, ""
        terms = list(row)
        while terms:
            term = terms.pop(0)
            if term.kind is Kind.SIGN:
                joint = term.text
                continue
            if term.kind is Kind.OPERATOR and not term.call and terms:
                reach = 1 if terms[0].is_bracket or term.text != known.TRACE else len(terms)
                if terms[0].kind is Kind.OPERATOR and not terms[0].call:
                    continue
                shape, terms = self._applied(term, tuple(terms[:reach])), terms[reach:]
            else:
                shape = self._factor(term)
            if shape == SCALAR:
                self.cost += 1.5 * (
                    result != SCALAR and not joint and term.kind is Kind.NAME and not term.call
                )
            elif joint == "/":
                self._misfit()
            elif result == SCALAR:
                result = shape
            elif joint == r"\cdot" and result[1] == shape[1] == 1:
                self.join(result[0], shape[0])
                result, self.cost = SCALAR, self.cost + 0.5
            else:
                self.join(result[1], shape[0])
                result = (result[0], shape[1])
            joint = ""
        return result

    def _applied(self, operator: Term, argument: Row) -> Shape:
        if operator.text in known.OPTIMA and argument[0].is_bracket:
            return [self._sum(part) for part in split(argument[0].parts[0], ",")][-1]
        if argument[0].is_bracket and argument[0].sup and operator.text not in _REDUCTIONS:
            argument = (argument[0].but(sup=()),)
        rows, columns = shape = self._product(argument)
        if operator.text in _REDUCTIONS:
            self.cost += shape == SCALAR
            if "rank" not in operator.text:
                self.join(rows, columns)
        elif "diag" in operator.text:
            return (rows, rows) if columns == 1 else (rows, 1)
        elif shape != SCALAR:
            self.cost += 3 if 1 in shape else MISFIT
            return shape
        return SCALAR

    def _factor(self, term: Term) -> Shape:
        shape = self._base(term)
        if term.kind is Kind.BINDER or not term.sup:
            return shape
        if term.sup[-1] == TRANSPOSE:
            self.cost += (4 if term.kind is Kind.NAME else 2) * (shape == SCALAR)
            shape = shape[::-1]
            if len(term.sup) == 1:
                return shape
        else:
            self._scalar(term.sup)
        if shape != SCALAR and 1 in shape and show(term.sup) == "2":
            self.cost += 3
            return SCALAR
        self.join(*shape)
        return shape

    def _base(self, term: Term) -> Shape:
        if term.kind is Kind.NAME:
            return self._call(term) if term.call else self._name(term)
        if term.kind is Kind.BINDER:
            return self._binder(term)
        if term.kind is Kind.GROUP:
            return self._group(term)
        if term.text in known.MOMENTS:
            shapes = [self._sum(part) for part in split(split(term.call, r"\mid", ";")[0], ",")]
            return shapes[0] if term.text == known.EXPECTATION else (shapes[0][0], shapes[-1][0])
        if term.text == r"\mathbf{1}":
            return (show(term.sub) or self._unknown(), 1)
        if term.text == r"\frac":
            self._scalar(term.parts[1])
            return self._sum(term.parts[0])
        if term.text.startswith(r"\begin"):
            return self._environment(term)
        for row in (*term.parts, term.call):
            self._scalar(row)
        return SCALAR

    def _name(self, term: Term) -> Shape:
        if self._symbols.is_identity(term):
            size = show(term.sub) if len(term.sub) == 1 else self._unknown()
            return (size, size)
        key = self._symbols.key(term)
        picks = self._symbols.picks(term)
        axes = self.axes(key) if key else [self._unknown()] * len(picks)
        self._pick(picks, axes)
        rest = axes[len(picks) :]
        if key and self.kinds.get(key) == ROW_VECTOR:
            return (1, rest[0])
        return (rest[0], rest[1] if rest[1:] else 1) if rest else SCALAR

    def _pick(self, picks: list[Row], axes: list[Size]) -> None:
        for index, axis in zip(picks, axes, strict=False):
            if len(index) == 1 and index[0].kind is Kind.NAME:
                letter = index[0].text
                is_last = letter not in self._ranges and self._symbols.is_last(letter)
                self.join(letter if is_last else self._ranges.get(letter, ("index", letter)), axis)

    def _call(self, term: Term) -> Shape:
        shapes = [self._sum(part) for part in split(term.call, *SEPARATORS)]
        key = self._symbols.key(term)
        if key is None:
            if len(shapes) == 3 and known.letter_of(term.text) in ("N", "Normal"):
                self._same(shapes[0], shapes[1])
                self._same((shapes[0][0], shapes[0][0]), shapes[2])
            if "softmax" in term.text.lower() and shapes[0] == SCALAR:
                self._misfit()
            return shapes[0] if len(shapes) == 1 else SCALAR
        kind = self.kinds.get(Key(term.text, FUNCTION), NUMBER)
        if kind == ENTRYWISE:
            self.arguments[term.text] = [SCALAR] * len(shapes)
            return shapes[0]
        for first, shape in zip(self.arguments.setdefault(term.text, shapes), shapes, strict=False):
            self._same(first, shape)
        return shapes[0] if term.primes else (self.axes(key)[0], 1) if kind == VECTOR else SCALAR

    def _binder(self, term: Term) -> Shape:
        if term.is_derivative:
            variable, body = self._sum(term.parts[0]), self._sum(term.call)
            self._layout_is_free |= variable != SCALAR
            if term.text == HESSIAN:
                return (variable[0], variable[0])
            if SCALAR in (variable, body):
                return body if variable == SCALAR else variable
            self.cost += 1 if variable[1] == body[1] == 1 else MISFIT
            return (body[0], variable[0])
        if term.text not in known.RANGES:
            body = self._sum(term.call)
            return self._sum(term.parts[0]) if term.text.startswith(r"\arg") else body
        outer = dict(self._ranges)
        ends = [part.text for part in term.sup if part.kind is Kind.NAME or len(term.sup) == 1]
        is_size = bool(ends) and ends[0] not in outer and ends[0] != r"\infty" and not term.sup[0].sub
        self.unbounded += [term.bound] * (not term.sup)
        is_sum = all(
            part.text in "+-" or (part.kind <= Kind.NUMBER and not any(part.rows)) for part in term.sup
        )
        end = show(term.sup) if is_sum and len(term.sup) == 3 else "".join(ends[:1])
        self._ranges[term.bound] = end if is_size else ("index", term.bound)
        if len(term.sub) == 3 and term.sub[1].text == r"\ne":
            self.compared.append(term.sub[2:])
            self._pick([term.sub[2:]], [self._ranges[term.bound]])
        shape = self._sum(term.call)
        self._ranges = outer
        self.cost += MISFIT * (term.text == r"\prod" and shape != SCALAR)
        return shape

    def _group(self, term: Term) -> Shape:
        parts = split(term.parts[0], ",")
        shapes = [self._sum(part) for part in parts if part != _DOTS] or [SCALAR]
        rows, columns = shape = shapes[0]
        if term.text == r"\langle":
            self._same(shape, shapes[-1])
            self.cost += 2 * (shape == SCALAR)
        elif term.text == r"\|":
            self.cost += 3 * (shape == SCALAR) + (1 not in shape) * (show(term.sub) != "F")
        elif term.text == "|" and 1 not in shape:
            self.join(rows, columns)
        elif term.is_bracket and len(parts) > 1:
            size = self._length(parts)
            return (1, size) if term.sup == (TRANSPOSE,) else (size, 1)
        elif term.is_bracket and term.sub and show(term.sub) != "+":
            picks, axes = self._symbols.picks(term), [size for size in shape if size != 1]
            if len(picks) != len(axes):
                self._misfit()
            self._pick(picks, axes)
        elif term.is_bracket:
            return shape
        return SCALAR

    def _length(self, parts: list[Row]) -> Size:
        if all(part != _DOTS for part in parts):
            return str(len(parts)) if len(parts) > 1 else 1
        return self._unknown()

    def _environment(self, term: Term) -> Shape:
        lines = [split(line, "&") for line in split(term.parts[0], r"\\") if line]
        if not lines:
            return SCALAR
        if "cases" in term.text:
            shapes = [self._sum(split(line[0], ",")[0]) for line in lines]
            return next((shape for shape in shapes if shape != SCALAR), SCALAR)
        if {self._sum(cell) for line in lines for cell in line} != {SCALAR}:
            self.cost += 2
            return (self._unknown(), self._unknown() if len(lines[0]) > 1 else 1)
        size = (self._length([line[0] for line in lines]), self._length(lines[0]))
        return SCALAR if "vmatrix" in term.text else size
