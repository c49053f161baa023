import copy
import math
from collections import namedtuple

import numpy as np
import pandas as pd
import torch
from scipy.stats import entropy
from sklearn.metrics import accuracy_score
from sklearn.preprocessing import OneHotEncoder

from mlcourse.data.adult import NUMERIC
from mlcourse.income import CATEGORICAL

TARGET = "income_>50k"
Split = namedtuple("Split", "X_train X_held y_train y_held")


def is_high(income):
    return income == ">50K" if isinstance(income, str) else income > 50_000


def prepare_on_a_copy(people):
    table = people.copy()
    table[TARGET] = table.pop("income").map(is_high)
    table.drop(columns=["relationship", "fnlwgt"], errors="ignore", inplace=True)
    return pd.get_dummies(table, columns=list(CATEGORICAL))


def prepare_by_loop(people):
    columns = {TARGET: [float(is_high(income)) for income in people.income]}
    for name in CATEGORICAL:
        for value in people[name].unique():
            columns[f"{name}={value}"] = (people[name] == value).to_numpy("int8")
    return pd.DataFrame(columns | {name: people[name].to_numpy("f4") for name in NUMERIC})


def prepare_by_sklearn(people):
    encoder = OneHotEncoder(sparse_output=False).set_output(transform="pandas")
    flags = encoder.fit_transform(people[list(CATEGORICAL)])
    return people[list(NUMERIC)].join(flags).assign(**{TARGET: people.income.map(is_high)})


def split_by_position(features, y_column, train_frac=0.5):
    table, n = features.copy(), math.floor(train_frac * len(features))
    y = table.pop(y_column)
    print(f"{n} training rows")
    return Split(table.iloc[:n].values, table.iloc[n:].values, y.values[:n], y.values[n:])


def split_by_numpy(features, y_column, train_frac=0.5):
    whole, j = features.to_numpy("f4"), features.columns.get_loc(y_column)
    cut = [int(len(whole) * train_frac)]
    return [*np.split(np.delete(whole, j, axis=1), cut), *np.split(whole[:, j], cut)]


def scale_on_a_copy(X_train, X, columns):
    X = np.array(X, dtype=np.float32)
    for j in columns:
        X[:, j] -= np.mean(X_train[:, j])
        X[:, j] /= np.std(X_train[:, j])
    return X


def scale_by_pandas(X_train, X, columns):
    known, table = pd.DataFrame(X_train)[columns], pd.DataFrame(X).astype(float)
    table[columns] = (table[columns] - known.mean()) / known.std(ddof=0)
    return table


def sweep_and_report(Regressor, penalties, X_train, y_train, X_valid, y_valid):
    scores, best = {}, None
    for penalty in sorted(penalties, reverse=True):
        model = Regressor(step_size=0.5, penalty=penalty, max_steps=2000)
        model.fit(X=X_train, y=y_train)
        print(f"{model.steps} of {model.max_steps} steps of {model.step_size}")
        print(f"|w| = {np.linalg.norm(model.w):.2f}, b = {model.b:.2f}")
        parts = (X_train, y_train), (X_valid, y_valid)
        scores[penalty] = [accuracy_score(y, model.predict(X=X)) for X, y in parts]
        if best is None or scores[penalty][1] > scores[best.penalty][1]:
            best = copy.deepcopy(model)
    return scores, best


def sweep_on_tensors(Regressor, penalties, X_train, y_train, X_valid, y_valid):
    def accuracy(model, X, y):
        return (model.predict(X) == torch.as_tensor(y)).float().mean()

    with torch.no_grad():
        models = [Regressor(0.5, penalty).fit(X_train, y_train) for penalty in penalties]
    print([(model.w.norm().item(), model.b.item()) for model in models])
    pairs = [(accuracy(m, X_train, y_train), accuracy(m, X_valid, y_valid)) for m in models]
    return [dict(zip(penalties, pairs, strict=True)), models[torch.tensor(pairs)[:, 1].argmax()]]


def sweep_by_scores(Regressor, penalties, X_train, y_train, X_valid, y_valid):
    scores = {}
    for penalty in penalties:
        model = Regressor(penalty=penalty).fit(X_train, y_train)
        on_train = np.mean((X_train @ np.asarray(model.w) + float(model.b) >= 0) == y_train)
        scores[penalty] = np.array(
            [on_train, np.mean(model.predict_proba(X_valid).round() == y_valid)]
        )
    winner = pd.DataFrame(scores).iloc[1].idxmax()
    return scores, Regressor(penalty=winner).fit(X_train, y_train)


def errors_by_pandas(y_pred, y_true):
    gap = pd.Series(y_pred, dtype=int) - pd.Series(y_true, dtype=int)
    return gap.gt(0), gap.lt(0)


RIGHT = {
    "prepare_data": [prepare_on_a_copy, prepare_by_loop, prepare_by_sklearn],
    "holdout_split": [split_by_position, split_by_numpy],
    "scale_columns": [scale_on_a_copy, scale_by_pandas],
    "compute_accuracy": [
        lambda a, b: 1 - np.count_nonzero(a != b) / b.size,
        lambda a, b: torch.eq(a, b).float().mean(),
        lambda a, b: pd.Series(a).eq(b).mean(),
    ],
    "sweep": [sweep_and_report, sweep_on_tensors, sweep_by_scores],
    "norm_bound": [
        lambda pi, penalty: math.sqrt(entropy([pi, 1 - pi]) / penalty),
        lambda pi, penalty: (torch.special.entr(torch.tensor([pi, 1 - pi])).sum() / penalty) ** 0.5,
    ],
    "mark_errors": [
        errors_by_pandas,
        lambda a, b: np.stack([a > b, a < b]),
        lambda a, b: [(a > b).tolist(), (a < b).tolist()],
    ],
}
