"""`course post add`, `check` and `remove`, on a site that is never built."""

import json
import stat
import zipfile
from pathlib import Path

import pytest
from handins import notebook, page, picture, post_command, write, zipped
from sites import ROOT

from coursekit.errors import CourseError
from coursekit.posts import limits
from coursekit.posts.store import load


class Desk:
    def __init__(self, folder, capsys):
        self.root = write(folder / "site", {"_quarto.yml": "project: {render: [/*.qmd]}"})
        self.inbox, self.capsys, self.said = folder / "inbox", capsys, ""

    def run(self, *words):
        status = post_command(self.root, *words)
        self.said = self.capsys.readouterr().out
        return status

    def add(self, files, *options, path=None):
        return self.run("add", write(self.inbox, files) / (path or next(iter(files))), *options)

    @property
    def posts(self):
        return {path.name: load(path) for path in sorted((self.root / "posts").iterdir())}

    @property
    def titles(self):
        return sorted(post.details.title for post in self.posts.values())


@pytest.fixture
def desk(tmp_path, capsys):
    return Desk(tmp_path, capsys)


CLASS = {
    "kim_1_post.ipynb": notebook("# One\nText"),
    "Student B/notebooks/post.qmd": page("![](../img/a.png)", "Two"),
    "Student B/img/a.png": picture(),
    "Student C.zip": zipped({"c\\Post.MD": page("![](a.png)", "Three"), "c\\a.png": picture()}),
    "Student D/post.pdf": "%PDF",
    "Student E.ipynb": '{"cells": [',
    "Student F.zip": b"PK\x03\x04 cut off",
    "__MACOSX/._kim_1_post.ipynb": "x",
}


@pytest.mark.parametrize(
    "files", [{f"all/{n}": c for n, c in CLASS.items()}, {"all": zipped(CLASS)}]
)
def test_a_class_goes_on_past_its_bad_hand_ins(desk, files):
    name = "all.ZIP" if len(files) == 1 else "all"
    assert desk.add({name: files["all"]} if len(files) == 1 else files, path=name) == 1
    assert desk.titles == ["One", "Three", "Two"]
    assert desk.posts["two"].files and desk.posts["three"].files
    refusals = [line for line in desk.said.splitlines() if line.startswith("Refused")]
    assert [line.partition("/Student ")[2][0] for line in refusals] == ["D", "E", "F"]
    assert "3 of 6" in desk.said


@pytest.mark.parametrize(
    "others",
    [
        {
            "README.md": "# About\nx",
            "post.pdf": "x",
            ".env": "KEY=1",
            "data.zip": zipped({"a": "1"}),
        },
        {"post.qmd": page(title="Source"), "scratch.ipynb": notebook("no title")},
        {".ipynb_checkpoints/a.ipynb": notebook("# Old\nx"), "venv/lib/a.md": "# Docs\nx"},
        {"old/scratch.ipynb": notebook("no title"), "report.docx": "x"},
    ],
)
def test_one_student_s_folder_is_one_post(desk, others):
    files = {"post.ipynb": notebook("# Mine\nText")} | others
    assert desk.add({f"f/{name}": content for name, content in files.items()}, path="f") == 0
    assert desk.titles == ["Mine"] and not desk.posts["mine"].files
    assert all(name in desk.said for name in others if not name.startswith((".ipynb", "venv")))


def test_a_small_class_s_damaged_hand_in_is_not_taken_for_rough_work(desk):
    assert desk.add({"f/a.md": page(), "f/b.ipynb": '{"cells": [', "f/c.qmd": ""}, path="f") == 1
    assert "1 of 3" in desk.said


@pytest.mark.parametrize(("author", "titles"), [("B", ["One", "Two"]), ("A", ["One"])])
def test_a_student_s_index_does_not_hide_the_class(desk, author, titles):
    files = {"f/index.ipynb": notebook(page(title="One", author='"A"'))}
    assert desk.add(files | {"f/b/b.qmd": page(title="Two", author=author)}, path="f") == 0
    assert desk.titles == titles


def test_a_whole_blog_gives_its_posts(desk):
    files = {"_quarto.yml": "", "index.qmd": page("", "Blog"), "about.qmd": page(title="About")}
    assert desk.add({"blog.zip": zipped(files | {"posts/a/index.qmd": page(title="One")})}) == 0
    assert desk.titles == ["One"] and "about.qmd" in desk.said


