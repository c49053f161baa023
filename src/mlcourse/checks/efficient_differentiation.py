"""Checks for the warmup on what a gradient costs."""

from typing import Any

import numpy as np
from numpy.random import Generator

from mlcourse.checks import Cases, Checker, equals, expect, numbers, require, satisfies
from mlcourse.counting import counted

STEP = 1e-20  # for complex-step derivatives: f(x + ih) = f(x) + ih f'(x) + O(h²)


def sigmoid(s: Any) -> Any:
    return 1 / (1 + np.exp(-s))


def unit_cases(rng: Generator) -> Cases:
    yield {"w": 1.0, "b": -2.0, "x": 2.0, "y": 1.0, "penalty": 0.5}
    for _ in range(4):
        w, b, x = rng.normal(size=3).round(2).tolist()
        y, penalty = rng.uniform(0.1, 0.9, size=2).round(2).tolist()
        yield {"w": w, "b": b, "x": x, "y": y, "penalty": penalty}


def unit_gradient(w: float, b: float, x: float, y: float, penalty: float) -> Any:
    def loss(w: complex, b: complex) -> Any:
        return (y - sigmoid(w * x + b)) ** 2 / 2 + penalty * w**2 / 2

    return np.imag([loss(w + STEP * 1j, b), loss(w, b + STEP * 1j)]) / STEP


def is_cheap_gradient(
    result: Any, w: float, b: float, x: float, y: float, penalty: float
) -> None:
    gradient, cost = result
    got = numbers(gradient, (2,), "The gradient")
    want = unit_gradient(w, b, x, y, penalty)
    if not np.allclose(got, want):
        require(
            not np.allclose(got[::-1], want),
            "The two derivatives have changed places. Return dL/dw first.",
        )
        require(
            not np.allclose(got, unit_gradient(w, b, x, y, 0)),
            "That is the gradient of the error alone. The penalty depends on w too.",
        )
    expect(got, want, "The gradient")
    require(
        cost <= 15, f"The gradient is right, but it costs {cost}. What is repeated?"
    )


def chain_cases(rng: Generator) -> Cases:
    yield {"weights": [1.0, -2.0], "x": 0.5}
    for n in [1, 3, 6, 40]:
        yield {"weights": rng.normal(0, 2, n).round(2).tolist(), "x": n / 10 - 1}


def is_chain_gradient(result: Any, weights: list[float], x: float) -> None:
    (gradient, cost), n = result, len(weights)
    h = np.full(n, x + 0j)  # entry k follows the perturbation to weight k
    for w, perturbation in zip(weights, np.eye(n), strict=True):
        h = sigmoid((w + STEP * 1j * perturbation) * h)
    got, want = numbers(gradient, (n,), "The gradient"), h.imag / STEP
    if not np.allclose(got, want):
        require(
            not np.allclose(got[::-1], want),
            "The derivatives are in reverse order, as the backward pass found them.",
        )
        later = np.array([np.prod(weights[k + 1 :]) for k in range(n)])
        require(
            not np.allclose(got * later, want),
            "Going back through a link, that passes the sigmoid but skips the weight. "
            "How does a link's score depend on the h before it?",
        )
    expect(got, want, "The gradient", atol=1e-12)
    message = f"The gradient is right, but {n} weights cost {cost}, over 12 for each."
    require(cost <= 12 * n, message)


BACKPROP = {"forward": 13, "backward": 8, "kept": 2}
BACKPROP_SLIPS = {
    "That keeps every result. Which of them do your backward steps read?": (
        BACKPROP | {"kept": 6}
    ),
    "That keeps a result that is never read. Is the sigmoid's slope in terms of p?": (
        BACKPROP | {"kept": 3}
    ),
}

check = Checker(
    as_written=equals(
        {"sigmoid": 6, "dL/db": 22, "dL/dw": 25},
        hint="Negation costs 1, and the sigmoid appears three times in each line.",
    ),
    gradient=satisfies(is_cheap_gradient, unit_cases, through=counted),
    backprop=equals(
        BACKPROP,
        slips=BACKPROP_SLIPS,
        hint="A copy is free, but a product costs 1 even when a factor is 1.",
    ),
    chain_gradient=satisfies(is_chain_gradient, chain_cases, through=counted),
)
