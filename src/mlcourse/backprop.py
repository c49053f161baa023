"""Backpropagation by hand, for a ReLU network of layers (W, b) (lecture 17)."""

import math
from itertools import pairwise

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_labels, require_matrix

Layers = list[tuple[Tensor, Tensor]]  # W is (outputs, inputs) and b is (outputs,)


def initial(widths: list[int], seed: int, gain: float = 2.0) -> Layers:
    """He initialization: normal weights of variance gain / inputs, and zero biases."""
    if len(widths) < 2 or min(widths) < 1:
        raise ValueError(f"expected two or more widths, each at least 1, not {widths}")
    rng = torch.Generator().manual_seed(seed)
    return [
        (torch.randn(m, d, generator=rng) * math.sqrt(gain / d), torch.zeros(m))
        for d, m in pairwise(widths)
    ]


def forward(layers: Layers, X: Tensor) -> tuple[Tensor, list[Tensor]]:
    """The forward pass: the logits (n, K), and each layer's input for `backward`."""
    require_matrix(X, columns=layers[0][0].shape[1])
    inputs = [X]
    for W, b in layers[:-1]:
        inputs.append((inputs[-1] @ W.T + b).clamp(min=0))
    W, b = layers[-1]
    return inputs[-1] @ W.T + b, inputs


def backward(layers: Layers, X: Tensor, y: Tensor) -> Layers:
    """Backpropagation: the gradient of the mean cross-entropy in each W and b."""
    S, inputs = forward(layers, X)
    n, K = S.shape
    require_labels(y, n, classes=K)
    G = (S.softmax(dim=1) - torch.eye(K).to(S)[y.long()]) / n  # dL/dS, (n, K)
    gradients: Layers = []
    for (W, _), H in zip(layers[::-1], inputs[::-1], strict=True):
        gradients.insert(0, (G.T @ H, G.sum(dim=0)))
        if len(gradients) < len(layers):  # the data needs no gradient
            G = (G @ W) * (H > 0)  # dL/dS for the layer below
    return gradients


accept_arrays(__name__, like_model=["X"])
