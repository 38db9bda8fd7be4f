"""The prover and the refuter share the reader, so what it makes of a formula is tested on its own."""

import math

import pytest
from support.formulas import GIVENS

from quod import refute
from quod.read import read_claim, read_expression, read_givens, read_readings
from quod.tree import build as b
from quod.tree.givens import Givens
from quod.tree.plain import plain
from quod.tree.walk import unfold

A, B, X, Y, Z, a, f, j, k, n, d, t, v, w, x, y = (
    GIVENS.symbols[name].node for name in ["A", "B", "X", "Y", "Z", "a_", *"fjkndtvwxy"]
)
i, s = b.symbol("i"), b.symbol("s")
a_i, T = b.entry(a, i), b.transpose

TREES = {
    r"A B - B A": b.sub(b.mul(A, B), b.mul(B, A)),
    r"x (1 - t)": b.mul(x, b.sub(1, t)),
    r"f(1 - t)": b.call("f", [b.sub(1, t)]),
    r"-x^2": b.neg(b.power(x, 2)),
    r"A^T": T(A),
    r"A^{-1}_{jk}": b.entry(b.inverse(A), j, k),
    r"A_{jk}^2": b.power(b.entry(A, j, k), 2),
    r"(X^\top y)_j": b.entry(b.mul(T(X), y), j),
    r"X w^\top v": b.mul(X, b.mul(T(w), v)),
    r"X^\top X + x I": b.add(b.mul(T(X), X), b.mul(x, b.identity(d))),
    r"X X^\top - I": b.sub(b.mul(X, T(X)), b.identity(n)),
    r"\mathbf{1}^\top y": b.mul(T(b.ones(n)), y),
    r"\sum_{i=1}^n a_i x + t": b.add(b.over("sum", i, 1, n, b.mul(a_i, x)), t),
    r"\sum_{i \ne j} w_i": b.over("sum", i, 1, d, b.only(b.relation("ne", i, j), b.entry(w, i))),
    r"\prod_i a_i x": b.over("product", i, 1, n, b.mul(a_i, x)),
    r"\frac{d}{dx} x t + x": b.add(b.derivative(x, b.mul(x, t)), x),
    r"f'(2 x)": b.at(s, b.mul(2, x), b.derivative(s, b.call("f", [s]))),
    r"\min_{s \in \mathbb{R}} s^2 + s": b.optimum("minimum", s, b.TRUE, b.add(b.power(s, 2), s)),
    r"\lim_{s \to 0^+} s + x": b.add(b.limit(s, b.ZERO, s, "+"), x),
    r"\mathbb{E}[Y | Z]": b.expectation(Y, Z),
    r"\mathbb{E} Y^2": b.expectation(b.power(Y, 2)),
    r"\mathbb{E}[Y]^2": b.power(b.expectation(Y), 2),
    r"P(|Y| > 1 | Z = 0)": b.probability(b.relation("gt", b.apply("abs", Y), 1), b.relation("eq", Z, 0)),
}


@pytest.mark.parametrize("text", TREES)
def test_tree(text):
    assert read_expression(text, GIVENS) == TREES[text]


VALUES = {
    r"2 - 3 - 4 \cdot 5": -21,
    r"24 / 4 / 2": 3,
    r"-2^2 + 2^{-1} + 2^{3^2}": 508.5,
    r"\frac12 3 + \frac{1}{2 + 2}": 1.75,
    r"0.1 + 25\%": 0.35,
    r"2 \cdot 3! + (1 + 2)! + \binom{5}{2} + {4 \choose 1}": 32,
    r"\sqrt[3]{-8} + \sqrt4": 0,
    r"\log 2\pi": math.log(2 * math.pi),
    r"\log 3^2 + \log^2 3": math.log(9) + math.log(3) ** 2,
    r"\log_2 8 + \ln e": 4,
    r"\sin 1 \cos 2 + \sin^2 3": math.sin(1) * math.cos(2) + math.sin(3) ** 2,
    r"\tan^{-1} 1 + \tanh^{-1}(0.5)": math.pi / 4 + math.atanh(0.5),
    r"\operatorname{arsinh}(2) + \operatorname{arcosh}(2)": math.asinh(2) + math.acosh(2),
    r"\cot 1 + \sec 1 + \csc 1": 1 / math.tan(1) + 1 / math.cos(1) + 1 / math.sin(1),
    r"\operatorname{logit}(0.2) + \operatorname{softplus}(1)": math.log(0.25) + math.log1p(math.e),
    r"\operatorname{sigmoid}(1) + \operatorname{erfc}(1)": 1 / (1 + math.exp(-1)) + math.erfc(1),
    r"\operatorname{logsumexp}((1, 2)^\top)": math.log(math.e + math.e**2),
    r"\operatorname{softmax}((0, \ln 3)^\top)_2": 0.75,
    r"B(2, 3) + \Gamma(4) + \Phi(0)": 1 / 12 + 6.5,
    r"||-3| - |5|| + \lceil 1.2 \rceil - \lfloor -1.2 \rfloor + (1 - 4)_+": 6,
    r"\sum_{1 \le i < j \le 4} i j": 35,
    r"\sum_{0 < i < 7/2} i": 6,
    r"\sum_{s \in \{-1, 3\}} s^2 + \sum_{i \text{ odd}}^{6} i": 19,
    r"\sum_{i=1}^2 i \sum_{i=1}^3 i": 18,
    r"1^2 + 2^2 + \dots + 5^2": 55,
    r"1 + 0.5 + 0.5^2 + \dots + 0.5^4": 1.9375,
    r"\max_{1 \le k \le 4} k (5 - k) + 1": 7,
    r"\left. s^2 + s \right|_{s = 3} + [s^3]_{s=1}^{2}": 19,
    r"\int_0^2 \int_0^s 3 u \, du \, ds": 4,
    r"\mathbb{1}_{[0, 1)}(1) + \mathbb{1}[2 > 1] + \delta_{1, 2}": 1,
    r"\mathcal{N}(1 \mid 0, 4)": math.exp(-1 / 8) / math.sqrt(8 * math.pi),
    r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}_{21} + \begin{vmatrix} 1 & 2 \\ 3 & 4 \end{vmatrix}": 1,
    r"\|(3, -4)^\top\|_1 + \|(3, -4)^\top\| + \|(3, -4)^\top\|_3^3": 103,
    r"\begin{cases} 1 & 2 < 1 \\ 5 & \text{otherwise} \end{cases}": 5,
}


