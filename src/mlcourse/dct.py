"""Whitening frogs with the discrete cosine transform, or DCT (lecture 18).

The DCT coefficients of photographs are nearly uncorrelated.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.distributions import Normal

from mlcourse import frogs
from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix
from mlcourse.shrinkage import ripples


@dataclass(frozen=True)
class DCTGaussian:
    """A Gaussian with independent DCT coefficients, and the map that whitens it."""

    mean: Tensor  # (3072,)
    colours: Tensor  # (3, 3), with a principal direction of colour in each row
    std: Tensor  # (3072,), the standard deviation of each DCT coefficient

    @classmethod
    def fit(cls, X: Tensor) -> "DCTGaussian":
        require_matrix(X, columns=frogs.D)
        mean = X.mean(dim=0)
        channels = (X - mean).view(-1, 3, 1024)
        colours = torch.linalg.eigh((channels @ channels.mT).mean(dim=0))[1].T
        colours *= colours[:, :1].sign()  # either sign would do
        std = cls(mean, colours, torch.ones_like(mean)).amounts(X).std(dim=0)
        if not std.min() > 1e-6:
            raise ValueError("a DCT coefficient never varies: dequantize, or add frogs")
        return cls(mean, colours, std)

    def amounts(self, X: Tensor) -> Tensor:
        """Standardized DCT coefficients: centre, decorrelate colours, DCT, rescale."""
        require_matrix(X, columns=frogs.D)
        channels = self.colours @ (X.to(self.mean) - self.mean).view(-1, 3, 1024)
        return (channels @ ripples(32).to(channels).T).flatten(1) / self.std

    def pixels(self, U: Tensor) -> Tensor:
        """The inverse of `amounts`."""
        channels = (U * self.std).view(-1, 3, 1024) @ ripples(32).to(U)
        return self.mean + (self.colours.T @ channels).flatten(1)

    def log_density(self, X: Tensor) -> Tensor:
        standard: Tensor = Normal(0.0, 1.0).log_prob(self.amounts(X))
        return standard.sum(dim=1) - self.std.log().sum()

    def sample(self, count: int, seed: int) -> Tensor:
        rng = torch.Generator().manual_seed(seed)
        return self.pixels(torch.randn(count, frogs.D, generator=rng).to(self.mean))


accept_arrays(__name__, floats=["X"], like_model=["U"])
