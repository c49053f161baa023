"""Detect training images that a model has memorized, even if shifted (lecture 24)."""

from itertools import product

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, normalize, pad

from mlcourse import frogs
from mlcourse._internal.tensors import accept_arrays


def shifted(X: Tensor, down: int, right: int) -> Tensor:
    """Shift each row's image by whole pixels, with reflection padding."""
    if not max(abs(down), abs(right)) < 32:
        raise ValueError(f"a shift must be under 32 pixels, not {down} and {right}")
    top, left = max(-down, 0), max(-right, 0)
    border = (max(right, 0), left, max(down, 0), top)
    padded = pad(frogs.pictures(X), border, mode="reflect")
    return padded[:, :, top : top + 32, left : left + 32].flatten(1)


def closest(samples: Tensor, crowd: Tensor, reach: int = 2) -> tuple[Tensor, Tensor]:
    """Each sample's highest correlation with an image in `crowd`, and its index.

    Each sample is tried flipped and unflipped, at every shift of up to `reach` pixels.
    """
    if not 0 <= reach <= 8:
        raise ValueError(f"reach must be from 0 to 8 pixels, not {reach}")
    originals, moves = _normalized(crowd, reach), range(-reach, reach + 1)
    trials = [
        (_normalized(shifted(X, down, right), reach) @ originals.T).max(dim=1)
        for X, down, right in product([samples, frogs.mirrored(samples)], moves, moves)
    ]
    correlation, best = torch.stack([trial.values for trial in trials]).max(dim=0)
    rows = torch.stack([trial.indices for trial in trials])  # (trials, n)
    return correlation, rows[best, torch.arange(len(samples))]


def _normalized(X: Tensor, margin: int) -> Tensor:
    """Each image's centre at half size, minus its mean colour, scaled to length 1."""
    inside = slice(margin, 32 - margin)
    small = avg_pool2d(frogs.pictures(X).float()[:, :, inside, inside], 2)
    return normalize((small - small.mean(dim=(2, 3), keepdim=True)).flatten(1))


accept_arrays(__name__, floats=["X", "samples", "crowd"])
