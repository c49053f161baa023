"""The yes-or-no questions that a tree may ask, filed so that answers count quickly."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Rows = NDArray[np.intp]

MOST_THRESHOLDS = 255  # for one feature


class Questions:
    """Question number k is "is X[:, feature[k]] > threshold[k]?"."""

    def __init__(self, X: Array) -> None:
        self.X = np.asfortranarray(X)  # a tree reads one column at a time
        cuts = [_thresholds(column) for column in self.X.T]
        sizes = np.array([len(cut) for cut in cuts])
        self.feature = np.repeat(np.arange(len(cuts)), sizes)  # (q,)
        self.threshold = np.concatenate(cuts)  # (q,), rising within each feature
        self._end = sizes.cumsum()[self.feature]  # where the next feature's begin

        # A row says yes to a feature's thresholds up to some point, so we file it under
        # its last yes alone. Most one-hot columns have no yes, and then cost nothing.
        q = len(self.feature)
        last = np.empty(X.shape, dtype=np.int32, order="F")
        for j, start in enumerate(sizes.cumsum() - sizes):
            yeses = np.searchsorted(cuts[j], self.X[:, j])
            last[:, j] = np.where(yeses > 0, start + yeses - 1, q)  # q is padding
        width = (last < q).sum(axis=1).max()
        self._last = np.sort(last, axis=1)[:, :width].astype(np.intp, order="C")

    def tally(self, rows: Rows, values: Array) -> tuple[Array, Array]:
        """For each question, how many rows say yes, and the sum of their values."""
        last = self._last.take(rows, axis=0).ravel()
        weights = values.repeat(self._last.shape[1])
        q = len(self.feature)
        running = np.zeros((2, q + 1))
        running[0, 1:] = np.bincount(last, minlength=q)[:q].cumsum()
        running[1, 1:] = np.bincount(last, weights, minlength=q)[:q].cumsum()
        counts, sums = running.take(self._end, axis=1) - running[:, :q]
        return counts, sums


def _thresholds(column: Array) -> Array:
    """Halfway between neighbouring values: all of them, or some at even quantiles."""
    values, counts = np.unique(column, return_counts=True)
    gaps = np.arange(len(values) - 1)
    if len(gaps) > MOST_THRESHOLDS:
        ranks = np.linspace(0, len(column), MOST_THRESHOLDS + 2)[1:-1]
        gaps = np.unique(np.searchsorted(counts.cumsum(), ranks).clip(max=gaps[-1]))
    halfway = values[gaps] / 2 + values[gaps + 1] / 2
    return np.where(halfway < values[gaps + 1], halfway, values[gaps])  # may round up
