"""What a post's HTML embeds or links to. Pictures and charts are stored, and losses reported."""

import re
from html import escape
from pathlib import Path
from urllib.parse import unquote

from coursekit.posts.conversion.state import State
from coursekit.posts.intake.handin import PICTURES, WEB_PAGES
from coursekit.posts.sanitizing.charts import charts_in
from coursekit.posts.sanitizing.html import LINK, WITH_CONTENTS, Element, parse

INLINE_SVG = re.compile(r"<svg\b(?:(?!<svg\b).)*?</svg>", re.DOTALL)
PLAYERS = {"iframe": "an embedded page", "object": "an embedded file", "embed": "an embedded file"}
PLAYERS |= {"video": "a video", "audio": "a sound", "canvas": "a drawing made by script"}
PLAYERS |= {"svg": "a drawing"}
# What the author never saw, and the buttons that Colab puts beside a table or an array.
UNSEEN = (
    "//body//*[self::button or @hidden or contains(translate(@style, ' ', ''), 'display:none')"
    " or contains(@class, 'colab-df-buttons') or @class='ndarray_raw_data']"
)
LIBRARY_HTML = re.compile(r"colab-df-|var\(--colab-|ndarray_repr|PlotlyConfig")


def fragment(html: str, state: State) -> Element:
    """Parse some of the student's HTML, and report what the sanitizer will remove from it."""

    def as_picture(found: re.Match[str]) -> str:
        try:
            return f'<img src="{state.picture(found[0].encode())}" alt="A drawing">'
        except ValueError:
            return found[0]

    body = parse(INLINE_SVG.sub(as_picture, html))
    for element in body.xpath(UNSEEN):
        element.drop_tree()
    for element in list(body.iter(*PLAYERS)):
        source = element.get("src") or element.get("data") or "".join(element.xpath("*/@src")[:1])
        charts = charts_in(element.get("srcdoc") or _embedded_page(source, state))
        note = "".join(state.chart(chart, element.get("title", "")) for chart in charts)
        note = note or state.leave_out(PLAYERS[element.tag], _why_not_embedded(source))
        if LINK.match(source):
            note += f' <a href="{escape(source)}">{escape(source)}</a>'
        if element.tag == "embed":  # lxml takes what follows it for its contents
            element.insert(0, parse(f"<span>{note}</span>")[0])
            element.drop_tag()
        else:
            replace(element, note)
    for element in list(body.iter("noscript")):
        element.drop_tag()
    from_library = LIBRARY_HTML.search(html)
    for element in list(body.iter(*WITH_CONTENTS)):
        if element.tag == "script" and not from_library:
            state.note("left out", "a script: posts never run one")
        elif element.tag == "style" and not (from_library or "dataframe" in (element.text or "")):
            state.note("left out", "a style sheet: posts have the site's look")
        if element.getparent() is not None:
            element.drop_tree()
    for handler in body.xpath("//@*[starts-with(name(), 'on')]"):
        state.note("left out", f"the script in an HTML `{handler.attrname}` attribute")
        del handler.getparent().attrib[handler.attrname]
    return body


def _embedded_page(address: str, state: State) -> str:
    """An HTML file of the hand-in, such as those that Plotly's `iframe` renderer saves."""
    path = None if LINK.match(address) else state.handin.find(address, WEB_PAGES)
    return _read(path, state).decode(errors="replace") if path else ""


def _why_not_embedded(address: str) -> str:
    if address.lower().endswith(WEB_PAGES) and not LINK.match(address):
        return f"{address[:80]} was not handed in, or is not a Plotly chart"
    return "a post can only link to one"


def replace(element: Element, html: str) -> None:
    new = parse(f"<span>{html}</span>")[0]
    new.tail = element.tail
    if element.getparent() is not None:
        element.getparent().replace(element, new)


def picture(address: str, state: State) -> str:
    """The stored name of the picture at an address. Raises ValueError with the reason if none."""
    if address in state.files:
        return address
    if address.startswith("data:"):
        return state.data_url(address)
    if re.match(r"(?i)(?:https?:)?//", address):
        raise ValueError("it is on another site. Hand in a copy of it.")
    if not (path := state.handin.find(address, PICTURES)):
        raise ValueError("it is missing, or is not a picture, or lies outside the hand-in")
    return state.picture(_read(path, state))


def _read(path: Path, state: State) -> bytes:
    handin = state.handin
    if not handin.is_folder and path not in handin.used:
        state.note("note", f"took {path.relative_to(handin.root).as_posix()} from beside the file")
    return handin.read(path)


def store_pictures(body: Element, state: State) -> None:
    names: dict[str, str] = {}
    for image in list(body.iter("img")):
        address = image.get("src", "").strip()
        alt = image.get("data-fig-alt") or image.get("alt", "")
        try:
            names[address] = names.get(address) or picture(address, state)
        except ValueError as error:
            name = "" if address.startswith("data:") else _file_name(address)
            note = state.leave_out(f"the picture {name}".strip(), str(error))
            if LINK.match(address):  # the reader may choose to go there
                label = escape(f"Picture: {alt or name}")
                linked = image.xpath("ancestor::a")
                note = label if linked else f'<a href="{escape(address)}">{label}</a>'
            replace(image, note)
            continue
        image.attrib.update({"src": names[address], "alt": alt or "A picture with no description"})
        if (width := image.get("width", "").removesuffix("px")).endswith("%"):
            image.set("style", f"width:{width}")
        image.set("width", width)


def check_links(body: Element, state: State) -> None:
    """A link goes to the web, to a place in the post, or to one of its pictures."""
    for link in body.xpath("//a[@href]"):
        address = link.get("href").strip()
        address = re.sub(r"(?i)^doi: ?(?=10\.)", "https://doi.org/", address)
        if not (LINK.match(address) or address.startswith("#")):
            if "uri" in link.classes:  # plain text, such as s3://bucket, that Pandoc made a link of
                link.drop_tag()
                continue
            try:
                address = picture(address, state)
            except ValueError:
                script = re.match(r"(?i)\W*(?:javascript|vbscript|data)\W*:", address)
                what = "an unsafe script link" if script else f"the link to {_file_name(address)}"
                state.note("left out", f"{what}: only a post's text and pictures are published")
                link.drop_tag()
                continue
        link.set("href", address)


def _file_name(address: str) -> str:
    return re.split(r"[/\\]|^attachment:", unquote(address).partition("?")[0].rstrip("/"))[-1][:80]
