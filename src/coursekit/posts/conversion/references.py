"""Numbers a post's figures, tables, equations and theorems, and fills in the references to them."""

import re
from collections import Counter
from urllib.parse import unquote

from lxml.html import builder

from coursekit.posts.conversion.state import State
from coursekit.posts.sanitizing.html import Element, anchor
from coursekit.util.crossrefs import FLOATS, NAMES

LABEL = re.compile(rf"({'|'.join(NAMES)})-", re.IGNORECASE)
TRAILING = re.compile(r"\s*\{#(eq-[\w.:-]+)[^{}]*\}")
TEX_LABEL = re.compile(r"\\label\{([^{}]*)\}")
TEX_REFERENCE = re.compile(r"\\(eq)?ref\{([^{}]*)\}")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def number(body: Element, state: State) -> None:
    names = _equations(body)
    _tex_labels(body, len(names))
    counts = Counter[str]()
    for element in body.xpath("//*[@id or contains(@class, 'captioned')]"):
        label = element.get("id", "")
        kind = found[1].lower() if (found := LABEL.match(label)) else ""
        if element.tag in HEADINGS:
            names[label.lower()] = element.text_content()
        elif kind not in ("", "eq", "sec"):
            counts[kind] += 1
            names[label.lower()] = f"{NAMES[kind]}\xa0{counts[kind]}"
            _show_number(element, kind, names[label.lower()])
        elif "captioned" in element.classes:
            _caption(element)
    for link in body.find_class("xref"):
        label = unquote(link.get("href", "")).removeprefix("#")
        link.text = names.get(label.lower(), f"@{label}")
        if label.lower() not in names:
            state.note("note", f"@{label} refers to nothing")


def _equations(body: Element) -> dict[str, str]:
    names: dict[str, str] = {}
    for formula in body.find_class("math"):
        if found := TRAILING.match(formula.tail or ""):
            names[found[1].lower()] = f"Equation\xa0{len(names) + 1}"
            formula.text = f"{formula.text} \\tag{{{len(names)}}}"
            formula.tail = formula.tail[found.end() :]
            formula.set("id", found[1])
    return names


def _tex_labels(body: Element, taken: int) -> None:
    """KaTeX has no \\label, so those that are referred to become tags."""
    formulas = [formula for formula in body.find_class("math") if formula.text]
    tex = " ".join(formula.text for formula in formulas)
    wanted = {found[2] for found in TEX_REFERENCE.finditer(tex)}
    labels = [label for label in TEX_LABEL.findall(tex) if label in wanted]
    numbers = {label: n for n, label in enumerate(labels, taken + 1)}

    def tag(found: re.Match[str]) -> str:
        needed = found[1] in numbers and r"\tag" not in found.string
        return rf"\tag{{{numbers[found[1]]}}}" if needed else ""

    for formula in formulas:
        text = TEX_LABEL.sub(tag, formula.text)
        formula.text = TEX_REFERENCE.sub(
            lambda found: ("({})" if found[1] else "{}").format(numbers.get(found[2], "?")), text
        )


def _caption(element: Element) -> Element:
    """Find or add a figure's or table's caption. A div's is its last paragraph."""
    if element.tag == "div":
        element.tag = "figure"
        if len(element) > 1 and element[-1].tag == "p" and not element[-1].xpath(".//img"):
            element[-1].tag = "figcaption"
    if not element.xpath("figcaption | caption"):
        is_table = element.tag == "table"
        element.insert(
            0 if is_table else len(element), builder.E("caption" if is_table else "figcaption")
        )
    return element.xpath("figcaption | caption")[0]


def _show_number(element: Element, kind: str, name: str) -> None:
    if kind in FLOATS and element.tag in ("div", "figure", "table"):
        caption = _caption(element)
        separator = ": " if caption.text_content().strip() else ""
        caption.text = f"{name}{separator}{caption.text or ''}"
    elif element.tag == "div":
        if len(element) and element[0].tag in HEADINGS:
            name = f"{name} ({element[0].text_content()})"
            element[0].drop_tree()
        element.insert(0, builder.P(name, builder.CLASS("post-label")))


def link_within(body: Element) -> None:
    """Make ids unique, and remove the links to ids that do not exist."""
    seen = Counter[str]()
    for element in body.xpath("//*[@id]"):
        name = anchor(element.get("id"))
        seen[name] += 1
        element.set("id", name if seen[name] == 1 else f"{name}-again-{seen[name]}")
    for link in body.xpath("//a[starts-with(@href, '#')]"):
        name = anchor(unquote(link.get("href")[1:]))
        if name in seen:
            link.set("href", f"#{name}")
        else:
            link.drop_tag()
