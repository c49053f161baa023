"""Checks for assignment 7, on deep generators."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from scipy import integrate, stats
from torch import Tensor, nn
from torch.distributions import Normal, kl_divergence

from mlcourse.attention import SelfAttention, attention_weights
from mlcourse.checks import (
    Cases,
    Checker,
    Hidden,
    agrees,
    call,
    equals,
    expect,
    require,
)
from mlcourse.checks._sigma_points import sigma_points
from mlcourse.checks.own_work import own_work
from mlcourse.vae import VAE, Static

ATTENTION = (
    "mlcourse.attention",
    "torch.nn.functional.scaled_dot_product_attention",
    "torch.nn.functional.multi_head_attention_forward",
)
MIXING, NOISE = np.array([[1.0, 0.5], [1.0, -0.5], [0.7, 0.0]]), 0.8


def linear_vae(k: int, error: float = 0.0) -> VAE:
    """Probabilistic PCA. With no error, its encoder gives the exact posterior."""
    W = torch.tensor(MIXING[:, :k])  # its columns are orthogonal
    precision = 1 + W.square().sum(dim=0) / NOISE**2
    encoder, decoder = nn.Linear(1, 1), nn.Linear(1, 1, bias=False)
    means = (W / precision / NOISE**2).T
    encoder.weight = nn.Parameter(torch.cat([means, error * W.T / 20]))
    bias = torch.cat([torch.zeros(k), -precision.log() / 2])
    encoder.bias, decoder.weight = nn.Parameter(bias + error), nn.Parameter(W)
    return VAE(encoder, nn.Sequential(decoder, Static(NOISE)), k).double()


def evidence(X: Any, k: int) -> Any:
    W = MIXING[:, :k]
    return stats.multivariate_normal(cov=W @ W.T + NOISE**2 * np.eye(3)).logpdf(X)


def passes_gradcheck(bound: Any, vae: VAE, X: Tensor, epsilon: Tensor) -> bool:
    X = X.clone().requires_grad_()
    return bound(vae, X, epsilon).requires_grad and torch.autograd.gradcheck(
        lambda X: bound(vae, X, epsilon), X, atol=1e-4, raise_exception=False
    )


def is_the_importance_bound(answer: Any) -> None:
    """Tests it on a linear VAE, whose evidence and posterior have closed forms."""

    def run(vae: VAE, X: Any, epsilon: Any, through: Any = None) -> Any:
        return call(answer, {"vae": vae, "X": X, "epsilon": epsilon}, through, True)

    rng = np.random.default_rng(0)
    X = rng.normal(size=(4, 3))
    for N, scale in [(1, 1), (4, 1), (7, 100)]:
        got = run(linear_vae(2), scale * X, rng.normal(size=(N, 4, 2)))
        rows = "improbable rows" if scale > 1 else "rows"
        what = f"With a perfect encoder, N = {N} and 4 {rows}, the result"
        expect(got, evidence(scale * X, 2), what)

    poor, first = linear_vae(2, error=0.5), torch.tensor(X[:1])
    q, posterior = (Normal(*vae.encode(first)) for vae in (poor, linear_vae(2)))
    got = run(poor, X[[0] * 4], sigma_points(np.zeros(2), np.eye(2))[None])
    bound = evidence(X[0], 2) - kl_divergence(q, posterior).sum().item()
    expect(np.mean(got), bound, "With a poor encoder and N = 1, the mean over draws")

    even = stats.norm.ppf((np.arange(2000) + 0.5) / 2000)
    got = run(linear_vae(1, error=0.5), X, np.tile(even[:, None, None], (1, 4, 1)))
    what = "With a poor encoder and N = 2,000, the result"
    expect(got, evidence(X, 1), what, atol=0.005)

    smooth = run(poor, X, rng.normal(size=(3, 4, 2)), passes_gradcheck)
    require(smooth, "Its values are right, but not its gradient. Detach nothing.")


def attend_cases(rng: Generator) -> Cases:
    for stack, new, T, d, window in [
        ((), 2, 2, 1, 2),
        ((), 1, 3, 2, 3),
        ((), 3, 3, 3, 2),
        ((2, 3), 2, 6, 4, 3),
        ((2,), 4, 5, 2, 100),
        ((), 3, 4, 2, 1),
    ]:
        Q, K, V = (rng.normal(size=(*stack, rows, d)) for rows in (new, T, T))
        yield {"Q": 2 * Q, "K": K, "V": V, "window": window}


def one_query_at_a_time(Q: Any, K: Any, V: Any, window: int) -> Tensor:
    """The lecture's attention, given only the positions in each query's window."""
    Q, K, V = map(torch.tensor, (Q, K, V))
    rows = []
    for query in Q.flip(-2).split(1, dim=-2):
        keys, values = K[..., -window:, :], V[..., -window:, :]
        weights = attention_weights(query.expand_as(keys), keys)[..., -1:, :]
        rows.append(weights @ values)
        K, V = K[..., :-1, :], V[..., :-1, :]
    return torch.cat(rows[::-1], dim=-2)


def cache_cases(rng: Generator) -> Cases:
    for B, width, heads, pieces, window in [
        (1, 2, 1, [3], 10),
        (2, 8, 2, [5], 10),
        (1, 4, 1, [1, 1, 1], 10),
        (2, 12, 3, [3, 1, 4], 10),
        (2, 8, 2, [6, 1, 1, 3, 1, 1, 9], 4),
        (1, 4, 2, [1, 2, 1], 1),
    ]:
        layer = SelfAttention(width, heads).double().requires_grad_(False)
        X = 3 * rng.normal(size=(B, sum(pieces), width))
        yield {"layer": layer, "X": X, "pieces": pieces, "window": window}


def count_elements(cache: Any) -> int:
    if isinstance(cache, Tensor):
        return cache.numel()
    if isinstance(cache, tuple | list | deque):
        return sum(map(count_elements, cache))
    if isinstance(cache, Mapping):
        return sum(map(count_elements, cache.values()))
    names = [*getattr(cache, "__dict__", ()), *getattr(cache, "__slots__", ())]
    return sum(count_elements(getattr(cache, name, None)) for name in names)


def in_pieces(read: Any, layer: Any, X: Tensor, pieces: list[int], window: int) -> Any:
    projected: list[int] = []
    outputs, cache = [], None
    layer.project.register_forward_pre_hook(lambda _, x: projected.append(x[0].numel()))
    for piece in X.split(pieces, dim=1):
        result = read(layer, piece, cache, window)
        is_pair = isinstance(result, tuple | list) and len(result) == 2
        require(is_pair, "Return output, cache.")
        output, cache = result
        outputs.append(output)
        small = count_elements(cache) <= 2 * window * X[:, 0].numel() + 2
        require(small, "The cache holds more than a window's keys and values.")
    require(
        sum(projected) == X.numel(), "Put each position through layer.project once."
    )
    return torch.cat(outputs, dim=1)


def without_cache(
    layer: SelfAttention, X: Any, pieces: list[int], window: int
) -> Tensor:
    """The lecture's layer, run again on the window that ends at each position."""
    starts = [torch.tensor(X[:, : t + 1]) for t in range(X.shape[1])]
    return torch.stack([layer(start[:, -window:])[:, -1] for start in starts], dim=1)


