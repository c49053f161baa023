"""A small U-Net: pictures and their noise levels in, pictures of the same size out."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, relu

from mlcourse._internal.hardware import fast_layout
from mlcourse._internal.tensors import accept_arrays
from mlcourse.networks import mlp

LEVEL = 64  # how many features describe the noise level


class Block(nn.Module):
    """Two convolutions, whose result is added to their input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, width, 3, padding=1, bias=False)
        self.second = nn.Conv2d(width, width, 3, padding=1, bias=False)
        self.dials = nn.Linear(LEVEL, 2 * width)
        nn.init.zeros_(self.second.weight)

    def forward(self, h: Tensor, level: Tensor) -> Tensor:
        gain, shift = self.dials(level)[:, :, None, None].chunk(2, dim=1)
        change: Tensor = self.second(relu(self.first(h) * (1 + gain) + shift))
        return h + change


class UNet(nn.Module):
    """Halve the picture three times and double it back, with a bridge at each size."""

    def __init__(self, inputs: int, widths: tuple[int, int, int]) -> None:
        super().__init__()
        a, b, c = widths
        self.level = mlp(1, LEVEL, LEVEL)
        self.enter = nn.Conv2d(inputs, a, 4, stride=2, padding=1)
        self.place = nn.Parameter(torch.zeros(16, 16, a))  # frogs sit in the middle
        self.down = nn.ModuleList([nn.Conv2d(a, b, 2, 2), nn.Conv2d(b, c, 2, 2)])
        self.up = nn.ModuleList([nn.Conv2d(c, b, 1), nn.Conv2d(b, a, 1)])
        self.blocks = nn.ModuleList(Block(width) for width in (a, b, c, b, a))
        last = nn.Conv2d(a, 3 * 2 * 2, 3, padding=1, bias=False)
        nn.init.zeros_(last.weight)  # so the untrained network returns 0
        self.leave = nn.Sequential(last, nn.PixelShuffle(2))

    def forward(self, pictures: Tensor, sigma: Tensor) -> Tensor:
        level, block = self.level(sigma.log() / 2), self.blocks
        h = self.enter(fast_layout(pictures))
        fine = block[0](h + self.place.permute(2, 0, 1), level)  # (n, a, 16, 16)
        middle = block[1](self.down[0](fine), level)  # (n, b, 8, 8)
        coarse = block[2](self.down[1](middle), level)  # (n, c, 4, 4)
        middle = block[3](middle + doubled(self.up[0](coarse)), level)
        fine = block[4](fine + doubled(self.up[1](middle)), level)
        output: Tensor = self.leave(fine)  # (n, 3, 32, 32)
        return output


def doubled(h: Tensor) -> Tensor:
    """Each position repeated in a square of four."""
    larger: Tensor = interpolate(h, scale_factor=2)
    return larger


accept_arrays(__name__, like_model=["h", "level", "pictures", "sigma"])
