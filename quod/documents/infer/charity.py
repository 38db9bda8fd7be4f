"""What an author may have taken for granted, and of which letters."""

from enum import Enum, auto

from quod.documents.infer.reading import Reading
from quod.documents.infer.shapes import MATRIX, NUMBER
from quod.documents.infer.symbols import Key
from quod.documents.terms.term import TRANSPOSE, Term, every_row, show
from quod.documents.terms.vocabulary import letter_of


class Charity(Enum):
    USUAL = auto()  # numbers in (0, 1), covariances positive definite, indices distinct, independence
    SIMPLEX = auto()
    BINARY = auto()
    SIGNS = auto()
    COLUMNS = auto()
    ORTHOGONAL = auto()
    IDEMPOTENT = auto()
    CENTRED = auto()
    SAME_INDEX = auto()
    MOMENTS = auto()  # μ is the mean of what is random, and σ² its variance
    NUMBERS = auto()  # no shapes fit as written, but what holds of arrays holds of numbers too


_COVARIANCES = frozenset({"Sigma", "Lambda", "Omega", "Psi", *"SKCHQPRV"})
# The empty letter is that of a symbol which stands for something else, such as a density.
_CUSTOMS = {
    Charity.SIMPLEX: ("simplex", {"", "pi", "gamma", "alpha", "theta", "phi", "mu", "lambda", *"pqytrwIzP"}),
    Charity.BINARY: ("binary", set("ytz")),
    Charity.SIGNS: ("sign", set("yts")),
    Charity.ORTHOGONAL: ("orthogonal", set("UVQPR")),
    Charity.IDEMPOTENT: ("idempotent", set("HP")),
    Charity.CENTRED: ("centred", {"epsilon", "varepsilon", *"euzZnv"}),
}


def traits_with(charities: frozenset[Charity], key: Key, reading: Reading, is_random: bool) -> set[str]:
    uses, kind = reading.symbols.uses[key], reading.layout.kinds[key]
    letter = letter_of(uses[0].text) if r"\mathcal" not in uses[0].text else ""
    traits = set(reading.traits[key])
    is_matrix = kind == MATRIX or key.indices == 2
    is_described = bool(reading.notes.hints(uses[0].text))
    if uses[0].text in ("n", "N") and kind == NUMBER and not uses[0].sub and not is_described:
        traits.add("integer")
    if letter == "sigma" and kind == NUMBER:
        traits.add("positive")
    if letter == "Sigma" or "covariance" in traits:
        traits.add("positive definite" if is_matrix else "positive")
    if Charity.USUAL in charities and is_matrix:
        said = reading.notes.mentioned & {"symmetric", "positive definite", "positive semidefinite"}
        is_inverted = any(show(use.sup) == "- 1" for use in uses)
        if said or (
            not is_described and (letter in _COVARIANCES or is_inverted or _weighs(uses[0], reading))
        ):
            traits.add("positive definite")
    if Charity.USUAL in charities and kind == NUMBER and not is_random and "integer" not in traits:
        traits.add("chance")
    unfit = {"binary", "sign"} if "positive" in traits else set()
    unfit |= {"orthogonal", "idempotent"} if is_described or len(uses) < 2 else set()
    offered = {
        trait for charity, (trait, letters) in _CUSTOMS.items() if charity in charities and letter in letters
    }
    return traits | (offered - unfit)


def _weighs(matrix: Term, reading: Reading) -> bool:
    r"""Whether it is the `W` of `r^\top W r` or `X^\top W X`. An `A` is any matrix."""
    return matrix.text != "A" and any(
        middle.text == matrix.text and TRANSPOSE in before.sup and before.but(sup=()) == after
        for row in every_row(reading.rows)
        for before, middle, after in zip(row, row[1:], row[2:], strict=False)
    )
