"""The diabetes patients in two dimensions, by t-SNE and by principal components."""

from collections.abc import Sequence

import numpy as np
from sklearn.manifold import TSNE
from sklearn.metrics import silhouette_score

from quod.exhibits import Cloud, Figure, Panel
from quod.simulations.experiments.outcome import Context, Finding, Observations
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.pca import PCA


def _panel(title: str, points: Array, values: Array, label: str, classes: tuple[str, ...] = ()) -> Panel:
    return Panel([Cloud(points[:, 0], points[:, 1], values, label, classes)], title=title)


def maps(context: Context, x: Array, y: Array, names: Sequence[str]) -> Observations:
    context.progress("t-SNE")
    embedded = TSNE(random_state=context.seed).fit_transform(x)
    above_mean = x > x.mean(axis=0)
    silhouettes = [silhouette_score(embedded, sides) for sides in above_mean.T]
    culprit = int(np.argmax(silhouettes))
    name, sides = names[culprit], above_mean[:, culprit]

    context.progress(f"t-SNE without {name}")
    without = TSNE(random_state=context.seed).fit_transform(np.delete(x, culprit, axis=1))
    before, after = float(silhouettes[culprit]), float(silhouette_score(without, sides))
    pca, classes = PCA(x), (f"{name} low", f"{name} high")
    figure = Figure(
        "The patients in two dimensions",
        [
            _panel("t-SNE", embedded, y, "disease progression"),
            _panel(f"the same map, by {name}", embedded, sides, name, classes),
            _panel(f"t-SNE without {name}", without, sides, name, classes),
            _panel("principal components", pca.project(x, 2), y, "disease progression"),
        ],
        f"Clusters that survived the removal of {name} would mean that other features encode it. The two "
        f"principal components hold {pca.shares[0]:.1%} and {pca.shares[1]:.1%} of the variance.",
    )
    finding = Finding(
        "One feature makes t-SNE's two clusters, and they vanish without it.",
        before > 0.35 and after < 0.15,
        f"the silhouette by {name} falls from {before:.2f} to {after:.2f}",
    )
    numbers = {
        "pca_variance_ratio": pca.shares[:2],
        "tsne": {"feature": name, "silhouette_with": before, "silhouette_without": after},
    }
    return Observations([], [figure], [finding], numbers)