def is_heun(answer: Any) -> None:
    """Tests two ODEs, on which Heun's method is the trapezoid rule or a Taylor step."""
    X = np.array([[1.0, -2.0], [0.5, 3.0], [0.0, 1.0]])

    def run(velocity: Any, levels: Any) -> Any:
        calls: list[Tensor] = []

        def denoiser(X: Tensor, sigma: Tensor) -> Tensor:
            shaped = np.shape(sigma) == (len(X), 1)
            require(shaped, "A denoiser takes its levels as a column, of shape (n, 1).")
            calls.append(sigma)
            return X - sigma * velocity(X, sigma)

        inputs = {"denoiser": denoiser, "X": X, "levels": levels}
        result, most = call(answer, inputs, tensors=True), 2 * (len(levels) - 1)
        require(len(calls) <= most, f"It makes {len(calls)} calls, not {most}.")
        return result

    for levels in map(np.array, [[2.0, 1.0], [3.0, 2.5, 1.0, 0.2]]):
        given = f"With levels {levels.tolist()} and a velocity that depends only on"
        area = integrate.trapezoid(levels**2, levels)
        expect(run(lambda X, s: s**2, levels), X + area, f"{given} σ, the result")
        series = np.polyval([1 / 2, 1, 1], 0.7 * np.diff(levels))  # of the exponential
        got = run(lambda X, s: 0.7 * X, levels)
        expect(got, X * series.prod(), f"{given} X, the result")


check = Checker(
    bounds=equals(
        {
            "one draw": Hidden("3858a344b1809cb8", atol=0.006),
            "two draws": Hidden("5916ac7d495f81f5", atol=0.006),
            "evidence": Hidden("b474237f08378269", atol=0.006),
        },
        hint="List the equally likely draws, and take the log of each mean weight.",
    ),
    importance_bound=own_work(
        is_the_importance_bound,
        "mlcourse.vae.VAE.terms",
        "mlcourse.vae.VAE.loss",
        "mlcourse.vae.VAE.log_density",
    ),
    sizes=equals(
        {
            "cache": Hidden("3165603733a78d48", atol=0.1),
            "reach": Hidden("b96cc565af5ebbfd", atol=0.1),
        },
        hint="Every block has keys and values. A window includes its own position.",
    ),
    attend=own_work(
        agrees(one_query_at_a_time, attend_cases, tensors=True), *ATTENTION
    ),
    read=own_work(
        agrees(without_cache, cache_cases, through=in_pieces, tensors=True), *ATTENTION
    ),
    landings=equals(
        {
            "exact": Hidden("dc626f8aacf20e7a", atol=0.003),
            "plain": Hidden("0791dd1a83d074b5", atol=0.003),
            "heun": Hidden("71e556942f892364", atol=0.003),
        },
        hint="The level falls, so σ′ − σ is negative.",
    ),
    heun=own_work(is_heun, "mlcourse.diffusion", "scipy.integrate"),
)
