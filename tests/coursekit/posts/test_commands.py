"""`course post add`, `check` and `remove`, on a site that is never built."""

import json

import pytest
from handins import page, write
from sites import ROOT

from coursekit.util.errors import CourseError


def test_a_title_is_not_given_to_a_whole_class(desk):
    with pytest.raises(CourseError, match="one hand-in"):
        desk.add({"f/a.md": page(), "f/b.md": page(title="B")}, "--title", "X", path="f")


def test_check_names_each_folder_that_is_not_safe(desk):
    desk.add({"a.md": page()})
    assert desk.run("check") == 0
    write(desk.root / "posts", {"raw/index.qmd": page(), "loose.ipynb": "{", ".gitkeep": ""})
    assert desk.run("check") == 1
    assert "raw: " in desk.said and "loose.ipynb: " in desk.said and "1 of 3" in desk.said
    assert desk.run("check", desk.root / "posts/a-title") == desk.run("check", "a-title") == 0
    assert desk.run("check", "nowhere") == 1


def test_remove(desk):
    desk.add({"a.md": page()})
    for typed in ("..", ".", "../_quarto.yml", "a-titel", "/a-title"):
        with pytest.raises(CourseError, match="no post called"):
            desk.run("remove", "a-title", typed)
    assert desk.posts and desk.run("remove", "posts/a-title/") == 0
    assert not desk.posts


def test_the_example_posts_are_what_their_notebooks_give(desk):
    assert desk.run("add", ROOT / "examples") == 0
    assert len(desk.posts) == 2 and "left out" not in desk.said
    for slug, post in desk.posts.items():
        if (ROOT / "posts" / slug).exists():  # an instructor may have removed it
            stored = json.loads((ROOT / "posts" / slug / "post.json").read_bytes())
            assert stored["content"] == post.details.content
