"""Plot the decision regions of a classifier on two features (lecture 1)."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from mlcourse._internal.arrays import as_array, as_numbers
from mlcourse._internal.palette import COLOURS, INK
from mlcourse._internal.validate import require_matrix

MARKERS = "o^sDPv"


def draw_classes(ax: Axes, X: Any, y: Any, names: Sequence[str] | None = None) -> None:
    """Scatter the rows of X (n, 2), with a colour and a shape for each label in y.

    `names` are for the legend, in the order of the sorted labels.
    """
    X, y, labels = _examples(X, y)
    if names is not None and len(names) != len(labels):
        raise ValueError(
            f"y has {len(labels)} labels, but there are {len(names)} names"
        )
    for k, label in enumerate(labels):
        name = str(label) if names is None else names[k]
        style: dict[str, Any] = {"color": COLOURS[k], "marker": MARKERS[k], "s": 18}
        ax.scatter(*X[y == label].T, label=name, edgecolor="white", lw=0.3, **style)


def draw_regions(
    ax: Axes,
    predict: Callable[[NDArray[np.float64]], Any],
    X: Any,
    y: Any,
    names: Sequence[str] | None = None,
    steps: int = 200,
) -> None:
    """Shade the plane by the label that `predict` gives, and put the examples on top.

    `predict` is given a steps-by-steps grid as an array with two columns, in the units
    of X. So it must do any scaling itself.
    """
    X, y, labels = _examples(X, y)
    spread = np.ptp(X, axis=0)
    margin = 0.06 * np.where(spread > 0, spread, 1)
    sides = np.linspace(X.min(axis=0) - margin, X.max(axis=0) + margin, steps)
    across, up = np.meshgrid(*sides.T)  # (steps, steps) each
    y_hat = as_array(predict(np.column_stack([across.ravel(), up.ravel()])))
    if y_hat.shape != (across.size,) or not np.isin(y_hat, labels).all():
        raise ValueError(
            f"predict must return one of the labels {labels.tolist()} for each row. "
            "Turn scores or probabilities into labels first"
        )
    for label, colour in zip(labels, COLOURS, strict=False):
        region = (y_hat == label).reshape(steps, steps).astype(float)
        ax.contourf(across, up, region, [0.5, 1.5], colors=[colour], alpha=0.16)
        if 0 < region.mean() < 1:
            ax.contour(across, up, region, [0.5], colors=INK, linewidths=0.6)
    draw_classes(ax, X, y, names)


def _examples(X: Any, y: Any) -> tuple[NDArray[np.float64], NDArray[Any], NDArray[Any]]:
    X, y = as_numbers(X, "X"), as_array(y)
    require_matrix(X, columns=2)
    if y.shape != (len(X),):
        raise ValueError(f"y must have shape ({len(X)},), but its shape is {y.shape}")
    if any(label is None or label != label for label in y):  # NaN differs from itself
        raise ValueError("y has missing labels: drop those rows first")
    labels = np.unique(y)
    if len(labels) > len(COLOURS):
        raise ValueError(f"y has {len(labels)} labels, and the limit is {len(COLOURS)}")
    return X, y, labels
