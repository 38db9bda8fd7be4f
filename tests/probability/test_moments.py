"""Each rule for the value of a moment proves a claim, and leaves a false neighbour of it unproved."""

import pytest
from support.near_misses import assert_rule
from support.proving import proof

XY = r"X \text{ random in } \mathbb{R}; Y \text{ random in } \mathbb{R}; a, b \in \mathbb{R}"
FAMILY = r"X_1, \dots, X_n \text{ random in } \mathbb{R}"
VECTOR = r"x \text{ random in } \mathbb{R}^d; A \in \mathbb{R}^{m \times d}"
Z = r"Z \sim \mathcal{N}(0, 1); t > 0"
NORMALS = r"Z, W \overset{\text{iid}}{\sim} \mathcal{N}(0, 1)"
BALL = r"n, d \in \mathbb{N}; x_1, \dots, x_n \overset{\text{iid}}{\sim} \text{UniformBall}(d); t \in (0, 1)"
UNIFORMS = r"U, V \overset{\text{iid}}{\sim} \text{Uniform}(0, 1); t \in (0, 1)"
TEST = r"D \text{ random in } \{0, 1\}; T \text{ random in } \{0, 1\}; a, p \in (0, 1); \Pr(D = 1) = p"

# fmt: off
CASES = [
    ("linearity", XY, r"\mathbb{E}[a X + «b|Y»] = a \mathbb{E}[X] + «b|Y»"),
    ("Cov(X, Y)", XY, r"\operatorname{Var}(X - Y) = \operatorname{Var}(X) + \operatorname{Var}(Y) «-|+» 2 \operatorname{Cov}(X, Y)"),
    ("Cov(X, Y)", VECTOR, r"\operatorname{Cov}(A x) = A «\operatorname{Cov}(x)|\mathbb{E}[x x^T]» A^T"),
    ("independence", XY + r"; «X, Y \text{ independent}|\operatorname{Cov}(X, Y) = 0»", r"\mathbb{E}[X^2 Y] = \mathbb{E}[X^2] \mathbb{E}[Y]"),
    ("independence", XY + r"; Z \text{ random in } \mathbb{R}; «X, Y, Z \text{ independent}|X, Z \text{ independent}; Y, Z \text{ independent}»", r"\mathbb{E}[X Y Z] = \mathbb{E}[X Y] \mathbb{E}[Z]"),
    ("independence", FAMILY + r"; «X_1, \dots, X_n \text{ independent}|n > 1»", r"\mathbb{E}[\prod_{i=1}^n X_i] = \prod_{i=1}^n \mathbb{E}[X_i]"),
    ("independence", FAMILY + r"; X_1, \dots, X_n \text{ independent}; j, k \in \{1, \dots, n\}; j «\ne|\le» k", r"\operatorname{Cov}(X_j, X_k) = 0"),
    ("identical", FAMILY + r"; X_1, \dots, X_n \text{ «iid|independent»}", r"\mathbb{E}[X_n^3] = \mathbb{E}[X_1^3]"),
    ("given moments", FAMILY + r"; \operatorname{Var}(X_i) = 1 \text{ for all } i; \operatorname{Cov}(X_i, X_j) = 1/2 \text{ for all } i \ne j", r"\operatorname{Var}(\sum_{i=1}^n X_i) = n + n «(n - 1)|n» / 2"),
    ("given moments", TEST + r"; \Pr(T = 1 \mid D = 1) = a", r"\Pr(T = 1«, D = 1|») = a p"),
    ("enumerating", r"Y \text{ random in } \{«-1|0», 1\}", r"\mathbb{E}[Y^2] + \mathbb{E}[Y^3] = 1 + \mathbb{E}[Y]"),
    ("tower", XY, r"\operatorname{Var}(Y) = \mathbb{E}[\operatorname{Var}(Y \mid X)] «+|-» \operatorname{Var}(\mathbb{E}[Y \mid X])"),
    ("tower", XY + r"; \mathbb{E}[«Y \mid X|X \mid Y»] = 0", r"\mathbb{E}[X^2 Y] = 0"),
    ("tower", XY + r"; Z \text{ random in } \mathbb{R}", r"\mathbb{E}[\mathbb{E}[X \mid Y«, Z|»] \mid Z] = \mathbb{E}[X \mid Z]"),
    ("tower", r"X \text{ random in } \mathbb{R}; Y \text{ random in } \{0, 1\}; h := \Pr(Y = 1 \mid X)", r"\Pr(Y \ne \mathbb{1}[h «>|<» 1/2]) = \mathbb{E}[\min(h, 1 - h)]"),
    ("symmetry", FAMILY + r"; n \ge 2; X_1, \dots, X_n \text{ «iid|independent»}", r"\Pr(X_1 < X_2) = \Pr(X_2 < X_1)"),
    ("symmetry", FAMILY + r"; X_1, \dots, X_n \text{ «iid|independent»}", r"\mathbb{E}[X_1 \mid \sum_{i=1}^n X_i] = \frac{1}{n} \sum_{i=1}^n X_i"),
    ("Isserlis", Z, r"\mathbb{E}[Z^6] = «15|5»"),
    ("Isserlis", r"H \in \mathbb{R}^{d \times d}; H \succ 0; x \sim \mathcal{N}(0, H)", r"\operatorname{Var}(x^T x) = 2 «\operatorname{tr}(H^2)|\operatorname{tr}(H)^2»"),
    ("generating function", Z, r"\mathbb{E}[Z e^{t Z}] = «t|t^2» e^{t^2 / 2}"),
    ("normal variables is normal", r"Z \sim \mathcal{N}(0, 1); W \sim \mathcal{N}(0, 1); «Z, W \text{ independent}|\operatorname{Cov}(Z, W) = 0»", r"\Pr(Z + W \le 1) = \Phi(1 / \sqrt{2})"),
    ("normal variables is normal", r"z \sim \mathcal{N}(0, I_d); v \in \mathbb{R}^d", r"«\mathbb{E}[|v^T z|] = \sqrt{2 / \pi} \|v\|_2¦\Pr(v^T z > 0) = 1/2»"),
    ("conditioning in the normal", NORMALS, r"\operatorname{Var}(Z \mid Z + W) = «1/2|1»"),
    ("conditioning in the normal", r"z, u \overset{\text{iid}}{\sim} \mathcal{N}(0, I_d)", r"\mathbb{E}[z \mid z + u] = (z + u) / «2|3»"),
    ("Bayes", r"a, b > 0; L \sim \text{Gamma}(a, b); X \sim \text{Poisson}(L)", r"\mathbb{E}[L \mid X] = (a + X) / (b« + 1|»)"),
    ("conditional probability", r"T \sim \text{Exponential}(2); s > 0", r"\mathbb{E}[T \mid T > s] = «s + |» 1/2"),
    ("sphere", r"u \sim \text{Uniform«Sphere|Ball»}(d)", r"\operatorname{Cov}(u) = \frac{1}{d} I"),
    ("volume of a ball", BALL, r"\Pr(\|x_1\|_2 \le t) = t^{«d|2»}"),
    ("extreme", BALL, r"\operatorname{median}(\«max|min»_{1 \le i \le n} \|x_i\|_2) = 2^{-1/(n d)}"),
    ("median", Z, r"\operatorname{median}(«e^Z|Z^2») = 1"),
    ("sums of independent", r"X \sim \text{Poisson}(1); Y \sim \text{Poisson}(2); «X, Y \text{ independent}; |»n \in \mathbb{N}", r"\Pr(X + Y = n) = e^{-3} 3^n / n!"),
    ("moments of the gamma", r"a > 0; X \sim \text{Gamma}(a, 2)", r"\mathbb{E}[X^3] = a (a + 1) (a + 2) / «8|2»"),
    ("moments of the exponential", r"T \sim \text{Exponential}(1); t «< 1|\ne 1»", r"\mathbb{E}[e^{t T}] = 1 / (1 - t)"),
    ("distribution function", r"p \in (0, 1); G \sim \text{Geometric}(p); k \in \mathbb{N}", r"\Pr(G «>|\ge» k) = (1 - p)^k"),
    ("distribution function", r"T \sim \text{Exponential}(1)", r"\Pr(\lfloor T \rfloor «\ge|>» 2) = e^{-2}"),
    ("distribution function", r"U \sim \text{Uniform}(0, 1); t \in «[0, 1]|[0, 2]»", r"\Pr(U \le t) = t"),
    ("mass function", r"N \sim \text{Poisson}(2); k \in «\mathbb{N}|\mathbb{Z}»", r"\mathbb{E}[N^2 \mathbb{1}[N = k + 2]] = (k + 2)^2 «e^{-2} 2^{k + 2} / (k + 2)!|/ 4»"),
    ("sum or an integral", UNIFORMS, r"\Pr(U V \le t) = t «-|+» t \log t"),
    ("sum or an integral", r"a «> 1|> 1/2»; X \sim \text{Gamma}(a, 1)", r"(a - 1) \mathbb{E}[1 / X] = 1"),
]
# fmt: on


