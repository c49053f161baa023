"""Principal component analysis (PCA) and probabilistic PCA (lecture 16)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix
from mlcourse.factors import FactorModel
from mlcourse.gaussian import Gaussian


@dataclass(frozen=True)
class PCA:
    """Every component, largest first, in double precision."""

    mean: Tensor  # (d,)
    U: Tensor  # (d, d), with a direction in each column
    variances: Tensor  # (d,)

    @classmethod
    def fit(cls, X: Tensor) -> "PCA":
        gaussian = Gaussian.fit(X.double())
        variances, U = torch.linalg.eigh(gaussian.covariance)  # smallest first
        U *= U.gather(0, U.abs().argmax(dim=0)[None]).sign()  # either sign would do
        return cls(gaussian.mean, U.flip(1), variances.flip(0).clamp(min=0))

    def encode(self, X: Tensor, k: int) -> Tensor:
        """Each row's coordinates along the first k directions, (n, k)."""
        require_matrix(X, columns=len(self.mean))
        _require_components(k, most=len(self.mean))
        return (X - self.mean) @ self.U[:, :k]

    def decode(self, Z: Tensor) -> Tensor:
        """The points with these coordinates, (n, d)."""
        require_matrix(Z, name="Z")
        return self.mean + Z.double() @ self.U[:, : Z.shape[1]].T

    def probabilistic(self, k: int) -> FactorModel:
        """Probabilistic PCA: the maximum-likelihood k factors, with isotropic noise."""
        _require_components(k, most=len(self.mean) - 1)
        noise = self.variances[k:].mean()
        if noise <= 1e-12 * self.variances[0]:
            raise ValueError(f"{k} components leave no noise for a density: use fewer")
        W = self.U[:, :k] * (self.variances[:k] - noise).clamp(min=0).sqrt()
        return FactorModel(self.mean, W, noise.expand(len(self.mean)))


def _require_components(k: int, most: int) -> None:
    if not 1 <= k <= most:
        raise ValueError(f"k must be from 1 to {most}, not {k}")


accept_arrays(__name__)
