import math
from collections import deque
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import softmax
from torch.distributions import Independent, Normal


def bound_by_loop(vae, X, epsilon):
    q, log_weights = Independent(Normal(*vae.encode(X)), 1), []
    for draw in epsilon:
        Z = q.mean + q.stddev * draw
        joint = vae.decoder(Z).log_prob(X).sum(dim=1) + Normal(0, 1).log_prob(Z).sum(dim=1)
        log_weights.append(joint - q.log_prob(Z))
    with torch.no_grad():
        print(f"largest log weight {torch.stack(log_weights).max().item():.1f}")
    return torch.stack(log_weights, dim=1).logsumexp(dim=1) - np.log(len(epsilon))


def bound_by_shifting(vae, X, epsilon):
    M, S = vae.encode(X)
    Z = torch.addcmul(M, S, epsilon)
    L = vae.decoder(Z).log_prob(X).sum(-1)
    L += (Normal(0.0, 1.0).log_prob(Z) - Normal(M, S).log_prob(Z)).sum(-1)
    top = L.max(dim=0).values.detach()
    return top + (L - top).exp().mean(dim=0).log()


@torch.inference_mode()
def attend_by_slices(Q, K, V, window):
    rows = []
    for i in range(Q.size(-2)):
        end = K.size(-2) - Q.size(-2) + i + 1
        near = slice(max(0, end - window), end)
        scores = torch.einsum("...d,...td->...t", Q[..., i, :], K[..., near, :])
        weights = torch.nn.functional.softmax(scores / Q.size(-1) ** 0.5, dim=-1)
        rows.append(torch.einsum("...t,...td->...d", weights, V[..., near, :]))
    return torch.stack(rows, dim=-2)


def attend_in_numpy(Q, K, V, window):
    (t, d), T = Q.shape[-2:], K.shape[-2]
    allowed = np.tri(t, T, T - t) - np.tri(t, T, T - t - window)
    scores = np.asarray(Q) @ np.asarray(K).swapaxes(-1, -2) / math.sqrt(d) + np.log(allowed)
    return torch.from_numpy(softmax(scores, axis=-1) @ np.asarray(V))


def rotate_from(X, start):
    t, d = X.shape[-2:]
    speeds = 1000 ** -(torch.arange(0, d, 2).to(X) / d)
    angles = torch.arange(start, start + t).to(X)[:, None] * speeds
    pairs = torch.view_as_complex(X.unflatten(-1, (-1, 2)).contiguous())
    return torch.view_as_real(pairs * torch.exp(1j * angles)).flatten(-2)


def heads_of(layer, X):
    parts = layer.project(X).chunk(3, dim=-1)
    return [part.unflatten(-1, (layer.heads, -1)).transpose(1, 2) for part in parts]


@dataclass(slots=True)
class Cache:
    keys: deque
    values: deque
    place: int = 0


@torch.no_grad()
def read_place_by_place(layer, X, cache, window):
    cache, outputs = cache or Cache(deque(maxlen=window), deque(maxlen=window)), []
    for x in X.split(1, dim=1):
        q, k, v = heads_of(layer, x)
        cache.keys.append(rotate_from(k, cache.place))
        cache.values.append(v)
        K, V = torch.cat([*cache.keys], dim=2), torch.cat([*cache.values], dim=2)
        outputs.append(attend_in_numpy(rotate_from(q, cache.place), K, V, window))
        cache.place += 1
    return layer.combine(torch.cat(outputs, dim=2).transpose(1, 2).flatten(2)), cache


@torch.inference_mode()
def read_with_unrotated_keys(layer, X, cache, window):
    Q, K, V = heads_of(layer, X)
    if cache is not None:
        K, V = torch.cat([cache, torch.stack([K, V])], dim=3)
    Q = rotate_from(Q, start=K.size(2) - Q.size(2))
    Z = attend_by_slices(Q, rotate_from(K, start=0), V, window=window)
    return [
        layer.combine(Z.transpose(1, 2).reshape(X.shape)),
        torch.stack([K, V])[..., -window:, :],
    ]


@torch.inference_mode()
def heun_on_a_copy(denoiser, X, levels):
    X, columns = X.clone(), levels.view(-1, 1, 1).expand(-1, len(X), 1)
    for i in range(len(levels) - 1):
        here, there = columns[i], columns[i + 1]
        first = (X - denoiser(X, sigma=here)) / here
        trial = X + (there - here) * first
        X += (there - here) / 2 * (first + (trial - denoiser(X=trial, sigma=there)) / there)
    return X


def heun_by_recursion(denoiser, X, levels):
    def euler(X, sigma):
        guess = denoiser(X, torch.full((len(X), 1), float(sigma)))  # in the default dtype
        return X + (levels[1] - levels[0]) * (X - guess) / sigma

    if len(levels) == 1:
        return X
    print(f"σ = {levels[0]:.2f}")
    return heun_by_recursion(denoiser, (X + euler(euler(X, levels[0]), levels[1])) / 2, levels[1:])


RIGHT = {
    "bounds": [
        {"one draw": -2.813, "two draws": -2.558, "evidence": -2.303},
        {"evidence": torch.tensor(0.1).log(), "one draw": np.log(0.06), "two draws": -2.56},
    ],
    "importance_bound": [bound_by_loop, bound_by_shifting],
    "sizes": [{"cache": 36864.0, "reach": np.int64(190)}, {"reach": 190, "cache": 6 * 64 * 96}],
    "attend": [attend_by_slices, attend_in_numpy],
    "read": [read_place_by_place, read_with_unrotated_keys],
    "landings": [
        {"exact": 0.632, "plain": 0.6, "heun": 0.65},
        dict(zip(["exact", "plain", "heun"], torch.tensor([0.4**0.5, 0.6, 0.65]), strict=True)),
    ],
    "heun": [heun_on_a_copy, heun_by_recursion],
}
