"""The shape and the steadiness of nearest-neighbour boundaries."""

from quod.catalogue import Result, Statement, Step
from quod.derivations.topics import NEAREST_NEIGHBOURS

one_nn_boundary = Result(
    "one-nn-boundary",
    "The boundary of the nearest-neighbour rule",
    topic=NEAREST_NEIGHBOURS,
    kind="empirical",
    about="Each training point rules the region that is nearer to it than to any other, its Voronoi cell. "
    "The 1-NN boundary is made of the edges between cells with opposite labels. Four invented problems show "
    "it: two Gaussian classes with unit variance, whose means are 4 apart (separated) or 1 apart "
    "(overlapping), and uniform points on a square, labelled by the sign of the coordinates' product (xor) "
    "or by lying within 0.8 of the centre (disc).",
    given=[r"a, b, x \in \mathbb{R}^d"],
    statements=[
        Statement(
            r"\|x - a\|_2^2 - \|x - b\|_2^2 = 2 (b - a)^\top \left(x - \frac{a + b}{2}\right)",
            about="Each edge is straight, since the points equally far from $a$ and $b$ solve a linear "
            "equation:",
        )
    ],
)

knn_variability = Result(
    "knn-variability",
    "More neighbours steady the boundary",
    topic=NEAREST_NEIGHBOURS,
    kind="empirical",
    about="Fit the $k$-NN rule twice, to independent samples of 100 points from the overlapping problem of "
    "[[one-nn-boundary]]. The two fits disagree on about 40% of queries for $k = 1$, 32% for $k = 5$ and 20% "
    "for $k = 25$: a larger vote depends less on the luck of the sample.",
)

knn_versus_logistic = Result(
    "knn-versus-logistic",
    "Neighbours against a linear rule",
    topic=NEAREST_NEIGHBOURS,
    kind="empirical",
    about="On the four problems of [[one-nn-boundary]], with 100 training points, logistic regression beats "
    "5-NN where the best boundary is a line: 0.026 against 0.029 on the separated classes, and 0.32 against "
    "0.36 on the overlapping ones. On xor and the disc it does no better than a coin, while 5-NN errs about "
    "0.07 and 0.10.",
)

one_nn_not_a_tree = Result(
    "one-nn-not-a-tree",
    "A boundary that no tree can draw",
    topic=NEAREST_NEIGHBOURS,
    kind="counterexample",
    about="Give the points (0, 0) and (1, 1) opposite labels. The 1-NN rule follows the sign of $g$, the "
    "difference of the squared distances to them. A tree with axis-parallel splits has rectangles for "
    "leaves.",
    given=["g(x, y) := x^2 + y^2 - (x - 1)^2 - (y - 1)^2"],
    statements=[
        Statement(
            "g(x, y) = 2 (x + y - 1)",
            name="line",
            about="The boundary is the line $x + y = 1$:",
            given=[r"x, y \in \mathbb{R}"],
        ),
        Statement(
            r"g(s, 1 - t) \, g(t, 1 - s) < 0",
            about="A rectangle that holds two points of that line, at $x = s$ and $x = t$, also holds the "
            "two other corners of the box between them. Those have opposite labels:",
            given=[r"s, t \in \mathbb{R}", r"s \ne t"],
            steps=[
                Step(r"g(s, 1 - t) \, g(t, 1 - s) = -4 (s - t)^2", "By the first statement."),
                Step("< 0", "The two points differ."),
            ],
        ),
    ],
    remarks="So each leaf of a tree that agreed with 1-NN could hold at most one point of the line, and "
    "finitely many leaves cannot cover it.",
)
