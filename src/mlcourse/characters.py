"""Character-level tokenization: a text as integer token IDs, or codes (lecture 20)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays


def split(text: str) -> tuple[str, str, str]:
    """Training, validation and test text: the middle, first 5% and last 10%."""
    start, end = len(text) // 20, len(text) * 9 // 10
    if start == 0:
        raise ValueError(f"a text needs 20 characters to be split, not {len(text)}")
    return text[start:end], text[:start], text[end:]


@dataclass(frozen=True)
class Alphabet:
    """A vocabulary of K characters. A character's code is its index here."""

    characters: str

    @classmethod
    def fit(cls, text: str) -> "Alphabet":
        return cls("".join(sorted(set(text))))

    def __len__(self) -> int:
        return len(self.characters)

    def encode(self, text: str) -> Tensor:
        code = {character: k for k, character in enumerate(self.characters)}
        if unknown := set(text) - set(code):
            raise ValueError(
                f"the alphabet has no {sorted(unknown)}: use only {self.characters!r}"
            )
        return torch.tensor([code[character] for character in text], dtype=torch.long)

    def decode(self, codes: Tensor) -> str:
        if codes.ndim != 1 or ((codes < 0) | (codes >= len(self))).any():
            raise ValueError(f"expected a vector of codes from 0 to {len(self) - 1}")
        return "".join(self.characters[k] for k in codes.tolist())


accept_arrays(__name__, integers=["codes"])
