"""Checks each slide and each `![](#label)`, so that a mistake stops the build with its line.

`quarto/slide_copies.lua` makes the copies, but Pandoc has lost the line numbers by then.
"""

import re
from collections.abc import Iterator

from coursekit.project.page import Cell, Page, Prose
from coursekit.project.rubric import ATTRIBUTE
from coursekit.render import deck_only
from coursekit.util import qmd
from coursekit.util.errors import CourseError
from coursekit.util.qmd import Line

REFERENCE = re.compile(r"!\[\]\(#(?P<label>[^)\s]*)\)(?:\{(?P<options>[^}]*)\})?")
ID = re.compile(r"[{ ]#([^}\s]+)")
RANGE = re.compile(r"\s*(\d+)\s*(?:-\s*(\d+)\s*)?")


def check(page: Page) -> None:
    opened: list[tuple[Line, bool]] = []  # each open div, and whether it is for the deck alone
    cells = {
        str(cell.options[key]): cell
        for cell in page.blocks
        if isinstance(cell, Cell) and page.option(cell, "include", True)
        for key in ("label", "lst-label")
        if key in cell.options
    }
    ids = set(ID.findall(re.sub(r"(?m)^#.*", "", page.prose)))  # other than the headings'
    for line in _lines(page):
        if fence := qmd.DIV.fullmatch(line.text):
            if fence["attributes"]:
                opened.append((line, _is_for_deck(line.text)))
            elif opened:
                opened.pop()
        for found in REFERENCE.finditer(re.sub(r"(`+).*?\1", "", line.text)):
            options = {k: "".join(v) for k, *v in ATTRIBUTE.findall(found["options"] or "")}
            fault = _fault(page, cells, ids, found["label"], options)
            if not any(for_deck for _, for_deck in opened):
                fault = "works only inside ::: {.slide}"
            if fault:
                raise CourseError(f"{line.file}:{line.number}: ![](#{found['label']}) {fault}.")
    if unclosed := [line for line, for_deck in opened if for_deck]:
        raise CourseError(
            f"{unclosed[0].file}:{unclosed[0].number}: this div has no closing :::, so it would "
            "hide the rest of the page."
        )


def _lines(page: Page) -> Iterator[Line]:
    for block in page.blocks:
        if isinstance(block, Prose):
            yield from qmd.markup_lines(qmd.numbered(block.text, block.file, block.line))


def _is_for_deck(opening: str) -> bool:
    classes = set(qmd.div_classes(opening))
    return bool(classes & deck_only.CLASSES or re.search(r"-format=\W?revealjs", opening))


def _fault(
    page: Page, cells: dict[str, Cell], ids: set[str], label: str, options: dict[str, str]
) -> str | None:
    cell = cells.get(label)
    subfigure = label.startswith(("fig-", "tbl-")) and re.sub(r"-\d+$", "", label) in cells
    if not (cell or subfigure or label in ids):
        return "names no figure, table, equation or cell of this page"
    if unknown := options.keys() - {"show", "lines"}:
        return f"has no option `{min(unknown)}`. Its options are show, lines and .incremental"
    if options.get("show", "code") not in ("code", "output"):
        return 'takes show="code" or show="output"'
    if not ("lines" in options or options.get("show") == "code"):
        return None
    if not cell:
        return "asks for code, but that is no cell"
    if cell.language != "python" or not page.option(cell, "echo", True):
        return "asks for code that the page does not show"
    count = len(cell.code.rstrip().splitlines())
    for part in options.get("lines", "1").split(","):
        ends = RANGE.fullmatch(part)
        if not (ends and 1 <= int(ends[1]) <= int(ends[2] or ends[1]) <= count):
            return f'asks for lines="{options["lines"]}", but its code has lines 1-{count}'
    return None
