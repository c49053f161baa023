"""The Python packages that exercises use in the browser, as wheels built for Pyodide."""

import json
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from coursekit.assets import browser_files
from coursekit.project import installed
from coursekit.project.site import Site
from coursekit.util.digests import digest
from coursekit.util.errors import CourseError


def pins(site: Site) -> list[str]:
    path = installed.project_file("package.json", site.root)
    return json.loads(path.read_bytes()).get("pyodideWheels", [])


def publish(site: Site, output: Path) -> None:
    """Copy the wheels, and a list of their names, beside Pyodide. They are downloaded once."""
    lock = browser_files.node_modules(site) / "pyodide" / "pyodide-lock.json"
    runtime = json.loads(lock.read_bytes())["info"]
    arguments = [
        f"--platform=pyemscripten_{runtime['abi_version']}_wasm32",
        f"--python-version={runtime['python']}",
        *pins(site),
    ]
    folder = browser_files.CACHE / f"wheels-{digest(' '.join(arguments).encode())}"
    with FileLock(folder / "lock"):
        if not (folder / "wheels.json").exists():
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", str(folder)]
            command = [*pip, "--no-deps", "--only-binary=:all:", *arguments]
            if pins(site) and subprocess.run(command).returncode:
                raise CourseError(
                    f"pip could not download {', '.join(pins(site))} for the browser. "
                    "Are you online?"
                )
            names = sorted(wheel.name for wheel in folder.glob("*.whl"))
            (folder / "wheels.json").write_text(json.dumps(names), "utf-8")
    browser_files.copy(folder, ["*.whl", "wheels.json"], output / "assets" / "pyodide")
