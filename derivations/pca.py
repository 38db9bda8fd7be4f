"""What principal components keep and what they lose."""

from quod.catalogue import Mistake, Result, Statement, Step
from quod.derivations.topics import PCA

_CENTRED = [
    r"X \in \mathbb{R}^{n \times d}",
    r"X^\top \mathbf{1}_n = 0",
    r"S := \frac{1}{n} X^\top X",
    r"\lambda_1, \dots, \lambda_d \text{ eigenvalues of } S",
]
_LEADING = [
    r"V \in \mathbb{R}^{d \times k}",
    r"k \le d",
    r"V^\top V = I",
    r"(V^\top S V)_{ii} = \lambda_i \text{ for all } i \in \{1, \dots, k\}",
]
_COMPONENT = r"j \in \{1, \dots, d\}"
_SINGULAR = [_COMPONENT, r"n \ge d", r"s_1, \dots, s_d \text{ singular values of } X"]

pca_explained_variance = Result(
    "pca-explained-variance",
    "The variance that components explain",
    topic=PCA,
    about="The rows of $X$ are examples, centred so that each feature has mean zero, and $S$ is their "
    "covariance matrix. A principal component is a unit eigenvector $v$ of $S$. The scores $Xv$ have mean "
    "zero too, so their variance is their mean square.",
    given=_CENTRED,
    statements=[
        Statement(
            r"\frac{1}{n} \|X v\|_2^2 = \lambda_j",
            name="component",
            given=[_COMPONENT, r"v \in \mathbb{R}^d", r"v^\top v = 1", r"S v = \lambda_j v"],
            steps=[
                Step(r"\frac{1}{n} \|X v\|_2^2 = v^\top S v", "Write out the square."),
                Step(r"= \lambda_j v^\top v", "$v$ is an eigenvector."),
                Step(r"= \lambda_j", "It has unit length."),
            ],
        ),
        Statement(
            r"\lambda_j = \frac{s_j^2}{n}",
            name="singular",
            about="In practice these variances come from the singular values of $X$, without forming $S$.",
            given=_SINGULAR,
        ),
        Statement(
            r"\frac{\|X V\|_F^2}{\|X\|_F^2} = \frac{\sum_{i=1}^k \lambda_i}{\sum_{i=1}^d \lambda_i}",
            name="share",
            about="Let the columns of $V$ be the first $k$ components. They explain this share of the total "
            "variance.",
            given=[*_LEADING, r"\sum_{i=1}^d \lambda_i > 0"],
            steps=[
                Step(
                    r"\|X\|_F^2 = n \operatorname{tr}(S) = n \sum_{i=1}^d \lambda_i",
                    "A trace sums the eigenvalues.",
                ),
                Step(
                    r"\|X V\|_F^2 = n \operatorname{tr}(V^\top S V) = n \sum_{i=1}^k \lambda_i",
                    "Each component contributes its own variance.",
                ),
                Step(
                    r"\frac{\|X V\|_F^2}{\|X\|_F^2} = \frac{\sum_{i=1}^k \lambda_i}{\sum_{i=1}^d \lambda_i}",
                    "Divide.",
                ),
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "The eigenvalues of the covariance matrix are the squared singular values.",
            r"Those are the eigenvalues of $X^\top X$. Divide by $n$.",
            r"\lambda_j = s_j^2",
            given=_SINGULAR,
        )
    ],
    see=["pca-reconstruction"],
)

pca_reconstruction = Result(
    "pca-reconstruction",
    "The error of reconstructing from components",
    topic=PCA,
    about=r"Keeping the first $k$ components, the columns of $V$, replaces the data by $X V V^\top$. What "
    "is lost is exactly the variance along the components left out. We average the squared error over all "
    "$nd$ entries.",
    given=[*_CENTRED, *_LEADING],
    statements=[
        Statement(
            r"\frac{1}{n d} \|X V V^\top - X\|_F^2 = \frac{1}{d} \sum_{i=k+1}^d \lambda_i",
            steps=[
                Step(
                    r"\frac{1}{n d} \|X V V^\top - X\|_F^2 = \frac{1}{n d} \left(\|X\|_F^2 "
                    r"- \|X V\|_F^2\right)",
                    r"Pythagoras: $V V^\top$ is an orthogonal projection.",
                ),
                Step(
                    r"= \frac{1}{d} \left(\operatorname{tr}(S) - \operatorname{tr}(V^\top S V)\right)",
                    "Write the squares as traces.",
                ),
                Step(
                    r"= \frac{1}{d} \left(\sum_{i=1}^d \lambda_i - \sum_{i=1}^k \lambda_i\right)",
                    "By [[pca-explained-variance]].",
                ),
                Step(r"= \frac{1}{d} \sum_{i=k+1}^d \lambda_i", "The first $k$ terms cancel."),
            ],
        )
    ],
)
