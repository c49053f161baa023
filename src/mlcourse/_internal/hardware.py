"""Ways to train faster that only some devices support."""

import torch
from torch import Tensor

# Not Apple's MPS, where the backward passes of batch normalization and pooling crash or
# give wrong gradients in this layout (PyTorch issues 175189 and 175190).
CHANNELS_LAST_DEVICES = ("cpu", "cuda")


def fast_layout(images: Tensor) -> Tensor:
    """The same images (n, c, h, w), in the memory format that suits their device."""
    if images.device.type in CHANNELS_LAST_DEVICES:
        return images.contiguous(memory_format=torch.channels_last)
    return images.contiguous()


def mixed_precision(device: torch.device) -> torch.autocast:
    """A `with` block in which layers compute in bfloat16, if the device supports it.

    The weights stay in float32. Other devices would emulate bfloat16, slowly, so on
    them the block changes nothing.
    """
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # Older versions of torch have no get_capabilities.
    features = getattr(torch.cpu, "get_capabilities", dict)()  # type: dict[str, object]
    return device.type == "cpu" and bool(features.get("avx512_bf16"))
