"""Finds the outside programs that a build needs, and ends them."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from shlex import quote

from coursekit.util.errors import CourseError
from coursekit.util.files import write

OLDEST_QUARTO = (1, 9)
WHERE_TO_GET = {
    "quarto": "Install Quarto 1.9 or later from https://quarto.org/docs/get-started/",
    "node": "Install Node from https://nodejs.org/en/download",
    "npm": "Install Node, which includes it, from https://nodejs.org/en/download",
}


def program(name: str) -> str:
    """The path of an outside program. It is an error if that is missing or too old."""
    if not (path := shutil.which(name)):
        raise CourseError(f"{name} is not on the path. {WHERE_TO_GET[name]}.")
    if name == "quarto":
        _check_quarto(path)
    return path


@cache
def _check_quarto(path: str) -> None:
    """An older Quarto cannot load our engine, and blames `_quarto.yml` for that."""
    done = subprocess.run(
        [path, "--version"], capture_output=True, encoding="utf-8", errors="replace"
    )
    if not (version := re.search(r"^(\d+)\.(\d+)\S*", done.stdout, re.MULTILINE)):
        raise CourseError(
            f"{path} does not run. If it is part of a conda environment, activate that.\n"
            f"{done.stderr.strip()}"
        )
    if (int(version[1]), int(version[2])) < OLDEST_QUARTO:
        raise CourseError(
            f"{path} is Quarto {version[0]}, which is too old. {WHERE_TO_GET['quarto']}."
        )


def use_this_python(root: Path) -> None:
    """Have Quarto run the engine and the render scripts of the site at `root` with this Python.

    `_quarto.yml` starts its scripts with `python`. Where no environment is active, as under pipx,
    the path has another Python by that name, or none.
    """
    os.environ["QUARTO_PYTHON"] = sys.executable
    if os.name == "nt":
        folder = Path(sys.executable).parent
    else:  # that folder may be /usr/bin, with no `python` and with another Quarto or Node
        folder = root / ".course" / "bin"
        write(folder / "python", os.fsencode(f'#!/bin/sh\nexec {quote(sys.executable)} "$@"\n'))
        (folder / "python").chmod(0o755)
    os.environ["PATH"] = os.pathsep.join([str(folder), *os.get_exec_path()])


def python_path(library: Path) -> str:
    """A `PYTHONPATH` on which the site's own library wins over an installed one."""
    return os.pathsep.join(filter(None, [str(library), os.environ.get("PYTHONPATH")]))


def git(folder: Path, *arguments: str) -> str:
    """What git prints. That is nothing if git is missing, or the folder is in no repository."""
    if not shutil.which("git"):
        return ""
    command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace").stdout


def most_processes(gigabytes: float) -> int:
    """One for each core, if the memory allows each so much."""
    import psutil  # not needed by most commands

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, int(psutil.virtual_memory().total / (gigabytes * 1e9 + 5e8))))


def end(process: subprocess.Popen[bytes]) -> None:
    """Kill a process that is still running, with all that it started, and wait for it."""
    import psutil  # not needed by most commands

    if process.poll() is None:
        top = psutil.Process(process.pid)
        for running in [top, *top.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                running.kill()
    process.communicate()
