"""The teaching library and the site's tooling keep apart."""

import ast
import subprocess
import sys

import pytest
from sites import ROOT


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


@pytest.mark.parametrize(
    ("package", "other"), [("mlcourse", "coursekit"), ("coursekit", "mlcourse")]
)
def test_neither_package_imports_the_other(package, other):
    found = {(p.name, name) for p in (ROOT / "src" / package).rglob("*.py") for name in imports(p)}
    assert found
    assert [(file, name) for file, name in found if name.split(".")[0] == other] == []


def test_importing_a_package_of_the_library_loads_none_of_its_modules():
    """Otherwise an edit to any of them would make every page execute."""
    folders = [path.parent for path in (ROOT / "src/mlcourse").rglob("__init__.py")]
    names = sorted(".".join(folder.relative_to(ROOT / "src").parts) for folder in folders)
    code = f"import sys, mlcourse.splits, {', '.join(names)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    public = {name for name in loaded if name.startswith("mlcourse") and "._" not in name}
    assert public == {*names, "mlcourse.splits"} - {"mlcourse._internal"}
    assert "torch" not in loaded
