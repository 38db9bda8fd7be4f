import pytest
from support.formulas import GIVENS

from quod.errors import LimitError, ReadError, ShapeError
from quod.read import AmbiguityError, UndeclaredError, read_claim, read_givens


def refusal(text, givens=GIVENS):
    with pytest.raises(ReadError) as caught:
        read_claim(text, givens)
    return caught.value


@pytest.mark.parametrize(
    ("text", "at", "says"),
    [
        (r"x + \lamda = 1", r"\lamda", r"did you mean `\lambda`"),
        (r"λ² + q = 1", "q", "`q` is not declared"),
        (r"(x + 1 = 2", "(", "never closed"),
        (r"x + 1) = 2", ")", "closes nothing"),
        (r"x + = 1", "=", "expected a number"),
        (r"x + 1", "1", "a relation"),
        (r"x^10 = 1", "10", "`{10}`"),
        (r"x^-1 = 1", "-", "braces"),
        (r"1e-3 = x", "1", "power of ten"),
        (r"0,5 = x", ",", "without a comma"),
        (r"w_0 = 1", "w_0", "from 1 up"),
        (r"U_{(1)} = 1", "U_{(1)}", "order statistics"),
        ("x \times t = 1", "\times", "raw string"),
        ("\frac{1}{2} = x", "\frac", "raw string"),
        (r"w_x = 1", "w_x", "is an index"),
        (r"f + 1 = 1", "f", "give it its arguments"),
        (r"\sum_i x = 1", r"\sum_i x", "range of `i`"),
        (r"x_{\input} = 1", r"\input", "does not know"),
        (r"a_1 + a_3 + \dots + a_n = 1", r"a_1 + a_3 + \dots + a_n", "dots"),
        (r"a_1 - a_2 + \dots + a_n = 1", r"a_1 - a_2 +", "dots"),
        (r"x^2 + x^4 + \dots + x^n = 1", r"x^2 + x^4 + \dots + x^n", "dots"),
        (r"s^2 \le s \text{ for all } 0 \le s \le 1", r"0 \le s \le 1", "whole numbers only"),
        (r"\operatorname{tr}(I) = n", "I", "size"),
        (r"x \approx t", r"x \approx t", "rounded number"),
    ],
)
def test_an_error_names_its_place_and_cause(text, at, says):
    error = refusal(text)
    assert text[slice(*error.span)] == at
    assert says in error.message


@pytest.mark.parametrize(
    "text",
    [
        r"1/2n", r"\log p \, (1 - p)", r"\log p / 2", r"\log (1 - p)^n", r"\log \frac{1}{p} \exp(x)",
        r"\mathbb{E}(Y - x)^2", r"\mathbb{E} Y \log Y", r"\|A\|", r"|w|", r"\prod_i a_i \prod_l w_l",
        r"\int x \, dx", r"\sup_s -s^2", r"\max_{0 \le m \le 1} m", r"x + x^2 \big|_{x=0}", r"A_{jk}^{-1}",
        r"\mathbb{E}_{U_1}[U_1 U_2]", r"\max_{\|u\| = 1} \|u\|_1", r"\nabla_w g(v)",
    ],
)  # fmt: skip
def test_a_formula_with_two_readings_is_refused(text):
    assert isinstance(refusal(text + " = 1"), AmbiguityError)


@pytest.mark.parametrize(
    "text", [r"\arg\max_{p \in [0, 1]} \Pr(K = 1) = 1/4", r"\lim_{p \to 0^+} \mathbb{E}[K] / p = 4"]
)
def test_a_parameter_of_a_law_is_not_bound_as_if_the_law_stayed_fixed(text):
    givens = read_givens([r"K \sim \text{Binomial}(4, p)"])
    assert "inside the law of `K`" in refusal(text, givens).message
    assert read_claim(r"\arg\min_{p \in \mathbb{R}} \mathbb{E}[(K - p)^2] = 4 p", givens).op == "eq"


def test_an_undeclared_name_is_reported_for_callers_to_declare():
    error = refusal(r"\hat{q} = 1")
    assert isinstance(error, UndeclaredError) and error.name == r"\hat{q}"


def test_a_single_symbol_is_not_summed_as_if_it_were_constant():
    assert "subscript runs" in refusal(r"\sum_{i=1}^3 b_i = 3 b_i", read_givens(["b_i > 0"])).message


def test_a_certain_clash_carries_its_sizes():
    error = refusal("X X = X")
    assert isinstance(error, ShapeError) and {size.name for size in error.sizes} == {"n", "d"}


@pytest.mark.parametrize(
    "text", [r"w + x = w", r"\min_u X u + A = 0", r"\arg\min_u u^2 = w", r"h(A B^\top, w) = 0"]
)
def test_a_clash_that_rests_on_a_guess_refutes_nothing(text):
    assert not getattr(refusal(text), "sizes", None)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (r"x \in \mathbb{R}^d", "declared already"),
        (r"x := 1", "declared already"),
        (r"q := q + 1", "`q` is not declared"),
        (r"b_0, \dots, b_n \in \mathbb{R}", "counted from 1"),
        (r"C \in \mathbb{R}^{0 \times 2}", "whole number from 1 up"),
        (r"x, t \text{ independent}", "random symbols"),
        (r"Y, Z \text{ iid}", "needs one family"),
        (r"U_1, \dots, U_n \text{ pairwise independent}", "pairwise"),
        (r"\operatorname{Cov}(U_i, U_l) = 0", "`i` is not declared"),
        (r"f(s) \ge 0 \text{ for all } s \ge 0", "whole numbers only"),
        (r"T \sim \text{Cauchy}(0, 1)", "expected a distribution"),
        (r"T \sim \text{Beta}(1)", "takes 2 parameters"),
        (r"T \mid Z \sim \mathcal{N}(Y, 1)", "after the bar"),
        (r"F : (0, 1) \to \mathbb{R}", "whole spaces"),
        (r"b_1, \dots, b_n \text{ columns of } X", "that many"),
        ("", "empty"),
    ],
)
def test_a_bad_given_is_named(text, says):
    with pytest.raises(ReadError) as caught:
        read_givens([text], GIVENS)
    assert caught.value.given == text and says in caught.value.message


PAST_LIMITS = {
    "brackets": ("(" * 5000 + "x" + ")" * 5000, "50 levels"),
    "exponents": ("x^{" * 3000 + "2" + "}" * 3000, "50 levels"),
    "signs": ("-" * 5000 + "x", "50 levels"),
    "accents": ("x" + "\u0302" * 500, "50 levels"),
    "length": ("x" * 20_001, "20,000 characters"),
    "digits": ("9" * 1001, "1,000 digits"),
    "quotients": ("x/" * 200 + "x", "150 levels"),
    "calls": ("[" * 24 + "x" + "]_{x=0}^1" * 24, "100,000 parts"),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_a_limit_is_named(name):
    text, limit = PAST_LIMITS[name]
    error = refusal(text + " = 1")
    assert isinstance(error, LimitError) and limit in error.message


def test_definitions_that_double_are_refused():
    with pytest.raises(LimitError, match="100,000 parts"):
        read_givens(["q_{0} := 1", *(f"q_{{{k + 1}}} := q_{{{k}}} + q_{{{k}}}" for k in range(40))])


@pytest.mark.parametrize(
    "text",
    ["(" * 45 + "x" + ")" * 45, "x+" * 2000 + "x", "9^{9^{9^9}}", "(10^9)!"],
    ids=lambda text: text[:12],
)
def test_a_large_formula_within_the_limits_is_read(text):
    assert read_claim(text + " = 1", GIVENS).op == "eq"
