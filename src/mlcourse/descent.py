"""Gradient descent, momentum and Newton's method (lecture 8).

Each returns its path: a row for the start and one for each step. `step_size` is also
called the learning rate.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_finite, require_positive

Function = Callable[[Tensor], Tensor]


class DivergenceError(ArithmeticError):
    """An optimizer's loss rose, or its parameters became NaN or infinite."""


def gradient_descent(
    gradient: Function, theta: Tensor, step_size: float, steps: int
) -> Tensor:
    """Gradient descent, with a constant learning rate `step_size`."""
    _require_settings(gradient, theta, steps, step_size)
    path = [theta]
    for _ in range(steps):
        theta = theta - step_size * gradient(theta)
        path.append(theta)
    return _stacked(path)  # (steps + 1, len(theta))


def momentum(
    gradient: Function, theta: Tensor, step_size: float, steps: int, beta: float = 0.9
) -> Tensor:
    """Gradient descent with momentum: each move adds beta times the previous one."""
    _require_settings(gradient, theta, steps, step_size, beta)
    path, move = [theta], torch.zeros_like(theta)
    for _ in range(steps):
        move = beta * move - step_size * gradient(theta)
        theta = theta + move
        path.append(theta)
    return _stacked(path)


def newton(
    loss: Function, gradient: Function, hessian: Function, theta: Tensor, steps: int
) -> Tensor:
    """Newton's method, with each step halved until the loss does not rise."""
    _require_settings(gradient, theta, steps)
    path = [theta]
    for _ in range(steps):
        move, before = -_solve(hessian(theta), gradient(theta)), loss(theta)
        require_finite(before, "the loss")
        while not loss(theta + move) <= before:  # higher, or not defined there
            move = move / 2
        theta = theta + move
        path.append(theta)
    return _stacked(path)


def _solve(H: Tensor, g: Tensor) -> Tensor:
    """Solve H v = g, for a positive definite H."""
    L, failed = torch.linalg.cholesky_ex(H)  # lower triangular, with L @ L.T = H
    # Rounding can leave a trace of curvature where there should be none.
    smallest_pivot = (L.diagonal() ** 2 / H.diagonal()).min()
    if not failed and smallest_pivot > len(H) * torch.finfo(H.dtype).eps:
        v = torch.cholesky_solve(g[:, None], L)[:, 0]
        if v.isfinite().all():
            return v
    raise DivergenceError(
        "the Hessian is not positive definite, so there is no Newton step: "
        "add a penalty, or start nearer the minimum"
    )


def _require_settings(
    gradient: Function,
    theta: Tensor,
    steps: int,
    step_size: float = 1.0,
    beta: float = 0.0,
) -> None:
    if theta.ndim != 1 or not theta.is_floating_point():
        raise ValueError(
            "theta must be a vector of floats, but it has shape "
            f"{tuple(theta.shape)} and type {theta.dtype}"
        )
    require_finite(theta, "theta")
    if gradient(theta).shape != theta.shape:  # or it would broadcast silently
        raise ValueError("the gradient must have the same shape as theta")
    if steps < 0 or not hasattr(steps, "__index__"):
        raise ValueError(f"steps must be an integer, at least 0, not {steps}")
    require_positive(step_size=step_size)
    if not 0 <= beta < 1:
        raise ValueError(f"beta must be at least 0 and less than 1, not {beta}")


def _stacked(path: list[Tensor]) -> Tensor:
    rows = torch.stack(path)
    not_finite = (~rows.isfinite()).any(dim=1).nonzero()
    if len(not_finite):
        raise DivergenceError(
            f"the optimizer diverged: after step {not_finite[0].item()} the "
            "parameters are not finite. Use a smaller step_size."
        )
    return rows


accept_arrays(__name__)
