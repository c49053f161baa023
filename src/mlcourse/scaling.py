"""Standardize features, with statistics from the training rows alone (lecture 1)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcourse._internal.arrays import as_numbers
from mlcourse._internal.validate import require_matrix


@dataclass(frozen=True)
class Scaler:
    """Standardizes each column. Arrays, tensors and data frames keep their kind."""

    mean: NDArray[np.float64]  # (d,)
    scale: NDArray[np.float64]  # (d,)
    columns: list[Any] | None = None  # their names, if it was fitted to a data frame

    @classmethod
    def fit(cls, X_train: Any) -> "Scaler":
        """Learn the mean and standard deviation of each training column."""
        X = _matrix(X_train)  # (n, d)
        # Rounding can give a constant column a tiny spread, so test it directly.
        constant = X.min(axis=0) == X.max(axis=0)
        scale = np.where(constant, 1.0, X.std(axis=0))
        return cls(X.mean(axis=0), scale, _names(X_train))

    def transform(self, X: Any) -> Any:
        """Any rows, in standard deviations from the training mean."""
        Z = (_matrix(X, len(self.mean)) - self.mean) / self.scale
        return self._like(X, Z)

    def _like(self, X: Any, Z: NDArray[np.float64]) -> Any:
        if hasattr(X, "columns"):
            if self.columns not in (None, _names(X)):
                raise ValueError(
                    f"X must have the columns {self.columns}, in that order, "
                    f"but it has {_names(X)}"
                )
            return type(X)(Z, index=X.index, columns=X.columns)
        if hasattr(X, "new_tensor"):
            return (X[:0] * 1.0).new_tensor(Z)  # integers become floats
        return Z


def standardize(X_train: Any, *others: Any) -> tuple[Any, ...]:
    """The training rows and each other set of rows, all on the training rows' scale."""
    scaler = Scaler.fit(X_train)
    return tuple(scaler.transform(X) for X in (X_train, *others))


def _matrix(X: Any, columns: int | None = None) -> NDArray[np.float64]:
    matrix = as_numbers(X, "X")
    require_matrix(matrix, columns)
    return matrix


def _names(X: Any) -> list[Any] | None:
    return list(X.columns) if hasattr(X, "columns") else None
