"""A small GPT: a decoder-only transformer (lecture 21)."""

from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays
from mlcourse.attention import SelfAttention
from mlcourse.networks import mlp
from mlcourse.next_character import trained_model

LEARNING_RATE = 0.005


class Block(nn.Module):
    """A transformer block: self-attention, then an MLP, each pre-norm and residual."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norm1, self.attend = nn.LayerNorm(width), SelfAttention(width, heads)
        self.norm2, self.mlp = nn.LayerNorm(width), mlp(width, 4 * width, width)

    def forward(self, X: Tensor) -> Tensor:
        X = X + self.attend(self.norm1(X))  # mixes positions
        X = X + self.mlp(self.norm2(X))  # acts on each position alone
        return X


class GPT(nn.Module):
    """A transformer language model: codes (B, T) -> next-character logits (B, T, K)."""

    def __init__(self, K: int, width: int = 96, heads: int = 4, depth: int = 3) -> None:
        super().__init__()
        self.embed = nn.Embedding(K, width)
        self.blocks = nn.Sequential(*[Block(width, heads) for _ in range(depth)])
        self.score = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, K))

    def forward(self, codes: Tensor) -> Tensor:
        logits: Tensor = self.score(self.blocks(self.embed(codes)))
        return logits


def trained(codes: Tensor, K: int, steps: int, seed: int = 0) -> GPT:
    """The transformer, trained on this text."""
    return trained_model(GPT, codes, K, steps, LEARNING_RATE, seed)


accept_arrays(__name__, like_model=["X"], integers=["codes"])
