"""The library keeps each convention that the tooling relies on."""

import ast

from platformdirs import user_cache_path
from sites import ROOT

from coursekit.project import conventions
from mlcourse._internal import site
from mlcourse.checks import Verdict
from mlcourse.data import fetch


def in_the_browser(name):
    """A constant of the browser's runner, which cannot be imported outside Pyodide."""
    tree = ast.parse((ROOT / "src/coursekit/browser/runner.py").read_bytes())
    [value] = [n.value for n in tree.body if ast.unparse(n).startswith(f"{name} = ")]
    return next(node.value for node in ast.walk(value) if isinstance(node, ast.Constant))


def test_figures():
    assert site.FIGURE == conventions.FIGURE
    assert in_the_browser("PAGE_MODULE") == site.PAGE_MODULE


def test_verdicts():
    assert in_the_browser("VERDICT") == conventions.VERDICT.pattern
    for passed, mark in [(True, conventions.PASS_MARK), (False, conventions.FAIL_MARK)]:
        printed = str(Verdict("area", passed, "A remark."))
        assert conventions.VERDICT.match(printed).group(1, 2) == (mark, "area")


def test_data(tmp_path, monkeypatch):
    assert fetch.MIRROR_VARIABLE == conventions.MIRROR_VARIABLE
    assert getattr(fetch, conventions.CHECKS_ITS_INPUTS)
    monkeypatch.delenv(conventions.CACHE_VARIABLE, raising=False)
    assert fetch.cache_folder() == user_cache_path(conventions.CACHE_NAME)
    monkeypatch.setenv(conventions.CACHE_VARIABLE, str(tmp_path / "cache"))
    assert fetch.cache_folder() == tmp_path / "cache"
    (tmp_path / "empty").touch()
    monkeypatch.setenv(conventions.DATA_VARIABLE, str(tmp_path))
    of_nothing = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
    assert fetch.Download("", ".", {"empty": of_nothing}).read("empty") == b""
