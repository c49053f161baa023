"""Checks for the warmup on priors and posteriors."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mlcourse.checks import Cases, Checker, agrees, equals

Array = NDArray[np.float64]


def joint(grid: Array, prior: Array, heads: int, tails: int) -> Array:
    return prior * grid**heads * (1 - grid) ** tails


def posterior(grid: Array, prior: Array, heads: int, tails: int) -> Array:
    product = joint(grid, prior, heads, tails)
    return product / product.sum()


def posterior_cases(rng: Generator) -> Cases:
    grid, prior = np.array([0.25, 0.5]), np.array([0.8, 0.2])
    yield {"grid": grid, "prior": prior, "heads": 1, "tails": 0}
    for size, heads, tails in [(5, 2, 7), (3, 0, 0), (40, 12, 3), (4, 0, 2)]:
        grid, prior = np.sort(rng.uniform(size=size)), rng.dirichlet(np.ones(size))
        yield {"grid": grid, "prior": prior, "heads": heads, "tails": tails}


def predict_cases(rng: Generator) -> Cases:
    yield {"grid": np.array([0.25, 0.5]), "belief": np.array([0.8, 0.2])}
    for size in [1, 5, 40]:
        grid = np.sort(rng.uniform(size=size))
        yield {"grid": grid, "belief": rng.dirichlet(np.ones(size))}


BAG, BEFORE, EVEN = np.array([0.5, 1.0]), np.array([0.9, 0.1]), np.array([0.5, 0.5])
AFTER = posterior(BAG, BEFORE, heads=3, tails=0)

TWO_HEADED_SLIPS = {
    "That is still the prior. Weigh it against a fair coin's chance of three heads.": (
        BEFORE[1]
    ),
    "That treats the two kinds of coin as equally common. In this bag they are not.": (
        posterior(BAG, EVEN, heads=3, tails=0)[1]
    ),
    "That is the probability that you hold a fair coin.": AFTER[0],
}
FOURTH_HEAD_SLIPS = {
    "That is the forecast before any toss. Three heads have changed your belief.": (
        BAG @ BEFORE
    ),
    "That uses only the fair coin, but you may be holding the other.": BAG[0],
}
POSTERIOR_SLIPS = {
    "These are in the right proportions, but they do not add up to 1.": joint,
    "That leaves out the prior, so every candidate starts equally likely.": (
        lambda grid, prior, heads, tails: posterior(grid, 1 + 0 * prior, heads, tails)
    ),
    "That counts only the heads. Each tail is evidence too.": (
        lambda grid, prior, heads, tails: posterior(grid, prior, heads, 0)
    ),
}
PREDICT_SLIPS = {
    "That uses only the favourite (the MAP estimate). Average over all candidates.": (
        lambda grid, belief: grid[belief.argmax()]
    ),
    "That divides by the number of candidates, but the beliefs already add up to 1.": (
        lambda grid, belief: grid @ belief / len(grid)
    ),
}

check = Checker(
    two_headed=equals(
        AFTER[1],
        atol=0.001,
        slips=TWO_HEADED_SLIPS,
        hint="Multiply each prior by its likelihood, and divide by the total of both.",
    ),
    fourth_head=equals(
        BAG @ AFTER,
        atol=0.001,
        slips=FOURTH_HEAD_SLIPS,
        hint="Weight each coin's chance of heads by its posterior probability.",
    ),
    posterior=agrees(posterior, posterior_cases, slips=POSTERIOR_SLIPS),
    predict=agrees(np.dot, predict_cases, slips=PREDICT_SLIPS),
)
