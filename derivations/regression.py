"""Least squares: its solution, its bias and variance, and its place among likelihood methods."""

from quod.catalogue import Example, Mistake, Result, Statement, Step
from quod.derivations.linear_model import (
    EIGENVALUES,
    FULL_RANK,
    LINE_NOISY,
    LINE_OBSERVED,
    LINE_RIDGE,
    NOISY,
    OBSERVED,
    RIDGE,
)
from quod.derivations.topics import REGRESSION

_LEAST_SQUARES = [*NOISY, r"\tilde{w} := G^{-1} X^\top y"]
_RIDGE_ERROR = (
    r"\lambda^2 \|(G + \lambda I)^{-1} w^*\|_2^2"
    r"+ \sigma^2 \sum_{i=1}^d \frac{\gamma_i}{(\gamma_i + \lambda)^2}"
)
_LINE_LEAST_SQUARES = [*LINE_NOISY, r"\tilde{w} := (X^\top X)^{-1} X^\top y"]

ols_closed_form = Result(
    "ols-closed-form",
    "The least-squares solution",
    topic=REGRESSION,
    kind="optimum",
    about="Each row of $X$ holds the features of one example, and $y$ holds the responses. We want the "
    "weights whose predictions $Xw$ come closest to $y$. If no feature is a combination of the others, "
    "there is exactly one such vector, and it solves a linear system.",
    given=[*FULL_RANK, *OBSERVED, r"J(w) := \|X w - y\|_2^2", r"\tilde{w} := (X^\top X)^{-1} X^\top y"],
    statements=[
        Statement(
            r"\arg\min_{w \in \mathbb{R}^d} J(w) = (X^\top X)^{-1} X^\top y",
            name="minimiser",
            steps=[
                Step(r"\nabla_w J(w) = 2 X^\top (X w - y)", "Differentiate the square."),
                Step(r"X^\top (X \tilde{w} - y) = 0", r"The gradient vanishes at $\tilde{w}$."),
                Step(
                    r"J(w) = J(\tilde{w}) + \|X (w - \tilde{w})\|_2^2",
                    "So expanding there leaves no cross term.",
                ),
                Step(r"X^\top X \text{ positive definite}", "The columns of $X$ are independent."),
                Step(
                    r"\arg\min_{w \in \mathbb{R}^d} J(w) = \tilde{w}", "Any other $w$ adds a positive amount."
                ),
            ],
        ),
        Statement(
            r"\arg\max_{w \in \mathbb{R}^d} L(w) = (X^\top X)^{-1} X^\top y",
            name="likelihood",
            about="If the responses carry independent Gaussian noise, the same weights are the most likely.",
            given=[
                r"\sigma > 0",
                r"L(w) := \prod_{i=1}^n \frac{1}{\sqrt{2 \pi \sigma^2}}"
                r"\exp\left(-\frac{(y_i - (X w)_i)^2}{2 \sigma^2}\right)",
            ],
            steps=[
                Step(
                    r"\ln L(w) = -\frac{n}{2} \ln(2 \pi \sigma^2) - \frac{J(w)}{2 \sigma^2}",
                    "The logarithm turns the product into a sum of squares.",
                ),
                Step(
                    r"\arg\max_{w \in \mathbb{R}^d} L(w) = \arg\min_{w \in \mathbb{R}^d} J(w)",
                    "The likelihood falls as $J$ rises.",
                ),
                Step(r"= (X^\top X)^{-1} X^\top y", "By the first part."),
            ],
        ),
    ],
    examples=[
        Example(
            r"(X^\top X)^{-1} X^\top y = \begin{pmatrix} 7/10 \\ 11/5 \end{pmatrix}",
            name="line",
            about="Fit an intercept and a slope to four points. We shall come back to this four-point line "
            "often.",
            given=LINE_OBSERVED,
        )
    ],
    mistakes=[
        Mistake(
            r"The estimator is the $\min$ of the loss.",
            r"It is the $\arg\min$: the place where the loss is least, not the loss there.",
            r"\min_{w \in \mathbb{R}} (w - y)^2 = y",
            given=[r"y \in \mathbb{R}"],
            alone=True,
        )
    ],
    see=["ridge-closed-form", "laplace-mle"],
)

