"""Feature maps for linear models, all in double precision (lectures 9 and 10)."""

import math
from itertools import combinations_with_replacement

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import (
    require_counts,
    require_matrix,
    require_positive,
    require_vector,
)


def polynomial(X: Tensor, degree: int) -> Tensor:
    """Polynomial features: each product of 1 to `degree` columns, by rising degree."""
    require_matrix(X)
    require_counts(degree=degree)
    X = X.double()
    columns = [
        X[:, list(chosen)].prod(dim=1)
        for size in range(1, degree + 1)
        for chosen in combinations_with_replacement(range(X.shape[1]), size)
    ]
    return torch.stack(columns, dim=1)  # (n, comb(d + degree, d) - 1)


def waves(t: Tensor, period: float, harmonics: int) -> Tensor:
    """Fourier features: cosines, then sines, of 1 to `harmonics` cycles a period."""
    require_vector(t, name="t")
    require_positive(period=period)
    require_counts(harmonics=harmonics)
    cycles = t.double()[:, None] / period * torch.arange(1, harmonics + 1).to(t.device)
    angles = 2 * math.pi * cycles  # (n, harmonics)
    return torch.cat([angles.cos(), angles.sin()], dim=1)


def crossed(A: Tensor, B: Tensor) -> Tensor:
    """Interaction features: A, B, and each column of A times each column of B."""
    require_matrix(A, name="A")
    require_matrix(B, name="B")
    if len(A) != len(B):
        raise ValueError(f"A has {len(A)} rows, but B has {len(B)}")
    A, B = A.double(), B.double()
    return torch.cat([A, B, (A[:, :, None] * B[:, None, :]).flatten(1)], dim=1)


def random_waves(X: Tensor, count: int, bandwidth: float, seed: int) -> Tensor:
    """Random Fourier features. Use the same seed for training rows and new rows."""
    require_matrix(X)
    require_counts(count=count)
    require_positive(bandwidth=bandwidth)
    X, rng = X.double(), torch.Generator().manual_seed(seed)
    u = torch.randn(X.shape[1], count, generator=rng).to(X) / bandwidth
    beta = 2 * math.pi * torch.rand(count, generator=rng).to(X)
    return math.sqrt(2 / count) * torch.cos(X @ u + beta)  # (n, count)


accept_arrays(__name__)
