"""Principal components of pictures of faces."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

from quod.errors import QuodError
from quod.exhibits import Exhibit, Figure, Image, Level, Panel, Series, Table
from quod.simulations.experiments.outcome import Context, Finding, Observations
from quod.simulations.experiments.settings import Between
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.pca import PCA

Counts = Annotated[tuple[int, ...], Between(1, 100_000)]
SHOWN = 20
ENOUGH = 0.95  # of the variance


def _load(faces: str) -> tuple[Array, str]:
    if faces == "subset":
        from skimage.data import lfw_subset

        # The rest of that array is background.
        return lfw_subset()[:100], (
            "100 faces of 25 × 25 pixels from Labeled Faces in the Wild, as shipped with scikit-image. "
            "They are a substitute for the full set, which the setting faces=full downloads."
        )
    from sklearn.datasets import fetch_lfw_people

    try:
        images = fetch_lfw_people().images
    except OSError as error:
        raise QuodError(
            f"scikit-learn could not download the full face set (about 250 MB): {error}"
        ) from None
    count, height, width = images.shape
    return (
        images,
        f"Labeled Faces in the Wild, through scikit-learn: {count} faces of {height} × {width} pixels.",
    )


def _capped(ks: Sequence[int], x: Array) -> list[int]:
    """n centred pictures span at most n − 1 directions."""
    return sorted({min(k, len(x) - 1, x.shape[1]) for k in ks})


def _galleries(images: Array, x: Array, pca: PCA, ks: Sequence[int]) -> list[Exhibit]:
    def gallery(title: str, rows: Array) -> Figure:
        return Figure(title, [Panel([Image(row.reshape(images.shape[1:]))]) for row in rows], columns=10)

    return [
        gallery(f"The first {SHOWN} faces", x[:SHOWN]),
        gallery("The mean face", pca.mean[None]),
        *(gallery(f"The same faces, rebuilt from {k} components", pca.reconstruct(x[:SHOWN], k)) for k in ks),
        gallery(f"The first {SHOWN} eigenfaces", pca.components[:SHOWN]),
    ]


def _pixel_errors(pca: PCA, x: Array, ks: Sequence[int]) -> Array:
    return np.array([np.mean((pca.reconstruct(x, k) - x) ** 2) for k in ks])


def run(
    context: Context,
    *,
    faces: Literal["subset", "full"] = "subset",
    rebuilt_from: Counts = (10, 50, 100, 1000),
    ks: Counts = (10, 20, 50, 100, 500, 1000, 2914),
) -> Observations:
    context.progress("loading the faces")
    images, description = _load(faces)
    x = images.reshape(len(images), -1).astype(float)
    context.progress("fitting all the faces")
    whole = PCA(x)
    explained = np.cumsum(whole.shares)
    needed = int(np.searchsorted(explained, ENOUGH)) + 1

    context.progress("fitting the first 80%")
    training, test = np.split(x, [len(x) * 4 // 5])
    part, usable = PCA(training), _capped(ks, training)
    train_errors, test_errors = (_pixel_errors(part, rows, usable) for rows in (training, test))
    complete = float(_pixel_errors(part, test, [x.shape[1]])[0])
    left_out = np.array([part.variances[k:].sum() for k in usable]) / x.shape[1]
    curves = [
        Panel(
            [
                Series(np.arange(len(explained)) + 1, explained),
                Level(ENOUGH, f"{ENOUGH:.0%}, at {needed} components"),
            ],
            "components",
            "share of variance explained",
        ),
        Panel(
            [
                Series(usable, train_errors, "training", "marked"),
                Series(usable, test_errors, "test", "marked"),
            ],
            "components",
            "squared error per pixel",
        ),
    ]
    return Observations(
        [description],
        [
            *_galleries(images, x, whole, _capped(rebuilt_from, x)),
            Figure(
                "What the components capture",
                curves,
                "Left, fitted to all the faces; right, to the first 80%.",
            ),
            Table(
                "Squared reconstruction error per pixel",
                ["components", "training", "test"],
                list(zip(usable, train_errors.round(15), test_errors.round(15), strict=True)),
                number_format=".6g",
            ),
        ],
        [
            Finding(
                "Training and test error both fall as components are added.",
                bool((np.diff([train_errors, test_errors]) < 0).all()),
                f"test error {test_errors[0]:.4g} with {usable[0]}, {test_errors[-1]:.4g} with {usable[-1]}",
            ),
            Finding(
                "Training error equals the variance of the components left out, per pixel.",
                np.allclose(train_errors, left_out, rtol=1e-9, atol=1e-15),
                f"largest difference {np.abs(train_errors - left_out).max():.1e}",
            ),
            Finding(
                "A complete basis rebuilds even the test faces exactly.",
                complete < 1e-15,
                f"error {complete:.1e} with {x.shape[1]} components",
            ),
        ],
        {
            "shape": x.shape,
            "k95": needed,
            "top10": explained[9],
            "k": usable,
            "train": train_errors,
            "test": test_errors,
        },
        [
            "Test faces are centred with the training mean. Numbers of components are capped by what the "
            f"faces can span: {_capped([x.size], x)[0]} for all of them, {_capped([x.size], training)[0]} "
            "for the first 80%."
        ],
    )
