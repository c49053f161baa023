"""The benchmarks run only by hand, so check that they keep up with the code that they time."""

import importlib

import pytest
from sites import ROOT

FILES = [*ROOT.glob("benchmarks/*.py"), *ROOT.glob("benchmarks/*/__main__.py")]
MODULES = sorted(".".join(path.relative_to(ROOT).with_suffix("").parts) for path in FILES)


@pytest.mark.parametrize("name", MODULES)
def test_a_benchmark_imports_and_says_how_to_run_it(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    assert f"-m {name.removesuffix('.__main__')}" in importlib.import_module(name).__doc__
