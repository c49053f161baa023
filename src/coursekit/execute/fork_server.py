"""A process that imports the slow packages once, and then forks a Jupyter kernel for each request.

It runs no page's code itself, so each kernel starts from the same state. A request is a line of
JSON, and the reply is the kernel's process id. When its input closes, it ends with its kernels.
"""

import gc
import importlib
import json
import os
import signal
import sys
import traceback
from contextlib import suppress
from typing import Any, NoReturn

import psutil
from ipykernel.kernelapp import IPKernelApp

JUPYTER = ["ipykernel.debugger", "ipykernel.ipkernel", "IPython.core.magics"]


def serve(modules: list[str]) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # nothing that a package prints is a reply
    for name in [*JUPYTER, *modules]:
        with suppress(ImportError):  # a page that needs it will say so
            importlib.import_module(name)
    gc.freeze()  # or each kernel's first collection would copy all of this memory
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # kernels that end are reaped
    try:
        for line in sys.stdin:
            if not (pid := os.fork()):
                replies.close()
                _run_kernel(json.loads(line))
            print(pid, file=replies, flush=True)
    finally:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                process.kill()


def _run_kernel(request: dict[str, Any]) -> NoReturn:
    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.chdir(request["cwd"])
        importlib.invalidate_caches()
        _reset_state()
        sys.argv[1:] = request["arguments"]
        IPKernelApp.launch_instance(parent_handle=os.getppid())
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _reset_state() -> None:
    """Make the preloaded packages behave as if this kernel had imported them."""
    if generator := sys.modules.get("numpy.random"):
        generator.seed()
    if torch := sys.modules.get("torch"):
        torch.default_generator.seed()
    if pandas := sys.modules.get("pandas"):  # it was imported outside Jupyter
        pandas.set_option("display.max_columns", 20)


if __name__ == "__main__":
    del sys.path[0]  # as ipykernel_launcher does: IPython adds the page's folder later
    with suppress(BrokenPipeError):
        serve(sys.argv[1:])
    os._exit(0)  # unloading the packages would take a second
