"""Runs a notebook as a reader does who has downloaded it."""

import shutil

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient


def run_notebook(path, folder, timeout=120):
    """Run All in an empty folder. A cell that raises fails the test."""
    assert not list(folder.iterdir())
    notebook = nbformat.read(shutil.copy(path, folder), as_version=4)
    nbformat.validate(notebook)
    # With no folders to search, the kernel is this Python and never one of the user's own.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, manager, timeout=timeout)
    return client.execute(cwd=str(folder), cleanup_kc=True)


def printed(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return "".join(output.get("text", "") for output in outputs)
