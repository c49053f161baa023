"""k-means clustering, by Lloyd's algorithm."""

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix


def kmeans(X: Tensor, centres: Tensor, steps: int = 100) -> tuple[Tensor, Tensor]:
    """From these starting centres, the final centres and each row's cluster."""
    require_matrix(X)
    require_matrix(centres, columns=X.shape[1], name="centres")
    clusters = nearest(X, centres)  # (n,)
    for _ in range(steps):
        counts = clusters.bincount(minlength=len(centres))[:, None]  # (K, 1)
        sums = torch.zeros_like(centres).index_add_(0, clusters, X)  # (K, d)
        centres = torch.where(counts > 0, sums / counts, centres)  # empty ones stay
        before, clusters = clusters, nearest(X, centres)
        if torch.equal(before, clusters):
            break
    return centres, clusters


def nearest(X: Tensor, centres: Tensor) -> Tensor:
    """The number of the centre that is nearest to each row."""
    middle = centres.mean(dim=0)  # far from the origin, rounding swamps distances
    C = centres - middle
    lengths = C.square().sum(dim=1)  # (K,)
    # |x - c|² = |x|² - 2 x·c + |c|², and the first term is the same for every centre.
    blocks = X.split(2**14)  # few enough rows to stay in the processor's cache
    gaps = (lengths.addmm(rows - middle, C.T, alpha=-2) for rows in blocks)
    return torch.cat([block.argmin(dim=1) for block in gaps])


def spread_out(X: Tensor, K: int, seed: int) -> Tensor:
    """k-means++: K rows, each drawn by its squared distance from those before it."""
    require_matrix(X)
    if K < 1:
        raise ValueError(f"K must be at least 1, not {K}")
    rng = torch.Generator().manual_seed(seed)
    chosen, gaps = [], torch.ones(len(X)).to(X)
    for k in range(K):
        if not gaps.any():
            raise ValueError(f"X has only {k} different rows, too few for {K} centres")
        chosen.append(X[torch.multinomial(gaps, 1, generator=rng)[0]])
        to_newest = (X - chosen[-1]).square().sum(dim=1)
        gaps = gaps.minimum(to_newest) if k else to_newest
    return torch.stack(chosen)


accept_arrays(__name__, floats=["X", "centres"])
