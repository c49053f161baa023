"""Pulling a covariance towards one that we find more believable."""

import math

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix


def shrink(S: Tensor, n: int, target: Tensor, strength: float) -> Tensor:
    """Pool n examples of covariance S with `strength` imagined ones, of `target`."""
    require_matrix(S, columns=len(S), name="S")
    require_matrix(target, columns=len(S), name="target")
    if n < 1 or not 0 <= strength < math.inf:
        raise ValueError(f"expected n ≥ 1 and strength ≥ 0, not {n} and {strength}")
    return torch.lerp(S, target.to(S), strength / (n + strength))


def ripples(side: int) -> Tensor:
    """The cosine basis for grey pictures: side² orthonormal rows of side² pixels."""
    steps = torch.arange(side).double()
    waves = torch.cos(math.pi * steps[:, None] * (steps + 0.5) / side)
    waves /= waves.norm(dim=1, keepdim=True)
    return torch.kron(waves, waves)  # a wave down the picture times a wave across it


def stationary(S: Tensor) -> Tensor:
    """A colour picture's covariance, with different ripples made uncorrelated."""
    side = math.isqrt(len(S) // 3)
    if S.shape != (3 * side**2, 3 * side**2):
        raise ValueError(f"{tuple(S.shape)} is no covariance of square colour pictures")
    B = ripples(side).to(S)

    def keep_diagonal(block: Tensor) -> Tensor:  # for one pair of colour channels
        diagonal = (B @ block * B).sum(dim=1)  # of B @ block @ B.T
        return B.T * diagonal @ B

    rows = [[keep_diagonal(block) for block in row.chunk(3, 1)] for row in S.chunk(3)]
    return torch.vstack([torch.hstack(row) for row in rows])


accept_arrays(__name__, floats=["S"])
