"""Summaries of the posts that Quarto renders, which a blog's owner writes as `.qmd` pages."""

import posixpath
from datetime import date
from pathlib import Path
from urllib.parse import quote, unquote

from coursekit.posts.publishing.summary import Summary, first_paragraph
from coursekit.posts.publishing.template import document
from coursekit.project.page import html_of
from coursekit.project.post_folders import rendered_pages
from coursekit.project.site import PREVIEW, Site


def summaries(site: Site, output: Path) -> list[Summary]:
    return [post for name in rendered_pages(site) if (post := _summary(site, output, name))]


def _summary(site: Site, output: Path, name: str) -> Summary | None:
    """Read from the built page, in which Quarto has resolved the date and named the figures."""
    href, is_preview = html_of(name), output == site.root / PREVIEW
    header = site.header(name)
    if header.get("draft") is True:
        return None
    if not (output / href).is_file():  # a preview is about to render it
        stand_in = Summary(quote(href), str(header.get("title") or href), [], "", [], "", None)
        return stand_in if is_preview else None
    page = document((output / href).read_bytes())
    if (main := page.find(".//main")) is None:
        return None

    def meta(key: str) -> list[str]:
        return [str(value) for value in page.xpath("//meta[@name=$key]/@content", key=key)]

    title = main.xpath("normalize-space(.//h1[contains(@class, 'title')])")
    categories = [element.text_content() for element in main.find_class("quarto-category")]
    named = [str(header.get("image") or ""), *main.xpath(".//img/@src")]
    paths = (posixpath.join(posixpath.dirname(name), unquote(n)) for n in named if 0 < len(n) < 250)
    images = (posixpath.normpath(path).lstrip("/") for path in paths)
    return Summary(
        href=quote(href),
        title=str(title) or href,
        authors=meta("author"),
        date=_day("".join(meta("dcterms.date"))),
        categories=categories,
        description="".join(meta("description")) or first_paragraph(main),
        image=next((quote(image) for image in images if (output / image).is_file()), None),
    )


def _day(text: str) -> str:
    try:
        return date.fromisoformat(text[:10]).isoformat()
    except ValueError:
        return ""
