"""A convolutional network for CIFAR-10, and how it is trained (lecture 19)."""

from functools import partial

import torch
from torch import Tensor, nn

from mlcourse._internal.hardware import fast_layout, mixed_precision
from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_labels
from mlcourse.keeping import frozen, kept
from mlcourse.training import train

BATCH_SIZE, STEP_SIZE, WEIGHT_DECAY = 64, 0.006, 0.25


def block(
    inputs: int, outputs: int, k: int = 3, stride: int = 1, pool: bool = False
) -> nn.Sequential:
    """One block: convolution, optional max pooling, batch normalization, ReLU."""
    convolution = nn.Conv2d(inputs, outputs, k, stride, padding=k // 2, bias=False)
    pooling = [nn.MaxPool2d(2)] if pool else []
    return nn.Sequential(convolution, *pooling, nn.BatchNorm2d(outputs), nn.ReLU())


def network(c: int = 32) -> nn.Sequential:
    """Centred images (n, 3, 32, 32) -> a logit for each of ten classes."""
    return nn.Sequential(
        block(3, c, k=5, stride=2),  # (n, c, 16, 16)
        block(c, 2 * c, pool=True),  # (n, 2c, 8, 8)
        block(2 * c, 2 * c),
        block(2 * c, 4 * c, pool=True),  # (n, 4c, 4, 4)
        block(4 * c, 4 * c),
        nn.AdaptiveAvgPool2d(1),  # global average pooling
        nn.Flatten(),  # (n, 4c)
        nn.Linear(4 * c, 10),
    )


def centred(images: Tensor) -> Tensor:
    """Rescale uint8 pixels from [0, 255] to [-0.5, 0.5]."""
    if images.ndim != 4 or images.dtype != torch.uint8:
        raise ValueError(
            "expected images of shape (n, channels, h, w) and dtype uint8, "
            f"but got {tuple(images.shape)} of {images.dtype}"
        )
    return fast_layout(images) / 255 - 0.5


def augment(images: Tensor, reach: int) -> Tensor:
    """Data augmentation: shift each image by up to `reach` pixels, and flip half."""
    n, _, h, w = images.shape
    down, across = torch.randint(-reach, reach + 1, (2, n, 1))
    rows = (torch.arange(h) + down).clamp(0, h - 1)  # (n, h); the edge is repeated
    columns = (torch.arange(w) + across).clamp(0, w - 1)  # (n, w)
    columns = torch.where(torch.rand(n, 1) < 0.5, columns.flip(1), columns)
    each = torch.arange(n).view(n, 1, 1)
    moved = images[each, :, rows.view(n, h, 1), columns.view(n, 1, w)]  # (n, h, w, 3)
    return moved.permute(0, 3, 1, 2)


def loss(net: nn.Module, images: Tensor, y: Tensor, reach: int | None = 1) -> Tensor:
    """Cross-entropy on augmented images, or on plain ones if `reach` is None."""
    X = centred(images if reach is None else augment(images, reach))
    with mixed_precision(X.device):
        logits = net(X)
    return nn.functional.cross_entropy(logits.float(), y, label_smoothing=0.1)


def fit(
    net: nn.Module,
    images: Tensor,
    y: Tensor,
    steps: int,
    reach: int | None = 1,
    step_size: float = STEP_SIZE,
    seed: int = 0,
) -> Tensor:
    """Train `net` on uint8 images, and return the loss at each step."""
    require_labels(y, len(images), classes=10)
    if reach is not None and reach < 0:
        raise ValueError(f"reach must be None, or 0 or more pixels, not {reach}")
    return train(
        net,
        partial(loss, reach=reach),
        images,
        y,
        steps=steps,
        batch_size=BATCH_SIZE,
        step_size=step_size,
        weight_decay=WEIGHT_DECAY,
        seed=seed,
    )


def weights(images: Tensor, y: Tensor, steps: int, seed: int) -> dict[str, Tensor]:
    """Train a new network, and return its state dict."""
    torch.manual_seed(seed)
    net = network()
    fit(net, images, y, steps, seed=seed)
    return net.state_dict()


def trained(images: Tensor, y: Tensor, steps: int, seed: int = 0) -> nn.Sequential:
    """`network()` after `fit`, ready for use on a CPU."""
    return frozen(network(), kept(weights, images, y, steps, seed))


@torch.no_grad()
def predict(net: nn.Module, images: Tensor) -> Tensor:
    """The class (n,) with the highest logit, for each uint8 image."""
    if net.training:
        raise ValueError(
            "the network is in training mode, where an image's logits depend on "
            "the rest of its batch: call net.eval() first"
        )
    logits = [net(centred(batch)) for batch in images.split(250)]
    return torch.cat(logits).argmax(dim=1)


accept_arrays(__name__, integers=["y"])
