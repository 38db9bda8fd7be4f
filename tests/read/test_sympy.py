import subprocess
import sys

import pytest
import sympy as sp
from support.formulas import CLAIMS, GIVENS

from quod import Eq, Le
from quod.errors import ReadError
from quod.read import read_claim, read_expression, read_givens
from quod.read.from_sympy import read_mixed
from quod.read.stated import stated
from quod.tree.plain import plain
from quod.tree.to_sympy import to_sympy

x, y, k, i, lam = sp.symbols("x y k i lamda")
n, d = sp.symbols("n d", integer=True, positive=True)
rate = sp.Symbol("rate", positive=True)
X, A, w = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("w", d, 1)
a, f = sp.IndexedBase("a"), sp.Function("f")


def read(claim, given=()):
    node, givens = read_mixed(claim, given)
    return plain(node), "; ".join(map(str, stated(givens)))


@pytest.mark.parametrize(
    ("claim", "given", "reads_as", "under"),
    [
        (Eq(x - y / 2, 0.25), [], "x - y/2 = 1/4", "x, y ∈ ℝ"),
        (Eq(sp.sqrt(rate), sp.log(n)), [], "√rate = log(n)", "n ∈ ℕ; rate > 0"),
        (Eq(sp.Trace(A), sp.Sum(A[k, k], (k, 0, n - 1))), [], "tr(A) = ∑_{k=1}ⁿ Aₖₖ", "A ∈ ℝ^(n × n)"),
        (Eq(w[k, 0], w[0, 0]), [], "w_{k + 1} = w₁", "w ∈ ℝ^d; k ∈ ℤ; 0 ≤ k < d"),
        (Eq(A.I, A.T), [sp.Q.orthogonal(A)], "A⁻¹ = Aᵀ", "A ∈ ℝ^(n × n); A orthogonal"),
        (Le(0, sp.Sum(a[i] ** 2, (i, 1, n))), [], "0 ≤ ∑_{i=1}ⁿ aᵢ²", "a₁, …, aₙ ∈ ℝ"),
        (Eq(sp.Derivative(f(x), x), 0), [x > 1], "∂/∂x f(x) = 0", "f : ℝ → ℝ; x > 1"),
        (Eq(sp.Limit(x, x, 0), sp.Integral(y, (y, 0, sp.oo))), [], "lim_{x → 0⁺} x = ∫₀^∞ y dy", ""),
        (Eq(sp.Piecewise((x, x > 0), (0, True)), 1), [], "{x if x > 0; 0 otherwise} = 1", "x ∈ ℝ"),
        (Eq(lam * X, X), [r"\lambda > 0", r"X \text{ full row rank}"], "λ X = X",
         "X ∈ ℝ^(n × d); λ > 0; X full row rank"),
        (Eq(y, x), ["y := 2 x"], "y = x", "x ∈ ℝ; y := 2 x"),
        (r"X^\top X \succeq 0", [X], "Xᵀ X ⪰ 0", "X ∈ ℝ^(n × d)"),
    ],
)  # fmt: skip
def test_sympy_in(claim, given, reads_as, under):
    assert read(claim, given) == (reads_as, under)


def test_random_symbols_keep_their_laws_and_are_independent():
    from sympy import stats

    Z, G = stats.Normal("Z", 1, 3), stats.Gamma("G", 2, 5)
    assert read(Eq(stats.Expectation(Z + G), 11))[1] == "G ∼ Gamma(2, 1/5); Z ∼ N(1, 9); G, Z independent"


def test_a_bound_symbol_does_not_capture_its_namesake():
    assert "x" in read_mixed(Eq(sp.Integral(x * sp.Symbol("x", real=True), (x, 0, 1)), 1))[0].free


@pytest.mark.parametrize(
    ("claim", "says"),
    [
        (sp.Eq(x, x), "quod.Eq"),
        (x == y, "quod.Eq"),
        (x + 1, "expected a relation"),
        (Eq(x * (1 / 3), 1), "looks rounded"),
        (Eq(sp.zeta(x), 1), "zeta"),
        (Eq(sp.exp(A, evaluate=False), A), "of a matrix"),
        (Eq(sp.Derivative(x, (x, n)), 0), "12 times"),
        (Eq(sp.I, 1), "ImaginaryUnit"),
        (Eq(sp.Symbol("z", complex=True), 1), "complex"),
        (Eq(sp.Symbol("B", commutative=False), 1), "not commutative"),
        (Eq(x, sp.Symbol("x", positive=True)), "both called"),
        (Eq(sp.Integral(x, x), 1), "both its ends"),
        (Eq(sp.Sum(a[i], (i, 0, n)), 1), "from 1"),
        (Eq(a[1], 1), "length"),
    ],
    ids=str,
)
def test_sympy_refused(claim, says):
    with pytest.raises(ReadError, match=says):
        read_mixed(claim)


def test_a_symbol_name_brings_no_command_into_latex():
    assert read_mixed(Eq(sp.Symbol(r"q\input{secret}"), 1))[0].args[0].name == r"\text{qinputsecret}"


def test_sympy_out():
    real_x, p = sp.Symbol("x", real=True), sp.Symbol("p", positive=True)
    assert to_sympy(read_expression(r"h(p) + \log_2 p", GIVENS), GIVENS) == p**2 + real_x + sp.log(
        p
    ) / sp.log(2)
    assert to_sympy(read_expression(r"X^\top X w", GIVENS), GIVENS) == X.T * X * w
    assert to_sympy(read_expression("w_1", GIVENS), GIVENS) == w[0, 0]
    assert to_sympy(read_claim("x = x", GIVENS), GIVENS).args == (real_x, real_x)
    assert to_sympy(read_expression("9^{9^{9^9}}", GIVENS), GIVENS).is_Pow


@pytest.mark.parametrize("step", [8, pytest.param(1, marks=pytest.mark.slow)])
def test_a_claim_keeps_its_truth_on_the_way_through_sympy(step):
    from quod import refute

    for case in CLAIMS[::step]:
        givens = read_givens(case["given"])
        claim = read_claim(case["claim"], givens)
        again, under = read_mixed(to_sympy(claim, givens), case["given"])
        if refute.search(again, under, 0, "quick").counterexample:
            assert not case["true"], case["id"]


def test_latex_alone_imports_no_sympy():
    program = "import sys, quod.read.from_sympy as m; m.read_mixed('1 = 1'); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
