"""Checks for the warmup on attention."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mlcourse.checks import Cases, Checker, agrees, equals

Array = NDArray[np.float64]


def naive_softmax(S: Array) -> Array:
    """The softmax as it is defined, which overflows on large scores."""
    powers = np.exp(S)
    return np.array(powers / powers.sum(axis=1, keepdims=True))


def softmax(S: Array) -> Array:
    return naive_softmax(S - S.max(axis=1, keepdims=True))


def softmax_cases(rng: Generator) -> Cases:
    yield {"S": np.log([[1.0, 3.0], [2.0, 2.0]])}
    for shape in [(1, 4), (3, 3), (5, 2)]:
        yield {"S": rng.normal(size=shape)}
    yield {"S": np.array([[1000.0, 1001.0], [-1000.0, -1002.0]])}


def scores(Q: Array, K: Array) -> Array:
    return Q @ K.T / np.sqrt(K.shape[1])


def attend(Q: Array, K: Array, V: Array) -> Array:
    return softmax(scores(Q, K)) @ V


def attend_cases(rng: Generator) -> Cases:
    Q = np.array([[1.0, 0.0], [0.0, 0.0]])
    yield {"Q": Q, "K": np.eye(2), "V": np.array([[10.0], [20.0]])}
    for m, T, d, e in [(3, 3, 3, 3), (1, 5, 4, 2), (6, 2, 3, 5)]:
        Q, K, V = (rng.normal(size=shape) for shape in [(m, d), (T, d), (T, e)])
        yield {"Q": Q, "K": K, "V": V}


def attend_causally(Q: Array, K: Array, V: Array) -> Array:
    """By the definition: each query is shown only the keys and values so far."""
    rows = [attend(Q[t : t + 1], K[: t + 1], V[: t + 1]) for t in range(len(Q))]
    return np.concatenate(rows)


def causal_cases(rng: Generator) -> Cases:
    yield {"Q": np.ones((2, 1)), "K": np.ones((2, 1)), "V": np.array([[10.0], [20.0]])}
    for T, d, e in [(3, 3, 3), (1, 4, 2), (6, 2, 5)]:
        Q, K, V = (rng.normal(size=shape) for shape in [(T, d), (T, d), (T, e)])
        yield {"Q": Q, "K": K, "V": V}


KEYS = np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
VALUES = np.array([11.0, 44.0, 22.0])
WEIGHTS = softmax(np.log([[2, 3]]) @ KEYS.T)[0]

WEIGHT_SLIPS = {
    "The third score is a sum of logarithms, which is not the logarithm of the sum.": (
        softmax(np.log([[2, 3, 2 + 3]]))[0]
    ),
}
SOFTMAX_SLIPS = {
    "That makes each column add up to 1. It should be each row.": (
        lambda S: softmax(S.T).T
    ),
    "The exponentials overflow or round to zero. Shift the scores first.": (
        naive_softmax
    ),
    "One shift for the whole matrix rounds a low row to zero. Each needs its own.": (
        lambda S: naive_softmax(S - S.max())
    ),
}
ATTEND_SLIPS = {
    "That does not divide the scores by √d, where a key has d entries.": (
        lambda Q, K, V: attend(Q * np.sqrt(K.shape[1]), K, V)
    ),
    "That divides the scores by d, and not by its square root.": (
        lambda Q, K, V: attend(Q / np.sqrt(K.shape[1]), K, V)
    ),
    "That scales by the number of keys, but d is the number of entries in each.": (
        lambda Q, K, V: attend(Q * np.sqrt(K.shape[1] / len(K)), K, V)
    ),
}
CAUSAL_SLIPS = {
    "That gives later positions a score of 0, which still earns them some weight.": (
        lambda Q, K, V: softmax(np.tril(scores(Q, K))) @ V
    ),
    "That masks later positions after the softmax, so a row no longer sums to 1.": (
        lambda Q, K, V: np.tril(softmax(scores(Q, K))) @ V
    ),
    "That hides the earlier positions, and reads the later ones.": (
        lambda Q, K, V: attend_causally(Q[::-1], K[::-1], V[::-1])[::-1]
    ),
}

check = Checker(
    weights=equals(
        WEIGHTS,
        atol=0.006,
        slips=WEIGHT_SLIPS,
        hint="Take e to the power of each score, and divide by the total.",
    ),
    blend=equals(
        WEIGHTS @ VALUES,
        atol=0.1,
        hint="Multiply each value by its weight, and add up.",
    ),
    softmax=agrees(softmax, softmax_cases, slips=SOFTMAX_SLIPS),
    attend=agrees(attend, attend_cases, slips=ATTEND_SLIPS),
    attend_causally=agrees(attend_causally, causal_cases, slips=CAUSAL_SLIPS),
)
