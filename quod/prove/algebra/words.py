"""Products of matrix letters: rewriting by rules, transposition, and closing 1 x 1 products into atoms.

An entry is a product with unit vectors, so that index notation and matrix notation share one normal form.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import prod

from quod.prove.algebra.core import Algebra, WordRule
from quod.prove.algebra.polynomial import (
    Poly,
    Word,
    accumulate,
    by_word,
    constant,
    is_unit,
    minus,
    of_factors,
    of_word,
    plus,
    to_node,
    unit_vector,
    upright,
    word_node,
)
from quod.prove.algebra.powers import whole_power
from quod.prove.scope import is_infinite
from quod.tree import build
from quod.tree.build import ONE
from quod.tree.node import Node
from quod.tree.walk import has_moments, instance, subtrees

LARGEST_WRITTEN_SIZE = 12
_MOST_WRITTEN_TERMS = 200


def written_size(size: Node) -> int:
    """A size small enough to write every entry out, or 0."""
    return int(size.value) if size.op == "number" and size.value <= LARGEST_WRITTEN_SIZE else 0


def multiply(algebra: Algebra, first: Poly, *others: Poly) -> Poly:
    for second in others:
        first = reduced(algebra, algebra.times(first, second))
    return first


def reduced(algebra: Algebra, poly: Poly) -> Poly:
    total: Poly = {}
    for (factors, word), coefficient in poly.items():
        if not word:
            accumulate(total, {(factors, word): coefficient})
        else:
            accumulate(total, algebra.times({(factors, ()): coefficient}, of_letters(algebra, word)))
    return total


def of_letters(algebra: Algebra, word: Word) -> Poly:
    return algebra.remember(word, lambda: _normal_word(algebra, word)) if word else constant(1)


def _normal_word(algebra: Algebra, word: Word) -> Poly:
    if (changed := rewritten(algebra, word)) is not None:
        return reduced(algebra, changed)
    start = next((k for k, letter in enumerate(word) if letter.shape[0] == ONE), len(word))
    end = next((k + 1 for k in range(start, len(word)) if word[k].shape[1] == ONE), None)
    if end is None:
        return of_word(word)
    return algebra.times(_closed(algebra, word[start:end]), of_letters(algebra, word[:start] + word[end:]))


def rewritten(algebra: Algebra, word: Word) -> Poly | None:
    """After one use of a rule, if any applies."""
    algebra.scope.spend(len(word))
    for rule in rules_for(algebra, word):
        length = len(rule.word)
        for start in range(len(word) - length + 1):
            if word[start : start + length] == rule.word:
                algebra.scope.cite(rule.name)
                return algebra.times(of_word(word[:start]), rule.value, of_word(word[start + length :]))
    for start in range(len(word) - 1):
        if (joined := _joined(algebra, *word[start : start + 2])) is not None:
            return algebra.times(of_word(word[:start]), joined, of_word(word[start + 2 :]))
    return _weights_drawn_out(algebra, word)


def weights_in(word: Word) -> list[Node]:
    """The diagonal matrices inside the word's inverses."""
    inverses = (
        part for letter in word if letter.op != "symbol" for part in subtrees(letter) if part.op == "inverse"
    )
    return [part for inverse in inverses for part in subtrees(inverse) if part.op == "diag"]


def _weights_drawn_out(algebra: Algebra, word: Word) -> Poly | None:
    """The vector of the dᵢ uᵢ as D u, where an inverse holds D."""
    for position, letter in enumerate(word):
        table = upright(letter)
        for weights in weights_in(word) if table.op == "tabulate" else ():
            if weights.shape[0] != table.shape[0] or not weights.free <= table.free:
                continue
            inner, index = algebra.index(ONE, table.shape[0])
            whole, part = (inner.of(instance(t, index)) for t in (table, weights.args[0]))
            if len(whole) == len(part) == 1 and whole != part:
                have, want = (dict(next(iter(poly))[0]) for poly in (whole, part))
                if all(0 < k <= have.get(atom, 0) or have.get(atom) == k for atom, k in want.items()):
                    rest = of_factors(
                        (atom, k - want.get(atom, 0)) for atom, k in have.items() if k != want.get(atom)
                    )
                    scale = Fraction(*whole.values()) / Fraction(*part.values())
                    vector = algebra.of(
                        build.tabulate(index, table.shape[0], build.mul(scale, to_node(rest)))
                    )
                    split = algebra.times(of_word((weights,)), vector)
                    if letter.op == "transpose":
                        split = algebra.times(transposed(algebra, vector), of_word((weights,)))
                    return algebra.times(of_word(word[:position]), split, of_word(word[position + 1 :]))
    return None


