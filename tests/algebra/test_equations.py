"""Each rule of the normal form proves a claim, and leaves its near miss unproved, with no help from the refuter."""

import pytest

from quod.prove.kernel import prove
from quod.read import read_claim, read_givens
from quod.tree.plain import plain

NUMBERS = [r"x, y \in \mathbb{R}", r"s, t > 0", r"n \in \mathbb{N}", r"k \in \{0, \dots, n\}"]
SQUARE = [
    r"A, B, C \in \mathbb{R}^{n \times n}",
    r"u, v \in \mathbb{R}^n",
    r"c \in \mathbb{R}",
    r"j \in \{1, \dots, n\}",
]
DESIGN = [
    r"X \in \mathbb{R}^{n \times d}",
    r"w \in \mathbb{R}^d",
    r"y \in \mathbb{R}^n",
    "t > 0",
    r"x_1, \dots, x_n \text{ rows of } X",
]
FRAME = [r"V \in \mathbb{R}^{n \times d}", r"V^\top V = I", r"w \in \mathbb{R}^d", r"u \in \mathbb{R}^n"]
SPECTRUM = [
    r"S \in \mathbb{R}^{n \times n}",
    r"S \succ 0",
    r"l_1, \dots, l_n \text{ eigenvalues of } S",
    "t > 0",
]
RANGES = [r"a_1, \dots, a_n \in \mathbb{R}", r"r \in \{1, \dots, n\}", r"m \in \mathbb{Z}"]
SIMPLEX = [r"p_1, \dots, p_n \ge 0", r"\sum_{i=1}^n p_i = 1"]
FUNCTION = [r"g : \mathbb{R} \to \mathbb{R}", r"x \in \mathbb{R}"]

# Givens, a left side, a right side that equals it, and one that does not.
CASES = [
    (NUMBERS, r"\frac{1}{s} + \frac{1}{t}", r"\frac{s + t}{s t}", r"\frac{2}{s + t}"),
    (NUMBERS, r"\sqrt{x^2 s}", r"|x| \sqrt{s}", r"x \sqrt{s}"),
    (NUMBERS, r"\log(x^2 + s)", r"\log s + \log(1 + x^2 / s)", r"2 \log x + \log s"),
    (NUMBERS, r"(s^x)^y", r"s^{x y}", r"s^{x + y}"),
    (NUMBERS, r"x^k x^{n - k}", r"x^n", r"|x|^n"),
    (NUMBERS, r"0^n", r"0", r"0^k"),
    (NUMBERS, r"e^{s / (s + t)} e^{t / (s + t)}", r"e", r"e^{s t}"),
    (NUMBERS, r"k \binom{n}{k}", r"n \binom{n - 1}{k - 1}", r"n \binom{n - 1}{k}"),
    (NUMBERS, r"\Gamma(s + 2)", r"s (s + 1) \Gamma(s)", r"(s + 2) (s + 1) \Gamma(s)"),
    (NUMBERS, r"\sin x", r"2 \sin(x / 2) \cos(x / 2)", r"2 \sin(x / 2)"),
    (NUMBERS, r"\cos(x + \pi n)", r"(-1)^n \cos x", r"\cos x"),
    (NUMBERS, r"\frac{d}{dx} \max(0, x)^2", r"2 \max(0, x)", r"2 x"),
    (NUMBERS, r"\frac{d}{dx} |x + s|^2", r"2 (x + s)", r"2 |x + s|"),
    (NUMBERS, r"\frac{d}{dx} \int_0^{2 x} e^{-z^2} dz", r"2 e^{-4 x^2}", r"e^{-4 x^2}"),
    (FUNCTION, r"\frac{d}{dx} g(x^2)", r"2 x g'(x^2)", r"2 x g'(x)"),
    (SQUARE, r"(A B)^\top", r"B^\top A^\top", r"A^\top B^\top"),
    (SQUARE, r"(A B)^{-1}", r"B^{-1} A^{-1}", r"A^{-1} B^{-1}"),
    (SQUARE, r"\operatorname{tr}(A B C)", r"\operatorname{tr}(C A B)", r"\operatorname{tr}(B A C)"),
    (SQUARE, r"(I + A B)^{-1}", r"I - A (I + B A)^{-1} B", r"I - B (I + B A)^{-1} A"),
    (SQUARE, r"(A^{-1} + B^{-1})^{-1}", r"A (A + B)^{-1} B", r"A B (A + B)^{-1}"),
    (SQUARE, r"\det(A + u v^\top)", r"\det(A) (1 + v^\top A^{-1} u)", r"\det(A) (1 + u^\top A^{-1} v)"),
    (SQUARE, r"\det(c A)", r"c^n \det A", r"c \det A"),
    (SQUARE, r"\det \begin{pmatrix} A & B \\ 0 & C \end{pmatrix}", r"\det(A C)", r"\det(A C - B)"),
    (SQUARE, r"\operatorname{diag}(u) A", r"A \odot (u \mathbf{1}_n^\top)", r"A \odot (\mathbf{1}_n u^\top)"),
    (SQUARE, r"\sum_{i=1}^n A_{ij} u_i", r"(A^\top u)_j", r"(A u)_j"),
    (SQUARE, r"\sum_{i=1}^n \sum_{k=1}^i u_i v_k", r"\sum_{k=1}^n \sum_{i=k}^n u_i v_k", r"\sum_{k=1}^n \sum_{i=k+1}^n u_i v_k"),
    (SQUARE, r"\sum_{i=1}^n \sum_{k=1}^n \frac{e^{u_i}}{e^{u_i} + e^{u_k}}", r"\frac{n^2}{2}", r"\frac{n (n + 1)}{4}"),
    (SQUARE, r"\prod_{i=1}^n u_i", r"u_j \prod_{i \ne j} u_i", r"\prod_{i \ne j} u_i"),
    (SQUARE, r"\max_{1 \le i \le n} (-2 u_i)", r"-2 \min_{1 \le i \le n} u_i", r"-2 \max_{1 \le i \le n} u_i"),
    (SQUARE, r"\nabla_A u^\top A^{-1} v", r"-A^{-\top} u v^\top A^{-\top}", r"-A^{-1} u v^\top A^{-1}"),
    (SQUARE, r"\nabla_u^2 (u^\top A u)", r"A + A^\top", r"2 A"),
    ([*SQUARE, r"A^\top = -A"], r"u^\top A u", r"0", r"u^\top A v"),
    ([*SQUARE, r"A \text{ diagonal}"], r"\det A", r"\prod_{i=1}^n A_{ii}", r"\operatorname{tr} A"),
    ([*SQUARE, r"A \text{ symmetric}"], r"\nabla_A u^\top A v", r"u v^\top", r"v u^\top"),
    ([*SQUARE, r"\|u\|_2 = 1"], r"\nabla_u u^\top u", r"2 u", r"0"),
    (DESIGN, r"(X^\top X + t I)^{-1} X^\top", r"X^\top (X X^\top + t I)^{-1}", r"X^\top (X X^\top + I)^{-1}"),
    (DESIGN, r"\det(X X^\top + t I)", r"t^{n - d} \det(X^\top X + t I)", r"\det(X^\top X + t I)"),
    (DESIGN, r"\sum_{i=1}^n y_i x_i x_i^\top", r"X^\top \operatorname{diag}(y) X", r"(\mathbf{1}^\top y) X^\top X"),
    (FRAME, r"\|V w\|_2", r"\|w\|_2", r"\|w\|_1"),
    (FRAME, r"V V^\top V V^\top u", r"V V^\top u", r"u"),
    (SPECTRUM, r"\operatorname{tr}((S + t I)^{-1})", r"\sum_{i=1}^n \frac{1}{l_i + t}", r"\sum_{i=1}^n \frac{1}{S_{ii} + t}"),
    (RANGES, r"\sum_{i=1}^{n-1} (a_{i+1} - a_i)", r"a_n - a_1", r"a_n"),
    (RANGES, r"\sum_{i=1}^n a_i^3", r"\sum_{i=1}^r a_i^3 + \sum_{i=r+1}^n a_i^3", r"\sum_{i=1}^r a_i^3 + \sum_{i=r}^n a_i^3"),
    (RANGES, r"\sum_{i=1}^m 2", r"2 \max(m, 0)", r"2 m"),
    (SIMPLEX, r"\sum_{i=1}^n p_i \log(2 p_i)", r"\log 2 + \sum_{i=1}^n p_i \log p_i", r"n \log 2 + \sum_{i=1}^n p_i \log p_i"),
]  # fmt: skip


