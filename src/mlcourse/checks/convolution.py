"""Checks for the warmup on convolution."""

from itertools import product
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from numpy.typing import NDArray

from mlcourse.checks import (
    Cases,
    Checker,
    Wrong,
    agrees,
    call,
    equals,
    numbers,
    require,
    satisfies,
)

Array = NDArray[np.float64]

PICTURE = np.array([[1.0, 2, 0, 1], [0, 3, 1, 2], [2, 1, 4, 0]])
KERNEL = np.array([[1.0, 0, 0], [0, 2, -1], [0, 0, 0]])


def to_grey(picture: Array) -> Array:
    return picture[:, :, :3] @ np.array([0.2989, 0.5870, 0.1140])


def grey_cases(rng: Generator) -> Cases:
    yield {"picture": np.array([[[0.0, 0, 0], [1, 1, 1], [1, 0, 0]]])}
    for shape in [(3, 3, 3), (2, 5, 3), (4, 2, 4)]:
        yield {"picture": rng.random(shape).round(2)}


def judge_to_grey(answer: Any) -> str | None:
    """The starter ignores its input, which a wrong shape alone would not explain."""
    black = call(answer, {"picture": np.zeros((2, 2, 3))})
    white = call(answer, {"picture": np.ones((2, 2, 3))})
    require(
        np.ndim(black) != 2 or not np.array_equal(black, white),
        "A black picture and a white one give the same result. "
        "Which picture does the function read?",
    )
    slips = {"That is a negative, with 1 for black.": lambda X: 1 - to_grey(X)}
    return agrees(to_grey, grey_cases, slips=slips, atol=0.001)(answer)


def rows_out(h: int, k: int, p: int) -> int:
    return h + 2 * p - k + 1


def size_cases(_: Generator) -> Cases:
    for h, k, p in [(3, 3, 0), (10, 3, 2), (10, 5, 4), (32, 1, 0), (7, 4, 2)]:
        yield {"h": h, "k": k, "p": p}


def padding_cases(_: Generator) -> Cases:
    return [{"k": k} for k in (3, 1, 5, 7, 11)]


def cross_correlate(X: Array, K: Array) -> Array:
    """Slide the kernel over X, with no padding and without flipping it."""
    return (sliding_window_view(X, K.shape) * K).sum(axis=(2, 3))


def slide_cases(rng: Generator) -> Cases:
    yield {"X": np.arange(12.0).reshape(3, 4) ** 2, "K": np.arange(9.0).reshape(3, 3)}
    for h, w, k in [(5, 5, 3), (9, 6, 5), (2, 4, 1), (7, 10, 7)]:
        yield {"X": rng.normal(size=(h, w)), "K": rng.normal(size=(k, k))}


def fits_some_padding(S: Array, X: Array, K: Array) -> bool:
    """The shape of S says how many zeros were added, but not on which sides."""
    rows, columns = np.subtract(S.shape, cross_correlate(X, K).shape)
    for top, left in product(range(rows + 1), range(columns + 1)):
        padded = np.pad(X, [(top, rows - top), (left, columns - left)])
        if np.allclose(S, cross_correlate(padded, K), rtol=1e-4, atol=1e-4):
            return True
    return False


def is_cross_correlation(result: Any, X: Array, K: Array) -> None:
    shape, unpadded = np.shape(result), cross_correlate(X, K)
    require(
        len(shape) == 2 and min(np.subtract(shape, unpadded.shape)) >= 0,
        f"Even with no padding the result has shape {unpadded.shape}, "
        f"but yours has shape {shape}.",
    )
    S = numbers(result, shape)
    if fits_some_padding(S, X, K):
        return
    require(
        not fits_some_padding(S, X, np.flip(K)),
        "It flips the kernel (half a turn), as SciPy does. Slide it as it is.",
    )
    raise Wrong(
        f"No padding with zeros gives this result:\n{S.round(3)}\n"
        f"The places where the whole kernel fits should give\n{unpadded.round(3)}"
    )


def is_asymmetric_kernel(answer: Any) -> None:
    K = numbers(answer, (3, 3), "The answer")
    require(
        not np.allclose(K, np.flip(K)),
        "Sliding and SciPy's convolution give the same result with this kernel.",
    )
    require(
        abs(K.sum()) < 0.01 * abs(K).sum(),
        f"Its weights should add up to zero, but they add up to {K.sum():.3g}.",
    )


BY_HAND_SLIPS = {
    "That drops a minus sign. One of the weights is negative.": (
        cross_correlate(PICTURE, np.abs(KERNEL))
    ),
}
ROWS_SLIPS = {
    "That is one row too few. A filter as tall as the picture still fits once.": (
        lambda h, k, p: rows_out(h, k, p) - 1
    ),
    "That pads one side. The frame goes both above and below the picture.": (
        lambda h, k, p: rows_out(h, k, p) - p
    ),
}
PADDING_SLIPS = {
    "With that much padding, the filter in a corner covers nothing but zeros.": (
        lambda k: (k // 2, k)
    ),
    "That counts two sides together, but p is the padding on each side.": (
        lambda k: (k - 1, 2 * (k - 1))
    ),
    "Padding is a whole number of rows, and k is odd.": lambda k: (k / 2, k - 1),
}
TURNED_SLIPS = {
    "That is part B again. Turn the filter before you slide it.": (
        cross_correlate(PICTURE, KERNEL)
    ),
    "That turns the picture. Leave it as it is, and turn the filter.": (
        cross_correlate(np.flip(PICTURE), KERNEL)
    ),
}

check = Checker(
    to_grey=judge_to_grey,
    by_hand=equals(
        cross_correlate(PICTURE, KERNEL),
        slips=BY_HAND_SLIPS,
        hint="Give a list of rows, with an entry for each place where all of K fits.",
    ),
    rows_out=agrees(rows_out, size_cases, slips=ROWS_SLIPS),
    paddings=agrees(
        lambda k: (k // 2, k - 1),
        padding_cases,
        slips=PADDING_SLIPS,
        parts=("the padding that keeps the size", "the largest padding"),
    ),
    slide=satisfies(is_cross_correlation, slide_cases),
    turned=equals(
        cross_correlate(PICTURE, np.flip(KERNEL)),
        slips=TURNED_SLIPS,
        hint="Give a list of rows. Half a turn reverses both the rows and the columns.",
    ),
    telling=is_asymmetric_kernel,
)
