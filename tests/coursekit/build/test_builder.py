"""No stale figure, and no lost site, through `course build` and plain `quarto render`."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import tiny
from bs4 import BeautifulSoup
from PIL import Image
from sites import build, run
from tiny import cell, edit, executed, snapshot

from coursekit.execute.page_queue import Execution
from coursekit.project.site import Site

COMMANDS = pytest.mark.parametrize("command", ["course build", "quarto render"])


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tiny.make(tmp_path_factory.mktemp("built"), tiny.LIBRARY_SITE)
    build(root)
    assert executed(root) == ["index", "indirect", "other"]
    return root


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built, tmp_path / "a copy, né site")


def html(root, name):
    return BeautifulSoup((root / "_site" / f"{name}.html").read_bytes(), "lxml")


def side(root, name):
    """The size of the page's figure, which its inline number must agree with."""
    page = html(root, name)
    with Image.open(root / "_site" / page.select_one("figure img")["src"]) as figure:
        assert f"is {figure.width} pixels" in page.text
        return figure.width


@COMMANDS
def test_a_library_edit_executes_the_pages_that_import_it_and_no_other(root, command, tmp_path):
    broken = tmp_path / "jupyter" / "kernels" / "python3"
    broken.mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Mine", "language": "python"}
    (broken / "kernel.json").write_text(json.dumps(spec))
    edit(root / "src/toy/size.py", "10", "11")
    status = run(root, "course", "status")
    assert status.returncode == 1
    assert status.stdout.splitlines() == [
        "index.qmd: src/toy/size.py changed",
        "indirect.qmd: src/toy/size.py changed",
    ]

    done = run(root, *command.split(), JUPYTER_PATH=str(tmp_path / "jupyter"))
    assert done.returncode == 0, done.stdout
    assert executed(root) == ["index", "indirect"]
    assert [side(root, name) for name in ("index", "indirect", "other")] == [11, 22, 7]
    status = run(root, "course", "status")
    assert (status.returncode, status.stdout) == (0, "")


def test_a_reader_that_stops_early_gets_no_traceback(root):
    edit(root / "src/toy/size.py", "10", "11")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([shutil.which("course"), "status"], cwd=root, **pipes) as status:
        status.stdout.close()
        assert (status.stderr.read(), status.wait()) == (b"", 1)


@COMMANDS
def test_prose_comments_and_line_ends_execute_nothing(root, command):
    edit(root / "index.qmd", "Its side", "As you see, its side")
    edit(root / "index.qmd", "A square.", "A new caption.")
    edit(root / "src/toy/size.py", '"""In pixels."""', '"""A new docstring."""\n    # A comment.')
    for path in [*root.glob("*.qmd"), *root.glob("*.yml"), *root.glob("src/toy/*.py")]:
        path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    for path in root.glob("_freeze/*/results.json"):
        path.write_text(path.read_text("utf-8"), "utf-8", newline="\r\n")
    results = snapshot(root / "_freeze")

    done = run(root, *command.split())
    assert done.returncode == 0, done.stdout
    assert executed(root) == []
    assert snapshot(root / "_freeze") == results
    assert side(root, "index") == 10
    page = html(root, "index")
    assert page.title.text == "index"
    assert "As you see, its side is 10" in page.text
    assert "A new caption." in page.figcaption.text
    assert '"""A new docstring."""\n    # A comment.' in page.select_one(".library-source").text


def test_build_reports_every_failure_and_leaves_results_and_site_whole(root):
    before = snapshot(root / "_freeze", root / "_site")
    edit(root / "index.qmd", "paint.square", "1 / 0\npaint.square")
    edit(root / "other.qmd", "} fixed.side()", "} fixed.width")
    done = run(root, "course", "build")
    assert done.returncode == 1
    assert "index.qmd:16: ZeroDivisionError: division by zero" in done.stdout
    assert "other.qmd:19: AttributeError: module 'toy.fixed' has no" in done.stdout
    assert snapshot(root / "_freeze", root / "_site") == before


def test_an_inline_expression_above_its_cell_is_told_so(root):
    edit(root / "other.qmd", "} fixed.side()", "} later")
    said = run(root, "course", "build").stdout
    assert "other.qmd:19: NameError" in said and "only what the cells above it define" in said
    assert "recorder" not in said


def test_quarto_render_reports_a_failure_with_page_line_and_error(root):
    edit(root / "index.qmd", "paint.square", "1 / 0\npaint.square")
    done = run(root, "quarto", "render")
    assert done.returncode == 1
    assert "index.qmd:16: ZeroDivisionError: division by zero" in done.stdout
    assert "engine.js" not in done.stdout


