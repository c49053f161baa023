"""Checks that the algorithms make on their inputs, for arrays and tensors alike."""

import math
from typing import Any


def require_finite(values: Any, name: str) -> None:
    # A sum is much quicker than a test of each entry, and NaN or infinity spoils it.
    if not math.isfinite(values.sum().item()) and not (abs(values) < math.inf).all():
        raise ValueError(
            f"{name} holds NaN or infinite values: drop or fill them first"
        )


def require_matrix(X: Any, columns: int | None = None, name: str = "X") -> None:
    """X has a row for each example, at least one row, and only finite values."""
    if X.ndim != 2 or len(X) == 0 or columns not in (None, X.shape[1]):
        raise ValueError(
            f"{name} must have a row for each example, with shape "
            f"(n, {columns or 'd'}), but its shape is {tuple(X.shape)}"
        )
    require_finite(X, name)


def require_vector(y: Any, length: int | None = None, name: str = "y") -> None:
    """y has one finite entry for each example. A column would broadcast silently."""
    if y.ndim != 1 or len(y) == 0 or length not in (None, len(y)):
        raise ValueError(
            f"{name} must have an entry for each example, with shape "
            f"({length or 'n'},), but its shape is {tuple(y.shape)}"
        )
    require_finite(y, name)


def require_labels(
    y: Any, length: int | None = None, classes: int = 2, name: str = "y"
) -> None:
    """y is a vector of whole numbers from 0 to classes - 1."""
    require_vector(y, length, name)
    y = y * 1  # booleans as numbers
    wrong = y[(y < 0) | (y >= classes) | (y % 1 != 0)]
    if len(wrong):
        allowed = "0 and 1" if classes == 2 else f"0 to {classes - 1}"
        raise ValueError(
            f"{name} must hold the labels {allowed}, not {wrong[0].item()}"
        )


def require_counts(**counts: int) -> None:
    for name, count in counts.items():
        if not hasattr(count, "__index__") or count < 1:
            raise ValueError(f"{name} must be an integer, at least 1, not {count}")


def require_positive(**settings: float) -> None:
    for name, value in settings.items():
        if not 0 < value < math.inf:
            raise ValueError(f"{name} must be positive and finite, not {value}")


def require_nonnegative(**settings: float) -> None:
    for name, value in settings.items():
        if not 0 <= value < math.inf:
            raise ValueError(f"{name} must be finite and at least 0, not {value}")
