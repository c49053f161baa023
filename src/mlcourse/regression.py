"""Linear regression: least squares, ridge and the lasso, in double precision."""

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
    """The root of the mean squared error, which is in the units of y."""
    require_vector(y)
    require_vector(y_hat, len(y), "y_hat")
    return (y.double() - y_hat.double()).square().mean().sqrt().item()


def least_squares(X: Tensor, y: Tensor) -> Linear:
    """Minimize the mean squared error. If several w do, take the shortest."""
    return ridge(X, y, penalty=0.0)


def ridge(X: Tensor, y: Tensor, penalty: float) -> Linear:
    """Minimize the mean squared error + penalty * |w|². The intercept is free."""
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
    """A ridge fit for each penalty, from one decomposition."""
    Z, t = _centred(X, y)  # (n, d), (n,)
    U, s, Vt = torch.linalg.svd(Z, full_matrices=False)
    seen = s > s[0] * max(Z.shape) * torch.finfo(s.dtype).eps  # the rest are really 0
    fits = []
    for penalty in penalties:
        require_nonnegative(penalty=penalty)
        gain = torch.where(seen, s / (s**2 + len(Z) * penalty), 0)
        fits.append(_with_intercept(Vt.T @ (gain * (U.T @ t)), X, y))
    return fits


def soft_threshold(z: Tensor, amount: float) -> Tensor:
    """Move each entry towards zero by this amount, and stop if it gets there."""
    return z - z.clamp(-amount, amount)


def lasso(X: Tensor, y: Tensor, penalty: float, steps: int = 50_000) -> Linear:
    """Minimize the mean squared error + penalty * |w|₁. The intercept is free."""
    require_nonnegative(penalty=penalty)
    Z, t = _centred(X, y)
    H, pull = 2 * Z.T @ Z / len(Z), 2 * Z.T @ t / len(Z)  # the gradient is H w - pull
    w = ahead = torch.zeros_like(pull)
    if penalty == 0:
        return least_squares(X, y)
    if penalty >= pull.abs().max():  # no feature is worth its price
        return _with_intercept(w, X, y)
    step_size = 1 / torch.linalg.eigvalsh(H)[-1].item()
    # At the minimum nothing moves. Judge each weight on the scale of its own feature.
    still = 1e-8 * step_size * H.diagonal().sqrt() * t.std()
    run = 0
    for _ in range(steps):
        downhill = ahead - step_size * (H @ ahead - pull)
        new = soft_threshold(downhill, step_size * penalty)
        if ((new - ahead).abs() <= still).all():
            return _with_intercept(new, X, y)
        # Momentum builds up, and is dropped whenever it has carried us uphill.
        run = run + 1 if (new - ahead) @ (new - w) > 0 else 0
        w, ahead = new, new + run / (run + 3) * (new - w)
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