def test_a_failure_in_quarto_leaves_results_and_site_whole(root):
    before = snapshot(root / "_freeze", root / "_site")
    (root / "other.qmd").unlink()
    edit(root / "index.qmd", "toy.size.side", "toy.size.area")
    done = run(root, "course", "build")
    assert done.returncode == 1
    assert "index.qmd:21: src/toy/size.py has no area" in done.stdout
    assert snapshot(root / "_freeze", root / "_site") == before


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("forked", [False, True])
@pytest.mark.parametrize("how", ["Ctrl-C", "kernel killed", "build killed"])
def test_an_interrupted_build_loses_nothing_and_leaves_no_process(root, tmp_path, how, forked):
    site, results = snapshot(root / "_site"), snapshot(root / "_freeze/index")
    wait = "import os, time\nos.symlink(str(os.getpid()), '../waiting')\ntime.sleep(300)"
    edit(root / "index.qmd", "Its side", cell(wait))
    edit(root / "src/toy/paint.py", "import zlib", "import zlib as zlib")  # every page is stale
    if forked:
        edit(root / "_quarto.yml", "engines:", "preload: [decimal]\nengines:")
    command = [shutil.which("course"), "build"]
    # A shell's background job ignores Ctrl-C, and would pass that on to the build.
    as_in_a_terminal = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(
        command, cwd=root, stderr=subprocess.PIPE, text=True, **as_in_a_terminal
    ) as process:
        while not (tmp_path / "waiting").is_symlink():
            assert process.poll() is None
            time.sleep(0.05)
        kernel = psutil.Process(int((tmp_path / "waiting").readlink().name))
        assert (kernel.ppid() != process.pid) == forked
        started = psutil.Process(process.pid).children(recursive=True)
        if how == "Ctrl-C":
            process.send_signal(signal.SIGINT)
        else:
            os.kill(kernel.pid if how == "kernel killed" else process.pid, signal.SIGKILL)
        said = process.communicate(timeout=60)[1]  # returns once the kernel's end has closed too
    code, message = {
        "Ctrl-C": (130, "Interrupted"),
        "kernel killed": (1, "index.qmd:21: the kernel died"),
        "build killed": (-signal.SIGKILL, "Executing index.qmd"),
    }[how]
    assert process.returncode == code
    assert message in said
    assert "Traceback" not in said
    _, alive = psutil.wait_procs(started, timeout=1)
    assert all(left.status() == psutil.STATUS_ZOMBIE for left in alive)
    assert (snapshot(root / "_site"), snapshot(root / "_freeze/index")) == (site, results)
    assert run(root, "course", "status").stdout == "index.qmd: its code changed\n"
    if how != "build killed":
        assert not [*root.glob("*.html"), *root.glob("*_files"), *root.glob("site_libs")]


def test_a_second_build_waits_for_the_first_and_does_nothing_twice(root):
    edit(root / "src/toy/size.py", "10", "11")
    with ThreadPoolExecutor() as pool:
        said = list(pool.map(build, [root, root]))
    assert sorted("Executing" in text for text in said) == [False, True]
    assert executed(root) == ["index", "indirect"]
    assert [side(root, name) for name in ("index", "indirect", "other")] == [11, 22, 7]


def test_a_long_build_counts_down_and_ends_with_its_slowest_pages(root, capfd):
    execution = Execution(Site(root), ["index.qmd", "other.qmd"], fresh=True)
    assert [failure for _, failure in execution] == [None, None]
    said = [line for line in capfd.readouterr().err.splitlines() if line.startswith("Executing")]
    assert said == ["Executing other.qmd (afresh), 1 more to go", "Executing index.qmd (afresh)"]
    execution.seconds = {"index.qmd": 2, "other.qmd": 3}
    assert execution.slowest() == []
    execution.seconds["other.qmd"] = 61
    assert execution.slowest()[1:] == ["    61 s  other.qmd", "     2 s  index.qmd"]


def test_only_what_changed_is_rendered_until_something_else_touches_the_site(root):
    assert "qmd" not in build(root)
    edit(root / "other.qmd", "Its side", "Now its side")
    untouched = (root / "_site/index.html").stat().st_mtime_ns
    assert "Rendering other.qmd (1 of 1)" in build(root)
    assert "Now its side is 7" in html(root, "other").text
    assert (root / "_site/index.html").stat().st_mtime_ns == untouched
    (root / "_site/index.html").write_text("Left by some other program.")
    build(root)
    assert side(root, "index") == 10


def test_a_listing_catches_up_with_a_page_that_was_built_alone(tmp_path):
    pages = {
        "index.qmd": "---\ntitle: Home\nlisting: {contents: note.qmd}\n---\n",
        "note.qmd": "---\ntitle: Note\n---\n\nFirst thoughts.\n",
    }
    root = tiny.make(tmp_path, pages)
    edit(root / "_quarto.yml", "theme: none\n    minimal: true", "theme: default")
    build(root)
    edit(root / "note.qmd", "First", "Second")
    build(root, "note.qmd")
    build(root)
    assert "Second thoughts." in html(root, "index").text


def test_a_page_off_the_render_list_is_not_executed(root):
    edit(root / "_quarto.yml", "type: website", "type: website\n  render: [/*.qmd]")
    (root / "private").mkdir()
    (root / "private/answers.qmd").write_text(cell("42"))
    done = run(root, "course", "build", "private/answers.qmd")
    assert "private/answers.qmd is private, so it is not on the `render:` list" in done.stdout
    assert not (root / "_freeze/private").exists()


def test_build_will_not_replace_a_folder_outside_the_site(root, tmp_path):
    (tmp_path / "www").mkdir()
    (tmp_path / "www/precious").touch()
    edit(root / "_quarto.yml", "type: website", "type: website\n  output-dir: ../www")
    assert "must be inside the site" in run(root, "course", "build").stdout
    assert (tmp_path / "www/precious").exists()
