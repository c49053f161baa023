"""The multivariate normal distribution, fitted by maximum likelihood (lecture 13)."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix, require_nonnegative


@dataclass(frozen=True)
class Gaussian:
    """The normal distribution with covariance root.T @ root + noise * I."""

    mean: Tensor  # (d,)
    root: Tensor  # (k, d), for any k
    noise: float = 0.0

    @classmethod
    def fit(cls, X: Tensor) -> "Gaussian":
        """The maximum-likelihood fit to the rows of X."""
        require_matrix(X)
        mean = X.mean(dim=0)  # (d,)
        return cls(mean, root=(X - mean) / math.sqrt(len(X)))  # (n, d)

    def sample(self, count: int, seed: int) -> Tensor:
        """Samples as rows: mean + z @ root, for standard normal z."""
        rng = torch.Generator().manual_seed(seed)
        z = torch.randn(count, len(self.root), generator=rng).to(self.root)
        draws = self.mean + z @ self.root  # (count, d)
        if self.noise:
            draws += self.noise**0.5 * torch.randn(draws.shape, generator=rng).to(draws)
        return draws

    def smoothed(self, variance: float) -> "Gaussian":
        """This distribution with independent noise added to every coordinate."""
        require_nonnegative(variance=variance)
        return replace(self, noise=self.noise + variance)

    @cached_property
    def covariance(self) -> Tensor:
        """(d, d), in double precision, since its eigenvalues can span many orders."""
        root = self.root.double()
        covariance = root.T @ root
        covariance.diagonal().add_(self.noise)
        return covariance

    def log_density(self, X: Tensor) -> Tensor:
        """The log of the density at each row of X."""
        d = len(self.mean)
        require_matrix(X, columns=d)
        L = self._cholesky  # lower triangular, and L @ L.T is the covariance
        z = torch.linalg.solve_triangular(L, (X - self.mean).double().T, upper=False)
        log_det = 2 * L.diagonal().log().sum()
        return -(d * math.log(2 * math.pi) + log_det + z.square().sum(dim=0)) / 2

    @cached_property
    def _cholesky(self) -> Tensor:
        L, failed = torch.linalg.cholesky_ex(self.covariance)
        # L[j, j] is the standard deviation of coordinate j given the earlier ones.
        # Rounding can leave a trace of it where there should be none.
        unexplained = L.diagonal() / self.covariance.diagonal().sqrt()
        if failed or unexplained.min() < 1e-4:
            raise ValueError(
                "the covariance is singular, so there is no density: "
                "fit more points than there are dimensions, or use smoothed()"
            )
        return L


accept_arrays(__name__, floats=["X", "root"])
