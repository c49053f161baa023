"""Train–test splits and cross-validation, as arrays of row positions (lecture 1)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]


def holdout(n: int, share: float, seed: int) -> tuple[Rows, Rows]:
    """Shuffle n rows and hold out the given share. Returns (kept, held out)."""
    if not 0 < share < 1 or not 0 < round(share * n) < n:
        raise ValueError(f"holding out a share {share} of {n} rows leaves a part empty")
    order = np.random.default_rng(seed).permutation(n)
    held_out = round(share * n)
    return order[held_out:], order[:held_out]


def folds(n: int, k: int, seed: int) -> list[tuple[Rows, Rows]]:
    """k pairs (training, validation), in which each row is validated exactly once."""
    if not 2 <= k <= n or k % 1:
        raise ValueError(f"{n} rows can make 2 to {n} folds, not {k}")
    order = np.random.default_rng(seed).permutation(n)
    return [(order[~np.isin(order, part)], part) for part in np.array_split(order, k)]


def cross_validate(
    evaluate: Callable[[Any, Any, Any, Any], float], X: Any, y: Any, k: int, seed: int
) -> NDArray[np.float64]:
    """k-fold cross-validation of evaluate(X_train, y_train, X_valid, y_valid)."""
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows, but y has {len(y)}")
    results = []
    for train, valid in folds(len(y), k, seed):
        X_train, y_train = take(X, train), take(y, train)
        X_valid, y_valid = take(X, valid), take(y, valid)
        results.append(float(evaluate(X_train, y_train, X_valid, y_valid)))
    return np.array(results)


def take(table: Any, rows: Rows) -> Any:
    """The rows at these positions in a list, array, tensor, Series or data frame."""
    if isinstance(table, list | tuple):
        return [table[row] for row in rows]
    return table.iloc[rows] if hasattr(table, "iloc") else table[rows]
