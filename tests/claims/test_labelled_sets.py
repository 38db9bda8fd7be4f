"""The model-labelled claim sets in tests/data: no wrong verdict, and nearly all decided."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from quod.engine.decide import decide_text

DATA = Path(__file__).parent.parent / "data"
# Each set, with the least share of its true claims to be proved and of its false ones to be refuted.
SETS = [
    (DATA / "headline.jsonl", 1, 1),
    pytest.param(DATA / "claims.jsonl", 0.95, 0.99, marks=pytest.mark.slow),
    *(pytest.param(path, 0.8, 0.9, marks=pytest.mark.slow) for path in sorted(DATA.glob("fresh/*.jsonl"))),
]
# Letters that name no constant, operator or distribution, each moved on to the next.
LETTERS = ["npqrt", "wyzx", "XRY", ("\\lambda", "\\sigma", "\\gamma")]
NEXT = {old: new for group in LETTERS for old, new in zip(group, [*group[1:], group[0]], strict=True)}


def rows_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def assert_decided(rows, proved, refuted):
    verdicts = {row["id"]: decide_text(row["claim"], row["given"]).verdict for row in rows}
    assert [
        row["id"] for row in rows if verdicts[row["id"]] == ("refuted" if row["true"] else "proved")
    ] == []
    counts = Counter((row["true"], verdicts[row["id"]]) for row in rows)
    true = sum(row["true"] for row in rows)
    assert counts[True, "proved"] >= proved * true, counts
    assert counts[False, "refuted"] >= refuted * (len(rows) - true), counts


def renamed(text):
    tokens = r"\\(?:text|mathbb|mathcal|operatorname|begin|end)\{[^}]*\}|\\[A-Za-z]+|[A-Za-z]"
    return re.sub(tokens, lambda match: NEXT.get(match[0], match[0]), text)


@pytest.mark.parametrize(("path", "proved", "refuted"), SETS, ids=lambda value: getattr(value, "stem", ""))
def test_set(path, proved, refuted):
    assert_decided(rows_of(path), proved, refuted)


def test_headline_claims_with_other_letters():
    rows = rows_of(DATA / "headline.jsonl")
    others = [
        row | {"claim": renamed(row["claim"]), "given": list(map(renamed, row["given"]))} for row in rows
    ]
    assert all(row != other for row, other in zip(rows, others, strict=True))
    assert_decided(others, 1, 1)
