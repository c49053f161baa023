"""Checks for assignment 6, on Gaussian frogs."""

from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from scipy.stats import multivariate_normal
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.linear_model import LinearRegression
from torch.distributions import Normal

from mlcourse.checks import (
    Cases,
    Checker,
    Hidden,
    agrees,
    equals,
    expect,
    numbers,
    require,
    satisfies,
)
from mlcourse.checks._memory import without_square_matrix
from mlcourse.checks._sigma_points import Array, sigma_points
from mlcourse.checks.own_work import SKLEARN_MODELS, own_work

LIBRARIES = "mlcourse.factors", "mlcourse.pca", *SKLEARN_MODELS


def shrinkage_cases(rng: Generator) -> Cases:
    yield {"X": np.array([[0.0, 1.0], [4.0, 0.0], [8.0, 2.0], [2.0, 1.5]])}
    for n, d in [(40, 3), (6, 6), (5, 30)]:
        yield {"X": 3 + rng.normal(size=(n, d)) @ rng.normal(size=(d, d))}
    yield {
        "X": np.array([[2.0, 0.0], [-2.0, 0.0], [0.0, 2.1], [0.0, -2.1]])
    }  # isotropic


def with_missing_values(rng: Generator, n: int, d: int) -> dict[str, Any]:
    """Rows with NaN in their gaps. Every row and every column has something left."""
    seen = (rng.random((n, d)) < 0.5) | (np.arange(n)[:, None] == np.arange(d) % n)
    seen[np.arange(n), np.arange(n) % d] = True
    X = np.where(seen, 2 * rng.normal(size=(n, d)), np.nan)
    return {"X": X, "seen": seen, "mean": rng.normal(size=d)}


def factor_case(rng: Generator, n: int, d: int, k: int) -> dict[str, Any]:
    noise = np.array(rng.uniform(0.2, 0.7))  # becomes a tensor, as on the page
    return with_missing_values(rng, n, d) | {
        "W": rng.normal(size=(d, k)),
        "noise": noise,
    }


def factor_cases(rng: Generator) -> Cases:
    sizes = [(2, 3, 1), (3, 3, 3), (1, 4, 2), (6, 9, 2)]
    return [factor_case(rng, *size) for size in sizes]


def regress(points: Array, known: Any, values: Array) -> tuple[Array, Array]:
    """Predictions of every column from some, and the covariance of their errors."""
    line = LinearRegression().fit(points[:, known], points)
    errors = points - line.predict(points[:, known])
    return line.predict(values), errors.T @ errors / len(points)


def by_regression(X: Array, seen: Any, mean: Array, W: Array, noise: Array) -> Any:
    """The posterior, by regressing the factors on the pixels that they generate."""
    d, k = W.shape
    Z, epsilon = np.split(sigma_points(np.zeros(k + d), np.eye(k + d)), [k], axis=1)
    pixels, rows = mean + Z @ W.T + noise**0.5 * epsilon, []
    for x, known in zip(X, seen, strict=True):
        m, C = regress(np.c_[Z, pixels], k + np.flatnonzero(known), x[None, known])
        spread = np.cov(pixels[:, known], rowvar=False, bias=True)
        log_p = multivariate_normal(mean[known], spread).logpdf(x[known])
        rows.append((m[0, :k], C[:k, :k], log_p))
    return tuple(np.array(part) for part in zip(*rows, strict=True))


def posterior_case(rng: Generator, n: int, d: int, k: int) -> dict[str, Any]:
    A = rng.normal(size=(n, k, k))
    C = A @ A.transpose(0, 2, 1) + 0.1 * np.eye(k)
    return with_missing_values(rng, n, d) | {"M": rng.normal(size=(n, k)), "C": C}


def posterior_cases(rng: Generator) -> Cases:
    return [posterior_case(rng, *size) for size in [(3, 2, 1), (4, 4, 4), (12, 5, 2)]]


