"""Ridge regression: its solution, bias, variance and Bayesian reading."""

from quod.catalogue import Example, Mistake, Result, Statement, Step
from quod.derivations.linear_model import (
    DESIGN,
    EIGENVALUES,
    FULL_RANK,
    LINE_OBSERVED,
    LINE_RIDGE,
    NOISY,
    OBSERVED,
    RIDGE,
)
from quod.derivations.topics import REGULARISATION

_PENALISED = [*DESIGN, *OBSERVED, r"\lambda > 0", r"J(w) := \|X w - y\|_2^2 + \lambda \|w\|_2^2"]
_LINE_SOLUTION = r"(X^\top X + I)^{-1} X^\top y = \begin{pmatrix} 10/13 \\ 79/39 \end{pmatrix}"

ridge_closed_form = Result(
    "ridge-closed-form",
    "The ridge solution",
    topic=REGULARISATION,
    kind="optimum",
    about="Ridge regression adds the squared length of the weights to the loss. The penalty curves the loss "
    "upwards in every direction, so there is exactly one minimiser, even with more features than examples.",
    given=[*_PENALISED, r"\hat{w} := (X^\top X + \lambda I)^{-1} X^\top y"],
    statements=[
        Statement(
            r"\arg\min_{w \in \mathbb{R}^d} J(w) = (X^\top X + \lambda I)^{-1} X^\top y",
            steps=[
                Step(
                    r"\nabla_w J(w) = 2 (X^\top X + \lambda I) w - 2 X^\top y", "Differentiate both squares."
                ),
                Step(r"\nabla_w^2 J(w) = 2 (X^\top X + \lambda I)", "Differentiate again."),
                Step(
                    r"X^\top X + \lambda I \text{ positive definite}",
                    r"Its quadratic form is $\|Xv\|^2 + \lambda \|v\|^2$, so $J$ is strictly convex.",
                ),
                Step(r"(X^\top X + \lambda I) \hat{w} = X^\top y", r"The gradient vanishes at $\hat{w}$."),
                Step(
                    r"\arg\min_{w \in \mathbb{R}^d} J(w) = \hat{w}",
                    "A stationary point of a strictly convex function is its only minimiser.",
                ),
            ],
        )
    ],
    examples=[
        Example(
            _LINE_SOLUTION,
            name="line",
            about=r"The four-point line, with $\lambda = 1$.",
            given=LINE_OBSERVED,
        )
    ],
    mistakes=[
        Mistake(
            r"$X^\top X + \lambda I$ is invertible for a suitable $\lambda$.",
            r"There is nothing to choose: it is invertible for every $\lambda > 0$.",
        ),
        Mistake(
            "The penalty is summed over the examples.",
            "It has one term for each of the $d$ features. Charging it for every example multiplies it by "
            "$n$.",
            r"J(w) = \sum_{i=1}^n \left(((X w)_i - y_i)^2 + \lambda \|w\|_2^2\right)",
        ),
    ],
    see=["ols-closed-form", "map-ridge"],
)

ridge_mean = Result(
    "ridge-mean",
    "Ridge is biased towards zero",
    topic=REGULARISATION,
    about="The penalty pulls the weights towards zero whatever the data say, and the pull does not average "
    "out.",
    given=RIDGE,
    statements=[
        Statement(
            r"\mathbb{E}[\hat{w}] = (G + \lambda I)^{-1} G w^*",
            name="mean",
            steps=[
                Step(
                    r"\mathbb{E}[\hat{w}] = (G + \lambda I)^{-1} X^\top \mathbb{E}[y]", "Only $y$ is random."
                ),
                Step(r"= (G + \lambda I)^{-1} G w^*", "The noise has mean zero."),
            ],
        ),
        Statement(
            r"\mathbb{E}[\hat{w}] = w^* \iff w^* = 0",
            name="biased",
            about="The bias vanishes only when there is nothing to shrink.",
            steps=[
                Step(
                    r"(G + \lambda I) (\mathbb{E}[\hat{w}] - w^*) = -\lambda w^*",
                    r"Multiply the bias by $G + \lambda I$.",
                ),
                Step(
                    r"\mathbb{E}[\hat{w}] = w^* \iff w^* = 0",
                    r"That matrix is invertible, and $\lambda \ne 0$.",
                ),
            ],
        ),
    ],
    examples=[
        Example(
            r"\mathbb{E}[\hat{w}] = \begin{pmatrix} 12/13 \\ 74/39 \end{pmatrix}",
            name="line",
            about=r"On the four-point line, with $\lambda = 1$, both weights fall a little short.",
            given=LINE_RIDGE,
        )
    ],
    mistakes=[
        Mistake(
            "Ridge is always biased.",
            "It is unbiased when the true weights are zero.",
            r"\|\mathbb{E}[\hat{w}] - w^*\|_2^2 > 0",
        )
    ],
    see=["ols-unbiased", "bias-variance"],
)

