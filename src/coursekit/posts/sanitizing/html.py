"""The allow-list for a post's HTML. It is applied on import, and again by every build."""

import re
from collections.abc import Collection
from typing import TypeAlias

import lxml.html
import nh3
from lxml import etree

from coursekit.posts.sanitizing.diagrams import clean_diagram
from coursekit.posts.sanitizing.privacy import redact_home
from coursekit.util.terminal import printable

Element: TypeAlias = lxml.html.HtmlElement


def _words(text: str) -> set[str]:
    return set(text.split())


TAGS = _words(
    """a abbr b blockquote br caption cite code col colgroup dd del details div dl dt em figcaption
    figure h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span strong sub summary
    sup table tbody td tfoot th thead tr u ul var"""
)
WITH_CONTENTS = _words(
    """script style iframe object noscript template textarea select button svg canvas video audio
    title noembed noframes xmp plaintext"""
)
ATTRIBUTES = {
    "*": {"id", "class", "style"},
    "a": {"href", "title"},
    "abbr": {"title"},
    "details": {"open"},
    "div": {"data-chart", "data-alt"},
    "img": {"src", "alt", "title", "width", "height"},
    "ol": {"start", "type"},
    "pre": {"data-alt"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
CLASSES = _words(
    """cell cell-code cell-output cell-output-display cell-output-stdout cell-output-stderr
    cell-output-error code-fold sourceCode dataframe table math inline display diagram footnotes
    references csl-entry hanging-indent smallcaps takeaway post-note post-callout post-label
    post-tip post-warning post-caution post-important post-tab post-columns post-aside
    al an at bn bu cf ch cn co cv do dt dv er ex fl fu im in kw op ot pp sc ss st va vs wa"""
)
STYLE = re.compile(
    r"text-align:(?:left|right|center)|width:(?:\d{1,2}(?:\.\d+)?%|100%|\d{1,3}(?:px|pt)|\d(?:\.\d+)?in)"
    r"|font-weight:bold|font-style:italic"
)
LINK = re.compile(r"https?://[^\s/\\]|mailto:", re.IGNORECASE)
WHOLE_PAGE = re.compile(r"(</?)(?=(?:html|head|body|frameset)[\s/>])", re.IGNORECASE)
NUMBERED = re.compile(r"&#(?:0*(\d{1,7})|x0*([\da-f]{1,6}));?", re.IGNORECASE)
ID_PREFIX = "p--"  # keeps a post's ids apart from the page's, and from the names that scripts use


def parse(html: str) -> Element:
    """Parse an HTML fragment into a <body> element."""
    parser = lxml.html.HTMLParser(huge_tree=True, remove_comments=True, remove_pis=True)
    text = WHOLE_PAGE.sub(r"\1page-", printable(html))  # lxml would stop at </html>
    text = NUMBERED.sub(lambda found: found[0] if printable(_character(found)) else "", text)
    return lxml.html.document_fromstring(f"<html><body>{text}", parser).body


def _character(found: re.Match[str]) -> str:
    """Decode a numeric reference. lxml parses `&#27;`, but then rejects the text that has it."""
    return chr(min(int(found[1]) if found[1] else int(found[2], 16), 0x10FFFF))


def inner(element: Element) -> str:
    """The HTML inside an element."""
    text = etree.tostring(element, method="html", encoding="unicode", with_tail=False)
    return text[text.index(">") + 1 : text.rindex("<")]


def anchor(name: str) -> str:
    """Normalize an id, which Jupyter, GitHub and Pandoc each spell differently."""
    words = re.findall(r"[^\W_]+", name.removeprefix(ID_PREFIX).lower())
    return ID_PREFIX + "-".join(words)


def sanitize(html: str, files: Collection[str]) -> str:
    """`files` names the post's pictures and charts, the only files that it may load."""

    def allow(tag: str, name: str, value: str) -> str | None:
        if name == "class":
            return " ".join(word for word in value.split() if word in CLASSES) or None
        if name == "style":
            return ";".join(filter(STYLE.fullmatch, value.replace(" ", "").split(";"))) or None
        if name == "id":
            return anchor(value)
        if name == "href" and value.startswith("#"):
            return f"#{anchor(value[1:])}"
        if name == "href" and LINK.match(value):
            return value
        if name in ("href", "src", "data-chart"):
            is_chart = value.endswith(".json")
            return value if value in files and is_chart == (name == "data-chart") else None
        if name in ("width", "height", "colspan", "rowspan", "start"):
            return value if re.fullmatch(r"\d{1,4}", value) else None
        return redact_home(value)

    body = parse(html)
    for element in body.iter():
        if element.tag == "pre" and "diagram" in element.get("class", "").split():
            element.text, element[:] = clean_diagram(element.text_content()), []
        element.text, element.tail = (t and redact_home(t) for t in (element.text, element.tail))
    # Last, since nh3 reads HTML as a browser does.
    return nh3.clean(
        inner(body),
        tags=TAGS,
        clean_content_tags=WITH_CONTENTS,
        attributes=ATTRIBUTES,
        attribute_filter=allow,
        url_schemes={"http", "https", "mailto"},
        link_rel="nofollow noopener noreferrer",
    )


def difference(html: str, cleaned: str) -> str | None:
    """The first thing that `sanitize` changed, whichever way either text is quoted or escaped."""
    kept = parse(cleaned).iter()
    for element in parse(html).iter():
        other = next(kept, None)
        if other is None or other.tag != element.tag:
            return f"<{element.tag}>"
        if extra := sorted(set(element.items()) - set(other.items())):
            return f"the {extra[0][0]} of <{element.tag}>"
        if _texts(element) != _texts(other):
            return f"a home path or a Mermaid directive at <{element.tag}>"
    return None


def _texts(element: Element) -> list[str]:
    return f"{element.text or ''} {element.tail or ''}".split()
