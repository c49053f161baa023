"""What makes stored results stale, and that executing again reproduces them."""

import json
import shutil
import subprocess
import sys

import pytest
import tiny
from sites import ROOT
from tiny import cell, edit, snapshot

from coursekit.execute import results, staleness
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

USES = """\
import importlib, os, sys
sys.prefix = os.path.abspath("../..")  # as with Python in /usr and a site in /usr/src
from toy import loader, style
importlib.import_module("toy." + "by_name")
sys.path.append("../helpers")
import helper
open("out.txt", "w").write("ours"), open("out.txt").read(), open("table.csv", "r+").read()"""
FILES = {
    "environment.yml": "dependencies:\n  - widgets=1.0\n  - linter=1.0\n",
    "src/toy/__init__.py": "",
    "src/toy/style.py": "COLOUR = 'blue'  # calm\n",
    "src/toy/loader.py": "SHA256 = 'abc'\n",
    "src/toy/other_loader.py": "SHA256 = 'abc'\n",
    "src/toy/by_name.py": "X = 1\n",
    "helpers/helper.py": "X = 1\n",
    "in/table.csv": "a\n1\n",
    "in/page.qmd": cell(USES),
}
UNSTEADY = [
    "import os, sys, time, warnings\nimport matplotlib.pyplot as plt\nimport pandas as pd",
    "plt.plot([1, 2])",
    "table = pd.DataFrame({'T_added': [1.5, 2]})\ntable",
    "table.style.highlight_max()",
    "print(object(), os.getcwd(), set('abcdefgh'), sys.flags.optimize, 'mine' in dir())\nobject()",
    "warnings.warn('Careful')",
    "for n in range(3):\n    print(n, flush=os.getpid() % 2 or n == 1)\nos.system('exit');",
    "from tqdm import tqdm\n_ = list(tqdm('ab'))",
    "#| error: true\nopen(os.path.abspath('missing.csv'))",
    "%config InlineBackend.figure_formats = ['svg']\nplt.plot([1, 2]);",
]


def refresh(root, name="in/page.qmd"):
    return staleness.refresh(Site(root), Site(root).page(name), new_build=True)


def why_stale(root, name="in/page.qmd"):
    stale = staleness.why_stale(Site(root), Site(root).page(name))
    return stale and stale.reason


@pytest.fixture(scope="module")
def executed(tmp_path_factory):
    root = tiny.make(tmp_path_factory.mktemp("executed"), FILES)
    # With bytecode there, an import never opens the module itself.
    subprocess.run([sys.executable, "-m", "compileall", "-q", root], check=True)
    refresh(root)
    return root


@pytest.fixture
def root(executed, tmp_path):
    return shutil.copytree(executed, tmp_path.resolve() / "another name")


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("src/toy/style.py", "blue", "red", "src/toy/style.py changed"),
        ("src/toy/loader.py", "abc", "def", "src/toy/loader.py changed"),
        ("src/toy/by_name.py", "1", "2", "src/toy/by_name.py changed"),
        ("src/toy/__init__.py", "", "X = 1", "src/toy/__init__.py changed"),
        ("helpers/helper.py", "1", "2", "helpers/helper.py changed"),
        ("in/table.csv", "1", "2", "in/table.csv changed"),
        ("in/page.qmd", "ours", "mine", "its code changed"),
        ("environment.yml", "widgets=1.0", "widgets=1.1", "the pin of widgets changed"),
        ("_freeze/in/page/results.json", '"code"', '<<<<<<<\n"code"', "it has no stored results"),
        ("_freeze/in/page/results.json", '"format": 2', '"format": 3', "it has no stored results"),
        ("_freeze/in/page/results.json", "ours", "mine", "it has no stored results"),
        ("_freeze/in/page/results.json", "\n", "\r\n", None),
        ("environment.yml", "widgets=1.0", "conda-forge::widgets = 1.0", None),
        ("environment.yml", "linter=1.0", "linter=2.0", None),
        ("src/toy/other_loader.py", "abc", "def", None),
        ("src/toy/style.py", "calm", "cool", None),
        ("in/table.csv", "\n", "\r\n", None),
        ("in/out.txt", "ours", "mine", None),
    ],
)
def test_what_makes_a_page_stale(root, file, old, new, reason):
    assert why_stale(root) is None
    edit(root / file, old, new)
    assert why_stale(root) == reason


def test_a_missing_module_is_a_change(root):
    (root / "src/toy/style.py").unlink()
    assert why_stale(root) == "src/toy/style.py is gone"


def test_a_page_that_cannot_run_without_its_data_keeps_its_results(root):
    before = snapshot(root / "_freeze")
    (root / "in/table.csv").unlink()
    assert why_stale(root) == "in/table.csv is gone"
    assert refresh(root) and snapshot(root / "_freeze") == before


def test_a_clone_executes_nothing_for_data_that_git_ignores(root):
    subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
    (root / ".gitignore").write_text("*.csv\n")
    (root / "in/table.csv").unlink()
    assert why_stale(root) == "in/table.csv is gone"  # from the copy that had it
    shutil.rmtree(root / ".course")
    assert why_stale(root) is None
    (root / ".gitignore").unlink()
    assert why_stale(root) == "in/table.csv is gone"  # from the repository


