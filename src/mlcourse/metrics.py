"""Classification metrics: counts, rates, ROC curves and costs (lecture 3).

The true labels always come first. Any input may be a list, an array, a Series or a
tensor, and entries are paired by position.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcourse._internal.arrays import as_array, as_flags, as_numbers
from mlcourse._internal.validate import require_vector

Array = NDArray[Any]


@dataclass(frozen=True)
class Confusion:
    """A binary confusion matrix. A rate with no cases to count is NaN."""

    tn: Any  # whole numbers or, from sweep(), arrays with an entry for each threshold
    fp: Any
    fn: Any
    tp: Any

    @property
    def n(self) -> Any:
        return self.tn + self.fp + self.fn + self.tp

    @property
    def tpr(self) -> Any:
        return _share(self.tp, self.tp + self.fn)

    @property
    def fnr(self) -> Any:
        return _share(self.fn, self.tp + self.fn)

    @property
    def fpr(self) -> Any:
        return _share(self.fp, self.fp + self.tn)

    @property
    def tnr(self) -> Any:
        return _share(self.tn, self.fp + self.tn)

    @property
    def ppv(self) -> Any:
        return _share(self.tp, self.tp + self.fp)

    @property
    def npv(self) -> Any:
        return _share(self.tn, self.tn + self.fn)

    @property
    def accuracy(self) -> Any:
        return _share(self.tp + self.tn, self.n)

    @property
    def base_rate(self) -> Any:
        return _share(self.tp + self.fn, self.n)

    @property
    def flag_rate(self) -> Any:
        return _share(self.tp + self.fp, self.n)

    def cost(self, fp_cost: float, fn_cost: float) -> Any:
        """The mean cost of a decision, when right ones cost nothing."""
        _require_costs(fp_cost, fn_cost)
        return _share(fp_cost * self.fp + fn_cost * self.fn, self.n)


def confusion(y: Any, y_hat: Any) -> Confusion:
    """The confusion matrix of decisions y_hat against outcomes y. Both are 0 or 1."""
    positive = as_flags(y, "y")  # (n,), True or False
    flagged = as_flags(y_hat, "y_hat", len(positive))
    return Confusion(
        tn=int(np.sum(~positive & ~flagged)),
        fp=int(np.sum(~positive & flagged)),
        fn=int(np.sum(positive & ~flagged)),
        tp=int(np.sum(positive & flagged)),
    )


def accuracy(y: Any, y_hat: Any) -> float:
    """The share of labels that are right. Labels are whole numbers or names."""
    y, y_hat = _labels(y, "y"), _labels(y_hat, "y_hat")
    require_vector(np.zeros(y_hat.shape), len(y), "y_hat")
    if (y.dtype.kind == "U") != (y_hat.dtype.kind == "U"):
        raise ValueError("y and y_hat must both hold names, or both hold numbers")
    return float(np.mean(y == y_hat))


def sweep(y: Any, s: Any) -> tuple[Array, Confusion]:
    """The ROC curve: each threshold t, highest first, and the counts for s >= t."""
    positive, s = _scored(y, s)
    values, group = np.unique(s, return_inverse=True)  # tied scores move together
    ones = np.bincount(group[positive], minlength=len(values))
    zeros = np.bincount(group[~positive], minlength=len(values))
    thresholds = np.append(np.inf, values[::-1])  # the first flags nobody
    tp = np.append(0, ones[::-1].cumsum())
    fp = np.append(0, zeros[::-1].cumsum())
    return thresholds, Confusion(tn=fp[-1] - fp, fp=fp, fn=tp[-1] - tp, tp=tp)


def auc(y: Any, s: Any) -> float:
    """The area under the ROC curve. It is NaN unless both classes occur."""
    _, counts = sweep(y, s)
    return float(np.trapezoid(counts.tpr, counts.fpr))


class Calibration(NamedTuple):
    """An entry for each bin that holds a case."""

    predicted: Array  # the mean probability given
    observed: Array  # the share that were positive
    cases: Array


def calibration(y: Any, p: Any, bins: int = 10) -> Calibration:
    """A calibration curve: probabilities against outcomes, in bins of equal width."""
    positive, p = _probabilities(y, p, bins)
    inner_edges = np.arange(1, bins) / bins
    _, group = np.unique(np.searchsorted(inner_edges, p), return_inverse=True)
    cases = np.bincount(group)
    predicted = np.bincount(group, weights=p) / cases
    observed = np.bincount(group, weights=positive) / cases
    return Calibration(predicted, observed, cases)


def cost_threshold(fp_cost: float, fn_cost: float) -> float:
    """The probability above which flagging a case costs less than clearing it."""
    _require_costs(fp_cost, fn_cost)
    return fp_cost / (fp_cost + fn_cost)


def _share(part: Any, whole: Any) -> Any:
    with np.errstate(invalid="ignore"):  # 0 / 0 is NaN, as it should be
        share = np.divide(part, whole)
    return share if share.ndim else float(share)


def _labels(values: Any, name: str) -> Array:
    labels = as_array(values)
    if labels.dtype.kind in "OU" and any(isinstance(v, str) for v in labels.flat):
        if not all(isinstance(v, str) for v in labels.flat):
            raise ValueError(f"{name} has missing labels: drop those rows first")
        require_vector(np.zeros(labels.shape), name=name)
        return labels.astype(str)
    labels = as_numbers(labels, name)
    require_vector(labels, name=name)
    if (labels % 1).any():
        raise ValueError(f"{name} must hold labels, not scores: apply a threshold")
    return labels


def _scored(y: Any, s: Any, name: str = "s") -> tuple[Array, Array]:
    positive, s = as_flags(y, "y"), as_numbers(s, name)
    require_vector(s, len(positive), name)
    return positive, s


def _probabilities(y: Any, p: Any, bins: int) -> tuple[Array, Array]:
    positive, p = _scored(y, p, "p")
    if p.min() < 0 or p.max() > 1:
        raise ValueError(
            f"p must hold probabilities, but runs from {p.min():g} to {p.max():g}"
        )
    if bins < 1 or bins % 1:
        raise ValueError(f"bins must be a whole number, at least 1, not {bins}")
    return positive, p


def _require_costs(fp_cost: float, fn_cost: float) -> None:
    if min(fp_cost, fn_cost) < 0 or not 0 < fp_cost + fn_cost < math.inf:
        raise ValueError(
            "costs must be finite, at least 0 and not both 0, "
            f"not {fp_cost} and {fn_cost}"
        )
