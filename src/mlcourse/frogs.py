"""CIFAR-10's frogs as rows in [0, 1], for every generative model (lecture 14)."""

from typing import NamedTuple

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix
from mlcourse.data import cifar10
from mlcourse.density import dequantize

SHAPE = (3, 32, 32)
D = 3072


class Frogs(NamedTuple):
    """Tune on `fitting` and `validation`, then fit again to all of `train`."""

    train: Tensor  # (5000, 3072)
    fitting: Tensor  # the first 4,000 of them
    validation: Tensor  # the last 1,000 of them
    test: Tensor  # (1000, 3072)


def load() -> Frogs:
    """CIFAR-10's frogs, dequantized with the same noise every time."""
    train = dequantize(cifar10.frogs("train"), seed=0)
    test = dequantize(cifar10.frogs("test"), seed=1)
    return Frogs(train, train[:4000], train[4000:], test)


def pictures(X: Tensor) -> Tensor:
    """Rows (n, 3072) as images (n, 3, 32, 32)."""
    require_matrix(X, columns=D)
    return X.reshape(-1, *SHAPE)


def mirrored(X: Tensor) -> Tensor:
    """Each row's image, flipped horizontally."""
    return pictures(X).flip(3).flatten(1)


def with_mirrors(X: Tensor) -> Tensor:
    """The rows, and then their mirror images: (2 n, 3072)."""
    return torch.cat([X, mirrored(X)])


accept_arrays(__name__)
