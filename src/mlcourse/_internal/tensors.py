"""Let functions that are written for tensors take arrays, data frames and lists too.

A module ends with one call of `accept_arrays`. Conversion is done here, and not in each
function, so that the code that the lectures show holds only the algorithm.
"""

import inspect
import sys
from collections.abc import Callable, Collection, Iterator
from functools import wraps
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from mlcourse._internal.arrays import as_numeric

Names = Collection[str]


def accept_arrays(
    module: str, floats: Names = (), like_model: Names = (), integers: Names = ()
) -> None:
    """Convert each `Tensor` argument of the module's public functions and methods.

    An argument keeps its dtype, unless its parameter is named in one of the lists:

    - `floats` take one dtype in a call: float64, unless their floats are all float32;
    - `like_model` take the dtype of the weights in the first argument, such as `self`,
      and are like `floats` if it has none;
    - `integers`, such as class labels and token IDs, become int64.
    """

    def convert(arguments: dict[str, Any], names: list[str]) -> None:
        for name in names:
            arguments[name] = as_tensor(arguments[name], name)
            if name in integers:
                arguments[name] = _as_integers(arguments[name], name)
        if real := [name for name in names if name in floats or name in like_model]:
            dtypes = {arguments[name].dtype for name in real}
            single = torch.float32 in dtypes and torch.float64 not in dtypes
            dtype = torch.float32 if single else torch.float64
            if any(name in like_model for name in real):
                model = next(iter(arguments.values()))
                dtype = model_dtype(model) or dtype
                if _has_embedding(model):  # so integers are token IDs
                    real = [n for n in real if arguments[n].is_floating_point()]
            for name in real:
                if arguments[name].dtype != torch.bfloat16:  # as in mixed precision
                    arguments[name] = arguments[name].to(dtype)

    for owner, name, member in public_functions(module):
        if isinstance(member, classmethod):
            setattr(owner, name, classmethod(_converting(member.__func__, convert)))
        else:
            setattr(owner, name, _converting(member, convert))


def as_tensor(values: Any, name: str) -> Tensor:
    """A tensor as it is, or else a copy of the values, in their dtype."""
    if isinstance(values, Tensor):
        return values
    array = as_numeric(values, name)
    if array.dtype.kind == "f":
        dtype: Any = np.float32 if array.itemsize <= 4 else np.float64
    else:  # torch has few operations for the other unsigned types
        dtype = array.dtype if array.dtype in (np.bool_, np.uint8) else np.int64
    return torch.from_numpy(np.array(array, dtype, order="C"))


def model_dtype(model: Any) -> torch.dtype | None:
    """The dtype of a model's weights, if it has any."""
    return next((t.dtype for t in _weights(model) if t.is_floating_point()), None)


def public_functions(module: str) -> Iterator[tuple[Any, str, Any]]:
    """(owner, name, function) for what a module defines, with its classes' methods."""
    for name, value in list(vars(sys.modules[module]).items()):
        if name.startswith("_") or getattr(value, "__module__", None) != module:
            continue
        if inspect.isfunction(value):
            yield sys.modules[module], name, value
        elif inspect.isclass(value):
            for method, member in list(vars(value).items()):
                public = method in ("__init__", "__call__") or method[0] != "_"
                if public and inspect.isfunction(getattr(member, "__func__", member)):
                    yield value, method, member


def _converting(
    function: Callable[..., Any], convert: Callable[[dict[str, Any], list[str]], None]
) -> Callable[..., Any]:
    parameters = inspect.signature(function).parameters
    tensors = [name for name, p in parameters.items() if p.annotation is Tensor]
    if not tensors:
        return function

    @wraps(function)
    def converted(*args: Any, **kwargs: Any) -> Any:
        given = dict(zip(parameters, args, strict=False)) | kwargs
        arguments = {name: given[name] for name in parameters if name in given}
        if len(arguments) != len(args) + len(kwargs):
            return function(*args, **kwargs)  # Python will say what is wrong
        convert(arguments, [name for name in tensors if name in arguments])
        # IPython's %autoreload can replace this attribute, but not `function`.
        return converted.__wrapped__(**arguments)

    return converted


def _weights(model: Any) -> Iterator[Tensor]:
    if isinstance(model, nn.Module):
        yield from model.parameters()
        yield from model.buffers()
    elif isinstance(model, list | tuple):
        for part in model:
            yield from [part] if isinstance(part, Tensor) else _weights(part)
    elif not isinstance(model, Tensor | type) and hasattr(model, "__dict__"):
        yield from _weights(list(vars(model).values()))


def _has_embedding(model: Any) -> bool:
    layers = model.modules() if isinstance(model, nn.Module) else ()
    return any(isinstance(layer, nn.Embedding | nn.EmbeddingBag) for layer in layers)


def _as_integers(tensor: Tensor, name: str) -> Tensor:
    if tensor.is_floating_point() and (fractions := tensor[tensor % 1 != 0]).numel():
        raise ValueError(f"{name} must hold whole numbers, not {fractions[0].item():g}")
    return tensor.long()
