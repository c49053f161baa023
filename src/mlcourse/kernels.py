"""Kernel smoothing and kernel ridge regression, in double precision (lecture 10)."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import (
    require_finite,
    require_matrix,
    require_positive,
    require_vector,
)

Kernel = Callable[[Tensor, Tensor], Tensor]  # (m, d), (n, d) -> (m, n)


def squared_distances(A: Tensor, B: Tensor) -> Tensor:
    """Squared Euclidean distances between rows, with shape (len(A), len(B))."""
    require_matrix(B)
    require_matrix(A, columns=B.shape[1])
    centre = B.double().mean(dim=0)  # far from the origin, rounding swamps distances
    return torch.cdist(A.double() - centre, B.double() - centre).square()


def gaussian(bandwidth: float) -> Kernel:
    """The Gaussian or RBF kernel exp(-|x - x'|² / 2h²), where h is the bandwidth."""
    require_positive(bandwidth=bandwidth)
    return lambda A, B: torch.exp(squared_distances(A, B) / (-2 * bandwidth**2))


def local_average(X_new: Tensor, X: Tensor, y: Tensor, bandwidth: float) -> Tensor:
    """Nadaraya–Watson regression: the mean of y, weighted by the Gaussian kernel."""
    require_positive(bandwidth=bandwidth)
    require_vector(y, len(X))
    D = squared_distances(X_new, X)  # (m, n)
    D = D - D.amin(dim=1, keepdim=True)  # cancels in the ratio, and prevents 0 / 0
    weights = torch.exp(D / (-2 * bandwidth**2))
    return weights @ y.double() / weights.sum(dim=1)


@dataclass(frozen=True)
class KernelRidge:
    """Kernel ridge regression, with an unpenalized intercept."""

    kernel: Kernel
    X: Tensor  # (n, d), the training rows
    c: Tensor  # (n,), a coefficient for each
    b: float

    @classmethod
    def fit(cls, X: Tensor, y: Tensor, kernel: Kernel, penalty: float) -> "KernelRidge":
        """Solve (K + n penalty I) c = y - b, with the b that makes c sum to zero."""
        X, y = _checked(X, y, penalty)
        M = kernel(X, X).to(X, copy=True)  # (n, n)
        M.diagonal().add_(len(X) * penalty)
        u, v = _solve(M, torch.stack([y, torch.ones_like(y)], dim=1)).T
        b = (u.sum() / v.sum()).item()
        return cls(kernel, X, c=u - b * v, b=b)

    def predict(self, X_new: Tensor) -> Tensor:
        require_matrix(X_new, columns=self.X.shape[1])
        return self.kernel(X_new.double(), self.X) @ self.c + self.b  # (m,)


def _checked(X: Tensor, y: Tensor, penalty: float) -> tuple[Tensor, Tensor]:
    require_matrix(X)
    require_vector(y, len(X))
    require_positive(penalty=penalty)
    return X.detach().double().clone(), y.detach().double()


def _solve(M: Tensor, B: Tensor) -> Tensor:
    require_finite(M, "the kernel matrix")
    L, failed = torch.linalg.cholesky_ex(M)  # lower triangular, with L @ L.T = M
    # The factorization reads half of M, so it would not notice that M is asymmetric.
    asymmetric = (M.sum(dim=0) - M.sum(dim=1)).abs().max() > 1e-6 * len(M) * M.max()
    if failed or asymmetric:
        raise ValueError(
            "K + n * penalty * I is not symmetric and positive definite: either the "
            "function is not a kernel, or the penalty is too small to survive rounding"
        )
    return torch.cholesky_solve(B, L)


accept_arrays(__name__)
