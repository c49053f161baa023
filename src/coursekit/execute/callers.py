"""Reads the call stack to tell who is using a file or starting a process: the page, or a package.

Packages also look at the machine for their own purposes, as when they count its cores. Those
accesses are not inputs of the page.
"""

import site
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import FrameType

from coursekit.project.conventions import CHECKS_ITS_INPUTS

# Whatever these modules and their submodules do is for their own purposes.
HOUSEKEEPING = (
    "coursekit",
    "ctypes.util",
    "importlib._bootstrap",  # a package that is being imported
    "importlib._bootstrap_external",
    "importlib.metadata",
    "IPython.core.ultratb",
    "joblib.externals.loky.backend.context",  # counts cores
    "matplotlib.font_manager",
    "multiprocessing.resource_tracker",
    "platform",
    "tempfile",
    "threadpoolctl",
    "traceback",
    "warnings",
    "zoneinfo",
)


@dataclass
class Caller:
    checks_its_inputs: bool
    is_housekeeping: bool
    modules: list[str] = field(default_factory=list)  # between the page's code and the access
    importing: list[str] = field(default_factory=list)  # the files of modules that are being run

    @property
    def packages(self) -> set[str]:
        """The third-party packages among them."""
        return {name.partition(".")[0] for name in self.modules} - sys.stdlib_module_names


class Callers:
    def __init__(self, pinned: list[str]) -> None:
        """`pinned` names packages that count as installed, even if they are installed as links."""
        folders = [sysconfig.get_path("stdlib"), *site.getsitepackages()]
        folders.append(site.getusersitepackages())
        for spec in filter(None, map(find_spec, ["coursekit", *pinned])):
            folders += spec.submodule_search_locations or []
        self.folders = {form for name in folders for form in (Path(name), Path(name).resolve())}
        self.is_installed = cache(self._is_installed)

    def _is_installed(self, path: str) -> bool:
        return any(Path(path).is_relative_to(folder) for folder in self.folders)

    def of(self, frame: FrameType | None) -> Caller:
        """Follow the calls outwards from `frame`, as far as the page's code."""
        frames = list(_outwards(frame))
        checked = any(frame.f_globals.get(CHECKS_ITS_INPUTS) for frame in frames)
        caller = Caller(checks_its_inputs=checked, is_housekeeping=checked)
        caller.importing = [f.f_code.co_filename for f in frames if f.f_code.co_name == "<module>"]
        for frame in frames:
            name, file = str(frame.f_globals.get("__name__")), frame.f_globals.get("__file__")
            if isinstance(file, str) and not self.is_installed(file):
                break  # a module of the site
            if name == "__main__" and not file:
                break  # a cell
            caller.modules.append(name)
            caller.is_housekeeping |= _is_housekeeping(name, frame.f_code.co_name)
        return caller


@cache
def _is_housekeeping(module: str, function: str) -> bool:
    if module == "inspect":  # which looks at every module's file to find the one that it wants
        return function in ("getmodule", "getframeinfo")
    return any(f"{module}.".startswith(f"{name}.") for name in HOUSEKEEPING)


def _outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back
