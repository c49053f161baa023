"""Denoisers for frogs: a Wiener filter, and a U-Net that corrects it (lecture 23).

Both take rows X (n, 3072), and a noise level for each row, sigma (n, 1).
"""

import torch
from torch import Tensor, nn

from mlcourse import frogs
from mlcourse._internal.hardware import mixed_precision
from mlcourse._internal.tensors import accept_arrays
from mlcourse.dct import DCTGaussian
from mlcourse.shrinkage import ripples
from mlcourse.training import train
from mlcourse.unet import UNet


class WienerFilter(nn.Module):
    """The optimal denoiser for a Gaussian with independent DCT coefficients."""

    mean: Tensor  # (3072,)
    colours: Tensor  # (3, 3)
    variance: Tensor  # (3072,), of each DCT coefficient
    basis: Tensor  # (32, 32), the 1-D DCT matrix

    def __init__(self, fit: DCTGaussian) -> None:
        super().__init__()
        self.register_buffer("mean", fit.mean)
        self.register_buffer("colours", fit.colours)
        self.register_buffer("variance", fit.std**2)
        self.register_buffer("basis", 32**0.5 * ripples(32)[::32, ::32].float())

    def forward(self, X: Tensor, sigma: Tensor) -> Tensor:
        return self.mean + self.scale(X, self.signal_fraction(sigma))

    def signal_fraction(self, sigma: Tensor) -> Tensor:
        """The fraction of each coefficient's variance that is signal, (n, 3072)."""
        return self.variance / (self.variance + sigma**2)

    def error(self, sigma: Tensor) -> Tensor:
        """The root mean squared error in a pixel that this denoiser expects, (n, 1)."""
        return sigma * self.signal_fraction(sigma).mean(dim=1, keepdim=True).sqrt()

    def whitened(self, X: Tensor, sigma: Tensor) -> Tensor:
        """The denoised rows, whitened so that fine detail is as large as coarse."""
        gains = self.variance.sqrt() / (self.variance + sigma**2)
        return self.scale(X, gains) * sigma / self.error(sigma)

    def scale(self, X: Tensor, gains: Tensor) -> Tensor:
        """X minus the mean, with each DCT coefficient multiplied by its gain."""
        # The DCT is separable: columns, then rows, is 16 times less work than 2-D.
        W, C = self.basis, self.colours
        U = W @ (C @ (X - self.mean).view(-1, 3, 1024)).view(-1, 32, 32) @ W.T
        planes = W.T @ (U * gains.view(-1, 32, 32)) @ W
        return (C.T @ planes.view(-1, 3, 1024)).flatten(1)


class FrogDenoiser(nn.Module):
    """The Gaussian's estimate of the clean frog, plus a U-Net's correction."""

    def __init__(self, fit: DCTGaussian) -> None:
        super().__init__()
        self.gaussian = WienerFilter(fit)
        self.unet = UNet(6, widths=(32, 96, 128))

    def forward(self, X: Tensor, sigma: Tensor) -> Tensor:
        guess: Tensor = self.gaussian(X, sigma)  # (n, 3072)
        inputs = [4 * (guess - 0.42), self.gaussian.whitened(X, sigma)]
        with mixed_precision(X.device):
            output: Tensor = self.unet(torch.cat(inputs, 1).view(-1, 6, 32, 32), sigma)
        return guess + self.gaussian.error(sigma) * output.flatten(1)

    def loss(self, X: Tensor) -> Tensor:
        """The denoising loss at random noise levels, relative to the Gaussian's."""
        sigma = (1.2 * torch.randn_like(X[:, :1]) - 1.2).exp()  # (n, 1)
        errors: Tensor = self(X + sigma * torch.randn_like(X), sigma) - X
        return (errors / self.gaussian.error(sigma)).square().mean()


def fit(X: Tensor, steps: int, seed: int) -> dict[str, Tensor]:
    X = frogs.with_mirrors(X)
    torch.manual_seed(seed)
    model = FrogDenoiser(DCTGaussian.fit(X))
    loss = FrogDenoiser.loss
    train(model, loss, X, steps=steps, batch_size=32, step_size=0.0008, seed=seed)
    return model.state_dict()


accept_arrays(__name__, like_model=["X", "sigma", "gains"])
