"""A stored post is validated whenever it is read."""

import json

import pytest
from handins import PLOTLY, Imported, code, display, notebook, page, picture, write

from coursekit.posts.storage.post import load
from coursekit.util.errors import CourseError


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    chart = display({PLOTLY: {"data": [{"x": [1]}]}})
    text = notebook(page("![](a.png) ![](b.svg)\n\n```mermaid\ngraph LR\nA\n```"), code("", chart))
    files = {"a.ipynb": text, "a.png": picture(), "b.svg": "<svg><circle r='1'/></svg>"}
    return Imported(tmp_path_factory.mktemp("stored"), files).post


@pytest.mark.parametrize(
    ("pattern", "change"),
    [
        ("body.html", lambda old: old + b"<script>x()</script>"),
        ("body.html", lambda old: old + b"</body></html><script>x()</script>"),
        ("body.html", lambda old: old.replace(b"<img", b"<img onload=x()")),
        ("body.html", lambda old: old + b"<img src='../../assets/a.png'>"),
        ("body.html", lambda old: old + b"<p id=quarto-header>/home/kim/a</p>"),
        ("body.html", lambda old: old.replace(b"graph", b"%%{init: {}}%%\ngraph")),
        ("body.html", lambda old: b"\xff"),
        ("post.json", lambda old: old[:-9]),
        ("post.json", lambda old: old.replace(b'"format": 1', b'"format": 2')),
        ("post.json", lambda old: old.replace(b'"image": "', b'"image": "../')),
        ("post.json", lambda old: old.replace(b"{", b'{"filters": [],')),
        ("*.png", lambda old: b"<html><script>x()</script>"),
        ("*.svg", lambda old: old.replace(b"<circle", b"<circle onclick='x()'")),
        ("????????????????.json", lambda old: old.replace(b'"x"', b'"type":"scattergeo","x"')),
    ],
)
def test_a_folder_that_was_edited_fails_the_check(tmp_path, stored, pattern, change):
    stored.write(tmp_path / "slug")
    [path] = (tmp_path / "slug").glob(pattern)
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(CourseError, match=path.name):
        load(tmp_path / "slug")


@pytest.mark.parametrize("name", ["index.qmd", ".env", "_extensions/a.lua", f"{'0' * 16}.png"])
def test_a_folder_with_a_stray_file_fails_the_check(tmp_path, stored, name):
    stored.write(tmp_path / "slug")
    with pytest.raises(CourseError, match=name.split("/")[0]):
        load(write(tmp_path / "slug", {name: picture()}))


def test_a_link_in_place_of_a_file_fails_the_check(tmp_path, stored):
    stored.write(tmp_path / "slug")
    (tmp_path / "slug/body.html").symlink_to((tmp_path / "slug/body.html").rename(tmp_path / "b"))
    with pytest.raises(CourseError, match="link"):
        load(tmp_path / "slug")


def test_a_post_of_format_1_opens_whole(tmp_path):
    details = {"format": 1, "title": "Old", "authors": ["A"], "date": "2026-03-14"}
    details |= {"categories": ["c"], "description": "", "image": None, "content": "", "origin": ""}
    name = f"{'0' * 16}.png"
    body = (
        '<h2 id="p--a">A</h2><p class="post-label"><span class="math inline">x</span></p>'
        f'<div class="cell-output cell-output-display"><img src="{name}" alt="Red"></div>'
        '<pre class="diagram" data-alt="">graph LR\nA</pre><pre><code>~/a.csv</code></pre>\n'
    )
    files = {"post.json": json.dumps(details), "body.html": body, name: picture()}
    post = load(write(tmp_path / "old", files))
    assert (post.body, post.files) == (body, {name: picture()})
    assert post.details.model_dump(mode="json") == details


def test_a_checkout_with_windows_s_line_ends_passes(tmp_path, stored):
    stored.write(tmp_path / "slug")
    for path in (tmp_path / "slug").glob("*o*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert load(tmp_path / "slug") == stored
