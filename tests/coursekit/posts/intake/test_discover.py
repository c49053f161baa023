"""Finding the hand-ins in a file, folder or zip."""

import stat
import zipfile

import pytest
from handins import notebook, page, picture, zipped

from coursekit.util import limits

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
