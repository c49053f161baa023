"""A neural n-gram: embed the last few characters, and pass them to a network."""

from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays
from mlcourse.networks import mlp
from mlcourse.next_character import taught

STEP_SIZE = 0.03


class Windowed(nn.Module):
    """Codes (B, T) -> scores (B, T, K) for the character after each."""

    def __init__(self, K: int, window: int = 8, d: int = 16, width: int = 384) -> None:
        super().__init__()
        self.window = window
        self.embed = nn.Embedding(K, d)
        self.score = mlp(window * d, width, K)

    def forward(self, codes: Tensor) -> Tensor:
        E = self.embed(codes)  # (B, T, d)
        E = nn.functional.pad(E, (0, 0, self.window - 1, 0))  # zeros before the start
        windows = E.unfold(1, self.window, 1).flatten(2)  # (B, T, window * d)
        scores: Tensor = self.score(windows)
        return scores


def trained(codes: Tensor, K: int, steps: int, seed: int = 0) -> Windowed:
    """The network, taught on this text with the step size that suits it."""
    return taught(Windowed, codes, K, steps, STEP_SIZE, seed)


accept_arrays(__name__, integers=["codes"])
