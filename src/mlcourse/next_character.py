"""Train a language model by next-token prediction on characters (lecture 20).

A network maps codes (B, T) to logits (B, T, K). The logits at position t are for the
character at t + 1, and must depend on nothing after t.
"""

import torch
from torch import Tensor, nn

from mlcourse._internal.tensors import accept_arrays
from mlcourse.keeping import Model, kept
from mlcourse.training import train

CONTEXT = 64  # T, the context length
BATCH_SIZE = 16


def next_character_loss(model: nn.Module, passages: Tensor) -> Tensor:
    """The mean cross-entropy, in nats per character, on passages (B, T + 1)."""
    logits = model(passages[:, :-1])  # (B, T, K)
    targets = passages[:, 1:]  # (B, T): the same text, shifted by one
    return nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten())


def teach(
    model: nn.Module, codes: Tensor, steps: int, step_size: float, seed: int
) -> Tensor:
    """Train on a text cut into passages, and return the loss at each step."""
    if codes.ndim != 1 or len(codes) <= CONTEXT:
        raise ValueError(
            f"the text must be a vector of more than {CONTEXT} codes, "
            f"but its shape is {tuple(codes.shape)}"
        )
    passages = codes.unfold(0, CONTEXT + 1, CONTEXT)  # each starts where the last ends
    return train(
        model,
        next_character_loss,
        passages,
        steps=steps,
        batch_size=BATCH_SIZE,
        step_size=step_size,
        weight_decay=0.1,
        seed=seed,
    )


def trained_model(
    Network: type[Model], codes: Tensor, K: int, steps: int, step_size: float, seed: int
) -> Model:
    """`Network(K)`, trained by `teach`. Pages that ask for the same one share it."""
    model = Network(K)
    model.load_state_dict(kept(_weights, Network, codes, K, steps, step_size, seed))
    model.eval()
    return model


def _weights(
    Network: type[nn.Module],
    codes: Tensor,
    K: int,
    steps: int,
    step_size: float,
    seed: int,
) -> dict[str, Tensor]:
    torch.manual_seed(seed)
    model = Network(K)
    teach(model, codes, steps, step_size, seed)
    return model.state_dict()


accept_arrays(__name__, integers=["codes", "passages"])
