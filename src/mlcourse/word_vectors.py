"""Word embeddings, from the SVD of a PPMI matrix (lecture 20)."""

from collections import Counter
from dataclasses import dataclass

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays


def cooccurrences(tokens: list[str], words: list[str], reach: int) -> Tensor:
    """How often word j is within `reach` tokens of word i, on either side: (d, d)."""
    d, row = len(words), {word: i for i, word in enumerate(words)}
    codes = torch.tensor([row.get(token, d) for token in tokens])  # d is for the rest
    counts = torch.zeros((d + 1) ** 2)
    for gap in range(1, reach + 1):
        pairs = codes[:-gap] * (d + 1) + codes[gap:]
        counts += pairs.bincount(minlength=len(counts))
    counts = counts.view(d + 1, d + 1)[:d, :d]
    return counts + counts.T


def embed(counts: Tensor, width: int) -> Tensor:
    """Unit word vectors (d, width), by truncated SVD of the counts' PPMI (d, d)."""
    expected = counts.sum(1, keepdim=True) * counts.sum(0) / counts.sum()
    # Positive pointwise mutual information: max(0, log(observed / expected)).
    ppmi = torch.where(counts > expected, (counts / expected).log(), 0)
    U, S, _ = torch.linalg.svd(ppmi)
    return torch.nn.functional.normalize(U[:, :width] * S[:width], dim=1)


@dataclass(frozen=True)
class WordVectors:
    """A vector of length 1 for each of a text's commonest words."""

    words: list[str]
    vectors: Tensor  # (len(words), width)

    @classmethod
    def fit(
        cls, tokens: list[str], size: int = 1500, reach: int = 3, width: int = 50
    ) -> "WordVectors":
        if isinstance(tokens, str) or len(tokens) < 2:
            raise ValueError("expected a list of 2 or more words: tokenize the text")
        if min(size, reach, width) < 1:
            raise ValueError("size, reach and width must each be at least 1")
        words = [word for word, _ in Counter(tokens).most_common(size)]
        return cls(words, embed(cooccurrences(tokens, words, reach), width))

    def __getitem__(self, word: str) -> Tensor:
        if word not in self.words:
            raise KeyError(f"{word!r} is not among the {len(self.words)} words kept")
        return self.vectors[self.words.index(word)]

    def nearest(self, word: str, number: int = 5) -> list[str]:
        """The other words with the greatest cosine similarity to this one."""
        order = (self.vectors @ self[word]).argsort(descending=True)
        return [self.words[i] for i in order if self.words[i] != word][:number]


accept_arrays(__name__, floats=["counts", "vectors"])
