"""Finds the files that were handed in, through folders and zips."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from coursekit.grade.exports import identify
from coursekit.grade.reading import KINDS
from coursekit.util import limits
from coursekit.util.archives import Unpacker, handed_in
from coursekit.util.errors import CourseError

HIDDEN = re.compile(r"\..*|~\$.*|Thumbs\.db")


class File(NamedTuple):
    path: Path
    inner: Path  # its place in what was given, with each zip as a folder
    fault: str = ""  # why a zip could not be used


def files_of(given: Path, scratch: Path) -> Iterator[File]:
    """Zips are unpacked in `scratch`. One with nothing to grade stands for itself."""
    return _files(given, Path(), Unpacker(scratch))


def _named(file: File) -> bool:
    """Whether its name says whose it is, from inside its zip."""
    return identify(Path(file.path.parent.name, file.path.name)) is not None


def _files(top: Path, inner: Path, unpacker: Unpacker) -> Iterator[File]:
    if top.is_dir():
        for path in handed_in(top):
            # A link could bring one of the instructor's files into the sandbox.
            if path.is_symlink():
                yield File(path, inner / path.relative_to(top), f"{path.name} is only a link.")
            elif path.is_file() and not HIDDEN.fullmatch(path.name):
                yield from _files(path, inner / path.relative_to(top), unpacker)
    elif top.suffix.lower() == ".zip" and unpacker.depth < limits.ZIP_DEPTH:
        try:
            folder, unsafe, nested = unpacker.unpack(top)
            for name in unsafe:
                if name.lower().endswith((*KINDS, ".zip")):  # or work would go unmarked, unnoticed
                    raise CourseError(f"{name} is in it twice, or points outside it.")
            files = list(_files(folder, inner, nested))
            if not any(f.fault or f.path.suffix.lower() in KINDS or _named(f) for f in files):
                files = [File(top, inner)]  # it may be data
        except CourseError as error:
            files = [File(top, inner, f"{top.name}: {error}")]
        yield from files
    else:
        yield File(top, inner)