ridge_variance = Result(
    "ridge-variance",
    "Ridge varies less than least squares",
    topic=REGULARISATION,
    about=r"Compare the ridge estimate $\hat{w}$ with the least-squares estimate $\tilde{w}$ as the noise "
    "is drawn again. Least squares is at its worst along eigenvectors of $G$ with small eigenvalues, and "
    "those are just the directions that the penalty damps most.",
    given=[*RIDGE, r"\tilde{w} := G^{-1} X^\top y", EIGENVALUES],
    statements=[
        Statement(
            r"\operatorname{tr}(\operatorname{Cov}(\hat{w}))"
            r"= \sigma^2 \sum_{i=1}^d \frac{\gamma_i}{(\gamma_i + \lambda)^2}",
            name="variance",
            steps=[
                Step(
                    r"\operatorname{Cov}(\hat{w})"
                    r"= (G + \lambda I)^{-1} X^\top \operatorname{Cov}(z) X (G + \lambda I)^{-1}",
                    "The estimate is a constant plus a linear map of the noise.",
                ),
                Step(
                    r"= \sigma^2 (G + \lambda I)^{-1} G (G + \lambda I)^{-1}",
                    r"The noise has covariance $\sigma^2 I$, and $X^\top X = G$.",
                ),
                Step(
                    r"\operatorname{tr}(\operatorname{Cov}(\hat{w}))"
                    r"= \sigma^2 \operatorname{tr}((G + \lambda I)^{-1} G (G + \lambda I)^{-1})",
                    "Take traces.",
                ),
                Step(
                    r"= \sigma^2 \sum_{i=1}^d \frac{\gamma_i}{(\gamma_i + \lambda)^2}",
                    "All three factors are diagonal in the eigenvectors of $G$.",
                ),
            ],
        ),
        Statement(
            r"\operatorname{tr}(\operatorname{Cov}(\hat{w})) "
            r"< \operatorname{tr}(\operatorname{Cov}(\tilde{w}))= \sigma^2 \sum_{i=1}^d \frac{1}{\gamma_i}",
            name="below-least-squares",
            about="Any penalty at all lowers the variance, and lowers it in every direction.",
            steps=[
                Step(
                    r"\operatorname{tr}(\operatorname{Cov}(\hat{w}))"
                    r"= \sigma^2 \sum_{i=1}^d \frac{\gamma_i}{(\gamma_i + \lambda)^2}",
                    "By the first part.",
                ),
                Step(
                    r"= \sigma^2 \sum_{i=1}^d \left(\frac{1}{\gamma_i}"
                    r"- \frac{\lambda (2 \gamma_i + \lambda)}{\gamma_i (\gamma_i + \lambda)^2}\right)",
                    "Write each term as the least-squares term less a drop.",
                ),
                Step(r"< \sigma^2 \sum_{i=1}^d \frac{1}{\gamma_i}", "Every drop is positive."),
                Step(
                    r"= \operatorname{tr}(\operatorname{Cov}(\tilde{w}))",
                    r"The same computation with $\lambda = 0$.",
                ),
            ],
        ),
    ],
    examples=[
        Example(
            r"\operatorname{tr}(\operatorname{Cov}(\hat{w})) = \frac{458}{1521} < \frac{9}{10}",
            name="line",
            about=r"On the four-point line, $\sigma = \lambda = 1$ cuts the variance to a third.",
            given=LINE_RIDGE,
        )
    ],
    mistakes=[
        Mistake(
            r"The variance is $\sigma^2 \sum_i 1 / (\gamma_i + \lambda)$.",
            "That is the spread of the posterior for fixed data, not of the estimate over fresh data. On the "
            "four-point line it gives $20/39$.",
            r"\operatorname{tr}(\operatorname{Cov}(\hat{w})) = \sigma^2 \sum_{i=1}^d \frac{1}{\gamma_i "
            r"+ \lambda}",
        ),
        Mistake(
            "Ridge always has the smaller variance.",
            r"The inequality is strict only if $\lambda > 0$ and $\sigma > 0$.",
            r"\operatorname{tr}(\operatorname{Cov}((G + \lambda I)^{-1} X^\top y))"
            r"< \operatorname{tr}(\operatorname{Cov}(G^{-1} X^\top y))",
            given=[*NOISY, r"\lambda \ge 0"],
            alone=True,
        ),
        Mistake(
            "So ridge has the smaller error.",
            "Its error includes its squared bias, which large true weights make as big as we like.",
            r"\mathbb{E}[\|\hat{w} - w^*\|_2^2] \le \operatorname{tr}(\operatorname{Cov}(\tilde{w}))",
        ),
    ],
    see=["ols-variance", "bias-variance"],
)

