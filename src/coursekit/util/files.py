"""Finding files, and writing them atomically."""

import glob
import os
import shutil
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path


def walk(top: Path, is_skipped: Callable[[Path], object]) -> Iterator[Path]:
    """The files under `top`, in order. Skipped folders and links to folders are not entered."""
    for parent, folders, files in os.walk(top):
        folders[:] = sorted(name for name in folders if not is_skipped(Path(parent, name)))
        yield from (Path(parent, name) for name in sorted(files))


def matching(typed: Path) -> list[Path]:
    """The files that a path or a glob names. Windows's shells do not expand `*.ipynb`."""
    if typed.exists():
        return [typed]
    return [Path(name) for name in sorted(glob.glob(str(typed)))]  # noqa: PTH207


def folded(name: str) -> str:
    """A file name in a form to compare: Windows and macOS ignore case, and macOS splits accents."""
    return unicodedata.normalize("NFC", name).casefold()


def is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def keep_only(folder: Path, names: set[str]) -> None:
    """Delete every other entry of a folder, if it exists."""
    for path in list(folder.iterdir()) if folder.is_dir() else []:
        if path.name in names:
            continue
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def write(path: Path, data: bytes) -> None:
    """Write atomically, and only if the contents differ, since a preview watches file times."""
    if not holds(path, data):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
