"""The feature network for the Fréchet distance, in place of Inception (lecture 19)."""

import torch
from torch import Tensor, nn

from mlcourse import training
from mlcourse._internal.hardware import fast_layout
from mlcourse._internal.tensors import accept_arrays
from mlcourse.data import cifar10
from mlcourse.keeping import frozen, kept

STEPS = 1200  # changing this changes every Fréchet distance in the course


def network() -> nn.Sequential:
    """Images (n, 3, 32, 32) in [0, 1] -> 96 features -> a logit for each class."""

    def layer(inputs: int, outputs: int, stride: int) -> list[nn.Module]:
        convolution = nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False)
        return [convolution, nn.BatchNorm2d(outputs), nn.ReLU()]

    return nn.Sequential(
        *layer(3, 32, stride=2),  # (n, 32, 16, 16)
        *layer(32, 64, stride=2),  # (n, 64, 8, 8)
        *layer(64, 64, stride=1),  # (n, 64, 8, 8)
        *layer(64, 96, stride=2),  # (n, 96, 4, 4)
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),  # (n, 96)
        nn.Linear(96, len(cifar10.CLASSES)),
    )


def train(images: Tensor, labels: Tensor, steps: int, seed: int) -> dict[str, Tensor]:
    """The weights after `steps` steps of Adam on uint8 images."""

    def loss(net: nn.Module, batch: Tensor, y: Tensor) -> Tensor:
        return nn.functional.cross_entropy(net(fast_layout(batch) / 255), y)

    torch.manual_seed(seed)
    net = network()
    training.train(net, loss, images, labels, steps=steps, step_size=0.01, seed=seed)
    return net.state_dict()


def load(seed: int = 0) -> nn.Sequential:
    """The network, trained on all ten classes of CIFAR-10, for use on a CPU."""
    weights = kept(train, *cifar10.load("train"), STEPS, seed)
    return frozen(network(), weights)


def features(judge: nn.Sequential, pictures: Tensor) -> Tensor:
    """The input to the last layer, (n, 96). Pixels are first clipped to [0, 1]."""
    if pictures.shape[1:] != (3, 32, 32) or not pictures.is_floating_point():
        raise ValueError(
            "expected images of shape (n, 3, 32, 32) with values from 0 to 1, "
            f"but got {tuple(pictures.shape)} of {pictures.dtype}"
        )
    batches = pictures.detach().cpu().float().clamp(0, 1).split(500)
    return torch.cat([judge[:-1](batch) for batch in batches])


accept_arrays(__name__, integers=["labels"])
