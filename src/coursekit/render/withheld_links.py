"""Turns links to pages that are not published into plain text.

Left alone, such a link would break, or have Quarto copy the page's source into the site.
"""

import posixpath
import re
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any
from urllib.parse import unquote

from coursekit.execute.outputs import Output
from coursekit.project.outline import task_of
from coursekit.project.page import Cell, Page
from coursekit.project.selection import PRIVATE, SECRET
from coursekit.project.site import Site

CODE = r"(?P<ticks>`+|~~~+)(?!`).*?(?<!`)(?P=ticks)(?!`)|\\."
BRACKETS = r"\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
INLINE = r"""\(\s*(?P<target><[^>\n]*>|[^()"'\n]*)(?:"[^"]*"|'[^']*')?\s*\)(?P<style>\{[^}]*\})?"""
LINK = re.compile(rf"{CODE}|(?<!!){BRACKETS}(?:{INLINE}|\[(?P<label>[^\]]*)\])", re.DOTALL)
DEFINITION = re.compile(r"^ {0,3}\[([^\]^]+)\]: +(<[^>\n]*>|\S+).*\n", re.MULTILINE)
ANCHOR = re.compile(r"""<a\s[^>]*?href=["']?([^"'\s>]+)[^>]*>(.*?)</a>""", re.DOTALL)
ENDING = re.compile(r"\.(?:qmd|(?:slides\.)?html|ipynb)$")


def target_of(page: Page, address: str) -> str:
    """The file that an address on a page leads to, as a path from the site's folder."""
    path = unquote(re.split("[#?]", address.strip().strip("<>"))[0])
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(page.name), path))[1:]


def is_withheld(site: Site, page: Page, address: str) -> bool:
    name = target_of(page, address)
    if ":" in name or len(name) > 255:
        return False
    if name.startswith(PRIVATE):
        return True
    if name in site.listed_names:
        return site.selection.is_withheld(name)
    if not name.endswith(".qmd") and (site.root / name).is_file():  # such as a module
        return name.startswith(SECRET) and not task_of(page.name)
    return bool(ENDING.search(name)) and site.selection.is_withheld(ENDING.sub(".qmd", name))


def in_text(site: Site, page: Page, text: str) -> str:
    """Replace each link to an unpublished page with its text, outside code."""
    gone = partial(is_withheld, site, page)
    labels = {label.lower() for label, target in _definitions(page.prose) if gone(target)}

    def link(found: re.Match[str]) -> str:
        if found["text"] is None:
            return found[0]
        if found["target"] is None:
            return (
                found["text"] if (found["label"] or found["text"]).lower() in labels else found[0]
            )
        if not gone(found["target"]):
            return found[0]
        return "" if ".btn" in (found["style"] or "") else found["text"]

    text = DEFINITION.sub(lambda found: "" if gone(found[2]) else found[0], text)
    text = ANCHOR.sub(lambda found: found[2] if gone(found[1]) else found[0], text)
    return LINK.sub(link, text)


@lru_cache(maxsize=1)  # each block and caption of a page asks in turn
def _definitions(prose: str) -> list[tuple[str, str]]:
    return DEFINITION.findall(prose)


def in_cell(site: Site, page: Page, cell: Cell, outputs: list[Output]) -> tuple[Cell, list[Output]]:
    """The same for a cell's captions and outputs. `diagram_links` does it for diagrams."""

    def unlink(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(unlink, value))
        return in_text(site, page, value) if isinstance(value, str) else value

    for data in (output.get("data", {}) for output in outputs):
        data |= {kind: unlink(data[kind]) for kind in data.keys() & {"text/markdown", "text/html"}}
    source = unlink(cell.source.removesuffix(cell.code)) + cell.code
    options = {key: unlink(value) for key, value in cell.options.items()}
    return replace(cell, options=options, source=source), outputs
