"""Regression in practice: the pull of an outlier, and the cost of leaving one out."""

from quod.catalogue import Example, Mistake, Result, Statement, Step
from quod.derivations.topics import REGRESSION

laplace_robust = Result(
    "laplace-robust",
    "Absolute loss resists outliers",
    topic=REGRESSION,
    kind="empirical",
    about="A residual $r$ pulls on the fit with the slope of its loss. Under squared loss the pull grows "
    "with the residual; under absolute loss it does not. Fit a constant $m$ to the values 1, 2, 3, 4 and an "
    "outlier $t$. At $t = 100$ the two losses give 22 and 3.",
    given=[r"r \in \mathbb{R}", r"r \ne 0", r"t \ge 4"],
    statements=[
        Statement(r"\frac{d}{dr} r^2 = 2r"),
        Statement(r"\frac{d}{dr} |r| = \operatorname{sign}(r)"),
        Statement(
            r"\arg\min_{m \in \mathbb{R}} \left((t - m)^2 + \sum_{i=1}^4 (i - m)^2\right) = 2 + \frac{t}{5}",
            name="squared",
            about="Least squares follows the outlier wherever it goes:",
        ),
        Statement(
            r"\arg\min_{m \in \mathbb{R}} \left(|t - m| + \sum_{i=1}^4 |i - m|\right) = 3",
            name="absolute",
            about="Least absolute deviation stays where it was:",
        ),
    ],
    see=["laplace-mle"],
)

REFITTED = r"y - x^\top (G - x x^\top)^{-1} (b - y x)"

loocv_cost = Result(
    "loocv-cost",
    "Leave-one-out for the price of one fit",
    topic=REGRESSION,
    kind="cost",
    about="With many more rows $n$ than features $d$, one least-squares fit by the singular value "
    "decomposition costs of order $n d^2$, and refitting without each row in turn costs $n^2 d^2$. But one "
    "fit is enough. Let $G$ and $b$ be the two sides of the normal equations, and let $x$ and $y$ be the "
    "row left out, with leverage $h$. Its error under the refit is its ordinary residual divided by $1 - h$.",
    given=[
        r"G \in \mathbb{R}^{d \times d}",
        r"G \text{ positive definite}",
        r"x, b \in \mathbb{R}^d",
        r"y \in \mathbb{R}",
        r"h := x^\top G^{-1} x",
        "h < 1",
    ],
    statements=[
        Statement(
            rf"{REFITTED} = \frac{{y - x^\top G^{{-1}} b}}{{1 - h}}",
            name="residual",
            steps=[
                Step(
                    rf"{REFITTED} = y - x^\top \left(G^{{-1}} + "
                    rf"\frac{{G^{{-1}} x x^\top G^{{-1}}}}{{1 - h}}\right) (b - y x)",
                    "The Sherman–Morrison formula.",
                ),
                Step(
                    r"= y - \frac{x^\top G^{-1} (b - y x)}{1 - h}",
                    "The second term is $h/(1 - h)$ times the first.",
                ),
                Step(r"= \frac{y - x^\top G^{-1} b}{1 - h}", "Collect the terms in $y$."),
            ],
        )
    ],
    examples=[
        Example(
            r"\sum_{i=1}^4 \left(\frac{(y - H y)_i}{1 - H_{ii}}\right)^2 = \frac{3940}{441}",
            name="score",
            about="The leverages are the diagonal of the hat matrix $H$. The leave-one-out score of four "
            "points:",
            given=[
                r"X := \begin{pmatrix} 1 & 0 \\ 1 & 1 \\ 1 & 2 \\ 1 & 3 \end{pmatrix}",
                r"y := \begin{pmatrix} 1 \\ 3 \\ 4 \\ 8 \end{pmatrix}",
                r"H := X (X^\top X)^{-1} X^\top",
            ],
        )
    ],
    mistakes=[
        Mistake(
            "The C-index, another score for held-out predictions, is the probability of ordering two cases "
            "correctly.",
            "With chances $c$ of the right order, $w$ of the wrong one and $t$ of a tie, it is $c/(c + w)$: "
            "that probability given that there is no tie.",
            r"\frac{c}{c + w} = c",
            given=["c > 0", r"w \ge 0", r"t \ge 0", "c + w + t = 1"],
            alone=True,
        )
    ],
    see=["ols-closed-form"],
)
