"""Grows a forest on the spam data, and follows its out-of-bag error."""

import numpy as np

from quod.catalogue import Run, above, between, simulates
from quod.derivations import ensembles_in_practice as results
from quod.exhibits import Figure, Panel, Series
from quod.simulations.experiments.data.preparation import Preparation
from quod.simulations.experiments.data.sources import spam7
from quod.simulations.learners.ensemble import out_of_bag_leads
from quod.simulations.learners.tree import Grower, Rules

TREES = 400


@simulates(
    results.ensemble_size,
    shortcuts="The data are DAAG's spam7, six features of the 4601 e-mails in the UCI Spambase. Each e-mail "
    "counts as one independent draw, although all are judged by the same forest.",
)
def ensemble_size(run: Run) -> None:
    """Grow 400 trees to full depth, with two random features at each split, and let each e-mail be judged by
    the trees that never saw it."""
    rows = spam7().training
    grower = Grower(Preparation(rows).matrix(rows), rows.targets, Rules(features_per_split=2), run.rng())
    wrong = (out_of_bag_leads(grower, TREES) > 0) != rows.targets
    once = len(rows)  # there are no more e-mails to draw
    sizes = np.array([25, 100, TREES])
    targets = {f"error with {size} trees": between(0.09, 0.15) for size in sizes}
    run.means(targets, lambda *_: wrong[sizes - 1].T, start=once, budget=once, tolerance=0.45)
    gains = {"fall from 3 trees to 25": above(0), f"fall from 25 trees to {TREES}": between(-0.015, 0.025)}
    run.means(gains, lambda *_: -np.diff(wrong[[2, 24, -1]].astype(float), axis=0).T, start=once, budget=once)
    curve = Series(np.arange(5, TREES + 1), wrong[4:].mean(axis=1))
    run.show(Figure("Out-of-bag error levels off", [Panel([curve], "trees", "out-of-bag error", x_log=True)]))
