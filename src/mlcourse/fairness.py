"""Fairness audits: rates by group, with confidence intervals (lectures 4 and 5).

`groups` gives each case's group: a list, an array or a Series, or a data frame for
every combination of its columns. Entries are paired by position. A group with no
cases to count keeps its row, and its rate is NaN.
"""

from dataclasses import asdict
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlcourse._internal.arrays import as_array, as_flags, as_numbers
from mlcourse.metrics import confusion

Array = NDArray[Any]


def wilson(events: Any, cases: Any, level: float = 0.95) -> tuple[Array, Array]:
    """The Wilson score interval for the rate events / cases. NaN if cases is 0."""
    k, n = _counts(events, cases, level)
    z = NormalDist().inv_cdf((1 + level) / 2)  # 1.96 at the usual level
    with np.errstate(invalid="ignore"):
        centre = (k + z**2 / 2) / (n + z**2)
        radius = z * np.sqrt(k * (n - k) / n + z**2 / 4) / (n + z**2)
        # Rounding must not push an end past 0 or 1, or past the rate itself.
        return np.clip(centre - radius, 0, k / n), np.clip(centre + radius, k / n, 1)


def rate_by_group(event: Any, groups: Any, among: Any = None) -> pd.DataFrame:
    """How often `event` holds in each group, counting only cases that are `among`."""
    event = as_flags(event, "event")  # (n,), True or False
    n = len(event)
    among = np.ones(n, bool) if among is None else as_flags(among, "among", n)
    table = pd.DataFrame({"events": event & among, "cases": among})
    table = table.groupby(_keys(groups, n), observed=False).sum()
    low, high = wilson(table["events"], table["cases"])
    return table.assign(rate=table["events"] / table["cases"], low=low, high=high)


def audit(y: Any, y_hat: Any, groups: Any) -> pd.DataFrame:
    """Seven rates for each group. Read one as `audit(...).loc["FPR"]`."""
    positive = as_flags(y, "y")
    flagged = as_flags(y_hat, "y_hat", len(positive))
    groups = pd.concat(_keys(groups, len(positive)), axis=1)  # converted just once
    tables = {
        "base rate": rate_by_group(positive, groups),
        "flag rate": rate_by_group(flagged, groups),
        "accuracy": rate_by_group(flagged == positive, groups),
        "FPR": rate_by_group(flagged, groups, among=~positive),
        "FNR": rate_by_group(~flagged, groups, among=positive),
        "PPV": rate_by_group(positive, groups, among=flagged),
        "NPV": rate_by_group(~positive, groups, among=~flagged),
    }
    return pd.concat(tables, names=["measure"])


def confusion_by_group(y: Any, y_hat: Any, groups: Any) -> pd.DataFrame:
    """TN, FP, FN and TP, in a row for each group that occurs."""
    y = as_flags(y, "y")
    cases = pd.DataFrame({"y": y, "y_hat": as_flags(y_hat, "y_hat", len(y))})
    counts = cases.groupby(_keys(groups, len(y)), observed=True).apply(
        lambda group: pd.Series(asdict(confusion(group["y"], group["y_hat"])))
    )
    return counts.rename(columns=str.upper)


def in_words(table: pd.DataFrame) -> pd.Series:
    """Each row of a table of rates as "8.7% (2.4–26.8), 2 of 23", or "no cases"."""
    texts = [
        f"{row.rate:.1%} ({100 * row.low:.1f}–{100 * row.high:.1f}), "
        f"{row.events:,} of {row.cases:,}"
        if row.cases
        else "no cases"
        for row in table.itertuples()
    ]
    return pd.Series(texts, index=table.index)


def _keys(groups: Any, n: int) -> list[pd.Series]:
    """The groups as categories, so that an empty one is not dropped from a table."""
    if not isinstance(groups, pd.DataFrame | pd.Series | pd.Categorical):
        groups = np.array(groups, object) if isinstance(groups, list) else groups
        groups = as_array(groups)
        if groups.ndim != 1:
            raise ValueError(
                f"groups must have shape ({n},), but its shape is {groups.shape}. "
                "To group by several columns, give a data frame."
            )
    if not isinstance(groups, pd.DataFrame):
        groups = pd.Series(groups).to_frame(getattr(groups, "name", None) or "group")
    if len(groups) != n:
        raise ValueError(f"there are {n} cases, but groups has {len(groups)} entries")
    if groups.isna().any(axis=None):
        raise ValueError(
            'groups has missing entries: call them "unknown", or drop those cases'
        )
    groups = groups.reset_index(drop=True).astype("category")
    return [column for _, column in groups.items()]


def _counts(events: Any, cases: Any, level: float) -> tuple[Array, Array]:
    k, n = as_numbers(events, "events"), as_numbers(cases, "cases")
    if not (np.isfinite(n) & (k >= 0) & (k <= n)).all() or (k % 1 + n % 1).any():
        raise ValueError("events and cases must be counts, with 0 ≤ events ≤ cases")
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level}")
    return k, n
