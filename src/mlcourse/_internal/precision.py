"""Shorter numbers make training quicker, on hardware that has circuits for them."""

import torch


def mixed_precision(device: torch.device) -> torch.autocast:
    """A `with` block in which layers work in 16 bits, if the device is built for that.

    The weights stay in 32 bits. Other devices would imitate the short numbers, slowly,
    so on them the block changes nothing.
    """
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # Older versions of torch cannot say.
    circuits = getattr(torch.cpu, "get_capabilities", dict)()  # type: dict[str, object]
    return device.type == "cpu" and bool(circuits.get("avx512_bf16"))
