"""An assignment, as the grader needs to know it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from coursekit.project import rubric
from coursekit.project.page import Page, check_names, module_name
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

TIME_LIMIT = 20
FILLER = re.compile(r"^(?:assignment|homework|hw|a)?-?0*(?=\d)")


@dataclass(frozen=True)
class Assignment:
    page: Page
    folder: Path
    checks: str  # the module whose `check` marks an answer
    items: list[rubric.Item]
    modules: dict[str, str]  # those that students write, in any assignment, with their starters
    time_limit: float
    solution: list[str]  # the cells of the one that comes with the course, if it is there

    @property
    def automatic(self) -> list[rubric.Item]:
        return [item for item in self.items if item.automatic]

    @cached_property
    def answers(self) -> dict[str, str | None]:
        """Those that earn points, each with the module that the page has it in, if any."""
        homes = {name: module_name(cell) for cell in self.page.cells for name in check_names(cell)}
        return {item.name: homes[item.name] for item in self.automatic}

    @property
    def title(self) -> str:
        return str(self.page.meta.get("title", Path(self.page.name).stem))


def find(site: Site, typed: str) -> Assignment:
    names = sorted(path.stem for path in site.root.glob("assignments/[!_.]*.qmd"))
    page = site.page(f"assignments/{_choose(typed, names)}.qmd")
    items, checks = rubric.items(page), page.meta.get("checks")
    if not any(item.automatic for item in items):
        raise CourseError(f"{page.name} has no exercise with `points`: a person marks all of it.")
    if not isinstance(checks, str):
        raise CourseError(f"{page.name}: the header needs `checks:`, the module that has `check`.")
    limit = page.meta.get("time-limit", TIME_LIMIT)
    if not (isinstance(limit, int | float) and limit > 0):
        raise CourseError(f"{page.name}: `time-limit` must be a number of seconds, not {limit!r}.")
    modules = dict(_modules(site, names))
    solution = []
    with suppress(CourseError, FileNotFoundError):
        cells = site.page(page.name.replace("/", "/solutions/")).cells
        solution = [cell.code for cell in cells]
    return Assignment(page, site.root / "assignments", checks, items, modules, limit, solution)


def _choose(typed: str, names: list[str]) -> str:
    """By its name, number, path or title, in any case."""
    stem = re.sub(r"\.(qmd|ipynb|html)$", "", re.split(r"[\\/]", typed.strip())[-1], flags=re.I)
    words = _words(stem)
    exact = [name for name in names if words == _words(name)]
    within = [name for name in names if f"-{words}-" in f"-{_words(name)}-"]
    if len(matches := exact or within) == 1:
        return matches[0]
    close = matches or get_close_matches(words, names, 1)
    advice = f"Did you mean {' or '.join(close)}?" if close else f"There are: {', '.join(names)}."
    raise CourseError(f"No one assignment is called {typed!r}. {advice}")


def _words(name: str) -> str:
    return FILLER.sub("", "-".join(re.findall(r"[^\W_]+", name.lower())))


def _modules(site: Site, names: list[str]) -> Iterator[tuple[str, str]]:
    for name in names:
        with suppress(CourseError):  # a fault in another assignment is no reason to stop
            for cell in site.page(f"assignments/{name}.qmd").cells:
                if module := module_name(cell):
                    yield module, cell.code
