"""Checks for the warmup that builds a perceptron in torch."""

from typing import Any

import numpy as np
from numpy.random import Generator

from mlcourse.checks import Cases, Checker, agrees


class Model:
    """A right answer to parts A and B, for arrays and tensors alike."""

    def __init__(self, w: Any) -> None:
        self.w = w * 1  # a copy, which an optimizer may change in place

    def score(self, X: Any) -> Any:
        return X @ self.w

    def predict(self, X: Any) -> Any:
        return (self.score(X) >= 0) * 1.0

    def loss(self, X: Any, y: Any) -> Any:
        return (((2 * y - 1) * self.score(X) <= 0) * 1.0).mean()


def labelled(rng: Generator) -> Cases:
    X = np.array([[2.0, 1, 1], [0, 3, 1], [1, 2, 1], [-1, 0, 1]])
    y = np.array([1, 0, 1, 0])
    # The first tells the slips apart, and the others give some scores of exactly 0.
    for w in [[-2.0, -1, 0.5], [1.0, -1, 1], [0.0, 0, 0]]:
        yield {"X": X, "y": y, "w": np.array(w)}
    for n, d in [(1, 3), (5, 5), (21, 2)]:
        X = np.column_stack([rng.normal(size=(n, d - 1)), np.ones(n)])
        yield {"X": X, "y": rng.integers(2, size=n), "w": rng.normal(size=d)}


def unlabelled(rng: Generator) -> Cases:
    return ({"X": case["X"], "w": case["w"]} for case in labelled(rng))


def with_row(rng: Generator) -> Cases:
    for case in labelled(rng):
        for i in range(min(4, len(case["y"]))):
            yield case | {"i": i}


def with_many_weights(rng: Generator) -> Cases:
    W = np.array([[1.0, 1, 1], [1, 1, -1], [1, 0, 2], [-1, 0, -1]])
    yield {"X": np.array([[0.0, 0, 1], [1, 1, 1]]), "y": np.array([0, 1]), "W": W}
    for n, m in [(2, 5), (4, 12), (8, 40), (200, 50)]:
        X = np.column_stack([rng.normal(size=(n, 2)), np.ones(n)])
        yield {"X": X, "y": np.arange(n) % 2, "W": rng.normal(size=(m, 3))}


def outputs(model: Any, X: Any) -> dict[str, Any]:
    return {"score": model.score(X), "predict": model.predict(X)}


def with_weights(Answer: Any, w: Any) -> Any:
    model = Answer()
    model.w = w
    return model


def share_passing(X: Any, y: Any, W: Any) -> float:
    return float(np.mean([Model(w).loss(X, y) == 0.5 for w in W]))


def updated(X: Any, y: Any, w: Any, i: int) -> dict[str, Any]:
    v = (2 * y[i] - 1) * X[i]
    return {"model.w": w + v if w @ v <= 0 else w}


def after_step(Optimizer: Any, X: Any, y: Any, w: Any, i: int) -> dict[str, Any]:
    model = Model(w)
    Optimizer(model).step(X, y, i)
    return {"model.w": model.w}


MODEL_SLIPS = {
    "The * multiplies entry by entry. An inner product also adds up.": (
        lambda X, w: {"score": X * w, "predict": X * w >= 0}
    ),
    "Which label does a score of exactly 0 get?": (
        lambda X, w: {"score": X @ w, "predict": X @ w > 0}
    ),
    "Those are signed labels. Predict 0 or 1.": (
        lambda X, w: {"score": X @ w, "predict": 2 * Model(w).predict(X) - 1}
    ),
}
LOSS_SLIPS = {
    "A label of 0 wipes out its score. Use the signed label.": (
        lambda X, y, w: np.mean(y * (X @ w) <= 0)
    ),
    "That is the share that are right.": lambda X, y, w: 1 - Model(w).loss(X, y),
    "A score of exactly 0 counts as a mistake.": (
        lambda X, y, w: np.mean((2 * y - 1) * (X @ w) < 0)
    ),
    "`predict` gives a score of 0 the label 1. Here it is a mistake for either.": (
        lambda X, y, w: np.mean(Model(w).predict(X) != y)
    ),
}
SHARE_SLIPS = {
    "That is how many rows pass. Give their share.": (
        lambda X, y, W: len(W) * share_passing(X, y, W)
    ),
    "That is the mean loss. Ask of each loss whether it passes the test.": (
        lambda X, y, W: np.mean([Model(w).loss(X, y) for w in W])
    ),
}
STEP_SLIPS = {
    "Row i is not a mistake, so the weights should stay as they are.": (
        lambda X, y, w, i: {"model.w": w + (2 * y[i] - 1) * X[i]}
    ),
    "It learns nothing from a row with label 0. Use the signed label.": (
        lambda X, y, w, i: updated(X, y, w, i) if y[i] else {"model.w": w}
    ),
    "Row i has a score of exactly 0, which counts as a mistake.": (
        lambda X, y, w, i: updated(X, y, w, i) if X[i] @ w else {"model.w": w}
    ),
}

check = Checker(
    LinearModel=agrees(
        lambda X, w: outputs(Model(w), X),
        unlabelled,
        slips=MODEL_SLIPS,
        through=lambda Answer, X, w: outputs(with_weights(Answer, w), X),
        tensors=True,
    ),
    Perceptron=agrees(
        lambda X, y, w: Model(w).loss(X, y),
        labelled,
        slips=LOSS_SLIPS,
        through=lambda Answer, X, y, w: with_weights(Answer, w).loss(X, y),
        tensors=True,
    ),
    share_passing=agrees(
        share_passing, with_many_weights, slips=SHARE_SLIPS, tensors=True
    ),
    PerceptronOptimizer=agrees(
        updated, with_row, slips=STEP_SLIPS, through=after_step, tensors=True
    ),
)
