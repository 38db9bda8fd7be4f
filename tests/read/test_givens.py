import itertools

import pytest
from support.formulas import GIVENS

from quod.errors import ReadError
from quod.read import read_claim, read_givens
from quod.read.stated import stated
from quod.tree.plain import plain
from quod.tree.walk import unfold

EACH = "for all i = 1, …, n"
FACTS = {
    r"m \in \mathbb{N}": "m ≥ 1",
    r"m \in \mathbb{N}_0": "m ≥ 0",
    r"q \in (0, 1]": "q > 0; q ≤ 1",
    r"q \in \{-1, 1\}": "q = -1 or q = 1",
    r"m \in \{0, \dots, n\}": "m ≥ 0; m ≤ n",
    r"0 < b, c < 1": "0 < b; 0 < c; b < 1; c < 1",
    r"b > 0, c < 1": "b > 0; c < 1",
    r"C \in \mathbb{R}^{m \times m} \text{ symmetric}": "m ≥ 1; C symmetric",
    r"C \in \mathbb{S}^d_{++}": "C positive definite",
    r"q \in \Delta_n": f"qᵢ ≥ 0 {EACH}; ∑_{{i=1}}ⁿ qᵢ = 1",
    r"A \text{ is PSD and invertible}": "A positive semidefinite; A invertible",
    r"A \text{ lower triangular}": "A_il = 0 for all i = 1, …, d; l = 1, …, d; i < l",
    r"X \text{ has orthonormal columns}": "Xᵀ X = I_d",
    r"\sigma_0^2 > 0": "σ₀ > 0; σ₀² > 0",
    r"b^2 > 0": "b² > 0",
    r"a_{n+1} > 0": "a_{n+1} > 0",
    r"b_1, \dots, b_n, b_{n+1} > 0": "bᵢ > 0 for all i = 1, …, n + 1",
    r"w_l, q_l \in \mathbb{R}^d": "",
    r"n \text{ odd}": "(n + 1)/2 ∈ ℤ",
    r"s_1, \dots, s_d \text{ singular values of } X": "s₁, …, s_d singular values of X",
    r"b_1, \dots, b_n > 0": f"bᵢ > 0 {EACH}",
    r"b_i > 0, \quad i = 1, \dots, n": f"bᵢ > 0 {EACH}",
    r"a_i > 0": f"aᵢ > 0 {EACH}",
    r"w_j > 0": "wⱼ > 0",
    r"y_i \in \{0, 1\}": f"yᵢ = 0 or yᵢ = 1 {EACH}",
    r"a_i \le y_i \ \forall i": f"aᵢ ≤ yᵢ {EACH}",
    r"a_1 \le a_2 \le \dots \le a_n": "aᵢ ≤ a_{i + 1} for all i = 1, …, n - 1",
    r"A_{jk} = 0 \text{ for all } j \ne k": "Aⱼₖ = 0 for all j = 1, …, d; k = 1, …, d; j ≠ k",
    r"w_j \ge w_i \text{ for all } i \ne j": "wⱼ ≥ wᵢ for all i = 1, …, d; i ≠ j",
    r"\mathbb{E}[U_i] = \mu": f"E[Uᵢ] = μ {EACH}",
    r"Y \text{ has mean } \mu \text{ and variance } 1": "E[Y] = μ; Var(Y) = 1",
    r"Y, Z \text{ uncorrelated}": "Cov(Y, Z) = 0",
    r"Y \perp Z": "Y, Z independent",
    r"Y \text{ independent of } U_1, \dots, U_n": "Y, U₁, …, Uₙ independent",
    r"U_i \text{ iid}": "U₁, …, Uₙ independent; U₁, …, Uₙ identically distributed",
    r"S, T \sim \mathcal{N}(0, 1)": "S ∼ N(0, 1); T ∼ N(0, 1)",
    r"S, T \overset{\text{iid}}{\sim} \text{Exp}(1)": "S ∼ Exponential(1); T ∼ Exponential(1); S, T independent",
    r"T \sim \text{Binomial}(m, p)": "m ≥ 1; T ∼ Binomial(m, p); m ≥ 0; p ≥ 0; p ≤ 1",
    r"T \sim \mathcal{N}(w, A)": "T ∼ N(w, A); A positive semidefinite",
    r"T \mid Y \sim \mathcal{N}(Y, 1)": "T ∼ N(Y, 1)",
    r"T \sim \text{Rademacher}": "T = -1 or T = 1; Pr(T = -1) = 1/2; Pr(T = 1) = 1/2",
    r"T \sim \text{Uniform}\{1, \dots, n\}": "T ≥ 1; T ≤ n; Pr(T = l) = 1/n for all l = 1, …, n",
    r"U_i \overset{\text{ind}}{\sim} \mathcal{N}(a_i, 1)": f"Uᵢ ∼ N(aᵢ, 1) {EACH}; U₁, …, Uₙ independent",
    r"F : \mathbb{R}^d \to \mathbb{R} \text{ convex}": "F convex",
}


