"""The diffusion model of frogs, trained and ready to sample (lecture 23)."""

import torch
from torch import Tensor

from mlcourse import frogs
from mlcourse.dct import DCTGaussian
from mlcourse.diffusion import Denoiser, noise_levels, sample
from mlcourse.frog_denoiser import FrogDenoiser, fit
from mlcourse.keeping import frozen, kept

STEPS = 6500
LEVELS = 32


def denoiser(seed: int = 0, steps: int = STEPS) -> FrogDenoiser:
    """The denoiser, trained on the training frogs and their mirror images."""
    X = frogs.load().train
    model = FrogDenoiser(DCTGaussian.fit(X))  # the saved state replaces this fit
    return frozen(model, kept(fit, X, steps, seed))


def samples(seed: int = 0, steps: int = STEPS) -> Tensor:
    """1,000 new frogs (1000, 3072) in [0, 1]. The seed is for training and drawing."""
    return kept(_samples, frogs.load().train, seed, steps)["frogs"]


def guided(model: FrogDenoiser, strength: float = 1.3) -> Denoiser:
    """Guidance: scale the U-Net's correction by `strength` at high noise levels."""

    def denoise(X: Tensor, sigma: Tensor) -> Tensor:
        plain: Tensor = model.gaussian(X, sigma)
        correction: Tensor = model(X, sigma) - plain
        return plain + torch.where(sigma > 0.3, strength, 1.0) * correction

    return denoise


def draw(model: Denoiser, count: int, seed: int, fresh: bool = True) -> Tensor:
    """Sample frogs (count, 3072) in [0, 1], by DDPM if `fresh`, or else by DDIM."""
    levels = noise_levels(LEVELS)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        start = 0.42 + levels[0] * torch.randn(count, frogs.D)
        batches = [sample(model, X, levels, fresh) for X in start.split(50)]
    return torch.cat(batches).clamp(0, 1)


def _samples(_: Tensor, seed: int, steps: int) -> dict[str, Tensor]:
    # The frogs are an argument so that a kept result goes stale if they change.
    return {"frogs": draw(guided(denoiser(seed, steps)), 1000, seed)}
