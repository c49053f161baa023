"""Decision trees, random forests and gradient boosting (appendix B).

A tree takes many small steps and needs no gradients, so this module uses NumPy. Inputs
may be arrays, tensors or data frames, whose columns are read by position.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit as sigmoid

from mlcourse._internal.arrays import as_numbers
from mlcourse._internal.questions import Array, Questions, Rows
from mlcourse._internal.validate import (
    require_labels,
    require_matrix,
    require_positive,
    require_vector,
)


@dataclass
class Node:
    """A leaf, or the question "is x[feature] > threshold?" and a node per answer."""

    value: float  # the prediction, if we stop here
    cases: int
    feature: int = 0
    threshold: float = math.nan
    no: "Node | None" = None
    yes: "Node | None" = None

    def route(self, X: Array, rows: Rows, depth: float = math.inf) -> Array:
        """Send these rows down at most `depth` questions, and return their values."""
        values = np.full(len(rows), self.value)
        if self.no and self.yes and depth > 0 and len(rows):
            yes = X[rows, self.feature] > self.threshold
            values[~yes] = self.no.route(X, rows[~yes], depth - 1)
            values[yes] = self.yes.route(X, rows[yes], depth - 1)
        return values

    @property
    def leaves(self) -> int:
        return self.no.leaves + self.yes.leaves if self.no and self.yes else 1


def gains(questions: Questions, rows: Rows, target: Array, min_leaf: int) -> Array:
    """Each candidate split's reduction in squared error, or -1 if a side is small."""
    m, here = len(rows), target[rows]
    m_yes, S = questions.tally(rows, here - here.sum() / m)  # (q,), (q,)
    m_no = m - m_yes
    gain = S**2 * m / np.maximum(m_yes * m_no, 1)
    return np.where(np.minimum(m_yes, m_no) >= min_leaf, gain, -1)


def grow(
    questions: Questions,
    rows: Rows,
    target: Array,
    depth: float,
    min_leaf: int,
    value: Callable[[Rows], float] | None = None,  # the mean target, unless given
    choose: Callable[[Array], Any] = np.argmax,
) -> Node:
    """Grow a tree greedily: take the best split of these rows, then split each side."""
    here = target[rows]
    node = Node(value(rows) if value else here.sum() / len(rows), len(rows))
    if depth == 0 or len(rows) < 2 * min_leaf or here.min() == here.max():
        return node
    gain = gains(questions, rows, target, min_leaf)
    if gain.max(initial=-1) >= 0:
        best = choose(gain)
        node.feature = questions.feature[best]
        node.threshold = questions.threshold[best]
        yes = questions.X[rows, node.feature] > node.threshold
        node.no, node.yes = (
            grow(questions, side, target, depth - 1, min_leaf, value, choose)
            for side in (rows[~yes], rows[yes])
        )
    return node


@dataclass(frozen=True)
class Tree:
    """Predicts the mean target in a leaf. For labels 0 and 1 that is a probability."""

    root: Node
    d: int

    @classmethod
    def fit(cls, X: Any, y: Any, depth: float = math.inf, min_leaf: int = 1) -> "Tree":
        _require_counts(depth=depth, min_leaf=min_leaf)
        X, y = _examples(X, y)
        return cls(grow(Questions(X), np.arange(len(y)), y, depth, min_leaf), len(X.T))

    def predict(self, X: Any, depth: float = math.inf) -> Array:
        """A smaller depth gives just what a tree grown to that depth would."""
        _require_counts(depth=depth)
        X = _features(X, self.d)
        return self.root.route(X, np.arange(len(X)), depth)


@dataclass(frozen=True)
class Forest:
    """A random forest: the average of deep trees, each grown on a bootstrap sample."""

    roots: list[Node]
    d: int

    @classmethod
    def fit(
        cls, X: Any, y: Any, trees: int, features: int, min_leaf: int, seed: int
    ) -> "Forest":
        """Fit a random forest. Each split chooses among `features` random features."""
        _require_counts(trees=trees, features=features, min_leaf=min_leaf)
        X, y = _examples(X, y)
        questions, rng = Questions(X), np.random.default_rng(seed)
        choose = _best_among_random_features(questions, features, rng)
        roots = []
        for _ in range(trees):
            rows = np.sort(rng.integers(len(y), size=len(y)))  # with replacement
            roots.append(grow(questions, rows, y, math.inf, min_leaf, choose=choose))
        return cls(roots, len(X.T))

    def each(self, X: Any) -> Array:
        """Each tree's predictions, (trees, n)."""
        return _each(self.roots, _features(X, self.d))

    def predict(self, X: Any) -> Array:
        return np.asarray(self.each(X).mean(axis=0))


