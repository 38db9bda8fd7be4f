"""The variance of an average, and the points that a bootstrap sample leaves out."""

from quod.catalogue import Example, Mistake, Result, Statement, Step
from quod.derivations.topics import ENSEMBLES

_MEMBERS = [r"Z_1, \dots, Z_n \text{ random in } \mathbb{R}", r"\bar{Z} := \frac{1}{n} \sum_{i=1}^n Z_i"]
_ALIKE = [*_MEMBERS, r"\sigma > 0", r"\operatorname{Var}(Z_i) = \sigma^2 \text{ for all } i"]
_BILINEAR = Step(
    r"\operatorname{Var}(\bar{Z}) = \frac{1}{n^2} \sum_{i=1}^n \sum_{j=1}^n \operatorname{Cov}(Z_i, Z_j)",
    "Covariance is linear in each argument.",
)
_MISS = r"\left(1 - \frac{1}{n}\right)^n"

average_uncorrelated = Result(
    "average-uncorrelated",
    "Averaging uncorrelated predictions",
    topic=ENSEMBLES,
    about="Think of $Z_i$ as the prediction of one member of an ensemble at a fixed input. Averaging leaves "
    "the mean, and so the bias, where it was. If the members are uncorrelated it divides the variance by "
    "their number.",
    given=[
        *_ALIKE,
        r"\mu \in \mathbb{R}",
        r"\mathbb{E}[Z_i] = \mu \text{ for all } i",
        r"\operatorname{Cov}(Z_i, Z_j) = 0 \text{ for all } i \ne j",
    ],
    statements=[
        Statement(
            r"\mathbb{E}[\bar{Z}] = \mu",
            name="mean",
            steps=[
                Step(
                    r"\mathbb{E}[\bar{Z}] = \frac{1}{n} \sum_{i=1}^n \mathbb{E}[Z_i]",
                    "Expectation is linear.",
                ),
                Step(r"= \mu", "The $n$ terms are equal."),
            ],
        ),
        Statement(
            r"\operatorname{Var}(\bar{Z}) = \frac{\sigma^2}{n}",
            name="variance",
            steps=[
                _BILINEAR,
                Step(
                    r"= \frac{1}{n^2} \sum_{i=1}^n \operatorname{Var}(Z_i)",
                    "Only the terms with $i = j$ remain.",
                ),
                Step(r"= \frac{\sigma^2}{n}", "There are $n$ of them."),
            ],
        ),
    ],
    see=["average-correlated"],
)

average_correlated = Result(
    "average-correlated",
    "Averaging correlated predictions",
    topic=ENSEMBLES,
    about=r"Members trained on overlapping data make similar errors. If every pair has correlation $\rho$, "
    r"a share $\rho$ of the variance survives however many we average. A random forest hides features from "
    "its trees in order to lower that share.",
    given=[
        *_ALIKE,
        r"\rho \in [-1, 1]",
        r"\operatorname{Cov}(Z_i, Z_j) = \rho \sigma^2 \text{ for all } i \ne j",
    ],
    statements=[
        Statement(
            r"\operatorname{Var}(\bar{Z}) = \sigma^2 \left(\rho + \frac{1 - \rho}{n}\right)",
            name="variance",
            steps=[
                _BILINEAR,
                Step(
                    r"= \frac{n \sigma^2 + n (n - 1) \rho \sigma^2}{n^2}",
                    "There are $n$ variances and $n(n - 1)$ covariances.",
                ),
                Step(r"= \sigma^2 \left(\rho + \frac{1 - \rho}{n}\right)", r"Collect the terms in $1/n$."),
            ],
        ),
        Statement(
            r"\rho \ge -\frac{1}{n - 1}",
            name="least-correlation",
            about="It follows that many variables cannot all be strongly opposed.",
            given=[r"n \ge 2"],
            steps=[
                Step(
                    r"\sigma^2 \left(\rho + \frac{1 - \rho}{n}\right) = \operatorname{Var}(\bar{Z})",
                    "By the first part.",
                ),
                Step(r"\ge 0", "No variance is negative."),
                Step(r"\rho \ge -\frac{1}{n - 1}", r"Solve for $\rho$."),
            ],
        ),
    ],
    examples=[
        Example(
            r"2^2 \left(0.3 + \frac{1 - 0.3}{10}\right) = 1.48",
            name="ten",
            about=r"Ten members with $\sigma = 2$ and $\rho = 0.3$. Uncorrelated ones would give 0.4.",
        )
    ],
    mistakes=[
        Mistake(
            r"The variance is $\sigma^2 / n + \rho \sigma^2$.",
            "There are $n(n - 1)$ covariances, not $n^2$, so the second term needs a factor $(n - 1)/n$.",
            r"\operatorname{Var}(\bar{Z}) = \frac{\sigma^2}{n} + \rho \sigma^2",
        ),
        Mistake(
            "The correlations alone settle the variance of the average.",
            "The members' variances are needed too. These two are uncorrelated whatever $s$ is.",
            r"\operatorname{Var}\left(\frac{U + s V}{2}\right) = \frac{1}{2}",
            given=[r"U, V \overset{\text{iid}}{\sim} \mathcal{N}(0, 1)", "s > 0"],
            alone=True,
        ),
    ],
    see=["ensemble-size"],
)

