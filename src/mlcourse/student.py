"""The multivariate Student t, as a scale mixture of Gaussians (lecture 15)."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix, require_positive


@dataclass(frozen=True)
class StudentT:
    """x = mean + L z / √τ, where z is standard normal and τ is Gamma(ν/2, rate ν/2)."""

    mean: Tensor  # (d,)
    L: Tensor  # (d, d), lower triangular, as from torch.linalg.cholesky
    nu: float  # the degrees of freedom

    def __post_init__(self) -> None:
        require_matrix(self.L, columns=len(self.mean), name="L")
        require_positive(nu=self.nu)
        if self.L.triu(1).any() or self.L.diagonal().min() <= 0:
            raise ValueError("L must be a Cholesky factor, not the covariance itself")

    def surprise(self, X: Tensor) -> Tensor:
        """The squared Mahalanobis distance (x − mean)ᵀ (L Lᵀ)⁻¹ (x − mean), by row."""
        require_matrix(X, columns=len(self.mean))
        centred = (X - self.mean).to(self.L)
        z = torch.linalg.solve_triangular(self.L, centred.T, upper=False)
        return z.square().sum(dim=0)

    def log_density(self, X: Tensor) -> Tensor:
        d, nu = len(self.mean), self.nu
        log_norm = math.lgamma((nu + d) / 2) - math.lgamma(nu / 2)
        log_det = self.L.diagonal().log().sum().item()
        log_norm -= d / 2 * math.log(nu * math.pi) + log_det
        return log_norm - (nu + d) / 2 * torch.log1p(self.surprise(X) / nu)

    def expected_precision(self, X: Tensor) -> Tensor:
        """The posterior mean of each row's τ."""
        return (self.nu + len(self.mean)) / (self.nu + self.surprise(X))

    def sample(self, count: int, seed: int) -> Tensor:
        rng = np.random.default_rng(seed)
        tau = rng.gamma(self.nu / 2, 2 / self.nu, size=(count, 1))
        z = rng.standard_normal((count, len(self.mean))) / np.sqrt(tau)
        mean = self.mean * 1.0  # integers become floats
        return mean + (torch.from_numpy(z).to(self.L) @ self.L.T).to(mean)


accept_arrays(__name__, floats=["X", "L"])
