"""Checks for the warmup on gradient descent in two dimensions."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mlcourse.checks import Cases, Checker, agrees, expect, numbers, require, satisfies

Array = NDArray[np.float64]


def gradient(w: Array) -> Array:
    return np.asarray(w[::-1] * np.cos(w[0] * w[1]))


def descend(w: Array, alpha: float, steps: int) -> Array:
    path = [w]
    for _ in range(steps):
        path.append(path[-1] - alpha * gradient(path[-1]))
    return np.array(path)


def point_cases(rng: Generator) -> Cases:
    yield {"w": np.array([1.0, 2.0])}
    for _ in range(4):
        yield {"w": rng.uniform(-3, 3, size=2).round(1)}


def descend_cases(rng: Generator) -> Cases:
    for case, steps in zip(point_cases(rng), [1, 2, 5, 20, 60], strict=True):
        yield {**case, "alpha": round(rng.uniform(0.02, 0.1), 2), "steps": steps}


def is_gradient(result: Any, w: Array) -> None:
    expect(result, gradient(w))
    message = "Put it in np.array(...), since the next part multiplies it by a number."
    require(isinstance(result, np.ndarray), f"The numbers are right. {message}")


DESCEND_SLIPS = {
    "It never moves. Does `gradient` pass its check, and does w take its new value?": (
        lambda w, _, steps: descend(w, 0, steps)
    ),
    "That is uphill. Step against the gradient.": (
        lambda w, alpha, steps: descend(w, -alpha, steps)
    ),
    "Every row is the last point. `w -= ...` changes the points already stored.": (
        lambda w, alpha, steps: descend(w, alpha, steps)[[-1] * (steps + 1)]
    ),
    "It has only the two ends. Append inside the loop.": (
        lambda w, alpha, steps: descend(w, alpha, steps)[[0, -1]]
    ),
}


def minimizer(answer: Any) -> None:
    w = numbers(answer, (2,), "The point")
    height = np.sin(w[0] * w[1])
    require(height < -0.9999, f"There f is {height:.4f}, and it can go lower.")


def starts(answer: Any) -> None:
    ends = [descend(w, 0.05, 500)[-1] for w in numbers(answer, (2, 2), "The starts")]
    for which, w in zip(["first", "second"], ends, strict=True):
        height = np.sin(w[0] * w[1])
        message = f"The {which} path ends where f is {height:.4f}, not at a minimum."
        require(height < -0.9999, message)
    apart = float(np.linalg.norm(ends[0] - ends[1]))
    require(apart >= 0.1, f"The paths end only {apart:.3f} apart.")


check = Checker(
    gradient=satisfies(is_gradient, point_cases),
    descend=agrees(descend, descend_cases, slips=DESCEND_SLIPS),
    minimizer=minimizer,
    starts=starts,
)
