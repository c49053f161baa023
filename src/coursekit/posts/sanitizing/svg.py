"""Sanitizes SVG, which can hold script and load other files."""

import re

from lxml import etree

from coursekit.posts.sanitizing.privacy import redact_home

SVG = "http://www.w3.org/2000/svg"
ELEMENTS = re.compile(
    "svg|g|defs|symbol|use|switch|a|title|desc|style|path|rect|circle|ellipse|line|polyline|polygon"
    "|text|tspan|textPath|image|clipPath|mask|pattern|marker|linearGradient|radialGradient|stop"
    "|filter|fe(?!Image)[A-Z][a-zA-Z]+"
)
NAMESPACED = {"{http://www.w3.org/1999/xlink}href", "{http://www.w3.org/XML/1998/namespace}space"}
INSIDE = re.compile(r"#|data:image/(?:png|jpeg|gif|webp);base64,")
FETCHES = re.compile(r"""url\((?!\s*["']?#)|@import|image-set|src\(|\\|javascript:""", re.I)


def clean_svg(data: bytes) -> tuple[bytes, bool]:
    """The picture, and whether anything was taken out. Raises ValueError if it is not SVG."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, huge_tree=True)
    try:
        root = etree.fromstring(data.strip(), parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(str(error)) from None
    if root.tag == "svg":  # as it is written inside HTML
        root.set("xmlns", SVG)
        root = etree.fromstring(etree.tostring(root), parser)
    if root.tag != f"{{{SVG}}}svg":
        raise ValueError("not SVG")
    before = etree.tostring(root)
    for node in list(root.iter()):
        name = node.tag.removeprefix(f"{{{SVG}}}") if isinstance(node.tag, str) else ""
        styles = name == "style" and (len(node) or FETCHES.search(node.text or ""))
        if styles or name == node.tag or not ELEMENTS.fullmatch(name):
            node.getparent().remove(node)
            continue
        for key, value in node.items():
            if not _allowed(key, value):
                del node.attrib[key]
        node.text, node.tail = (text and redact_home(text) for text in (node.text, node.tail))
    changed = etree.tostring(root) != before
    etree.cleanup_namespaces(root)
    return etree.tostring(root, encoding="utf-8"), changed


def _allowed(key: str, value: str) -> bool:
    if key.lower().startswith("on") or (key.startswith("{") and key not in NAMESPACED):
        return False
    if key.endswith("href"):
        return bool(INSIDE.match(value))
    return not FETCHES.search(value) and redact_home(value) == value