def proof_of(claim, given):
    givens = read_givens(tuple(given))
    return prove(read_claim(claim, givens), givens, work=60_000)


@pytest.mark.parametrize(("given", "left", "right", "wrong"), CASES, ids=[case[1] for case in CASES])
def test_rule_and_near_miss(given, left, right, wrong):
    assert proof_of(f"{left} = {right}", given)
    assert not proof_of(f"{left} = {wrong}", given)


@pytest.mark.parametrize(
    ("given", "claim", "provisos"),
    [
        (NUMBERS, r"\frac{x}{x} = 1", ["x ≠ 0"]),
        (NUMBERS, r"\frac{s}{s} = 1", []),
        (NUMBERS, r"\log(x^3) = 3 \log x", ["x³ > 0"]),
        (SQUARE, r"A A^{-1} = I", ["A invertible"]),
        (SIMPLEX, r"\sum_{i=1}^n p_i \log p_i = \sum_{k=1}^n p_k \log p_k", []),
    ],
)
def test_provisos(given, claim, provisos):
    assert [plain(proviso) for proviso in proof_of(claim, given).provisos] == provisos


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (NUMBERS, r"e^{\log x} = x"),
        (NUMBERS, r"\sqrt{x}^2 = x"),
        (NUMBERS, r"\log(x y) = \log x + \log y"),
        (NUMBERS, r"(x^s)^t = x^{s t}"),
        (NUMBERS, r"\frac{x - x}{x - x} = 1"),
        (NUMBERS, r"\frac{d}{dx} |x| = \operatorname{sign}(x)"),
        (NUMBERS, r"\frac{d}{dx} \mathbb{1}[x > 0] = 0"),
        (NUMBERS, r"\sum_{i=1}^\infty i - \sum_{i=1}^\infty i = 0"),
        (NUMBERS, r"x = 0 \implies \frac{1}{x} = 5"),
        (RANGES, r"a_{r+1} - a_{r+1} = 0"),
        (SPECTRUM, r"\nabla_S l_1 = 0"),
        ([r"m \in \mathbb{R}", r"Z \sim \mathcal{N}(m, 1)"], r"\frac{d}{dm} \mathbb{E}[Z] = 0"),
        ([r"Z \text{ random in } \mathbb{R}"], r"\min_{t \le Z} \mathbb{E}[|Z - t|] = 0"),
    ],
)
def test_what_is_not_defined_or_not_fixed_is_not_proved(given, claim):
    assert not proof_of(claim, given)
