"""Calls a student's function, on arrays or on tensors, whichever it is written for."""

import copy
import inspect
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from mlcourse.checks._comparing import Wrong, is_table, plain, require

Function = Callable[..., Any]


def call(
    answer: Any,
    inputs: dict[str, Any],
    through: Function | None = None,
    tensors: bool = False,
) -> Any:
    """`answer(*inputs)`, or `through(answer, *inputs)`, with arrays for its tensors.

    The answer gets copies, in order, and must leave them as they were.
    """
    require(through or callable(answer), "Give the function itself, not its result.")
    errors = []
    for dtype in _dtypes(tensors or _mentions_torch(answer)):
        given = {name: _as(dtype, value) for name, value in inputs.items()}
        before = {name: plain(_as(dtype, value)) for name, value in inputs.items()}
        try:
            values = given.values()
            result = through(answer, *values) if through else answer(*values)
        except Wrong:
            raise
        except (Exception, SystemExit) as error:
            errors.append(error)
            continue
        for name, value in given.items():
            message = f"It changed its input `{name}`. Work on a copy."
            require(_same(plain(value), before[name]), message)
        return plain(result)
    # Torch's complaint about a precision that we chose would only mislead.
    fault = next((e for e in errors if "double" not in str(e).lower()), errors[0])
    if isinstance(fault, NotImplementedError):
        raise Wrong("It is not written yet.") from fault
    caret = "bitwise_xor" in str(fault) or " for ^:" in str(fault)
    hint = "\nIn Python, a power is written `**`, not `^`." if caret else ""
    raise Wrong(f"It raised {type(fault).__name__}: {fault}{hint}") from fault


def _dtypes(tensors_first: bool) -> list[Any]:
    """The kinds of input to try. None is NumPy's."""
    torch = sys.modules.get("torch")  # an answer that uses it has imported it
    kinds = [torch.float64, torch.float32] if torch else []
    return [*kinds, None] if tensors_first else [None, *kinds]


def _mentions_torch(answer: Any) -> bool:
    """Some code runs on both and means two things, such as `X.transpose(0, 1)`."""
    if isinstance(answer, type):
        members = (member for cls in answer.__mro__ for member in vars(cls).values())
        return any(_mentions_torch(m) for m in members if not isinstance(m, type))
    answer = inspect.unwrap(answer)  # look inside any decorators
    code = getattr(answer, "__code__", None)
    return code is not None and (
        "torch" in code.co_names or "Tensor" in str(answer.__annotations__)
    )


def _as(dtype: Any, value: Any) -> Any:
    """A copy, in which numerical arrays are tensors if there is a `dtype`."""
    if dtype and isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        tensor = sys.modules["torch"].from_numpy(value.copy())
        return tensor.to(dtype) if value.dtype.kind == "f" else tensor
    if type(value) in (list, tuple):
        return type(value)(_as(dtype, item) for item in value)
    if type(value) is dict:
        return {key: _as(dtype, item) for key, item in value.items()}
    return copy.deepcopy(value)


def _same(now: Any, before: Any) -> bool:
    if isinstance(before, np.ndarray):
        if before.dtype.kind != "f" or now.shape != before.shape:
            return np.array_equal(now, before)
        # Adding to an entry and subtracting again may leave a rounding error.
        return np.allclose(now, before, rtol=1e-12, atol=1e-12, equal_nan=True)
    if isinstance(before, list | tuple):
        return len(now) == len(before) and all(map(_same, now, before))
    if isinstance(before, dict):
        return _same(list(now.items()), list(before.items()))
    if is_table(before):
        return now.equals(before)
    if isinstance(before, int | float | str | set):
        return now == before or before != before  # NaN is not equal to itself
    return True  # a generator or a model, which is there to be used
