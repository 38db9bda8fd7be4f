"""Floating-point evaluation, against the refuter's exact evaluator."""

import numpy as np
import pytest

from quod.errors import QuodError
from quod.montecarlo.conversions import to_exact, to_numpy
from quod.montecarlo.numeric import completed, evaluate
from quod.read import read_claim, read_expression, read_givens
from quod.refute.evaluate import Scope
from quod.refute.exact.meter import metered
from quod.tree.walk import unfold

GIVENS = read_givens(
    [r"A \in \mathbb{R}^{d \times d}", r"X \in \mathbb{R}^{n \times d}", r"w \in \mathbb{R}^d", "t > 0"]
)
FORMULAS = [
    r"(X^\top X + t I)^{-1} X^\top X w",
    r"w^\top A w \cdot \operatorname{tr}(A^2) - \det(A) / t",
    r"\|X w\|_1 + \|w\|_\infty + \|X\|_F + \|w\|_2^3",
    r"\operatorname{diag}(w \odot w) A^\top + w w^\top",
    r"\sum_{i=1}^n \sum_{j \ne i} X_{i1} X_{j2} \max(X_{i2}, t)",
    r"\sum_{i=1}^d w_i \left(\sum_{i=1}^d w_i^2 + \prod_{j=1}^i w_j\right)",
    r"\max_{1 \le i \le d} \mathbb{1}[w_i > 0] \sqrt{t} + \Phi(t) \log \Gamma(t) + \binom{n}{2}",
    r"\begin{cases} \log w_1 & \text{if } w_1 > 0 \\ t & \text{otherwise} \end{cases}",
    r"\begin{pmatrix} A & w \\ w^\top & t \end{pmatrix}",
    r"\frac{d^2}{dt^2} (t \log t)",
    r"\frac{\partial}{\partial w_2} (e^{w_1 w_2} A w)",
    r"\nabla_A \operatorname{tr}(X A A X^\top)",
    r"\nabla_w^2 \log(1 + \|X w\|_2^2)",
]


@pytest.mark.parametrize("text", FORMULAS)
def test_a_batch_of_values_matches_exact_evaluation(text):
    rng, node = np.random.default_rng(1), read_expression(text, GIVENS)
    batch = {"A": rng.normal(size=(4, 3, 3)), "w": rng.normal(size=(4, 3)), "t": 0.2 + rng.random(4)}
    fixed = {"X": rng.normal(size=(5, 3))}
    found = evaluate(node, GIVENS, batch | fixed)
    for k in range(4):
        point = completed(GIVENS, {name: values[k] for name, values in batch.items()} | fixed)
        with metered(10**7):
            expected = to_numpy(Scope(to_exact(point))(unfold(node)), node)
        assert (found[k] if np.ndim(found) > np.ndim(expected) else found) == pytest.approx(
            expected, rel=1e-5
        )


def test_rounding_decides_no_tie_but_tiny_values_keep_their_sign():
    assert evaluate(read_claim(r"t - 0.1 \ge 0.2", GIVENS), GIVENS, {"t": 0.3})
    assert not evaluate(read_claim("t + 0.1 > 0.3", GIVENS), GIVENS, {"t": 0.2})
    assert evaluate(read_claim("t > 0", GIVENS), GIVENS, {"t": 1e-200})


@pytest.mark.parametrize(
    ("text", "values", "message"),
    [
        ("t", {}, "needs a value for t"),
        ("t", {"s": 1}, "no symbol is called s"),
        ("A w", {"A": np.eye(2), "w": np.ones(3)}, "w has length 3 where it needs d = 2"),
        ("A^{-1}", {"A": np.zeros((2, 2))}, "singular"),
        (r"\int_0^t u \, du", {"t": 1}, "no closed form"),
    ],
)
def test_bad_values_are_named(text, values, message):
    with pytest.raises(QuodError, match=message):
        evaluate(read_expression(text, GIVENS), GIVENS, values)
