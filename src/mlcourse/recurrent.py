"""A recurrent language model, with an LSTM (lecture 20)."""

from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays
from mlcourse.next_character import trained_model

LEARNING_RATE = 0.02


class Recurrent(nn.Module):
    """An LSTM language model: codes (B, T) -> next-character logits (B, T, K)."""

    def __init__(self, K: int, d: int = 32, width: int = 256) -> None:
        super().__init__()
        self.embed = nn.Embedding(K, d)
        self.lstm = nn.LSTM(d, width, batch_first=True)
        self.score = nn.Linear(width, K)

    def forward(self, codes: Tensor) -> Tensor:
        H, _ = self.lstm(self.embed(codes))  # (B, T, width): the hidden states
        logits: Tensor = self.score(H)
        return logits


def trained(codes: Tensor, K: int, steps: int, seed: int = 0) -> Recurrent:
    """The LSTM, trained on this text."""
    return trained_model(Recurrent, codes, K, steps, LEARNING_RATE, seed)


accept_arrays(__name__, integers=["codes"])