@pytest.mark.parametrize(("rule", "given", "claim"), CASES, ids=[case[0] for case in CASES])
def test_rule_proves_its_claim_and_not_the_near_miss(rule, given, claim):
    assert_rule(rule, given, claim)


def test_members_that_share_a_random_parameter_are_independent_only_given_it():
    given = r"n \ge 2; P \sim \text{Uniform}(0, 1); X_1, \dots, X_n \overset{\text{iid}}{\sim} \text{Bernoulli}(P)"
    assert proof(given, r"\operatorname{Cov}(X_1, X_2) = 1/12")
    assert not proof(given, r"\operatorname{Cov}(X_1, X_2) = 0")


@pytest.mark.parametrize(
    "law",
    [
        r"\overset{\text{iid}}{\sim} \mathcal{N}(0, 1)",
        r"\text{ random in } \mathbb{R}; \mathbb{E}[Z_i] = 0 \text{ for all } i",
    ],
)
def test_the_member_at_a_random_index_may_have_another_law(law):
    given = rf"Z_1, \dots, Z_n {law}; J \text{{ random in }} \{{1, \dots, n\}}"
    assert proof(given, r"\mathbb{E}[Z_n] = 0")
    assert not proof(given, r"\mathbb{E}[Z_J] = 0")


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (r"p_1, \dots, p_K {} 0; J \sim \text{{Categorical}}(p_1, \dots, p_K)", r"\mathbb{E}[1 / p_J] = K"),
        (r"p {} 0; p < 1; X \sim \text{{Bernoulli}}(p)", r"\mathbb{E}[1 / (1 - p + (2 p - 1) X)] = 2"),
    ],
)
def test_a_value_of_no_mass_adds_nothing(given, claim):
    assert proof(given.format(">"), claim)
    assert not proof(given.format(r"\ge"), claim)


@pytest.mark.parametrize(
    "moment", [r"\mathbb{E}[1/Z]", r"\mathbb{E}[e^{Z^2}]", r"\mathbb{E}[Z/W]", r"\operatorname{Var}(Z^{-2})"]
)
def test_nothing_is_proved_of_a_moment_that_does_not_exist(moment):
    assert not proof(NORMALS, f"{moment} - {moment} = 0")


@pytest.mark.parametrize(
    "claim",
    [
        r"X > 0 \implies \Pr(X > 0) = 1",
        r"X = Y \implies \mathbb{E}[e^X] = \mathbb{E}[e^Y]",
        r"X \ge \mathbb{E}[X]",
    ],
)
def test_an_outcome_says_nothing_of_the_distribution(claim):
    assert not proof(XY, claim)
