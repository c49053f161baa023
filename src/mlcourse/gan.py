"""Generative adversarial networks, or GANs (lecture 22)."""

import copy
import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus
from tqdm import tqdm

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix
from mlcourse.descent import DivergenceError
from mlcourse.training import device


def discriminator_loss(real: Tensor, fake: Tensor) -> Tensor:
    """Binary cross-entropy: −log σ(s) on real logits, and −log(1 − σ(s)) on fakes'."""
    return softplus(-real).mean() + softplus(fake).mean()


def generator_loss(fake: Tensor) -> Tensor:
    """The non-saturating loss: −log σ(s) on the logits of the fakes."""
    return softplus(-fake).mean()


@dataclass(frozen=True)
class GAN:
    generator: nn.Module  # noise (n, k) -> rows (n, d)
    discriminator: nn.Module  # rows (n, d) -> logits (n, 1), high for real ones
    k: int

    def turn(
        self, X: Tensor, optimizers: list[torch.optim.Adam], noise: float
    ) -> float:
        """One training step for each network, with instance noise on real and fake."""
        fakes = self.generator(torch.randn(len(X), self.k, device=X.device))
        if noise:
            X, fakes = (rows + noise * torch.randn_like(rows) for rows in (X, fakes))
        score = self.discriminator
        loss = discriminator_loss(score(X), score(fakes.detach()))
        _descend(loss, optimizers[0])  # changes only the discriminator
        _descend(generator_loss(score(fakes)), optimizers[1])  # only the generator
        return loss.item()

    @torch.no_grad()
    def sample(self, count: int, seed: int) -> Tensor:
        rng = torch.Generator().manual_seed(seed)
        draws: Tensor = self.generator(torch.randn(count, self.k, generator=rng))
        return draws


def play(
    gan: GAN,
    X: Tensor,
    steps: int,
    step_sizes: tuple[float, float],
    noise: float = 0.0,
    every: int | None = None,
    batch_size: int = 128,
    seed: int = 0,
) -> dict[int, GAN]:
    """Train a copy of `gan`, and return a checkpoint for every `every` steps.

    The last step is always among them. `step_sizes` are Adam's learning rates, for the
    discriminator and then the generator. `noise` is the standard deviation of the
    instance noise, which decays to 0. Training uses a GPU if there is one, and the
    results are on the CPU.
    """
    require_matrix(X)
    every = steps if every is None else every
    if min(steps, every, batch_size) < 1:
        raise ValueError("steps, every and batch_size must each be at least 1")
    if not (all(0 < size < math.inf for size in step_sizes) and 0 <= noise < math.inf):
        raise ValueError("step_sizes must be above 0, and noise at least 0, and finite")
    target, history = device(), {}
    gan, X = _copy(gan, target, training=True), X.to(target)
    players = zip([gan.discriminator, gan.generator], step_sizes, strict=True)
    # Little momentum, since older gradients were taken against an older opponent.
    optimizers = [
        torch.optim.Adam(player.parameters(), size, betas=(0.5, 0.999), fused=True)
        for player, size in players
    ]
    with torch.random.fork_rng(), torch.enable_grad():
        torch.manual_seed(seed)
        for step in tqdm(range(1, steps + 1), desc="Training", leave=False):
            batch = X[torch.randint(len(X), (batch_size,))]
            loss = gan.turn(batch, optimizers, noise * (1 - step / steps))
            if not math.isfinite(loss):
                raise DivergenceError(
                    f"training diverged at step {step}. Scale the data, or use "
                    f"step_sizes below {step_sizes}."
                )
            if step % every == 0 or step == steps:
                history[step] = _copy(gan, torch.device("cpu"), training=False)
    return history


def _descend(loss: Tensor, optimizer: torch.optim.Optimizer) -> None:
    optimizer.zero_grad()
    torch.autograd.backward(loss, inputs=optimizer.param_groups[0]["params"])
    optimizer.step()


def _copy(gan: GAN, target: torch.device, training: bool) -> GAN:
    gan = copy.deepcopy(gan)
    for player in (gan.generator, gan.discriminator):
        player.to(target).train(training).requires_grad_(training)
    return gan


accept_arrays(__name__, floats=["real", "fake"], like_model=["X"])
