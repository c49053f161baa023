"""Lists, Series, data frames and tensors as NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcourse._internal.validate import require_labels


def as_array(values: Any) -> NDArray[Any]:
    """A tensor is brought to the processor, without its gradient."""
    return np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)


def as_numbers(values: Any, name: str) -> NDArray[np.float64]:
    try:
        return as_array(values).astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers, none missing: {error}") from None


def as_flags(values: Any, name: str, length: int | None = None) -> NDArray[np.bool_]:
    """A vector of labels 0 and 1, as False and True."""
    labels = as_numbers(values, name)
    require_labels(labels, length, name=name)
    return labels.astype(np.bool_)
