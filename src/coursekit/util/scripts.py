"""What the command and each script that Quarto starts share: their encoding and their errors."""

import errno
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from coursekit.util.errors import CourseError

FULL = "Free some space on the disk, and try again."
READ_ONLY = "Check its permissions, close any program that has it open, and try again."
ADVICE = {
    errno.ENOSPC: FULL,
    errno.EDQUOT: FULL,
    errno.EACCES: READ_ONLY,
    errno.EPERM: READ_ONLY,
    errno.EROFS: "Work on a copy, in a folder that you can write to.",
}


def run(main: Callable[[], int | None]) -> int:
    """Call a program's `main`, print any `CourseError`, and return the exit status."""
    # On Windows, Python would use the ANSI code page for pipes and files. Quarto uses UTF-8.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with explaining_disk_errors():
            status = main()
            sys.stdout.flush()
    except CourseError as error:
        print(error, file=sys.stderr)
        return 1
    return status or 0


@contextmanager
def explaining_disk_errors() -> Iterator[None]:
    """Turn a full disk or a forbidden file, which is no bug of ours, into a `CourseError`."""
    try:
        yield
    except OSError as error:
        # `shutil.copytree` keeps only the text of each error, in a list.
        failures = error.args[0] if error.args and isinstance(error.args[0], list) else []
        text = failures[0][2] if failures else str(error)
        for code, advice in ADVICE.items():
            if error.errno == code or text.startswith(f"[Errno {code}]"):
                raise CourseError(f"{text.split('] ', 1)[-1]}\n{advice}") from None
        if "No usable temporary directory" in text:  # how `tempfile` reports a full disk
            raise CourseError(f"No temporary file could be written.\n{FULL}") from None
        raise
