"""Two variational autoencoders for frogs (lecture 18).

Both can be given to `yardsticks.score`. Their `log_density` is the ELBO, a lower bound,
so their bits per dimension are an upper bound.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.distributions import Normal

from mlcourse import frogs
from mlcourse._internal.tensors import accept_arrays
from mlcourse.dct import DCTGaussian
from mlcourse.keeping import frozen, kept
from mlcourse.networks import mlp
from mlcourse.training import train
from mlcourse.vae import VAE, Static

STEPS = 1000


class Centre(nn.Module):
    """Roughly centre and shrink the pixels. Larger inputs spread the codes too far."""

    def forward(self, X: Tensor) -> Tensor:
        return (X - 0.42) / 2


class LogMagnitude(nn.Module):
    """log(1 + |u|) for each DCT coefficient u, roughly centred."""

    def forward(self, U: Tensor) -> Tensor:
        return U.abs().log1p() - 0.5


class ZeroMeanNormal(nn.Module):
    """A normal distribution of mean 0, given the log of each standard deviation."""

    def forward(self, log_sigma: Tensor) -> Normal:
        return Normal(0.0, log_sigma.exp(), validate_args=False)


def pixel_network(k: int = 32) -> VAE:
    encoder = nn.Sequential(Centre(), mlp(frogs.D, 192, 2 * k))
    decoder = nn.Sequential(mlp(k, 192, frogs.D), nn.Sigmoid(), Static(start=0.12))
    return VAE(encoder, decoder, k)


def ripple_network(k: int = 16) -> VAE:
    encoder = nn.Sequential(LogMagnitude(), mlp(frogs.D, 64, 2 * k))
    decoder = nn.Sequential(mlp(k, 64, frogs.D), ZeroMeanNormal())
    return VAE(encoder, decoder, k)


@dataclass(frozen=True)
class DCTVAE:
    """A VAE of DCT coefficients, as a model of pixels."""

    ripples: DCTGaussian
    vae: VAE

    def log_density(self, X: Tensor) -> Tensor:
        elbo = self.vae.log_density(self.ripples.amounts(X))
        return elbo - self.ripples.std.log().sum()  # the change of variables

    def sample(self, count: int, seed: int) -> Tensor:
        return self.ripples.pixels(self.vae.sample(count, seed))


def on_pixels(steps: int = STEPS, seed: int = 0) -> VAE:
    """A VAE whose latent code sets each pixel's mean, with one shared variance."""
    X = frogs.with_mirrors(frogs.load().train)
    return frozen(pixel_network(), kept(fit_pixels, X, steps, seed))


def on_ripples(steps: int = STEPS, seed: int = 0) -> DCTVAE:
    """A VAE whose code sets each DCT coefficient's variance, for a higher ELBO."""
    X = frogs.with_mirrors(frogs.load().train)
    fit = kept(fit_dct, X, steps, seed)
    ripples = DCTGaussian(fit.pop("mean"), fit.pop("colours"), fit.pop("std"))
    return DCTVAE(ripples, frozen(ripple_network(), fit))


def fit_pixels(X: Tensor, steps: int, seed: int) -> dict[str, Tensor]:
    torch.manual_seed(seed)
    vae = pixel_network()
    train(vae, VAE.loss, X, steps=steps, batch_size=64, step_size=0.003, seed=seed)
    return vae.state_dict()


def fit_dct(X: Tensor, steps: int, seed: int) -> dict[str, Tensor]:
    torch.manual_seed(seed)
    ripples, vae = DCTGaussian.fit(X), ripple_network()
    U = ripples.amounts(X)
    train(vae, VAE.loss, U, steps=steps, batch_size=64, step_size=0.002, seed=seed)
    return vae.state_dict() | vars(ripples)


accept_arrays(__name__, like_model=["X", "U", "log_sigma"])
