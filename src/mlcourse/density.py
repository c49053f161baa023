"""Density estimates in one dimension, and bits per dimension (lecture 13)."""

import math

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays


def smooth(sample: Tensor, grid: Tensor, bandwidth: float) -> Tensor:
    """The Gaussian kernel density estimate of `sample`, at each point of `grid`."""
    if sample.ndim != 1 or len(sample) == 0 or grid.ndim != 1 or not bandwidth > 0:
        raise ValueError("expected two vectors, not empty, and a positive bandwidth")
    z = (grid[:, None] - sample) / bandwidth  # (grid points, n)
    kernels = torch.exp(-(z**2) / 2) / (bandwidth * math.sqrt(2 * math.pi))
    return kernels.mean(dim=1)


def dequantize(images: Tensor, seed: int) -> Tensor:
    """Uniform dequantization: 8-bit images plus noise, as flat rows in [0, 1]."""
    if images.dtype != torch.uint8:
        raise ValueError(f"expected 8-bit pixels (uint8), but got {images.dtype}")
    pixels = images.flatten(1)  # (n, d)
    u = torch.rand(pixels.shape, generator=torch.Generator().manual_seed(seed))
    return (pixels + u) / 256


def bits_per_dimension(log_density: Tensor, d: int) -> float:
    """The mean negative log-likelihood of dequantized images, in bits per value."""
    return 8 - log_density.mean().item() / (d * math.log(2))


accept_arrays(__name__, floats=["sample", "grid", "log_density"])
