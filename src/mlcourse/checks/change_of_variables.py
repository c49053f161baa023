"""Checks for the warmup on how a function changes a density."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mlcourse.checks import Cases, Checker, agrees, equals

Array = NDArray[np.float64]


def density(x: Array) -> Any:
    return np.exp(-(np.log(x) ** 2) / 2) / (x * np.sqrt(2 * np.pi))


def density_cases(rng: Generator) -> Cases:
    yield {"x": np.array([0.5, 1.0, 2.0])}
    for count in [1, 20]:
        yield {"x": np.exp(rng.normal(size=count))}


def unbend(X: Array) -> Any:
    x1, x2 = X.T
    return np.column_stack([x1, (x2 - x1**2) * np.exp(-x1 / 2)])


def log_density(X: Array) -> Any:
    return -(unbend(X) ** 2).sum(axis=1) / 2 - np.log(2 * np.pi) - X[:, 0] / 2


def plane_cases(rng: Generator) -> Cases:
    yield {"X": np.array([[0.0, 1.0], [2.0, 4.0], [-1.0, 2.0]])}
    for n in [1, 2, 20]:
        yield {"X": rng.uniform(-1.5, 2, size=(n, 2))}


def unbend_out_of_order(X: Array) -> Any:
    x1, x2 = X.T
    return np.column_stack([x1, x2 * np.exp(-x1 / 2) - x1**2])


AREAS = {"stretch": 5, "shear": 1, "swap": 8}
HEIGHTS = {name: 1 / area for name, area in AREAS.items()}

DENSITY_SLIPS = {
    "That is the density of z. It ignores how much exp stretches a short interval.": (
        lambda x: density(x) * x
    ),
    "That corrects the wrong way. Stretching an interval thins out its probability.": (
        lambda x: density(x) * x**2
    ),
}
HEIGHT_SLIPS = {
    "Those are the areas. A larger area spreads the probability more thinly.": AREAS,
    "A density is never negative. Reflecting a shape does not change its area.": (
        HEIGHTS | {"swap": -HEIGHTS["swap"]}
    ),
}
UNBEND_SLIPS = {
    "That undoes the steps in the wrong order. Undo the last one first.": (
        unbend_out_of_order
    ),
}
LOG_DENSITY_SLIPS = {
    "That is the log density of z. The bend also changes the area of a tiny square.": (
        lambda X: log_density(X) + X[:, 0] / 2
    ),
    "That corrects the wrong way. Where the bend enlarges areas, the density falls.": (
        lambda X: log_density(X) + X[:, 0]
    ),
    "That is the density itself. Take its logarithm.": lambda X: np.exp(log_density(X)),
}
PEAK_SLIPS = {
    "That is the best z. Where does the bend send it?": {"x1": -0.5, "x2": 0},
    "There the bend enlarges areas. The density gains where it shrinks them.": (
        {"x1": 0.5, "x2": 0.25}
    ),
}

check = Checker(
    density=agrees(density, density_cases, slips=DENSITY_SLIPS),
    heights=equals(
        HEIGHTS,
        atol=0.001,
        slips=HEIGHT_SLIPS,
        hint="A probability of 1 is spread over the parallelogram's area.",
    ),
    unbend=agrees(unbend, plane_cases, slips=UNBEND_SLIPS),
    log_density=agrees(log_density, plane_cases, slips=LOG_DENSITY_SLIPS),
    peak=equals(
        {"x1": -0.5, "x2": 0.25},
        atol=0.006,
        slips=PEAK_SLIPS,
        hint="Write the log density in terms of z, find the best z, and then bend it.",
    ),
)
