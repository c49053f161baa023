"""Taking noise off frogs: a Gaussian's exact denoiser, and a U-Net that corrects it.

Both take rows X (n, 3072), and a noise level for each row, sigma (n, 1).
"""

import torch
from torch import Tensor, nn

from mlcourse import frogs
from mlcourse._internal.hardware import mixed_precision
from mlcourse._internal.tensors import accept_arrays
from mlcourse.ripples import Ripples
from mlcourse.shrinkage import ripples
from mlcourse.training import train
from mlcourse.unet import UNet


class RippleDenoiser(nn.Module):
    """The exact denoiser of the Gaussian in which the ripples are independent."""

    mean: Tensor  # (3072,)
    colours: Tensor  # (3, 3)
    variance: Tensor  # (3072,), of the amount of each ripple
    waves: Tensor  # (32, 32), with a cosine in each row

    def __init__(self, fit: Ripples) -> None:
        super().__init__()
        self.register_buffer("mean", fit.mean)
        self.register_buffer("colours", fit.colours)
        self.register_buffer("variance", fit.spread**2)
        self.register_buffer("waves", 32**0.5 * ripples(32)[::32, ::32].float())

    def forward(self, X: Tensor, sigma: Tensor) -> Tensor:
        return self.mean + self.scale(X, self.share(sigma))

    def share(self, sigma: Tensor) -> Tensor:
        """How much of each ripple's variance is signal, (n, 3072)."""
        return self.variance / (self.variance + sigma**2)

    def error(self, sigma: Tensor) -> Tensor:
        """The root mean squared error in a pixel that this denoiser expects, (n, 1)."""
        return sigma * self.share(sigma).mean(dim=1, keepdim=True).sqrt()

    def whitened(self, X: Tensor, sigma: Tensor) -> Tensor:
        """The denoised rows with all their ripples at a like size, for fine detail."""
        gains = self.variance.sqrt() / (self.variance + sigma**2)
        return self.scale(X, gains) * sigma / self.error(sigma)

    def scale(self, X: Tensor, gains: Tensor) -> Tensor:
        """X less the mean, with the amount of each ripple multiplied by its gain."""
        # Going down and then across is 16 times less work than `Ripples.amounts`.
        W, C = self.waves, self.colours
        U = W @ (C @ (X - self.mean).view(-1, 3, 1024)).view(-1, 32, 32) @ W.T
        planes = W.T @ (U * gains.view(-1, 32, 32)) @ W
        return (C.T @ planes.view(-1, 3, 1024)).flatten(1)


class FrogDenoiser(nn.Module):
    """The Gaussian's guess at the clean frog, plus a learned correction."""

    def __init__(self, fit: Ripples) -> None:
        super().__init__()
        self.gaussian = RippleDenoiser(fit)
        self.unet = UNet(6, widths=(32, 96, 128))

    def forward(self, X: Tensor, sigma: Tensor) -> Tensor:
        guess: Tensor = self.gaussian(X, sigma)  # (n, 3072)
        views = [4 * (guess - 0.42), self.gaussian.whitened(X, sigma)]
        with mixed_precision(X.device):
            output: Tensor = self.unet(torch.cat(views, 1).view(-1, 6, 32, 32), sigma)
        return guess + self.gaussian.error(sigma) * output.flatten(1)

    def loss(self, X: Tensor) -> Tensor:
        """The squared error at random noise levels, as a share of the Gaussian's."""
        sigma = (1.2 * torch.randn_like(X[:, :1]) - 1.2).exp()  # (n, 1)
        errors: Tensor = self(X + sigma * torch.randn_like(X), sigma) - X
        return (errors / self.gaussian.error(sigma)).square().mean()


def fit(X: Tensor, steps: int, seed: int) -> dict[str, Tensor]:
    X = frogs.with_mirrors(X)
    torch.manual_seed(seed)
    model = FrogDenoiser(Ripples.fit(X))
    loss = FrogDenoiser.loss
    train(model, loss, X, steps=steps, batch_size=32, step_size=0.0008, seed=seed)
    return model.state_dict()


accept_arrays(__name__, like_model=["X", "sigma", "gains"])