def is_stationary(
    result: Any, X: Any, seen: Any, mean: Any, M: Array, C: Array
) -> None:
    """The gradient of the expected log-likelihood must be zero at the result."""
    require(isinstance(result, tuple | list) and len(result) == 2, "Return W, noise.")
    W = torch.tensor(numbers(result[0], (len(mean), M.shape[1]), "W")).requires_grad_()
    noise = torch.tensor(numbers(result[1], (), "noise")).requires_grad_()
    require(noise > 0, "The noise is a variance, and must be above 0.")
    total = torch.zeros(())
    for x, known, m, c in zip(X - mean, seen, M, C, strict=True):
        pixels = Normal(torch.tensor(sigma_points(m, c)) @ W[known].T, noise.sqrt())
        total = total + pixels.log_prob(torch.tensor(x[known])).sum(1).mean()
    gradients = torch.autograd.grad(total, [W, noise])
    for name, gradient in zip(["W", "noise"], gradients, strict=True):
        message = f"A small change in {name} would raise the expected log-likelihood."
        require(gradient.abs().max() < 1e-3, message)


def gaussian_cases(rng: Generator) -> Cases:
    for n, pattern in [
        (1, [1, 0]),
        (2, [1, 1, 0, 0]),
        (5, [0, 1, 0, 1, 0]),
        (3, [1, 0, 1]),
    ]:
        d, seen = len(pattern), np.array(pattern, bool)
        A, X = rng.normal(size=(d, d)), np.where(seen, rng.normal(size=(n, d)), np.nan)
        Sigma = A @ A.T + 0.3 * np.eye(d)
        yield {"X": X, "seen": seen, "mean": rng.normal(size=d), "Sigma": Sigma}


def conditional(X: Array, seen: Any, mean: Array, Sigma: Array) -> tuple[Array, Array]:
    guesses, V = regress(sigma_points(mean, Sigma), seen, X[:, seen])
    return guesses, np.sqrt(V.diagonal())


def completions(complete: Any, X: Any, seen: Any, mean: Any, Sigma: Any) -> Any:
    """Every row of X, completed once from each sigma point."""
    drawn = sigma_points(np.asarray(mean), np.asarray(Sigma))
    rows = np.repeat(np.asarray(X), len(drawn), axis=0), np.tile(drawn, (len(X), 1))
    many, draws = (X.new_tensor(a) if torch.is_tensor(X) else a for a in rows)
    return complete(many, seen, Sigma, draws)


def are_conditional_draws(
    result: Any, X: Array, seen: Any, mean: Array, Sigma: Array
) -> None:
    n, d = X.shape
    draws = numbers(result, (n * 2 * d, d)).reshape(n, 2 * d, d)
    kept = np.allclose(draws[..., seen], X[:, None, seen], atol=1e-4)
    require(kept, "The seen pixels should stay as they are.")
    guesses, V = regress(sigma_points(mean, Sigma), seen, X[:, seen])
    expect(draws.mean(axis=1), guesses, "The mean of each row's completions")
    for row in draws:
        expect(np.cov(row.T, bias=True), V, "The covariance of a row's completions")


check = Checker(
    new_weight=equals(
        Hidden("d7b0cec4c2ca7dff", atol=0.0005),
        hint="Only one of the two terms depends on n. How?",
    ),
    shrinkage_weight=without_square_matrix(
        own_work(
            agrees(ledoit_wolf_shrinkage, shrinkage_cases, tensors=True), *LIBRARIES
        ),
        lambda d: {"X": np.random.default_rng(0).normal(size=(4, d))},
    ),
    infer=without_square_matrix(
        own_work(agrees(by_regression, factor_cases, tensors=True), *LIBRARIES),
        lambda d: factor_case(np.random.default_rng(0), 3, d, 2),
    ),
    refit=without_square_matrix(
        own_work(satisfies(is_stationary, posterior_cases, tensors=True), *LIBRARIES),
        lambda d: posterior_case(np.random.default_rng(0), 3, d, 2),
    ),
    condition=own_work(agrees(conditional, gaussian_cases, tensors=True), *LIBRARIES),
    complete=own_work(
        satisfies(
            are_conditional_draws, gaussian_cases, through=completions, tensors=True
        ),
        *LIBRARIES,
    ),
)
