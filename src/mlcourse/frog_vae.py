"""Lecture 18's two models of frogs, fitted to the training frogs and their mirrors.

Both can be given to `yardsticks.score`. Their `log_density` is a lower bound, so their
bits per dimension are an upper one.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.distributions import Normal

from mlcourse import frogs
from mlcourse._internal.tensors import accept_arrays
from mlcourse.keeping import frozen, kept
from mlcourse.networks import mlp
from mlcourse.ripples import Ripples
from mlcourse.training import train
from mlcourse.vae import VAE, Static

STEPS = 1000


class Centre(nn.Module):
    """Pixel values, less their rough mean. Larger inputs make the codes too wide."""

    def forward(self, X: Tensor) -> Tensor:
        return (X - 0.42) / 2


class Sizes(nn.Module):
    """How large each amount is, whatever its sign, on a gentle scale centred near 0."""

    def forward(self, U: Tensor) -> Tensor:
        return U.abs().log1p() - 0.5


class Spreads(nn.Module):
    """Normal noise of mean 0, with the log of each standard deviation given."""

    def forward(self, log_sigma: Tensor) -> Normal:
        return Normal(0.0, log_sigma.exp(), validate_args=False)


def pixel_network(k: int = 32) -> VAE:
    encoder = nn.Sequential(Centre(), mlp(frogs.D, 192, 2 * k))
    decoder = nn.Sequential(mlp(k, 192, frogs.D), nn.Sigmoid(), Static(start=0.12))
    return VAE(encoder, decoder, k)


def ripple_network(k: int = 16) -> VAE:
    encoder = nn.Sequential(Sizes(), mlp(frogs.D, 64, 2 * k))
    decoder = nn.Sequential(mlp(k, 64, frogs.D), Spreads())
    return VAE(encoder, decoder, k)


@dataclass(frozen=True)
class RippleVAE:
    """A VAE of the amounts of ripples, seen as a model of pixels."""

    ripples: Ripples
    vae: VAE

    def log_density(self, X: Tensor) -> Tensor:
        bound = self.vae.log_density(self.ripples.amounts(X))
        return bound - self.ripples.spread.log().sum()  # for the change of units

    def sample(self, count: int, seed: int) -> Tensor:
        return self.ripples.pixels(self.vae.sample(count, seed))


def on_pixels(steps: int = STEPS, seed: int = 0) -> VAE:
    """The code sets each pixel's mean, and the noise is static."""
    X = frogs.with_mirrors(frogs.load().train)
    return frozen(pixel_network(), kept(fit_pixels, X, steps, seed))


def on_ripples(steps: int = STEPS, seed: int = 0) -> RippleVAE:
    """The code sets each ripple's spread. This has much the better bound."""
    X = frogs.with_mirrors(frogs.load().train)
    fit = kept(fit_ripples, X, steps, seed)
    ripples = Ripples(fit.pop("mean"), fit.pop("colours"), fit.pop("spread"))
    return RippleVAE(ripples, frozen(ripple_network(), fit))


def fit_pixels(X: Tensor, steps: int, seed: int) -> dict[str, Tensor]:
    torch.manual_seed(seed)
    vae = pixel_network()
    train(vae, VAE.loss, X, steps=steps, batch_size=64, step_size=0.003, seed=seed)
    return vae.state_dict()


def fit_ripples(X: Tensor, steps: int, seed: int) -> dict[str, Tensor]:
    torch.manual_seed(seed)
    ripples, vae = Ripples.fit(X), ripple_network()
    U = ripples.amounts(X)
    train(vae, VAE.loss, U, steps=steps, batch_size=64, step_size=0.002, seed=seed)
    return vae.state_dict() | vars(ripples)


accept_arrays(__name__, like_model=["X", "U", "log_sigma"])
