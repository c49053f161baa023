"""Keeps a blog's `_course/` folder in step with the installed package.

The blog's `_engine.js` has this run whenever Quarto starts. The folder holds the theme, the engine
and a wheel of the package, from which the blog's workflow installs exactly what its owner uses.
"""

from importlib.metadata import distribution
from pathlib import Path

from coursekit.assets.library_wheel import write_wheel
from coursekit.project import installed
from coursekit.project.site import Site
from coursekit.util.digests import digest
from coursekit.util.files import holds, write

DISTRIBUTION = "perceptron-to-diffusion"


def refresh(site: Site) -> None:
    folder = site.root / "_course"
    files = installed.package_files("coursekit")
    with site.lock("blog-tools"):
        for name, data in files.items():
            if name.startswith("coursekit/quarto/"):
                write(folder / name.removeprefix("coursekit/quarto/"), data)
        _refresh_wheel(site, folder, files)


def _refresh_wheel(site: Site, folder: Path, files: dict[str, bytes]) -> None:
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
