"""Each rule proves a claim under its own name, and leaves a false neighbour of that claim unproved."""

import pytest
from support.near_misses import assert_rule
from support.proving import proof

X, XY = r"x \in \mathbb{R}", r"x, y \in \mathbb{R}"
UV = r"u, v \in \mathbb{R}^d"
LIST = r"a_1, \dots, a_n \in \mathbb{R}; b_1, \dots, b_n \in \mathbb{R}; j \in \{1, \dots, n\}"
POSITIVE = r"a_1, \dots, a_n > 0"
SIMPLEX = r"p_1, \dots, p_n > 0; \sum_{i=1}^n p_i = 1; q_1, \dots, q_n > 0; \sum_{i=1}^n q_i = 1"
PAIR = r"A, B \in \mathbb{R}^{d \times d}; A \succ 0; B \succ 0; v \in \mathbb{R}^d"
SPECTRUM = r"S \in \mathbb{R}^{d \times d}; S \text{ symmetric}; g_1, \dots, g_d \text{ eigenvalues of } S"
DESIGN = r"X \in \mathbb{R}^{n \times d}; y \in \mathbb{R}^n; \lambda > 0"
CONVEX = UV + r"; f : \mathbb{R}^d \to \mathbb{R}; f \text{ convex}"
W = r"_{w \in \mathbb{R}^d}"
B = r"_{b \in \mathbb{R}}"

