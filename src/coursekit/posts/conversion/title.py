"""Finds the title and the author of a post whose header does not give them."""

import re
from copy import deepcopy

from coursekit.posts.sanitizing.html import Element
from coursekit.posts.sanitizing.privacy import one_line
from coursekit.posts.text import is_prose

NUMBER = re.compile(r"([^\W\d]+ ?(?=\d)|\w+ )??(\d+|[A-Z]|[IVX]+)(?:\.\d+)*(?:[.):]|\s|$)\W*")
SECTION = re.compile(
    r"(?i)(?:abstract|intro(?:duction)?|overview|background|motivation|summary|set-? ?up|methods?"
    r"|(?:table of )?contents|imports?|(?:(?:import|load|install)(?:ing)? (?:\w+ )?)?"
    r"(?:libraries|packages|data ?(?:set)?)|results|discussion|conclusions?|references)\W*"
)
AUTHOR_LINE = re.compile(
    r"(?i)[#*_ ]*(?:authors?|by)[*_ ]*:[*_ ]*((?:[^\W\d_]|[.'’ ,&-]){2,80})[*_ \\]*"
)


def take_title(body: Element, title: str) -> str:
    """Remove the heading that is the post's title, or that repeats `title`, and return its text."""
    headings = body.xpath("(//h1 | //h2 | //h3)[not(ancestor::*[contains(@class, 'cell-output')])]")
    if not headings:
        return ""
    # A lone <h1> outranks a course's name or `## Imports` above it, but not a section of prose.
    top = [heading for heading in headings if heading.tag == "h1"]
    if len(top) == 1 and not top[0].xpath("preceding::p[preceding::h2 or preceding::h3]"):
        headings = top
    for formula in (copy := deepcopy(headings[0])).find_class("math"):
        formula.text = f"${formula.text}$"
    text = " ".join(copy.text_content().split())
    if not title and _is_section(headings[0]):
        return ""
    if not title or text.casefold() == title.casefold():
        headings[0].drop_tree()
    return text


def _is_section(heading: Element) -> bool:
    """Whether it has a usual section name, starts a numbered series, or follows opening prose."""
    text, *later = (
        one.text_content().strip() for one in [heading, *heading.xpath(f"following::{heading.tag}")]
    )
    number = NUMBER.match(text)
    if SECTION.fullmatch(text[number.end() if number else 0 :]):
        return True
    series = (found for found in map(NUMBER.match, later) if found)
    if number and any(n[1] == number[1] and _follows(n[2], number[2]) for n in series):
        return True
    return bool(later) and any(is_prose(p.text_content()) for p in heading.xpath("preceding::p"))


def _follows(second: str, first: str) -> bool:
    if first.isdecimal():
        return second.isdecimal() and int(second[:9]) - int(first[:9]) in (0, 1)
    return (first, second) in (("A", "B"), ("I", "II"))


def labelled_author(text: str) -> list[str]:
    """`Author: …` among the opening lines. A bare "By …" may as well be "By Gradient Descent"."""
    lines = [line for line in text.partition("```")[0].split("\n") if line.strip()][:5]
    return [one_line(found[1]) for line in lines if (found := AUTHOR_LINE.fullmatch(line))][:1]