bias_variance = Result(
    "bias-variance",
    "Squared error is squared bias plus variance",
    topic=REGRESSION,
    about=r"An estimate $\hat{w}$ computed from noisy data is itself random. It can miss the truth $w^*$ in "
    "two ways: by being centred in the wrong place, and by scattering about its centre. In squared error "
    "the two simply add, for any estimator with finite second moments.",
    given=[
        r"\hat{w} \text{ random in } \mathbb{R}^d",
        r"w^* \in \mathbb{R}^d",
        r"\mu := \mathbb{E}[\hat{w}]",
    ],
    statements=[
        Statement(
            r"\mathbb{E}[\|\hat{w} - w^*\|_2^2] = \|\mu - w^*\|_2^2 "
            r"+ \operatorname{tr}(\operatorname{Cov}(\hat{w}))",
            name="decomposition",
            steps=[
                Step(
                    r"\mathbb{E}[\|\hat{w} - w^*\|_2^2] = \mathbb{E}[\|(\mu - w^*) + (\hat{w} - \mu)\|_2^2]",
                    "Add and subtract the mean.",
                ),
                Step(
                    r"= \|\mu - w^*\|_2^2 + 2 (\mu - w^*)^\top \mathbb{E}[\hat{w} - \mu]"
                    r"+ \mathbb{E}[\|\hat{w} - \mu\|_2^2]",
                    r"Expand the square; $\mu - w^*$ is not random.",
                ),
                Step(
                    r"= \|\mu - w^*\|_2^2 + \mathbb{E}[\|\hat{w} - \mu\|_2^2]",
                    "Deviations from the mean average to zero.",
                ),
                Step(
                    r"= \|\mu - w^*\|_2^2 + \operatorname{tr}(\mathbb{E}[(\hat{w} - \mu) (\hat{w} "
                    r"- \mu)^\top])",
                    "A squared length is the trace of an outer product.",
                ),
                Step(
                    r"= \|\mu - w^*\|_2^2 + \operatorname{tr}(\operatorname{Cov}(\hat{w}))",
                    "That expectation is the covariance matrix.",
                ),
            ],
        ),
        Statement(
            r"\|\mathbb{E}[\hat{w}] - w^*\|_2^2 = \lambda^2 \|(G + \lambda I)^{-1} w^*\|_2^2",
            name="ridge-bias",
            about="Ridge regression shows the two terms pulling against each other. Its squared bias grows "
            r"with the penalty $\lambda$ (see [[ridge-mean]]), while its variance falls (see "
            "[[ridge-variance]]).",
            given=RIDGE,
            alone=True,
        ),
        Statement(
            r"\mathbb{E}[\|\hat{w} - w^*\|_2^2] = " + _RIDGE_ERROR,
            name="ridge",
            about="Its squared error is the sum of the two.",
            given=[*RIDGE, EIGENVALUES],
            alone=True,
            steps=[
                Step(
                    r"\mathbb{E}[\|\hat{w} - w^*\|_2^2]"
                    r"= \|\mathbb{E}[\hat{w}] - w^*\|_2^2 + \operatorname{tr}(\operatorname{Cov}(\hat{w}))",
                    "The decomposition.",
                ),
                Step("= " + _RIDGE_ERROR, "The squared bias above, and the variance of [[ridge-variance]]."),
            ],
        ),
    ],
    examples=[
        Example(
            r"\mathbb{E}[\|\hat{w} - w^*\|_2^2] = \frac{25}{1521} + \frac{458}{1521} = \frac{161}{507}",
            name="line",
            about=r"For ridge on the four-point line, with $\sigma = \lambda = 1$, nearly all the error is "
            "variance.",
            given=LINE_RIDGE,
        )
    ],
    mistakes=[
        Mistake(
            "The error is the bias plus the variance.",
            r"The bias is $\mu - w^*$. What enters the error is its squared length, the squared bias.",
            r"\mathbb{E}[\|\hat{w} - w^*\|_2^2] = \|\mu - w^*\|_2 "
            r"+ \operatorname{tr}(\operatorname{Cov}(\hat{w}))",
        )
    ],
    see=["ridge-variance", "depth-bias-variance"],
)

