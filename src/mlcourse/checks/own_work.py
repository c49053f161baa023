"""For assignments: fails an answer that leaves the work to a library."""

import inspect
import sys
from functools import cache, partial
from pathlib import Path
from types import FrameType
from typing import Any

from mlcourse.checks._comparing import Wrong
from mlcourse.checks._judging import Judge

CHECKS = "mlcourse.checks"
# Automatic differentiation. `torch.autograd` as a whole would include `torch.no_grad`.
AUTOGRAD = (
    "torch.autograd.backward",
    "torch.autograd.grad",
    "torch.autograd.forward_ad.make_dual",
    "torch._functorch.eager_transforms",  # `torch.func.grad` and its relatives
)
# The models that could do an exercise. An answer may still print a metric.
SKLEARN_MODELS = (
    "sklearn.covariance",
    "sklearn.decomposition",
    "sklearn.gaussian_process",
    "sklearn.impute",
    "sklearn.kernel_approximation",
    "sklearn.kernel_ridge",
    "sklearn.linear_model",
    "sklearn.naive_bayes",
    "sklearn.neural_network",
    "sklearn.svm",
)


def own_work(judge: Judge, *banned: str) -> Judge:
    """Extend `judge` to fail an answer that is, inherits or calls anything `banned`.

    Each is the dotted name of a package, module, class or function. The judge itself
    may use them. An answer may not reach them by calling the check's own helpers.
    """

    def strict(answer: Any) -> str | None:
        ban = Ban(banned)
        ban.examine(answer)
        ban.enforce()
        before = sys.getprofile()
        sys.setprofile(ban.watch)
        try:
            return judge(answer)
        finally:
            sys.setprofile(before)
            ban.enforce()

    return strict


class Ban:
    """Records an answer's uses of banned names."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.prefixes = tuple(f"{name}." for name in names)
        # A package often exports a function under another name than its module's.
        things = [(name, _resolve(name)) for name in names]
        self.prefixes += tuple(
            f"{_qualified_name(t)}." for _, t in things if callable(t)
        )
        self.compiled = {t: name for name, t in things if inspect.isbuiltin(t)}
        self.is_banned: dict[Any, bool] = {}  # by code object, since calls are many
        self.used: list[str] = []

    def covers(self, name: str) -> bool:
        return f"{name}.".startswith(self.prefixes)

    def examine(self, answer: Any) -> None:
        """Record whether the answer is itself banned, or inherits from what is."""
        while isinstance(answer, partial):
            answer = answer.func
        parts = [answer]
        if inspect.isclass(answer):
            parts += [*answer.__mro__, *vars(answer).values()]
        elif callable(answer):
            parts += type(answer).__mro__
        names = map(_qualified_name, parts)
        self.used += (n for n in names if self.covers(n) or n.startswith(f"{CHECKS}."))

    def watch(self, frame: FrameType, event: str, function: Any) -> None:
        """Record banned calls. Python runs this hook at each call and return."""
        if event == "call":
            code = frame.f_code
            if code not in self.is_banned:
                self.is_banned[code] = self.covers(_function_name(frame))
            if self.is_banned[code] and not self.used and _by_student(frame.f_back):
                self.used.append(_function_name(frame).removesuffix(".__init__"))
        elif event == "c_call" and function in self.compiled and _by_student(frame):
            self.used.append(self.compiled[function])

    def enforce(self) -> None:
        if self.used:
            name = self.used[0].split(".<locals>")[0]
            raise Wrong(f"It uses {name}. Here the task is to write your own.")


def _resolve(name: str) -> Any:
    """The object with this dotted name, or None if it has not been imported."""
    first, *rest = name.split(".")
    thing: Any = sys.modules.get(first)
    for part in rest:
        thing = getattr(thing, "__dict__", {}).get(part)
    return thing


def _qualified_name(thing: Any) -> str:
    return f"{getattr(thing, '__module__', '')}.{getattr(thing, '__qualname__', '')}"


def _function_name(frame: FrameType) -> str:
    return f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"


def _by_student(frame: FrameType | None) -> bool:
    """Whether a call came from the answer, and not from a check or an import."""
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(("importlib", "_frozen_importlib")):
            return False
        if module.startswith(f"{CHECKS}."):
            if not _called_by_name(frame):
                return False
        elif not _is_library(module, str(frame.f_globals.get("__file__"))):
            return True
        frame = frame.f_back
    return False


def _called_by_name(frame: FrameType) -> bool:
    """Whether the answer called a check's helper by name, and not as an argument."""
    while frame.f_back and frame.f_back.f_globals is frame.f_globals:
        frame = frame.f_back
    caller, name = frame.f_back, frame.f_code.co_qualname
    return bool(caller and name in caller.f_code.co_names and _by_student(caller))


@cache
def _is_library(module: str, file: str) -> bool:
    package = module.partition(".")[0]
    if package == "mlcourse" or package in sys.stdlib_module_names:
        return True
    # An installer leaves a .dist-info folder beside each package that it installs.
    folders = (Path(f) for f in sys.path if f and Path(file).is_relative_to(f))
    return any(any(folder.glob("*.dist-info")) for folder in folders)