def rules_for(algebra: Algebra, word: Word) -> Iterator[WordRule]:
    for letter in dict.fromkeys(word):
        if upright(letter).op == "inverse":
            yield from _inverse_rules(algebra, letter)
    for ancestor in algebra.lineage():
        yield from ancestor.word_rules


def inverted(algebra: Algebra, letter: Node) -> Poly:
    """The matrix of which the letter is the inverse."""
    matrix = algebra.of(upright(letter).args[0])
    return transposed(algebra, matrix) if letter.op == "transpose" else matrix


def _inverse_rules(algebra: Algebra, letter: Node) -> list[WordRule]:
    def find() -> list[WordRule]:
        matrix, alone = inverted(algebra, letter), of_word((letter,))
        products = algebra.times(alone, matrix), algebra.times(matrix, alone)
        rules = (oriented(algebra, minus(product, constant(1)), "A⁻¹A = I") for product in products)
        return [rule for rule in rules if rule]

    return algebra.remember(("inverse", letter), find)


def oriented(algebra: Algebra, zero: Poly, name: str, word: Word | None = None) -> WordRule | None:
    """The rule that solves `zero = 0` for a word, by default the greatest."""
    groups = by_word(zero)
    word = word or next(iter(groups), ())
    if not word or not algebra.is_nonzero(groups[word]):
        return None
    rest = {monomial: -value for monomial, value in zero.items() if monomial[1] != word}
    return WordRule(word, algebra.times(whole_power(algebra, groups[word], -1), rest), name)


def is_injection(letter: Node) -> bool:
    """A column of blocks, one the identity and the others zero: it places a block in a larger matrix."""
    return letter.op == "block"


def _joined(algebra: Algebra, left: Node, right: Node) -> Poly | None:
    """What two neighbours make together, by what they are."""
    if left.shape[1] == ONE:
        return None
    if left.op == right.op == "diag":
        return algebra.of(build.diag(build.hadamard(left.args[0], right.args[0])))
    if right.op == "matrix_power" and left == right.args[0]:
        return of_word((right, left))
    if left.op == right.op == "matrix_power" and left.args[0] == right.args[0]:
        if left == right and left.args[1] == build.HALF:
            return algebra.of(left.args[0])
        return of_word((right, left)) if right.key < left.key else None
    if (joined := _applied(algebra, left, right)) is not None:
        return joined
    if left.op == "transpose" and (left.args[0].op == "ones" or is_unit(left.args[0])):
        joined = _applied(algebra, flipped(algebra, right), left.args[0])
        return joined and transposed(algebra, joined)
    return None


def _applied(algebra: Algebra, left: Node, right: Node) -> Poly | None:
    row = left.args[0] if left.op == "transpose" else ONE
    if is_unit(right):
        index = right.args[1]
        if algebra.scope.is_random(index) and has_moments(left):
            return None
        if is_unit(row):
            return algebra.of(build.indicator(build.relation("eq", row.args[1], index)))
        if row.op == "ones":
            return constant(1)
        if row.op == "tabulate":
            return algebra.of(instance(row, index))
        if left.op == "diag":
            return algebra.times(algebra.of(instance(left.args[0], index)), of_word((right,)))
    elif right.op == "ones":
        if row.op == "ones":
            return algebra.of(row.shape[0])
        if left.op == "diag":
            return algebra.of(left.args[0])
        if is_injection(row):
            return algebra.of(build.ones(row.shape[1]))
    elif is_injection(right) and is_injection(row) and partition_of(row) == partition_of(right):
        return constant(int(row == right))
    return None


def partition_of(injection: Node) -> tuple[Node, ...]:
    return tuple(build.dimensions(part)[0] for part in injection.args)


