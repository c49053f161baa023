"""Convolution, max pooling and batch normalization from scratch (lecture 19)."""

from itertools import product

import torch
from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_finite


def convolve(X: Tensor, W: Tensor, stride: int = 1, padding: int = 0) -> Tensor:
    """2-D convolution of images X (n, inputs, h, w) with W (outputs, inputs, k, k).

    As in torch, the filters are not flipped, and the padding is zeros.
    """
    _require_filters(X, W, stride, padding)
    X = nn.functional.pad(X, [padding] * 4)
    k = W.shape[-1]
    h, w = ((side - k) // stride + 1 for side in X.shape[2:])
    S = X.new_zeros(len(X), h, w, len(W))
    for a, b in product(range(k), range(k)):
        under = X[:, :, a::stride, b::stride][:, :, :h, :w]  # the pixels for W[…, a, b]
        S += torch.tensordot(under, W[:, :, a, b], dims=([1], [1]))  # over channels
    return S.movedim(-1, 1)  # (n, outputs, h, w)


def max_pool(X: Tensor) -> Tensor:
    """2 × 2 max pooling. An odd last row or column is left out."""
    _require_images(X, smallest=2)
    squares = X.unfold(2, 2, 2).unfold(3, 2, 2)  # (n, channels, h // 2, w // 2, 2, 2)
    return squares.amax(dim=(4, 5))


def batch_norm(S: Tensor) -> Tensor:
    """Batch normalization: standardize each channel over all images and positions."""
    _require_images(S, smallest=1)
    variance, mean = torch.var_mean(S, dim=(0, 2, 3), correction=0, keepdim=True)
    return (S - mean) / (variance + 1e-5).sqrt()


def receptive_field(net: nn.Module) -> int:
    """The width in pixels of one unit's receptive field, after all the layers."""
    width, jump = 1, 1
    for layer in net.modules():
        if isinstance(layer, nn.Conv2d | nn.MaxPool2d | nn.AvgPool2d):
            k, stride = _window(layer)
            width, jump = width + (k - 1) * jump, jump * stride
    return width


def _window(layer: nn.Conv2d | nn.MaxPool2d | nn.AvgPool2d) -> tuple[int, int]:
    """The width that a layer's window spans, and its stride."""
    settings = layer.kernel_size, layer.stride, getattr(layer, "dilation", 1)
    k, stride, dilation = (s if isinstance(s, int) else s[-1] for s in settings)
    return dilation * (k - 1) + 1, stride


def _require_images(X: Tensor, smallest: int) -> None:
    if X.ndim != 4 or X.numel() == 0 or not X.is_floating_point():
        raise ValueError(
            "expected floating-point images of shape (n, channels, h, w), "
            f"but got {tuple(X.shape)} of {X.dtype}"
        )
    if min(X.shape[2:]) < smallest:
        raise ValueError(
            f"the window needs images of at least {smallest} × {smallest} pixels, "
            f"but these are {X.shape[2]} × {X.shape[3]}"
        )
    require_finite(X, "the batch of images")


def _require_filters(X: Tensor, W: Tensor, stride: int, padding: int) -> None:
    if stride < 1 or padding < 0:
        raise ValueError(
            "stride must be at least 1 and padding at least 0, "
            f"not {stride} and {padding}"
        )
    if W.ndim != 4 or W.numel() == 0 or W.shape[2] != W.shape[3]:
        raise ValueError(
            f"W must have shape (outputs, inputs, k, k), not {tuple(W.shape)}"
        )
    _require_images(X, smallest=W.shape[2] - 2 * padding)
    if (W.shape[1], W.dtype) != (X.shape[1], X.dtype):
        raise ValueError(
            f"the filters take {W.shape[1]} channels of {W.dtype}, "
            f"but the images have {X.shape[1]} of {X.dtype}"
        )
    require_finite(W, "W")


accept_arrays(__name__)
