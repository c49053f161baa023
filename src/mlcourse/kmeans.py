"""k-means clustering, by Lloyd's algorithm (lecture 14)."""

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix


def kmeans(X: Tensor, centres: Tensor, steps: int = 100) -> tuple[Tensor, Tensor]:
    """k-means from these starting centres: the final centres and each row's cluster."""
    require_matrix(X)
    require_matrix(centres, columns=X.shape[1], name="centres")
    clusters, centres = nearest(X, centres), centres.clone()  # (n,), (K, d)
    for _ in range(steps):
        for k in clusters.unique():  # a centre with no rows stays where it is
            centres[k] = X[clusters == k].mean(dim=0)
        before, clusters = clusters, nearest(X, centres)
        if torch.equal(before, clusters):
            break
    return centres, clusters


def nearest(X: Tensor, centres: Tensor) -> Tensor:
    """The index of the centre that is nearest to each row."""
    squared = [(X - centre).square().sum(dim=1) for centre in centres]  # K of (n,)
    return torch.stack(squared, dim=1).argmin(dim=1)


def spread_out(X: Tensor, K: int, seed: int) -> Tensor:
    """k-means++: K rows, each drawn by its squared distance from those before it."""
    require_matrix(X)
    if K < 1:
        raise ValueError(f"K must be at least 1, not {K}")
    rng = torch.Generator().manual_seed(seed)
    chosen, squared = [], torch.ones(len(X)).to(X)
    for k in range(K):
        if not squared.any():
            raise ValueError(f"X has only {k} different rows, too few for {K} centres")
        chosen.append(X[torch.multinomial(squared, 1, generator=rng)[0]])
        to_newest = (X - chosen[-1]).square().sum(dim=1)
        squared = squared.minimum(to_newest) if k else to_newest
    return torch.stack(chosen)


accept_arrays(__name__, floats=["X", "centres"])
