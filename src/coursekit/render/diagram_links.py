"""Points a diagram's `click` lines at built pages, as Quarto does for links in prose."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote

from coursekit.project import addresses
from coursekit.project.page import Cell, Page, html_of
from coursekit.project.site import Site
from coursekit.render.withheld_links import is_withheld, target_of

CLICK = re.compile(
    r'^(?P<before>[ \t]*click[ \t]+\S+[ \t]+(?:href[ \t]+)?")'
    r'(?!//)(?P<path>[^":#\n]+\.qmd)(?P<after>["#].*\n?)',
    re.MULTILINE,
)


def for_page(site: Site, page: Page, cell: Cell) -> Cell:
    """The diagram with relative addresses, which work under any sub-path."""
    folder = posixpath.dirname(page.name) or "."
    return _relinked(site, page, cell, lambda built: quote(posixpath.relpath(built, folder)))


def for_notebook(site: Site, page: Page, cell: Cell) -> Cell:
    """With full addresses or, if the site's own is not known, with no links to it."""
    home = addresses.published(site)
    return _relinked(site, page, cell, lambda built: home and home + quote(built))


def mistyped(site: Site, page: Page, cell: Cell) -> list[tuple[int, str]]:
    """The line and address of each link to a page that neither exists nor was dropped."""
    return [
        (cell.line + cell.code.count("\n", 0, click.start()), click["path"])
        for click in CLICK.finditer(cell.code)
        if target_of(page, click["path"]) not in site.page_names
        and not is_withheld(site, page, click["path"])
    ]


def _relinked(site: Site, page: Page, cell: Cell, address: Callable[[str], str | None]) -> Cell:
    """A node whose page is not in the site, such as a dropped lecture, stays as plain text."""

    def one(click: re.Match[str]) -> str:
        name = target_of(page, click["path"])
        link = name in site.page_names and address(html_of(name))
        return f"{click['before']}{link}{click['after']}" if link else ""

    return replace(cell, code=CLICK.sub(one, cell.code))
