"""Symbols described in words: "a symmetric matrix $A$", "where $X$ and $Y$ are independent"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from quod.documents.prose.passages import FORMULA, Sentence

_TRAITS = {
    "matrix": r"matri(?:x|ces)",
    "vector": r"vectors?",
    "number": r"scalars?|(?:real )?numbers?|constants?",
    "integer": r"integers?",
    "fixed": r"constants?|fixed|deterministic|non-?random",
    "random": r"(?<!non-)random|r\.v\.?s?",
    "function": r"functions?",
    "symmetric": r"symmetric",
    "positive definite": r"positive[- ]definite|s?pd|(?:covariance|precision)(?= matri)",
    "positive semidefinite": r"positive[- ]semi-?[ ]?definite|psd",
    "invertible": r"invertible|non-?singular",
    "orthogonal": r"ortho(?:gonal|normal)|unitary",
    "diagonal": r"(?<!the )diagonal",
    "full column rank": r"full(?: column)?[- ]rank",
    "idempotent": r"idempotent|projection",
    "unit": r"unit(?= vector| norm| length)",
    "positive": r"(?:positive|non-?negative)(?![- ](?:semi|def))",
    "binary": r"binary|indicator|one-hot",
    "simplex": r"one-hot|probability vector|sums? (?:up )?to (?:one|1)",
    "independent": r"independent(?! of| variable)|uncorrelated",
    "iid": r"i\.?i\.?d\.?|identically distributed",
    "centred": r"zero[- ]mean|mean[- ](?:zero|0)",
    "convex": r"convex",
    "concave": r"concave",
}
_TRAIT_PATTERNS = {
    name: re.compile(rf"\b(?:{words})(?!\w)", re.IGNORECASE) for name, words in _TRAITS.items()
}
_GROUP = re.compile(rf"{FORMULA}(?:(?:,|,? and) {FORMULA})*")
# A description stops at the next clause or preposition.
_BOUNDARY = (
    r"(?:of|for|with|in|on|to|by|from|that|which|whose|then|so|we|if|where|when|as|at|because|since|such|but"
    r"|and (?:the|a|an|let))\b"
)
_AFTER = re.compile(
    rf" (?:(?:is|are|be|has|have|denotes?|as|being)|(?=an? |sums? ))(?P<words>(?: ?(?!{_BOUNDARY})[\w.-]+,?|"
    rf" {FORMULA}(?=[ -](?:[\w-]+ ){{0,3}}(?:matri|dim|vector))| to one){{1,9}})"
)
_BEFORE = re.compile(
    rf"(?P<words>(?:\b(?!{_BOUNDARY}|(?:is|are|be|and)\b)[\w.-]+ |{FORMULA}[ -](?=\w)){{1,5}})\Z"
)


@dataclass(frozen=True)
class Description:
    r"""`size` is a formula among the words, such as the `n \times d` of "an $n \times d$ matrix"."""

    subjects: tuple[int, ...]  # places among the sentence's formulas
    traits: frozenset[str]
    size: int | None = None


def traits_in(words: str) -> frozenset[str]:
    return frozenset(name for name, pattern in _TRAIT_PATTERNS.items() if pattern.search(words))


def descriptions(sentence: Sentence) -> Iterator[Description]:
    text = sentence.text
    first = 0
    for group in _GROUP.finditer(text):
        subjects = tuple(range(first, first + group[0].count(FORMULA)))
        before = _BEFORE.search(text, max(0, group.start() - 80), group.start())
        after = _AFTER.match(text, group.end())
        if before and (traits := traits_in(before["words"])):
            yield Description(subjects, traits, first - 1 if FORMULA in before["words"] else None)
        first += len(subjects)
        if after and not re.search(r"\b(not|no)\b", after["words"]) and (traits := traits_in(after["words"])):
            is_singular = re.match(r" (is|has|an?|denotes)\b", after[0])
            yield Description(
                subjects[-1:] if is_singular else subjects,
                traits,
                first if FORMULA in after["words"] else None,
            )
