"""What an assignment's page says is worth points, and the `{{< rubric >}}` made from it."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from coursekit.project.page import Cell, Page, Prose, check_names
from coursekit.util.errors import CourseError

QUESTION = re.compile(r"^([ \t]*):{3,} *\{(?=[^\n]*\.question\b)(.*)\}[ \t]*$", re.MULTILINE)
PART = re.compile(r"^## +(Part +\w+)\b[:.]? *(.*?)(?: *\{[^{}]*\})?[ \t]*$", re.MULTILINE)
ATTRIBUTE = re.compile(r"""([\w-]+)=(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(\S+))""")


@dataclass(frozen=True)
class Item:
    """An answer that a check marks, or a question that a person marks."""

    part: str  # such as "Part A"
    title: str  # the part's
    name: str  # the check's, or such as "Question 2"
    points: Fraction
    automatic: bool
    earned_by: str = ""


def items(page: Page) -> list[Item]:
    """Everything on the page that has points, in order."""
    found: list[Item] = []
    part = ("", "")
    for block in page.blocks:
        if isinstance(block, Cell):
            found += _answers(block, part)
            continue
        marks = [*PART.finditer(block.text), *QUESTION.finditer(block.text)]
        for mark in sorted(marks, key=re.Match.start):
            if mark.re is PART:
                part = (mark[1], mark[2])
                continue
            name = f"Question {1 + sum(not item.automatic for item in found)}"
            points, earned_by = _question(block, mark)
            found.append(Item(*part, name, points, False, earned_by))
    for item in found:
        if not item.part:
            raise CourseError(f"{page.name}: {item.name} needs a `## Part A: Title` above it")
        if sum(other.name == item.name for other in found) > 1:
            raise CourseError(f"{page.name}: two cells give points for {item.name}")
    return found


def table(page: Page) -> str:
    """The `{{< rubric >}}` shortcode."""
    if not (found := items(page)):
        raise CourseError("nothing on this page has `points`, so there is no rubric")
    rows = ["| Marked | For | Points |", "|:----|:----------------|--:|"]
    for part, title in dict.fromkeys((item.part, item.title) for item in found):
        in_part = [item for item in found if item.part == part]
        rows.append(f"| **{part}** | {title and f'**{title}**'} | **{number(total(in_part))}** |")
        for item in in_part:
            if item.automatic:
                row = f"By its check | `{item.name}`"
            else:
                row = f"{item.name} | {item.earned_by}"
            rows.append(f"| {row} | {number(item.points)} |")
    automatic = total([item for item in found if item.automatic])
    split = f"{number(automatic)} by checks, {number(total(found) - automatic)} by a person"
    rows.append(f"| **Total** | {split} | **{number(total(found))}** |")
    return "\n".join(["::: {.rubric}", *rows, ":::"])


def points_cell(page: Page) -> str:
    """The last cell of an assignment's notebook, or "" if no check on the page has points."""
    found = items(page)
    if not (automatic := [item for item in found if item.automatic]):
        return ""
    lines = ["# Adds up your points. For a true total, restart the kernel and run every cell."]
    if by_person := total(found) - total(automatic):
        lines.append(f"# A person marks the questions, which are worth {number(by_person)} more.")
    entries = [f'    "{item.name}": {float(item.points):.12g},' for item in automatic]
    return "\n".join([*lines, check_import(page), "check.add_up({", *entries, "}, globals())"])


def check_import(page: Page) -> str:
    """The line that imports `check` from the module that the page's header names."""
    if not isinstance(module := page.meta.get("checks"), str):
        raise CourseError(f"{page.name}: the header needs `checks:`, the module that has `check`.")
    return f"from {module} import check"


def label_questions(text: str, block: Prose, numbers: Iterator[int]) -> str:
    """A block's woven text, with each question's number and points at its head."""

    def label(mark: re.Match[str]) -> str:
        points, _ = _question(block, mark)
        opening = ATTRIBUTE.sub("", mark[0])  # in HTML, `for` and `points` mean other things
        worth = "1 point" if points == 1 else f"{number(points)} points"
        return f"{opening}\n{mark[1]}**Question {next(numbers)}** · {worth}\n"

    return QUESTION.sub(label, text)


def total(found: list[Item]) -> Fraction:
    return sum((item.points for item in found), Fraction())


def number(points: Fraction) -> str:
    return f"{round(float(points), 3):g}"


def _answers(cell: Cell, part: tuple[str, str]) -> list[Item]:
    if "points" not in cell.options:
        return []
    place, names, given = f"{cell.file}:{cell.line}", check_names(cell), cell.options["points"]
    if not names or (isinstance(given, list) and len(given) != len(names)):
        raise CourseError(
            f"{place}: `points` needs an `exercise` with a name, and is one number for the "
            "names to share or a list with a number for each"
        )
    if isinstance(given, list):
        points = [_points(value, place) for value in given]
    else:
        points = [_points(given, place) / len(names)] * len(names)
    return [Item(*part, name, worth, True) for name, worth in zip(names, points, strict=True)]


def _question(block: Prose, mark: re.Match[str]) -> tuple[Fraction, str]:
    line = block.line + block.text.count("\n", 0, mark.start())
    place = f"{block.file}:{line}"
    given = {key: "".join(values) for key, *values in ATTRIBUTE.findall(mark[2])}
    if not given.get("for"):
        raise CourseError(f'{place}: this question needs for="What earns the points"')
    return _points(given.get("points"), place), given["for"].replace('\\"', '"')


def _points(value: object, place: str) -> Fraction:
    try:
        if 0 <= float(str(value)) < math.inf:
            return Fraction(str(value))
    except ValueError:
        pass
    raise CourseError(f"{place}: `points` must be a number such as 1 or 0.5, and is {value!r}")