@pytest.mark.parametrize("side", ["--ours", "--theirs", "--union"])
def test_results_that_git_merged_count_as_none(tmp_path, side):
    """One branch edits a cell and the other the library. Each changes its own lines of the file."""
    page = "".join(map(cell, ["import size\nprint(size.X)", "x = 1", "print('far')", "print(1)"]))
    root = tiny.make(tmp_path, {"in/page.qmd": page, "in/size.py": "X = 5"})
    index, versions = root / "_freeze/in/page/results.json", []
    for last, x in [("2", "5"), ("1", "5"), ("1", "6")]:  # ours, the base and theirs
        (root / "in/page.qmd").write_text(page.replace("print(1)", f"print({last})"))
        (root / "in/size.py").write_text(f"X = {x}")
        refresh(root)
        versions.append(shutil.copy(index, tmp_path / f"{last}-{x}"))
    merged = subprocess.check_output(["git", "merge-file", "--stdout", side, *versions])
    index.write_bytes(merged)
    edit(root / "in/page.qmd", "print(1)", "print(2)")
    assert why_stale(root) == "it has no stored results"


def test_a_damaged_figure_counts_as_no_results(tmp_path):
    root = tiny.make(tmp_path, tiny.LIBRARY_SITE)
    refresh(root, "other.qmd")
    [figure] = root.glob("_freeze/other/*.png")
    figure.write_bytes(figure.read_bytes()[:-1])
    assert why_stale(root, "other.qmd") == "it has no stored results"
    refresh(root, "other.qmd")
    assert why_stale(root, "other.qmd") is None


def test_all_that_a_cell_prints_is_kept_in_its_order(tmp_path):
    code = """\
import logging, sys, traceback
print("working", end="\\r")
print("finished at 0xFF, <b at 0x1A>")
print("to stderr", file=sys.stderr)
print("\\x1b[31mred\\x1b[0m")
logging.warning("logged")
traceback.print_exception(ValueError("caught"))"""
    [outputs] = refresh(tiny.make(tmp_path, {"in/page.qmd": cell(code)})).outputs
    assert [(output["name"], output["text"]) for output in outputs] == [
        ("stdout", "finished at 0xFF, <b at 0x1A>\n"),
        ("stderr", "to stderr\n"),
        ("stdout", "\x1b[31mred\x1b[0m\n"),
        ("stderr", "WARNING:root:logged\nValueError: caught\n"),
    ]


def test_results_of_a_deleted_page_are_pruned(root):
    results.prune(Site(root))
    assert why_stale(root) is None
    (root / "in/page.qmd").unlink()
    results.prune(Site(root))
    assert snapshot(root / "_freeze") == {}


def test_an_environment_behind_its_pins_stores_nothing(root, tmp_path, monkeypatch):
    (tmp_path / "conda-meta").mkdir()
    (tmp_path / "conda-meta/widgets-1.10-py_0.json").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    edit(root / "environment.yml", "widgets=1.0", "widgets=1.1")
    with pytest.raises(CourseError, match=r"pins widgets 1\.1, but this environment has 1\.10"):
        refresh(root)


def test_a_failure_names_the_line_after_options_and_blank_lines(root):
    (root / "in/page.qmd").write_text(cell("#| echo: false\n\n\nx = 1\nx +"))
    with pytest.raises(CourseError, match=r"in/page\.qmd:7: SyntaxError"):
        refresh(root)


def test_another_user_in_another_folder_gets_the_same_bytes(tmp_path, monkeypatch, capfd):
    files = {"in/page.qmd": "".join(map(cell, [*UNSTEADY, "os.write(1, b'From C');"]))}
    files["in/page.qmd"] += "`{python} object()`"
    first = tiny.make(tmp_path / "first", files)
    stored = refresh(first)

    home = tmp_path / "home"
    personal = {
        "ipython/profile_default/startup/mine.py": "mine = 1",
        "python.py": "mine = 1",
        "matplotlibrc": "lines.linewidth: 9",
        "kernels/python3/kernel.json": '{"argv": ["no-such-python"], "language": "python"}',
    }
    for name, text in personal.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    for name, value in {
        "IPYTHONDIR": home / "ipython",
        "PYTHONSTARTUP": home / "python.py",
        "MATPLOTLIBRC": home,
        "JUPYTER_PATH": home,
        "MPLBACKEND": "pdf",
        "PYTHONWARNINGS": "error",
        "PYTHONOPTIMIZE": "1",
    }.items():
        monkeypatch.setenv(name, str(value))
    second = tiny.make(tmp_path / "second place", files)
    refresh(second)

    ours, theirs = (
        {path.name: data for path, data in snapshot(root / "_freeze").items()}
        for root in (first, second)
    )
    assert ours == theirs
    assert sum(name.endswith(".png") for name in ours) == 1
    assert stored.outputs[7] == []  # the progress bar
    index = ours["results.json"].decode()
    for kept in ["T_added", "UserWarning: Careful", "0\n1\n2\n", "'in/missing.csv'", "<svg"]:
        assert json.dumps(kept)[1:-1] in index
    for path in (tmp_path, ROOT, sys.prefix):
        assert str(path) not in index
    said = capfd.readouterr()
    assert said.out == ""  # which Quarto would try to read as a notebook
    assert "%|" not in said.err  # a log would keep every state of a bar
