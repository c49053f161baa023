"""Kernel density estimation in any number of dimensions (lecture 14)."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix, require_positive


@dataclass(frozen=True)
class KernelDensity:
    """An equal mixture of isotropic Gaussians, one centred on each training point."""

    points: Tensor  # (n, d)
    bandwidth: float

    def __post_init__(self) -> None:
        require_matrix(self.points, name="points")
        require_positive(bandwidth=self.bandwidth)

    def log_density(self, X: Tensor) -> Tensor:
        (n, d), h = self.points.shape, self.bandwidth
        require_matrix(X, columns=d)
        distances = torch.cdist(X.double(), self.points.double())  # (m, n)
        log_kernels = -((distances / h) ** 2 + d * math.log(2 * math.pi * h**2)) / 2
        return log_kernels.logsumexp(dim=1) - math.log(n)

    def sample(self, count: int, seed: int) -> Tensor:
        rng = torch.Generator().manual_seed(seed)
        chosen = self.points[torch.randint(len(self.points), (count,), generator=rng)]
        return chosen + self.bandwidth * torch.randn(chosen.shape, generator=rng)


accept_arrays(__name__, floats=["points"])
