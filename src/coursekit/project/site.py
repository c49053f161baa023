"""A site on disk: its folder, its settings and its pages."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from filelock import BaseFileLock, FileLock

from coursekit.project import course_file, installed
from coursekit.project.outline import without_ending
from coursekit.project.page import Page, metadata_files, read_header, read_page
from coursekit.project.selection import Selection
from coursekit.util import markup
from coursekit.util.errors import CourseError
from coursekit.util.text import read_settings, read_text

PREVIEW = ".course/preview"  # the output folder of `course preview`
CHAPTERS = ".course/book"  # and that of `course book`
BOOK = "book.pdf"  # in a built site
SPEC = re.compile(r"(?:.*::)?([\w.-]+)(.*)")  # a channel, a package and its version

Function = TypeVar("Function", bound=Callable[..., Any])


def once_per_site(function: Function) -> Function:
    """Keep a function's results in the `Site` that is its first argument."""

    @wraps(function)
    def cached(site: "Site", *arguments: object) -> Any:
        if (key := (function, *arguments)) not in site._cache:
            site._cache[key] = function(site, *arguments)
        return site._cache[key]

    return cast(Function, cached)


@dataclass(frozen=True)
class Site:
    root: Path
    freeze: str = "_freeze"  # the folder of its stored results
    _cache: dict[object, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def holding(cls, path: Path) -> "Site":
        """The site that a file or folder lies in."""
        path = path.resolve()
        for folder in (path, *path.parents):
            if (folder / "_quarto.yml").is_file():
                return cls(folder)
        raise CourseError(
            f"{path} is not in a site: no folder above it has a _quarto.yml. "
            "Run this in your copy of the course, or in your blog."
        )

    @once_per_site
    def settings(self, name: str) -> dict[str, Any]:
        return read_settings(self.root, name)

    @cached_property
    def quarto(self) -> dict[str, Any]:
        return self.settings("_quarto.yml")

    @cached_property
    def course(self) -> dict[str, Any]:
        """`course.yml`, with each value as the text that was typed."""
        return course_file.read(self.root)

    @property
    def output(self) -> Path:
        return self.root / self.quarto.get("project", {}).get("output-dir", "_site")

    @cached_property
    def pins(self) -> dict[str, str]:
        """The pinned version of each package that `_quarto.yml` says results depend on."""
        installed_pins = installed.pins(self.quarto.get("installed-library", []))
        return self._pins_under("results-depend-on") | installed_pins

    def pins_for(self, imported: Collection[str]) -> dict[str, str]:
        """Those, and the pins that count only for a page that imported these packages."""
        optional = self._pins_under("results-depend-on-if-imported")
        modules = {name.replace("-", "_"): pin for name, pin in optional.items()}
        return self.pins | {name: pin for name, pin in modules.items() if name in imported}

    def _pins_under(self, setting: str) -> dict[str, str]:
        specs: list[str] = []
        for entry in self.settings("environment.yml").get("dependencies", []):
            specs += entry["pip"] if isinstance(entry, dict) else [entry]
        watched = self.quarto.get(setting, [])
        found = (SPEC.match(spec) for spec in specs)
        return {m[1].lower(): m[2].replace(" ", "") for m in found if m and m[1].lower() in watched}

    @cached_property
    def macros(self) -> str:
        """The LaTeX macros in `_macros.tex`. A student's blog without one has the course's."""
        path = installed.project_file("_macros.tex", self.root)
        lines = read_text(path, path.name).split("\n") if path.is_file() else []
        return markup.braced("".join(f"{line}\n" for line in lines if line.startswith("\\")))

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.root, self.listed_names, self.course, self.header, self.is_draft)

    @property
    def page_names(self) -> list[str]:
        """The pages that are published, as paths from the site's folder."""
        return self.selection.pages

    @cached_property
    def executed_names(self) -> list[str]:
        """The published pages, and their unpublished solutions and what they embed."""
        selection = self.selection
        solutions = (
            name for name in selection.present if selection.task_of(name) in self.page_names
        )
        embedded: set[str] = set()
        for name in self.page_names:
            if re.search(rb"\{\{<\s*(embed|include)", (self.root / name).read_bytes()):
                with suppress(CourseError):  # which is reported when the page itself is read
                    embedded |= self.page(name).embedded
        found = (n for n in embedded if n.endswith(".qmd") and (self.root / n).is_file())
        return sorted({*self.page_names, *solutions, *found})

    @cached_property
    def listed_names(self) -> list[str]:
        """The pages that the render list of `_quarto.yml` matches."""
        listed: set[Path] = set()
        excluded: set[Path] = set()
        for pattern in self.quarto.get("project", {}).get("render", ["."]):
            glob = pattern.lstrip("!").removeprefix(".")
            if re.search(r"[!*?\[]", pattern) and not glob.startswith("/"):
                glob = f"**/{glob}"  # Quarto looks for such a pattern in every folder
            found = self.root.glob(glob.strip("/") or "*")
            (excluded if pattern.startswith("!") else listed).update(found)
        # As in Quarto, a folder that is listed by name keeps all of its pages.
        chosen = {path.relative_to(self.root) for path in _within(listed - _within(excluded))}
        names = sorted(
            path.as_posix()
            for path in chosen
            if _is_page(path) and path.stem != "README"
            if not any(part[0] in "._" for part in path.parts)
        )
        for name in names:
            if name.endswith(".ipynb") and (other := f"{without_ending(name)}.qmd") in names:
                raise CourseError(f"{name} and {other} would be the same page. Move one of them.")
        return names

    def name_of(self, path: Path) -> str:
        """The name of the page at `path`, which a user may have typed."""
        path = path.resolve()
        inside = path.is_relative_to(self.root) and path.is_file()
        if not (inside and _is_page(path.relative_to(self.root))):
            raise CourseError(f"{path} is not a .qmd page of the site in {self.root}.")
        return path.relative_to(self.root).as_posix()

    def page(self, name: str) -> Page:
        return read_page(self.root, name)

    @once_per_site
    def header(self, name: str) -> dict[str, Any]:
        """The settings at the top of a page, which are quicker to get than the page."""
        return read_header(self.root, name)

    def setting(self, name: str, key: str) -> Any:
        """A page's setting, from its header or from a file that it inherits from."""
        with suppress(CourseError):  # which is reported when the page itself is read
            inherited = [self.settings(file.as_posix()) for file in metadata_files(name)]
            for settings in reversed([*inherited, self.header(name)]):
                if key in settings:
                    return settings[key]
        return None

    @property
    def draft_mode(self) -> str:
        """See https://quarto.org/docs/websites/website-drafts.html."""
        return str(self.quarto.get("website", {}).get("draft-mode", "gone"))

    def is_draft(self, name: str) -> bool:
        """Whether Quarto keeps the page from readers. It still has its place in the course."""
        listed = self.quarto.get("website", {}).get("drafts") or []
        is_listed = name in ([listed] if isinstance(listed, str) else listed)
        return self.draft_mode != "visible" and (is_listed or self.setting(name, "draft") is True)

    def without_drafts(self, names: list[str]) -> list[str]:
        return [name for name in names if not self.is_draft(name)]

    def lock(self, name: str) -> BaseFileLock:
        """A lock between processes that work on this site."""
        return FileLock(self.root / ".course" / "locks" / f"{name}.lock")


def _within(paths: set[Path]) -> set[Path]:
    return {file for path in paths for file in (path.rglob("*.*") if path.is_dir() else [path])}


def _is_page(path: Path) -> bool:
    """Any other notebook is left to Quarto's Jupyter engine, as in `quarto/engine.js`."""
    return path.suffix == ".qmd" or (path.suffix == ".ipynb" and path.parent == Path("lectures"))
