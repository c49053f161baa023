"""Each way in which a page can get an input is tracked, or else the page always executes."""

import re
import shutil

import pytest
import tiny
from sites import build, run
from tiny import cell, executed, logged

from coursekit.execute import staleness
from coursekit.project.site import Site

PAGE = "in/page.qmd"
TRACKED = """\
import glob, importlib.util, inspect, os, runpy, shutil, tempfile, traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
import documented, listed, quiet
tempfile.NamedTemporaryFile(dir=".").close()
glob.glob("runs/*.csv"), list(Path("tree").rglob("*.txt")), os.listdir(), glob.glob("none/*")
os.path.exists("flag"), Path("also").is_file(), os.path.getsize("sized"), glob.glob("literal")
try:
    open("late.txt")
except FileNotFoundError:
    pass
try:
    import optional
except ImportError:
    pass
open("../../outside.txt").read(), open(OUTSIDE).read(), open(".hidden/x").read()
open("printed.py").read(), inspect.getsource(listed), documented.docs(), quiet.trace()
spec = importlib.util.spec_from_file_location("x", "loaded/by_path.py")
spec.loader.exec_module(importlib.util.module_from_spec(spec))
ThreadPoolExecutor().submit(Path("threaded").read_text).result()
os.path.expandvars("$COURSE_TEST_SETTING"), os.path.expanduser("~")
with tempfile.TemporaryDirectory() as scratch:
    shutil.copy("copied", scratch), os.listdir(scratch)"""
FILES = {
    **{f"in/{name}": "1" for name in ["runs/a.csv", "runs/b.csv", "tree/deep/a.txt", "sized"]},
    **{f"in/{name}": "1" for name in [".hidden/x", "threaded", "copied", "unread"]},
    **{f"in/{name}.py": "X = 1  # one\n" for name in ["printed", "listed", "loaded/by_path"]},
    "in/documented.py": "def docs():\n    'One'\n    return docs.__doc__\n",
    "in/quiet.py": "import traceback\ndef trace():  # one\n    traceback.format_stack()\n",
    "../outside.txt": "1",
    "../absolute.txt": "1",
}


def why_stale(root):
    stale = staleness.why_stale(Site(root), Site(root).page(PAGE))
    return stale and stale.reason


def execute(root):
    return staleness.refresh(Site(root), Site(root).page(PAGE), new_build=True)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tracked")
    code = TRACKED.replace("OUTSIDE", repr(str(folder / "absolute.txt")))
    root = tiny.make(folder, FILES | {PAGE: cell(code)})
    execute(root)
    return root


@pytest.mark.parametrize(
    ("file", "text", "reason"),
    [
        ("runs/c.csv", "", "in/runs/ changed"),
        ("runs/b.csv", None, "in/runs/b.csv is gone"),
        ("tree/deep/b.txt", "", "in/tree/deep/ changed"),
        ("beside.csv", "", "in/ changed"),
        ("none/a", "", "in/ changed|in/none/? has appeared"),
        ("sized", "12", "in/sized changed"),
        ("../../outside.txt", "2", r"\.\./outside.txt changed"),
        ("../../absolute.txt", "2", r".+/absolute.txt changed"),
        (".hidden/x", "2", "in/.hidden/x changed"),
        ("threaded", "2", "in/threaded changed"),
        ("copied", "2", "in/copied changed"),
        ("printed.py", "X = 1  # two\n", "in/printed.py changed"),
        ("listed.py", "X = 1  # two\n", "in/listed.py changed"),
        ("documented.py", FILES["in/documented.py"].replace("One", "Two"), ".*documented.py.*"),
        ("loaded/by_path.py", "X = 2\n", "in/loaded/by_path.py changed"),
        ("loaded/by_path.py", "X = 1  # two\n", None),
        ("quiet.py", FILES["in/quiet.py"].replace("one", "two"), None),
        ("unread", "2", None),
        ("page.html", "", None),  # which Quarto writes there while it renders
    ],
)
def test_a_change_to_an_input_makes_the_page_stale(root, file, text, reason):
    assert why_stale(root) is None
    path = root / "in" / file
    before, had_folder = path.read_text() if path.exists() else None, path.parent.exists()
    path.parent.mkdir(exist_ok=True)
    path.unlink() if text is None else path.write_text(text)
    found = why_stale(root)
    path.unlink() if before is None else path.write_text(before)
    if not had_folder:
        path.parent.rmdir()
    assert found is None if reason is None else re.fullmatch(reason, found or "")


