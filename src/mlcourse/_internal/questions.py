"""The candidate splits of a decision tree, evaluated from histograms."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

Array = NDArray[np.float64]
Rows = NDArray[np.intp]

MAX_THRESHOLDS = 255  # for one feature


class Questions:
    """Question number k is "is X[:, feature[k]] > threshold[k]?"."""

    def __init__(self, X: Array) -> None:
        self.X = X
        cuts = [_thresholds(column) for column in X.T]
        sizes = np.array([len(cut) for cut in cuts])
        self.feature = np.repeat(np.arange(len(cuts)), sizes)  # (q,)
        self.threshold = np.concatenate(cuts)  # (q,), rising within each feature
        self._end = sizes.cumsum()[self.feature]  # where the next feature's begin

        # Bin k runs from threshold k up to the same feature's next one.
        in_bin = [
            csr_array(np.searchsorted(cut, x)[:, None] == np.arange(1, len(cut) + 1))
            for cut, x in zip(cuts, X.T, strict=True)
        ]
        self._in_bin = hstack(in_bin, format="csr", dtype=float)  # (n, q), of 0 and 1

    def tally(self, rows: Rows, values: Array) -> tuple[Array, Array]:
        """For each question, how many rows say yes, and the sum of their values."""
        weights = np.column_stack([np.ones(len(rows)), values])
        histogram = self._in_bin[rows].T @ weights  # (q, 2): each bin's count and sum
        # A row says yes to question k if it is in that feature's bin k or above.
        running = np.vstack([[0, 0], histogram.cumsum(axis=0)])
        counts, sums = (running[self._end] - running[:-1]).T
        return counts, sums


def _thresholds(column: Array) -> Array:
    """Halfway between neighbouring values: all of them, or some at even quantiles."""
    values, counts = np.unique(column, return_counts=True)
    gaps = np.arange(len(values) - 1)
    if len(gaps) > MAX_THRESHOLDS:
        ranks = np.linspace(0, len(column), MAX_THRESHOLDS + 2)[1:-1]
        gaps = np.unique(np.searchsorted(counts.cumsum(), ranks).clip(max=gaps[-1]))
    halfway = values[gaps] / 2 + values[gaps + 1] / 2
    return np.where(halfway < values[gaps + 1], halfway, values[gaps])  # may round up
