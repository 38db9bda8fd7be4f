"""Principal components by the singular value decomposition."""

import numpy as np

from quod.simulations.learners.arrays import Array


class PCA:
    """`components` is a complete orthonormal basis, a row each; `variances` divide by the number of rows."""

    def __init__(self, x: Array) -> None:
        rows, features = x.shape
        self.mean: Array = x.mean(axis=0)
        centred = x - self.mean
        # R has the same right singular vectors, and spares a tall matrix its left ones.
        _, singular, basis = np.linalg.svd(np.linalg.qr(centred, mode="r") if rows > features else centred)
        self.components: Array = basis
        self.variances: Array = singular**2 / rows

    @property
    def shares(self) -> Array:
        """The share of the variance along each component."""
        return np.asarray(self.variances / self.variances.sum())

    def project(self, x: Array, k: int) -> Array:
        return np.asarray((x - self.mean) @ self.components[:k].T)

    def reconstruct(self, x: Array, k: int) -> Array:
        return np.asarray(self.project(x, k) @ self.components[:k] + self.mean)
