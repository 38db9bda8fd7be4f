"""Two small facts about fitting: a model with a spare term, and the count of stochastic updates."""

from quod.catalogue import Example, Result, Statement, Step
from quod.derivations.linear_model import FULL_RANK
from quod.derivations.topics import REGRESSION

nested_polynomial_fit = Result(
    "nested-polynomial-fit",
    "A quadratic fitted to a line is that line",
    topic=REGRESSION,
    kind="value",
    about="A richer model need not bend. If the responses lie exactly on a curve that the model contains, "
    "least squares returns that curve, with no training error. For a quadratic, the columns of $X$ hold "
    "$1$, $x$ and $x^2$, and points on a line have $u_3 = 0$.",
    statements=[
        Statement(
            r"\arg\min_{w \in \mathbb{R}^d} \|X w - y\|_2^2 = u",
            name="fit",
            given=[*FULL_RANK, r"u \in \mathbb{R}^d", "y := X u"],
            steps=[
                Step(
                    r"\arg\min_{w \in \mathbb{R}^d} \|X w - y\|_2^2 = (X^\top X)^{-1} X^\top X u",
                    "By [[ols-closed-form]].",
                ),
                Step("= u", "Cancel. The residual $Xu - y$ is then zero."),
            ],
        ),
        Statement(
            r"\det \begin{pmatrix} 1 & a & a^2 \\ 1 & b & b^2 \\ 1 & c & c^2 \end{pmatrix}"
            r"= (b - a) (c - a) (c - b) \ne 0",
            name="rank",
            about="Three distinct inputs are enough to give the quadratic's $X$ full column rank.",
            given=[r"a, b, c \in \mathbb{R}", "a < b", "b < c"],
        ),
    ],
    examples=[
        Example(
            r"(X^\top X)^{-1} X^\top y = \begin{pmatrix} 1 \\ 2 \\ 0 \end{pmatrix}",
            name="line",
            about="Four points on the line $1 + 2x$.",
            given=[
                r"X := \begin{pmatrix} 1 & 0 & 0 \\ 1 & 1 & 1 \\ 1 & 2 & 4 \\ 1 & 3 & 9 \end{pmatrix}",
                r"y := \begin{pmatrix} 1 \\ 3 \\ 5 \\ 7 \end{pmatrix}",
            ],
        )
    ],
)

sgd_step_count = Result(
    "sgd-step-count",
    "Counting the steps of stochastic gradient descent",
    topic=REGRESSION,
    kind="value",
    about="Stochastic gradient descent updates the weights after every example, and an epoch is one pass "
    "through the data. Over $m$ epochs on $n$ examples it therefore takes $mn$ steps, where full gradient "
    "descent takes $m$.",
    given=[r"m, n \in \mathbb{N}"],
    statements=[
        Statement(
            r"\sum_{k=1}^m \sum_{i=1}^n 1 = m n",
            steps=[
                Step(
                    r"\sum_{k=1}^m \sum_{i=1}^n 1 = \sum_{k=1}^m n",
                    "One update for each example in an epoch.",
                ),
                Step("= m n", "Every epoch is alike."),
            ],
        )
    ],
    examples=[
        Example(
            r"\sum_{k=1}^{2} \sum_{i=1}^{1000} 1 = 2000",
            name="two-epochs",
            about="Two epochs on 1000 examples.",
        )
    ],
    see=["sgd-updates"],
)
