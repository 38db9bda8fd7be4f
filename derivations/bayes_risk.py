"""The least possible error of a classifier, and how close the nearest neighbour comes."""

from quod.catalogue import Example, Mistake, Result, Statement, Step
from quod.derivations.topics import BAYES_RISK

_POSTERIOR = [r"p_1, \dots, p_K \ge 0", r"\sum_{c=1}^K p_c = 1", r"M := \max_{1 \le c \le K} p_c"]
_THREE_CLASSES = r"p := \begin{pmatrix} 0.5 \\ 0.3 \\ 0.2 \end{pmatrix}"
_TWO_LABELS = [
    r"\eta, \theta \in [0, 1]",
    r"Y \sim \text{Bernoulli}(\eta)",
    r"Z \sim \text{Bernoulli}(\theta)",
    r"Y, Z \text{ independent}",
    r"r := \min(\eta, 1 - \eta)",
]
_ONE_QUERY = [*_TWO_LABELS, r"\theta = \eta"]
_ALL_QUERIES = [
    r"\eta \text{ random in } \mathbb{R}",
    r"0 \le \eta \le 1",
    r"r := \min(\eta, 1 - \eta)",
    r"R := \mathbb{E}[r]",
    r"R_{\text{NN}} := \mathbb{E}[2 \eta (1 - \eta)]",
]
_GRID = r"A := \begin{pmatrix} 0.1 & 0.2 & 0.2 \\ 0.2 & 0.4 & 0.8 \\ 0.2 & 0.8 & 0.9 \end{pmatrix}"

bayes_error = Result(
    "bayes-error",
    "The Bayes classifier and its error",
    topic=BAYES_RISK,
    kind="value",
    about="At a given input, let class $c$ have probability $p_c$. Whatever we predict is wrong unless that "
    "very class turns up, so we can do no better than to predict the most probable one.",
    statements=[
        Statement(
            r"\min_{1 \le k \le K} \Pr(Y \ne k) = 1 - M",
            name="pointwise",
            given=[*_POSTERIOR, r"Y \sim \text{Categorical}(p_1, \dots, p_K)"],
            steps=[
                Step(
                    r"\min_{1 \le k \le K} \Pr(Y \ne k) = \min_{1 \le k \le K} (1 - p_k)",
                    "Predicting $k$ is right with probability $p_k$.",
                ),
                Step("= 1 - M", "The least complement belongs to the greatest probability."),
            ],
        ),
        Statement(
            r"\Pr(Y \ne \hat{Y}) = \mathbb{E}[\Pr(Y \ne \hat{Y} \mid X)]",
            name="overall",
            about="The overall error of a prediction is the average of its error at each input. The Bayes "
            "risk is therefore the average of $1 - M$.",
            given=[r"X \text{ random in } \mathbb{R}^d", r"Y, \hat{Y} \text{ random in } \mathbb{R}"],
        ),
    ],
    examples=[Example(r"1 - \max_{1 \le c \le 3} p_c = 0.5", name="three-classes", given=[_THREE_CLASSES])],
    see=["posterior-sampling-error"],
)

posterior_sampling_error = Result(
    "posterior-sampling-error",
    "Guessing in proportion does worse than guessing the mode",
    topic=BAYES_RISK,
    kind="inequality",
    about="It may seem fair to predict each class as often as it occurs, by drawing a guess $Z$ from the "
    "same probabilities as the label $Y$. This never beats the Bayes classifier, at any input and hence on "
    "average.",
    given=[*_POSTERIOR, r"Y, Z \overset{\text{iid}}{\sim} \text{Categorical}(p_1, \dots, p_K)"],
    statements=[
        Statement(
            r"\Pr(Y \ne Z) = 1 - \sum_{c=1}^K p_c^2 \ge 1 - M",
            name="error",
            steps=[
                Step(r"\Pr(Y \ne Z) = 1 - \Pr(Y = Z)", "Pass to the complement."),
                Step(r"= 1 - \sum_{c=1}^K p_c^2", "The two agree on class $c$ with probability $p_c^2$."),
                Step(r"\ge 1 - \sum_{c=1}^K M p_c", "No probability exceeds $M$."),
                Step("= 1 - M", "The probabilities sum to 1."),
            ],
        ),
        Statement(
            r"\Pr(Y \ne Z) - (1 - M) = \sum_{c=1}^K p_c (M - p_c)",
            name="gap",
            about="The loss is a sum of terms that cannot be negative.",
        ),
        Statement(
            r"\sum_{c=1}^K p_c (M - p_c) = 0",
            name="equal",
            about="It vanishes if the classes that can occur are equally likely.",
            given=[r"p_c = 0 \text{ or } p_c = M \text{ for all } c"],
        ),
        Statement(
            r"\sum_{c=1}^K p_c (M - p_c) > 0",
            name="worse",
            about="Otherwise it does not.",
            given=[r"j \in \{1, \dots, K\}", "0 < p_j < M"],
            steps=[
                Step(r"\ge p_j (M - p_j)", "Keep one term."),
                Step("> 0", "Both factors are positive."),
            ],
        ),
    ],
    examples=[
        Example(
            r"1 - \sum_{c=1}^3 p_c^2 = 0.62",
            name="three-classes",
            about="Here the Bayes classifier errs half the time.",
            given=[_THREE_CLASSES],
        )
    ],
    see=["bayes-error", "impurity-rankings"],
)

