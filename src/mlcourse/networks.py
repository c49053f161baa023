"""Fully connected networks, as torch modules."""

from itertools import pairwise

from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays


def mlp(*widths: int) -> nn.Sequential:
    """Linear layers from each width to the next, with a ReLU between each two."""
    if len(widths) < 2 or min(widths) < 1:
        raise ValueError(f"expected two or more widths, each at least 1, not {widths}")
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


def classification_loss(model: nn.Module, X: Tensor, y: Tensor) -> Tensor:
    """The mean cross-entropy of the model's scores (n, K) on the labels (n,)."""
    return nn.functional.cross_entropy(model(X), y)


accept_arrays(__name__, like_model=["X"], integers=["y"])
