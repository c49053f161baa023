"""Sampling from a diffusion model, by DDPM or DDIM (lecture 23).

A denoiser is any function of noisy rows (n, d) and their noise levels (n, 1) that
returns its estimate of the clean rows (n, d).
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from itertools import pairwise

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_finite, require_matrix, require_vector

Denoiser = Callable[[Tensor, Tensor], Tensor]


def noise_levels(count: int, highest: float = 20.0, lowest: float = 0.01) -> Tensor:
    """A geometric noise schedule: levels that fall by equal ratios."""
    if not hasattr(count, "__index__") or count < 2:
        raise ValueError(f"count must be an integer, at least 2, not {count}")
    if not 0 < lowest < highest < math.inf:
        raise ValueError(f"expected 0 < lowest < highest, not {lowest} and {highest}")
    return torch.linspace(math.log(highest), math.log(lowest), count).exp()


def step(X: Tensor, clean: Tensor, sigma: float, lower: float, fresh: bool) -> Tensor:
    """One step from noise level `sigma` to `lower`: DDPM if `fresh`, or else DDIM."""
    ratio = lower / sigma
    if not fresh:
        return clean + ratio * (X - clean)
    new_noise = lower * math.sqrt(1 - ratio**2) * torch.randn_like(X)
    return clean + ratio**2 * (X - clean) + new_noise


def walk(
    denoiser: Denoiser, X: Tensor, levels: Tensor, fresh: bool, ahead: float = 0.5
) -> Iterator[tuple[Tensor, Tensor]]:
    """The reverse process: yield the noisy rows and the denoised guess at each level.

    Each step extrapolates the guess by `ahead` times its latest change. With a
    geometric schedule, 0.5 gives a second-order multistep method, as in DPM-Solver++,
    and 0 gives plain DDPM or DDIM.
    """
    _require_settings(X, levels)
    guess = previous = denoiser(X, X.new_full((len(X), 1), levels[0].item()))
    yield X, guess
    for sigma, lower in pairwise(levels.tolist()):
        clean = guess + ahead * (guess - previous)
        X = step(X, clean, sigma, lower, fresh)
        guess, previous = denoiser(X, X.new_full((len(X), 1), lower)), guess
        yield X, guess


@torch.no_grad()
def sample(
    denoiser: Denoiser, X: Tensor, levels: Tensor, fresh: bool, ahead: float = 0.5
) -> Tensor:
    """The last guess of `walk`. Fresh noise comes from torch's global generator."""
    _, guess = deque(walk(denoiser, X, levels, fresh, ahead), maxlen=1).pop()
    require_finite(guess, "the denoiser's output")
    return guess


def _require_settings(X: Tensor, levels: Tensor) -> None:
    require_matrix(X)
    require_vector(levels, name="levels")
    if levels[-1] <= 0 or (levels[1:] >= levels[:-1]).any():
        raise ValueError("each of the levels must be above 0, and below the one before")


accept_arrays(__name__, floats=["X", "clean"])
