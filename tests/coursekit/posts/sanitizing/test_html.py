"""No script in a post is served, however it came."""

import json
import tempfile
from pathlib import Path

import pytest
from handins import PLOTLY, Imported, code, display, notebook, picture, stream
from hypothesis import given
from hypothesis import strategies as st

from coursekit.posts.sanitizing.html import parse, sanitize
from coursekit.posts.storage.post import load
from coursekit.util.errors import CourseError

AWAY = "https://example.invalid/MARK"
LIVE = [
    "<script>MARK()</script>",
    "<ScRiPt src=MARK></script>",
    "<img src=a.png onerror=MARK()>",
    "[x](javascript:MARK())",
    '<a href=" jAva&#9;script:MARK()">x</a>',
    "[x](data:text/html,MARK)",
    "[x]{onclick='MARK()'}",
    "::: {#quarto-header .navbar .fixed-top style='position:fixed' data-explorer=MARK}\nx\n:::",
    "```{=html}\n<iframe srcdoc='<script>MARK()</script>'></iframe>\n```",
    "`<svg onload=MARK()></svg>`{=html}",
    f"<style>body {{ background: url({AWAY}) }}</style>",
    f"<p style='background:url({AWAY})'>x</p>",
    f"<meta http-equiv=refresh content='0;url={AWAY}'><base href={AWAY}><link href={AWAY}>",
    f"<form action={AWAY}><input name=x formaction={AWAY}></form>",
    f"<img srcset={AWAY}>",
    "<math><mtext><table><mglyph><style><img src=x onerror=MARK()></style>",
    "<noscript><p title='</noscript><img src=x onerror=MARK()>'>",
    "<b onclick=MARK()>&#27;&#x01;&#xFFFE;&#0000008</b>&#12;",
    "<!--><script>MARK()</script>-->",
    "</article></main><div data-chart='../MARK.json'></div>",
]
BITS = [
    *("\n", "\n\n", " ", "    ", "word", "é", "\x00", "\ud800", "\r", "&", "<", ">", "\\", "\t"),
    *("$", "$$", "`", "```", "```mermaid\n", "```{python}\n", "#| label: fig-a\n", "%%{", "---"),
    *("# ", "- ", "> ", ":::", "::: {.callout-note}\n", "::: {#fig-a}\n", "|", "[", "](", ")", "!"),
    *("<div>", "</div>", "<table>", "<td>", "<pre>", "<a href=#x>", "<p>", "<svg>", "<!--", "<h1>"),
    *("@fig-a", "[^1]", "{{< ", " >}}", r"\begin{align}", "/home/", "a.png", "<pre class=diagram>"),
]
soup = st.lists(st.sampled_from(BITS + LIVE), max_size=25).map("".join)


def assert_inert(post):
    """By a stricter and simpler rule than the sanitizer's own."""
    for element in list(post.body.iter())[1:]:
        assert element.tag not in (
            "script",
            "style",
            "iframe",
            "form",
            "meta",
            "svg",
            "link",
            "base",
        )
        for name, value in element.items():
            assert not name.startswith("on")
            if name in ("src", "data-chart"):
                assert value in post.post.files
            elif name == "href":
                assert value.startswith(("#p--", "https://")) or value in post.post.files
            elif name == "id":
                assert value.startswith("p--")
            elif name not in ("alt", "title"):
                assert not any(word in value for word in ("MARK", "fixed", "navbar"))
    assert not any(b"MARK" in data for data in post.post.files.values())


junk = st.recursive(
    st.none() | st.integers() | st.text("ab", max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("name"), inner),
    max_leaves=3,
)


@pytest.mark.parametrize("markup", LIVE)
def test_script_is_taken_from_prose_and_from_outputs(tmp_path, markup):
    outputs = [display({kind: markup}) for kind in ("text/html", "text/markdown", "text/plain")]
    text = notebook("Before", markup, code(markup, *outputs), "After")
    post = Imported(tmp_path, {"a.ipynb": text, "a.png": picture()})
    assert_inert(post)
    assert post.text.startswith("Before") and post.text.endswith("After")


@given(soup, soup, soup)
def test_any_notebook_gives_an_inert_post_that_passes_the_check(markdown, html, log):
    cell = code(log, display({"text/html": html}), stream(log))
    text = notebook("# T\nFirst", markdown, cell, code("", stream("Last")))
    with tempfile.TemporaryDirectory() as folder:
        post = Imported(Path(folder), {"a.ipynb": text, "a.png": picture()})
        assert_inert(post)
        assert "First" in post.text
        post.post.write(Path(folder, "slug"))
        assert load(Path(folder, "slug")) == post.post


@given(st.data())
def test_a_notebook_with_any_one_part_damaged_is_read_or_refused(data):
    figure = {PLOTLY: {"data": [{"x": [1]}], "layout": {}}}
    outputs = stream("x"), display(figure), display({"image/png": "AA"})
    parent = tree = json.loads(notebook("Text", code("f()", *outputs, tags=["a"]), title="T"))
    while True:
        key = data.draw(
            st.sampled_from(list(parent if isinstance(parent, dict) else range(len(parent))))
        )
        if not (
            isinstance(parent[key], dict | list) and parent[key] and data.draw(st.integers(0, 4))
        ):
            break
        parent = parent[key]
    parent[key] = data.draw(junk)
    with tempfile.TemporaryDirectory() as folder:
        try:
            assert_inert(Imported(Path(folder), {"a.ipynb": json.dumps(tree)}))
        except CourseError as error:
            assert "damaged" in str(error) or "empty" in str(error)


@given(soup)
def test_sanitized_html_cannot_close_the_page_around_it(html):
    framed = parse(f"<main><div>{sanitize(html, [])}</div><hr></main>")
    assert [element.tag for element in framed[0]] == ["div", "hr"]
