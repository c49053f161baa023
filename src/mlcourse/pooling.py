"""Image models whose covariance is shrunk towards its stationary part (lecture 15)."""

from dataclasses import replace

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse.gaussian import Gaussian
from mlcourse.shrinkage import shrink, stationary
from mlcourse.student import StudentT


def pooled_root(gaussian: Gaussian, strength: float) -> Tensor:
    """The Cholesky factor of a fitted Gaussian's covariance, once it is shrunk."""
    S, n = gaussian.covariance, len(gaussian.root)
    return torch.linalg.cholesky(shrink(S, n, stationary(S), strength))


def reweighted(model: StudentT, X: Tensor, strength: float) -> StudentT:
    """One EM step for the scale matrix, with each row weighted by its expected τ."""
    tau = model.expected_precision(X).to(X)  # (n,)
    root = (X - model.mean) * (tau[:, None] / len(X)).sqrt()  # (n, d)
    return replace(model, L=pooled_root(Gaussian(model.mean, root), strength))


accept_arrays(__name__, floats=["X"])
