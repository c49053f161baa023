"""The benchmarks run only by hand, so check that they keep up with the code that they time."""

import ast
import pkgutil

from sites import ROOT


def test_each_name_that_a_benchmark_imports_from_the_project_exists():
    names = {
        f"{node.module}.{alias.name}"
        for path in ROOT.glob("benchmarks/**/*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("coursekit", "mlcourse"))
        for alias in node.names
    }
    assert len(names) > 20
    for name in sorted(names):
        pkgutil.resolve_name(name)
