import ast
import subprocess
import sys
import venv
from importlib import metadata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement
from sites import ROOT, serve

from coursekit.assets.library_wheel import Library
from coursekit.project import addresses
from coursekit.project.site import Site
from coursekit.util.errors import CourseError

WHEEL = "a_small_course-1.2-py3-none-any.whl"


def site_with(folder=Path(), repository=None, url=None):
    site = Site(folder)
    vars(site).update(course={"repository": repository}, quarto={"website": {"site-url": url}})
    return site


@pytest.mark.parametrize(
    "typed",
    [
        "https://github.com/Ada/ml.course",
        "https://github.com/Ada/ml.course/",
        "https://github.com/Ada/ml.course.git",
        "https://github.com/Ada/ml.course.git/",
        " HTTP://WWW.GitHub.com/Ada/ml.course.GIT ",
        "git@github.com:Ada/ml.course.git",
        "ssh://git@github.com/Ada/ml.course",
        "github.com/Ada/ml.course",
        "Ada/ml.course",
    ],
)
def test_an_address_is_taken_as_people_type_it(typed):
    site = site_with(repository=typed)
    assert addresses.repository(site) == "https://github.com/Ada/ml.course"
    assert addresses.published(site) == "https://ada.github.io/ml.course/"


@pytest.mark.parametrize(
    "typed",
    [
        "course",
        "https://github.com/ada",
        "https://github.com/ada/course/tree/main",
        "https://ada:secret@github.com/ada/course",
        "https://ada.github.io/course/",
        "https://git.example.org:8443/ada/course",
        "https://localhost/course",
        "ada/..",
        'ada/course"); print("',
        "ada/course)<script>",
        ["ada/course"],
    ],
)
def test_anything_else_is_an_error_that_names_the_setting(typed):
    with pytest.raises(CourseError, match=r"course\.yml: `repository` must be") as error:
        addresses.repository(site_with(repository=typed))
    assert "secret" not in str(error.value)


@given(st.text("ab/.:@-_ \"'`$<>()\\\n{}", max_size=12))
def test_an_accepted_address_has_nothing_that_could_be_code_or_markup(tail):
    try:
        address = addresses.repository(site_with(repository=f"ada/a{tail}"))
    except CourseError:
        return
    assert set(address.removeprefix("https://github.com/ada/")) <= set("ab.-_")


def test_where_the_site_is_published():
    assert addresses.published(site_with()) is None
    assert (
        addresses.published(site_with(repository="Ada/ada.GitHub.io")) == "https://ada.github.io/"
    )
    assert addresses.published(site_with(repository="a/b", url="ml.edu/x")) == "https://ml.edu/x/"
    elsewhere = site_with(repository="git@gitlab.com:group/team/course.git")
    assert addresses.repository(elsewhere) == "https://gitlab.com/group/team/course"
    assert addresses.published(elsewhere) is None
    assert addresses.colab(elsewhere, "a.ipynb") is None


@pytest.fixture
def folder(tmp_path):
    """A site with a library of another name, and its published wheel."""
    for package in ("tinylib", "coursekit"):
        (tmp_path / "src" / package).mkdir(parents=True)
        (tmp_path / "src" / package / "__init__.py").write_text("ANSWER = 42\n")
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "A-small.course"\nversion = "1.2"')
    Library.of(site_with(tmp_path)).publish(tmp_path / "_site")
    return tmp_path


def run_cell(site, before=""):
    """Run the first cell in a new environment, which borrows pip and has no package index."""
    venv.create(site.root / "env", system_site_packages=True, symlinks=sys.platform != "win32")
    python = site.root / "env" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    code = (
        f"import os; os.environ['PIP_NO_INDEX'] = '1'\n{before}\n{Library.of(site).install_cell()}"
    )
    command = [python, "-c", f"{code}\nimport tinylib; print(tinylib.ANSWER)"]
    return subprocess.run(command, cwd=site.root / "env", capture_output=True, text=True)