map_ridge = Result(
    "map-ridge",
    "Ridge is the mode of a Gaussian posterior",
    topic=REGULARISATION,
    kind="optimum",
    about=r"Let the noise be Gaussian with variance $\sigma^2$, giving the likelihood $L$. Before seeing "
    r"the data, believe each weight to be Gaussian about zero with variance $\sigma^2 / \lambda$, giving "
    "the prior $Q$ up to a constant. By Bayes' rule the posterior is proportional to their product, and its "
    "peak is the ridge estimate.",
    given=[
        *_PENALISED,
        r"\sigma > 0",
        r"L(w) := \prod_{i=1}^n \frac{1}{\sqrt{2 \pi \sigma^2}} \exp\left(-\frac{(y_i "
        r"- (X w)_i)^2}{2 \sigma^2}\right)",
        r"Q(w) := \exp\left(-\frac{\lambda}{2 \sigma^2} \|w\|_2^2\right)",
    ],
    statements=[
        Statement(
            r"\arg\max_{w \in \mathbb{R}^d} L(w) Q(w) = (X^\top X + \lambda I)^{-1} X^\top y",
            steps=[
                Step(
                    r"\ln L(w) = -\frac{n}{2} \ln(2 \pi \sigma^2) - \frac{1}{2 \sigma^2} \|X w - y\|_2^2",
                    "The logarithm turns the product into a sum of squares.",
                ),
                Step(
                    r"-2 \sigma^2 \ln(L(w) Q(w)) = J(w) + n \sigma^2 \ln(2 \pi \sigma^2)",
                    "The prior adds the penalty. The last term is free of $w$.",
                ),
                Step(
                    r"\arg\max_{w \in \mathbb{R}^d} L(w) Q(w) = \arg\min_{w \in \mathbb{R}^d} J(w)",
                    "The posterior falls as $J$ rises.",
                ),
                Step(r"= (X^\top X + \lambda I)^{-1} X^\top y", "By [[ridge-closed-form]]."),
            ],
        )
    ],
    examples=[
        Example(
            _LINE_SOLUTION,
            name="line",
            about=r"The four-point line, with $\lambda = 1$. The mode is the same for every $\sigma$.",
            given=LINE_OBSERVED,
        )
    ],
    mistakes=[
        Mistake(
            r"The prior has variance $1 / \lambda$.",
            r"It must be $\sigma^2 / \lambda$: the penalty is the ratio of the noise's variance to the "
            "prior's.",
            r"\arg\max_{w \in \mathbb{R}^d} L(w) \exp\left(-\frac{\lambda}{2} \|w\|_2^2\right)"
            r"= (X^\top X + \lambda I)^{-1} X^\top y",
        ),
        Mistake(
            "The prior goes inside the product over the examples.",
            r"It enters once. Used $n$ times, it turns $\lambda$ into $n \lambda$.",
            r"\arg\max_{w \in \mathbb{R}^d} L(w) Q(w)^n = (X^\top X + \lambda I)^{-1} X^\top y",
        ),
    ],
    see=["ridge-limits"],
)

ridge_limits = Result(
    "ridge-limits",
    "Ridge with a vanishing or an overwhelming penalty",
    topic=REGULARISATION,
    kind="value",
    about=r"In the reading of [[map-ridge]], a small $\lambda$ flattens the prior until only the data "
    "speak, and a large one concentrates the prior, and with it the estimate, at zero.",
    given=[*DESIGN, r"y \in \mathbb{R}^n"],
    statements=[
        Statement(
            r"\lim_{\lambda \to 0^+} (X^\top X + \lambda I)^{-1} X^\top y = (X^\top X)^{-1} X^\top y",
            name="flat",
            about="With independent columns, the first limit is least squares, since inversion is "
            "continuous.",
            given=FULL_RANK[1:],
        ),
        Statement(
            r"\lim_{\lambda \to 0^+} (X^\top X + \lambda I)^{-1} X^\top y = X^\top (X X^\top)^{-1} y",
            name="wide",
            about=r"With more features than examples, $X^\top X$ is singular and many weights fit exactly. "
            "The limit picks the shortest of them.",
            given=[r"X \text{ full row rank}"],
            steps=[
                Step(
                    r"\lim_{\lambda \to 0^+} (X^\top X + \lambda I)^{-1} X^\top y"
                    r"= \lim_{\lambda \to 0^+} X^\top (X X^\top + \lambda I)^{-1} y",
                    r"Push $X^\top$ through the inverse.",
                ),
                Step(r"= X^\top (X X^\top)^{-1} y", r"Now the matrix stays invertible at $\lambda = 0$."),
            ],
        ),
        Statement(
            r"\lim_{\lambda \to \infty} (X^\top X + \lambda I)^{-1} X^\top y = 0",
            name="concentrated",
            about=r"For a large penalty the inverse is nearly $I / \lambda$.",
        ),
    ],
)
