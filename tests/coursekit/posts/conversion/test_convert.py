"""A whole hand-in: its encoding, its settings, and refusals."""

import io
from datetime import date

import pytest
from handins import (
    BLUE,
    RED,
    Imported,
    code,
    notebook,
    page,
)
from PIL import Image

from coursekit.util.errors import CourseError


def test_the_thumbnail_is_the_named_picture_or_else_the_first(text):
    for more, colour in (("", 0), ("image: b.png", 2)):
        post = text("![](a.png)", {"a.png": RED, "b.png": BLUE}, more=more)
        thumbnail = Image.open(io.BytesIO(post.post.files[post.details.image]))
        assert thumbnail.getpixel((5, 5))[colour] > 240


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ipynb", notebook("Text")[:40], "cut off"),
        ("a.ipynb", '{\n<<<<<<< HEAD\n"cells": []', "merge conflict"),
        ("a.ipynb", "<!DOCTYPE html>", "web page"),
        ("a.ipynb", '{"cells": [3]}', "not a valid notebook"),
        ("a.ipynb", "[" * 100_000, "damaged"),
        ("a.ipynb", notebook(code(""), " "), "empty"),
        ("a.qmd", page(""), "empty"),
        ("a.md", b"\xef\xbb\xbf \r\n", "empty"),
        ("a.md", RED, "not UTF-8 text"),
        ("a.qmd", "%PDF-1.7", "notebook"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(tmp_path, name, content, cause):
    with pytest.raises(CourseError, match=cause):
        Imported(tmp_path, {name: content})


def test_options_override_the_file(tmp_path):
    given = {"title": "New", "authors": ("B", "C"), "day": date(2026, 4, 3)}
    details = Imported(tmp_path, {"a.md": page(date="3/4/2026")}, **given).details
    assert (details.title, details.authors, details.date) == ("New", ["B", "C"], given["day"])


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_byte_order_mark_and_line_ends_give_the_same_post(tmp_path, ending):
    text = page("Café – “so”\n\n- a\n- b", title="Été")
    other = Imported(tmp_path, {"a.qmd": text.replace("\n", ending).encode("utf-8-sig")})
    assert other.post == Imported(tmp_path, {"a.qmd": text}).post


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1251", "shift-jis"])
def test_another_encoding_is_refused_and_not_guessed(tmp_path, encoding):
    with pytest.raises(CourseError, match=r"a\.qmd is not UTF-8"):
        Imported(tmp_path, {"a.qmd": page(title="Регрессия").encode(encoding)})


def test_a_saved_web_page_is_not_markdown(tmp_path):
    with pytest.raises(CourseError, match="web page"):
        Imported(tmp_path, {"a.md": "<!DOCTYPE html><html><body>Sign in"})


def test_settings_that_would_act_are_named_and_dropped(tmp_path):
    post = Imported(tmp_path, {"a.qmd": page(more="filters: [x.lua]\naliases: [/index.html]")})
    assert "aliases, filters" in post.notes
    assert post.post.body == Imported(tmp_path, {"a.qmd": page()}).post.body
