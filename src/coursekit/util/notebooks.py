"""Reads and writes Jupyter notebooks."""

import json
import sys
from pathlib import Path
from typing import Any

from coursekit.util.errors import CourseError

# nbformat imports jsonschema, which would spend over a second loading this optional parser of web
# addresses. Notebooks need none, and None here makes Python treat the package as missing.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

import nbformat  # noqa: E402
from nbformat import NotebookNode, ValidationError, v4  # noqa: E402
from nbformat.v4.rwbase import rejoin_lines  # noqa: E402

DAMAGE = (AttributeError, LookupError, TypeError, ValueError, RecursionError, ValidationError)


def parse(text: str | bytes) -> NotebookNode:
    """`nbformat.reads` would validate it against Jupyter's schema, which Colab's often fail."""
    notebook = json.loads(text, strict=False)
    if "worksheets" in notebook:  # format 3 or older
        notebook = nbformat.reads(json.dumps(notebook), as_version=4)
    return rejoin_lines(nbformat.from_dict(notebook))


def markdown_cell(text: str) -> NotebookNode:
    return v4.new_markdown_cell(text.strip("\n"))


def code_cell(code: str, may_fail: bool = False) -> NotebookNode:
    metadata = {"tags": ["raises-exception"]} if may_fail else {}
    return v4.new_code_cell(code.strip("\n"), metadata=metadata)


def serialized(cells: list[NotebookNode], metadata: dict[str, Any]) -> bytes:
    """A notebook's file. Its cells' ids are numbered, so that it is the same each time."""
    numbered = nbformat.from_dict([cell | {"id": f"cell-{n}"} for n, cell in enumerate(cells)])
    return f"{v4.writes(v4.new_notebook(cells=numbered, metadata=metadata))}\n".encode()


def cell_sources(path: Path, *kinds: str) -> list[str]:
    """The text of a notebook's cells of these kinds."""
    try:
        cells = parse(path.read_bytes())["cells"]
        return ["".join(cell.get("source", "")) for cell in cells if cell["cell_type"] in kinds]
    except DAMAGE:
        raise CourseError(
            f"{path.name} is damaged, or is not a notebook. Download it again as .ipynb."
        ) from None
