"""Sigma points, which replace random draws from a Gaussian to make a check exact."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def sigma_points(mean: Array, covariance: Array) -> Array:
    """2d rows that have exactly this mean and covariance, in d dimensions."""
    offsets = np.sqrt(len(mean)) * np.linalg.cholesky(covariance).T
    return np.concatenate([mean + offsets, mean - offsets])
