"""Normalizing flows: invertible networks with an exact density (lecture 22)."""

import math
from collections.abc import Iterable

import torch
from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_labels, require_matrix
from mlcourse.networks import mlp


class Coupling(nn.Module):
    """An affine coupling layer, as in RealNVP.

    The entries where `mask` is 1 are kept, and set the shift and scale of the rest.
    `network` is any map from rows (n, d) to rows (n, 2 d).
    """

    mask: Tensor  # (d,)

    def __init__(self, mask: Tensor, network: nn.Module) -> None:
        super().__init__()
        require_labels(mask, name="mask")
        self.register_buffer("mask", mask.float())
        self.network = network

    def settings(self, X: Tensor) -> tuple[Tensor, Tensor]:
        """The shifts m and the log scales a, both 0 for the entries that we keep."""
        m, a = self.network(X * self.mask).chunk(2, dim=1)  # (n, d) each
        return m * (1 - self.mask), a.tanh() * (1 - self.mask)

    def forward(self, X: Tensor) -> tuple[Tensor, Tensor]:
        """One step towards noise, and the log-determinant of its Jacobian, (n,)."""
        m, a = self.settings(X)
        return (X + m) * a.exp(), a.sum(dim=1)

    def inverse(self, Z: Tensor) -> Tensor:
        m, a = self.settings(Z)  # as in forward, since the kept entries are unchanged
        return Z / a.exp() - m


class Flow(nn.Module):
    """A normalizing flow: coupling layers that map the data to a standard normal."""

    def __init__(self, couplings: Iterable[Coupling]) -> None:
        super().__init__()
        self.couplings = list(couplings)
        lengths = {len(coupling.mask) for coupling in self.couplings}
        if len(lengths) != 1:
            raise ValueError("expected one or more couplings, with masks of one length")
        self.d = lengths.pop()
        self.weights = nn.ModuleList(self.couplings)  # so that torch finds them

    def forward(self, X: Tensor) -> tuple[Tensor, Tensor]:
        """The noise (n, d) that X becomes, and the log-determinant of the whole map."""
        total = X.new_zeros(len(X))
        for coupling in self.couplings:
            X, log_det = coupling(X)
            total = total + log_det
        return X, total

    def log_density(self, X: Tensor) -> Tensor:
        require_matrix(X, columns=self.d)
        Z, log_det = self.forward(X)
        return log_det - (Z.square().sum(dim=1) + self.d * math.log(2 * math.pi)) / 2

    def loss(self, X: Tensor) -> Tensor:
        """The mean negative log-likelihood, in nats per dimension."""
        return -self.log_density(X).mean() / self.d

    def inverse(self, Z: Tensor) -> Tensor:
        require_matrix(Z, columns=self.d, name="Z")
        for coupling in reversed(self.couplings):
            Z = coupling.inverse(Z)
        return Z

    def sample(self, count: int, seed: int) -> Tensor:
        rng = torch.Generator().manual_seed(seed)
        Z = torch.randn(count, self.d, generator=rng)
        return self.inverse(Z.to(self.couplings[0].mask))


def plane_flow(layers: int, width: int = 48) -> Flow:
    """A flow in two dimensions, whose layers move x₂ and x₁ in turn."""
    masks = [torch.eye(2)[k % 2] for k in range(layers)]
    return Flow(Coupling(mask, zero_init(mlp(2, width, width, 4))) for mask in masks)


def zero_init(network: nn.Sequential) -> nn.Sequential:
    """Zero the last weights and biases, so that a coupling starts as the identity."""
    for parameter in list(network.parameters())[-2:]:
        nn.init.zeros_(parameter)
    return network


accept_arrays(__name__, like_model=["X", "Z"])
