"""Checks for the warmup on the divergence between Gaussians."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mlcourse.checks import Cases, Checker, agrees, equals

Array = NDArray[np.float64]


def draw_cases(rng: Generator) -> Cases:
    yield {"m": 1.0, "s": 2.0, "eps": np.array([1.0, 2.0])}
    for count in [1, 5, 50]:
        m, s = round(rng.normal(), 2), round(rng.uniform(0.1, 3), 2)
        yield {"m": m, "s": s, "eps": rng.normal(size=count)}


def estimate(m: float, s: float, eps: Array) -> Any:
    return np.mean(((m + s * eps) ** 2 - eps**2) / 2 - np.log(s))


def divergence(M: Array, S: Array) -> Any:
    return ((M**2 + S**2 - 1) / 2 - np.log(S)).sum(axis=1)


def divergence_cases(rng: Generator) -> Cases:
    yield {"M": np.array([[0.0], [1.0], [0.0]]), "S": np.array([[1.0], [1.0], [2.0]])}
    for shape in [(1, 4), (3, 3), (6, 2)]:
        yield {"M": rng.normal(size=shape), "S": np.exp(rng.normal(size=shape))}


def slopes(m: float, s: float, eps: Array) -> tuple[Any, Any]:
    slope = 4 * (m + s * eps - 2)
    return slope.mean(), (slope * eps).mean()


def divergences(first: float, second: float, halving: float) -> dict[str, float]:
    return {"narrow from wide": first, "wide from narrow": second, "halving": halving}


NARROW, WIDE = divergence(np.zeros((2, 1)), np.array([[0.1], [10.0]]))
HALVING = np.log(2)

ESTIMATE_SLIPS = {
    "That has the wrong sign. Which log density is taken from which?": (
        lambda m, s, eps: -estimate(m, s, eps)
    ),
    "That leaves out a term of log q. The two normalizing constants differ.": (
        lambda m, s, eps: estimate(m, s, eps) + np.log(s)
    ),
    "That uses eps itself as z, so the draws come from p. They should come from q.": (
        lambda m, s, eps: estimate(m, s, (eps - m) / s)
    ),
}
DIVERGENCE_SLIPS = {
    "That treats S as variances, but it holds standard deviations.": (
        lambda M, S: divergence(M, np.sqrt(S))
    ),
    "That is not 0 when q = p. A constant has gone missing from the expectation.": (
        lambda M, S: divergence(M, S) + M.shape[1] / 2
    ),
    "That averages over the entries. How do independent log densities combine?": (
        lambda M, S: divergence(M, S) / M.shape[1]
    ),
}
ASYMMETRY_SLIPS = {
    "A divergence is not symmetric. For the second, rescale z so that p is standard.": (
        divergences(NARROW, NARROW, HALVING)
    ),
    "The first two have changed places. The draws come from the one named first.": (
        divergences(WIDE, NARROW, HALVING)
    ),
    "That gives the halving in bits. Enter it in nats.": divergences(NARROW, WIDE, 1),
}
SLOPE_SLIPS = {
    "That moves z at the same rate for s as for m. How does z depend on s?": (
        lambda m, s, eps: (slopes(m, s, eps)[0],) * 2
    ),
    "Both are half what they should be. Differentiate f again.": (
        lambda m, s, eps: np.divide(slopes(m, s, eps), 2)
    ),
    "That adds up over the draws. We want the derivatives of their mean.": (
        lambda m, s, eps: np.multiply(slopes(m, s, eps), len(eps))
    ),
}

check = Checker(
    estimate=agrees(estimate, draw_cases, slips=ESTIMATE_SLIPS),
    divergence=agrees(divergence, divergence_cases, slips=DIVERGENCE_SLIPS),
    prices=equals(
        divergences(NARROW, WIDE, HALVING),
        atol=0.006,
        slips=ASYMMETRY_SLIPS,
        hint="Use natural logarithms. For the second, rescale z so that p is standard.",
    ),
    slopes=agrees(
        slopes,
        draw_cases,
        slips=SLOPE_SLIPS,
        parts=("the derivative in m", "the derivative in s"),
    ),
    best=equals(
        {"m": 1.6, "s": 0.2**0.5},
        atol=0.006,
        hint="The mean of (z − 2)² is (m − 2)² + s². Give s, and not its square.",
    ),
)