# The rule, the givens, and a claim in which «true|false» marks what the false neighbour changes.
# fmt: off
CASES = [
    ("Arb", "", r"\Gamma(\frac{1}{3}) \approx «2.679|2.678»"),
    ("Arb", "", r"\cos(10^{-30}) «<|>» 1"),
    ("Z3", XY, r"x^2 + y^2 «\ge|>» 2 x y"),
    ("Z3", XY, r"|x + y| «\le|=» |x| + |y|"),
    ("Z3", XY, r"x^2 < y^2 \iff «|x| < |y|¦x < y»"),
    ("Z3", r"k \in \mathbb{«Z|R»}", r"k \le 0 \text{ or } k \ge 1"),
    ("case analysis", X, r"\log(1 + e^x) - \max(0, x) «\le|<» \log 2"),
    ("exp(x) ≥ 1 + x", X, r"e^x «\ge|>» 1 + x"),
    ("log x ≤ x − 1", "x > 0", r"\log x «\le|<» x - 1"),
    ("Bernoulli", r"x > 0; r «\ge 1|> 0»", r"x^r \ge 1 + r (x - 1)"),
    ("monotonicity of powers", r"0 < a < b; r «>|\ge» 0", "a^r < b^r"),
    ("the logarithm is increasing", r"a > 0; t \in \mathbb{R}", r"e^{-t} \le a \iff t «\ge|\le» -\log a"),
    ("bounds of the floor", X, r"\lfloor x \rfloor «\le|<» x"),
    ("monotonicity of cos", r"0 \le a < b \le «\pi|4»", r"\cos b < \cos a"),
    ("Stirling", "x > 0", r"\log \Gamma(x) «>|<» (x - \frac{1}{2}) \log x - x"),
    ("the sign of the derivative", r"x «\ge 0|> -1»", r"\log(1 + x) \ge x - \frac{x^2}{2}"),
    ("the sign of the derivative", X, r"\log \cosh x \le \frac{x^2}{«2|3»}"),
    ("subdivision", r"x \in [0, 2]", r"\cos(3 x) + x^2 > «-0.2|0»"),
    ("comparison term by term", LIST, r"\sum_{i=1}^n a_i «\le|<» \sum_{i=1}^n \max(a_i, b_i)"),
    ("a term is at most the sum", LIST, r"a_j^2 «\le|<» \sum_{i=1}^n a_i^2"),
    ("an extreme", LIST, r"\max_{1 \le i \le n} (a_i + b_i) «\le|\ge» \max_{1 \le i \le n} a_i + \max_{1 \le i \le n} b_i"),
    ("Cauchy–Schwarz", LIST, r"(\sum_{i=1}^n a_i)^2 \le «n|2» \sum_{i=1}^n a_i^2"),
    ("Cauchy–Schwarz", UV, r"u^\top v «\le|<» \|u\|_2 \|v\|_2"),
    ("Cauchy–Schwarz", PAIR, r"(v^\top v)^2 \le (v^\top A v) (v^\top «A|B»^{-1} v)"),
    ("triangle", r"x_1, \dots, x_n \in \mathbb{R}^d", r"\|\sum_{i=1}^n x_i\|_2 «\le|\ge» \sum_{i=1}^n \|x_i\|_2"),
    ("operator norm", r"A \in \mathbb{R}^{m \times n}", r"\|A\|_2 «\le|\ge» \|A\|_F"),
    ("Weierstrass", r"a_1, \dots, a_n \in [0, «1|3»]", r"\prod_{i=1}^n (1 - a_i) \ge 1 - \sum_{i=1}^n a_i"),
    ("factor by factor", LIST, r"\prod_{i=1}^n «a_i^2|a_i» \le \prod_{i=1}^n («a_i^2|a_i» + b_i^2)"),
    ("Jensen", SIMPLEX, r"\sum_{i=1}^n p_i \log \frac{p_i}{q_i} «\ge|>» 0"),
    ("Jensen", POSITIVE, r"\frac{1}{n} \sum_{i=1}^n \log a_i «\le|\ge» \log(\frac{1}{n} \sum_{i=1}^n a_i)"),
    ("Jensen", r"a, b > 0; a «\ne|\le» b; h(p) := p \log p", r"h(\frac{a + b}{2}) < \frac{h(a) + h(b)}{2}"),
    ("chords", CONVEX + r"; t \in [0, «1|2»]", r"f(u + t (v - u)) \le \max(f(u), f(v))"),
    ("tangents", CONVEX, r"f(v) «\ge|\le» f(u) + \nabla f(u)^\top (v - u)"),
    ("completing the square", PAIR + r"; u, w \in \mathbb{R}^d", r"u^\top A u + v^\top A v + w^\top A w \ge -«2|3» (u^\top A v + v^\top A w + w^\top A u)"),
    ("Schur complement", PAIR, r"v^\top (A + B)^{-1} v «\le|\ge» v^\top A^{-1} v"),
    ("Rayleigh", SPECTRUM + r"; v \in \mathbb{R}^d", r"v^\top S v \le g_«1|d» v^\top v"),
    ("each eigenvalue", PAIR, r"\log \det A «\le|<» \operatorname{tr}(A) - d"),
    ("determinant", PAIR, r"\det(A + B) «\ge|\le» \det A + \det B"),
    ("spectral theorem", PAIR, r"A + A^{-1} «\succeq|\succ» 2 I"),
    ("inversion reverses", PAIR + r"; A \succeq B", r"«B^{-1} \succeq A^{-1}|A^2 \succeq B^2»"),
    ("Sylvester", r"r \in «(-1, 1)|[-1, 1]»", r"\begin{pmatrix} 1 & r \\ r & 1 \end{pmatrix} \succ 0"),
    ("quadratic form", PAIR, r"A^{-1} «\succ|\prec» (A + B)^{-1}"),
    ("composition", UV, r"\log \sum_{k=1}^d e^{v_k} \text{ «convex|strictly convex» in } v"),
    ("composition", CONVEX, r"«e^{f(v)}|f(v)^2» \text{ convex in } v"),
    ("composition", DESIGN + r"; w \in \mathbb{R}^d", r"\|y - X w\|_2^2 + \lambda \|w\|_«2^2|1» \text{ strictly convex in } w"),
    ("second derivative", r"x «> 0|\ne 0»", r"\frac{1}{x} \text{ convex in } x"),
    ("second derivative", PAIR, r"\log \det A \text{ «concave|convex» in } A"),
    ("midpoints", X, r"\begin{cases} x^2 & x < 0 \\ x & x \ge 0 \end{cases} «|- x^2» \text{ convex in } x"),
    ("the sign of the derivative", X, r"x^«3|2» \text{ increasing in } x"),
    ("the sign of the derivative", r"x «> 0|\ne 0»", r"\frac{1}{x} \text{ decreasing in } x"),
    ("convex quadratic", DESIGN, r"\arg\min" + W + r" \|y - X w\|_2^2 + «\lambda|2 \lambda» w^\top w = (X^\top X + \lambda I)^{-1} X^\top y"),
    ("convex quadratic", X, r"\arg\min_{b \in [0, 1]} (b - x)^2 = \min(1, «\max(x, 0)|x»)"),
    ("Lagrange", r"d \in \mathbb{N}", r"\min_{w \in \mathbb{R}^d, \mathbf{1}^\top w = 1} w^\top w = «\frac{1}{d}|1»"),
    ("soft thresholding", X, r"\arg\min" + B + r" «\frac{1}{2}|» (b - x)^2 + |b| = \operatorname{sign}(x) \max(|x| - 1, 0)"),
    ("separable", UV, r"\arg\min_{w \in \mathbb{R}^d_+} \|w - v\|_2^2 = «\max(v, 0)|v»"),
    ("the sign of the derivative", "a > 0", r"\arg\max_{t > 0} (\log t - a t) = «\frac{1}{a}|a»"),
    ("the sign of the derivative", "", r"\arg\min_{b \in «[0, 2]|[-2, 2]»} (b^2 - 1)^2 = 1"),
    ("least at an end", XY, r"\max_{t \in [0, 1]} (t x + (1 - t) y) = «\max(x, y)|x»"),
    ("Hölder", UV, r"\max_{w \in \mathbb{R}^d, \|w\|_1 \le 1} v^\top w = \|v\|_«\infty|2»"),
    ("Rayleigh", SPECTRUM, r"\max_{w \in \mathbb{R}^d, \|w\|_2 «=|\le» 1} w^\top S w = g_1"),
    ("stationary point of a convex function", PAIR, r"\arg\max_{L \in \mathbb{S}^d_{++}} (\log \det L - \operatorname{tr}(A L)) = A«^{-1}|»"),
    ("keep the optimiser", DESIGN, r"\arg\min" + W + r" (\|y - X w\|_2^2 + w^\top w + \|w\|_1) = \arg\min" + W + r" (2 \|y - X w\|_2^2 + 2 w^\top w + «2|1» \|w\|_1 + 3)"),
    ("symmetrising", r"M \in \mathbb{R}^{n \times n}; M \text{ symmetric}«; M_{ij} \ge 0 \text{ for all } i, j|»", r"\operatorname{diag}(M \mathbf{1}) \succeq M"),
    ("Hadamard", PAIR, r"\det A «\le|<» \prod_{i=1}^d A_{ii}"),
    ("Ky Fan", SPECTRUM + r"; V \in \mathbb{R}^{d \times k}; k \le d; V^\top V = I", r"\operatorname{tr}(V^\top S V) «\le|\ge» \sum_{i=1}^k g_i"),
    ("Ky Fan", SPECTRUM + r"; k \in \{1, \dots, d\}", r"\«max|min»_{V \in \mathbb{R}^{d \times k}, V^\top V = I} \operatorname{tr}(V^\top S V) = \sum_{i=1}^k g_i"),
    ("any feasible point", r"a \in [0, «1|9»]", r"\min_{t \in [0, 1]} \cos(t^2 + e^t) \le \cos(a^2 + e^a)"),
    ("Cauchy–Schwarz", PAIR, r"\max_{w \in \mathbb{R}^d, w^\top A w \le 1} v^\top w = \sqrt{v^\top A«^{-1}|» v}"),
    ("Cauchy–Schwarz", UV + r"; v \ne 0", r"\arg\max_{w \in \mathbb{R}^d, \|w\|_«2|1» \le 1} v^\top w = \frac{v}{\|v\|_2}"),
    ("Schur complement", PAIR, r"\begin{pmatrix} A & v \\ v^\top & v^\top A^{-1} v \end{pmatrix} «\succeq|\succ» 0"),
    ("rising derivative", X, r"\begin{cases} x & x > 0 \\ «|2» (e^x - 1) & x \le 0 \end{cases} \text{ convex in } x"),
]
# fmt: on


