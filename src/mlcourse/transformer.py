"""A small GPT: a stack of blocks of attention, each followed by a small network."""

from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays
from mlcourse.attention import SelfAttention
from mlcourse.networks import mlp
from mlcourse.next_character import taught

STEP_SIZE = 0.005


class Block(nn.Module):
    """Add what attention gathers, and then what a small network makes of it."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norm1, self.attend = nn.LayerNorm(width), SelfAttention(width, heads)
        self.norm2, self.mlp = nn.LayerNorm(width), mlp(width, 4 * width, width)

    def forward(self, X: Tensor) -> Tensor:
        X = X + self.attend(self.norm1(X))  # between places
        X = X + self.mlp(self.norm2(X))  # within each place
        return X


class GPT(nn.Module):
    """Codes (B, T) -> scores (B, T, K) for the character after each."""

    def __init__(self, K: int, width: int = 96, heads: int = 4, depth: int = 3) -> None:
        super().__init__()
        self.embed = nn.Embedding(K, width)
        self.blocks = nn.Sequential(*[Block(width, heads) for _ in range(depth)])
        self.score = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, K))

    def forward(self, codes: Tensor) -> Tensor:
        scores: Tensor = self.score(self.blocks(self.embed(codes)))
        return scores


def trained(codes: Tensor, K: int, steps: int, seed: int = 0) -> GPT:
    """The network, taught on this text with the step size that suits it."""
    return taught(GPT, codes, K, steps, STEP_SIZE, seed)


accept_arrays(__name__, like_model=["X"], integers=["codes"])