@dataclass(frozen=True)
class Boosting:
    """Gradient boosting: a sum of shallow trees, each a step down the log loss."""

    start: float
    roots: list[Node]
    d: int

    @classmethod
    def fit(
        cls, X: Any, y: Any, rounds: int, depth: int, step_size: float, min_leaf: int
    ) -> "Boosting":
        X, y = _boosting_examples(X, y, rounds, depth, step_size, min_leaf)
        questions, rows, roots = Questions(X), np.arange(len(y)), []
        start = math.log(y.mean() / (1 - y.mean()))  # the best constant score
        s = np.full(len(y), start)
        for _ in range(rounds):
            p = sigmoid(s)
            step = newton_step(y - p, p * (1 - p), step_size)
            roots.append(grow(questions, rows, y - p, depth, min_leaf, value=step))
            s += roots[-1].route(X, rows)
        _require_progress(y, s, start)
        return cls(start, roots, len(X.T))

    def scores(self, X: Any) -> Array:
        """The scores after each round, (rounds, n)."""
        return self.start + _each(self.roots, _features(X, self.d)).cumsum(axis=0)

    def predict(self, X: Any) -> Array:
        """The probability of label 1."""
        return np.asarray(sigmoid(self.scores(X)[-1]))


def newton_step(
    residual: Array, curvature: Array, step_size: float
) -> Callable[[Rows], float]:
    """A leaf's value: one Newton step for its rows, times the learning rate."""
    curvature = np.maximum(curvature, 1e-12)  # it rounds to 0 at extreme scores
    return lambda rows: step_size * residual[rows].sum() / curvature[rows].sum()


def _best_among_random_features(
    questions: Questions, count: int, rng: Generator
) -> Callable[[Array], Any]:
    d = len(questions.X.T)

    def choose(gain: Array) -> Any:
        # Draw `count` of the features that can split: those with the lowest keys.
        keys = np.full(d, np.inf)
        usable = questions.feature[gain >= 0]
        keys[usable] = rng.random(d)[usable]
        drawn = keys <= np.sort(keys)[min(count, d) - 1]
        return np.where(drawn[questions.feature], gain, -1).argmax()

    return choose


def _each(roots: list[Node], X: Array) -> Array:
    return np.stack([root.route(X, np.arange(len(X))) for root in roots])


def _features(X: Any, d: int | None = None) -> Array:
    matrix = as_numbers(X, "X")
    require_matrix(matrix, d)
    return np.asfortranarray(matrix)


def _examples(X: Any, y: Any) -> tuple[Array, Array]:
    X, y = _features(X), as_numbers(y, "y")
    require_vector(y, len(X))
    return X, y


def _boosting_examples(
    X: Any, y: Any, rounds: int, depth: int, step_size: float, min_leaf: int
) -> tuple[Array, Array]:
    _require_counts(rounds=rounds, depth=depth, min_leaf=min_leaf)
    require_positive(step_size=step_size)
    X, y = _examples(X, y)
    require_labels(y)
    if y.min() == y.max():
        raise ValueError(f"y must hold both labels, but every one is {y[0]:.0f}")
    return X, y


def _require_counts(**counts: float) -> None:
    for name, count in counts.items():
        unlimited = name == "depth" and count == math.inf
        if not unlimited and (count < 1 or count % 1 != 0):
            raise ValueError(f"{name} must be a whole number, at least 1, not {count}")


def _require_progress(y: Array, s: Array, start: float) -> None:
    before, after = (np.logaddexp(0, (1 - 2 * y) * u).mean() for u in (start, s))
    if not after <= before + 1e-9:
        raise ValueError(
            f"boosting diverged: the training loss rose from {before:.3g} to "
            f"{after:.3g}. Use a smaller step_size or a larger min_leaf"
        )
