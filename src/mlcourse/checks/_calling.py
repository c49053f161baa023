"""Calls a student's function, on arrays or on tensors, whichever it is written for."""

import copy
import inspect
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from mlcourse.checks._comparing import Wrong, is_table, require, to_numpy

Function = Callable[..., Any]


def call(
    answer: Any,
    inputs: dict[str, Any],
    through: Function | None = None,
    tensors: bool = False,
) -> Any:
    """Call `answer(*inputs)` or `through(answer, *inputs)`. Return tensors as arrays.

    The answer gets copies of the inputs, in order, and must not change them.
    """
    require(through or callable(answer), "Give the function itself, not its result.")
    errors = []
    for dtype in _dtypes_to_try(tensors or _mentions_torch(answer)):
        given = {name: _copy_as(dtype, value) for name, value in inputs.items()}
        before = {
            name: to_numpy(_copy_as(dtype, value)) for name, value in inputs.items()
        }
        try:
            values = given.values()
            result = through(answer, *values) if through else answer(*values)
        except Wrong:
            raise
        except (Exception, SystemExit) as raised:
            errors.append(raised)
            continue
        for name, value in given.items():
            message = f"It changed its input `{name}`. Work on a copy."
            require(_unchanged(to_numpy(value), before[name]), message)
        return to_numpy(result)
    # Skip errors about float64: the check chose that dtype, so they would mislead.
    error = next((e for e in errors if "double" not in str(e).lower()), errors[0])
    if isinstance(error, NotImplementedError):
        raise Wrong("It is not written yet.") from error
    caret = "bitwise_xor" in str(error) or " for ^:" in str(error)
    hint = "\nIn Python, a power is written `**`, not `^`." if caret else ""
    raise Wrong(f"It raised {type(error).__name__}: {error}{hint}") from error


def _dtypes_to_try(tensors_first: bool) -> list[Any]:
    """The torch dtypes to try, in order. None stands for NumPy arrays."""
    torch = sys.modules.get("torch")  # an answer that uses it has imported it
    kinds = [torch.float64, torch.float32] if torch else []
    return [*kinds, None] if tensors_first else [None, *kinds]


def _mentions_torch(answer: Any) -> bool:
    """Whether to try tensors first: an array's `X.transpose(0, 1)` silently differs."""
    if isinstance(answer, type):
        members = (member for cls in answer.__mro__ for member in vars(cls).values())
        return any(_mentions_torch(m) for m in members if not isinstance(m, type))
    answer = inspect.unwrap(answer)  # look inside any decorators
    code = getattr(answer, "__code__", None)
    return code is not None and (
        "torch" in code.co_names or "Tensor" in str(answer.__annotations__)
    )


def _copy_as(dtype: Any, value: Any) -> Any:
    """A copy, in which numerical arrays are tensors if there is a `dtype`."""
    if dtype and isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        tensor = sys.modules["torch"].from_numpy(value.copy())
        return tensor.to(dtype) if value.dtype.kind == "f" else tensor
    if type(value) in (list, tuple):
        return type(value)(_copy_as(dtype, item) for item in value)
    if type(value) is dict:
        return {key: _copy_as(dtype, item) for key, item in value.items()}
    return copy.deepcopy(value)


def _unchanged(now: Any, before: Any) -> bool:
    if isinstance(before, np.ndarray):
        if before.dtype.kind != "f" or now.shape != before.shape:
            return np.array_equal(now, before)
        # Adding to an entry and subtracting again may leave a rounding error.
        return np.allclose(now, before, rtol=1e-12, atol=1e-12, equal_nan=True)
    if isinstance(before, list | tuple):
        return len(now) == len(before) and all(map(_unchanged, now, before))
    if isinstance(before, dict):
        return _unchanged(list(now.items()), list(before.items()))
    if is_table(before):
        return now.equals(before)
    if isinstance(before, int | float | str | set):
        return now == before or before != before  # NaN is not equal to itself
    return True  # a random generator or a model, which the answer may change
