"""Keeps a blog's `_course/` folder the same as the installed package.

The blog's `_engine.js` runs this whenever Quarto starts. The folder holds the theme and the engine,
and a wheel of the package, from which the blog's workflow installs exactly what its owner uses.
"""

import sys
from importlib.metadata import distribution
from pathlib import Path

from coursekit import installed
from coursekit.files import holds, write
from coursekit.fingerprint import digest
from coursekit.library import write_wheel
from coursekit.site import Site
from coursekit.util import scripts

DISTRIBUTION = "perceptron-to-diffusion"


def refresh(site: Site) -> None:
    folder = site.root / "_course"
    files = installed.package_files("coursekit")
    with site.lock("kit"):
        for name, data in files.items():
            if name.startswith("coursekit/quarto/"):
                write(folder / name.removeprefix("coursekit/quarto/"), data)
        _wheel(site, folder, files)


def _wheel(site: Site, folder: Path, files: dict[str, bytes]) -> None:
    for name in site.quarto.get("installed-library", []):
        files |= installed.package_files(name)
    for name in ("package.json", "environment.yml", "_macros.tex"):
        files[f"coursekit/{name}"] = installed.project_file(name).read_bytes()
    package = distribution(DISTRIBUTION)
    release = f"{DISTRIBUTION.replace('-', '_')}-{package.version}"
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{release}.dist-info/{name}"] = (package.read_text(name) or "").encode()
    wheel, record = folder / f"{release}-py3-none-any.whl", site.root / ".course" / "wheel"
    contents = digest(ascii(sorted(files.items())).encode()).encode()
    if not (wheel.is_file() and holds(record, contents)):
        for old in folder.glob("*.whl"):
            old.unlink()
        write_wheel(wheel, release, files)
        record.write_bytes(contents)


if __name__ == "__main__":
    sys.exit(scripts.run(lambda: refresh(Site(Path(sys.argv[1])))))