@pytest.mark.parametrize("text", VALUES)
def test_value(text):
    assert float(refute.value(read_expression(text, Givens()))) == pytest.approx(VALUES[text])


SPELLINGS = [
    (r"w^\top v", "w^Tv", r"w^{\intercal} v", "w'v", r"\mathbf{w}^{\mathsf{T}} \boldsymbol{v}", "wᵀv"),
    (r"(A^{-1})^\top", "A^{-T}", r"A^{-\top}", r"\left( A^{-1} \right)^T", r"\bigl(A^{-1}\bigr)^{\rm T}"),
    (r"\|w\|_2^2", "||w||^2", r"\lVert w \rVert^2_2", r"\left\Vert w \right\Vert^{2}", r"\norm{w}^2", "‖w‖₂²"),
    (r"\operatorname{tr}(A)", r"\text{Tr}[A]", r"\mathrm{trace}\,A", "Tr(A)"),
    (r"\det(A)", r"\det A", "|A|"),
    (r"\exp(x)", "e^x", r"\mathrm{e}^{x}", r"\exp\{x\}", r"\exp\!\left(x\right)", "exp(x)"),
    (r"\lambda \sigma^2", "λσ²", r"\lambda \cdot \sigma^{2}", r"\lambda\times\sigma^2"),
    (r"x + t", r"\underbrace{x}_{\text{bias}} + \textcolor{red}{t}", r"$x + t$.", r"x \label{e} + t",
     "\ufeffx\u00a0+\r\n\tt"),
    (r"\sum_{i=1}^n a_i", r"\sum_i a_i", r"\sum a_i", r"\sum\limits^n_{i=1} a_{i}", r"\sum_{i \in [n]} a_i",
     r"\sum_{1 \le i \le n} a^{(i)}", r"a_1 + \cdots + a_n", r"a_1 + a_2 + \ldots + a_n"),
    (r"\sum_{i=0}^n x^i", r"1 + x + x^2 + \dots + x^n"),
    (r"\sum_{i=1}^n (2 i - 1)", r"1 + 3 + \dots + (2n - 1)"),
    (r"\sum_{i=0}^\infty \frac{x^i}{i!}", r"1 + x + \frac{x^2}{2!} + \frac{x^3}{3!} + \cdots"),
    (r"\max_{1 \le i \le n} a_i", r"\max_i a_i", r"\max\{a_1, \dots, a_n\}", r"\max(a)"),
    (r"\nabla_w g(w)", r"\frac{\partial g(w)}{\partial w}", r"\partial g(w) / \partial w", r"\partial_w g(w)"),
    (r"\nabla_w^2 g(w)", r"\frac{\partial^2 g(w)}{\partial w \partial w^\top}"),
    (r"\frac{d}{dx} f(x)", r"\frac{df}{dx}", r"\frac{\mathrm{d} f(x)}{\mathrm{d}x}"),
    (r"\arg\min_{w \in \mathbb{R}^d} \|r\|^2", r"\operatorname*{arg\,min}_w \|y - X w\|^2",
     r"\underset{w}{\operatorname{argmin}} \|r\|^2"),
    (r"\max_{u \in \mathbb{R}^d : \|u\| = 1} u^T v", r"\max_{\|u\| = 1} u^T v",
     r"(\max_u u^T v \text{ s.t. } \|u\| = 1)"),
    (r"\mathbb{E}[Y]", "E(Y)", r"\mathbb E Y", r"\mathrm{E}\{Y\}", r"\mathbb{E}_Y[Y]"),
    (r"\operatorname{Var}(W)", r"\mathbb{V}[W]", r"\text{Cov}(W)", "Cov(W, W)"),
    (r"\Pr(Y > 0, Z > 0)", r"P[Y > 0 \text{ and } Z > 0]", r"\mathbb{P}(\{Y > 0\} \cap \{Z > 0\})"),
    (r"\Pr(U_i > t \text{ for all } i)", r"P(U_1 > t, \dots, U_n > t)", r"P(\bigcap_{i=1}^n \{U_i > t\})"),
    (r"\Pr(U_i > t \text{ for some } i)", r"P(\exists i : U_i > t)", r"P(\bigcup_{i=1}^n \{U_i > t\})"),
    (r"\mathbb{1}[x > 0]", r"\mathbf{1}_{x > 0}", r"\mathbb{I}(x > 0)", r"1_{\{x > 0\}}", "[x > 0]"),
]  # fmt: skip


