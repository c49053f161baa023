"""Factor analysis: a linear Gaussian latent-variable model (lecture 16)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix, require_vector


@dataclass(frozen=True)
class FactorModel:
    """x = mean + W z + ε, for standard normal z, and ε with the variances `noise`."""

    mean: Tensor  # (d,)
    W: Tensor  # (d, k)
    noise: Tensor  # (d,)

    def __post_init__(self) -> None:
        require_matrix(self.W, name="W")
        require_vector(self.mean, len(self.W), name="mean")
        require_vector(self.noise, len(self.W), name="noise")
        if self.noise.min() <= 0:
            raise ValueError("every noise variance must be above 0")

    def posterior(self, X: Tensor) -> tuple[Tensor, Tensor]:
        """The posterior of z given each row: its mean (n, k) and precision (k, k)."""
        require_matrix(X, columns=len(self.W))
        A = self.W / self.noise[:, None]  # Ψ⁻¹ W
        P = torch.eye(A.shape[1]).to(A) + self.W.T @ A
        return torch.linalg.solve(P, ((X.to(A) - self.mean) @ A).T).T, P

    def log_density(self, X: Tensor) -> Tensor:
        """From p(x) = p(x | z) p(z) / p(z | x), taken at the posterior mean of z."""
        Z, P = self.posterior(X)
        residuals = X.to(Z) - self.mean - Z @ self.W.T  # (n, d)
        squares = (residuals**2 / self.noise).sum(dim=1) + (Z**2).sum(dim=1)
        return -(squares + (2 * math.pi * self.noise).log().sum() + P.logdet()) / 2

    def fill(self, X: Tensor, seen: Tensor, seed: int | None = None) -> Tensor:
        """Impute the columns not `seen`: by their mean or, given a seed, by a draw."""
        _require_mask(X, seen, len(self.W))
        visible = FactorModel(self.mean[seen], self.W[seen], self.noise[seen])
        Z, P = visible.posterior(X[:, seen])
        if seed is None:
            return torch.where(seen, X, (self.mean + Z @ self.W.T).to(X))
        rng = torch.Generator().manual_seed(seed)
        root = torch.linalg.cholesky(P).inverse()  # root.T @ root is P⁻¹
        Z = Z + torch.randn(Z.shape, generator=rng).to(Z) @ root
        return torch.where(seen, X, self._emit(Z, rng).to(X))

    def sample(self, count: int, seed: int) -> Tensor:
        rng = torch.Generator().manual_seed(seed)
        Z = torch.randn(count, self.W.shape[1], generator=rng).to(self.W)
        return self._emit(Z, rng)

    def _emit(self, Z: Tensor, rng: torch.Generator) -> Tensor:
        epsilon = torch.randn(len(Z), len(self.W), generator=rng).to(Z)
        return self.mean + Z @ self.W.T + self.noise.sqrt() * epsilon


def factor_analysis(
    X: Tensor, start: FactorModel, steps: int, floor: float
) -> Iterator[FactorModel]:
    """Fit by EM, yielding each step's model. Noise variances are at least `floor`."""
    require_matrix(X, columns=len(start.W))
    X = X.to(start.W)
    model = FactorModel(X.mean(dim=0), start.W, start.noise)
    centred, variances, n = X - model.mean, X.var(dim=0, correction=0), len(X)
    for _ in range(steps):
        Z, P = model.posterior(X)  # the E step
        zz, xz = P.inverse() + Z.T @ Z / n, centred.T @ Z / n  # (k, k), (d, k)
        W = torch.linalg.solve(zz, xz.T).T  # the M step
        noise = (variances - (W * xz).sum(dim=1)).clamp(min=floor)
        model = FactorModel(model.mean, W, noise)
        yield model


def _require_mask(X: Tensor, seen: Tensor, d: int) -> None:
    if X.shape[1:] != (d,) or seen.shape != (d,) or seen.dtype != torch.bool:
        raise ValueError(f"expected X of shape (n, {d}), and {d} booleans for `seen`")
    if not seen.any():
        raise ValueError("`seen` has no True entry to condition on: use sample")


accept_arrays(__name__, floats=["X", "mean", "W", "noise"])