def test_with_no_address_colab_asks_for_the_wheel_whatever_the_browser_named_it(folder):
    wheel = str(folder / "_site" / "assets" / WHEEL)
    colab = f"""
import sys, types
files = sys.modules["google.colab"] = sys.modules["google.colab.files"] = types.ModuleType("files")
files.upload = lambda: {{"copy (1).whl": open({wheel!r}, "rb").read()}}
"""
    done = run_cell(site_with(folder), colab)
    assert done.stdout.endswith("42\n"), done.stderr
    assert not list(folder.glob("env/**/coursekit"))


def test_with_no_address_jupyter_says_where_to_put_the_wheel(folder):
    assert f"Put {WHEEL} beside this notebook" in run_cell(site_with(folder)).stderr


def test_with_a_site_address_the_wheel_comes_from_the_site(folder):
    with serve(folder / "_site") as address:
        done = run_cell(site_with(folder, url=address))
    assert done.stdout == "42\n", done.stderr


def test_when_pip_fails_its_message_is_in_the_exception_which_is_all_that_colab_shows(folder):
    with serve(folder / "_site") as address:
        done = run_cell(site_with(folder, url=f"{address}moved/"))
    before, _, message = done.stderr.rpartition("RuntimeError: pip could not install http")
    assert "404" in message and "ERROR" not in before


def test_with_a_repository_pip_is_given_its_address(folder, monkeypatch):
    calls = []

    def run(command, **options):
        calls.append(command[1:])
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", run)
    exec(Library.of(site_with(folder, repository="ada/course/")).install_cell(), {})
    assert calls == [["-m", "pip", "install", "-q", "git+https://github.com/ada/course.git"]]


def test_a_site_address_stays_text_in_the_cell(folder):
    url = 'https://ml.edu/"+print(1)+"{x}\\'
    cell = ast.parse(Library.of(site_with(folder, url=url)).install_cell())
    assert f"{url}/assets/{WHEEL}" in [getattr(node, "value", None) for node in ast.walk(cell)]


@pytest.fixture
def with_extra(folder):
    """The library has a subpackage and an extra of one name, and a module that leads to it."""
    (folder / "src/tinylib/big").mkdir()
    (folder / "src/tinylib/big/__init__.py").touch()
    (folder / "src/tinylib/through.py").write_text("def f():\n    from . import big\n")
    with (folder / "pyproject.toml").open("a") as file:
        file.write('\noptional-dependencies = {big = ["big-models>=2"], dev = ["pytest"]}')
    return Library.of(site_with(folder))


@pytest.mark.parametrize(
    ("code", "extras"),
    [
        ("from tinylib import big", ["big"]),
        ("%time 1\nfrom big_models.text import Model", ["big"]),
        ("import tinylib.through", ["big"]),
        ("import tinylib, pytest  # import big_models", []),
    ],
)
def test_a_notebook_gets_the_extras_that_it_imports(with_extra, code, extras):
    assert with_extra.extras_for(["not Python!", code]) == extras


@pytest.mark.parametrize(("installed", "calls"), [(None, 1), ("1.9", 1), ("2.1", 0)])
def test_an_extra_is_installed_even_where_the_library_is(with_extra, monkeypatch, installed, calls):
    source, commands = with_extra.site.root / "src", []
    if installed:
        (info := source / f"big_models-{installed}.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: big_models\nVersion: {installed}\n")
    monkeypatch.syspath_prepend(source)

    def run(command, **options):
        commands.append(command[3:])
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", run)
    exec(with_extra.install_cell(["big"]), {})
    assert commands == [["install", "-q", "big-models>=2"]] * calls


def test_the_wheel_declares_the_extra(with_extra):
    with_extra.publish(output := with_extra.site.root / "_site")
    [wheel] = metadata.distributions(path=[str(output / "assets" / WHEEL)])
    [needed] = map(Requirement, wheel.requires)
    assert wheel.metadata.get_all("Provides-Extra") == ["big"] and needed.name == "big-models"
    assert needed.marker.evaluate({"extra": "big"}) and not needed.marker.evaluate()


def test_our_wheel_has_the_name_that_released_notebooks_ask_for():
    assert Library.of(Site(ROOT)).wheel == "perceptron_to_diffusion-0.1.0-py3-none-any.whl"
