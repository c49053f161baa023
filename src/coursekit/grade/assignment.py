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
from coursekit.project.selection import PRIVATE
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

TIME_LIMIT = 20
PRIVATE_CHECKS = f"{PRIVATE}checks"
FILLER = re.compile(r"^(?:assignment|homework|hw|a)?-?0*(?=\d)")


@dataclass(frozen=True)
class Assignment:
    page: Page
    folder: Path
    checks: str  # the module whose `check` marks an answer
    items: list[rubric.Item]
    modules: dict[str, str]  # those that students write, in any assignment, with their starters
    time_limit: float
    solution_page: Page | None
    secret_checks: str | None  # the module in `PRIVATE_CHECKS` that has more cases

    @property
    def name(self) -> str:
        return Path(self.page.name).stem

    @property
    def solution(self) -> list[str]:
        return [cell.code for cell in self.solution_page.cells] if self.solution_page else []

    @property
    def questions(self) -> list[rubric.Item]:
        return [item for item in self.items if not item.automatic]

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
        return str(self.page.meta.get("title", self.name))


def page_names(site: Site) -> dict[str, str]:
    """Each assignment's page, by its name. One in `private/` takes the place of a public one."""
    paths = (p for top in ("", PRIVATE) for p in site.root.glob(f"{top}assignments/[!_.]*.qmd"))
    return dict(sorted({p.stem: p.relative_to(site.root).as_posix() for p in paths}.items()))


def solution_name(site: Site, name: str) -> str | None:
    """An instructor's own solution, or else the one that comes with the course."""
    folders = (f"{PRIVATE}assignments/solutions/", PRIVATE, "assignments/solutions/")
    return next(
        (f"{f}{name}.qmd" for f in folders if (site.root / f"{f}{name}.qmd").is_file()), None
    )


def find(site: Site, typed: str) -> Assignment:
    pages = page_names(site)
    page = site.page(pages[name := _choose(typed, list(pages))])
    items, checks = rubric.items(page), page.meta.get("checks")
    if not any(item.automatic for item in items):
        raise CourseError(f"{page.name} has no exercise with `points`: a person marks all of it.")
    if not isinstance(checks, str):
        raise CourseError(f"{page.name}: the header needs `checks:`, the module that has `check`.")
    limit = page.meta.get("time-limit", TIME_LIMIT)
    if not (isinstance(limit, int | float) and limit > 0):
        raise CourseError(f"{page.name}: `time-limit` must be a number of seconds, not {limit!r}.")
    modules = dict(_modules(site, list(pages.values())))
    try:
        solution = site.page(found) if (found := solution_name(site, name)) else None
    except CourseError as error:  # which is no reason to stop
        solution = None
        print(f"There will be no marking schemes, as the solution cannot be read: {error}")
    secret = checks.rpartition(".")[2]
    # A module that is only in `private/` holds the checks themselves, and not more cases.
    has_secret = (
        not _is_private(site, checks) and (site.root / PRIVATE_CHECKS / f"{secret}.py").is_file()
    )
    folder = site.root / "assignments"
    return Assignment(
        page, folder, checks, items, modules, limit, solution, secret if has_secret else None
    )


def _is_private(site: Site, module: str) -> bool:
    return "." not in module and not (site.root / "src" / f"{module}.py").is_file()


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
            for cell in site.page(name).cells:
                if module := module_name(cell):
                    yield module, cell.code
