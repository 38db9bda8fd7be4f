"""The experiments, in the report's order. Each lives in the module named after its id."""

from quod.simulations.experiments.outcome import Experiment

EXPERIMENTS = {
    experiment.id: experiment
    for experiment in (
        Experiment(
            "trees-forests",
            "Trees, bagging and forests",
            "Who survived the Titanic, and which e-mails are spam? One tree, a bag of trees and a random "
            "forest are compared by cross-validation.",
            ("split-gain-positive", "average-correlated", "ensemble-size"),
            reads_files=True,
        ),
        Experiment(
            "course-tree",
            "A tree for course ratings",
            "Two questions, chosen by information gain, predict whether a student likes a course.",
            ("split-gain-positive", "abc-table"),
        ),
        Experiment(
            "kernel-smoother",
            "Choosing a smoother's bandwidth",
            "A Gaussian smoother is fitted to a noisy sine. Training error and leave-one-out error each "
            "choose a bandwidth, and fresh data judges them.",
            ("training-error-overfits", "local-bandwidth"),
        ),
        Experiment(
            "grid-knn",
            "Nearest neighbours approach the Bayes risk",
            "On a problem whose Bayes risk is known, k-NN is given more and more data, and k is tuned in "
            "four ways.",
            ("grid-bayes", "one-nn-bayes-risk", "knn-variability"),
        ),
        Experiment(
            "grid-tree",
            "Trees on the same problem",
            "A tree that can only cut at tenths learns the problem whose true boundaries lie at thirds.",
            ("grid-bayes", "one-nn-not-a-tree", "depth-bias-variance"),
        ),
        Experiment(
            "eigenfaces",
            "Eigenfaces",
            "Principal components compress pictures of faces, both those they were fitted to and new ones.",
            ("pca-explained-variance", "pca-reconstruction"),
        ),
        Experiment(
            "diabetes",
            "Regularisation on the diabetes data",
            "The patients are mapped in two dimensions; then least squares, ridge, principal-component "
            "regression and k-NN predict the disease's progress from few rows and from many.",
            ("ridge-variance", "bias-variance", "pca-explained-variance"),
        ),
        Experiment(
            "carseats-sgd",
            "Stochastic gradient descent on car-seat sales",
            "A linear model is trained one shop at a time, at two rates and with two penalties.",
            ("sgd-updates", "sgd-step-count"),
            reads_files=True,
        ),
        Experiment(
            "neighbour-search",
            "What finding a neighbour costs",
            "Four ways to search for nearest neighbours count their operations as the points and the "
            "dimensions multiply.",
            (
                "exhaustive-search-cost",
                "heap-search-cost",
                "grid-search-cost",
                "projection-failure",
                "search-cost-curves",
            ),
        ),
    )
}
