"""Convert lists, Series, data frames and tensors to NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcourse._internal.validate import require_labels


def as_array(values: Any) -> NDArray[Any]:
    """An array of any dtype. A tensor is detached and moved to the CPU."""
    return np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)


def as_numeric(values: Any, name: str) -> NDArray[Any]:
    """An array of booleans, integers or floats. Mixed columns become float64."""
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is a sparse matrix: pass {name}.toarray()")
    try:
        array = as_array(values)
        if array.dtype.kind in "cmM":  # NumPy would cast these to floats
            raise TypeError(f"its dtype is {array.dtype}")
        return array if array.dtype.kind in "biuf" else array.astype(np.float64)
    except (RuntimeError, TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers, none missing: {error}") from None


def as_numbers(values: Any, name: str) -> NDArray[np.float64]:
    """An array of float64."""
    return as_numeric(values, name).astype(np.float64, copy=False)


def as_flags(values: Any, name: str, length: int | None = None) -> NDArray[np.bool_]:
    """A vector of labels 0 and 1, as False and True."""
    labels = as_numbers(values, name)
    require_labels(labels, length, name=name)
    return labels.astype(np.bool_)
