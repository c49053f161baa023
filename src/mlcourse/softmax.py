"""Softmax regression, or multinomial logistic regression (lecture 11)."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import (
    require_labels,
    require_matrix,
    require_nonnegative,
)
from mlcourse.descent import DivergenceError
from mlcourse.stochastic import adam, last, linear_decay, minibatches


def log_softmax(S: Tensor) -> Tensor:
    """Log probabilities (n, K) from scores, or logits, (n, K)."""
    S = S - S.amax(dim=1, keepdim=True)  # the largest is now 0, so exp cannot overflow
    return S - S.exp().sum(dim=1, keepdim=True).log()


class SoftmaxRisk:
    """Mean cross-entropy + penalty * |W|², as a function of theta = [W b]."""

    def __init__(self, X: Tensor, y: Tensor, K: int, penalty: float = 0.0) -> None:
        require_matrix(X)
        require_labels(y, len(X), classes=K)
        require_nonnegative(penalty=penalty)
        X = X.detach() * 1.0  # integers become floats
        self.X = torch.cat([X, X.new_ones(len(X), 1)], dim=1)  # (n, d + 1)
        self.Y = torch.nn.functional.one_hot(y.long(), K).to(X)  # (n, K)
        self.penalty = X.new_tensor([penalty] * X.shape[1] + [0.0])  # none on b

    def loss(self, theta: Tensor) -> Tensor:
        log_p = log_softmax(self.X @ theta.T)  # (n, K)
        return -(self.Y * log_p).sum(dim=1).mean() + (self.penalty * theta**2).sum()

    def gradient(self, theta: Tensor, rows: Tensor | slice = slice(None)) -> Tensor:
        """The gradient (K, d + 1) on some rows of the data, or on all of them."""
        X, Y = self.X[rows], self.Y[rows]
        P = torch.softmax(X @ theta.T, dim=1)
        return (P - Y).T @ X / len(X) + 2 * self.penalty * theta


@dataclass(frozen=True)
class SoftmaxRegression:
    theta: Tensor  # (K, d + 1): row k is the weights of class k, then its intercept

    @classmethod
    def fit(
        cls,
        X: Tensor,
        y: Tensor,
        K: int,
        penalty: float = 0.0,
        step_size: float = 0.01,
        epochs: int = 10,
        batch_size: int = 100,
        seed: int = 0,
    ) -> "SoftmaxRegression":
        """Run Adam from zero, with a learning rate that decays linearly.

        It takes a fixed number of steps, so a small data set needs more epochs.
        """
        risk = SoftmaxRisk(X, y, K, penalty)
        start = risk.X.new_zeros(K, risk.X.shape[1])
        batches = minibatches(len(X), batch_size, epochs, seed)
        theta = last(adam(risk.gradient, start, batches, step_size, linear_decay))
        # Divergence need not overflow. Noise alone can leave the loss a little high.
        if not risk.loss(theta) <= 1.05 * math.log(K):
            raise DivergenceError(
                f"the fit diverged: at step_size={step_size} it ends worse than "
                "guessing. Scale the features, or use a smaller step_size."
            )
        return cls(theta)

    def score(self, X: Tensor) -> Tensor:
        W, b = self.theta[:, :-1], self.theta[:, -1]
        require_matrix(X, columns=W.shape[1])
        return X.to(W) @ W.T + b  # (n, K)

    def probability(self, X: Tensor) -> Tensor:
        return log_softmax(self.score(X)).exp()

    def predict(self, X: Tensor) -> Tensor:
        return self.score(X).argmax(dim=1)


accept_arrays(__name__, floats=["S"], like_model=["theta"])
