"""Evaluation metrics for models of frogs: likelihood, FID, copying (lecture 14).

Our Fréchet distance is FID with the small network in `judge` in place of Inception, so
its values cannot be compared with published ones.
"""

from functools import cache
from typing import Protocol

import torch
from torch import Tensor, nn

from mlcourse import frogs, judge
from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix
from mlcourse.density import bits_per_dimension

SAMPLES = 1000  # the Fréchet distance is biased upwards, and more so with fewer


class Model(Protocol):
    def log_density(self, X: Tensor) -> Tensor: ...
    def sample(self, count: int, seed: int) -> Tensor: ...


def frechet_distance(A: Tensor, B: Tensor) -> float:
    """The Fréchet distance of FID, between Gaussians fitted to two sets of features.

    It is |μ₁ − μ₂|² + tr(Σ₁ + Σ₂ − 2 (Σ₁Σ₂)^½).
    """
    require_matrix(A, name="A")
    require_matrix(B, columns=A.shape[1], name="B")
    if min(len(A), len(B)) < 2:
        raise ValueError("a covariance needs at least two rows in each of A and B")
    A, B = A.double(), B.double()
    # Square roots, with Σ = R.T @ R. The singular values of R₁ @ R₂.T are the square
    # roots of the eigenvalues of Σ₁Σ₂, and stay real if either is singular.
    R1, R2 = (torch.linalg.qr((X - X.mean(0)) / (len(X) - 1) ** 0.5).R for X in (A, B))
    cross = torch.linalg.svdvals(R1 @ R2.T).sum()
    trace = R1.square().sum() + R2.square().sum() - 2 * cross
    return ((A.mean(0) - B.mean(0)).square().sum() + trace.clamp(min=0)).item()


def distance_ratio(samples: Tensor, train: Tensor, held_out: Tensor) -> float:
    """Mean distance to the nearest training row, over that to the nearest held-out one.

    A larger set holds a nearer neighbour, so `train` is cut into groups as large as
    `held_out`. New samples score about 1. With five groups, exact copies score about
    0.8, since each copy finds its original in one group of the five. The course calls
    anything under 0.97 copying.
    """
    require_matrix(samples, name="samples")
    require_matrix(train, columns=samples.shape[1], name="train")
    require_matrix(held_out, columns=samples.shape[1], name="held_out")
    if len(train) % len(held_out):
        raise ValueError(
            f"{len(train)} training rows cannot be cut into groups of {len(held_out)}"
        )

    def nearest(group: Tensor) -> float:
        return torch.cdist(samples.double(), group.double()).amin(dim=1).mean().item()

    to_train = [nearest(group) for group in train.split(len(held_out))]
    return sum(to_train) / len(to_train) / nearest(held_out)


def score_samples(samples: Tensor) -> dict[str, float]:
    """The Fréchet distance and distance ratio of 1,000 frogs with values in [0, 1]."""
    if len(samples) != SAMPLES or not samples.is_floating_point():
        raise ValueError(
            f"scores are comparable only for {SAMPLES} samples with values from 0 to "
            f"1, but got {len(samples)} of {samples.dtype}"
        )
    if samples.shape[1:] == frogs.SHAPE:
        samples = samples.flatten(1)
    require_matrix(samples, columns=frogs.D, name="samples")
    samples = samples.detach().cpu().clamp(0, 1)
    data = _frogs()
    fake, real = (
        judge.features(_feature_network(), frogs.pictures(X))
        for X in (samples, data.test)
    )
    return {
        "Fréchet distance": frechet_distance(fake, real),
        "distance ratio": distance_ratio(samples, data.train, data.test),
    }


def score(model: Model, seed: int = 0) -> dict[str, float]:
    """Bits per dimension, Fréchet distance and distance ratio, on the test frogs."""
    bits = bits_per_dimension(model.log_density(_frogs().test), frogs.D)
    return {"bits per dimension": bits} | score_samples(model.sample(SAMPLES, seed))


@cache
def _frogs() -> frogs.Frogs:
    return frogs.load()


@cache
def _feature_network() -> nn.Sequential:
    return judge.load()


accept_arrays(__name__)