def test_what_was_looked_for_in_vain_is_an_input(root, monkeypatch, tmp_path):
    paths = execute(root).inputs.paths
    absent = {name.removeprefix("in/") for name in paths if paths[name] == "absent"}
    assert absent >= {"flag", "also", "literal", "late.txt", "optional.py", "none/"}
    assert "matplotlibrc" in absent
    (tmp_path / "optional.py").touch()
    monkeypatch.setattr("site.getsitepackages", lambda: [str(tmp_path)])
    assert why_stale(root) == "optional is now installed"
    monkeypatch.setenv("COURSE_TEST_SETTING", "1")
    assert why_stale(root) == "the environment variable COURSE_TEST_SETTING is now set"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("!cat d.txt", "another process"),
        ("import multiprocessing as m\nm.get_context('spawn').Process().start()", "process"),
        ("import sqlite3\nsqlite3.connect('d.db')", "SQLite"),
        ("from lxml import etree\netree.parse('d.txt')", "compiled code from lxml"),
        ("import socket\nsocket.getaddrinfo('127.0.0.1', 0)", "network"),
        ("import os\nlen(os.environ['COURSE_TEST_SETTING'])", "variable COURSE_TEST_SETTING"),
        ("with open('d.txt', 'a') as f:\n    f.write('x')\nopen('d.txt').read()", None),
    ],
)
def test_a_page_that_cannot_be_tracked_stays_stale(tmp_path, monkeypatch, code, reason):
    monkeypatch.setenv("COURSE_TEST_SETTING", "a secret")
    root = tiny.make(tmp_path, {PAGE: cell(code), "in/d.txt": "<a/>"})
    execute(root)
    assert (reason or "it changes in/d.txt") in why_stale(root)
    assert b"secret" not in (root / "_freeze/in/page/results.json").read_bytes()


def test_a_module_that_checks_its_inputs_is_not_tracked(tmp_path):
    loader = "import os\n__checks_its_inputs__ = True\ndef load():\n    open('d'), os.system('')"
    page = cell("import loader\nloader.load()")
    stored = execute(tiny.make(tmp_path, {PAGE: page, "in/loader.py": loader, "in/d": ""}))
    assert list(stored.inputs.modules) == ["in/loader.py"]
    assert list(stored.inputs.paths) == ["in/matplotlibrc"] and not stored.inputs.untracked


def test_a_checkpoint_is_an_output_and_must_match_results_from_another_copy(tmp_path):
    code = "import torch\ntorch.save(1, 'm.pt'), torch.load('m.pt'), torch.save(2, 'm.pt')"
    root = tiny.make(tmp_path, {PAGE: cell(code)})
    execute(root)
    assert why_stale(root) is None
    (root / "in/m.pt").write_text("from before a pull")
    assert why_stale(root) is None
    shutil.rmtree(root / ".course")
    assert why_stale(root) == "in/m.pt is not as it last wrote it"


def test_an_untracked_page_executes_once_in_each_build_or_render(tmp_path):
    header = "---\nformat: {html: default, revealjs: default}\n"
    page = logged("shell", cell("!cat d.txt")).replace("---\n", header, 1)
    root = tiny.make(tmp_path, {"index.qmd": page})
    for value, command in enumerate([("course", "build"), ("quarto", "render")] * 2):
        (root / "d.txt").write_text(f"VALUE{value}")
        assert run(root, *command).returncode == 0
        assert executed(root) == ["shell"]
        assert f"VALUE{value}" in (root / "_site/index.html").read_text("utf-8")
    status = run(root, "course", "status")
    assert status.returncode == 1
    assert "index.qmd: it executes on every build, since it starts another" in status.stdout


def test_a_page_shows_what_a_later_page_writes(tmp_path):
    writer = cell("open('d.txt', 'w').write('VALUE1');")
    files = {"a.qmd": cell("print(open('d.txt').read())"), "b.qmd": writer, "d.txt": "VALUE0"}
    files["also.qmd"] = cell("!cat d.txt")
    files["_quarto.yml"] = tiny.SETTINGS.replace(
        "website\n",
        "website\n  render: [a.qmd, also.qmd, b.qmd]\n  post-render: python -m coursekit.finish\n",
        1,
    )
    root = tiny.make(tmp_path, files)
    for value in ("VALUE1", "VALUE2"):
        (root / "b.qmd").write_text(writer.replace("VALUE1", value))
        build(root)
        assert value in (root / "_site/a.html").read_text("utf-8")
        assert value in (root / "_site/also.html").read_text("utf-8")
        assert run(root, "course", "status").stdout.startswith("also.qmd: it executes on every")
    (root / "b.qmd").write_text(writer.replace("VALUE1", "VALUE3"))
    done = run(root, "quarto", "render")
    assert done.returncode and "a.qmd: d.txt changed after it was rendered" in done.stdout
