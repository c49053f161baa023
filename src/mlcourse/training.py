"""The training loop for our networks: AdamW on minibatches (lecture 17)."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from tqdm import tqdm

from mlcourse._internal.tensors import as_tensor, model_dtype
from mlcourse._internal.validate import require_counts, require_finite, require_positive
from mlcourse.descent import DivergenceError


def train(
    model: nn.Module,
    loss: Callable[..., Tensor],
    *data: Tensor,
    steps: int,
    batch_size: int = 128,
    step_size: float = 0.003,
    weight_decay: float = 0.0,
    seed: int = 0,
) -> Tensor:
    """Minimize loss(model, *batch) with AdamW, and return its value at each step.

    A batch is the same rows of each tensor in `data`, and `step_size` is the peak
    learning rate. Training uses a GPU if there is one, and leaves the model on the CPU
    in evaluation mode. `seed` fixes the batches and whatever `loss` draws. To fix the
    initial weights, call `torch.manual_seed` before you make the model.
    """
    data = tuple(_for_model(model, values) for values in data)
    _require_settings(data, steps, batch_size, step_size)
    target = device()
    model.to(target).train()
    optimizer = torch.optim.AdamW(
        model.parameters(), step_size, weight_decay=weight_decay, fused=True
    )
    losses = []
    with torch.random.fork_rng(), torch.enable_grad():
        torch.manual_seed(seed)
        batches = _batches(len(data[0]), steps, batch_size)
        try:
            for k, rows in enumerate(tqdm(batches, desc="Training", leave=False)):
                value = loss(model, *(tensor[rows].to(target) for tensor in data))
                losses.append(value.item())
                if not math.isfinite(losses[-1]):
                    break
                optimizer.param_groups[0]["lr"] = step_size * schedule(k, steps)
                optimizer.zero_grad()
                torch.autograd.backward(value)
                optimizer.step()
        finally:  # an interrupted model can still be looked at
            optimizer.zero_grad()
            model.cpu().eval()
    _require_descent(model, losses, step_size)
    return torch.tensor(losses)


def schedule(k: int, steps: int) -> float:
    """The learning-rate multiplier: warm-up over 5% of the steps, and linear decay."""
    return min(1, 20 * (k + 1) / steps) * (1 - k / steps)


def device() -> torch.device:
    """A GPU if torch can use one, and otherwise the CPU."""
    found = torch.accelerator.current_accelerator(check_available=True)
    return found or torch.device("cpu")


def _batches(n: int, steps: int, batch_size: int) -> Tensor:
    """Row numbers (steps, batch_size), from a fresh shuffle for each epoch."""
    needed = steps * batch_size
    orders = [torch.randperm(n) for _ in range(math.ceil(needed / n))]
    return torch.cat(orders)[:needed].view(steps, batch_size)


def _for_model(model: nn.Module, values: Tensor) -> Tensor:
    """Floats take the dtype of the weights. Integers may be labels, so they stay."""
    tensor = as_tensor(values, "the data")
    return tensor.to(model_dtype(model)) if tensor.is_floating_point() else tensor


def _require_settings(
    data: tuple[Tensor, ...], steps: int, batch_size: int, step_size: float
) -> None:
    lengths = [len(tensor) for tensor in data]
    if len(set(lengths)) != 1 or 0 in lengths:
        raise ValueError(
            "the data must be one or more tensors with a row for each example, "
            f"but their lengths are {lengths}"
        )
    for number, tensor in enumerate(data, start=1):
        if tensor.is_floating_point():
            require_finite(tensor, f"tensor {number} of the data")
    require_counts(steps=steps, batch_size=batch_size)
    require_positive(step_size=step_size)


def _require_descent(model: nn.Module, losses: list[float], step_size: float) -> None:
    # Adam's steps are bounded, so a run can go far uphill and never overflow. The
    # margin is wide because one batch's loss is noisy, and may be near 0 or below it.
    start, tail = losses[0], losses[-math.ceil(len(losses) / 20) :]
    end = sum(tail) / len(tail)
    finite = math.isfinite(end) and all(p.isfinite().all() for p in model.parameters())
    if not finite or end > start + max(1, abs(start)):
        raise DivergenceError(
            f"training diverged: the loss was {start:.3g} at step 1 and {end:.3g} at "
            f"step {len(losses)}. Check the loss, scale the data, or use a step_size "
            f"below {step_size}."
        )
