"""Convert a batch of CIFAR-10's Python edition, a pickle, to the binary edition."""

import pickle
from io import BytesIO
from typing import Any

import numpy as np


class _Placeholder:
    """Stands for every class and function that a pickle names, and keeps its state."""

    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Unpickler(pickle.Unpickler):
    """An ordinary unpickler would run whatever code a download told it to."""

    def find_class(self, module: str, name: str) -> type:
        return _Placeholder


def to_binary(pickled: bytes) -> bytes:
    """One record per image: its label, then its pixels. Empty if this is no batch."""
    try:
        batch = _Unpickler(BytesIO(pickled), encoding="bytes").load()
        _, shape, _, is_fortran, values = batch[b"data"].state  # as NumPy pickles it
        pixels = np.frombuffer(values, np.uint8)
        pixels = pixels.reshape(shape, order="F" if is_fortran else "C")  # (n, 3072)
        return np.column_stack([np.array(batch[b"labels"], np.uint8), pixels]).tobytes()
    except (
        Exception
    ):  # the archive holds other files, and unpickling can raise anything
        return b""
