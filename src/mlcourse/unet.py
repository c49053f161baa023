"""A small U-Net, conditioned on the noise level (lecture 23)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, relu

from mlcourse._internal.hardware import fast_layout
from mlcourse._internal.tensors import accept_arrays
from mlcourse.networks import mlp

EMBEDDING = 64  # the width of the noise embedding


class Block(nn.Module):
    """A residual block, scaled and shifted by the noise embedding (FiLM)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, width, 3, padding=1, bias=False)
        self.second = nn.Conv2d(width, width, 3, padding=1, bias=False)
        self.film = nn.Linear(EMBEDDING, 2 * width)
        nn.init.zeros_(self.second.weight)

    def forward(self, h: Tensor, level: Tensor) -> Tensor:
        scale, shift = self.film(level)[:, :, None, None].chunk(2, dim=1)
        change: Tensor = self.second(relu(self.first(h) * (1 + scale) + shift))
        return h + change


class UNet(nn.Module):
    """Downsample three times and upsample again, with skip connections."""

    def __init__(self, inputs: int, widths: tuple[int, int, int]) -> None:
        super().__init__()
        a, b, c = widths
        self.level = mlp(1, EMBEDDING, EMBEDDING)
        self.stem = nn.Conv2d(inputs, a, 4, stride=2, padding=1)
        self.position = nn.Parameter(torch.zeros(16, 16, a))  # position embedding
        self.down = nn.ModuleList([nn.Conv2d(a, b, 2, 2), nn.Conv2d(b, c, 2, 2)])
        self.up = nn.ModuleList([nn.Conv2d(c, b, 1), nn.Conv2d(b, a, 1)])
        self.blocks = nn.ModuleList(Block(width) for width in (a, b, c, b, a))
        last = nn.Conv2d(a, 3 * 2 * 2, 3, padding=1, bias=False)
        nn.init.zeros_(last.weight)  # so the untrained network returns 0
        self.head = nn.Sequential(last, nn.PixelShuffle(2))

    def forward(self, pictures: Tensor, sigma: Tensor) -> Tensor:
        level, block = self.level(sigma.log() / 2), self.blocks
        h = self.stem(fast_layout(pictures))
        fine = block[0](h + self.position.permute(2, 0, 1), level)  # (n, a, 16, 16)
        middle = block[1](self.down[0](fine), level)  # (n, b, 8, 8)
        coarse = block[2](self.down[1](middle), level)  # (n, c, 4, 4)
        middle = block[3](middle + upsample(self.up[0](coarse)), level)
        fine = block[4](fine + upsample(self.up[1](middle)), level)
        output: Tensor = self.head(fine)  # (n, 3, 32, 32)
        return output


def upsample(h: Tensor) -> Tensor:
    """Nearest-neighbour upsampling by a factor of 2."""
    larger: Tensor = interpolate(h, scale_factor=2)
    return larger


accept_arrays(__name__, like_model=["h", "level", "pictures", "sigma"])
