"""A model of whole images, from a Gaussian mixture for their patches (lecture 14)."""

from dataclasses import dataclass

from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse.frogs import D, pictures
from mlcourse.keeping import kept
from mlcourse.mixture import Mixture, em


def cut(X: Tensor) -> Tensor:
    """Images as rows (n, 3072) -> their 8 × 8 patches as rows (16 n, 192)."""
    blocks = pictures(X).reshape(-1, 3, 4, 8, 4, 8)
    return blocks.permute(0, 2, 4, 1, 3, 5).reshape(-1, 192)


def join(patches: Tensor) -> Tensor:
    """The inverse of `cut`."""
    return patches.reshape(-1, 4, 4, 3, 8, 8).permute(0, 3, 1, 4, 2, 5).reshape(-1, D)


@dataclass(frozen=True)
class Quilt:
    """An image is 16 independent draws from one mixture."""

    mixture: Mixture

    @classmethod
    def fit(cls, X: Tensor, K: int, steps: int = 8, seed: int = 0) -> "Quilt":
        return cls(Mixture(**kept(_fit, cut(X), K, steps, seed)))

    def log_density(self, X: Tensor) -> Tensor:
        return self.mixture.log_density(cut(X)).view(-1, 16).sum(dim=1)

    def sample(self, count: int, seed: int) -> Tensor:
        return join(self.mixture.sample(16 * count, seed))


def _fit(patches: Tensor, K: int, steps: int, seed: int) -> dict[str, Tensor]:
    # One Gaussian needs no steps. The floor is about the variance of dequantization.
    *_, mixture = em(patches, K, steps if K > 1 else 0, seed, floor=1e-6)
    return vars(mixture)


accept_arrays(__name__, floats=["X"])
