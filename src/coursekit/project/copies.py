"""Tells Quarto's scripts that they run in a copy of the site, made by `build/side_by_side.py`."""

import os
from pathlib import Path

from coursekit.project.site import Site

ORIGINAL = "COURSE_ORIGINAL"  # in Quarto's environment: the folder of the site that was copied


def is_copy() -> bool:
    return bool(os.environ.get(ORIGINAL))


def original(path: Path) -> Path:
    """The site's own file or folder, given the copy's."""
    if not is_copy():
        return path
    return os.environ[ORIGINAL] / path.resolve().relative_to(Site.holding(path).root)
