"""What a split gains, under entropy and other measures of impurity."""

from quod.catalogue import Example, Mistake, Result, Statement, Step
from quod.derivations.information import BINARY_ENTROPY
from quod.derivations.topics import INFORMATION

_SPLIT = [r"t \in (0, 1)", r"a, b \in [0, 1]", "m := t a + (1 - t) b"]
_IMPURITY = r"v : \mathbb{R}^K \to \mathbb{R}"

split_gain_positive = Result(
    "split-gain-positive",
    "An informative split has positive gain",
    topic=INFORMATION,
    kind="inequality",
    about="A split sends a fraction $t$ of the examples to one child and the rest to the other. If the "
    "children's rates of positives are $a$ and $b$, the parent's is their weighted mean $m$. The gain $G$ "
    "is the entropy lost, and it is positive exactly when the two rates differ.",
    given=[*_SPLIT, BINARY_ENTROPY, "G := h(m) - t h(a) - (1 - t) h(b)"],
    statements=[
        Statement(
            "G > 0",
            name="different",
            given=[r"a \ne b", r"p \in [0, 1]"],
            steps=[
                Step(
                    r"h(p) \text{ strictly concave in } p",
                    "By [[entropy-concave]], and continuity at the ends.",
                ),
                Step(
                    "h(m) > t h(a) + (1 - t) h(b)", "The graph lies strictly above the chord from $a$ to $b$."
                ),
                Step("G > 0", "Subtract."),
            ],
        ),
        Statement("G = 0", name="equal", about="Equal rates leave nothing to gain.", given=["a = b"]),
    ],
    examples=[
        Example(
            r"h(0.5) - \frac{1}{2} h(0.2) - \frac{1}{2} h(0.8) \approx 0.278072",
            name="halves",
            about="Two equal children, with rates 0.2 and 0.8.",
            given=[BINARY_ENTROPY],
        )
    ],
    mistakes=[
        Mistake(
            "An informative split has positive gain under any impurity.",
            "It needs strict concavity. The error rate is linear on each side of one half, so equal children "
            "with rates 0.1 and 0.3 gain nothing.",
            "e(m) - t e(a) - (1 - t) e(b) > 0",
            given=[*_SPLIT, r"a \ne b", r"e(p) := \min(p, 1 - p)"],
            alone=True,
        )
    ],
    see=["concave-gain-nonnegative"],
)

impurity_rankings = Result(
    "impurity-rankings",
    "Two impurities can disagree",
    topic=INFORMATION,
    kind="counterexample",
    about="Error impurity is the error of always guessing the majority class. Gini impurity is the error of "
    "guessing in proportion, as in [[posterior-sampling-error]]. The first ignores how the minority is "
    "spread, so the two can rank a pair of nodes in opposite orders.",
    given=[
        r"p := \begin{pmatrix} 0.6 \\ 0 \\ 0.4 \end{pmatrix}",
        r"q := \begin{pmatrix} 0.62 \\ 0.19 \\ 0.19 \end{pmatrix}",
    ],
    statements=[
        Statement(
            r"1 - \max_{1 \le c \le 3} p_c > 1 - \max_{1 \le c \le 3} q_c",
            name="error",
            about="By error, $q$ is the purer node.",
            steps=[
                Step(r"1 - \max_{1 \le c \le 3} p_c = 0.4", "The majority has 0.6."),
                Step("> 0.38"),
                Step(r"= 1 - \max_{1 \le c \le 3} q_c", "The majority has 0.62."),
            ],
        ),
        Statement(
            r"1 - \sum_{c=1}^3 p_c^2 < 1 - \sum_{c=1}^3 q_c^2",
            name="gini",
            about="By Gini, $p$ is.",
            steps=[
                Step(r"1 - \sum_{c=1}^3 p_c^2 = 0.48", "The squares are 0.36 and 0.16."),
                Step("< 0.5434"),
                Step(r"= 1 - \sum_{c=1}^3 q_c^2", "Splitting the minority makes its squares small."),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "The sum in the Gini impurity runs over the $d$ features.",
            "It runs over the classes. With two features and these three classes it would lose a term.",
            r"1 - \sum_{c=1}^2 q_c^2 = 1 - \sum_{c=1}^3 q_c^2",
        )
    ],
)

independent_zero_gain = Result(
    "independent-zero-gain",
    "An independent feature gains nothing",
    topic=INFORMATION,
    about="Let the impurity $v$ be any function of the class proportions. A feature sends a fraction $t_j$ "
    "of the examples to child $j$, whose proportions are $q_j$. If feature and label are independent within "
    "the sample, every child has the parent's proportions $p$.",
    given=[
        _IMPURITY,
        r"p \in \mathbb{R}^K",
        r"q_1, \dots, q_m \in \mathbb{R}^K",
        r"t_1, \dots, t_m > 0",
        r"\sum_{j=1}^m t_j = 1",
        r"q_j = p \text{ for all } j",
    ],
    statements=[
        Statement(
            r"v(p) - \sum_{j=1}^m t_j v(q_j) = 0",
            steps=[
                Step(
                    r"v(p) - \sum_{j=1}^m t_j v(q_j) = v(p) - v(p) \sum_{j=1}^m t_j",
                    "Every child has the same impurity.",
                ),
                Step("= 0", "The fractions sum to 1."),
            ],
        )
    ],
    see=["mutual-information-nonnegative", "root-gain-not-largest"],
)

concave_gain_nonnegative = Result(
    "concave-gain-nonnegative",
    "A concave impurity never gives negative gain",
    topic=INFORMATION,
    kind="inequality",
    about="The class proportions of a parent are a weighted mean of its children's, $p$ and $q$. For an "
    "impurity to be concave means just that this mixing cannot lower it. Error, Gini and entropy are all "
    "concave.",
    given=[_IMPURITY, r"v \text{ concave}", r"p, q \in \mathbb{R}^K", r"t \in [0, 1]"],
    statements=[
        Statement(
            r"v(t p + (1 - t) q) - t v(p) - (1 - t) v(q) \ge 0",
            steps=[
                Step(
                    r"v(t p + (1 - t) q) \ge t v(p) + (1 - t) v(q)", "The graph lies on or above its chords."
                ),
                Step(r"v(t p + (1 - t) q) - t v(p) - (1 - t) v(q) \ge 0", "The difference is the gain."),
            ],
        )
    ],
    see=["split-gain-positive"],
)
