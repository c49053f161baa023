"""The optimal denoiser of a Gaussian mixture, to test learned ones (lecture 23)."""

from dataclasses import dataclass

from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix


@dataclass(frozen=True)
class MixtureDenoiser:
    """For equally likely isotropic Gaussians or, with a spread of 0, for points."""

    centres: Tensor  # (K, d)
    spread: float = 0.0

    def __call__(self, X: Tensor, sigma: Tensor) -> Tensor:
        """The posterior mean of the clean row, given each noisy row of X."""
        self._require(X, sigma)
        variance = self.spread**2 + sigma**2  # (n, 1)
        # Minus half the squared distance to each centre, less a term common to all.
        logits = X @ self.centres.T - self.centres.square().sum(dim=1) / 2
        centre = (logits / variance).softmax(dim=1) @ self.centres  # (n, d)
        return centre + self.spread**2 / variance * (X - centre)

    def _require(self, X: Tensor, sigma: Tensor) -> None:
        require_matrix(self.centres, name="centres")
        require_matrix(X, columns=self.centres.shape[1])
        if sigma.shape != (len(X), 1) or not (sigma > 0).all():
            raise ValueError(
                f"sigma must be a column of positive numbers, of shape ({len(X)}, 1)"
            )


accept_arrays(__name__, floats=["centres"], like_model=["X", "sigma"])
