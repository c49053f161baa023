"""A page loads only the library's modules that it uses."""

import subprocess
import sys

from sites import ROOT


def test_importing_a_package_of_the_library_loads_none_of_its_modules():
    """Otherwise an edit to any of them would make every page execute."""
    folders = [path.parent for path in (ROOT / "src/mlcourse").rglob("__init__.py")]
    names = sorted(".".join(folder.relative_to(ROOT / "src").parts) for folder in folders)
    code = f"import sys, mlcourse.splits, {', '.join(names)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    public = {name for name in loaded if name.startswith("mlcourse") and "._" not in name}
    assert public == {*names, "mlcourse.splits"} - {"mlcourse._internal"}
    assert "torch" not in loaded