@pytest.mark.parametrize("text", FACTS)
def test_facts(text):
    added = read_givens([text], GIVENS).facts[len(GIVENS.facts) :]
    assert "; ".join(map(plain, added)) == FACTS[text]


DEFINITIONS = {
    r"H := X X^\top": "H := X Xᵀ",
    r"H = X X^\top": "H := X Xᵀ",
    r"S^2 := x + 1": "S² := x + 1",
    r"\hat{w}_\lambda := \lambda w": "ŵ_λ := λ w",
    r"q_i := a_i^2": "qᵢ := aᵢ²",
    r"L(u) := \|X u\|^2": "L(u) := ‖X u‖₂²",
    r"c_1, \dots, c_d \text{ columns of } X": "cᵢ := X_{:, i}",
}


@pytest.mark.parametrize("text", DEFINITIONS)
def test_definitions(text):
    assert [line.text for line in stated(read_givens([text], GIVENS), since=GIVENS)] == [DEFINITIONS[text]]


def test_the_order_of_givens_does_not_matter():
    texts = [r"y \in \mathbb{R}^n", r"y_i > 0", r"n \ge 2", r"\lambda > 0", r"b_\lambda := \lambda y"]
    found = [read_givens(order) for order in itertools.permutations(texts)]
    assert all(givens.symbols == found[0].symbols for givens in found)
    assert all(givens.definitions == found[0].definitions for givens in found)
    assert len({frozenset(givens.facts) for givens in found}) == 1


def test_an_event_can_be_named():
    givens = read_givens([r"C := \{Y > 0\}", r"D_i := \{U_i = 1\}"], GIVENS)
    named = read_claim(r"P(C^c \mid D_1) = \mathbb{1}_C", givens)
    assert unfold(named) == read_claim(r"P(\neg Y > 0 \mid U_1 = 1) = \mathbb{1}[Y > 0]", givens)
    with pytest.raises(ReadError, match="an event, not a number"):
        read_claim("1 + C = 2", givens)


def test_kinds_of_symbol():
    kinds = {
        name: (s.integer, s.random)
        for name, s in read_givens([r"K \sim \text{Poisson}(1)"], GIVENS).symbols.items()
    }
    assert [kinds[name] for name in ("n", "x", "Y", "K")] == [
        (True, False),
        (False, False),
        (False, True),
        (True, True),
    ]


def test_only_the_givens_that_bear_on_a_claim_are_stated():
    lines = stated(GIVENS, about=read_claim(r"p \|r\| \ge 0", GIVENS))
    assert list(map(str, lines)) == ["X ∈ ℝ^(n × d)", "w ∈ ℝ^d", "y ∈ ℝⁿ", "r := y - X w", "0 < p < 1"]


def test_a_categorical_law_declares_its_probabilities():
    law = r"C \sim \text{Categorical}(p_1, \dots, p_K)"
    declared = read_givens([r"p_1, \dots, p_K \in \mathbb{R}", law])
    assert read_givens([law]).symbols == declared.symbols
    assert read_givens([law, r"p \in \Delta_K"]).symbols.keys() == {"K", "p", "C"}