ols_unbiased = Result(
    "ols-unbiased",
    "Least squares is unbiased",
    topic=REGRESSION,
    about="Suppose that the responses really are linear in the features, apart from Gaussian noise. Keep "
    "the features fixed and imagine drawing the noise again and again: the fitted weights average to the "
    "true ones.",
    given=_LEAST_SQUARES,
    statements=[
        Statement(
            r"\mathbb{E}[\tilde{w}] = w^*",
            name="mean",
            steps=[
                Step(r"\tilde{w} = w^* + G^{-1} X^\top z", r"Substitute for $y$, and cancel $G^{-1} G$."),
                Step(r"\mathbb{E}[\tilde{w}] = w^* + G^{-1} X^\top \mathbb{E}[z]", "Expectation is linear."),
                Step("= w^*", "The noise has mean zero."),
            ],
        )
    ],
    mistakes=[
        Mistake(
            "There is one noise term for each feature.",
            r"There is one for each example: $z$ has $n$ entries, like $y$, and not $d$.",
            r"\mathbb{E}[\|y - X w^*\|_2^2] = d \sigma^2",
        )
    ],
    see=["ridge-mean"],
)

ols_variance = Result(
    "ols-variance",
    "The variance of least squares",
    topic=REGRESSION,
    about="With no bias, all the error of least squares is variance. Each eigenvalue of $G$ says how widely "
    "the data spread in one direction, and a direction in which they barely spread makes the weights very "
    "uncertain.",
    given=[*_LEAST_SQUARES, EIGENVALUES],
    statements=[
        Statement(
            r"\operatorname{tr}(\operatorname{Cov}(\tilde{w})) = \sigma^2 \sum_{i=1}^d \frac{1}{\gamma_i}",
            steps=[
                Step(
                    r"\operatorname{Cov}(\tilde{w}) = G^{-1} X^\top \operatorname{Cov}(z) X G^{-1}",
                    "The estimate is a constant plus a linear map of the noise.",
                ),
                Step(r"= \sigma^2 G^{-1}", r"The noise has covariance $\sigma^2 I$, and $X^\top X = G$."),
                Step(
                    r"\operatorname{tr}(\operatorname{Cov}(\tilde{w})) = \sigma^2 \operatorname{tr}(G^{-1})",
                    "Take traces.",
                ),
                Step(r"= \sigma^2 \sum_{i=1}^d \frac{1}{\gamma_i}", "A trace is the sum of the eigenvalues."),
            ],
        )
    ],
    examples=[
        Example(
            r"\operatorname{tr}(\operatorname{Cov}(\tilde{w})) = \frac{9}{10}",
            name="line",
            about=r"The four-point line, with $\sigma = 1$.",
            given=_LINE_LEAST_SQUARES,
        )
    ],
    see=["ridge-variance"],
)

laplace_mle = Result(
    "laplace-mle",
    "Laplace noise leads to absolute loss",
    topic=REGRESSION,
    kind="optimum",
    about="Squared loss comes from Gaussian noise. If the noise has the heavier-tailed Laplace density "
    "instead, the more likely of two weight vectors is the one with the smaller sum of absolute residuals. "
    "So the most likely weights are those that minimise that sum.",
    given=[
        r"x_1, \dots, x_n \in \mathbb{R}^d",
        r"y_1, \dots, y_n \in \mathbb{R}",
        r"w, v \in \mathbb{R}^d",
        "b > 0",
        r"A(w) := \sum_{i=1}^n |y_i - x_i^\top w|",
        r"L(w) := \prod_{i=1}^n \frac{1}{2 b} \exp\left(-\frac{|y_i - x_i^\top w|}{b}\right)",
    ],
    statements=[
        Statement(
            r"\ln L(w) = -n \ln(2 b) - \frac{A(w)}{b}",
            name="log-likelihood",
            steps=[
                Step(
                    r"\ln L(w) = \sum_{i=1}^n \left(-\ln(2 b) - \frac{|y_i - x_i^\top w|}{b}\right)",
                    "The logarithm of a product is a sum.",
                ),
                Step(r"= -n \ln(2 b) - \frac{A(w)}{b}", "Collect the terms."),
            ],
        ),
        Statement(
            r"\ln L(w) \ge \ln L(v) \iff A(w) \le A(v)",
            name="order",
            about="The first term is the same for all weights, and $b$ is positive.",
        ),
    ],
    examples=[
        Example(
            r"\arg\min_{m \in \mathbb{R}} (|1 - m| + |2 - m| + |3 - m| + |4 - m| + |100 - m|) = 3",
            name="median",
            about="With only an intercept, the answer is the median of the responses.",
        )
    ],
    see=["laplace-robust", "ols-closed-form"],
)