@pytest.mark.parametrize(("rule", "given", "claim"), CASES, ids=[case[0] for case in CASES])
def test_rule(rule, given, claim):
    assert_rule(rule, given, claim)


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (
            r"n \in \mathbb{N}; p \in (0, 1); Y \sim \text{Binomial}(n, p)",
            r"\mathbb{E}[Y] \text{ «nondecreasing|nonincreasing» in } n",
        ),
        (
            r"p \in (0, 1); Y \sim \text{Bernoulli}(p)",
            r"\operatorname{Var}(Y) \text{ «strictly concave|convex» in } p",
        ),
        (SPECTRUM, r"g_«d|1» \text{ concave in } S"),
    ],
)
def test_dependence_through_the_givens_counts(given, claim):
    assert_rule("", given, claim)


def test_a_case_of_a_random_quantity_says_nothing_of_its_mean():
    given = r"Y \text{ random in } \mathbb{R}"
    assert proof(given, r"Y > 0 \implies |Y| + \mathbb{E}[Y] = Y + \mathbb{E}[Y]")
    assert not proof(given, r"Y > 0 \implies \mathbb{E}[|Y|] = \mathbb{E}[Y]")


def test_an_optimum_that_is_not_reached_has_no_value():
    assert proof("", r"\min_{t \ge 0} t = 0")
    assert not proof("", r"\min_{t > 0} t = 0")
    assert not proof("", r"\arg\min_{t \in \mathbb{R}} e^t = \arg\min_{t \in \mathbb{R}} 2 e^t")
