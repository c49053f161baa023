"""The Adult data set as 101 scaled features, split into three parts (lecture 7)."""

from dataclasses import dataclass

import pandas as pd
import torch
from torch import Tensor

from mlcourse.data import adult
from mlcourse.scaling import Scaler
from mlcourse.splits import holdout

CATEGORICAL = [
    "workclass", "education", "marital_status", "occupation", "race", "sex",
    "native_country",
]  # fmt: skip


@dataclass(frozen=True)
class Part:
    """Some of the people, in the same order in all three fields."""

    X: Tensor  # (n, d), with the numeric columns standardized
    y: Tensor  # (n,), 1.0 for an income above $50,000 and otherwise 0.0
    people: pd.DataFrame  # the same rows as they were loaded


@dataclass(frozen=True)
class Income:
    train: Part  # half of the rows
    valid: Part  # a quarter
    test: Part  # a quarter
    names: list[str]  # of the columns of X, such as "age" and "sex=Male"


def features(people: pd.DataFrame) -> pd.DataFrame:
    """The five numeric columns, then a one-hot encoding of the categorical ones."""
    columns = people[adult.NUMERIC + CATEGORICAL]
    return pd.get_dummies(columns, columns=CATEGORICAL, prefix_sep="=").astype(float)


def prepare(people: pd.DataFrame, seed: int = 0) -> Income:
    """Encode and split the table from adult.load(). Only training rows set scales."""
    table = features(people)
    train, rest = holdout(len(people), share=0.5, seed=seed)
    valid, test = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    scaler = Scaler.fit(table[adult.NUMERIC].iloc[train])
    table[adult.NUMERIC] = scaler.transform(table[adult.NUMERIC])

    X = torch.tensor(table.to_numpy(), dtype=torch.float32)
    y = torch.tensor(people["high_income"].to_numpy(), dtype=torch.float32)
    parts = [Part(X[rows], y[rows], people.iloc[rows]) for rows in (train, valid, test)]
    return Income(parts[0], parts[1], parts[2], list(table.columns))
