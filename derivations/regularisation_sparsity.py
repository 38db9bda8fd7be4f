"""The lasso against ridge on orthonormal features, and the stochastic updates of both."""

from quod.catalogue import Example, Mistake, Result, Statement, Step
from quod.derivations.linear_model import DESIGN, FULL_RANK, OBSERVED
from quod.derivations.topics import REGULARISATION

_CORRELATIONS = [*OBSERVED, r"\lambda > 0", r"c := X^\top y"]
_ORTHONORMAL = [*DESIGN, r"X^\top X = I", *_CORRELATIONS]
_LASSO = r"J(w) := \frac{1}{2} \|y - X w\|_2^2 + \lambda \|w\|_1"
_COORDINATE = r"j \in \{1, \dots, d\}"
_WEIGHT = r"\left(\arg\min_{w \in \mathbb{R}^d} J(w)\right)_j"
_SHRUNK = r"\operatorname{sign}(c_j) \max(|c_j| - \lambda, 0)"
_FOUR = r"c := \begin{pmatrix} 3 \\ -1/2 \\ -2 \\ 1 \end{pmatrix}"

lasso_separable = Result(
    "lasso-separable",
    "With orthonormal features the lasso splits by coordinate",
    topic=REGULARISATION,
    about="The lasso penalises the sum of the weights' absolute values. It has no closed form in general. "
    "When the features are orthonormal, though, no term of the loss involves two weights, and the data "
    "enter only through the correlation $c_i$ of each feature with the response.",
    given=[*_ORTHONORMAL, _LASSO],
    statements=[
        Statement(
            r"J(w) = \frac{1}{2} \|y\|_2^2 + \sum_{i=1}^d \left(\frac{1}{2} w_i^2 - c_i w_i "
            r"+ \lambda |w_i|\right)",
            steps=[
                Step(
                    r"J(w) = \frac{1}{2} \|y\|_2^2 - y^\top X w + \frac{1}{2} w^\top X^\top X w "
                    r"+ \lambda \|w\|_1",
                    "Expand the square.",
                ),
                Step(
                    r"= \frac{1}{2} \|y\|_2^2 - c^\top w + \frac{1}{2} \|w\|_2^2 + \lambda \|w\|_1",
                    "The features are orthonormal.",
                ),
                Step(
                    r"= \frac{1}{2} \|y\|_2^2 + \sum_{i=1}^d \left(\frac{1}{2} w_i^2 - c_i w_i "
                    r"+ \lambda |w_i|\right)",
                    "Write each term by coordinates.",
                ),
            ],
        )
    ],
    see=["lasso-soft-threshold"],
)

lasso_soft_threshold = Result(
    "lasso-soft-threshold",
    "The lasso soft-thresholds",
    topic=REGULARISATION,
    kind="optimum",
    about="With orthonormal features, least squares gives each weight its correlation $c_j$ with the "
    r"response. The lasso moves that weight towards zero by $\lambda$ and stops when it gets there. A "
    "weakly correlated feature is therefore dropped altogether.",
    given=[*_ORTHONORMAL, _LASSO, _COORDINATE],
    statements=[
        Statement(
            f"{_WEIGHT} = {_SHRUNK}",
            name="weight",
            given=[r"u \in \mathbb{R}", r"g(u) := \frac{1}{2} u^2 - c_j u + \lambda |u|"],
            steps=[
                Step(
                    r"J(w) = \frac{1}{2} \|y\|_2^2"
                    r"+ \sum_{i=1}^d \left(\frac{1}{2} w_i^2 - c_i w_i + \lambda |w_i|\right)",
                    "By [[lasso-separable]].",
                ),
                Step(
                    r"c_j > \lambda \implies g(u) \ge g(c_j - \lambda)",
                    r"For $u > 0$ the slope is $u - c_j + \lambda$.",
                ),
                Step(
                    r"c_j < -\lambda \implies g(u) \ge g(c_j + \lambda)",
                    r"For $u < 0$ the slope is $u - c_j - \lambda$.",
                ),
                Step(
                    r"|c_j| \le \lambda \implies g(u) \ge g(0)",
                    "Otherwise $g$ rises on both sides of its kink.",
                ),
                Step(
                    _WEIGHT + r"= \arg\min_{u \in \mathbb{R}} g(u)", "Each term can be minimised on its own."
                ),
                Step(f"= {_SHRUNK}", "The three cases in one formula; $g$ is strictly convex."),
            ],
        ),
        Statement(
            _SHRUNK + r"= 0 \iff |c_j| \le \lambda",
            name="zero",
            about="The weight is exactly zero on a whole interval of correlations.",
        ),
    ],
    examples=[
        Example(
            r"\arg\min_{w \in \mathbb{R}^4} \left(\frac{1}{2} \|c - w\|_2^2 + \|w\|_1\right)"
            r"= \begin{pmatrix} 2 \\ 0 \\ -1 \\ 0 \end{pmatrix}",
            name="four",
            about=r"With $X = I$ and $\lambda = 1$, two of these four features vanish.",
            given=[_FOUR],
        )
    ],
    mistakes=[
        Mistake(
            r"The threshold is $\lambda / 2$.",
            r"That is right only for the loss without its factor $1/2$.",
            _WEIGHT + r"= \operatorname{sign}(c_j) \max\left(|c_j| - \frac{\lambda}{2}, 0\right)",
        ),
        Mistake(
            "Weights above the threshold are left as they are.",
            r"That is hard thresholding. The lasso also shrinks the survivors by $\lambda$.",
            _WEIGHT + r"= c_j \mathbb{1}[|c_j| > \lambda]",
        ),
        Mistake(
            "A weight is zero only if its correlation is.",
            "That describes ridge: see [[ridge-no-sparsity]].",
            _WEIGHT + r"= 0 \implies c_j = 0",
        ),
        Mistake(
            "The formula holds for any features.",
            "It needs them orthonormal. Otherwise the weights interact.",
            f"{_WEIGHT} = {_SHRUNK}",
            given=[*FULL_RANK, *_CORRELATIONS, _LASSO, _COORDINATE],
            alone=True,
        ),
    ],
)

