"""What random samples do to trees: contradictory rows, and the bias and variance of depth."""

from fractions import Fraction
from itertools import combinations, product

from quod.catalogue import Computed, Example, Mistake, Result, Statement
from quod.derivations.topics import TREES

STIRLING = r"S(m, j) := \frac{1}{j!} \sum_{l=0}^{j} (-1)^l \binom{j}{l} (j - l)^m"
EXACT = r"1 - \frac{1}{(2N)^n} \sum_{k=1}^{n} S(n, k) \, 2^k \, \frac{N!}{(N - k)!}"
SHORTCUT = r"1 - \prod_{i=0}^{n-1} \left(1 - \frac{i}{2N}\right)"
WHEN_DISTINCT = r"1 - \prod_{i=0}^{n-1} \frac{2N - 2i}{2N - i}"
CLASH = r"\sum_{i=1}^n \sum_{j=1}^n \mathbb{1}[X_i = X_j] \, \mathbb{1}[Y_i \ne Y_j] > 0"
SIZES = [r"n \in \mathbb{N}", r"N \in \mathbb{N}", r"n \le N", STIRLING]
FOUR_OF_EIGHT = ["n := 4", "N := 8", STIRLING]


def _share_of_sequences_that_clash(features: int = 3, draws: int = 4) -> Fraction:
    """A row is an integer whose last bit is its label."""
    rows = range(2 ** (features + 1))
    clashing = sum(
        any(a ^ b == 1 for a, b in combinations(drawn, 2)) for drawn in product(rows, repeat=draws)
    )
    return Fraction(clashing, len(rows) ** draws)


contradiction_probability = Result(
    "contradiction-probability",
    "The chance of contradictory rows",
    topic=TREES,
    kind="value",
    about="Draw $n$ rows at random, with replacement. Each has $d$ Boolean features, so one of $N = 2^d$ "
    "patterns $X_i$, and a Boolean label $Y_i$. No tree fits the sample if two rows share a pattern and "
    "differ in label. Count the samples with no such pair by the number $k$ of patterns in them: the rows "
    "fall into $k$ groups in $S(n, k)$ ways, a Stirling number of the second kind; the groups take "
    "different patterns in $N!/(N-k)!$ ways, and labels in $2^k$.",
    given=SIZES,
    statements=[
        Statement(
            rf"\Pr\left({CLASH}\right) = {EXACT}",
            name="exact",
            given=[
                r"p_1, \dots, p_N > 0",
                r"p_i = \frac{1}{N} \text{ for all } i",
                r"X_1, \dots, X_n \overset{\text{iid}}{\sim} \text{Categorical}(p_1, \dots, p_N)",
                r"Y_1, \dots, Y_n \overset{\text{iid}}{\sim} \text{Bernoulli}(\frac{1}{2})",
                r"X, Y \text{ independent}",
            ],
        ),
        Statement(
            rf"{EXACT} \le {SHORTCUT}",
            name="shortcut",
            about="Supposing that the rows so far all differ, each new one has as many rows to clash with "
            "as were drawn. Duplicates leave fewer, so that shortcut gives an upper bound.",
        ),
    ],
    examples=[
        Example(
            rf"{EXACT} = \frac{{1309}}{{4096}}",
            given=FOUR_OF_EIGHT,
            name="example",
            about="Four rows of three features:",
        ),
        Example(
            Computed(
                "Of all the sequences of four such rows, a share of 1309/4096 clash.",
                _share_of_sequences_that_clash,
                Fraction(1309, 4096),
            )
        ),
        Example(rf"{SHORTCUT} = \frac{{683}}{{2048}}", given=FOUR_OF_EIGHT[:2], about="The shortcut:"),
        Example(
            rf"{WHEN_DISTINCT} = \frac{{5}}{{13}}",
            given=FOUR_OF_EIGHT[:2],
            name="distinct",
            about="Given that no row is drawn twice, the chance is higher still:",
        ),
    ],
    mistakes=[
        Mistake(
            "Duplicates can be ignored.",
            "For four rows of three features that gives 0.3335, and the true chance is 0.3196.",
            f"{EXACT} = {SHORTCUT}",
        )
    ],
)

depth_bias_variance = Result(
    "depth-bias-variance",
    "Depth trades bias for variance",
    topic=TREES,
    kind="empirical",
    about="A deeper regression tree follows the signal more closely, and in the end follows the noise as "
    r"well. Fitted to 100 points of $\sin x$ with noise of variance 0.1, trees of depth 1, 4 and 12 have a "
    "squared bias of about 0.35, 0.008 and 0, and a variance of about 0.07, 0.06 and 0.10. The deepest tree "
    "repeats one noisy point in each leaf, so its variance is that of the noise.",
    mistakes=[
        Mistake(
            r"Noise $\mathcal{N}(0, 0.1)$ has standard deviation 0.1.",
            "The second parameter is the variance, so the standard deviation is 0.316. Software often takes "
            "the standard deviation instead, so say which is meant.",
            r"\sqrt{\operatorname{Var}(Z)} = 0.1",
            given=[r"Z \sim \mathcal{N}(0, 0.1)"],
        )
    ],
    see=["bias-variance"],
)
