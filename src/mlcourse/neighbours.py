"""k-nearest neighbours, for classification and regression (lecture 1)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcourse._internal.arrays import as_numbers
from mlcourse._internal.validate import require_labels, require_matrix, require_vector

Array = NDArray[Any]


def nearest(X_train: Any, x: Any, k: int) -> Array:
    """The positions of the k rows closest to x. Of tied rows, the earlier wins."""
    X_train, x = as_numbers(X_train, "X_train"), as_numbers(x, "x")
    squared = ((X_train - x) ** 2).sum(axis=1)  # (n, d) - (d,) -> (n,) distances
    return np.argsort(squared, kind="stable")[:k]


def vote(X_train: Any, y_train: Any, X: Any, k: int) -> Array:
    """k-NN classification: the neighbours' commonest label. A tie goes to the lower."""
    X_train, y_train, X = _checked(X_train, y_train, X, k)
    labels = _as_labels(y_train)
    return np.array([np.bincount(labels[nearest(X_train, x, k)]).argmax() for x in X])


def average(X_train: Any, y_train: Any, X: Any, k: int) -> Array:
    """k-NN regression: for each row of X, the mean of its neighbours' targets."""
    X_train, y_train, X = _checked(X_train, y_train, X, k)
    return np.array([y_train[nearest(X_train, x, k)].mean() for x in X])


def _checked(X_train: Any, y_train: Any, X: Any, k: int) -> tuple[Array, Array, Array]:
    X_train, X = as_numbers(X_train, "X_train"), as_numbers(X, "X")
    y_train = as_numbers(y_train, "y_train")
    require_matrix(X_train, name="X_train")
    require_matrix(X, columns=X_train.shape[1])
    require_vector(y_train, len(X_train), "y_train")
    if not isinstance(k, int | np.integer) or not 1 <= k <= len(X_train):
        raise ValueError(f"k must be a whole number from 1 to {len(X_train)}, not {k}")
    # NumPy adds a few long columns much faster than it sums many short rows.
    return np.asfortranarray(X_train), y_train, X


def _as_labels(y: Array) -> Array:
    require_labels(y, classes=max(2, int(y.max()) + 1), name="y_train")
    return y.astype(int)
