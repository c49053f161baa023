"""What the blog page, the feed and the search index need to know of a post."""

import re
from dataclasses import dataclass
from typing import Any

SENTENCE_END = re.compile(r"[.!?:…。！？][\W\d]*$")
BYLINE = re.compile(r"(?i:(?:authors?|name|student|by) ?:)|(?:\w+ by|[Bb]y) [A-Z]")


@dataclass(frozen=True)
class Summary:
    """Every field is plain text."""

    href: str  # from the site's top folder, as is `image`
    title: str
    authors: list[str]
    date: str  # YYYY-MM-DD, or empty
    categories: list[str]
    description: str
    image: str | None
    text: str = ""  # for the search index


def shorten(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1].rsplit(' ', 1)[0]}…"


def is_prose(text: str) -> bool:
    """Whether a paragraph is made of sentences, unlike a line that gives an author or a course."""
    words = text.split()[1:]
    names = sum(word[0].isupper() or word[0].isdigit() for word in words)
    finished = bool(SENTENCE_END.search(text)) or len(text) > 120
    return finished and 2 * names < max(len(words), 1) and not BYLINE.match(text.strip())


def first_paragraph(body: Any) -> str:
    """The opening of a post that has no description. Formulas would show as TeX."""
    plain = "not(.//*[contains(@class, 'math') or @class='post-note'])"
    written = "not(ancestor::header or ancestor::*[contains(@class, 'cell-output')])"
    paragraphs = body.xpath(f".//p[not(@class)][{plain}][{written}]")
    texts = [text for p in paragraphs[:8] if is_prose(text := p.text_content().strip())]
    return shorten(next((text for text in texts if len(text) > 40), "".join(texts[:1])), 220)
