"""The variational autoencoder (VAE), and two likelihoods for it (lecture 18)."""

import math

import torch
from torch import Tensor, nn
from torch.distributions import Bernoulli, Normal

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_matrix


class VAE(nn.Module):
    """`encoder` takes (n, d) to (n, 2k). `decoder` takes (n, k) to a distribution."""

    def __init__(self, encoder: nn.Module, decoder: nn.Module, k: int) -> None:
        super().__init__()
        self.encoder, self.decoder, self.k = encoder, decoder, k

    def encode(self, X: Tensor) -> tuple[Tensor, Tensor]:
        """The means and standard deviations of q(z | x), each (n, k)."""
        M, log_S = self.encoder(X).split([self.k, self.k], dim=1)
        return M, log_S.exp()

    def terms(self, X: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's reconstruction term and KL term. The ELBO is their difference."""
        M, S = self.encode(X)
        Z = M + S * torch.randn_like(M)  # the reparameterization trick
        reconstruction = self.decoder(Z).log_prob(X).sum(dim=1)  # (n,)
        kl = ((M**2 + S**2 - 1) / 2 - S.log()).sum(dim=1)  # (n,)
        return reconstruction, kl

    def loss(self, X: Tensor) -> Tensor:
        """The negative ELBO, averaged over the rows, in nats per dimension."""
        reconstruction, kl = self.terms(X)
        return (kl - reconstruction).mean() / X.shape[1]

    def log_density(self, X: Tensor, draws: int = 10, seed: int = 0) -> Tensor:
        """The ELBO, a lower bound on each row's log p(x), averaged over draws of z."""
        with torch.no_grad(), torch.random.fork_rng():
            pixels = self.decoder(torch.zeros(1, self.k))
            require_matrix(X, columns=pixels.batch_shape[1])
            if not pixels.support.check(X).all():
                raise ValueError("this decoder makes only 0 and 1: threshold X first")
            torch.manual_seed(seed)
            elbos = [torch.sub(*self.terms(X.float())) for _ in range(draws)]
        return torch.stack(elbos).mean(dim=0)

    def sample(self, count: int, seed: int) -> Tensor:
        """Draws as rows, with the decoder's noise."""
        with torch.no_grad(), torch.random.fork_rng():
            torch.manual_seed(seed)
            draws: Tensor = self.decoder(torch.randn(count, self.k)).sample()
        return draws


class Coins(nn.Module):
    """A Bernoulli likelihood, given each pixel's logit."""

    def forward(self, scores: Tensor) -> Bernoulli:
        return Bernoulli(logits=scores, validate_args=False)


class Static(nn.Module):
    """A Gaussian likelihood, given each pixel's mean, with one learned variance."""

    def __init__(self, start: float) -> None:
        super().__init__()
        self.log_sigma = nn.Parameter(torch.tensor(math.log(start)))

    def forward(self, means: Tensor) -> Normal:
        return Normal(means, self.log_sigma.exp(), validate_args=False)


accept_arrays(__name__, like_model=["X"], floats=["scores", "means"])
