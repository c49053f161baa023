"""Gives Pandoc's HTML the parts that Quarto would have: callouts, tabs, columns and headings."""

import re
from copy import deepcopy

from lxml.html import builder

from coursekit.posts.references import HEADINGS
from coursekit.posts.sanitize import Element
from coursekit.posts.summary import is_prose

CALLOUT = re.compile(
    r"\b(?:callout|alert)-(note|tip|warning|caution|important|info|success|danger)"
)
ALERT = re.compile(r"\[!(note|tip|warning|caution|important)\]\s*", re.IGNORECASE)
BOOTSTRAP = {"info": "note", "success": "tip", "danger": "important"}
# What an editor types for the student when a picture is pasted.
NO_CAPTION = re.compile(r"(?i)alt[ -]?text|image|png|svg|.*\.(?:png|jpe?g|gif|svg|webp)")
NUMBER = re.compile(r"([^\W\d]+ ?(?=\d)|\w+ )??(\d+|[A-Z]|[IVX]+)(?:\.\d+)*(?:[.):]|\s|$)\W*")
SECTION = re.compile(
    r"(?i)(?:abstract|intro(?:duction)?|overview|background|motivation|summary|set-? ?up|methods?"
    r"|(?:table of )?contents|imports?|(?:(?:import|load|install)(?:ing)? (?:\w+ )?)?"
    r"(?:libraries|packages|data ?(?:set)?)|results|discussion|conclusions?|references)\W*"
)
OLD_TAGS = {"center": "div", "section": "div", "aside": "div", "tt": "code", "strike": "s"}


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


def arrange(body: Element) -> None:
    for element in body.xpath("//*[@align] | //center"):
        element.set("style", f"text-align:{element.get('align', 'center')}")
    for element in body.iter(*OLD_TAGS):
        element.tag = OLD_TAGS[element.tag]
    for element in list(body.iter("div", "blockquote")):
        _block(element)
    for link in body.xpath("//a[@name]"):
        link.set("id", link.get("name"))
    for box in body.xpath("//input[@type='checkbox']"):
        box.tag, box.text = "span", "☐ " if box.get("checked") is None else "☑ "
    for link in body.xpath("//pre//a[@aria-hidden]"):  # one to each line of code
        link.getparent().attrib.pop("id", None)
        link.drop_tree()
    for caption in body.xpath("//figcaption"):
        if NO_CAPTION.fullmatch(caption.text_content()):
            caption.drop_tree()
    for table in body.iter("table"):
        table.classes.add("table")
    for works in body.xpath("//div[@id='refs'][*]"):
        if (above := works.getprevious()) is None or above.tag not in HEADINGS:
            works.addprevious(builder.H2("References", id="references"))
    if body.xpath("//h1"):  # the page's one <h1> is its title
        for heading in list(body.iter(*HEADINGS[:-1])):
            heading.tag = f"h{int(heading.tag[1]) + 1}"


def _block(element: Element) -> None:
    classes = element.get("class", "")
    first = element[0] if len(element) else None
    if found := CALLOUT.search(classes):
        _callout(element, BOOTSTRAP.get(found[1], found[1]), titled="alert" not in classes)
    elif element.tag == "blockquote":
        if first is not None and (found := ALERT.match(first.text or "")):
            first.text = first.text[found.end() :]
            _callout(element, found[1].lower(), titled=True)
    elif "panel-tabset" in classes and first is not None and first.tag in HEADINGS:
        for heading in element.findall(first.tag):  # every tab is shown, under its name
            heading.tag = "p"
            heading.set("class", "post-label post-tab")
    elif "columns" in element.classes or element.get("data-layout-ncol"):
        element.classes.add("post-columns")
    elif {"column-margin", "aside"} & set(element.classes):
        element.set("class", "post-aside")
    elif "hidden" in element.classes or _is_for_print(element):
        element.drop_tree()


def _is_for_print(element: Element) -> bool:
    """Quarto's conditional content, which its author did not see on a web page."""
    when, unless = element.get("data-when-format"), element.get("data-unless-format")
    holds = (when or "html").startswith("html") and not (unless or "").startswith("html")
    return ("content-hidden" if holds else "content-visible") in element.classes


def _callout(element: Element, kind: str, titled: bool) -> None:
    element.tag = "details" if element.get("data-collapse") else "div"
    element.set("class", f"post-callout post-{kind}".removesuffix(" post-note"))
    if element.get("data-collapse") == "false":
        element.set("open", "")
    if not (len(element) and element[0].tag in HEADINGS):
        if not titled:
            return
        element.insert(0, builder.P(element.get("title") or kind.capitalize()))
    element[0].tag = "summary" if element.tag == "details" else "p"
    element[0].set("class", "post-label")
