"""Two toy distributions in the plane: two moons and eight Gaussians (lecture 22).

Both have mean 0, and lie within about 3 of the origin.
"""

import math

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_counts, require_matrix

_ANGLES = torch.arange(8) * math.pi / 4
RING_CENTRES = 2 * torch.stack([_ANGLES.cos(), _ANGLES.sin()], dim=1)  # (8, 2)
RING_SPREAD = 0.1  # the standard deviation of each coordinate, about each centre


def moons(n: int, seed: int) -> Tensor:
    """Points (n, 2) near two half circles that hook into each other."""
    rng = _generator(n, seed)
    angle = math.pi * torch.rand(n, generator=rng)
    upper = torch.stack([angle.cos() - 0.5, angle.sin() - 0.25], dim=1)
    side = 2 * torch.randint(2, (n, 1), generator=rng) - 1  # -1 turns it upside down
    return 1.5 * side * upper + 0.1 * torch.randn(n, 2, generator=rng)


def ring(n: int, seed: int) -> Tensor:
    """Points (n, 2) from eight equally likely Gaussians, spaced around a circle."""
    rng = _generator(n, seed)
    centres = RING_CENTRES[torch.randint(8, (n,), generator=rng)]
    return centres + RING_SPREAD * torch.randn(n, 2, generator=rng)


def ring_log_density(X: Tensor) -> Tensor:
    """The exact log density (n,) of the ring at each row of X."""
    require_matrix(X, columns=2)
    squared = (X[:, None] - RING_CENTRES.to(X.device)).square().sum(dim=2)  # (n, 8)
    each = -squared / (2 * RING_SPREAD**2) - math.log(2 * math.pi * RING_SPREAD**2)
    return each.logsumexp(dim=1) - math.log(8)


def _generator(n: int, seed: int) -> torch.Generator:
    require_counts(n=n)
    return torch.Generator().manual_seed(seed)


accept_arrays(__name__, floats=["X"])
