"""Logistic regression: the log loss, its derivatives, and a fit (lecture 7)."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import (
    require_labels,
    require_matrix,
    require_nonnegative,
    require_vector,
)
from mlcourse.descent import DivergenceError, gradient_descent


def log_loss(s: Tensor, y: Tensor) -> Tensor:
    """The log loss, or binary cross-entropy, of each score (logit) s with label y."""
    require_vector(s, name="s")
    require_labels(y, len(s))
    return -logsigmoid(torch.where(y == 1, s, -s))


class Risk:
    """The empirical risk of theta = (w, b): mean log loss + penalty * |w|²."""

    def __init__(self, X: Tensor, y: Tensor, penalty: float = 0.0) -> None:
        require_matrix(X)
        require_labels(y, len(X))
        require_nonnegative(penalty=penalty)
        X = X.detach() * 1.0  # integers become floats
        ones = X.new_ones(len(X), 1)  # their weight is the intercept
        self.X = torch.cat([X, ones], dim=1)  # (n, d + 1)
        self.y = y.to(X)  # (n,)
        self.penalty = X.new_tensor([penalty] * X.shape[1] + [0.0])  # none on b

    def loss(self, theta: Tensor) -> Tensor:
        return log_loss(self.X @ theta, self.y).mean() + (self.penalty * theta) @ theta

    def gradient(self, theta: Tensor) -> Tensor:
        p = torch.sigmoid(self.X @ theta)  # (n,)
        return self.X.T @ (p - self.y) / len(p) + 2 * self.penalty * theta

    def hessian(self, theta: Tensor) -> Tensor:
        s = self.X @ theta
        curvature = torch.sigmoid(s) * torch.sigmoid(-s)  # (n,), equal to p (1 - p)
        return (self.X.T * curvature) @ self.X / len(s) + 2 * self.penalty.diag()


@dataclass(frozen=True)
class LogisticRegression:
    w: Tensor  # (d,)
    b: float

    @classmethod
    def fit(
        cls,
        X: Tensor,
        y: Tensor,
        penalty: float = 0.0,
        step_size: float = 0.5,
        steps: int = 2000,
    ) -> "LogisticRegression":
        """Take this many steps of gradient descent on the risk, from zero."""
        risk = Risk(X, y, penalty)
        start = risk.X.new_zeros(X.shape[1] + 1)
        path = gradient_descent(risk.gradient, start, step_size, steps)
        _require_descent(risk, path, step_size)
        return cls(w=path[-1, :-1].clone(), b=path[-1, -1].item())

    def score(self, X: Tensor) -> Tensor:
        require_matrix(X, columns=len(self.w))
        return X.to(self.w) @ self.w + self.b  # (n,)

    def probability(self, X: Tensor) -> Tensor:
        return torch.sigmoid(self.score(X))

    def predict(self, X: Tensor) -> Tensor:
        """1 where that is the more probable label, and otherwise 0."""
        return (self.score(X) >= 0).long()


def _require_descent(risk: Risk, path: Tensor, step_size: float) -> None:
    """Too high a learning rate need not overflow: the loss can oscillate instead."""
    points = torch.cat([path[:1], path[-20:]])
    finite = (risk.X @ points.T).isfinite().all()
    # Rounding alone can raise the loss a little.
    if not (finite and torch.stack([*map(risk.loss, points)]).diff().max() <= 1e-5):
        raise DivergenceError(
            f"the fit diverged: at step_size={step_size} the loss goes up on some "
            "steps. Standardize the features, or use a smaller step_size."
        )


accept_arrays(__name__, floats=["s", "w"], like_model=["theta"])
