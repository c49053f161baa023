"""Reads Jupyter notebooks, for posts, the grader and the leak check."""

import json
from pathlib import Path

import nbformat
from nbformat import ValidationError
from nbformat.v4.rwbase import rejoin_lines

from coursekit.util.errors import CourseError

DAMAGE = (AttributeError, LookupError, TypeError, ValueError, RecursionError, ValidationError)


def parse(text: str | bytes) -> nbformat.NotebookNode:
    """`nbformat.reads` would validate it against Jupyter's schema, which Colab's often fail."""
    notebook = json.loads(text, strict=False)
    if "worksheets" in notebook:  # format 3 or older
        notebook = nbformat.reads(json.dumps(notebook), as_version=4)
    return rejoin_lines(nbformat.from_dict(notebook))


def cell_sources(path: Path, *kinds: str) -> list[str]:
    """The text of a notebook's cells of these kinds."""
    try:
        cells = parse(path.read_bytes())["cells"]
        return ["".join(cell.get("source", "")) for cell in cells if cell["cell_type"] in kinds]
    except DAMAGE:
        raise CourseError(
            f"{path.name} is damaged, or is not a notebook. Download it again as .ipynb."
        ) from None
