"""The cells of a file that a student has handed in, and the verdicts saved in it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from coursekit.errors import CourseError
from coursekit.grade import scripts
from coursekit.page import CELL, FENCE, INCLUDE, OPTION, Line, until
from coursekit.text import cell_sources, read_text

KINDS = (".ipynb", ".qmd", ".py")
MOST_BYTES, MOST_CODE = 50_000_000, 300_000
VERDICT = re.compile(r"(✓) (\w+) is right\.|✗ (\w+) is not right yet\.")


class Source(NamedTuple):
    code: str
    place: str  # such as "work.ipynb, code cell 4"
    line: int = 1
    module: str | None = None  # what a .qmd file says that the cell is saved as


def cells_of(path: Path, fragments: Path | None = None) -> list[Source]:
    """A `.qmd` file may include the course's own `fragments`, and nothing else."""
    kind = path.suffix.lower()
    if kind not in KINDS:
        raise CourseError(f"{path.name} is not one of {', '.join(KINDS)}. Unpack or rename it.")
    try:
        if not (size := path.stat().st_size):
            raise CourseError(f"{path.name} is empty.")
        if size > MOST_BYTES:
            raise CourseError(f"{path.name} is over {MOST_BYTES // 10**6} MB. Clear its outputs.")
        if kind == ".ipynb":
            cells = _notebook(path)
        else:
            cells = _script(path) if kind == ".py" else list(_quarto(fragments, path))
    except OSError as error:
        raise CourseError(f"{path.name} cannot be opened: {error.strerror}.") from None
    if sum(len(cell.code) for cell in cells) > MOST_CODE:
        raise CourseError(f"{path.name} has over {MOST_CODE:,} characters of code.")
    return cells


def _notebook(path: Path) -> list[Source]:
    return [
        Source(re.sub(r"\r\n?", "\n", code), f"{path.name}, code cell {number}")
        for number, code in enumerate(cell_sources(path, "code"), 1)
    ]


def _quarto(fragments: Path | None, path: Path) -> Iterator[Source]:
    """Unlike a page of the site, this is read whatever is wrong with its YAML or its fences."""
    text = read_text(path, path.name)
    lines = (Line(line, path.name, number) for number, line in enumerate(text.split("\n"), 1))
    for line in lines:
        cell, fence = CELL.match(line.text), FENCE.match(line.text)
        if fragments and (include := INCLUDE.match(line.text)):
            for fragment in fragments.glob("_*.qmd"):
                if fragment.name == PurePosixPath(include[1]).name:
                    yield from _quarto(None, fragment)
        if not fence:
            continue
        body = []
        try:
            for inner in until(rf"\s*{fence[1]}+\s*", lines, line, fence[1]):
                body.append(inner.text.removeprefix(cell[1] if cell else ""))
            body.pop()
        except CourseError:  # never closed, so it runs to the end of the file
            pass
        if cell and cell[3] == "python":
            options = "\n".join(text for text in body if OPTION["python"].match(text))
            if not re.search(r"\beval:\s*false", options, re.IGNORECASE):
                code = "\n".join("" if OPTION["python"].match(text) else text for text in body)
                module = re.search(r"\bmodule:\s*(\w+)", options)
                yield Source(code, path.name, line.number + 1, module[1] if module else None)


def _script(path: Path) -> list[Source]:
    try:
        text = decode_source(path.read_bytes())
    except (SyntaxError, UnicodeError):
        raise CourseError(f"{path.name}: this is not UTF-8 text. Save it again as UTF-8.") from None
    if len(text) > MOST_CODE:  # refused by the caller, so not worth splitting
        return [Source(text, path.name)]
    return [Source(code, path.name, line) for code, line in scripts.cells(text)]


def saved_verdicts(path: Path) -> dict[str, bool]:
    """The last tick or cross that a notebook shows for each answer."""
    verdicts = {}
    if path.suffix.lower() == ".ipynb":
        for cell in json.loads(path.read_bytes())["cells"]:
            with suppress(TypeError, AttributeError):  # damaged outputs cost no points
                text = "".join("".join(output.get("text", "")) for output in cell.get("outputs"))
                for tick, right, wrong in VERDICT.findall(text):
                    verdicts[right or wrong] = bool(tick)
    return verdicts
