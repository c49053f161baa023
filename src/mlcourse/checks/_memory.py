"""A judge for answers that must not allocate a large matrix."""

import tracemalloc
from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from mlcourse.checks._calling import call
from mlcourse.checks._comparing import require
from mlcourse.checks._judging import Judge


class LargestTensor(TorchFunctionMode):
    """A context that records the size of the largest tensor that torch returns."""

    size = 0  # in bytes

    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        for part in result if isinstance(result, tuple) else [result]:
            if isinstance(part, torch.Tensor):
                self.size = max(self.size, part.numel() * part.element_size())
        return result


def without_square_matrix(judge: Judge, case: Callable[[int], dict[str, Any]]) -> Judge:
    """Extend `judge` to fail an answer that makes a d × d matrix on `case(d)`."""

    def strict(answer: Any) -> str | None:
        remark, d = judge(answer), 2000
        inputs, tracing = case(d), tracemalloc.is_tracing()
        tracemalloc.start()  # sees NumPy's arrays, but not torch's
        before = tracemalloc.get_traced_memory()[0]
        tracemalloc.reset_peak()
        try:
            with LargestTensor() as largest:
                call(answer, inputs, tensors=True)
            peak = tracemalloc.get_traced_memory()[1] - before
        finally:
            if not tracing:
                tracemalloc.stop()
        size = max(largest.size, peak)
        require(
            size < d * d,  # an eighth of a d × d float64 matrix
            f"Its results are right, but on a few rows of {d:,} columns it used "
            f"{size / 1e6:.0f} MB at once. Avoid any d × d matrix.",
        )
        return remark

    return strict
