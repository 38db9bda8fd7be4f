import math

import numpy as np
import pytest
from scipy import special

import quod

REAL = r"x \in \mathbb{R}"
RIDGE = [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d", r"\lambda > 0"]
LOSS = r"(\|X w - y\|_2^2 + \lambda \|w\|_2^2)"
LOGISTIC = [r"x_1, \dots, x_n \in \mathbb{R}^d", r"y_1, \dots, y_n \in \{0, 1\}", r"w \in \mathbb{R}^d"]
SIMPLEX = [r"p_1, \dots, p_n \ge 0", r"\sum_{i=1}^n p_i = 1"]
VALUES = [r"x_1, \dots, x_n \in \mathbb{R}", r"n \ge 2", r"\bar{x} := \frac{1}{n} \sum_{i=1}^n x_i"]
VARIANCE = r"\frac{1}{n - 1} \sum_{i=1}^n (x_i - \bar{x})^2"

# A formula, its givens, right code and wrong code.
CASES = {
    "gradient": (
        rf"\nabla_w {LOSS}",
        RIDGE,
        lambda X, y, w, lam: 2 * X.T @ (X @ w - y) + 2 * lam * w,
        lambda X, y, w, lam: 2 * X.T @ (X @ w - y) + lam * w,
    ),
    "estimator": (
        rf"\arg\min_{{w \in \mathbb{{R}}^d}} {LOSS}",
        RIDGE,
        lambda X, y, lambda_, d: np.linalg.solve(X.T @ X + lambda_ * np.eye(d), X.T @ y),
        lambda X, y, lambda_: np.linalg.solve(X.T @ X + lambda_, X.T @ y),
    ),
    "family": (
        r"\nabla_w \sum_{i=1}^n (\log(1 + e^{w^\top x_i}) - y_i w^\top x_i)",
        LOGISTIC,
        lambda X, y, w: X.T @ (special.expit(X @ w) - y),
        lambda x, y, w: x.T @ (special.expit(x @ w) - y) / len(y),
    ),
    "empty cell": (
        r"-\sum_{i=1}^n p_i \log p_i",
        SIMPLEX,
        lambda p: special.entr(p).sum(),
        lambda p: -(p * np.log(p)).sum(),
    ),
    "definition": (
        VARIANCE,
        VALUES,
        lambda x, bar_x, n: ((x - bar_x) ** 2).sum() / (n - 1),
        lambda x: x.var(),
    ),
    "two inputs": ("y^2", r"y \in \{0, 1\}", lambda y: y, lambda y: 1),
    "tie": ("x > 0", REAL, lambda x: x > 0, lambda x: x >= 0),
    "jump": (r"\lfloor 3 x \rfloor", REAL, lambda x: math.floor(3 * x), lambda x: int(3 * x)),
    "slightly off": ("x", REAL, lambda x: np.float32(x), lambda x: x + 1e-4),
    "shape": ("2 w", RIDGE, lambda w: 2 * w[:, None], lambda w: 2 * w.sum()),
}


@pytest.mark.parametrize("name", CASES)
def test_right_code_agrees_and_wrong_code_does_not(name):
    formula, given, right, wrong = CASES[name]
    assert quod.check_code(right, formula, given, points=60).verdict == "agrees"
    assert quod.check_code(wrong, formula, given).verdict == "disagrees"


@pytest.mark.parametrize("seed", range(3))
def test_a_failing_input_is_shrunk_and_can_be_replayed(seed):
    formula, given, _, wrong = CASES["gradient"]
    outcome = quod.check_code(wrong, formula, given, seed=seed)
    found = outcome.counterexample
    assert found.inputs["X"].shape == (1, 1) and found.inputs["w"] == [1] and found.inputs["lam"] == 1
    assert (wrong(**found.inputs), found.returned, found.expected) == ([1], [1], [2])
    assert not outcome and "the function returns [1]" in outcome.explain()


def test_an_exception_on_an_admissible_input_is_a_failure():
    outcome = quod.check_code(lambda x: x * x / x, "x", REAL)
    assert outcome.counterexample.inputs == {"x": 0} and "ZeroDivisionError" in repr(outcome)


def test_inputs_keep_to_the_givens_and_to_the_formulas_domain():
    positive = [r"A \in \mathbb{R}^{n \times n}", r"A \succ 0"]
    assert quod.check_code(
        lambda A: np.linalg.cholesky(A).diagonal().prod() ** 2, r"\det A", positive, points=60
    )
    assert quod.check_code(lambda x: 1 / x, "1 / x", REAL)


def test_rounding_and_overflow_are_not_blamed_on_the_code():
    outcome = quod.check_code(lambda x: -np.log(1 - 1 / (1 + np.exp(-9 * x))), r"\log(1 + e^{9 x})", REAL)
    assert outcome.verdict != "disagrees" and outcome.excused


def test_arguments_name_the_symbols_of_a_library_function():
    assert quod.check_code(np.var, VARIANCE, VALUES, arguments=["x"]).counterexample.inputs["x"].size == 2
    with pytest.raises(quod.QuodError, match="the parameter a names no symbol"):
        quod.check_code(np.var, VARIANCE, VALUES)


def test_a_symbol_that_the_function_lacks_is_shown():
    assert "lambda_ = " in repr(quod.check_code(lambda w: w, r"\lambda w", RIDGE))


def test_clashing_givens_give_no_verdict():
    assert quod.check_code(lambda x: x, "x", ["x > 0", "x < 0"], points=10).verdict == "inconclusive"
