"""Cuts a `.py` file into cells."""

import ast
import re
import warnings
from collections.abc import Iterator

from coursekit.grade import code

# Jupyter's exports start each cell with the first, and editors and Jupytext with the second.
MARKER = re.compile(r"^# (?:In\[[ \d]*\]:|%%(?: .*)?)$", re.MULTILINE)
# Colab's "Download .py" puts a comment sign before each line of a cell that starts with %%.
COLAB = re.compile(r"^# Commented out IPython magic.*\n(# %%.*\n(?:#.*\n?)*)", re.MULTILINE)
OPENING = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")  # may begin a statement
MOST_OPENINGS = 60  # lines at the margin in one statement, as in a long string
UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")


def cells(text: str) -> Iterator[tuple[str, int]]:
    """Each cell and its first line. Where none is marked, each top-level statement is one."""
    if text.startswith("%%writefile"):  # a cell that was pasted into its own file
        text = f"# {text}"
    split = _marked if MARKER.search(text) else _statements
    start = 0
    for found in COLAB.finditer(text):
        yield from split(text[start : found.start()], text.count("\n", 0, start) + 1)
        yield re.sub(r"(?m)^# ?", "", found[1]), text.count("\n", 0, found.start(1)) + 1
        start = found.end()
    yield from split(text[start:], text.count("\n", 0, start) + 1)


def _marked(text: str, line: int) -> Iterator[tuple[str, int]]:
    for cell in MARKER.split(text):
        yield cell, line
        line += cell.count("\n")


def _statements(text: str, first: int) -> Iterator[tuple[str, int]]:
    """A statement that is not Python spoils none of the others."""
    lines = text.split("\n")
    if whole := code.parse(text, magics=False):
        starts = [min(n.lineno for n in [s, *getattr(s, "decorator_list", [])]) for s in whole.body]
        starts = sorted({0, *(start - 1 for start in starts[1:]), len(lines)})
    else:
        openings = (n for n in range(1, len(lines)) if OPENING.match(lines[n]))
        starts = [0, *(n for n in openings if not lines[n - 1].startswith("@")), len(lines)]
    while len(starts) > 1:
        start = starts.pop(0)
        ends = starts[:MOST_OPENINGS] if _is_unfinished(lines[start : starts[0]]) else []
        end = next((end for end in ends if code.parse("\n".join(lines[start:end]))), starts[0])
        yield "\n".join(lines[start:end]), first + start
        del starts[: starts.index(end)]


def _is_unfinished(lines: list[str]) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse("\n".join(lines))
    except code.UNREADABLE as error:
        return bool(UNFINISHED.search(str(error)))
    return False
