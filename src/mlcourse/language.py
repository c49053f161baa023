"""Evaluate a neural language model on a text, and sample from it (lecture 20)."""

import math

import torch
from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays
from mlcourse._internal.validate import require_nonnegative
from mlcourse.next_character import CONTEXT


@torch.no_grad()
def surprises(model: nn.Module, codes: Tensor, context: int = CONTEXT) -> Tensor:
    """The negative log-likelihood of each character but the first, (len(codes) - 1,).

    Passages overlap by half, and only their second halves count. So past the opening,
    each prediction rests on between context / 2 and `context` characters.
    """
    if codes.ndim != 1 or len(codes) < 2 or context < 1:
        raise ValueError(
            "expected a vector of at least 2 codes and a context of at least 1, "
            f"not the shape {tuple(codes.shape)} and {context}"
        )
    stride = math.ceil(context / 2)
    padded = nn.functional.pad(codes, (0, context))  # comes last, so affects nothing
    parts = []
    for batch in padded.unfold(0, context + 1, stride).split(64):
        logits = model(batch[:, :-1]).mT  # (B, K, T)
        parts.append(
            nn.functional.cross_entropy(logits, batch[:, 1:], reduction="none")
        )
    losses = torch.cat(parts)  # (passages, T)
    return torch.cat([losses[0], losses[1:, -stride:].flatten()])[: len(codes) - 1]


def tempered(scores: Tensor, temperature: float) -> Tensor:
    """softmax(scores / temperature). At 0 it is greedy: the highest score gets 1."""
    require_nonnegative(temperature=temperature)
    shifted = scores - scores.amax(-1, keepdim=True)
    return torch.where(shifted == 0, 0, shifted / temperature).softmax(-1)


@torch.no_grad()
def generate(
    model: nn.Module, prompt: Tensor, length: int, temperature: float = 1, seed: int = 0
) -> Tensor:
    """Autoregressive sampling: the prompt's codes, then `length` more, one by one."""
    if prompt.ndim != 1 or len(prompt) == 0 or length < 0:
        raise ValueError("expected a vector of 1 or more codes, and a length from 0 up")
    generator = torch.Generator().manual_seed(seed)
    codes = prompt
    for _ in range(length):
        logits = model(codes[None, -CONTEXT:])[0, -1]  # (K,)
        p = tempered(logits, temperature)
        codes = torch.cat([codes, torch.multinomial(p, 1, generator=generator)])
    return codes


accept_arrays(__name__, floats=["scores"], integers=["codes", "prompt"])
