"""Gaussian mixture models, fitted by expectation-maximization (lecture 14)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix, require_nonnegative
from mlcourse.kmeans import nearest, spread_out


@dataclass(frozen=True)
class Mixture:
    """Choose component k with probability weights[k], then draw from its Gaussian."""

    weights: Tensor  # (K,)
    means: Tensor  # (K, d)
    covariances: Tensor  # (K, d, d)

    def log_joint(self, X: Tensor) -> Tensor:
        """log p(x, k) for each row and component, (n, K)."""
        d = self.means.shape[1]
        require_matrix(X, columns=d)
        L = self._cholesky()  # (K, d, d)
        eye = torch.eye(d).to(L)
        whiten = torch.linalg.solve_triangular(L, eye, upper=False).mT.to(X)
        pairs = zip(self.means.to(X), whiten, strict=True)
        squares = [((X - mean) @ W).square().sum(dim=1) for mean, W in pairs]
        log_det = 2 * L.diagonal(dim1=1, dim2=2).log().sum(dim=1)  # (K,)
        log_scales = self.weights.log() - (d * math.log(2 * math.pi) + log_det) / 2
        return log_scales.to(X) - torch.stack(squares, dim=1) / 2

    def log_density(self, X: Tensor) -> Tensor:
        return self.log_joint(X).logsumexp(dim=1)

    def sample(self, count: int, seed: int) -> Tensor:
        rng = torch.Generator().manual_seed(seed)
        chosen = torch.multinomial(self.weights, count, True, generator=rng)
        draws = torch.randn(count, self.means.shape[1], generator=rng).to(self.means)
        for k, L in enumerate(self._cholesky().to(draws)):
            draws[chosen == k] = self.means[k] + draws[chosen == k] @ L.T
        return draws

    def _cholesky(self) -> Tensor:
        L, failed = torch.linalg.cholesky_ex(self.covariances.double())
        if failed.any():
            raise ValueError(
                "a component has collapsed onto too few points to have a density: "
                "raise the floor, or use fewer components"
            )
        return L


def e_step(mixture: Mixture, X: Tensor) -> Tensor:
    """The E step: the responsibilities p(k | x) for each row, (n, K)."""
    return mixture.log_joint(X).softmax(dim=1)


def m_step(X: Tensor, R: Tensor, floor: float) -> Mixture:
    """The M step: fit each Gaussian to the rows, weighted by its responsibilities."""
    R = R.clamp(min=1e-12)  # so that no component is left with nothing
    counts = R.sum(dim=0)  # (K,)
    means = R.T @ X / counts[:, None]  # (K, d)
    covariances = []
    for r, mean, count in zip(R.T, means, counts, strict=True):
        rows = r > 1e-8 * r.max()  # skip rows of negligible weight
        root = (X[rows] - mean) * (r[rows, None] / count).sqrt()
        covariances.append(root.T @ root + floor * torch.eye(len(mean)).to(X))
    return Mixture(counts / counts.sum(), means, torch.stack(covariances))


def em(X: Tensor, K: int, steps: int, seed: int, floor: float) -> Iterator[Mixture]:
    """The EM algorithm: yield a k-means++ start, and the mixture after each step.

    `floor` is added to every variance, so that no component can shrink to a point.
    """
    require_nonnegative(floor=floor)
    clusters = nearest(X, spread_out(X, K, seed))
    mixture = m_step(X, torch.eye(K).to(X)[clusters], floor)
    yield mixture
    for _ in range(steps):
        mixture = m_step(X, e_step(mixture, X), floor)
        yield mixture


accept_arrays(__name__, floats=["X", "R", "weights", "means", "covariances"])