@pytest.mark.parametrize("spellings", SPELLINGS, ids=lambda spellings: spellings[0])
def test_spellings_read_alike(spellings):
    assert len({unfold(read_expression(text, GIVENS)) for text in spellings}) == 1


CLAIMS = {
    r"\begin{aligned} x &= t \\ &\le p \end{aligned}": "x = t ≤ p",
    r"x > 0 \text{ and } t > 0 \implies x t > 0 \text{ or } p < 0": "x > 0 and t > 0 ⇒ x t > 0 or p < 0",
    r"x^2 > 0 \text{ for all } x \ne 0": "x ≠ 0 ⇒ x² > 0",
    r"x = \pm t": "x = -t or x = t",
    r"A \preceq B": "B ⪰ A",
    r"w \ge 0": "wᵢ ≥ 0 for all i = 1, …, d",
    r"e^x \text{ is strictly convex}": "e^x strictly convex in x",
    r"A \text{ is not invertible}": "not (A invertible)",
    r"x \approx -1.50 \times 10^{-3}": "x ≈ -0.00150",
    r"\frac{\partial}{\partial w} w^\top v = v^\top": "(∇_w wᵀ v)ᵀ = vᵀ",
    r"\min_{\|u\| = 1} \|X u\| \ge 0": "min_{u ∈ ℝ^d : ‖u‖₂ = 1} ‖X u‖₂ ≥ 0",
    r"\sum_{1 \le i, l \le n} a_i a_l = 0": "∑_{i=1}ⁿ ∑_{l=1}ⁿ aᵢ a_l = 0",
    r"\sum_{Y=1}^2 Y = 3": "∑_{Y'=1}² Y' = 3",
}


@pytest.mark.parametrize("text", CLAIMS)
def test_claim(text):
    assert plain(read_claim(text, GIVENS)) == CLAIMS[text]


def test_the_givens_decide_what_a_spelling_means():
    givens = read_givens(
        [r"\gamma, e, \pi \in \mathbb{R}", r"T \in \mathbb{N}", r"P \in \mathbb{R}^{T \times T}"]
    )
    gamma, e, pi, count, matrix = (symbol.node for symbol in givens.symbols.values())
    assert read_expression(r"\gamma^T e \pi \mathrm{e}", givens) == b.mul(b.power(gamma, count), e, pi, b.E)
    assert read_expression("P^T_{12}", givens) == b.entry(T(matrix), 1, 2)


def test_bold_and_plain_differ_only_when_both_are_declared():
    givens = read_givens([r"\mathbf{m} \in \mathbb{R}^d", r"m \in \mathbb{R}"])
    assert [bool(read_expression(text, givens).shape) for text in (r"\bm{m}", "m")] == [True, False]


def test_an_optimum_varies_the_variable_inside_a_definition():
    assert "w" not in read_expression(r"\min_w \|r\|^2", GIVENS).free


def test_an_argument_is_not_captured_by_a_definition():
    givens = read_givens([r"F(u) := \sum_{i=1}^3 i u"])
    assert refute.value(read_expression(r"\sum_{i=1}^2 F(i)", givens)) == 18


def test_a_zero_block_takes_the_size_that_fits():
    text = r"\begin{pmatrix} y \\ 0 \end{pmatrix} - \begin{pmatrix} X \\ I \end{pmatrix} w"
    assert read_expression(text, GIVENS).args[0].args[1] == b.zeros((d, b.ONE))


def test_a_document_gets_both_readings():
    readings = read_readings(r"\log p \, (1 - p)", GIVENS, expression=True)
    assert list(map(plain, readings)) == ["log(p) (1 - p)", "log(p (1 - p))"]


def test_each_step_of_a_chain_knows_its_place():
    text = r"λ² = x \le t"
    assert [text[slice(*step.span)] for step in read_claim(text, GIVENS).args] == ["λ² = x", r"x \le t"]
