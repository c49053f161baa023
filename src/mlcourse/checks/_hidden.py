"""Right answers stored as hashes, so that they cannot be read from a public module."""

import hashlib
import math
import secrets
from dataclasses import dataclass
from typing import Any

import numpy as np

STEPS = 50  # a value is rounded to a multiple of atol / STEPS before it is hashed
SALT_LENGTH = 4


@dataclass(frozen=True)
class Hidden:
    """A number that is known only by its salted hash. `hide` makes one."""

    digest: str
    atol: float

    def matches(self, value: float) -> bool:
        """Whether the hidden number is within `atol` of `value`."""
        steps = value / self.atol * STEPS
        if not math.isfinite(steps):
            return False
        nearby = range(round(steps) - STEPS, round(steps) + STEPS + 1)
        return any(_digest(self.digest[:SALT_LENGTH], n) == self.digest for n in nearby)


def hide(value: Any, atol: float) -> Any:
    """`value` with a `Hidden` for each number. Print it, and paste that into a check.

    It may be a number, or an array, list, tuple or dictionary of them.
    """
    if not atol > 0:
        raise ValueError("atol must be above 0. For a whole number, use 0.1.")
    if isinstance(value, dict):
        return {key: hide(item, atol) for key, item in value.items()}
    if isinstance(value, list | tuple) or np.ndim(value) > 0:
        return [hide(item, atol) for item in value]
    salt = secrets.token_hex(SALT_LENGTH // 2)  # so that equal answers look different
    return Hidden(_digest(salt, round(float(value) / atol * STEPS)), atol)


def _digest(salt: str, steps: int) -> str:
    return salt + hashlib.sha256(f"{salt} {steps}".encode()).hexdigest()[:12]
