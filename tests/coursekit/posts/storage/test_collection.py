"""Addresses, repeats and revisions."""

from pathlib import Path

import pytest
from handins import page, write, zipped


def test_two_students_with_one_title_get_two_posts(desk):
    for author in ("Student A", "Student B", "", ""):
        assert desk.add({"a.md": page(f"Text {len(desk.said)}{author}", author=author)}) == 0
    assert list(desk.posts) == ["a-title", "a-title-2", "a-title-3", "a-title-student-b"]


@pytest.mark.parametrize(
    ("title", "slug"), [("../..", "post"), ("Nul", "nul-post"), ("Été", "ete")]
)
def test_addresses(desk, title, slug):
    desk.add({"a.md": page(title=title)})
    assert list(desk.posts) == [slug]


def test_the_same_file_twice_is_one_post(desk):
    assert desk.add({"a.md": page()}) == 0
    assert desk.add({"b (1).zip": zipped({"b.qmd": page().replace("\n", "\r\n")})}) == 0
    assert "Already there" in desk.said and len(desk.posts) == 1


def test_a_revision_needs_replace_and_keeps_its_address_and_the_old_text(desk):
    desk.add({"a.md": page("Depth three was enough for us.")})
    before = desk.posts
    revision = {"a.md": page("Depth four was enough for us.", date="")}
    assert desk.add(revision) == 1
    assert "--replace" in desk.said and desk.posts == before
    assert desk.add(revision, "--replace") == 0
    assert (
        desk.add({"a.md": page("Depth five was enough for us.", "Retitled", date="")}, "--replace")
        == 0
    )
    [(slug, post)] = desk.posts.items()
    assert (slug, post.details.title) == ("a-title", "Retitled")
    assert post.details.date == before[slug].details.date
    assert any("three" in path.read_text() for path in desk.root.glob(".course/**/body.html"))


def test_replace_leaves_other_work_alone_unless_it_is_named(desk):
    desk.add({"a.md": page("About trees.")})
    desk.add({"a.md": page("About trees.", author="Student B")}, "--replace")
    desk.add({"a.md": page("Kernels, this week.", "Second")}, "--replace")
    assert len(desk.posts) == 3
    desk.add({"b.md": page("All new.", "Third")}, "--replace", "--post", "second")
    assert desk.posts["second"].details.title == "Third" and len(desk.posts) == 3


@pytest.mark.parametrize("method", ["write_bytes", "rename"])
@pytest.mark.parametrize("calls", [0, 1])
def test_an_interrupted_revision_leaves_the_old_post_whole(desk, monkeypatch, method, calls):
    desk.add({"a.md": page("Old.")})
    before, real, count = desk.posts, getattr(Path, method), iter(range(99))
    write(desk.inbox, {"a.md": page("New.")})

    def interrupt(*arguments):
        if next(count) == calls:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(Path, method, interrupt)
    with pytest.raises(KeyboardInterrupt):
        desk.run("add", desk.inbox / "a.md", "--replace")
    assert desk.posts == before


def test_a_post_that_a_killed_import_had_moved_aside_comes_back(desk):
    desk.add({"a.md": page()})
    (desk.root / "posts/a-title").rename(desk.root / ".course/posts/outgoing/a-title")
    desk.add({"b.md": page(title="B")})
    assert desk.titles == ["A title", "B"]
