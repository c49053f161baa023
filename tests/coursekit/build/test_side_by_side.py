"""A site that several runs of Quarto have rendered, in copies, equals one that a single run has."""

import os
import shutil

import pytest
import tiny
import yaml
from sites import contents, make_site, run
from tiny import cell

from coursekit.build import builder, side_by_side
from coursekit.build.manifest import Manifest
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

FIGURE = cell("from toy import paint\npaint.square(3)")


def page(title, body="", header=""):
    return f"---\ntitle: {title}\n{header}---\n\n## Section\n\n[Home](/index.qmd)\n\n{body}\n"


FILES = {name: text for name, text in tiny.LIBRARY_SITE.items() if name.startswith("src/")} | {
    "pyproject.toml": '[project]\nname = "toy"\nversion = "1"\n',
    "index.qmd": page("Home", "{{< outline >}}"),
    "about.qmd": page("About", "![A dot](pictures/dot.svg)", "aliases: [/old.html]\n"),
    "pictures/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg"><circle r="1"/></svg>',
    "all.qmd": page("All", header="listing:\n  contents: lectures/*.qmd\n"),
    "lectures/01-one.qmd": page("One", FIGURE + "[Next](02-two.qmd)\n\n" + "Prose. " * 200),
    "lectures/02-two.qmd": page("Two", "[Back](01-one.qmd)\n\n" + "Prose. " * 200),
    "warmups/a.qmd": page("A", header="lecture: 01-one\n"),
    ".nojekyll": "",
}


def configure(root, change):
    settings = yaml.safe_load((root / "_quarto.yml").read_text())
    change(settings)
    (root / "_quarto.yml").write_text(yaml.safe_dump(settings))


def is_split(root):
    return side_by_side.is_quicker(Site(root), list(Manifest.now(Site(root)).files))


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A site that counts as worth splitting, on two cores."""
    monkeypatch.setattr(side_by_side, "START_COST_IN_PAGES", 0)
    monkeypatch.setattr(side_by_side, "most_processes", lambda gigabytes: 2)
    root = make_site(tmp_path / "a site", FILES)
    configure(root, lambda settings: settings["website"].update(sidebar={"collapse-level": 1}))
    return root


@pytest.mark.long
def test_it_equals_a_plain_render_and_each_page_is_rendered_once(root, tmp_path, capfd):
    done = run(root, "quarto", "render")
    assert done.returncode == 0, done.stdout
    expected = contents(root / "_site")
    assert ".nojekyll" in expected
    shutil.rmtree(root / "_site")
    log = tmp_path / "pandoc.log"
    (spy := tmp_path / "pandoc").write_text(
        f'#!/bin/sh\n[ "$4" != --defaults ] || echo >>{log}\nexec {shutil.which("pandoc")} "$@"\n'
    )
    spy.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUARTO_PANDOC", os.fspath(spy))
        builder.build(Site(root), fresh=False)
    said = capfd.readouterr().err
    assert said.count("Rendering 1 of the pages in lectures") == 2
    assert "failed" not in said
    made = contents(root / "_site")
    assert [name for name in made | expected if made.get(name) != expected.get(name)] == []
    assert len(log.read_text()) == 6 + 2  # the pages and the decks


@pytest.mark.long
def test_a_file_that_the_copies_lack_is_found_by_the_site_itself(root, capfd):
    shutil.rmtree(root / "lectures")
    shutil.rmtree(root / "warmups")
    (root / "all.qmd").unlink()
    (outside := root.with_name("words.txt")).write_text("From outside.")
    (root / "add.lua").write_text('function Header() return io.lines("../words.txt")() end')
    (root / "about.qmd").write_text(page("About", header="filters: [add.lua]\n"))
    builder.build(Site(root), fresh=False)
    assert "failed in a copy" in capfd.readouterr().err
    assert "From outside." in (root / "_site/about.html").read_text()
    outside.unlink()
    with pytest.raises(CourseError, match="could not render"):
        builder.build(Site(root), fresh=True)
    assert "From outside." in (root / "_site/about.html").read_text()


@pytest.mark.parametrize(
    "change",
    [
        lambda settings: settings["website"].update({"site-url": "https://example.org"}),
        lambda settings: settings["project"]["pre-render"].append("mine.py"),
        lambda settings: settings["project"]["render"].append("/*.md"),
    ],
)
def test_a_site_that_needs_one_whole_render_gets_it(root, change):
    assert is_split(root)
    configure(root, change)
    assert not is_split(root)


@pytest.mark.parametrize("cores", [1, 2, 3, 8, 64])
def test_each_page_is_in_one_share(root, monkeypatch, cores):
    monkeypatch.setattr(side_by_side, "most_processes", lambda gigabytes: cores)
    site = Site(root)
    shares = side_by_side.shares(site, site.page_names)
    assert sorted(name for share in shares for name in share.names) == sorted(site.page_names)
    assert all(share.names for share in shares)
    assert is_split(root) == (cores > 1)


@pytest.mark.parametrize(
    ("file", "header", "body", "split"),
    [
        ("../my head.html", "include-in-header: ../../my head.html\n", "", False),
        (".style/a.css", "css: /.style/a.css\n", "", False),
        ("warmups/.a.png", "", "![](.a.png)", False),
        ("private/_part.qmd", "", "{{< include ../private/_part.qmd >}}", False),
        ("private/_part.qmd", "", "Keep it in `../private/`.", True),
        ("pictures/a.png", "", "![](../pictures/a.png)", True),
    ],
)
def test_a_site_is_split_only_if_a_copy_has_the_files_it_names(root, file, header, body, split):
    (root / file).parent.mkdir(exist_ok=True)
    (root / file).write_text("Text.")
    (root / "warmups/a.qmd").write_text(page("A", body, f"lecture: 01-one\n{header}"))
    assert is_split(root) == split
