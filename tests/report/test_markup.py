import pytest

from quod.report import markup
from quod.report.characters import declarations
from quod.report.tables import column_formats, with_minus_signs
from quod.report.vocabulary import is_mathematics


@pytest.mark.parametrize(
    "source",
    [r"\frac{a}{b} \le \left( c \right)", r"\begin{cases} 1 & x > 0 \\ 0 & \text{otherwise} \end{cases}"],
)
def test_plain_mathematics_is_typeset(source):
    assert is_mathematics(source) and r"\texttt" not in markup.formula(source)


@pytest.mark.parametrize(
    "source",
    [
        r"\input{notes}",
        r"x\)\newpage\(",
        "x^^5cinput",
        "a } b {",
        "a % b",
        "a $ b",
        "a & b",
        r"\left( a",
        r"\end{document}",
    ],
)
def test_anything_else_is_shown_as_its_source(source):
    assert markup.formula(source) == markup.maths(source) == markup.code(source)


def test_a_long_formula_is_cut_only_at_its_outermost_operators():
    assert markup.formula(r"-a + (b - c) = e^{-x}").replace(r"\displaystyle ", "") == (
        r"\fit\(-a\) \(+\)~\fit\((b - c)\) \(=\)~\fit\(e^{-x}\)"
    )
    assert markup.formula(r"\lambda > 0", display=False) == r"\fit\(\lambda > 0\)"


def test_pdftex_is_taught_each_character_or_shows_its_number():
    lines = declarations("é λ ≤ 中")
    assert len(lines) == 3
    assert all(
        spelling in line for spelling, line in zip((r"\lambda", r"\le", "[U+4E2D]"), lines, strict=True)
    )


def test_only_the_wide_column_of_a_wide_table_wraps():
    assert column_formats(["name", "value"], [["short", "1.5"]]) == "lr"
    assert column_formats(["name", "value"], [["long " * 40, "1.5"]]).endswith(r"\linewidth}r")


def test_a_hyphen_before_a_number_is_a_minus_sign():
    assert with_minus_signs("[-1, -2] 1-NN top-5") == "[−1, −2] 1-NN top-5"