def flipped(algebra: Algebra, letter: Node) -> Node:
    if letter.op == "transpose":
        return letter.args[0]
    return letter if _is_symmetric(algebra, letter) else build.transpose(letter)


def _is_symmetric(algebra: Algebra, letter: Node) -> bool:
    if letter.shape[0] != letter.shape[1]:
        return False
    if letter.op == "diag" or any(letter in ancestor.symmetric for ancestor in algebra.lineage()):
        return True
    if letter.op in ("inverse", "matrix_power"):
        return algebra.same(letter.args[0], build.transpose(letter.args[0]))
    if letter.op == "covariance":
        return letter.args[0] == letter.args[1]
    return letter.op == "at" and letter.args[2].op == "hessian"


def reversed_word(algebra: Algebra, word: Word) -> Word:
    return tuple(flipped(algebra, letter) for letter in reversed(word))


def transposed(algebra: Algebra, poly: Poly) -> Poly:
    return reduced(algebra, {(f, reversed_word(algebra, word)): value for (f, word), value in poly.items()})


def word_key(word: Word) -> tuple[int, list[str]]:
    return sum(letter.op == "transpose" for letter in word), [letter.key for letter in word]


def _closed(algebra: Algebra, word: Word) -> Poly:
    """A row times a column, to which no rule applies."""
    mirror = reversed_word(algebra, word)
    if (opened := opened_sum(algebra, word)) is not None:
        return opened
    inner = [k for k in range(1, len(word)) if not (is_unit(word[k]) or is_unit(upright(word[k - 1])))]
    if can_write_out(word, [word[k].shape[0] for k in inner]):
        size = word[inner[0]].shape[0]
        units = (unit_vector(size, build.number(k + 1)) for k in range(written_size(size)))
        cut = ((*word[: inner[0]], unit, build.transpose(unit), *word[inner[0] :]) for unit in units)
        return plus(*(of_letters(algebra, pieces) for pieces in cut))
    word = min(word, mirror, key=lambda w: (not is_unit(upright(w[0])), word_key(w)))
    atom = _closed_node(word)
    algebra.lexicon.words[atom] = word
    return algebra.atom(atom)


def can_write_out(word: Word, sizes: list[Node]) -> bool:
    return bool(sizes) and 0 < prod(map(written_size, sizes)) <= _MOST_WRITTEN_TERMS and not has_inverse(word)


def has_inverse(word: Word) -> bool:
    return any(upright(letter).op == "inverse" for letter in word)


def _closed_node(word: Word) -> Node:
    if not is_unit(upright(word[0])):
        return word_node(word)
    row = upright(word[0]).args[1]
    if is_unit(word[-1]):
        return build.entry(word_node(word[1:-1]), row, word[-1].args[1])
    return build.entry(word_node(word[1:]), row)


def as_sum(letter: Node) -> Node | None:
    """A letter that is given entry by entry, as the sum that it is."""
    plain = upright(letter)
    if plain.op in ("tabulate", "diag"):
        table = plain.args[0] if plain.op == "diag" else plain
        index, low, size, value = table.args
        unit = unit_vector(size, index)
        units = (unit, build.transpose(unit)) if plain.op == "diag" else (unit,)
        plain = build.over("sum", index, low, size, build.mul(value, *units))
    if plain.op != "sum" or any(map(is_infinite, plain.ends)):
        return None
    return (
        build.over("sum", plain.args[0], *plain.ends, build.transpose(plain.args[3]))
        if letter.op == "transpose"
        else plain
    )


def opened_sum(algebra: Algebra, word: Word) -> Poly | None:
    """A closed or traced word with its first sum brought outside. Beside an inverse, a sum may yet cancel."""
    if has_inverse(word):
        return None
    for position, letter in enumerate(word):
        if total := as_sum(letter):
            # Fresh, since the letters on either side come under the sum.
            index = algebra.scope.fresh()[1]
            term = build.mul(*word[:position], instance(total, index), *word[position + 1 :])
            return algebra.of(build.over("sum", index, *total.ends, build.trace(term)))
    return None


def rotations(word: Word) -> list[Word]:
    return [word[start:] + word[:start] for start in range(len(word))]
