import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.formulas import CLAIMS, GIVENS, read_something_broken, well_formed

from quod.errors import ReadError
from quod.read import read_claim, read_expression, read_givens
from quod.read.stated import stated
from quod.tree import build
from quod.tree.latex import latex
from quod.tree.plain import plain
from quod.tree.walk import unfold


def test_every_sample_claim_reads_back_under_its_printed_givens():
    for case in CLAIMS:
        givens = read_givens(case["given"])
        claim = read_claim(case["claim"], givens)
        assert read_claim(latex(claim), givens) == claim, case["id"]
        again = read_givens(line.latex for line in stated(givens))
        assert again.symbols == givens.symbols, case["id"]
        assert unfold(read_claim(latex(claim), again)) == unfold(claim), case["id"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=False))
def test_a_printed_tree_reads_back_as_itself(choices):
    claim = read_claim(well_formed(choices), GIVENS)
    assert read_claim(latex(claim), GIVENS) == claim


@pytest.mark.parametrize("count", [3_000, pytest.param(40_000, marks=pytest.mark.slow)])
def test_damaged_formulas_are_read_or_refused(count):
    for seed in range(count):
        read_something_broken(random.Random(seed))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=12))
def test_any_text_in_a_name_is_refused_or_printed_harmlessly(text):
    try:
        (name,) = read_givens([rf"q_{{{text}}} \in \mathbb{{R}}"]).symbols
    except ReadError as error:
        assert error.message
    else:
        assert name.isascii() and name.count("{") == name.count("}") and "#" not in name


@pytest.mark.parametrize(
    ("text", "as_latex", "as_text"),
    [
        (r"(X^TX+\lambda I)^{-1}", r"(X^\top X + \lambda I_d)^{-1}", "(Xᵀ X + λ I_d)⁻¹"),
        (r"x-(t-1)", "x - (t - 1)", "x - (t - 1)"),
        (r"(x/(2t))^2", r"\left(\frac{x}{2 t}\right)^2", "(x/(2 t))²"),
        (r"\frac{x+1}{2}t", r"\frac{x + 1}{2} t", "((x + 1)/2) t"),
        (r"2\cdot 0.25", r"2 \cdot 0.25", "2 · 0.25"),
        (r"(\sum_i a_i) x", r"\left(\sum_{i=1}^n a_i\right) x", "(∑_{i=1}ⁿ aᵢ) x"),
        (r"\sqrt{x+1}e^{-x}", r"\sqrt{x + 1} e^{-x}", "√(x + 1) e^(-x)"),
        (r"E(Y|Z)", r"\mathbb{E}[Y \mid Z]", "E[Y | Z]"),
    ],
)
def test_printed_form(text, as_latex, as_text):
    node = read_expression(text, GIVENS)
    assert (latex(node), plain(node)) == (as_latex, as_text)


def test_computed_numbers_are_printed_exactly():
    half, x = build.HALF, build.symbol("x")
    assert (
        plain(build.add(build.mul(-1, x), build.power(-2, half), build.mul(half, x), -3))
        == "-x + (-2)^(1/2) + (1/2) x - 3"
    )
    assert plain(build.number(10**5000)) == "1" + "0" * 5000