out_of_bag = Result(
    "out-of-bag",
    "A bootstrap sample leaves out a third of the data",
    topic=ENSEMBLES,
    kind="inequality",
    about="A bootstrap sample makes $n$ draws with replacement from $n$ examples. Let $B_i$ be 1 if draw "
    "$i$ picks one particular example. If no draw does, that example is out of the bag, and can test the "
    "tree for free.",
    given=[r"n \in \mathbb{N}"],
    statements=[
        Statement(
            rf"\Pr\left(\max_{{1 \le i \le n}} B_i < 1\right) = {_MISS}",
            name="miss",
            given=[r"B_1, \dots, B_n \overset{\text{iid}}{\sim} \text{Bernoulli}(1/n)"],
            steps=[
                Step(
                    r"\Pr\left(\max_{1 \le i \le n} B_i < 1\right) = \Pr(B_1 = 0)^n",
                    "The draws are independent.",
                ),
                Step(f"= {_MISS}", "Each picks our example once in $n$ times."),
            ],
        ),
        Statement(
            r"\left(1 - \frac{1}{x}\right)^x \text{ increasing in } x",
            name="increasing",
            about="The chance grows with the size of the data.",
            given=["x > 1"],
            steps=[
                Step(
                    r"\frac{d}{dx} \left(x \ln\left(1 - \frac{1}{x}\right)\right)"
                    r"= \frac{1}{x - 1} - \ln\left(1 + \frac{1}{x - 1}\right)",
                    "Differentiate its logarithm.",
                ),
                Step("> 0", r"Since $\ln(1 + u) < u$ for $u > 0$."),
                Step(
                    r"\left(1 - \frac{1}{x}\right)^x \text{ increasing in } x", "The exponential keeps order."
                ),
            ],
        ),
        Statement(r"\lim_{m \to \infty} \left(1 - \frac{1}{m}\right)^m = \frac{1}{e}", name="limit"),
        Statement(
            rf"0.36 \le {_MISS} < \frac{{1}}{{e}}",
            name="range",
            about="From 25 examples on, it hardly moves.",
            given=[r"n \ge 25"],
            steps=[
                Step(r"0.36 \le \left(1 - \frac{1}{25}\right)^{25}", "Compute."),
                Step(rf"\le {_MISS}", "The sequence increases."),
                Step(r"< \frac{1}{e}", r"Since $1 - u < e^{-u}$ for $u > 0$."),
            ],
        ),
    ],
    examples=[
        Example(
            r"f(23) \approx 0.359734 \text{ and } f(24) \approx 0.360079 \text{ and } f(25) \approx 0.360397",
            name="crossing",
            about="It first passes 0.36 at 24 examples.",
            given=[f"f(n) := {_MISS}"],
        )
    ],
    mistakes=[
        Mistake(
            "An example is left out with probability $1/e$.",
            "That is the limit. For every finite $n$ the probability is smaller.",
            rf"{_MISS} = \frac{{1}}{{e}}",
        )
    ],
    see=["ensemble-size"],
)
