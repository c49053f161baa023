"""A flow for frogs: DCT whitening, then convolutional couplings (lecture 22)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from mlcourse import frogs
from mlcourse._internal.tensors import accept_arrays
from mlcourse.dct import DCTGaussian
from mlcourse.flow import Coupling, Flow, zero_init
from mlcourse.keeping import frozen, kept
from mlcourse.shrinkage import ripples
from mlcourse.training import train

STEPS = 400


def network(layers: int = 4, width: int = 32) -> Flow:
    """Coupling layers with alternating checkerboard masks."""

    def local() -> nn.Sequential:
        return nn.Sequential(
            nn.Unflatten(1, frogs.SHAPE),
            nn.Conv2d(3, width, 4, stride=2, padding=1),  # (n, width, 16, 16)
            nn.ReLU(),
            nn.Conv2d(width, 24, 3, padding=1),
            nn.PixelShuffle(2),  # (n, 6, 32, 32): m and a for each value
            nn.Flatten(),
        )

    board = (torch.arange(32)[:, None] + torch.arange(32)).expand(frogs.SHAPE).flatten()
    return Flow(Coupling((board + k) % 2, zero_init(local())) for k in range(layers))


@dataclass(frozen=True)
class FrogFlow:
    ripples: DCTGaussian
    flow: Flow

    def whitened(self, X: Tensor) -> Tensor:
        """Scale every DCT coefficient to variance 1, and transform back to an image."""
        U = self.ripples.amounts(X).view(-1, 3, 1024)
        return (U @ ripples(32).to(U)).flatten(1)  # a rotation, which preserves volume

    def log_density(self, X: Tensor) -> Tensor:
        return self.flow.log_density(self.whitened(X)) - self.ripples.std.log().sum()

    def sample(self, count: int, seed: int) -> Tensor:
        W = self.flow.sample(count, seed).view(-1, 3, 1024)
        return self.ripples.pixels((W @ ripples(32).to(W).T).flatten(1))


def load(steps: int = STEPS, seed: int = 0) -> FrogFlow:
    """The flow, fitted to the training frogs and their mirror images."""
    weights = kept(fit, frogs.load().train, steps, seed)
    linear = DCTGaussian(
        weights.pop("mean"), weights.pop("colours"), weights.pop("std")
    )
    return FrogFlow(linear, frozen(network(), weights))


def fit(X: Tensor, steps: int, seed: int) -> dict[str, Tensor]:
    torch.manual_seed(seed)
    X = frogs.with_mirrors(X)
    model = FrogFlow(DCTGaussian.fit(X), network())
    W = model.whitened(X)
    train(
        model.flow, Flow.loss, W, steps=steps, batch_size=16, step_size=0.005, seed=seed
    )
    return model.flow.state_dict() | vars(model.ripples)


accept_arrays(__name__, like_model=["X"])