ridge_no_sparsity = Result(
    "ridge-no-sparsity",
    "Ridge shrinks but does not select",
    topic=REGULARISATION,
    kind="optimum",
    about="Put a squared penalty in place of the lasso's. It has no kink, so its pull fades as a weight "
    "nears zero. Every weight shrinks by the same factor, and none vanishes, however large the penalty.",
    given=[*_ORTHONORMAL, r"J(w) := \frac{1}{2} \|y - X w\|_2^2 + \frac{\lambda}{2} \|w\|_2^2"],
    statements=[
        Statement(
            r"\arg\min_{w \in \mathbb{R}^d} J(w) = \frac{1}{1 + \lambda} c",
            name="weights",
            steps=[
                Step(r"\nabla_w J(w) = (1 + \lambda) w - c", r"Differentiate, and use $X^\top X = I$."),
                Step(
                    r"\arg\min_{w \in \mathbb{R}^d} J(w) = \frac{1}{1 + \lambda} c",
                    "The gradient vanishes there, and $J$ is strictly convex.",
                ),
            ],
        ),
        Statement(r"\frac{c_j}{1 + \lambda} = 0 \iff c_j = 0", name="zero", given=[_COORDINATE]),
    ],
    examples=[
        Example(
            r"\arg\min_{w \in \mathbb{R}^4} \left(\frac{1}{2} \|c - w\|_2^2 + \frac{1}{2} \|w\|_2^2\right)"
            r"= \begin{pmatrix} 3/2 \\ -1/4 \\ -1 \\ 1/2 \end{pmatrix}",
            name="four",
            about="The example of [[lasso-soft-threshold]] keeps all four features.",
            given=[_FOUR],
        )
    ],
)

sgd_updates = Result(
    "sgd-updates",
    "Stochastic updates for ridge and the lasso",
    topic=REGULARISATION,
    about="One step of stochastic gradient descent looks at a single example $(x, y)$, with residual $r$, "
    r"and moves each parameter against its gradient, scaled by the step size $\eta$. The intercept $b$ is "
    "not penalised.",
    given=[r"w, x \in \mathbb{R}^d", r"b, y \in \mathbb{R}", r"\lambda, \eta > 0", r"r := w^\top x + b - y"],
    statements=[
        Statement(
            r"w - \eta \nabla_w (r^2 + \lambda \|w\|_2^2) = w - 2 \eta (r x + \lambda w)",
            name="ridge",
            steps=[
                Step(r"\nabla_w r^2 = 2 r x", "The chain rule."),
                Step(r"\nabla_w \|w\|_2^2 = 2 w", "The penalty is a sum of squares."),
                Step(
                    r"w - \eta \nabla_w (r^2 + \lambda \|w\|_2^2) = w - 2 \eta (r x + \lambda w)", "Add them."
                ),
            ],
        ),
        Statement(
            r"w_j - \eta \frac{\partial}{\partial w_j} (r^2 + \lambda \|w\|_1)"
            r"= w_j - \eta (2 r x_j + \lambda \operatorname{sign}(w_j))",
            name="lasso",
            about="The absolute value has a kink at zero. There the same update is used, with the sign of "
            "zero taken as zero, which is one of the slopes that the kink allows.",
            given=[_COORDINATE, r"w_i \ne 0 \text{ for all } i"],
        ),
        Statement(
            r"b - \eta \frac{\partial}{\partial b} (r^2 + \lambda \|w\|_2^2) = b - 2 \eta r",
            name="intercept",
            about="Neither penalty involves the intercept, so its update is the same for both.",
        ),
    ],
    mistakes=[
        Mistake(
            r"The ridge penalty adds $\lambda w$ to the gradient.",
            r"It adds $2 \lambda w$, unless the penalty is written with a factor $1/2$.",
            r"\nabla_w (r^2 + \lambda \|w\|_2^2) = 2 r x + \lambda w",
        ),
        Mistake(
            "The intercept is shrunk like the weights.",
            "Penalising it would make the fit depend on where the responses have their zero.",
            r"\frac{\partial}{\partial b} (r^2 + \lambda \|w\|_2^2) = 2 r + 2 \lambda b",
        ),
        Mistake(
            "Before penalising, standardise each feature by dividing by its variance.",
            "Divide by the standard deviation. Only that leaves a variance of 1.",
            r"\operatorname{Var}\left(\frac{Z - \mu}{\sigma^2}\right) = 1",
            given=[r"\mu \in \mathbb{R}", r"\sigma > 0", r"Z \sim \mathcal{N}(\mu, \sigma^2)"],
            alone=True,
        ),
    ],
    see=["sgd-step-count"],
)
