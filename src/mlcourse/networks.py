"""Multilayer perceptrons, as torch modules (lecture 17)."""

from itertools import pairwise

from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays


def mlp(*widths: int) -> nn.Sequential:
    """A multilayer perceptron: linear layers with ReLU activations between them."""
    if len(widths) < 2 or min(widths) < 1:
        raise ValueError(f"expected two or more widths, each at least 1, not {widths}")
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


def classification_loss(model: nn.Module, X: Tensor, y: Tensor) -> Tensor:
    """The mean cross-entropy of the model's logits (n, K) on the labels (n,)."""
    return nn.functional.cross_entropy(model(X), y)


accept_arrays(__name__, like_model=["X"], integers=["y"])
