"""Where brackets go, and how arithmetic and arrays are written. `latex` adds the other operators."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction

from quod.tree import build
from quod.tree.node import OPTIMA, Node


class Level(IntEnum):
    """How tightly a printed formula holds together."""

    QUANTIFIED = 0
    ARROW = 1
    OR = 2
    AND = 3
    RELATION = 4
    SUM = 5
    SIGNED = 6
    OPEN = 7  # ends in an operator that would take in a further factor
    SLASHED = 8
    PRODUCT = 9
    FRACTION = 10
    POWER = 11
    INDEXED = 12
    ATOM = 13


Printed = tuple[str, Level]
_TALL = (r"\frac", r"\sum", r"\prod", r"\int", r"\begin", r"\binom", r"\left")


def script(mark: str, text: str) -> str:
    return mark + text if len(text) == 1 else f"{mark}{{{text}}}"


def digits(value: int) -> str:
    """`str` refuses numbers of more than 4,300 digits."""
    return format(Decimal(value), "f")


def decimal(value: Fraction, places: int) -> str:
    whole = digits(abs(round(value * 10**places))).rjust(places + 1, "0")
    return "-" * (value < 0) + (f"{whole[:-places]}.{whole[-places:]}" if places else whole)


def is_family(node: Node) -> bool:
    return node.op == "symbol" and node.name.endswith("_")


def _is_negative(node: Node) -> bool:
    return node.op == "number" and node.value < 0


class Printer:
    """Each operator `op` is printed by the method `_op`."""

    def show(self, node: Node) -> Printed:
        printed: Printed = getattr(self, "_" + node.op, self.other)(node)
        return printed

    def other(self, node: Node) -> Printed:
        name = (node.name or node.op).replace("_", " ")
        return self.called(rf"\operatorname{{{name}}}", node.args)

    def text(self, node: Node, at_least: Level = Level.QUANTIFIED) -> str:
        text, level = self.show(node)
        return text if level >= at_least else self.fenced(text)

    def listed(self, nodes: Iterable[Node]) -> str:
        return ", ".join(map(self.text, nodes))

    def fenced(self, text: str, left: str = "(", right: str = ")") -> str:
        gap = " " if left[-1].isalpha() else ""
        if any(command in text for command in _TALL):
            return rf"\left{left}{gap}{text}\right{right}"
        return f"{left}{gap}{text}{right}"

    def called(self, name: str, arguments: Iterable[Node]) -> Printed:
        return name + self.fenced(self.listed(arguments)), Level.ATOM

    def fraction(self, top: Printed, bottom: Printed) -> Printed:
        return rf"\frac{{{top[0]}}}{{{bottom[0]}}}", Level.FRACTION

    def table(self, environment: str, rows: Sequence[Sequence[str]]) -> str:
        body = r" \\ ".join(" & ".join(row) for row in rows)
        return rf"\begin{{{environment}}} {body} \end{{{environment}}}"

    def name(self, name: str) -> Printed:
        name = name.removesuffix("_")
        if name.startswith("?"):
            return "?", Level.ATOM
        return (
            name,
            Level.POWER if "^" in name or "'" in name else Level.INDEXED if "_" in name else Level.ATOM,
        )

    def indices(self, indices: Sequence[Node]) -> str:
        texts = [self.text(index) for index in indices]
        return script("_", ("" if all(len(text) == 1 for text in texts) else ", ").join(texts))

    def member(self, family: str, indices: Sequence[Node]) -> Printed:
        stem, level = self.name(family)
        if level == Level.INDEXED:
            return f"{stem}^{{({self.listed(indices)})}}", Level.POWER
        return stem + self.indices(indices), min(level, Level.INDEXED)

    def subscripted(self, array: Node, subscript: str) -> Printed:
        starred = array.op == "symbol" and array.name.endswith("^*") and "_" not in array.name
        base = array.name if starred else self.text(array, Level.ATOM)
        return base + subscript, Level.POWER if starred else Level.INDEXED

    def base(self, node: Node) -> str:
        """What a power or a factorial applies to. `\\log(x)^2` has two readings."""
        is_logarithm = node.op == "log_base" or (node.op, node.name) == ("apply", "log")
        return self.fenced(self.text(node)) if is_logarithm else self.text(node, Level.INDEXED)

    def raised(self, base: Node, exponent: str) -> Printed:
        # `A_{ij}^{-1}` may be an entry of the inverse.
        of_matrix = base.op == "entry" and len(base.args) > 2 and exponent in ("-1", r"\top")
        text = self.fenced(self.text(base)) if of_matrix else self.base(base)
        return text + (r"^\top" if exponent == r"\top" else script("^", exponent)), Level.POWER

    def _number(self, node: Node) -> Printed:
        value = node.value
        if value < 0:
            return "-" + self._number(build.number(-value).located(node.span))[0], Level.SIGNED
        if value.denominator == 1:
            return digits(value.numerator), Level.ATOM
        # A decimal that somebody wrote stays one, and so does a fraction that is clumsier than its decimal.
        if node.span or value.denominator % 25 == 0:
            places = next((k for k in range(40) if 10**k % value.denominator == 0), 0)
            if places:
                return decimal(value, places), Level.ATOM
        return self.fraction((digits(value.numerator), Level.ATOM), (digits(value.denominator), Level.ATOM))

    def _symbol(self, node: Node) -> Printed:
        return self.name(node.name)

    def _constant(self, node: Node) -> Printed:
        return {"pi": r"\pi", "e": "e", "inf": r"\infty"}[node.name], Level.ATOM

    def _identity(self, node: Node) -> Printed:
        return "I" + script("_", self.text(node.shape[0])), Level.INDEXED

    def size(self, node: Node) -> str:
        sizes = node.shape[:1] if build.is_vector(node) else node.shape
        return r" \times ".join(self.text(size, Level.PRODUCT if sizes[1:] else Level.SUM) for size in sizes)

    def _ones(self, node: Node) -> Printed:
        return r"\mathbf{1}" + script("_", self.size(node)), Level.INDEXED

    def _zeros(self, node: Node) -> Printed:
        return "0", Level.ATOM

    def _add(self, node: Node) -> Printed:
        # An optimum that opens a sum would take in the other terms.
        opens_optimum = node.args[0].op in OPTIMA or node.args[0].op.endswith("_over")
        text = self.text(node.args[0], Level.PRODUCT if opens_optimum else Level.SIGNED)
        for term in node.args[1:]:
            part = self.text(term, Level.SIGNED)
            text += " - " + part[1:] if part.startswith("-") else " + " + part
        return text, Level.SUM

    def _neg(self, node: Node) -> Printed:
        return "-" + self.text(node.args[0], Level.OPEN), Level.SIGNED

    def _mul(self, node: Node) -> Printed:
        first, *others = node.args
        if _is_negative(first):
            size = [] if first.value == -1 else [build.number(-first.value)]
            return self._neg(build.neg(build.mul(*size, *others)))
        text = ""
        for place, factor in enumerate(node.args, 1):
            part, level = self.show(factor)
            if level < Level.FRACTION and not (
                level == Level.OPEN and place == len(node.args) and factor.op != "mul"
            ):
                part, level = self.fenced(part), Level.ATOM
            after_number = place > 1 and node.args[place - 2].op == "number"
            if part[0].isdigit() or (after_number and part.startswith(r"\frac")):
                text += r" \cdot " * bool(text) + part
            else:
                text += " " * bool(text) + part
        return text, min(level, Level.PRODUCT)

    def _divide(self, node: Node) -> Printed:
        return self.fraction(self.show(node.args[0]), self.show(node.args[1]))

    def _power(self, node: Node) -> Printed:
        base, exponent = node.args
        ratio = exponent.args if exponent.op == "divide" else ()
        if exponent.op == "number" and exponent.value.denominator > 1 and not exponent.span:
            return self.raised(
                base, f"{digits(exponent.value.numerator)}/{digits(exponent.value.denominator)}"
            )
        if ratio and all(part.op in ("number", "symbol") and not _is_negative(part) for part in ratio):
            return self.raised(base, "/".join(self.text(part, Level.POWER) for part in ratio))
        return self.raised(base, self.text(exponent))

    _matrix_power = _power

    def _inverse(self, node: Node) -> Printed:
        return self.raised(node.args[0], "-1")

    def _transpose(self, node: Node) -> Printed:
        (array,) = node.args
        if array.op == "row" and not is_family(array.args[0]):
            return self.subscripted(array.args[0], f"_{{{self.text(array.args[1])}, :}}")
        return self.raised(array, r"\top")

    def _hadamard(self, node: Node) -> Printed:
        return r" \odot ".join(self.text(part, Level.FRACTION) for part in node.args), Level.SLASHED

    def _entry(self, node: Node) -> Printed:
        array, *indices = node.args
        if is_family(array):
            return self.member(array.name, indices)
        if array.op == "named" and array.name.endswith("_"):
            return self.member(array.name, [*array.args[1:], *indices])
        return self.subscripted(array, self.indices(indices[1:] if array.shape[0] == build.ONE else indices))

    def _row(self, node: Node) -> Printed:
        if is_family(node.args[0]):
            return self.member(node.args[0].name, node.args[1:])
        return self._transpose(build.transpose(node))[0] + r"^\top", Level.POWER

    def _column(self, node: Node) -> Printed:
        return self.subscripted(node.args[0], f"_{{:, {self.text(node.args[1])}}}")

    def _member(self, node: Node) -> Printed:
        return self.member(node.args[0].name, node.args[1:])

    def _block(self, node: Node) -> Printed:
        return self.table("pmatrix", [list(map(self.text, row)) for row in build.blocks_of(node)]), Level.ATOM

    def _norm(self, node: Node) -> Printed:
        kind = {"inf": r"\infty", "spectral": "2"}.get(node.name, node.name)
        return self.fenced(self.text(node.args[0]), r"\lVert", r"\rVert") + script("_", kind), Level.INDEXED

    def _inner(self, node: Node) -> Printed:
        return self.fenced(self.listed(node.args), r"\langle", r"\rangle"), Level.ATOM
