"""The chapters of the catalogue."""

from quod.catalogue import Topic

REGRESSION = Topic(
    "Regression",
    1,
    "Least squares is the simplest learner whose behaviour can be worked out exactly. We find its solution, "
    "ask how that solution moves when the noise is drawn again, and see what changes with the law of the "
    "noise.",
)
REGULARISATION = Topic(
    "Regularisation",
    2,
    "A penalty on the weights buys a steadier estimate at the price of some bias. The squared penalty "
    "shrinks every weight; the absolute penalty sets some of them to zero.",
)
NEAREST_NEIGHBOURS = Topic(
    "Nearest neighbours",
    3,
    "Predicting from nearby examples works only if some examples are near. In many dimensions they are not, "
    "and the first results here say by how much.",
)
NEIGHBOUR_SEARCH = Topic(
    "Neighbour search",
    4,
    "A nearest-neighbour method does all its work when a query arrives. These results count that work for "
    "exact methods, and bound the chance that a faster, random one misses.",
)
BAYES_RISK = Topic(
    "Bayes risk",
    5,
    "When labels are noisy, even a classifier that knows the true class probabilities makes errors. Its "
    "error, the Bayes risk, is the yardstick for every other classifier.",
)
INFORMATION = Topic(
    "Information",
    6,
    "Entropy measures how uncertain a label is, and information gain how much a question reduces that "
    "uncertainty. Almost everything here follows from the concavity of the logarithm.",
)
TREES = Topic(
    "Trees",
    7,
    "A decision tree is grown by asking the most informative question first. Small tables, worked exactly, "
    "show what that greedy rule does and does not promise.",
)
ENSEMBLES = Topic(
    "Ensembles",
    8,
    "Averaging many unsteady predictors gives a steady one, to the extent that their errors differ. The "
    "bootstrap makes them differ, and leaves some data over for testing.",
)
CONVEXITY = Topic(
    "Convexity",
    9,
    "A convex function has no false minima, so it pays to recognise one. A few rules of combination settle "
    "most losses met in practice.",
)
PCA = Topic(
    "PCA",
    10,
    "Principal components are the directions along which the data vary most. The eigenvalues of the "
    "covariance matrix say both how much they keep and how much they lose.",
)
SMOOTHING = Topic(
    "Smoothing",
    11,
    "A smoother averages the responses near a point. How far it reaches sets the balance between blurring "
    "the signal and following the noise.",
)
