"""Three ways downhill. Each returns its path: a row for the start and for each step."""

from collections.abc import Callable

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_finite, require_positive

Function = Callable[[Tensor], Tensor]


class DivergenceError(ArithmeticError):
    """A search for a minimum went uphill, or left the finite numbers."""


def gradient_descent(
    gradient: Function, theta: Tensor, step_size: float, steps: int
) -> Tensor:
    """Step against the gradient, again and again."""
    _require_settings(gradient, theta, steps, step_size)
    path = [theta]
    for _ in range(steps):
        theta = theta - step_size * gradient(theta)
        path.append(theta)
    return _stacked(path)  # (steps + 1, len(theta))


def momentum(
    gradient: Function, theta: Tensor, step_size: float, steps: int, beta: float = 0.9
) -> Tensor:
    """Gradient descent that also repeats a share beta of its previous move."""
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
    """Go to the bottom of the local quadratic, or part way if that would go uphill."""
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
    """The v with H v = g, for an H that curves upwards in every direction."""
    L, failed = torch.linalg.cholesky_ex(H)  # lower triangular, with L @ L.T = H
    # Rounding can leave a trace of curvature where there should be none.
    kept = (L.diagonal() ** 2 / H.diagonal()).min()
    if not failed and kept > len(H) * torch.finfo(H.dtype).eps:
        v = torch.cholesky_solve(g[:, None], L)[:, 0]
        if v.isfinite().all():
            return v
    raise DivergenceError(
        "the loss is flat or curves downwards in some direction, so there is no "
        "Newton step: add a penalty, or start nearer the minimum"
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
    lost = (~rows.isfinite()).any(dim=1).nonzero()
    if len(lost):
        raise DivergenceError(
            f"the search diverged: after step {lost[0].item()} the parameters are not "
            "finite. Use a smaller step_size."
        )
    return rows


accept_arrays(__name__)