one_nn_bayes_risk = Result(
    "one-nn-bayes-risk",
    "The nearest neighbour is within twice the Bayes risk",
    topic=BAYES_RISK,
    kind="inequality",
    about=r"Take two classes. The query's label $Y$ is 1 with probability $\eta$, and its nearest "
    r"neighbour's label $Z$ is 1 with probability $\theta$, independently. Our modelling hypothesis is that "
    r"the data are so dense that $\theta = \eta$. Copying the neighbour is wrong when the two labels "
    "differ. The Bayes classifier is wrong with probability $r$.",
    statements=[
        Statement(
            r"r \le \Pr(Y \ne Z) = 2 \eta (1 - \eta) \le 2 r",
            name="pointwise",
            given=_ONE_QUERY,
            steps=[
                Step(
                    r"\Pr(Y \ne Z) = \Pr(Y = 1) \Pr(Z = 0) + \Pr(Y = 0) \Pr(Z = 1)",
                    "They can differ in two ways.",
                ),
                Step(r"= 2 \eta (1 - \eta)", "The two ways are equally likely."),
                Step("= 2 r (1 - r)", r"One of $\eta$ and $1 - \eta$ is $r$, and the other is $1 - r$."),
                Step(r"r \le 2 r (1 - r) \le 2 r", r"Since $0 \le r \le 1/2$."),
            ],
        ),
        Statement(
            r"R \le R_{\text{NN}} \le 2 R (1 - R) \le 2 R",
            name="overall",
            about=r"Now let the query be random, so that $\eta$ is too. Averaging gives the Bayes risk $R$ "
            r"and the neighbour's risk $R_{\text{NN}}$.",
            given=_ALL_QUERIES,
            steps=[
                Step(r"R \le R_{\text{NN}}", "Average the pointwise lower bound."),
                Step(r"= 2 R - 2 \mathbb{E}[r^2]", "Average $2r(1 - r)$."),
                Step(
                    r"= 2 R (1 - R) - 2 \operatorname{Var}(r)",
                    "A mean square is the squared mean plus the variance.",
                ),
                Step(r"\le 2 R (1 - R)", "A variance is not negative."),
                Step(r"\le 2 R", "Nor is $R^2$."),
            ],
        ),
    ],
    examples=[
        Example(
            r"e(0) = 0 \text{ and } e(0.1) = 0.18 \text{ and } e(0.9) = 0.18 \text{ and } e(1) = 0",
            name="strips",
            about=r"Four strips have $\eta = 0$, $0.1$, $0.9$ and $1$. Both classifiers are perfect on the "
            "outer two. On the inner two the Bayes error is 0.1, and the neighbour's nearly twice that.",
            given=[r"e(\eta) := 2 \eta (1 - \eta)"],
        )
    ],
    mistakes=[
        Mistake(
            r"The neighbour errs with probability $\eta (1 - \eta)$.",
            "That counts only one of the two ways to differ.",
            r"\Pr(Y \ne Z) = \eta (1 - \eta)",
            given=_ONE_QUERY,
        ),
        Mistake(
            "It errs exactly twice as often as the Bayes classifier.",
            r"Twice is an upper bound, approached when $r$ is small. At $\eta = 1/2$ the two are equal.",
            r"\Pr(Y \ne Z) = 2 r",
            given=_ONE_QUERY,
        ),
        Mistake(
            "Overall, its risk equals $2R(1 - R)$.",
            "Only if the pointwise risk $r$ is the same everywhere.",
            r"R_{\text{NN}} = 2 R (1 - R)",
            given=_ALL_QUERIES,
        ),
        Mistake(
            "The nearest neighbour never errs more than twice as often as the Bayes classifier.",
            r"That needs dense data, for otherwise $\theta$ need not be $\eta$. With one training point and "
            "two balanced, noiseless classes, the error is one half and the Bayes risk zero.",
            r"\Pr(Y \ne Z) \le 2 r",
            given=_TWO_LABELS,
        ),
    ],
    see=["posterior-sampling-error", "grid-bayes"],
)

