"""A neural n-gram model: embed the last few characters for an MLP (lecture 20)."""

from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays
from mlcourse.networks import mlp
from mlcourse.next_character import trained_model

LEARNING_RATE = 0.03


class Windowed(nn.Module):
    """A fixed-window language model: codes (B, T) -> next logits (B, T, K)."""

    def __init__(self, K: int, window: int = 8, d: int = 16, width: int = 384) -> None:
        super().__init__()
        self.window = window
        self.embed = nn.Embedding(K, d)
        self.score = mlp(window * d, width, K)

    def forward(self, codes: Tensor) -> Tensor:
        E = self.embed(codes)  # (B, T, d)
        E = nn.functional.pad(E, (0, 0, self.window - 1, 0))  # zeros before the start
        windows = E.unfold(1, self.window, 1).flatten(2)  # (B, T, window * d)
        logits: Tensor = self.score(windows)
        return logits


def trained(codes: Tensor, K: int, steps: int, seed: int = 0) -> Windowed:
    """The fixed-window model, trained on this text."""
    return trained_model(Windowed, codes, K, steps, LEARNING_RATE, seed)


accept_arrays(__name__, integers=["codes"])
