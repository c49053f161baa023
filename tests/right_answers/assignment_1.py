import functools
import itertools
import logging
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import torch
from scipy.stats import binom
from sklearn.base import clone
from sklearn.metrics import accuracy_score, confusion_matrix
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import shuffle

LEVELS = {"island": ["Biscoe", "Dream", "Torgersen"], "sex": ["female", "male"]}


def encode_by_dummies(birds, features):
    table = birds[features].copy()
    table[features[2]] = pd.Categorical(table[features[2]], LEVELS[features[2]])
    return pd.get_dummies(table)


def encode_by_rows(birds, features):
    a, b, kind = features
    return [
        [row[a], row[b], *(row[kind] == level for level in LEVELS[kind])]
        for _, row in birds.iterrows()
    ]


def encode_by_sklearn(birds, features):
    encoder = OneHotEncoder(categories=[LEVELS[features[2]]], sparse_output=False)
    flags = encoder.fit_transform(birds[features[2:]])
    return np.hstack([birds[features[:2]], flags]).astype("float32")


def folds_by_dealing(y, k, seed):
    rng, fold, turn = np.random.default_rng(seed), [0] * len(y), itertools.cycle(range(k))
    for label in sorted(set(y.tolist())):
        rows = np.flatnonzero(y == label)
        rng.shuffle(rows)
        for row in rows:
            fold[row] = next(turn)
    print(confusion_matrix(y, fold))
    return fold


def folds_by_pandas(y, k, seed):
    table = pd.DataFrame({"y": y}).sample(frac=1, random_state=np.random.default_rng(seed))
    table = table.sort_values("y", kind="stable").assign(fold=np.arange(len(y)) % k)
    return table.fold.sort_index()


def folds_by_global_seed(y, k, seed):
    np.random.seed(seed)
    rows = shuffle(np.arange(len(y)))
    return np.argsort(rows[np.argsort(y[rows], kind="stable")]) % k


def predict_and_report(make_model, X, y, fold):
    guesses = np.empty_like(y)
    for turn in np.unique(fold):
        out = fold == turn
        model = make_model().fit(X=X[~out], y=y[~out])
        guesses[out] = model.predict(X=X[out])
        print(model.score(X[~out], y[~out]), model[-1].coef_.shape, model.classes_)
    logging.info("accuracy %.2f", accuracy_score(y, guesses))
    return guesses


def predict_row_by_row(make_model, X, y, fold):
    template = make_model()
    models = {f: clone(template).fit(X[fold != f], y[fold != f]) for f in set(fold)}
    return tuple(models[f].predict_proba([x]).argmax() for x, f in zip(X, fold, strict=True))


def predict_by_pandas(make_model, X, y, fold):
    table, labels, model, parts = pd.DataFrame(X), pd.Series(y), make_model(), []
    for _, held in table.groupby(fold):
        model.fit(table.drop(held.index), labels.drop(held.index))
        parts.append(pd.Series(model.predict(held), held.index))
    return pd.concat(parts).sort_index()


def candidates_lazily(numeric, categorical):
    for category in categorical:
        for i, first in enumerate(numeric):
            yield from ((second, first, category) for second in numeric[:i])


@functools.cache
def chance_by_logarithms(p, n, m):
    return 1.0 if p == 1 else -math.expm1(m * math.log1p(-(p**n)))


def panel_by_probing(W, b, mean, scale, level):
    def scores(u):
        return W @ ((np.r_[u, np.arange(len(mean) - 2) == level] - mean) / scale) + b

    c = scores([0, 0])
    return [np.column_stack([scores(u) - c for u in np.eye(2)]).tolist(), c.tolist()]


@torch.no_grad()
def panel_by_torch(W, b, mean, scale, level):
    W, b, mean, scale = (torch.as_tensor(a).float().clone() for a in (W, b, mean, scale))
    W /= scale
    mean[2 + level] -= 1
    return W[:, :2], b - W @ mean


def regions_by_torch(V, c, xs, ys):
    grid = torch.stack(torch.meshgrid(xs, ys, indexing="xy"), dim=-1)
    return torch.einsum("ija,ka->ijk", grid, V).add(c).argmax(dim=-1)


BEST = ["bill_length_mm", "bill_depth_mm", "island"]

RIGHT = {
    "encode": [encode_by_dummies, encode_by_rows, encode_by_sklearn],
    "stratified_folds": [folds_by_dealing, folds_by_pandas, folds_by_global_seed],
    "cross_predict": [predict_and_report, predict_row_by_row, predict_by_pandas],
    "candidates": [
        candidates_lazily,
        lambda a, b: {(*pair, last) for pair in itertools.combinations(a, 2) for last in b},
        lambda a, b: np.array(list(candidates_lazily(a, b))),
    ],
    "chosen": [BEST, (BEST[1], BEST[0], BEST[2]), np.array(BEST), pd.Index(BEST)],
    "chance_of_perfect": [
        chance_by_logarithms,
        lambda p, n, m: binom.sf(0, m, binom.pmf(n, n, p)),
        lambda p, n, m: 1 - (1 - Fraction(p) ** n) ** m,
        lambda p, n, m: 1 - (1 - torch.tensor(p) ** n) ** m,
    ],
    "panel_scores": [panel_by_probing, panel_by_torch],
    "region_map": [
        regions_by_torch,
        lambda V, c, xs, ys: [[np.argmax(V @ [x, y] + c) for x in xs] for y in ys],
    ],
}
