"""How the course's pages belong together: parts, lectures, warmups, assignments and solutions."""

import posixpath
from pathlib import PurePosixPath

from coursekit import addresses
from coursekit.errors import CourseError
from coursekit.page import Page
from coursekit.site import Site
from coursekit.term import sitewide
from coursekit.term.catalogue import solution_of, stem
from coursekit.term.selection import PROJECT


def is_lecture(name: str) -> bool:
    return name.startswith("lectures/")


def has_notebook(page: Page) -> bool:
    """Lectures have one, and so has anything else that asks the reader to write code."""
    coding = any("exercise" in cell.options for cell in page.cells)
    return is_lecture(page.name) or (coding and "/solutions/" not in page.name)


def notebook_link(page: Page, text: str) -> str:
    """The notebook is written after the page, so Quarto is told not to look for it."""
    return f'[{text}](<{stem(page.name)}.ipynb>){{download="" data-noresolveinput="true"}}'


def links(site: Site, page: Page) -> str:
    """The row of links under a page's title, as Markdown."""
    path = PurePosixPath(page.name)
    items = []
    if is_lecture(page.name):
        items.append(f"[Slides]({path.stem}.slides.html)")
    if has_notebook(page):
        items.append(notebook_link(page, "Notebook"))
        if colab := addresses.colab(site, str(path.with_suffix(".ipynb"))):
            items.append(f"[Open in Colab]({colab})")
    if is_lecture(page.name):
        for name in warmups(site).get(page.name, []):
            items.append(link(page, name, f"{when(site, name)} class: {title(site, name)}"))
        for name in site.selection.assignments:
            if page.name in site.selection.lectures_of(name):
                items.append(link(page, name, title(site, name)))
    for lecture in site.selection.lectures_of(page.name):
        text = f"{when(site, page.name)} lecture {title(site, lecture)}"
        items.append(link(page, lecture, text))
    items += _due(site, page)
    if (solution := solution_of(page.name)) in site.page_names:
        items.append(link(page, solution, "Solution"))
    task = f"{path.parent.parent}/{path.name}"
    if path.parent.name == "solutions" and task in site.page_names:
        items.append(link(page, task, "Back to the questions"))
    return f"::: {{.page-links}}\n{' '.join(items)}\n:::\n" if items else ""


def _due(site: Site, page: Page) -> list[str]:
    scheduled = "first-day" in site.course and "schedule.qmd" in site.page_names
    if not scheduled or page.name not in set(site.selection.assignments) - {PROJECT}:
        return []
    from coursekit.term.schedule import due  # slow to import

    moment = due(site, page.name)
    return [link(page, "schedule.qmd", f"Due {moment}")] if moment else []


def contents(site: Site, page: Page) -> str:
    """The `{{< outline >}}` shortcode: each part of the sidebar, its pages and their warmups."""
    by_lecture, text = warmups(site), []
    for heading, names in sitewide.sections(site).items():
        if names := [name for name in names if name.startswith(("lectures/", "assignments/"))]:
            text.append(f"### {heading}\n\n::: {{.outline}}")
            for name in names:
                text.append(link(page, name, title(site, name)))
                text.append(f": {site.header(name).get('description', '')}")
                if own := [link(page, w, title(site, w)) for w in by_lecture.get(name, [])]:
                    text.append(f"  [Warmup{'s' * (len(own) > 1)}: {' · '.join(own)}]{{.warmups}}")
            text.append(":::")
    return "\n\n".join(text)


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


def link(page: Page, target: str, text: str) -> str:
    return f"[{text}](<{posixpath.relpath(target, posixpath.dirname(page.name) or '.')}>)"
