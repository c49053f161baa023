"""After any series of edits, the site that `course build` keeps up to date equals a clean one."""

import os
import random
import re
import shutil

import pytest
import tiny
from sites import build, contents, make_site, run
from tiny import cell, edit

pytestmark = pytest.mark.long

SEED = int(os.environ.get("EDITS_SEED", "0"))
BOOK = "@book{toy, title={Edition 0}, author={{Course staff}}, year={2026}}\n"
EXERCISE = cell("#| browser: true\nfrom toy import fixed") + cell("#| exercise: true\nfixed.side()")


def page(title, body, header=""):
    sections = "## Section 0\n\nSome prose [@toy].\n\n## End\n\nMore prose.\n"
    return f"---\ntitle: {title} 0\n{header}---\n\n{body}\n{sections}"


def drawing(module):
    figure = f"from toy import {module}, paint\npaint.square({module}.side() + 0)"
    return cell(figure) + f"Its side is `{{python}} {module}.side()`.\n"


FILES = {name: text for name, text in tiny.LIBRARY_SITE.items() if name.startswith("src/")} | {
    "bibliography/references.bib": BOOK,
    "pyproject.toml": '[project]\nname = "toy"\nversion = "1"\n',
    "course.yml": "title: Course 0\n",
    "index.qmd": page("Home", "{{< outline >}}\n"),
    "all.qmd": page("All", "", "listing:\n  contents: warmups/*.qmd\n  sort: title\n"),
    "blog.qmd": page("Blog", "::: {#post-list}\n:::\n"),
    "lectures/01-one.qmd": page("One", drawing("size") + "\n{{< source toy.paint.square >}}\n"),
    "warmups/a.qmd": page("A", drawing("fixed"), "lecture: 01-one\n"),
    "warmups/b.qmd": page("B", EXERCISE, "lecture: 01-one\n"),
    **{f"warmups/spare-{n}.qmd": page(f"Spare {n}", "", "lecture: 01-one\n") for n in range(3)},
}


def raise_number(path, before):
    """Add one to the number that follows some text."""
    text, count = re.subn(
        rf"({re.escape(before)})(\d+)",
        lambda m: f"{m[1]}{int(m[2]) + 1}",
        path.read_text(),
        count=1,
    )
    assert count
    path.write_text(text)


def append(path, text):
    path.write_text(path.read_text() + text)


def edits(root, rng):
    """Each kind of edit, and whether it can be built without rendering every page."""

    def warmup(pattern="*"):
        return rng.choice(sorted(root.glob(f"warmups/{pattern}.qmd")))

    def add_post():
        (hand_in := root.with_name("post.md")).write_text("# A post\n\nIts prose.\n")
        assert run(root, "course", "post", "add", str(hand_in)).returncode == 0

    def rename():
        (old := warmup("spare*")).rename(old.with_stem(f"{old.stem}-moved"))

    lecture, toy = root / "lectures/01-one.qmd", root / "src/toy"
    added = page("New", "", "lecture: 01-one\n")
    return {
        "prose": (True, lambda: edit(warmup(), "Some prose", "Some new prose")),
        "heading": (True, lambda: raise_number(warmup(), "## Section ")),
        "cell": (True, lambda: raise_number(root / "warmups/a.qmd", "side() + ")),
        "library": (True, lambda: raise_number(toy / "size.py", "return ")),
        "listed source": (True, lambda: edit(toy / "paint.py", "A black", "A very black")),
        "comment": (True, lambda: append(toy / "fixed.py", "# The browser gets this.\n")),
        "post": (True, add_post),
        "title": (False, lambda: raise_number(lecture, "title: One ")),
        "bibliography": (
            False,
            lambda: raise_number(root / "bibliography/references.bib", "Edition "),
        ),
        "theme": (False, lambda: append(root / "src/coursekit/quarto/book.scss", "b { top: 1px }")),
        "course.yml": (False, lambda: raise_number(root / "course.yml", "Course ")),
        "page added": (False, lambda: (root / "warmups/new.qmd").write_text(added)),
        "page renamed": (False, rename),
        "page deleted": (False, lambda: warmup("spare*").unlink()),
    }


def clean_build(root):
    shutil.rmtree(copy := root.with_name("clean"), ignore_errors=True)
    shutil.copytree(root, copy, ignore=shutil.ignore_patterns(".*", "_freeze", "_site"))
    done = run(copy, "quarto", "render")
    assert done.returncode == 0, done.stdout
    return contents(copy / "_site")


def test_the_site_equals_a_clean_build_after_each_of_a_random_series_of_edits(tmp_path):
    root, rng = make_site(tmp_path / "site", FILES), random.Random(SEED)
    series = list(edits(root, rng).items())
    rng.shuffle(series)
    build(root)
    before = contents(root / "_site")
    for kind, (is_local, apply) in series:
        apply()
        said = build(root)
        whole = "index.qmd" in said
        assert whole != is_local, f"{kind}:\n{said}"
        kept = contents(root / "_site")
        assert kept != before, kind
        if is_local or kind == series[-1][0]:  # a whole render starts from an empty folder
            clean = clean_build(root)
            different = [name for name in kept | clean if kept.get(name) != clean.get(name)]
            assert not different, kind
        before = kept