grid_bayes = Result(
    "grid-bayes",
    "The Bayes classifier on a grid",
    topic=BAYES_RISK,
    kind="value",
    about="Inputs are uniform on the unit square, which is cut into nine equal cells. In the cell where "
    "$x_1$ lies in its $i$th third and $x_2$ in its $j$th, class 1 has probability $A_{ij}$.",
    given=[_GRID],
    statements=[
        Statement(
            r"\min(A_{23}, \min(A_{32}, A_{33})) > \frac{1}{2}"
            r"\text{ and } \sum_{i=1}^3 \sum_{j=1}^3 \mathbb{1}\left[A_{ij} \ge \frac{1}{2}\right] = 3",
            name="cells",
            about="The Bayes classifier predicts 1 in three cells and in no others.",
        ),
        Statement(
            r"\frac{1}{9} \sum_{i=1}^3 \sum_{j=1}^3 \min(A_{ij}, 1 - A_{ij}) = \frac{1}{5}",
            name="bayes",
            about="Its error is the average over the cells of the rarer class's probability.",
            steps=[
                Step(
                    r"\frac{1}{9} \sum_{i=1}^3 \sum_{j=1}^3 \min(A_{ij}, 1 - A_{ij})"
                    r"= \frac{2 \cdot 0.1 + 6 \cdot 0.2 + 0.4}{9}",
                    "Two cells err with probability 0.1, six with 0.2, and the centre with 0.4.",
                ),
                Step(r"= \frac{1}{5}", "Add them up."),
            ],
        ),
        Statement(
            r"\frac{1}{9} \sum_{i=1}^3 \sum_{j=1}^3 2 A_{ij} (1 - A_{ij}) = \frac{23}{75}",
            name="neighbour",
            about="With dense data the nearest neighbour does about half as badly again, by "
            "[[one-nn-bayes-risk]].",
        ),
    ],
    see=["grid-marginal"],
)

grid_marginal = Result(
    "grid-marginal",
    "Hiding a feature raises the Bayes risk",
    topic=BAYES_RISK,
    kind="value",
    about="On the grid of [[grid-bayes]], suppose that we see only $x_1$, which is uniform on the unit "
    "interval. The three cells above it are equally likely, so the probability of class 1 is the average of "
    "a row of $A$.",
    given=[_GRID, r"\eta := \frac{1}{3} A \mathbf{1}_3"],
    statements=[
        Statement(r"\eta = \begin{pmatrix} 1/6 \\ 7/15 \\ 19/30 \end{pmatrix}", name="posterior"),
        Statement(
            r"\frac{1}{3} \sum_{i=1}^3 \min(\eta_i, 1 - \eta_i) = \frac{1}{3}",
            name="error",
            about=r"The best rule now predicts 1 when $x_1 \ge 2/3$, and its error rises from a fifth to a "
            "third.",
            steps=[
                Step(r"\eta_1 < \eta_2 < \frac{1}{2} < \eta_3", "Only the last third favours class 1."),
                Step(
                    r"\frac{1}{3} \sum_{i=1}^3 \min(\eta_i, 1 - \eta_i)"
                    r"= \frac{1}{3} \left(\frac{1}{6} + \frac{7}{15} + \frac{11}{30}\right)",
                    "In each third the rarer class is the error.",
                ),
                Step(r"= \frac{1}{3}", "Add them up."),
            ],
        ),
    ],
)
