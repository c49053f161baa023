"""Runs in a page's first Pyodide, inside `worker.js`: saves the bytecode of what it has imported.

Pyodide and the wheels hold only source, and compiling it is most of the time that Python takes to
start. Every run starts a new Python, so the later ones are given this bytecode.
"""

import io
import marshal
import site
import sys
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZipFile

# PEP 552: an unchecked .pyc is used whatever the date of its source.
HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def standard_library() -> bytes:
    """The standard library's zip, with bytecode added. Importing from a zip saves none."""
    path = next(path for path in sys.path if path.endswith(".zip"))
    files = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    buffer = io.BytesIO(Path(path).read_bytes())
    with ZipFile(buffer, "a") as archive:
        for name in archive.namelist():
            if f"{path}/{name}" in files:
                code = compile(archive.read(name), f"{path}/{name}", "exec")
                archive.writestr(f"{name}c", HEADER + marshal.dumps(code))
    return buffer.getvalue()


def packages() -> bytes:
    """A zip of the bytecode that importing has saved in site-packages."""
    folder, buffer = Path(site.getsitepackages()[0]), io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for file in folder.rglob("*.pyc"):
            code = file.read_bytes()[len(HEADER) :]
            archive.writestr(str(file.relative_to(folder)), HEADER + code)
    return buffer.getvalue()
