"""ID3 in exact arithmetic, and the entropy claims that a table gives rise to."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from quod.exhibits import Table

Value = str | int  # a category or an amount
Row = tuple[Value, ...]  # the features, then the label
ENTROPY = r"h(p) := -p \log_2 p - (1 - p) \log_2 (1 - p)"


@dataclass(frozen=True)
class Split:
    feature: str
    threshold: Fraction | None
    parts: dict[str, "LabelledTable"]  # by the answer that leads to each

    def __str__(self) -> str:
        return self.feature if self.threshold is None else f"{self.feature} < {float(self.threshold):g}"

    @property
    def disorder(self) -> Fraction:
        return math.prod((part.disorder for part in self.parts.values()), start=Fraction(1))


@dataclass(frozen=True)
class LabelledTable:
    """Rows with one of two labels."""

    features: tuple[str, ...]
    rows: tuple[Row, ...]

    def shown(self, title: str, label: str = "label") -> Table:
        """With a column for each row, which suits a page."""
        columns = zip((*self.features, label), *self.rows, strict=True)
        return Table(title, ["row", *map(str, range(1, len(self.rows) + 1))], list(columns))

    @property
    def counts(self) -> Counter[Value]:
        return Counter(row[-1] for row in self.rows)

    @property
    def disorder(self) -> Fraction:
        """2 to the power of (rows × entropy). It is rational, so gains are compared with no rounding."""
        return Fraction(len(self.rows) ** len(self.rows), math.prod(k**k for k in self.counts.values()))

    def splits(self) -> Iterator[Split]:
        """Every split: many ways on a category, two ways at a midpoint between adjacent amounts."""
        for column, feature in enumerate(self.features):
            values = sorted({row[column] for row in self.rows})
            amounts = [value for value in values if isinstance(value, int)]
            for low, high in pairwise(amounts):
                answers = ["yes" if int(row[column]) <= low else "no" for row in self.rows]
                yield Split(feature, Fraction(low + high, 2), self._parts(answers))
            if not amounts and len(values) > 1:
                yield Split(feature, None, self._parts([str(row[column]) for row in self.rows]))

    def _parts(self, answers: list[str]) -> dict[str, "LabelledTable"]:
        pairs = list(zip(answers, self.rows, strict=True))
        return {
            answer: LabelledTable(self.features, tuple(row for given, row in pairs if given == answer))
            for answer in sorted(set(answers))
        }

    def split(self, question: str) -> Split:
        return next(split for split in self.splits() if str(split) == question)

    def best_split(self) -> Split | None:
        """ID3's choice, with ties to the first feature and the lowest threshold; None at a leaf."""
        if len(self.counts) == 1:
            return None
        return min(self.splits(), key=lambda split: split.disorder, default=None)

    def nodes(self, depth: int = 0) -> Iterator[tuple[int, "LabelledTable", Split | None]]:
        """The nodes of the ID3 tree, parents first: each one's depth, rows and split."""
        split = self.best_split()
        yield depth, self, split
        for part in split.parts.values() if split else ():
            yield from part.nodes(depth + 1)

    def node_count(self) -> int:
        return sum(1 for _ in self.nodes())

    def questions(self) -> tuple[str, ...]:
        return tuple(str(split) for _, _, split in self.nodes() if split)

    def depth(self) -> int:
        return max(depth for depth, _, _ in self.nodes())

    def majority(self) -> Value:
        (label, most), *others = self.counts.most_common()
        return "tie" if others and others[0][1] == most else label

    def leaves(self) -> tuple[Value, ...]:
        return tuple(table.majority() for _, table, split in self.nodes() if not split)

    def predict(self, row: Row) -> Value:
        split = self.best_split()
        if split is None:
            return self.majority()
        value = row[self.features.index(split.feature)]
        answer = str(value) if split.threshold is None else "yes" if int(value) < split.threshold else "no"
        return split.parts[answer].predict(row)

    def best_accuracy(self) -> Fraction:
        """That of any classifier: rows with equal features must get one answer."""
        copies = Counter(self.rows)
        best = {row[:-1]: count for row, count in reversed(copies.most_common())}
        return Fraction(sum(best.values()), len(self.rows))

    def _entropy(self) -> str:
        share = Fraction(min(self.counts.values()), len(self.rows))
        return rf"h(\frac{{{share.numerator}}}{{{share.denominator}}})"

    def _valued(self, formula: str, disorder: Fraction) -> str:
        bits = (math.log2(disorder.numerator) - math.log2(disorder.denominator)) / len(self.rows)
        return rf"{formula} = {bits:g}" if bits in (0, 1) else rf"{formula} \approx {bits:.6f}"

    def entropy_claim(self) -> str:
        """The label's entropy in terms of ENTROPY, equated with its decimal value for the engine to check."""
        return self._valued(self._entropy(), self.disorder)

    def gain_claim(self, question: str = "") -> str:
        """Likewise the gain of a split, by default ID3's. Pure parts have no entropy, and are left out."""
        split = self.split(question or str(self.best_split()))
        terms = (
            rf" - \frac{{{len(part.rows)}}}{{{len(self.rows)}}} {part._entropy()}"
            for part in split.parts.values()
            if len(part.counts) > 1
        )
        return self._valued(self._entropy() + "".join(terms), self.disorder / split.disorder)
