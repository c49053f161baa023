"""Gets a site's library to its readers: as a wheel on the site, and by a notebook's first cell."""

import base64
import hashlib
import json
import re
import tomllib
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coursekit.project import addresses, installed
from coursekit.project.site import Site
from coursekit.util import imports
from coursekit.util.errors import CourseError
from coursekit.util.text import read_text

FIRST_CELL = """\
# Installs the course's library where it is missing, as on Colab.
{imports}
{settings}
if not importlib.util.find_spec({package}):
{find_library}
    pip = [sys.executable, "-m", "pip", "install", "-q", library]
    # Colab does not show what another program prints, so keep it for the error.
    done = subprocess.run(pip, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"pip could not install {{library}}\\n{{done.stdout}}{{done.stderr}}")
    importlib.invalidate_caches()"""

EXTRA = """

# This notebook also needs the library's `{extra}` extra, which is these packages.
from importlib.metadata import distributions

from packaging.requirements import Requirement

needed = [
{requirements}
]
if not all(
    any(package.version in wanted.specifier for package in distributions(name=wanted.name))
    for wanted in map(Requirement, needed)
):
    pip = [sys.executable, "-m", "pip", "install", "-q", *needed]
    done = subprocess.run(pip, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"pip could not install {{needed}}\\n{{done.stdout}}{{done.stderr}}")
    importlib.invalidate_caches()"""

FROM_ADDRESS = "    library = {source}"

FROM_UPLOAD = """\
    library = pathlib.Path({source})
    if not library.exists():
        print(f"Download {{library}} from the course's set-up page.")
        if "google.colab" not in sys.modules:
            raise FileNotFoundError(f"Put {{library}} beside this notebook and run again.")
        print("Then choose it here:")
        [content] = importlib.import_module("google.colab.files").upload().values()
        library.write_bytes(content)  # pip needs this name, which a browser may change"""


@dataclass(frozen=True)
class Library:
    """The packages in a site's `src/`, other than this one, as `pyproject.toml` describes them."""

    site: Site
    project: dict[str, Any]
    packages: list[Path]

    @classmethod
    def of(cls, site: Site) -> "Library | None":
        found = sorted(path.parent for path in site.root.glob("src/*/__init__.py"))
        packages = [folder for folder in found if folder.name != installed.PACKAGE.name]
        path = site.root / "pyproject.toml"
        if not (packages and path.is_file()):
            return None
        try:
            settings = tomllib.loads(read_text(path, path.name))
        except tomllib.TOMLDecodeError as error:
            raise CourseError(f"{path.name}: {error}") from None
        project = settings.get("project", {})
        if fixed := settings.get("tool", {}).get("coursekit", {}).get("wheel-version"):
            project |= {"version": fixed}
        if not {"name", "version"} <= project.keys():
            raise CourseError(f"{path.name}: [project] needs a name and a version")
        return cls(site, project, packages)

    @property
    def release(self) -> str:
        return f"{re.sub(r'[-_.]+', '_', self.project['name']).lower()}-{self.project['version']}"

    @property
    def wheel(self) -> str:
        return f"{self.release}-py3-none-any.whl"

    @property
    def extras(self) -> dict[str, list[str]]:
        """The requirements of each extra in `pyproject.toml` that is named after a subpackage."""
        listed = self.project.get("optional-dependencies", {})
        return {name: listed[name] for name in listed if (self.packages[0] / name).is_dir()}

    def extras_for(self, sources: list[str]) -> list[str]:
        """The extras whose subpackage or requirements this code imports."""
        names = imports.reached(sources, self.site.root / "src") if self.extras else set()
        used = {".".join(name.split(".")[:depth]) for name in names for depth in (1, 2)}
        return [
            extra
            for extra, requirements in self.extras.items()
            if used & {f"{self.packages[0].name}.{extra}", *map(_module_of, requirements)}
        ]

    def install_cell(self, extras: Iterable[str] = ()) -> str:
        """A notebook's first cell, which installs the library and extras, and names the mirror.

        It never installs by name: a package index may have a stranger's package of that name.
        """
        modules = {"importlib.util", "subprocess", "sys"}
        if repository := addresses.repository(self.site):
            template, source = FROM_ADDRESS, f"git+{repository}.git"
        elif address := addresses.published(self.site):
            template, source = FROM_ADDRESS, f"{address}assets/{self.wheel}"
        else:
            template, source = FROM_UPLOAD, self.wheel
            modules.add("pathlib")
        settings = ""
        for name, value in addresses.data_mirror(self.site).items():
            settings += f"\nos.environ.setdefault({_quoted(name)}, {_quoted(value)})\n"
            modules.add("os")
        cell = FIRST_CELL.format(
            imports="\n".join(f"import {module}" for module in sorted(modules)),
            settings=settings,
            package=_quoted(self.packages[0].name),
            find_library=template.format(source=_quoted(source)),
        )
        for extra in extras:
            lines = (f"    {_quoted(needed)}," for needed in self.extras[extra])
            cell += EXTRA.format(extra=extra, requirements="\n".join(lines))
        return cell

    def publish(self, output: Path) -> None:
        """Write the wheel. A build backend would need the network, and seconds on every render."""
        info = f"{self.release}.dist-info"
        files: dict[str, bytes] = {}
        for package in self.packages:
            files |= installed.files_of(package)
        for licence in self.site.root.glob("LICEN[CS]E*"):
            files[f"{info}/{licence.name}"] = licence.read_bytes()
        files[f"{info}/METADATA"] = _lines(
            "Metadata-Version: 2.1",
            f"Name: {self.project['name']}",
            f"Version: {self.project['version']}",
            f"Requires-Python: {self.project.get('requires-python', '>=3')}",
            *(f"Requires-Dist: {needed}" for needed in self.project.get("dependencies", [])),
            *(f"Provides-Extra: {extra}" for extra in self.extras),
            *(
                f"Requires-Dist: {needed}{' and' if ';' in needed else ';'} extra == '{extra}'"
                for extra, requirements in self.extras.items()
                for needed in requirements
            ),
        )
        write_wheel(output / "assets" / self.wheel, self.release, files)


def write_wheel(path: Path, release: str, files: dict[str, bytes]) -> None:
    """`files` holds the packages and their METADATA. The same files give the same wheel."""
    info = f"{release}.dist-info"
    wheel = _lines(
        "Wheel-Version: 1.0", "Generator: coursekit", "Root-Is-Purelib: true", "Tag: py3-none-any"
    )
    files = dict(sorted((files | {f"{info}/WHEEL": wheel}).items()))
    record = [f"{name},sha256={_hash(data)},{len(data)}" for name, data in files.items()]
    files[f"{info}/RECORD"] = _lines(*record, f"{info}/RECORD,,")
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)  # undated


def link(site: Site) -> str:
    """The `{{< library >}}` shortcode: a link to the wheel."""
    if not (library := Library.of(site)):
        raise CourseError("the site has no library: that takes a pyproject.toml and a package")
    return f"[`{library.wheel}`](/assets/{library.wheel})"


def _module_of(requirement: str) -> str:
    return re.split(r"[^\w-]", requirement)[0].replace("-", "_")


def _quoted(text: str) -> str:
    """A Python string literal."""
    return json.dumps(text, ensure_ascii=False)


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
