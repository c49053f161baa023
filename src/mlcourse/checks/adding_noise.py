"""Checks for the warmup on adding noise and taking it off."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mlcourse.checks import (
    Cases,
    Checker,
    agrees,
    equals,
    expect,
    numbers,
    require,
    satisfies,
)

Array = NDArray[np.float64]


def noise_cases(rng: Generator) -> Cases:
    for d, sigma in [(2, 3.0), (1, 0.5), (4, 0.1)]:
        yield {"X": rng.integers(5, size=(20_000, d)) * 1.0, "sigma": sigma, "rng": rng}


def has_noise(result: Any, X: Array, sigma: float, _: Generator) -> None:
    """The noise is random, so allow its moments five standard errors or more."""
    noise = numbers(result, X.shape) - X
    mean, spread = noise.mean(axis=0), noise.std(axis=0)
    require(
        not noise.any() or not np.allclose(noise, noise[0], atol=1e-5),
        "Each entry needs its own draw of the noise, but the rows share theirs.",
    )
    require(
        not np.allclose(spread, sigma**2, rtol=0.03),
        "That scales the noise by the variance, but sigma is a standard deviation.",
    )
    expect(mean, 0 * mean, "The mean of the noise in each column", atol=0.05 * sigma)
    expect(spread, 0 * spread + sigma, "Its standard deviation", rtol=0.03)
    unit = noise / sigma
    require(
        np.allclose(unit.T @ unit / len(X), np.eye(X.shape[1]), atol=0.07),
        "Each entry needs its own draw of the noise, but the columns share theirs.",
    )
    require(abs(np.mean(unit**4) - 3) < 0.5, "The noise is not normal.")


def best_share(s: float, sigma: float) -> float:
    return s**2 / (s**2 + sigma**2)


def share_cases(rng: Generator) -> Cases:
    yield {"s": 2.0, "sigma": 1.0}
    for s, sigma in rng.uniform(0.1, 5, size=(5, 2)).tolist():
        yield {"s": s, "sigma": sigma}


def exponents(x: Array, sigma: float, examples: Array) -> Any:
    return -((examples - x) ** 2).sum(axis=1) / (2 * sigma**2)


def weighted_mean(logs: Array, examples: Array) -> Any:
    weights = np.exp(logs)
    return weights @ examples / weights.sum()


def denoise(x: Array, sigma: float, examples: Array) -> Any:
    logs = exponents(x, sigma, examples)
    return weighted_mean(logs - logs.max(), examples)


def denoise_cases(rng: Generator) -> Cases:
    pair = np.array([[-1.0], [1.0]])
    yield {"x": np.array([2.0]), "sigma": 3.0, "examples": pair}
    for n, d, sigma in [(5, 2, 0.7), (3, 3, 1.5), (1, 4, 1.0), (6, 20, 4.0)]:
        examples = rng.normal(size=(n, d))
        yield {"x": rng.normal(size=d), "sigma": sigma, "examples": examples}
    yield {"x": np.array([0.5]), "sigma": 0.01, "examples": pair}  # exp underflows


def lower_noise(x: Array, guess: Array, sigma: float, lower: float) -> Array:
    return guess + lower / sigma * (x - guess)


def lower_cases(rng: Generator) -> Cases:
    yield {"x": np.array([11.0]), "guess": np.array([1.0]), "sigma": 5.0, "lower": 3.0}
    for d, sigma, lower in [(2, 1.0, 0.8), (5, 0.3, 0.1), (3, 2.0, 0.0)]:
        x, guess = rng.normal(size=(2, d))
        yield {"x": x, "guess": guess, "sigma": sigma, "lower": lower}


SHARE_SLIPS = {
    "That uses standard deviations, but a squared error is made of variances.": (
        lambda s, sigma: best_share(s**0.5, sigma**0.5)
    ),
    "That is the share to throw away. With no noise, you would keep all of it.": (
        lambda s, sigma: 1 - best_share(s, sigma)
    ),
    "That gives the guesses the variance of x, which is not the least error.": (
        lambda s, sigma: best_share(s, sigma) ** 0.5
    ),
}
DENOISE_SLIPS = {
    "The exponents are twice what they should be. Look again at their denominator.": (
        lambda x, sigma, examples: denoise(x, sigma / 2**0.5, examples)
    ),
    "That treats sigma as a variance, but it is a standard deviation.": (
        lambda x, sigma, examples: denoise(x, sigma**0.5, examples)
    ),
    "Every exponential rounds to zero, which leaves 0 / 0. Shift the exponents.": (
        lambda x, sigma, examples: weighted_mean(
            exponents(x, sigma, examples), examples
        )
    ),
}
LOWER_SLIPS = {
    "That takes x − guess for ε, but it is ε scaled by the old noise level.": (
        lambda x, guess, sigma, lower: lower_noise(x, guess, 1, lower)
    ),
    "That takes off noise of level `lower`, which is how much should be left.": (
        lambda x, guess, sigma, lower: lower_noise(x, guess, sigma, sigma - lower)
    ),
    "That shrinks the whole of x. Only its noise should shrink.": (
        lambda x, guess, sigma, lower: lower_noise(x, 0 * guess, sigma, lower)
    ),
}

check = Checker(
    add_noise=satisfies(has_noise, noise_cases),
    second_dose=equals(
        1.2,
        atol=0.005,
        slips={"That is its variance. A level is a standard deviation.": 1.2**2},
        hint="It is the variances that add.",
    ),
    best_share=agrees(best_share, share_cases, slips=SHARE_SLIPS),
    denoise=agrees(denoise, denoise_cases, slips=DENOISE_SLIPS),
    lower_noise=agrees(lower_noise, lower_cases, slips=LOWER_SLIPS),
)