@pytest.mark.parametrize(
    "files",
    [
        {"posts/b/index.qmd": page("B", more="draft: true")},
        {"posts/b/index.qmd": page("B", more="Draft: Yes # for now")},
        {"posts/b/index.ipynb": notebook("# B\nText", draft=True)},
        {"posts/b/index.qmd": page("B"), "posts/b/_metadata.yml": "draft: true\r\n"},
        {"posts/b/index.qmd": page("B"), "posts/_metadata.yml": "draft: true"},
        {"posts/b/index.qmd": page("B"), "_quarto.yml": "website:\n  drafts: [posts/b/index.qmd]"},
    ],
)
def test_a_draft_is_refused(desk, files):
    blog = {"_quarto.yml": "", "posts/a/index.qmd": page(title="Done", more="draft: false")}
    assert desk.add({"blog.zip": zipped(blog | files)}) == 1
    assert desk.titles == ["Done"] and "as a draft" in desk.said and "left out" not in desk.said


def test_a_zip_brings_the_charts_that_plotly_saved_beside_the_notebook(desk):
    chart = 'Plotly.newPlot("c", [{"y":[2]}], {})'
    files = {"a.md": page("<iframe src='iframe_figures/a.html'></iframe>")}
    assert desk.add({"a.zip": zipped(files | {"iframe_figures/a.html": chart})}) == 0
    assert "data-chart" in desk.posts["a-title"].body


def test_check_finds_a_token_that_was_typed_into_a_stored_post(desk):
    desk.add({"a.md": page()})
    write(desk.root, {"posts/a-title/body.html": f"<p>hf_{'aB' * 17}</p>"})
    assert desk.run("check") == 1 and "Hugging Face token" in desk.said


def test_a_loose_file_takes_pictures_from_beside_it_but_no_text(desk):
    files = {"a.md": page("![](a.png)\n\n{{< include grades.md >}}"), "grades.md": "PRIVATE"}
    assert desk.add(files | {"a.png": picture()}) == 0
    assert desk.posts["a-title"].files and "PRIVATE" not in desk.posts["a-title"].body
    assert "took a.png" in desk.said and "grades.md" in desk.said


def test_unsafe_entries_of_a_zip_are_named_and_never_written(desk, tmp_path):
    link = zipfile.ZipInfo("a.png")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    escapes = ["../out.md", "..\\..\\out.md", f"{tmp_path}/out.md", "C:\\out.md"]
    entries = {"a.md": page("![](a.png)"), link: "../x.png"} | dict.fromkeys(escapes, "x")
    assert desk.add({"a.zip": zipped(entries)}) == 0
    assert "unsafe zip entries" in desk.said and not desk.posts["a-title"].files
    assert not list(tmp_path.parent.rglob("out.md"))


@pytest.mark.parametrize(
    ("limit", "files", "cause"),
    [
        ("UNPACKED", {"a.zip": zipped({"a.md": page(), "data": "0" * 2000})}, "unpacked size"),
        ("FILES", {"a.zip": zipped({f"{n}.txt": "" for n in range(1001)})}, "too many files"),
        ("FILE", {"a.md": page("x" * 2000)}, "too large"),
        ("FILE", {"a.zip": zipped({"a.md": page("x" * 2000)})}, "too large"),
        ("TEXT", {"a.ipynb": notebook(*["word " * 50] * 5)}, "too large"),
        ("POST", {"a.md": page("![](a.svg)"), "a.svg": f"<svg>{'<g/>' * 300}</svg>"}, "too large"),
        (
            "PIXELS",
            {"a.zip": zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": ""})})})},
            "nested",
        ),
    ],
)
def test_limits(desk, monkeypatch, limit, files, cause):
    monkeypatch.setattr(limits, limit, 1000)
    assert desk.add(files) == 1
    assert cause in desk.said and "limit" in desk.said and not desk.posts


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


def test_a_title_is_not_given_to_a_whole_class(desk):
    with pytest.raises(CourseError, match="one hand-in"):
        desk.add({"f/a.md": page(), "f/b.md": page(title="B")}, "--title", "X", path="f")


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
