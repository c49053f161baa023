"""Least squares, ridge and the lasso, in double precision (lecture 9)."""

from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import (
    require_matrix,
    require_nonnegative,
    require_vector,
)


@dataclass(frozen=True)
class Linear:
    w: Tensor  # (d,)
    b: float

    def predict(self, X: Tensor) -> Tensor:
        require_matrix(X, columns=len(self.w))
        return X.to(self.w) @ self.w + self.b  # (n,)


def rmse(y: Tensor, y_hat: Tensor) -> float:
    """The root mean squared error, which is in the units of y."""
    require_vector(y)
    require_vector(y_hat, len(y), "y_hat")
    return (y.double() - y_hat.double()).square().mean().sqrt().item()


def least_squares(X: Tensor, y: Tensor) -> Linear:
    """Minimize the mean squared error. If several w do, take the one of least norm."""
    return ridge(X, y, penalty=0.0)


def ridge(X: Tensor, y: Tensor, penalty: float) -> Linear:
    """Ridge regression: minimize MSE + penalty * |w|². The intercept is unpenalized."""
    require_nonnegative(penalty=penalty)
    Z, t = _centred(X, y)  # (n, d), (n,)
    n, d = Z.shape
    # The normal equations are quicker, but A may be large or too near to singular.
    if d > n or penalty <= 1e-7 * Z.norm() ** 2 / n:
        return ridge_path(X, y, [penalty])[0]
    A = Z.T @ Z / n  # (d, d)
    A.diagonal().add_(penalty)
    return _with_intercept(torch.linalg.solve(A, Z.T @ t / n), X, y)


def ridge_path(X: Tensor, y: Tensor, penalties: Iterable[float]) -> list[Linear]:
    """A ridge fit for each penalty, from one singular value decomposition."""
    Z, t = _centred(X, y)  # (n, d), (n,)
    U, s, Vt = torch.linalg.svd(Z, full_matrices=False)
    nonzero = s > s[0] * max(Z.shape) * torch.finfo(s.dtype).eps  # the rest are 0
    fits = []
    for penalty in penalties:
        require_nonnegative(penalty=penalty)
        gain = torch.where(nonzero, s / (s**2 + len(Z) * penalty), 0)
        fits.append(_with_intercept(Vt.T @ (gain * (U.T @ t)), X, y))
    return fits


def soft_threshold(z: Tensor, amount: float) -> Tensor:
    """Soft thresholding: move each entry towards zero by `amount`, stopping at zero."""
    return z - z.clamp(-amount, amount)


def lasso(X: Tensor, y: Tensor, penalty: float, steps: int = 50_000) -> Linear:
    """The lasso: minimize MSE + penalty * |w|₁. The intercept is unpenalized.

    It uses FISTA, which is proximal gradient descent with momentum.
    """
    require_nonnegative(penalty=penalty)
    Z, t = _centred(X, y)
    H, c = 2 * Z.T @ Z / len(Z), 2 * Z.T @ t / len(Z)  # the gradient is H w - c
    w = lookahead = torch.zeros_like(c)
    if penalty == 0:
        return least_squares(X, y)
    if penalty >= c.abs().max():  # the penalty is so high that w = 0
        return _with_intercept(w, X, y)
    step_size = 1 / torch.linalg.eigvalsh(H)[-1].item()
    # Stop when no weight moves, on the scale of that weight's feature.
    tolerance = 1e-8 * step_size * H.diagonal().sqrt() * t.std()
    k = 0
    for _ in range(steps):
        stepped = lookahead - step_size * (H @ lookahead - c)
        new = soft_threshold(stepped, step_size * penalty)
        if ((new - lookahead).abs() <= tolerance).all():
            return _with_intercept(new, X, y)
        # Adaptive restart: drop the momentum whenever it points uphill.
        k = k + 1 if (new - lookahead) @ (new - w) > 0 else 0
        w, lookahead = new, new + k / (k + 3) * (new - w)
    raise ArithmeticError(
        f"the lasso has not converged after {steps:,} steps: standardize the "
        "features, or use a larger penalty or more steps"
    )


def _centred(X: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    require_matrix(X)
    require_vector(y, len(X))
    if X.shape[1] == 0:
        raise ValueError("X has no columns: give it at least one feature")
    X, y = X.detach().double(), y.detach().double()
    X = X - X[0]  # so that a constant column comes out as exact zeros
    return X - X.mean(dim=0), y - y.mean()


def _with_intercept(w: Tensor, X: Tensor, y: Tensor) -> Linear:
    """The best intercept sends the mean of the features to the mean of the targets."""
    return Linear(w, (y.double().mean() - X.double().mean(dim=0) @ w).item())


accept_arrays(__name__, floats=["w", "z"])
