from collections import Counter, defaultdict, namedtuple

import numpy as np
import pandas as pd
import torch
from scipy.stats import rankdata, sem
from sklearn.metrics import confusion_matrix, roc_auc_score

Costs = namedtuple("Costs", "false_positive false_negative")
Interval = namedtuple("Interval", "low high")


def gain_by_outcomes(risk, cost, effect, harm):
    without, with_place = risk * harm, cost + risk * (1 - effect) * harm
    return without - with_place


def risks_by_counting(score, y):
    n, k = Counter(score.tolist()), Counter(score[y == 1].tolist())
    print(f"AUC {roc_auc_score(y, score):.2f}")
    return [(k[s] + 1) / (n[s] + 2) for s in range(1, 11)]


def risks_by_pandas(score, y):
    counts = pd.Series(y).groupby(score).agg(["sum", "size"])
    counts = counts.reindex(range(1, 11), fill_value=0)
    return (counts["sum"] + 1) / (counts["size"] + 2)


def saving_by_loop(chance, y, harm, cost, effect):
    total = 0
    for a, label, h in zip(chance, y, harm, strict=True):
        total += a * (effect * h if label else 0) - a * cost
    return total / len(y)


def allocate_by_rank(gain, places):
    first, last = rankdata(-gain, "min"), rankdata(-gain, "max")
    return (np.clip((places - first + 1) / (last - first + 1), 0, 1) * (gain > 0)).astype("f4")


def allocate_by_pandas(gain, places):
    sizes = pd.Series(gain[gain > 0]).value_counts().sort_index(ascending=False)
    shares = ((places - sizes.cumsum() + sizes) / sizes).clip(0, 1)
    return pd.Series(gain).map(shares).fillna(0)


def allocate_on_a_copy(gain, places):
    left, chance = gain.astype(float), [0.0] * len(gain)
    while places > 0 and left.max() > 0:
        tied = np.flatnonzero(left == left.max())
        for i in tied:
            chance[i] = min(1, places / len(tied))
        places -= len(tied)
        left[tied] = 0
    return chance


def misses_by_pandas(y, chance, groups):
    return pd.Series(1 - chance).where(y == 1).groupby(groups).mean()


def misses_by_loop(y, chance, groups):
    print(confusion_matrix(y, chance > 0.5))
    rates = defaultdict(float)
    for name in set(groups):
        rates[str(name)] = np.mean(1 - chance[(groups == name) & (y == 1)])  # warns if empty
    return rates


def interval_by_loop(a, b, seed):
    rng = np.random.default_rng(seed)
    print("standard errors", sem(a), sem(b))
    gaps = sorted(rng.choice(a, len(a)).mean() - rng.choice(b, len(b)).mean() for _ in range(5000))
    return Interval(gaps[124], gaps[4874])


def interval_by_global_seed(a, b, seed):
    np.random.seed(seed)
    means = [x[np.random.randint(len(x), size=(5000, len(x)))].mean(axis=1) for x in (a, b)]
    return pd.Series(means[0] - means[1]).quantile([0.025, 0.975])


def interval_by_torch(a, b, seed):
    torch.manual_seed(seed)
    means = [x[torch.randint(len(x), (5000, len(x)))].mean(dim=1) for x in (a, b)]
    return [(means[0] - means[1]).quantile(q) for q in (0.025, 0.975)]


def quotas_by_pandas(gain, groups, places):
    by_group = pd.Series(gain, dtype=float).groupby(groups)
    return by_group.transform(lambda g: allocate_by_rank(g.to_numpy(), places[g.name]))


def quotas_by_loop(gain, groups, places):
    chance = np.zeros(len(gain))
    for name in np.unique(groups):
        (rows,) = np.where(groups == name)
        chance[rows] = allocate_on_a_copy(gain=gain[rows], places=places[name])
    return chance


RIGHT = {
    "expected_gain": [
        gain_by_outcomes,
        np.vectorize(gain_by_outcomes),
        lambda q, c, e, h: np.float32(q) * np.float32(h) * e - c,
    ],
    "break_even": [lambda c, e, h: c / e / h, lambda c, e, h: np.divide(c, e * h, dtype="f4")],
    "mistake_costs": [
        lambda c, e, h: Costs(c, e * h - c),
        lambda c, e, h: [-gain_by_outcomes(0, c, e, h), gain_by_outcomes(1, c, e, h)],
        lambda c, e, h: np.array([c, e * h - c]),
    ],
    "risk_table": [risks_by_counting, risks_by_pandas],
    "saving": [
        saving_by_loop,
        lambda a, y, h, c, e: pd.Series(a * y * h).mean() * e - a.mean() * c,
    ],
    "allocate": [allocate_by_rank, allocate_by_pandas, allocate_on_a_copy],
    "miss_rates": [misses_by_pandas, misses_by_loop],
    "gap_interval": [interval_by_loop, interval_by_global_seed, interval_by_torch],
    "foreseen_miss_rate": [
        lambda risk, chance: 1 - risk @ chance / risk.sum(),
        lambda risk, chance: (
            sum(q * (1 - a) for q, a in zip(risk, chance, strict=True)) / sum(risk)
        ),
    ],
    "allocate_by_group": [quotas_by_pandas, quotas_by_loop],
}
