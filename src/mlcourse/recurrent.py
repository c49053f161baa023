"""A recurrent language model, which carries a memory from character to character."""

from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays
from mlcourse.next_character import taught

STEP_SIZE = 0.02


class Recurrent(nn.Module):
    """Codes (B, T) -> scores (B, T, K) for the character after each."""

    def __init__(self, K: int, d: int = 32, width: int = 256) -> None:
        super().__init__()
        self.embed = nn.Embedding(K, d)
        self.lstm = nn.LSTM(d, width, batch_first=True)
        self.score = nn.Linear(width, K)

    def forward(self, codes: Tensor) -> Tensor:
        H, _ = self.lstm(self.embed(codes))  # (B, T, width): the state at each place
        scores: Tensor = self.score(H)
        return scores


def trained(codes: Tensor, K: int, steps: int, seed: int = 0) -> Recurrent:
    """The network, taught on this text with the step size that suits it."""
    return taught(Recurrent, codes, K, steps, STEP_SIZE, seed)


accept_arrays(__name__, integers=["codes"])
