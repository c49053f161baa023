"""How pages relate: which is a lecture, which has a notebook, and a lecture's warmups."""

import posixpath

from coursekit.project.outline import stem, task_of
from coursekit.project.page import Page
from coursekit.project.site import Site, once_per_site
from coursekit.util.errors import CourseError


def is_lecture(name: str) -> bool:
    return name.startswith("lectures/") and not task_of(name)


def has_notebook(page: Page) -> bool:
    """Lectures have one, and so has anything else that asks the reader to write code."""
    coding = any("exercise" in cell.options for cell in page.cells)
    return is_lecture(page.name) or (coding and "/solutions/" not in page.name)


@once_per_site
def warmups(site: Site) -> dict[str, list[str]]:
    """Each lecture's warmups, with those that are done before it first."""
    names = [name for name in site.page_names if posixpath.dirname(name) == "warmups"]
    names.sort(key=lambda name: (when(site, name) == "After", site.header(name).get("order", 0)))
    by_lecture: dict[str, list[str]] = {}
    for name in names:
        for lecture in site.selection.lectures_of(name):
            by_lecture.setdefault(lecture, []).append(name)
    return by_lecture


def when(site: Site, name: str) -> str:
    """Whether a warmup or an assignment is done before its lecture or after it."""
    usual = "after" if name.startswith("assignments/") else "before"
    typed = str(site.header(name).get("when", usual)).capitalize()
    if typed not in ("Before", "After"):
        raise CourseError(f"{name}: `when` must be before or after, not {typed.lower()}")
    return typed


def title(site: Site, name: str) -> str:
    return str(site.header(name).get("title", stem(name)))


def label(site: Site, name: str) -> str:
    """A page's title in a list of all kinds of page, where a warmup's must say what it is."""
    if not name.startswith("warmups/"):
        return title(site, name)
    return f"{'Warmup' if when(site, name) == 'Before' else 'After class'}: {title(site, name)}"


def link(page: Page, target: str, text: str) -> str:
    return f"[{text}](<{posixpath.relpath(target, posixpath.dirname(page.name) or '.')}>)"
