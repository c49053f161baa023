"""Checks for the warmup on a map of the digits."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mlcourse.checks import Cases, Checker, agrees, equals


def distances(P: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.sqrt(((P[:, None] - P) ** 2).sum(axis=2))


def cases(rng: Generator) -> Cases:
    yield {"P": np.array([[0.0, 0.0], [3.0, 4.0], [3.0, 0.0]])}
    for n, d in [(10, 2), (4, 7), (3, 3), (1, 2)]:
        yield {"P": rng.normal(size=(n, d))}


DISTANCE_SLIPS = {
    "Those are the squares of the distances.": lambda P: distances(P) ** 2,
    "That is Manhattan distance, along the axes. Euclidean goes in a straight line.": (
        lambda P: np.abs(P[:, None] - P).sum(axis=2)
    ),
}
RATIO_SLIPS = {
    "That compares the squares of the lengths.": 2,
    "That is upside down. The longest distance goes on top.": 2**-0.5,
}

check = Checker(
    distances=agrees(distances, cases, slips=DISTANCE_SLIPS),
    square_ratio=equals(
        2**0.5, atol=0.01, slips=RATIO_SLIPS, hint="Compare a diagonal with a side."
    ),
    dimensions_for_ten=equals(
        9,
        slips={"That is enough for four digits. Now place all ten.": 3},
        hint="Two points fit on a line, and three in a plane. Carry on.",
    ),
)
