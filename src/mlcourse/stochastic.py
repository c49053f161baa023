"""Stochastic gradient descent (SGD) and Adam (lecture 11).

Each yields its start, and then theta after each step. `step_size` is also called the
learning rate.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_counts, require_finite, require_positive
from mlcourse.descent import DivergenceError

Gradient = Callable[[Tensor, Tensor], Tensor]  # of theta, on these rows of the data
Schedule = Callable[[float], float]  # fraction of the run -> learning-rate multiplier


def minibatches(n: int, batch_size: int, epochs: int, seed: int) -> list[Tensor]:
    """Shuffle the row numbers afresh for each epoch, and cut them into batches."""
    require_counts(n=n, batch_size=batch_size, epochs=epochs)
    generator = torch.Generator().manual_seed(seed)
    orders = [torch.randperm(n, generator=generator) for _ in range(epochs)]
    return [rows for order in orders for rows in order.split(int(batch_size))]


def constant(done: float) -> float:
    return 1.0


def linear_decay(done: float) -> float:
    return 1.0 - done


def sgd(
    gradient: Gradient,
    theta: Tensor,
    batches: Sequence[Tensor],
    step_size: float,
    schedule: Schedule = constant,
) -> Iterator[Tensor]:
    """Stochastic gradient descent: step against one minibatch's gradient at a time."""
    yield _start(theta, step_size)
    for k, rows in enumerate(batches):
        g = _shaped(gradient(theta, rows), theta)
        alpha = step_size * schedule(k / len(batches))
        theta = theta - alpha * g
        yield _finite(theta)


def adam(
    gradient: Gradient,
    theta: Tensor,
    batches: Sequence[Tensor],
    step_size: float,
    schedule: Schedule = constant,
) -> Iterator[Tensor]:
    """Adam: step against the gradient's moving average, over its root mean square."""
    yield _start(theta, step_size)
    beta1, beta2, epsilon = 0.9, 0.999, 1e-8
    m, v = torch.zeros_like(theta), torch.zeros_like(theta)
    for k, rows in enumerate(batches, start=1):
        g = _shaped(gradient(theta, rows), theta)
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        m_hat, v_hat = m / (1 - beta1**k), v / (1 - beta2**k)  # bias correction
        alpha = step_size * schedule((k - 1) / len(batches))
        theta = theta - alpha * m_hat / (v_hat.sqrt() + epsilon)
        yield _finite(theta)


def last(path: Iterable[Tensor]) -> Tensor:
    """Run an optimizer to its end, and return the final parameters."""
    return deque(path, maxlen=1).pop()


def _start(theta: Tensor, step_size: float) -> Tensor:
    require_positive(step_size=step_size)
    require_finite(theta, "theta")
    return theta


def _shaped(g: Tensor, theta: Tensor) -> Tensor:
    if g.shape != theta.shape:
        raise ValueError(
            f"the gradient must have theta's shape {tuple(theta.shape)}, "
            f"not {tuple(g.shape)}"
        )
    return g


def _finite(theta: Tensor) -> Tensor:
    if not math.isfinite(theta.sum().item()):
        raise DivergenceError(
            "the optimizer diverged: the parameters are no longer finite. Check the "
            "gradient, or use a smaller step_size."
        )
    return theta


accept_arrays(__name__, floats=["theta"])
