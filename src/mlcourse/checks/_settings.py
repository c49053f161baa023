"""Keeps a notebook's global settings and a check from affecting each other.

Each context manager here resets some settings, and restores them when it exits. A
library that has not been imported has no settings to reset, and is not imported here.
"""

import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

SKLEARN_DEFAULTS = {
    "array_api_dispatch": False,
    "assume_finite": False,
    "enable_metadata_routing": False,
    "skip_parameter_validation": False,
    "transform_output": "default",
}


@contextmanager
def isolated() -> Iterator[None]:
    """Fix the seeds, silence warnings, and run torch on the CPU with autograd on."""
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(np.errstate(all="ignore"))
        stack.enter_context(np.printoptions(formatter=None))

        stack.callback(random.setstate, random.getstate())
        random.setstate(random.Random(0).getstate())
        stack.callback(np.random.set_state, np.random.get_state(legacy=False))
        stack.callback(np.random.set_bit_generator, np.random.get_bit_generator())
        np.random.set_bit_generator(np.random.MT19937(0))

        if torch := sys.modules.get("torch"):
            stack.enter_context(torch.random.fork_rng(devices=[]))
            torch.default_generator.manual_seed(0)
            stack.enter_context(torch.inference_mode(False))
            stack.enter_context(torch.enable_grad())
            stack.enter_context(torch.autograd.set_detect_anomaly(False))
            stack.enter_context(torch.autocast("cpu", enabled=False))
            if torch.get_default_device().type != "cpu":
                stack.enter_context(torch.device("cpu"))
            # On a CPU, `set_float32_matmul_precision` takes effect through oneDNN.
            onednn = torch.backends.mkldnn
            stack.callback(setattr, onednn, "enabled", onednn.enabled)
            onednn.enabled = False
        yield


@contextmanager
def default_types() -> Iterator[bool]:
    """Reset the settings that choose the type of a result, such as the default dtype.

    Yields whether the student had changed any, since their code may rely on that.
    """
    with ExitStack() as stack:
        before = _type_settings()
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_default_dtype, torch.get_default_dtype())
            torch.set_default_dtype(torch.float32)
        if sklearn := sys.modules.get("sklearn"):
            stack.enter_context(sklearn.config_context(**SKLEARN_DEFAULTS))
        if pandas := sys.modules.get("pandas"):
            for option in _pandas_options(pandas):
                stack.callback(pandas.set_option, option, pandas.get_option(option))
                pandas.reset_option(option)
        yield _type_settings() != before


def _type_settings() -> list[Any]:
    settings = []
    if torch := sys.modules.get("torch"):
        settings.append(torch.get_default_dtype())
    if sklearn := sys.modules.get("sklearn"):
        settings.append(sklearn.get_config())
    if pandas := sys.modules.get("pandas"):
        settings += map(pandas.get_option, _pandas_options(pandas))
    return settings


def _pandas_options(pandas: Any) -> list[str]:
    """The options that change what pandas computes, and not only how it prints."""
    groups = {"mode": pandas.options.mode, "future": pandas.options.future}
    return [f"{name}.{key}" for name, group in groups.items() for key in dir(group)]
