"""The installed distribution, for a site such as a student's blog that has no copy of its own."""

from importlib.util import find_spec
from pathlib import Path

from coursekit.util.digests import digest
from coursekit.util.errors import CourseError

PACKAGE = Path(__file__).parents[1]


def project_file(name: str, *folders: Path) -> Path:
    """A file such as `package.json`: that of the first of `folders` to have one, or ours.

    A wheel has ours in the package, and a clone has it at its top.
    """
    paths = (folder / name for folder in (*folders, PACKAGE))
    return next((path for path in paths if path.is_file()), PACKAGE.parents[1] / name)


def package_files(name: str) -> dict[str, bytes]:
    """Found without importing the package."""
    spec = find_spec(name) if name.isidentifier() else None
    if not (spec and spec.origin and spec.submodule_search_locations):
        raise CourseError(f"_quarto.yml: `installed-library` names {name}, which is not installed.")
    return files_of(Path(spec.origin).parent)


def files_of(folder: Path) -> dict[str, bytes]:
    """A package's files, under the names that a wheel gives them."""
    paths = {path.relative_to(folder.parent).as_posix(): path for path in folder.rglob("*")}
    kept = (n for n in sorted(paths) if paths[n].is_file() and "/." not in n and "/__pyc" not in n)
    files = {n: paths[n].read_bytes() for n in kept}
    return files | {n: d.replace(b"\r\n", b"\n") for n, d in files.items() if n.endswith(".py")}


def pins(names: list[str]) -> dict[str, str]:
    """A digest of each package, so that results computed with another version of it are stale."""
    return {name: digest(ascii(package_files(name)).encode()) for name in names}
