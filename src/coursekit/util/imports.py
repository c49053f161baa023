"""Finding the modules that Python code imports, without running it."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path


def imported(nodes: Iterable[ast.AST], package: str = "") -> Iterator[str]:
    """The dotted names that these statements import. `from a import b` gives `a.b`."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@cache
def at_top_level(code: str, package: str) -> tuple[str, ...]:
    """The dotted names that the code imports outside its functions and other blocks."""
    return tuple(imported(ast.parse(code).body, package))


def module_files(name: str, folder: Path) -> Iterator[tuple[Path, str]]:
    """The files in `folder` that importing `name` would run, each with its package's name."""
    parts = name.split(".")
    for count in range(1, len(parts) + 1):
        stem = "/".join(parts[:count])
        for file in (f"{stem}/__init__.py", f"{stem}.py"):
            if os.path.isfile(f"{folder}/{file}"):  # noqa: PTH113, since a Path is slow to make
                yield folder / file, ".".join(file.split("/")[:-1])


def reached(sources: Iterable[str], folder: Path) -> set[str]:
    """The names that these pieces of code import, directly or through the modules in `folder`."""
    waiting = {name for code in sources for name in _imported_by(code.encode(), "")}
    found: set[str] = set()
    files: set[Path] = set()
    while waiting:
        found.add(name := waiting.pop())
        for file, package in module_files(name, folder):
            if file not in files:
                files.add(file)
                waiting |= _imported_by(file.read_bytes(), package) - found
    return found


@cache
def _imported_by(code: bytes, package: str) -> frozenset[str]:
    try:
        tree = ast.parse(re.sub(rb"(?m)^[%!].*", b"", code))  # without IPython's own commands
    except SyntaxError:
        return frozenset()
    return frozenset(imported(ast.walk(tree), package))
