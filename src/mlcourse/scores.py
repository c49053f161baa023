"""Linear classifiers, with a score for each class (lecture 2)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcourse._internal.arrays import as_numbers
from mlcourse._internal.validate import require_labels, require_matrix, require_vector

Array = NDArray[Any]


def nearest_mean(X: Any, y: Any) -> tuple[Array, Array]:
    """The nearest-mean (nearest-centroid) classifier, as weights and intercepts."""
    X, y, K = _examples(X, y)
    W = np.stack([X[y == k].mean(axis=0) for k in range(K)])  # (K, d)
    return W, -(W**2).sum(axis=1) / 2


def highest_score(X: Any, W: Any, b: Any) -> Array:
    """For each row of X, the class that scores highest. A tie goes to the lower."""
    X, W, b = _model(X, W, b)
    scores: Array = X @ W.T + b  # (n, d) @ (d, K) + (K,) -> (n, K)
    return np.asarray(scores.argmax(axis=1))


def _examples(X: Any, y: Any) -> tuple[Array, Array, int]:
    X, y = as_numbers(X, "X"), as_numbers(y, "y")
    require_matrix(X)
    require_vector(y, len(X))
    K = max(2, int(y.max()) + 1)
    require_labels(y, classes=K)
    if (present := len(np.unique(y))) < K:
        raise ValueError(
            f"y must have an example of every label from 0 to {K - 1}, "
            f"but has only {present} of them"
        )
    return X, y, K


def _model(X: Any, W: Any, b: Any) -> tuple[Array, Array, Array]:
    X, W, b = as_numbers(X, "X"), as_numbers(W, "W"), as_numbers(b, "b")
    if W.ndim != 2 or len(W) < 2 or b.shape != (len(W),):
        raise ValueError(
            "W and b must have shapes (K, d) and (K,) for K of 2 or more classes, not "
            f"{W.shape} and {b.shape}. With a single score, test X @ w + b >= 0"
        )
    require_matrix(W, name="W")
    require_vector(b, name="b")
    require_matrix(X, columns=W.shape[1])
    return X, W, b
