"""Covariance shrinkage, and a stationary target for images (lecture 15)."""

import math

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix


def shrink(S: Tensor, n: int, target: Tensor, strength: float) -> Tensor:
    """Shrink a covariance S of n examples towards `target`, worth `strength` more."""
    require_matrix(S, columns=len(S), name="S")
    require_matrix(target, columns=len(S), name="target")
    if n < 1 or not 0 <= strength < math.inf:
        raise ValueError(f"expected n ≥ 1 and strength ≥ 0, not {n} and {strength}")
    return torch.lerp(S, target.to(S), strength / (n + strength))


def ripples(side: int) -> Tensor:
    """The 2-D discrete cosine transform (DCT-II): side² orthonormal basis images."""
    steps = torch.arange(side).double()
    cosines = torch.cos(math.pi * steps[:, None] * (steps + 0.5) / side)
    cosines /= cosines.norm(dim=1, keepdim=True)
    return torch.kron(cosines, cosines)  # a vertical cosine times a horizontal one


def stationary(S: Tensor) -> Tensor:
    """A colour image's covariance, with different DCT frequencies uncorrelated."""
    side = math.isqrt(len(S) // 3)
    if S.shape != (3 * side**2, 3 * side**2):
        raise ValueError(f"{tuple(S.shape)} is not the covariance of square RGB images")
    B = ripples(side).to(S)

    def keep_diagonal(block: Tensor) -> Tensor:  # for one pair of colour channels
        diagonal = (B @ block * B).sum(dim=1)  # of B @ block @ B.T
        return B.T * diagonal @ B

    rows = [[keep_diagonal(block) for block in row.chunk(3, 1)] for row in S.chunk(3)]
    return torch.vstack([torch.hstack(row) for row in rows])


accept_arrays(__name__, floats=["S"])
