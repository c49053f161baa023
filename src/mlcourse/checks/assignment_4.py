"""Checks for assignment 4, on income. They use made-up people, and download nothing."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy.special import expit
from sklearn.metrics import accuracy_score
from sklearn.preprocessing import StandardScaler

from mlcourse.checks import (
    Cases,
    Checker,
    Hidden,
    call,
    expect,
    numbers,
    require,
    satisfies,
)
from mlcourse.checks._comparing import Wrong, is_table
from mlcourse.checks._examples import matches_examples
from mlcourse.checks.own_work import own_work

TARGET = "income_>50k"
NUMERIC = ["age", "education_num", "capital_gain", "capital_loss", "hours_per_week"]
LEVELS = {
    "workclass": ["Private", "State-gov", "?"],
    "education": ["HS-grad", "Masters", "9th"],
    "marital_status": ["Divorced", "Widowed"],
    "occupation": ["Sales", "Tech-support", "?"],
    "race": ["Black", "White", "Other"],
    "sex": ["Female", "Male"],
    "native_country": ["Mexico", "India", "Peru", "?"],
}


def survey_cases(rng: np.random.Generator) -> Cases:
    for n, incomes, extra in [
        (60, ["<=50K", ">50K"], ["fnlwgt"]),
        (70, [9_000, 50_000, 50_001, 120_000], []),
    ]:
        columns = {name: rng.integers(1, 90, n) for name in NUMERIC + extra}
        columns |= {name: rng.choice(levels, n) for name, levels in LEVELS.items()}
        columns["relationship"] = rng.choice(["Husband", "Wife"], n)
        columns["income"] = rng.choice(np.array(incomes), n)
        yield {"people": pd.DataFrame(columns, index=rng.permutation(n))}


def is_prepared(result: Any, people: Any) -> None:
    require(is_table(result) and result.ndim == 2, "Return a data frame.")
    require(len(result) == len(people), "Keep every row, even one with a '?' in it.")
    for name in [TARGET, *NUMERIC]:
        require(name in result, f"There should be a column called {name!r}.")
    for name in ["income", "relationship", "fnlwgt", *LEVELS]:
        require(name not in result, f"The column {name!r} should be gone.")
    for name in NUMERIC:
        same = np.array_equal(result[name], people[name])
        require(same, f"Leave {name} as it is, in the same order. Scaling comes later.")
    pairs = zip(people["income"], numbers(result[TARGET], (len(people),)), strict=True)
    for income, label in pairs:
        high = income in (">50K", 50_001, 120_000)
        require(label == high, f"An income of {income!r} got the label {label:g}.")

    rest = result.drop(columns=[TARGET, *NUMERIC])
    flags = numbers(rest, rest.shape, "The other columns")
    require(np.isin(flags, [0, 1]).all(), "The other columns should hold only 0 and 1.")
    for name, levels in LEVELS.items():
        for level in levels:
            found = ((people[name] == level).to_numpy() == flags.T).all(axis=1).any()
            require(found, f"No column marks the people whose {name} is {level!r}.")
    spare = flags.shape[1] - sum(map(len, LEVELS.values()))
    require(
        not spare, f"There are {spare} columns too many. Is relationship among them?"
    )


def split_cases(rng: np.random.Generator) -> Cases:
    for n, target, share in [(4, "c", 0.5), (11, "a", 0.5), (23, "b", 0.9)]:
        values = rng.permutation(3 * n).reshape(n, 3)
        table = pd.DataFrame(values, rng.permutation(n), list("abc"))
        yield {"features": table, "y_column": target, "train_frac": share}


def is_split_in_order(
    result: Any, features: Any, y_column: str, train_frac: float
) -> None:
    require(
        isinstance(result, tuple | list) and len(result) == 4,
        "Return four arrays: X_train, X_held, y_train, y_held.",
    )
    require(all(isinstance(a, np.ndarray) for a in result), "Return NumPy arrays.")
    n, first = len(features), len(result[0])
    message = f"It has {first} training rows of {n}. Round their number down."
    require(first <= train_frac * n < first + 1, message)
    X = [numbers(result[0], (first, 2), "X_train")]
    X += [numbers(result[1], (n - first, 2), "X_held")]
    y = [numbers(result[2], (first,), "y_train")]
    y += [numbers(result[3], (n - first,), "y_held")]
    whole = np.insert(
        np.vstack(X), list(features).index(y_column), np.hstack(y), axis=1
    )
    require((whole == features.to_numpy()).all(), "Keep the rows and columns in order.")


def scaling_cases(rng: np.random.Generator) -> Cases:
    yield {
        "X_train": np.array([[1.0, 0], [5, 1]]),
        "X": np.array([[9.0, 1], [3, 0], [4, 0]]),
        "columns": [0],
    }
    for columns in ([0, 1], [3, 1]):  # whole numbers, as the survey has
        X_train, X = rng.integers(50, size=(12, 4)), rng.integers(30, 90, size=(7, 4))
        yield {"X_train": X_train, "X": X, "columns": columns}


def is_scaled(result: Any, X_train: Any, X: Any, columns: list[int]) -> None:
    Z = numbers(result, X.shape)
    back = StandardScaler().fit(X_train).inverse_transform(Z)
    for j in range(X.shape[1]):
        if j in columns:
            require(
                np.allclose(back[:, j], X[:, j], atol=1e-3),
                f"Column {j} is not in standard deviations from its training mean. "
                "Are both statistics from X_train? Can your array hold fractions?",
            )
        else:
            require((Z[:, j] == X[:, j]).all(), f"Column {j} should be left alone.")


def prediction_cases(rng: np.random.Generator) -> Cases:
    yield {"y_pred": np.array([1, 1, 0, 0, 0]), "y_true": np.array([1, 0, 1, 1, 0])}
    for n in (1, 9, 200):
        yield {"y_pred": rng.integers(2, size=n), "y_true": rng.integers(2, size=n)}
    yield {"y_pred": rng.random(30) < 0.3, "y_true": 1.0 * rng.integers(2, size=30)}


def is_accuracy(result: Any, y_pred: Any, y_true: Any) -> None:
    expect(result, accuracy_score(y_true, y_pred))


def marks_errors(result: Any, y_pred: Any, y_true: Any) -> None:
    require(len(result) == 2, "Return two arrays: false_pos and false_neg.")
    fp, fn = (numbers(part, y_true.shape, "Each array") for part in result)
    for i, marks in enumerate(zip(fp, fn, strict=True)):
        want = {1: (1, 0), 0: (0, 0), -1: (0, 1)}[int(y_pred[i]) - int(y_true[i])]
        require(
            marks == want,
            f"Person {i} has the label {y_true[i]:g} and the prediction {y_pred[i]:g}, "
            f"but false_pos is {bool(marks[0])} and false_neg is {bool(marks[1])}.",
        )


def sweep(answer: Any) -> None:
    """A regressor may use arrays or tensors, and a sweep need suit only one kind."""
    faults = []
    for kinds in product([np.asarray, torch.as_tensor], repeat=2):
        try:
            _try_sweep(answer, kinds, {0.01: (20, 5), 0.1: (16, 8), 1.0: (12, 6)}, 0.1)
            _try_sweep(answer, kinds, {3.0: (8, 9), 0.5: (18, 2)}, 3.0)
            _try_sweep(answer, kinds, {0.2: (19, 1), 0.4: (15, 3), 0.9: (7, 4)}, 0.9)
            return
        except Wrong as fault:
            faults.append(fault)
    raise min(faults, key=lambda fault: str(fault).startswith("It raised"))


def _try_sweep(
    answer: Any, kinds: Any, right: dict[float, tuple[int, int]], winner: float
) -> None:
    """A stub model gets `right[penalty]` of 20 training and 10 validation rows right.

    It is a linear model with a feature for each row, and has all of the attributes that
    assignment 3 asks for. `kinds` convert its weights and its predictions.
    """
    row = np.arange(30)
    X_all, y_all = np.eye(30, dtype=np.float32), row % 3 % 2
    as_weights, as_predictions = kinds

    class StubRegressor:
        def __init__(
            self, step_size: float = 0.5, penalty: float = 0.0, max_steps: int = 2000
        ) -> None:
            kept = (step_size, max_steps) == (0.5, 2000) and penalty in right
            require(kept, "Vary the penalty alone, with 2,000 steps of size 0.5.")
            self.step_size, self.penalty, self.max_steps = step_size, penalty, max_steps
            self.fitted = False

        def fit(self, X: Any, y: Any) -> "StubRegressor":
            self.fitted = np.array_equal(X, X_all[:20]) and np.array_equal(
                y, y_all[:20]
            )
            require(self.fitted, "Fit to the training rows, and to no others.")
            train, valid = right[self.penalty]
            is_right = np.where(row < 20, row < train, row - 20 < valid)
            w = np.where(is_right == y_all, 1, -1).astype(np.float32)
            self.w, self.b = as_weights(w), as_weights(np.float32(0))
            self.steps = self.max_steps
            return self

        def predict_proba(self, X: Any) -> Any:
            require(self.fitted, "A model predicted before it was fitted.")
            return as_predictions(expit(np.asarray(X) @ np.asarray(self.w)))

        def predict(self, X: Any) -> Any:
            return (self.predict_proba(X) >= 0.5) * 1

    X, y = X_all, y_all
    data = {"X_train": X[:20], "y_train": y[:20], "X_valid": X[20:], "y_valid": y[20:]}
    result = call(
        answer, {"Regressor": StubRegressor, "penalties": list(right), **data}
    )
    is_pair = isinstance(result, tuple | list) and len(result) == 2
    require(is_pair, "Return (scores, best).")
    scores, best = result
    want = {penalty: (a / 20, b / 10) for penalty, (a, b) in right.items()}
    expect(scores, want, "With the check's own regressor, scores")
    require(
        isinstance(best, StubRegressor) and best.fitted,
        "best should be a fitted model.",
    )
    require(best.penalty == winner, "best should have the highest validation accuracy.")


check = Checker(
    prepare_data=own_work(satisfies(is_prepared, survey_cases), "mlcourse.income"),
    holdout_split=own_work(
        satisfies(is_split_in_order, split_cases),
        "mlcourse.splits",
        "sklearn.model_selection",
    ),
    scale_columns=own_work(
        satisfies(is_scaled, scaling_cases), "mlcourse.scaling", "sklearn.preprocessing"
    ),
    compute_accuracy=own_work(
        satisfies(is_accuracy, prediction_cases), "mlcourse.metrics", "sklearn.metrics"
    ),
    sweep=sweep,
    norm_bound=matches_examples(
        "base_rate penalty",
        (0.5, 1.0, Hidden("f0a001989cb8df46", atol=0.0001)),
        (0.1, 4.0, Hidden("2413ef841ab18fd7", atol=0.0001)),
        (0.24, 0.01, Hidden("b84249f6844073ec", atol=0.0001)),
        (0.7, 0.2, Hidden("a0d92192efc4ca52", atol=0.0001)),
        (0.93, 0.55, Hidden("4409504001fdbf09", atol=0.0001)),
        hint="Bound the length itself, with natural logarithms and the best intercept.",
    ),
    mark_errors=satisfies(marks_errors, prediction_cases),
)
