"""Train a model once for all the pages that use it (lectures 14 to 24).

The site's build supplies the cache, and names its function in SHARED_RESULTS_CACHE.
Without one, as in a notebook, the model is simply trained.
"""

import hashlib
import io
import os
import pickle
import pkgutil
import random
from collections.abc import Callable
from importlib.metadata import version
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

PACKAGES = ("numpy", "scikit-learn", "scipy", "torch")

Tensors = dict[str, Tensor]
Input = Tensor | int | float | str | type
Model = TypeVar("Model", bound=nn.Module)


def kept(train: Callable[..., Tensors], *inputs: Input) -> Tensors:
    """train(*inputs), from the cache if its code and inputs have not changed.

    `train` is a function at the top of a module. It should seed its own draws, print
    nothing and get its data from `inputs`, so that a page cannot tell whether it ran.
    An input may be a class, such as a network's, and then its code counts as well.
    """
    cache = os.environ.get("SHARED_RESULTS_CACHE")
    code: list[Callable[..., object]] = [train]
    code += [value for value in inputs if isinstance(value, type)]
    if not cache or any(part.__module__ == "__main__" for part in code):
        return _run(train, inputs)
    for part in code:
        if not part.__qualname__.isidentifier():
            raise ValueError(
                f"{part.__qualname__} must be defined at the top of a module"
            )

    def saved() -> bytes:
        torch.save(_run(train, inputs), file := io.BytesIO())
        return file.getvalue()

    name = f"{train.__module__}.{train.__name__}-{_digest(inputs)}"
    modules = [__name__, *(part.__module__ for part in code)]
    content = pkgutil.resolve_name(cache)(name, modules, saved)
    return torch.load(io.BytesIO(content), weights_only=True)


def frozen(model: Model, weights: Tensors) -> Model:
    """The model with these weights, in evaluation mode and recording no gradients."""
    model.load_state_dict(weights)
    model.eval().requires_grad_(False)
    return model


def _run(train: Callable[..., Tensors], inputs: tuple[Input, ...]) -> Tensors:
    """Restores the global random states: later draws must not depend on this run."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    with torch.random.fork_rng():
        result = train(*inputs)
    random.setstate(python_state)
    np.random.set_state(numpy_state)
    return {name: value.detach().cpu() for name, value in result.items()}


def _digest(inputs: tuple[object, ...]) -> str:
    """A hash of the inputs, the packages' versions and torch's default precision."""
    settings = [*map(version, PACKAGES), torch.get_default_dtype()]
    key = hashlib.sha256(repr(settings).encode())
    for value in inputs:
        if isinstance(value, Tensor):
            key.update(repr((value.dtype, value.shape)).encode())
            key.update(value.detach().cpu().contiguous().numpy().data)
        elif isinstance(value, int | float | str | type):
            key.update(repr([value]).encode())
        else:  # such as an array, whose repr leaves most of it out
            key.update(pickle.dumps(value))
    return key.hexdigest()[:16]
