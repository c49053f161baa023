"""Markov chain Monte Carlo, by the Metropolis algorithm (lecture 15)."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_vector


def metropolis(
    log_p: Callable[[Tensor], float], start: Tensor, width: float, steps: int, seed: int
) -> Tensor:
    """Random-walk Metropolis: a chain (steps, d) whose density tends to exp(log_p).

    The density need not be normalized.
    """
    _check(log_p, start, width, steps)
    rng = torch.Generator().manual_seed(seed)
    jumps = width * torch.randn(steps, len(start), generator=rng).double()
    log_u = torch.rand(steps, generator=rng).log().tolist()
    theta, current, chain = start.double(), log_p(start.double()), []
    for jump, threshold in zip(jumps, log_u, strict=True):
        proposal = theta + jump
        proposed = log_p(proposal)
        if threshold < proposed - current:  # always accept a higher density
            theta, current = proposal, proposed
        chain.append(theta)  # a rejection repeats the current point
    return torch.stack(chain)


def _check(
    log_p: Callable[[Tensor], float], start: Tensor, width: float, steps: int
) -> None:
    require_vector(start, name="start")
    if not 0 < width < math.inf or steps < 1:
        raise ValueError(f"width and steps must be above 0, not {width} and {steps}")
    if not math.isfinite(log_p(start.double())):
        raise ValueError(
            "log_p(start) is not finite: start where the density is above 0"
        )


accept_arrays(__name__)
